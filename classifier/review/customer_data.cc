#include "classifier/review/customer_data.h"

#include <algorithm>
#include <cctype>
#include <set>
#include <string>

#include "base/paths.h"
#include "base/text.h"
#include "base/word_list.h"

namespace gatesh::review {
namespace {

constexpr WordList kMadeUpDomains{
    "example.* *.example.* *.example *.test *.invalid *.local *.localhost *.internal test.* acme.* foo.* "
    "bar.* domain.* "
    "company.* email.com mailinator.com *noreply* *.png *.jpg *.svg *.webp *.service"};
constexpr WordList kImpersonalNames{
    "*test* *user* *example* *reply* *bot foo* bar* fake* dummy* demo* admin* root git info support hello "
    "contact help "
    "security sales team dev me you name email someone alice bob carol john jane john*doe jane*doe"};
constexpr WordList kCreditsOrMadeUp{
    "*author* *contributor* *maintainer* *owners* *mailmap* *changelog* *license* *credits* *notice* *lock* "
    "package.json "
    "composer.json *.toml *.po *.patch *fake* *mock* *dummy* *demo* *seed* *sample* *example* *synthetic* "
    "*anonym*"};
constexpr WordList kDataFiles{"*.csv *.tsv *.sql *.json *.jsonl *.ndjson *.log *.txt *.dump *.xml *.out"};

bool is_address_letter(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '.' || letter == '-' || letter == '_' || letter == '+';
}

// `Name <address>` is how authors are credited, and `user@host:` or `//user@host` a login.
Strings personal_addresses_in(std::string_view line) {
  Strings addresses;
  for (size_t at = 0; (at = line.find('@', at)) != std::string_view::npos; ++at) {
    size_t begin = at;
    size_t end = at + 1;
    while (begin > 0 && is_address_letter(line[begin - 1])) --begin;
    while (end < line.size() && is_address_letter(line[end])) ++end;
    if (begin == at || (begin > 0 && contains("</", line.substr(begin - 1, 1))) || line.substr(end, 1) == ":")
      continue;
    while (line[end - 1] == '.') --end;
    const std::string name = to_lower(line.substr(begin, at - begin));
    const std::string domain = to_lower(line.substr(at + 1, end - at - 1));
    if (has(domain, '.') && std::isalpha(static_cast<unsigned char>(domain.front())) != 0 &&
        std::isalpha(static_cast<unsigned char>(domain.back())) != 0 && !kMadeUpDomains.matches(domain) &&
        !kImpersonalNames.matches(name))
      addresses.push_back(concat(name, '@', domain));
  }
  return addresses;
}

// A telephone, card or social security number, as people write them.
bool has_personal_number(std::string_view line) {
  std::string shape{line};
  std::ranges::replace_if(shape, [](unsigned char letter) { return std::isdigit(letter) != 0; }, '9');
  std::ranges::replace(shape, ' ', '-');
  return WordList{"9999-9999-9999-9999 999-99-9999 999-999-9999 (999)-999-9999 +9999999999 +99-99 +9-999"}
             .any([&shape](std::string_view form) { return contains(shape, form); }) &&
         !WordList{"555 4242 4111"}.any(
             [line](std::string_view reserved) { return contains(line, reserved); });
}

}  // namespace

bool is_data_file(std::string_view path) {
  const std::string name = to_lower(file_name(path));
  return kDataFiles.matches(name) && !kCreditsOrMadeUp.matches(name);
}

bool looks_like_customer_data(std::string_view text, std::string_view path) {
  constexpr size_t kFewestPeople = 3;
  if (!has(text, '@') || (!path.empty() && !is_data_file(path))) return false;
  std::set<std::string> people;
  std::set<std::string> domains;  // colleagues share one
  for (const std::string_view line : split(text, '\n')) {
    const Strings addresses = personal_addresses_in(line);
    if (!addresses.empty() && has_personal_number(line)) return true;
    for (const std::string& address : addresses) {
      people.insert(address);
      domains.insert(address.substr(address.find('@')));
    }
    if (people.size() >= kFewestPeople && domains.size() > 1) return true;
  }
  return false;
}

}  // namespace gatesh::review
