// Git remotes: where a URL leads, and which ones commands wrote into a repository's settings.
#pragma once

#include <optional>

#include "base/credentials.h"
#include "base/git_config.h"

namespace gatesh::grants {

struct Remote {
  std::string host;   // for ssh, perhaps an alias
  uint16_t port = 0;  // 0 if ssh's settings choose it
  std::string path;   // with no slash at either end, and no ".git"
  bool is_ssh = false;

  // Nothing for a folder on this machine, or a path that climbs with `..`.
  [[nodiscard]] static std::optional<Remote> parse(std::string_view url);

  // As SignIn spells a repository, and every repository of the same owner.
  [[nodiscard]] std::string key() const;
  [[nodiscard]] std::string owners_key() const;
  [[nodiscard]] bool is_among(const Strings& keys) const;
};

// Whether the setting says where a remote is.
[[nodiscard]] bool places_remote(const GitSetting& setting);

// The settings in this file that say where a remote is, by who gave them their values.
struct RemoteSettings {
  std::vector<GitSetting> persons;
  Strings agents;  // only the values, which earn no grant
};
[[nodiscard]] RemoteSettings read_remotes(const std::string& settings_file, const Walls& walls);
Status check_record_of_remotes(const std::string& settings_file, const Walls& walls);
Status remember_agents_remotes(const std::string& settings_file, const Strings& values, const Walls& walls);

}  // namespace gatesh::grants
