// Simple commands with their assignments, function definitions and coprocesses.
#include "base/text.h"
#include "classifier/shell/grammar.h"

namespace gatesh::shell {
namespace {

// Bash lets these take a=(1 2) as an argument, when their name is written plainly.
bool takes_arrays(const Word& name) {
  return name.parts.size() == 1 && !name.parts[0].quoted &&
         is_one_of(name.parts[0].text,
                   {"declare", "typeset", "local", "export", "readonly", "alias", "eval", "let"});
}

Command& add_lone_command(List& list) {
  return list.emplace_back().pipelines.emplace_back().commands.emplace_back();
}

// Gives a list of one command that command's span.
void fit_spans(List& list) {
  Pipeline& pipeline = list.front().pipelines.front();
  list.front().span = pipeline.span = pipeline.commands.front().span;
}

}  // namespace

void Grammar::read_command(Command& command) {
  count_node();
  command.span = span_from(at_);
  if (at_compound()) {
    read_compound(command);
  } else if (take_word("function")) {
    read_keyword_function(command);
  } else if (take_word("coproc")) {
    auto& coprocess = command.node.emplace<Coprocess>();
    read_coprocess(coprocess);
    command.span.end = coprocess.body.front().span.end;
  } else if (at_list_end() || is_one_of(short_word(), {"in", "]]", "!"})) {
    unexpected();
  } else {
    read_simple(command);
  }
}

void Grammar::read_simple(Command& command) {
  auto& simple = std::get<Simple>(command.node);
  // After `x=1 >file`, bash no longer looks for the end of a subscript past a blank.
  bool blanks_in_subscript = true;
  for (;; skip_blanks()) {
    if (read_redirect(command))
      blanks_in_subscript = simple.assignments.empty();
    else if (!at_word())
      break;
    else if (simple.words.empty())
      read_prefix_word(simple, blanks_in_subscript);
    else if (takes_arrays(simple.words.front()))
      read_word(simple.words.emplace_back(), Parenthesis::declaration);
    else
      read_word(simple.words.emplace_back());
    command.span.end = span_from(at_).end;
  }
  if (!simple.assignments.empty() || !command.redirects.empty()) return;
  if (simple.words.empty()) return unexpected("a command");
  if (simple.words.size() == 1 && take('(')) {
    skip_blanks();
    if (!take(')')) unexpected("`)`");
    read_function(command, simple.words.front());
  }
}

// Reads an assignment, or else the command's name. They start alike, so what was read is handed over.
void Grammar::read_prefix_word(Simple& simple, bool blanks_in_subscript) {
  if (!starts_name(peek())) return read_word(simple.words.emplace_back(), Parenthesis::command_name);
  const size_t begin = at_;
  std::string name = take_while(continues_name);
  std::optional<Word> subscript;
  bool closed = true;
  if (take('[')) {
    WordContext context = kSubscript;
    context.processes = true;
    if (!blanks_in_subscript) context.stops = "] \t\n;&|()<>";
    read_whole(subscript.emplace(), context);
    closed = take(']');
    if (!closed && blanks_in_subscript) close(']', begin);
  }
  const bool append = take("+=");
  if (append || take('=')) {
    Assignment& assignment = simple.assignments.emplace_back();
    assignment.name = std::move(name);
    assignment.subscript = std::move(subscript);
    assignment.append = append;
    const size_t value_begin = at_;
    count_node();
    if (peek() == '(') read_array(assignment.value);
    continue_word(assignment.value, value_begin, Parenthesis::extglob);
    assignment.span = span_from(begin);
    return;
  }
  Word& word = simple.words.emplace_back();
  add_literal(word, subscript ? name + '[' : name, false, begin);
  if (subscript) {
    word.parts.back().span.end = subscript->span.begin;
    std::ranges::move(subscript->parts, std::back_inserter(word.parts));
    if (closed) add_literal(word, "]", false, at_ - 1);
  }
  continue_word(word, begin, Parenthesis::command_name);
}

void Grammar::read_function(Command& command, const Word& name) {
  // Replacing the node may destroy the name.
  auto& function = command.node.emplace<Function>(Function{.name = name_of(name)});
  skip_newlines();
  Command& body = add_lone_command(function.body);
  if (!at_compound()) unexpected("the function's body");
  read_command(body);
  fit_spans(function.body);
  command.span.end = body.span.end;
}

void Grammar::read_keyword_function(Command& command) {
  skip_blanks();
  Word name;
  read_word(name, Parenthesis::ends_word);
  skip_blanks();
  // A parenthesis here may also open the body.
  const size_t parenthesis = at_;
  if (take('(')) {
    skip_blanks();
    if (!take(')')) at_ = parenthesis;
  }
  read_function(command, name);
}

void Grammar::read_coprocess(Coprocess& coprocess) {
  coprocess.name = "COPROC";
  skip_blanks();
  if (!at_compound() && at_word()) {
    // The first word is a name only if a compound command follows.
    const Nested nested{*this};
    const Bookmark bookmark = start_skimming();
    Word word;
    read_word(word, Parenthesis::declaration);
    skip_blanks();
    const bool named = at_compound();
    return_to(bookmark);
    if (named) {
      word.parts.clear();
      read_word(word, Parenthesis::declaration);
      // Bash expands the name, and the tree has no place for what that would run.
      if (!literal_text(word)) give_up("a coprocess whose name is computed");
      coprocess.name = name_of(word);
      skip_blanks();
    }
  }
  if (is_one_of(short_word(), {"coproc", "function"})) unexpected();
  read_command(add_lone_command(coprocess.body));
  fit_spans(coprocess.body);
}

}  // namespace gatesh::shell
