// The sections that a configuration file and a profile have in common.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/result.h"
#include "base/settings_file.h"
#include "base/text.h"
#include "sandbox/limits.h"

namespace gatesh {

// Clean absolute paths; symlinks are not followed.
struct FilesystemSettings {
  Strings read;
  Strings write;

  void serialize(auto& archive) { archive(read, write); }
};

// Each entry is `unix:/clean/path`, or a host with an optional `:port`. A host is `*`, a lower-case name,
// `*.name`, an address or an address range; IPv6 is always in brackets: `[fd00::/8]:443`.
struct NetworkSettings {
  Strings allow;
  Strings deny;

  void serialize(auto& archive) { archive(allow, deny); }
};

struct EnvironmentSettings {
  Strings pass;  // names, in which `*` stands for any run of characters

  void serialize(auto& archive) { archive(pass); }
};

// Where `~` and relative paths start.
struct PathBase {
  std::string home;
  std::string folder;  // the workspace; with none, relative paths are left out
};

Result<FilesystemSettings> parse_filesystem(const Setting& section, const PathBase& base);
Result<NetworkSettings> parse_network(const Setting& section, const PathBase& base);
Result<EnvironmentSettings> parse_environment(const Setting& section);
Result<Limits> parse_limits(const Setting& section);

// Single entries. A path is empty if it is relative and there is no folder to start from.
Result<std::string> parse_path(const Setting& entry, const PathBase& base);
Result<std::string> parse_destination(const Setting& entry, const PathBase& base);
Result<std::string> parse_variable_name(const Setting& entry);
Result<uint64_t> parse_bytes(const Setting& entry);         // 4096, 256MB, 1.5GiB
Result<uint64_t> parse_milliseconds(const Setting& entry);  // 250ms, 10s, 5m, 2h; a bare number is seconds

}  // namespace gatesh
