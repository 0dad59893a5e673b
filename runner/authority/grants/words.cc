#include "runner/authority/grants/words.h"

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

}  // namespace

void Words::add(std::string_view text) {
  letters_ += letters_of(text) + ' ';
  spaced_ += concat(' ', with_spaces(text), ' ');
}

bool Words::name(std::string_view thing) const {
  std::string letters = letters_of(thing);
  if (letters.size() > kShortestWord && letters.ends_with('s')) letters.pop_back();
  return !letters.empty() && contains(letters_, letters);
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
    if (contains(spaced_, concat(' ', letters.substr(0, length), ' '))) return true;
  return false;
}

bool Words::name_host(std::string_view host) const {
  const bool is_address =
      contains(host, ":") || host.find_first_not_of("0123456789.") == std::string_view::npos;
  return name(host) || (!is_address && name_part_of(host.substr(0, host.rfind('.'))));
}

}  // namespace gatesh::grants
