// Where the person's ssh settings send a host's name. They are read as a file, so `Match` is passed over.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gatesh::grants {

struct SshHost {
  std::string name;
  uint16_t port = 22;
  bool is_named = false;  // some `Host` line other than a bare `*` matches it
};

[[nodiscard]] SshHost find_ssh_host(std::string_view alias, const std::string& home);

}  // namespace gatesh::grants
