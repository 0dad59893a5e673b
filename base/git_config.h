// git's settings and folder layout, read as files so that nothing a repository configures can run.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace gatesh {

struct GitSetting {
  std::string key;  // as `git config --list` spells it: "remote.Origin.url"
  std::string value;

  bool operator==(const GitSetting&) const = default;
};
using GitSettings = std::vector<GitSetting>;

// One file's settings, in order. Includes are listed, not followed.
Result<GitSettings> parse_git_config(std::string_view text);

// The value that counts: the last one.
[[nodiscard]] std::optional<std::string> find_setting(const GitSettings& settings, std::string_view key);

// Whether a setting might name a program, more settings, or a file or place that git would then trust: true
// for all that git_inert_settings.cc does not list.
[[nodiscard]] bool runs_code(const GitSetting& setting);

// Whether its value names another file of settings.
[[nodiscard]] bool is_include(const GitSetting& setting);

// For commits or tags.
[[nodiscard]] bool turns_signing_on(const GitSetting& setting);

struct GitFolders {
  std::string own;     // HEAD and the index
  std::string common;  // objects, refs, hooks and settings; differs from `own` in a linked worktree

  bool operator==(const GitFolders&) const = default;
  void serialize(auto& archive) { archive(own, common); }
};

// The folder that a remote's URL names, from `folder`. Nothing if it is on another machine.
[[nodiscard]] std::optional<std::string> local_repository_at(std::string_view url, std::string_view folder,
                                                             std::string_view home);

// The git folders of the work tree whose top is `top`.
[[nodiscard]] std::optional<GitFolders> find_git_folders(const std::string& top);

}  // namespace gatesh
