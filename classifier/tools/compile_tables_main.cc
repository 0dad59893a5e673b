// compile-tables OUTPUT.cc TABLE.yaml...: checks the tables and writes them out as the definition of
// catalog().
#include <cstdio>
#include <map>

#include "base/files.h"
#include "base/gate/tool_table.h"
#include "base/wire.h"

namespace gatesh::tools {
namespace {

std::string string_view_literal(std::string_view bytes) {
  std::string literal = "{\"";
  for (const unsigned char byte : bytes) literal += concat('\\', byte >> 6, (byte >> 3) & 7, byte & 7);
  return concat(literal, "\", ", bytes.size(), "}");
}

Status compile(const std::string& output, const Strings& files) {
  struct Origin {
    size_t table;
    std::string file;
  };
  std::map<std::string, Origin> names;
  std::string code = "#include \"classifier/tools/catalog.h\"\nnamespace gatesh::tools {\n";
  size_t count = 0;
  for (const std::string& file : files) {
    TRY_ASSIGN(const std::string yaml, read_file(file));
    TRY_ASSIGN(const auto tables, load_tables(yaml, file));
    for (const Table& table : tables) {
      code +=
          concat("constexpr std::string_view kTable", ++count, string_view_literal(to_wire(table)), ";\n");
      for (const std::string& name : table.names)
        if (const auto [first, is_new] = names.try_emplace(name, Origin{count, file}); !is_new)
          return Error{.cause = concat(file, ": `", name, "` already has a table in ", first->second.file)};
    }
  }
  code += "constexpr CatalogEntry kCatalog[] = {\n";
  for (const auto& [name, origin] : names)
    code += concat("{", string_view_literal(name), ", kTable", origin.table, "},\n");
  code += "};\nstd::span<const CatalogEntry> catalog() { return kCatalog; }\n}\n";
  return replace_file(output, code, 0644);
}

}  // namespace
}  // namespace gatesh::tools

// NOLINTNEXTLINE(bugprone-exception-escape): a build tool may die of a lack of memory.
int main(int argc, char** argv) {
  if (argc < 3) {
    std::fputs("usage: compile-tables OUTPUT.cc TABLE.yaml...\n", stderr);
    return 2;
  }
  const gatesh::Status status = gatesh::tools::compile(argv[1], {argv + 2, argv + argc});
  if (!status) std::fprintf(stderr, "%s\n", status.error().text().c_str());
  return status ? 0 : 1;
}
