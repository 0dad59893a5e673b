// Bash's grammar as one recursive descent, with no separate lexer: what a character means depends on where
// it stands. Private to this folder. Nodes are filled in place, which keeps the stack frames small.
#pragma once

#include "classifier/shell/cursor.h"

namespace gatesh::shell {

enum class Quoting : uint8_t {
  none,
  double_quotes,
  here_document,
  // Arithmetic, and the `y` of "${x:-y}": single quotes pair up, but what is between them still expands.
  porous,
};

// How to read a stretch of a word.
struct WordContext {
  std::string_view stops;  // unquoted, these end it
  char opener = 0;         // nests, and is closed by the first of `stops`
  Quoting quoting = Quoting::none;
  bool quoted = false;     // for the parts read
  bool processes = false;  // <( ) is a substitution

  [[nodiscard]] bool quotes_pair() const { return quoting == Quoting::none || quoting == Quoting::porous; }
};

inline constexpr WordContext kArithmetic{.stops = ")", .opener = '(', .quoting = Quoting::porous};
inline constexpr WordContext kSubscript{.stops = "]", .opener = '[', .quoting = Quoting::porous};

// What an unquoted `(` may be in a word.
enum class Parenthesis : uint8_t {
  ends_word,
  extglob,
  command_name,  // extglob, unless it is the () of a function's definition
  declaration,   // extglob, or an array after `=`
  regex,
};

// Bash does not expand the name of a function or a loop's variable; it refuses one that would need it.
inline std::string name_of(const Word& word) { return literal_text(word).value_or(""); }

class Grammar : public Cursor {
 public:
  using Cursor::Cursor;

  void read_script(List& statements);
  void read_expansions(Word& word);

 private:
  struct PendingDocument {
    std::string delimiter;
    bool expands = false;
    bool strips_tabs = false;
    std::shared_ptr<Word> body;
  };
  // Here-documents that were read before the cursor came to them.
  struct ReadAhead {
    size_t begin = 0;
    size_t end = 0;
  };
  // A place to come back to, after skimming the text to see which of two things it is.
  struct Bookmark {
    size_t at = 0;
    ReadAhead read_ahead;
    bool skimming = false;
  };

  // lists.cc
  void read_list(List& list);
  void read_body(List& list);
  void read_statement(Statement& statement);
  void read_pipeline(Pipeline& pipeline);
  bool take_newline();
  void skip_newlines();
  bool at_list_end();
  void expect_word(std::string_view word);
  Bookmark start_skimming();
  void return_to(const Bookmark& bookmark);

  // commands.cc
  void read_command(Command& command);
  void read_simple(Command& command);
  void read_prefix_word(Simple& simple, bool blanks_in_subscript);
  void read_function(Command& command, const Word& name);
  void read_keyword_function(Command& command);
  void read_coprocess(Coprocess& coprocess);

  // compounds.cc
  bool at_compound();
  void read_compound(Command& command);
  void read_parenthesized(Command& command);
  void read_if(If& node);
  void read_for(Command& command, bool select);
  void read_loop_body(List& body);
  void read_case(CaseClause& node);
  void read_test_expression(Test& test);
  void read_test_term(Test& test);
  bool take_test_symbol(Test& test, std::string_view symbol);
  void read_test_operand(Test& test, Parenthesis parenthesis);

  // redirects.cc
  bool read_redirect(Command& command);
  void queue_document(Redirect& redirect, bool strips_tabs);
  void read_documents();
  void read_documents_ahead();
  void read_document(const PendingDocument& document);

  // words.cc
  void read_word(Word& word, Parenthesis parenthesis = Parenthesis::extglob);
  void continue_word(Word& word, size_t begin, Parenthesis parenthesis);
  bool opens_group(const Word& word, Parenthesis parenthesis);
  void read_array(Word& word);
  void read_parts(Word& word, const WordContext& context);
  void read_whole(Word& word, const WordContext& context);
  void check_counted_parentheses(const Word& word, const WordContext& context, size_t begin);
  void read_escape(Word& word, const WordContext& context);
  void read_single_quotes(Word& word, const WordContext& context, size_t begin, bool decodes);
  void read_double_quotes(Word& word, size_t begin);
  Part& add_part(Word& word, Part::Kind kind, bool quoted);
  void add_literal(Word& word, std::string_view text, bool quoted, size_t begin);

  // expansions.cc
  void read_dollar(Word& word, const WordContext& context);
  void read_substitution(Part& part, size_t begin);
  void read_double_parentheses(Part& part, size_t begin);
  void read_backticks(Word& word, const WordContext& context);
  void read_braces(Part& part, const WordContext& context, size_t begin);
  void read_parameter_name(Parameter& parameter);
  void read_operation(Parameter& parameter, const WordContext& context);
  void parse_later(Part& part, const Excerpt& excerpt);
  void expand_later(Word& word, const Excerpt& excerpt);
  [[nodiscard]] Excerpt excerpt(size_t begin, size_t end) const;

  std::vector<PendingDocument> pending_;
  ReadAhead read_ahead_;
  bool in_substitution_ = false;
  bool skimming_ = false;  // the nodes will be thrown away, so excerpts need no parsing
};

}  // namespace gatesh::shell
