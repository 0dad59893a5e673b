#include "classifier/words/pieces.h"

namespace gatesh::words {
namespace {

bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
bool is_small(char c) { return c >= 'a' && c <= 'z'; }
bool is_figure(char c) { return c >= '0' && c <= '9'; }
bool is_in_piece(char c) { return is_capital(c) || is_small(c) || is_figure(c) || (c & 0x80) != 0; }

// The capital in "dropAll", or the last one in "DBInstance".
bool starts_camel_word(std::string_view name, size_t at) {
  return is_capital(name[at]) && (is_small(name[at - 1]) || (at + 1 < name.size() && is_small(name[at + 1])));
}

}  // namespace

Strings pieces_of(std::string_view name) {
  Strings pieces;
  for (size_t begin = 0; begin < name.size();) {
    size_t end = begin + 1;
    if (is_in_piece(name[begin])) {
      while (end < name.size() && is_in_piece(name[end]) && !starts_camel_word(name, end)) ++end;
      pieces.push_back(to_lower(name.substr(begin, end - begin)));
    }
    begin = end;
  }
  return pieces;
}

bool is_number(std::string_view word) { return !word.empty() && std::ranges::all_of(word, is_figure); }

}  // namespace gatesh::words
