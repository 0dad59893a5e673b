// libFuzzer entry point for the readers in classifier/inside/. The first byte picks the language or runner.
#include <cstdint>

#include "classifier/inside/inside.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace gatesh::inside;
  constexpr std::string_view kinds[] = {"python", "node", "ruby",  "perl", "php",  "lua",
                                        "awk",    "sql",  "redis", "make", "just", "npm"};
  if (size == 0) return 0;
  const std::string_view kind = kinds[data[0] % std::size(kinds)];
  const std::string_view text{reinterpret_cast<const char*>(data) + 1, size - 1};
  const Setting setting{.folder = "/work", .file = [&](const std::string&) { return std::string{text}; }};
  if (!read_code(kind, text, setting) && !read_statements(kind, text)) (void)read_tasks(kind, {"a"}, setting);
  return 0;
}
