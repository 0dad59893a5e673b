// What compile_facts_main.cc writes. It holds no pointers, so that starting a program relocates none of it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace gatesh::compiled {

struct ToolEntry {
  std::array<char, 40> name;  // ends with a zero
  uint32_t start;             // of its ToolFacts in tool_bytes()
};
// Sorted by name.
[[nodiscard]] std::span<const ToolEntry> tools();
[[nodiscard]] std::string_view tool_bytes();

// CredentialStores, which every command needs, and CredentialUses.
[[nodiscard]] std::string_view store_bytes();
[[nodiscard]] std::string_view use_bytes();

}  // namespace gatesh::compiled
