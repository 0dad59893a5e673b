// libFuzzer entry point for the shell parser; docs/parser.md has the command.
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "classifier/shell/parser.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view text{reinterpret_cast<const char*>(data), size};
  const gatesh::shell::Script script = gatesh::shell::parse(text);
  if (script.error && script.error->offset > size) std::abort();
  uint32_t previous_end = 0;
  for (const auto& statement : script.statements) {
    const auto [begin, end] = statement.span;
    if (begin < previous_end || end < begin || end > size) std::abort();
    previous_end = end;
  }
  // The lines before a mistake are a script by themselves.
  if (script.error && !script.error->over_limit && !script.statements.empty() &&
      gatesh::shell::parse(text.substr(0, script.error->offset)).statements.size() < script.statements.size())
    std::abort();
  return 0;
}
