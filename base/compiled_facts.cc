#include "base/compiled_facts.h"

#include "base/credentials.h"
#include "base/tool_facts.h"
#include "base/wire.h"

// This build wrote the bytes, so they decode.
namespace gatesh {

ToolFacts tool_facts(std::string_view program, std::span<const ToolFacts> own) {
  const auto name_of = [](const compiled::ToolEntry& entry) { return std::string_view{entry.name.data()}; };
  for (const std::string& name : {std::string{program}, unversioned_name(program)}) {
    const auto entry = std::ranges::lower_bound(compiled::tools(), name, {}, name_of);
    bool is_known = entry != compiled::tools().end() && name_of(*entry) == name;
    ToolFacts facts =
        is_known ? *from_wire<ToolFacts>(compiled::tool_bytes().substr(entry->start)) : ToolFacts{};
    for (const ToolFacts& more : own)
      if (has(more.names, name)) {
        facts.add(more);
        is_known = true;
      }
    if (is_known) return facts;
  }
  return {};
}

const CredentialStores& credential_stores() {
  static const CredentialStores stores = *from_wire<CredentialStores>(compiled::store_bytes());
  return stores;
}

const CredentialUses& credential_uses() {
  static const CredentialUses uses = *from_wire<CredentialUses>(compiled::use_bytes());
  return uses;
}

}  // namespace gatesh
