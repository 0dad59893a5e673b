#include "classifier/intent/spelling.h"

#include <algorithm>
#include <utility>

namespace gatesh::intent {
namespace {

constexpr std::pair<std::string_view, std::string_view> kChatForms[] = {
    {"u", "you"},     {"ya", "you"},       {"ur", "you're"},    {"r", "are"},       {"n", "and"},
    {"&", "and"},     {"+", "and"},        {"w/", "with"},      {"w/o", "without"}, {"em", "them"},
    {"til", "until"}, {"b4", "before"},    {"bc", "because"},   {"cuz", "because"}, {"tho", "though"},
    {"dnt", "don't"}, {"lemme", "let me"}, {"tmrw", "tomorrow"}};

// No slip in any of these makes another word, as one would in "reset" ("rest") or "purge" ("pure").
constexpr std::string_view kOftenMistyped[] = {
    "delete",  "remove",    "deploy",   "publish", "restart", "destroy", "discard", "truncate",
    "install", "uninstall", "rollback", "commit",  "migrate", "merge",   "push",    "dont"};

// Two neighbours swapped or, in a long word, a letter dropped or doubled. The first letter stays.
bool is_slip_for(std::string_view typed, std::string_view word) {
  constexpr size_t kShortestWithSpareLetters = 6;
  const size_t at = std::ranges::mismatch(typed, word).in1 - typed.begin();
  if (at == 0) return false;
  if (typed.size() == word.size())
    return at + 1 < word.size() && typed[at] == word[at + 1] && typed[at + 1] == word[at] &&
           typed.substr(at + 2) == word.substr(at + 2);
  if (word.size() < kShortestWithSpareLetters) return false;
  if (typed.size() + 1 == word.size()) return typed.substr(at) == word.substr(at + 1);
  return typed.size() == word.size() + 1 && typed[at] == typed[at - 1] &&
         typed.substr(at + 1) == word.substr(at);
}

}  // namespace

std::optional<std::string_view> usual_spelling(std::string_view word) {
  for (const auto& [typed, usual] : kChatForms)
    if (word == typed) return usual;
  for (const std::string_view usual : kOftenMistyped)
    if (is_slip_for(word, usual)) return usual;
  return std::nullopt;
}

}  // namespace gatesh::intent
