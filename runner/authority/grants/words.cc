#include "runner/authority/grants/words.h"

#include <fnmatch.h>

#include <algorithm>
#include <cctype>

#include "base/text.h"

namespace gatesh::grants {
namespace {

constexpr size_t kShortestWord = 3;

bool is_letter(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) || (byte & 0x80) != 0; }

std::string letters_of(std::string_view text) {
  std::string letters = to_lower(text);
  std::erase_if(letters, [](char byte) { return !is_letter(byte); });
  return letters;
}

std::string with_spaces(std::string_view text) {
  std::string spaced = to_lower(text);
  std::ranges::replace_if(spaced, [](char byte) { return !is_letter(byte); }, ' ');
  return spaced;
}

// What stands between one name and the next in shell text.
constexpr std::string_view kAroundNames = " \t\n/'\"`;&|<>(){},=:";

}  // namespace

void Words::add(std::string_view text) {
  const std::string spaced = with_spaces(text);
  const auto append = [this](std::string_view word) {
    letters_ += word;
    is_edge_.resize(letters_.size() + 1);
    is_edge_.back() = true;
  };
  std::ranges::for_each(split(spaced, ' '), append);
  append(" ");
}

bool Words::hold(std::string_view letters) const {
  for (size_t at = letters_.find(letters); at != std::string::npos; at = letters_.find(letters, at + 1))
    if (is_edge_[at] && is_edge_[at + letters.size()]) return true;
  return false;
}

bool Words::name(std::string_view thing) const {
  const std::string letters = letters_of(thing);
  const bool is_plural = letters.size() > kShortestWord && letters.ends_with('s');
  return !letters.empty() &&
         (hold(letters) || hold(is_plural ? letters.substr(0, letters.size() - 1) : letters + 's'));
}

bool Words::name_part_of(std::string_view text) const {
  const std::string spaced = with_spaces(text);
  return std::ranges::any_of(split(spaced, ' '), [this](std::string_view word) {
    return word.size() >= kShortestWord && name(word);
  });
}

bool Words::begin(std::string_view thing) const {
  const std::string letters = letters_of(thing);
  for (size_t length = kShortestWord; length <= letters.size(); ++length)
    if (hold(letters.substr(0, length))) return true;
  return false;
}

bool Words::name_host(std::string_view host) const {
  const bool is_address =
      contains(host, ":") || host.find_first_not_of("0123456789.") == std::string_view::npos;
  return name(host) || (!is_address && name_part_of(host.substr(0, host.rfind('.'))));
}

void SpelledNames::add(std::string_view text) {
  std::string names{text};
  std::erase(names, '\\');
  std::ranges::replace_if(names, [](char byte) { return has(kAroundNames, byte); }, '/');
  for (const std::string_view name : split(names, '/'))
    if (name.find_first_of("*?[") != std::string_view::npos) patterns_.emplace(name);
  text_ += concat('/', names, '/');
}

bool SpelledNames::include(const std::string& name) const {
  SpelledNames alone;
  alone.add(name);
  return contains(text_, alone.text_) || std::ranges::any_of(patterns_, [&name](const std::string& pattern) {
           return ::fnmatch(pattern.c_str(), name.c_str(), FNM_PERIOD) == 0;
         });
}

}  // namespace gatesh::grants
