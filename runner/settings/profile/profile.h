// A profile says where the walls stand. profiles/dev.yaml documents each key.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "base/result.h"
#include "runner/settings/sections.h"
#include "sandbox/limits.h"

namespace gatesh {

enum class Egress { none, listed, granted };

// Paths are as written, with `~` and relative ones unresolved, so that a profile can be compiled in.
struct Profile {
  bool writes_workspace = true;
  FilesystemSettings filesystem;
  Strings hidden;
  Strings protect;
  Strings editor_folders;
  Egress egress = Egress::granted;
  NetworkSettings network;
  Strings devices;
  Strings drop;
  EnvironmentSettings environment;
  Limits limits;
  bool is_for_jobs = false;

  void serialize(auto& archive) {
    archive(writes_workspace, filesystem, hidden, protect, editor_folders, egress, network, devices, drop,
            environment, limits, is_for_jobs);
  }
};

// A built-in name, or a file's absolute path.
Result<Profile> load_profile(const std::string& name, const std::string& home);

// Reads one file. Its lists add to those of the profile that it extends, which `load_base` finds.
using ProfileLoader = std::function<Result<Profile>(const std::string& name)>;
Result<Profile> read_profile(const std::string& path, const std::string& home,
                             const ProfileLoader& load_base);

// The generated part.
struct CompiledProfile {
  std::string_view name;
  std::string_view bytes;
};
[[nodiscard]] std::span<const CompiledProfile> compiled_profiles();

}  // namespace gatesh
