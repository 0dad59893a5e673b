// What an approved command needs beyond the walls. It is opened for that command's processes alone.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/text.h"

namespace gatesh {

struct HostGrant {
  std::string host;   // a lower-case name, `*.name`, or an address
  uint16_t port = 0;  // 0 for any
  // True for the person's own remotes and registries; false for a name that the command spelled out.
  bool may_be_private = false;

  bool operator==(const HostGrant&) const = default;
  void serialize(auto& archive) { archive(host, port, may_be_private); }
};

struct Grant {
  Strings read;   // clean, real paths
  Strings write;  // likewise; also lifts the protection of a protected path
  std::vector<HostGrant> hosts;
  Strings variables;  // withheld variables that the command gets after all

  [[nodiscard]] bool empty() const { return *this == Grant{}; }

  bool operator==(const Grant&) const = default;
  void serialize(auto& archive) { archive(read, write, hosts, variables); }
};

}  // namespace gatesh
