// compile-facts OUTPUT.cc CREDENTIALS.yaml TABLE.yaml...: writes the definitions for compiled_facts.h.
#include <cstdio>
#include <map>

#include "base/compiled_facts.h"
#include "base/credentials.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/settings_file.h"
#include "base/wire.h"

namespace gatesh {
namespace {

using Tools = std::map<std::string, ToolFacts>;

Result<Tools> read_tools(const Strings& files) {
  Tools tools;
  for (const std::string& file : files) {
    TRY_ASSIGN(const std::string yaml, read_file(file));
    TRY_ASSIGN(const auto tables, load_tool_facts(yaml, file));
    for (const ToolFacts& facts : tables)
      for (const std::string& name : facts.names) tools[name].add(facts);
  }
  return tools;
}

Result<CredentialUse> read_use(const Setting& entry) {
  TRY(entry.expect_keys({"servers", "format", "names_files", "live"}));
  CredentialUse use{.credential = entry.key};
  TRY_ASSIGN(use.servers, entry["servers"].texts());
  TRY_ASSIGN(const size_t format, entry["format"].choice({"opaque", "kubeconfig", "gh", "aws"}));
  use.format = static_cast<CredentialUse::Format>(format);
  TRY_ASSIGN(use.names_files, entry["names_files"].boolean());
  TRY_ASSIGN(use.is_live, entry["live"].boolean());
  return use;
}

Status read_registry(const Setting& entry, CredentialUses& all) {
  TRY(entry.expect_keys({"settings", "variables", "netrc", "reached_by_others"}));
  RegistryKind& kind = all.registries.emplace_back(RegistryKind{.name = entry.key});
  TRY_ASSIGN(kind.variables, entry["variables"].texts());
  TRY_ASSIGN(kind.uses_netrc, entry["netrc"].boolean());
  TRY_ASSIGN(kind.is_reached_by_others, entry["reached_by_others"].boolean());
  TRY_ASSIGN(const Strings files, entry["settings"].texts());
  for (const std::string& file : files) {
    const size_t end = std::min(file.find(" $"), file.size());
    if (!file.starts_with("~/")) return entry.error(concat('`', file, "` is not in the home folder"));
    all.package_settings.push_back(
        {kind.name, file.substr(2, end - 2), file.substr(std::min(end + 2, file.size()))});
  }
  return {};
}

Result<CredentialUses> read_uses(const Setting& root) {
  CredentialUses all;
  TRY_ASSIGN(const auto uses, root["uses"].entries());
  for (const Setting& entry : uses) {
    TRY_ASSIGN(all.uses.emplace_back(), read_use(entry));
  }
  TRY_ASSIGN(const auto registries, root["registries"].entries());
  for (const Setting& entry : registries) TRY(read_registry(entry, all));
  return all;
}

Result<CredentialStores> read_stores(const Setting& root, const Tools& tools, const CredentialUses& uses) {
  CredentialStores stores;
  TRY_ASSIGN(Strings paths, root["stores"].texts());
  TRY_ASSIGN(stores.mixed, root["mixed"].texts());
  TRY_ASSIGN(stores.public_parts, root["public"].texts());
  for (const auto& [name, tool] : tools)
    for (const std::string& path : tool.credential_files)
      if (is_store(path, stores, uses)) add_once(paths, path);
  for (const std::string& path : paths) {
    const auto covers = [&path](const std::string& other) { return other != path && is_within(path, other); };
    if (std::ranges::none_of(paths, covers)) stores.secret.push_back(path);
  }
  Strings variables;
  for (const auto& [name, tool] : tools)
    for (const std::string& variable : tool.credential_variables) add_once(variables, variable);
  for (const RegistryKind& kind : uses.registries)
    for (const std::string& variable : kind.variables) add_once(variables, variable);
  stores.variables = join(variables, " ");
  return stores;
}

Status compile_facts(const std::string& output, const std::string& credentials, const Strings& tables) {
  TRY_ASSIGN(const Tools tools, read_tools(tables));
  TRY_ASSIGN(const Setting root, read_settings(credentials));
  TRY(root.expect_keys({"stores", "mixed", "public", "uses", "registries"}));
  TRY_ASSIGN(const CredentialUses uses, read_uses(root));
  TRY_ASSIGN(const CredentialStores stores, read_stores(root, tools, uses));

  std::string code =
      "#include \"base/compiled_facts.h\"\nnamespace gatesh::compiled {\n"
      "constexpr ToolEntry kTools[] = {\n";
  std::string bytes;
  std::map<std::string, size_t> starts;
  for (const auto& [name, tool] : tools) {
    const auto [entry, is_new] = starts.try_emplace(to_wire(tool), bytes.size());
    if (is_new) bytes += entry->first;
    code += concat("{{\"", name, "\"}, ", entry->second, "},\n");
  }
  code += "};\nstd::span<const ToolEntry> tools() { return kTools; }\n";
  for (const auto& [name, value] :
       {std::pair{"tool", bytes}, std::pair{"store", to_wire(stores)}, std::pair{"use", to_wire(uses)}})
    code += concat("std::string_view ", name, "_bytes() { return ", cpp_string_view(value), "; }\n");
  return replace_file(output, code + "}\n", 0644);
}

}  // namespace
}  // namespace gatesh

// NOLINTNEXTLINE(bugprone-exception-escape): a build tool may die of a lack of memory.
int main(int argc, char** argv) {
  const gatesh::Status status = argc > 3 ? gatesh::compile_facts(argv[1], argv[2], {argv + 3, argv + argc})
                                         : gatesh::Error{.cause =
                                                             "usage: compile-facts OUTPUT.cc "
                                                             "CREDENTIALS.yaml TABLE.yaml..."};
  if (!status) std::fprintf(stderr, "%s\n", status.error().text().c_str());
  return status ? 0 : 1;
}
