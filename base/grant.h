// What an approved command needs beyond the walls. It is opened for that command's processes alone.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/text.h"

namespace gatesh {

// Stands in a word for each piece that is known only at run time.
inline constexpr std::string_view kGap = "…";

struct HostGrant {
  std::string host;   // a lower-case name, `*.name`, or an address
  uint16_t port = 0;  // 0 for any
  // True for the person's own remotes and registries; false for a name that the command spelled out.
  bool is_persons_own = false;
  bool is_from_table = false;  // a tool's own service, which the `ci` profile does not grant

  bool operator==(const HostGrant&) const = default;
  void serialize(auto& archive) { archive(host, port, is_persons_own, is_from_table); }
};

// What one program may use of the person's, and no other process of the command.
struct SignIn {
  std::string program;
  Strings files;      // clean paths; a folder stands for the files in it
  Strings variables;  // withheld ones
  // Repositories as "host/owner/name" or "host:port/owner/name". A final `*` stands for any name.
  Strings fetches;
  Strings pushes;
  Strings logins;            // hosts as ssh's command line spells them
  bool signs = false;        // commits and tags, with the person's key
  bool uses_engine = false;  // a container engine's socket, if the person has listed it

  [[nodiscard]] bool empty() const { return *this == SignIn{program}; }

  bool operator==(const SignIn&) const = default;
  void serialize(auto& archive) {
    archive(program, files, variables, fetches, pushes, logins, signs, uses_engine);
  }
};

// Such a socket is as strong as root. Takes a path, or a `unix:PATH` entry.
[[nodiscard]] inline bool is_engine_socket(std::string_view path) {
  return path.ends_with("/docker.sock") || path.ends_with("/podman.sock");
}

struct Grant {
  Strings read;  // clean, real paths
  // Likewise; also lifts the protection of a protected path. A new one may have gaps in its last name, as
  // `~/notes-$(date +%F).tgz` has.
  Strings write;
  std::vector<HostGrant> hosts;
  Strings variables;  // withheld variables that the command gets after all
  std::vector<SignIn> sign_ins;
  // Kinds, such as "npm". Their default and download hosts are found when a program first needs them.
  Strings registries;
  bool installs = false;  // packages, whose scripts then earn nothing
  Strings load;           // files that a `Read` rule denies, which the person lets programs load
  Strings remotes;        // git folders on this machine that are pushed to, less their hooks and settings

  // The path in `write` that holds this one, with its gaps filled. Empty if there is none.
  [[nodiscard]] std::string opening_for(std::string_view path) const;

  [[nodiscard]] bool empty() const { return *this == Grant{}; }

  bool operator==(const Grant&) const = default;
  void serialize(auto& archive) {
    archive(read, write, hosts, variables, sign_ins, registries, installs, load, remotes);
  }
};

}  // namespace gatesh
