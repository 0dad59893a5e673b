// A view is the file tree that a command sees. Planning one looks at files, but needs no privilege and
// changes nothing, and its cost grows with the rules, not with the repository.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "sandbox/confinement.h"
#include "sandbox/kernel/landlock.h"

namespace gatesh::sandbox {

struct Mount {
  enum class Kind {
    read,      // `source` is a real path outside
    write,     // likewise
    pin,       // the target on itself, so that it cannot be renamed or removed
    freeze,    // likewise, and read-only
    mask,      // answers EACCES
    empty,     // a read-only folder that holds only the mounts below it
    symlink,   // `source` is its text
    stand_in,  // `source` is its contents
    shut,      // no mount, but an entry that stands for what is hidden there: see shut_folders.h
    layer,     // `source`, under a private layer: see layers.h
  };
  Kind kind = Kind::read;
  std::string target;
  std::string source;
  bool is_folder = true;
  bool is_granted = false;
  // For root: show only what other users could read.
  bool as_other_users = false;

  void serialize(auto& archive) { archive(kind, target, source, is_folder); }
};

struct ViewPlan {
  std::vector<Mount> mounts;  // a folder before what it holds
  LandlockRules landlock;
  // The plan is out of date once one of these is made, removed or replaced.
  Strings watched;
  // Protected and denied paths that are absent, so that no mount can guard them.
  Strings absent;
  // Those among them that would be hidden, such as gatesh's settings when the workspace is the home folder.
  Strings absent_stores;
  // Granted paths that do not exist yet. The command makes them in its private home, and they are moved
  // out when it ends.
  Strings deliveries;
  // The folders in the private home on the way to what is shown. What else the person has in them is shut.
  Strings corridors;
};

// A mask would make git see a change in a file that it tracks, so the plan needs to know which it does.
using TrackedTest = std::function<bool(const std::string& path)>;

[[nodiscard]] ViewPlan plan_view(const Confinement& confinement, const TrackedTest& is_tracked);

// The harmless devices that every program expects, and the profile's, which may have a `*`.
[[nodiscard]] bool is_usual_device(std::string_view name, const Strings& extra);

// For a filesystem that cannot be mapped: masks over what other users could not read near its top.
[[nodiscard]] std::vector<Mount> masks_for_private_files(const Mount& system_folder);

}  // namespace gatesh::sandbox
