// Scripts, lists and pipelines.
#include <utility>

#include "base/text.h"
#include "classifier/shell/grammar.h"

namespace gatesh::shell {

void Grammar::read_script(List& statements) {
  size_t complete = 0;  // bash runs a line only when all of it has parsed
  while (true) {
    skip_blanks();
    const bool line_ended = take_newline();
    if (!line_ended && peek() == '\0') break;
    if (line_ended) {
      if (!error_) complete = statements.size();
      continue;
    }
    Statement& statement = statements.emplace_back();
    read_statement(statement);
    if (statement.background || peek() == '\n' || peek() == '\0') continue;
    if (peek_second() == ';' || !take(';')) unexpected();
  }
  read_documents();
  if (error_) statements.resize(complete);
}

// Stops before whatever cannot start a command; the caller knows what should be there.
void Grammar::read_list(List& list) {
  for (skip_newlines(); !at_list_end(); skip_newlines()) {
    Statement& statement = list.emplace_back();
    read_statement(statement);
    if (statement.background || peek() == '\n') continue;
    if (peek_second() == ';' || peek_second() == '&' || !take(';')) return;
  }
}

void Grammar::read_body(List& list) {
  read_list(list);
  if (list.empty()) unexpected("a command");
}

bool Grammar::at_list_end() {
  const char c = peek();
  return c == '\0' || c == ')' || c == ';' ||
         is_one_of(short_word(), {"}", "then", "elif", "else", "fi", "do", "done", "esac"});
}

void Grammar::read_statement(Statement& statement) {
  auto when = Pipeline::When::always;
  while (true) {
    Pipeline& pipeline = statement.pipelines.emplace_back();
    pipeline.when = when;
    read_pipeline(pipeline);
    if (take("&&"))
      when = Pipeline::When::after_success;
    else if (take("||"))
      when = Pipeline::When::after_failure;
    else
      break;
    skip_newlines();
  }
  statement.span = {statement.pipelines.front().span.begin, statement.pipelines.back().span.end};
  statement.background = take('&');
}

void Grammar::read_pipeline(Pipeline& pipeline) {
  const size_t begin = at_;
  bool prefixed = false;
  for (;; prefixed = true, skip_blanks()) {
    if (take_word("!")) {
      pipeline.negated = !pipeline.negated;
    } else if (take_word("time")) {
      pipeline.timed = true;
      for (const std::string_view option : {"-p", "--"}) {
        skip_blanks();
        take_word(option);
      }
    } else {
      break;
    }
  }
  pipeline.span = span_from(begin);
  if (prefixed && (peek() == ';' || peek() == '\n' || peek() == '\0')) return count_node();
  while (true) {
    Command& command = pipeline.commands.emplace_back();
    read_command(command);
    pipeline.span.end = command.span.end;
    if (peek_second() == '|' || !take('|')) return;
    command.pipes_stderr = take('&');
    skip_newlines();
  }
}

bool Grammar::take_newline() {
  if (!take('\n')) return false;
  read_documents();
  return true;
}

void Grammar::skip_newlines() {
  skip_blanks();
  while (take_newline()) skip_blanks();
}

void Grammar::expect_word(std::string_view word) {
  if (!take_word(word)) unexpected(concat('`', word, '`'));
}

Grammar::Bookmark Grammar::start_skimming() {
  return {.at = at_, .read_ahead = read_ahead_, .skimming = std::exchange(skimming_, true)};
}

void Grammar::return_to(const Bookmark& bookmark) {
  skimming_ = bookmark.skimming;
  count_reread(at_ - bookmark.at);
  if (error_) return;
  at_ = bookmark.at;
  read_ahead_ = bookmark.read_ahead;
}

}  // namespace gatesh::shell
