#include "classifier/tools/catalog.h"

#include <map>
#include <mutex>

#include "base/wire.h"

namespace gatesh::tools {

const Table* find_built_in_table(std::string_view name) {
  const auto entries = catalog();
  const auto entry = std::ranges::lower_bound(entries, name, {}, &CatalogEntry::name);
  if (entry == entries.end() || entry->name != name) return nullptr;

  static std::mutex mutex;
  static std::map<const char*, Table> decoded;
  const std::scoped_lock lock{mutex};
  const auto [place, is_new] = decoded.try_emplace(entry->bytes.data());
  // This build wrote the bytes, so they decode.
  if (is_new) place->second = *from_wire<Table>(entry->bytes);
  return &place->second;
}

}  // namespace gatesh::tools
