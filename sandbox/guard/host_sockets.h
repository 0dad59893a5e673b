// Tells the Unix sockets of outside programs from the sandbox's own. Since version 9 Landlock keeps commands
// away from them; on older kernels this check, which a hostile program can race, stands in.
#pragma once

#include "sandbox/sandbox.h"
#include "sandbox/watch/tracee.h"

namespace gatesh::sandbox {

// The path in the bytes of a socket address; empty if it has none.
[[nodiscard]] std::string socket_path_in(std::string_view address);

// The C library tries these in most programs, and does without them.
[[nodiscard]] bool is_optional_service(std::string_view path);

enum class SocketKind {
  not_the_hosts,
  in_view,      // an outside program's, in a folder that the sandbox shows
  out_of_view,  // likewise, in one that it does not
};

// `path` is clean and real, as the sandbox spells it.
[[nodiscard]] SocketKind kind_of_socket(const std::string& path, const Tracee& tracee, Sandbox& sandbox);

}  // namespace gatesh::sandbox
