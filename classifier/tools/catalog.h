// The built-in tables. Each is decoded when first asked for, so start-up pays for none.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "base/gate/tool_table.h"

namespace gatesh::tools {

// Null if no table has exactly this name.
[[nodiscard]] const Table* find_built_in_table(std::string_view name);

// The rest is defined by the file that compile_tables_main.cc writes.
struct CatalogEntry {
  std::string_view name;
  std::string_view bytes;
};
// Sorted by name.
[[nodiscard]] std::span<const CatalogEntry> catalog();

}  // namespace gatesh::tools
