// What a program may ever be given, and what sort of program it is. The build takes this from the tool tables
// (base/compile_facts_main.cc), and none of the classifier's code is needed to read it.
//
// It is an upper bound on what the gate hands out. For a SignIn of program P, with facts = tool_facts(P,
// own):
//   files, variables          are among what find_credentials() makes of the facts' own (base/credentials.h)
//   fetches, pushes, signs    only if facts.is(Trait::git)
//   logins                    only if facts.is(Trait::ssh_client)
//   uses_engine               only if facts.is(Trait::engine_client)
// Which remotes and ssh hosts are the person's is no fact about a tool: git's and ssh's settings say that.
// Hosts marked `is_from_table` are among facts.hosts, and kinds of registry among facts.registries.
//
// The person's own tables have the same form. They add to the built-in facts: see Policy::tool_facts.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "base/text.h"

namespace gatesh {

struct Setting;

// A table's `traits`. docs/reference/tool-tables.md describes them.
enum class Trait : uint8_t {
  only_starts_others,  // whatever harm it does, it does through another program or a file that undo keeps
  only_builds,         // likewise, but a rule about its files holds for it
  launcher,            // what it starts is the command that its arguments spell out
  adds_arguments,      // to that command, from its input or the disk
  runs_operand,        // its first operand is code, or a program to start
  shim,                // may only find the program that was meant, and become it
  loads_project_code,  // into the process that would hold the secret
  signs_in_to_registry_only,  // `npm run` has no use for the token
  forge_client,               // talks to the hosts of the workspace's remotes
  git,
  ssh_client,
  engine_client,
};

struct ToolFacts {
  Strings names;
  // Of all its verbs together, and as tables spell them.
  Strings credential_files;      // `~/.aws`
  Strings credential_variables;  // without the `$`
  Strings hosts;                 // `name`, `*.name` or `name:port`
  Strings registries;            // kinds, such as "npm"
  std::vector<Trait> traits;

  [[nodiscard]] bool is(Trait trait) const { return has(traits, trait); }
  void add(const ToolFacts& more);

  void serialize(auto& archive) {
    archive(names, credential_files, credential_variables, hosts, registries, traits);
  }
};

// `program` is a file name. All is empty for one that no table names.
[[nodiscard]] ToolFacts tool_facts(std::string_view program, std::span<const ToolFacts> own = {});

// "python" for "python3.12", "gcc-13" and "vercel@latest" likewise, and "git" for "Git.exe".
[[nodiscard]] std::string unversioned_name(std::string_view program);

// Of one table, and of each table in a YAML text. What a table that it `extends` needs is not included.
Result<ToolFacts> read_tool_facts(const Setting& table);
Result<std::vector<ToolFacts>> load_tool_facts(std::string_view yaml, const std::string& file);

// The documents of a YAML text, in order.
[[nodiscard]] std::vector<std::string_view> yaml_documents(std::string_view yaml);

}  // namespace gatesh
