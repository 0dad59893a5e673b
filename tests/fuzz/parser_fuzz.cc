// Shell text, through the parser alone.
#include "classifier/shell/parser.h"
#include "tests/fuzz/shell_seeds.h"
#include "tests/fuzz/target.h"

namespace gatesh::fuzz {
namespace {

void parse_text(std::string_view text) {
  const shell::Script script = shell::parse(text);
  REQUIRE(!script.error || script.error->offset <= text.size());
  uint32_t previous_end = 0;
  for (const auto& statement : script.statements) {
    const auto [begin, end] = statement.span;
    REQUIRE(previous_end <= begin && begin <= end && end <= text.size());
    previous_end = end;
  }
  // The lines before a mistake are a script by themselves.
  if (script.error && !script.error->over_limit && !script.statements.empty())
    REQUIRE(shell::parse(text.substr(0, script.error->offset)).statements.size() >= script.statements.size());
}

}  // namespace

Target parser_target() { return {shell_seeds, parse_text, 2'000}; }

}  // namespace gatesh::fuzz
