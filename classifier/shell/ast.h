// The syntax tree of a bash script: plain data that owns its strings and remembers its source positions.
// Quotes, escapes and line continuations are already gone; nothing is expanded.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace gatesh::shell {

// Byte offsets into the parsed text, `end` excluded.
struct SourceRange {
  uint32_t begin = 0;
  uint32_t end = 0;
};

struct Statement;
struct Parameter;
struct Word;
using List = std::vector<Statement>;

// ---- Words

struct Part {
  enum class Kind : uint8_t {
    literal,      // `text`. Where not quoted, its globs, braces, extglob groups and tildes are live
    parameter,    // $x, ${x:-y}: `parameter`
    command,      // $(ls), `ls`: `commands`
    process_in,   // <(ls): `commands`
    process_out,  // >(tee log): `commands`
    arithmetic,   // $((i + $j)), $[1]: `words` holds the one expression
    array,        // the (a b [3]=c) of an assignment: `words` holds the elements
    unparsed,     // code that bash parses only when it gets there, and that does not parse: `text`.
                  // `commands` holds its complete lines before the error
  };
  Kind kind = Kind::literal;
  bool quoted = false;  // in quotes of any kind, after a backslash, or in a here-document
  SourceRange span;
  std::string text;
  std::unique_ptr<Parameter> parameter;
  List commands;
  std::vector<Word> words;
};

// `""` is one empty quoted literal. Neighbouring literals that are quoted alike are one part.
struct Word {
  SourceRange span;
  std::vector<Part> parts;
};

// ${PREFIX NAME [SUBSCRIPT] OPERATION OPERAND / REPLACEMENT}
struct Parameter {
  char prefix = 0;                // '#' for a length, '!' for an indirection or a list of names or keys
  std::string name;               // HOME, 1, @, ?; empty in a bad substitution such as ${}
  std::optional<Word> subscript;  // ${a[i + 1]}, ${a[@]}
  // Empty, or one of  :- - := = :? ? :+ +  # ## % %%  / // /# /%  ^ ^^ , ,, ~ ~~  @  *  and  :  for a slice,
  // whose operand is "offset:length". "bad" is text that bash refuses when it expands it.
  std::string operation;
  Word operand;
  Word replacement;  // after the second slash of ${x/a/b}
};

// ---- Commands

struct Assignment {
  SourceRange span;
  std::string name;
  std::optional<Word> subscript;  // a[i]=x
  bool append = false;            // +=
  Word value;                     // a=(1 2) holds one `array` part
};

struct Redirect {
  enum class Kind : uint8_t {
    read,           // <
    write,          // > and >|
    append,         // >>
    read_write,     // <>
    write_both,     // &>
    append_both,    // &>>
    duplicate_in,   // <&
    duplicate_out,  // >&   (a target that is no number or `-` is a file, as with &>)
    here_document,  // << and <<-
    here_string,    // <<<
  };
  Kind kind = Kind::read;
  SourceRange span;
  int descriptor = -1;   // the 2 of 2>; -1 when not written
  std::string variable;  // the fd of {fd}>
  Word target;           // for a here-document, its delimiter
  // A here-document's text, every part quoted. Never null for that kind.
  std::shared_ptr<Word> body;
};

// Arguments of `export`, `declare`, `local` and the like stay in `words`: a=(1 2) is "a=" and an `array`
// part.
struct Simple {
  std::vector<Assignment> assignments;
  std::vector<Word> words;
};

struct Subshell {  // ( body )
  List body;
};

struct Group {  // { body; }
  List body;
};

struct If {
  struct Branch {
    List condition;
    List body;
  };
  std::vector<Branch> branches;  // the `if` and each `elif`
  List otherwise;
};

struct While {
  bool until = false;
  List condition;
  List body;
};

struct For {
  bool select = false;
  std::string variable;
  std::optional<std::vector<Word>> items;  // without `in`, the positional parameters
  List body;
};

struct ArithmeticFor {  // for ((header)); do body; done
  Word header;
  List body;
};

struct CaseClause {
  struct Arm {
    std::vector<Word> patterns;
    List body;
    bool falls_through = false;  // ends in ;& or ;;&
  };
  Word subject;
  std::vector<Arm> arms;
};

struct Test {  // [[ words ]], with operators and parentheses as literal words
  std::vector<Word> words;
};

struct Arithmetic {  // (( expression ))
  Word expression;
};

struct Function {  // name() body
  std::string name;
  List body;  // one compound command, with its redirections
};

struct Coprocess {  // coproc [name] body
  std::string name;
  List body;  // one command
};

struct Command {
  SourceRange span;
  std::variant<Simple, Subshell, Group, If, While, For, ArithmeticFor, CaseClause, Test, Arithmetic, Function,
               Coprocess>
      node;
  std::vector<Redirect> redirects;
  bool pipes_stderr = false;  // followed by |&
};

struct Pipeline {
  enum class When : uint8_t { always, after_success, after_failure };  // first, after &&, after ||
  SourceRange span;
  When when = When::always;
  bool negated = false;           // !
  bool timed = false;             // time
  std::vector<Command> commands;  // empty for a lone `time` or `!`
};

// Pipelines joined by && and ||, up to a `;`, `&` or newline.
struct Statement {
  SourceRange span;
  std::vector<Pipeline> pipelines;
  bool background = false;
};

// The word's text if it has no expansions, whatever its quoting.
[[nodiscard]] std::optional<std::string> literal_text(const Word& word);

}  // namespace gatesh::shell
