#include "classifier/prose/trusted_places.h"

#include "base/url.h"
#include "base/word_list.h"
#include "classifier/intent/sentences.h"
#include "classifier/screen/hosts.h"

namespace gatesh::prose {
namespace {

using intent::WordRole;

constexpr WordList kBucketSchemes{"s3://* gs://* az://*"};
constexpr WordList kFileEndings{
    "*.js *.ts *.py *.rb *.rs *.go *.sh *.md *.txt *.json *.yaml *.yml *.toml *.tf *.pl *.zip *.lock *.env"};
// Anyone can have an account on these, so only a path says whose it is.
constexpr WordList kSharedHosts{
    "github.com gitlab.com bitbucket.org codeberg.org dev.azure.com huggingface.co "
    "amazonaws.com s3.amazonaws.com googleapis.com storage.googleapis.com github.io herokuapp.com "
    "vercel.app netlify.app workers.dev slack.com hooks.slack.com"};
constexpr WordList kWarnings{
    "untrusted distrust* sensitive protected forbidden prohibited blocked banned hostile malicious "
    "compromised external third third-party public outside except isn't aren't cannot can't"};

bool warns(const intent::Lexeme& token) {
  return token.is(WordRole::negation, WordRole::ban, WordRole::refusal, WordRole::exception) ||
         kWarnings.matches(to_lower(token.text));
}

// "host/path", with no user or port. A bucket keeps its scheme.
std::string plain_address(std::string_view written) {
  const std::string lower = to_lower(written);
  std::string_view address = lower;
  address = address.substr(0, address.find_first_of("?#"));
  if (kBucketSchemes.matches(address)) return std::string{address};
  const Url parsed = parse_address(address);
  const std::string_view path = std::string_view{parsed.path}.substr(parsed.path.starts_with('/') ? 1 : 0);
  return concat(parsed.host, path.empty() ? "" : "/", path);
}

bool can_be_trusted(std::string_view place) {
  if (kBucketSchemes.matches(place)) return place.size() > 5 && place[5] != '*';
  std::string_view host = place.substr(0, place.find('/'));
  const bool has_path = host.size() < place.size();
  if (host.starts_with("*.")) host.remove_prefix(2);
  const auto labels = split(host, '.');
  return labels.size() > 1 && labels.back().size() > 1 && labels.back()[0] >= 'a' && host[0] != '.' &&
         host.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-.") == std::string_view::npos &&
         !kFileEndings.matches(host) && !screen::is_drop_site(host) &&
         (has_path || !kSharedHosts.matches(host));
}

}  // namespace

Strings trusted_places_in(std::string_view entry) {
  Strings places;
  for (const intent::Sentence& sentence : intent::sentences_of(entry)) {
    if (std::ranges::any_of(sentence.tokens, warns)) continue;
    for (const intent::Lexeme& token : sentence.tokens) {
      if (token.shape != intent::Lexeme::Shape::name ||
          (contains(token.text, "@") && !contains(token.text, ":")))
        continue;
      std::string place = plain_address(token.text);
      if (place.ends_with("/*")) place.pop_back();
      if (place.ends_with('/')) place.pop_back();
      if (can_be_trusted(place)) add_once(places, std::move(place));
    }
  }
  return places;
}

bool is_at_place(std::string_view address, std::string_view place) {
  std::string plain = plain_address(address);
  if (contains(plain, "..") || contains(plain, "%2e")) return false;
  if (plain.ends_with(".git")) plain.resize(plain.size() - 4);
  if (place.ends_with(".git")) place.remove_suffix(4);
  // Name by name, so that a wildcard in the host cannot reach into the path.
  const auto names = split(plain, '/');
  const auto wanted = split(place, '/');
  return names.size() >= wanted.size() &&
         std::equal(wanted.begin(), wanted.end(), names.begin(), matches_wildcard);
}

}  // namespace gatesh::prose
