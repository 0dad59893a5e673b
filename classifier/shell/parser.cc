#include "classifier/shell/parser.h"

#include "base/text.h"
#include "classifier/shell/grammar.h"

namespace gatesh::shell {
namespace {

// Backticks, here-documents and `((` are read more than once. Capping the total keeps a parse linear.
ParseBudget allowance_for(std::string_view text) { return {.reread_bytes = 8 * text.size() + (256 << 10)}; }

std::optional<SyntaxError> refusal_to_start(std::string_view text) {
  if (text.size() > kMaxScriptBytes)
    return SyntaxError{.message = concat("longer than ", kMaxScriptBytes >> 20, " MiB"), .over_limit = true};
  // Bash drops NUL bytes from a script, but an argument ends at the first.
  if (const size_t nul = text.find('\0'); nul != std::string_view::npos)
    return SyntaxError{.message = "a NUL byte", .offset = nul, .over_limit = true};
  return std::nullopt;
}

void locate(SyntaxError& error, std::string_view text) {
  const std::string_view before = text.substr(0, error.offset);
  error.line = 1 + static_cast<size_t>(std::ranges::count(before, '\n'));
  error.column = 1 + before.size() - (before.rfind('\n') + 1);
}

}  // namespace

std::string SyntaxError::text() const { return concat("line ", line, ", column ", column, ": ", message); }

Script parse(std::string_view text) {
  Script script{.error = refusal_to_start(text)};
  if (!script.error) {
    ParseBudget allowance = allowance_for(text);
    Grammar grammar{text, allowance};
    grammar.read_script(script.statements);
    script.error = grammar.error();
  }
  if (script.error) locate(*script.error, text);
  return script;
}

Word parse_expansions(std::string_view text) {
  Word word{.span = {0, static_cast<uint32_t>(text.size())}};
  if (refusal_to_start(text)) {
    word.parts.push_back({.kind = Part::Kind::unparsed, .quoted = true, .span = word.span});
    return word;
  }
  ParseBudget allowance = allowance_for(text);
  Grammar{text, allowance}.read_expansions(word);
  return word;
}

}  // namespace gatesh::shell
