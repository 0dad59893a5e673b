// Cuts a message into sentences of words, names and quoted text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "classifier/intent/vocabulary.h"

namespace gatesh::intent {

struct Lexeme {
  enum class Shape : uint8_t {
    word,     // an English word, or a listed phrase
    chinese,  // a listed phrase, or the characters between two
    name,     // what no dictionary would hold: a path, a number, a flag, one quoted word
    quote,    // several words in quotation marks or a code block
    comma,    // also a dash or a bracket
    colon,
  };
  Shape shape = Shape::word;
  std::string text;  // as written; a listed word or phrase in lower case, with plain apostrophes
  WordSense meaning;

  template <typename... Each>
  [[nodiscard]] bool is(Each... each) const {
    return meaning.is(each...);
  }
};

struct Sentence {
  std::string_view text;
  std::vector<Lexeme> tokens;
  bool is_question = false;
  bool is_list_item = false;
};

// In lower case, with `_` for a space and no apostrophes: the spelling under which words are listed.
[[nodiscard]] std::string listed_form(std::string_view words);

// Whether it is a message of some length, in neither English nor Chinese.
[[nodiscard]] bool is_in_unread_language(std::string_view text);

// Lines quoted with `>` are left out.
[[nodiscard]] std::vector<Sentence> sentences_of(std::string_view text);

}  // namespace gatesh::intent
