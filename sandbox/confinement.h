// Everything that decides what one command can touch, as a plain value.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/git_config.h"
#include "base/grant.h"
#include "base/walls.h"

namespace gatesh::sandbox {

// A read-only file that gatesh shows in place of the machine's or the person's.
struct StandInFile {
  std::string path;
  std::string text;

  bool operator==(const StandInFile&) const = default;
  void serialize(auto& archive) { archive(path, text); }
};

// One of the person's package caches, shown under a private layer that takes every change.
struct SharedCache {
  std::string path;  // in the private home
  std::string source;

  bool operator==(const SharedCache&) const = default;
  void serialize(auto& archive) { archive(path, source); }
};

struct Confinement {
  Walls walls;
  Grant grant;
  std::optional<GitFolders> git;
  std::vector<StandInFile> stand_ins;
  std::vector<SharedCache> caches;
  // Unix sockets of outside programs that may be reached.
  Strings host_sockets;
  // The command's folder, when it is outside the walls. It is shown empty.
  std::string outside_folder;

  // Of the workspace and of the folders added to it.
  [[nodiscard]] std::vector<GitFolders> repositories() const {
    std::vector<GitFolders> all;
    if (git) all.push_back(*git);
    for (const AddedRepository& added : walls.added_repositories) all.push_back(added.git);
    return all;
  }

  [[nodiscard]] bool is_repository(const std::string& top) const {
    return top == walls.workspace
               ? git.has_value()
               : std::ranges::count(walls.added_repositories, top, &AddedRepository::top) > 0;
  }

  // Commands that hold nothing of their own share one view and one Landlock domain.
  [[nodiscard]] bool is_ordinary() const { return grant.empty() && outside_folder.empty(); }

  bool operator==(const Confinement&) const = default;
  void serialize(auto& archive) {
    archive(walls, grant, git, stand_ins, caches, host_sockets, outside_folder);
  }
};

}  // namespace gatesh::sandbox
