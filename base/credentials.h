// Where the person's credentials are, and which servers they are for. The data is in
// classifier/tools/credentials.yaml. The functions read credential stores, and return names, never a secret.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/environment.h"
#include "base/grant.h"
#include "base/paths.h"
#include "base/tool_facts.h"
#include "base/walls.h"

namespace gatesh {

// The one list that both the gate and the walls read. A path starts with `~/` or `/`, stands for all that is
// under it, and may have a `*` in its last name.
struct CredentialStores {
  Strings secret;         // those in credentials.yaml, and whatever else a tool's table signs in with
  Strings mixed;          // hidden whole, though only what `secret` lists in them is a credential
  Strings public_parts;   // wildcards for whole paths: what a store holds that is no secret
  std::string variables;  // those that tools sign in with, as a WordList

  void serialize(auto& archive) { archive(secret, mixed, public_parts, variables); }
};
[[nodiscard]] const CredentialStores& credential_stores();

// Their clean paths, none within another. A `*` costs a look at the disk, so it counts only within
// `searched`.
[[nodiscard]] Strings credential_store_paths(std::string_view home, const Strings& searched);

// A package manager's settings. The private home gets a copy of each, without its secrets.
struct PackageSettings {
  std::string kind;
  std::string file;  // from the home folder
  // Names another file to read instead. Without one, the file's secrets cannot be handed to one process.
  std::string variable;

  void serialize(auto& archive) { archive(kind, file, variable); }
};

struct RegistryKind {
  std::string name;
  Strings variables;  // wildcards for those in which the person names a registry
  bool uses_netrc = false;
  bool is_reached_by_others = false;  // by a daemon, or as root: never from the sandbox

  void serialize(auto& archive) { archive(name, variables, uses_netrc, is_reached_by_others); }
};

// What goes with one of the tables' `credentials`.
struct CredentialUse {
  enum class Format : uint8_t { opaque, kubeconfig, gh_folder, aws_folder };

  std::string credential;  // `~/.aws` or `$GH_TOKEN`
  Strings servers;         // variables in which the person names a server of their own
  Format format = Format::opaque;
  bool names_files = false;  // a variable that holds paths
  bool is_live = false;      // a folder with databases, which a copy of each file cannot stand in for

  void serialize(auto& archive) { archive(credential, servers, format, names_files, is_live); }
};

struct CredentialUses {
  std::vector<CredentialUse> uses;
  std::vector<RegistryKind> registries;
  std::vector<PackageSettings> package_settings;

  void serialize(auto& archive) { archive(uses, registries, package_settings); }
};
[[nodiscard]] const CredentialUses& credential_uses();

// Whether a file in a table's `credentials` is hidden whole. Not so one that holds settings which programs
// need.
[[nodiscard]] inline bool is_store(const std::string& file, const CredentialStores& stores,
                                   const CredentialUses& uses) {
  const auto holds = [&file](const PackageSettings& one) { return is_within("~/" + one.file, file); };
  return (file.starts_with("~/") || file.starts_with('/')) && !has(stores.mixed, file) &&
         std::ranges::none_of(uses.package_settings, holds);
}

// One with nothing set, for a kind that has no entry.
[[nodiscard]] const RegistryKind& registry_kind(std::string_view name);

// What is the person's, which no command has had a hand in.
struct Person {
  const Walls& walls;
  const Environment& environment;
  const Environment& withheld;

  // Empty when unset.
  [[nodiscard]] std::string_view variable(std::string_view name) const {
    return withheld.find(name).value_or(environment.get(name));
  }
  [[nodiscard]] Environment all_variables() const {
    Environment all = environment;
    all.entries.insert(all.entries.end(), withheld.entries.begin(), withheld.entries.end());
    return all;
  }
};

[[nodiscard]] std::string persons_file(const PackageSettings& settings, const Person& person);

// From the person's files and variables; a repository's never count. The URLs may hold passwords.
[[nodiscard]] Strings declared_registries(std::string_view kind, const Person& person);

struct Credentials {
  Strings files;                   // clean paths that exist
  Strings variables;               // withheld ones
  Strings live_files;              // those of `files` that have to be writable
  std::vector<HostGrant> servers;  // that the person has named beside them
  bool needs_mounts = false;       // some cannot be handed to one process
};

struct WantedCredentials {
  Strings files;  // clean paths
  Strings variables;
  Strings registries;  // kinds; they may add ~/.netrc
  // A package manager's settings are wanted only if this holds of their text.
  std::function<bool(std::string_view text)> holds_secret = [](std::string_view) { return true; };
};

// Follows the XDG variables, variables that name files, and files that name other files, variables and
// servers.
[[nodiscard]] Credentials find_credentials(const WantedCredentials& wanted, const Person& person);

}  // namespace gatesh
