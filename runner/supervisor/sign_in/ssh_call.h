// An ssh command line, cut down to what a sandboxed program may choose. All else is the person's settings' to
// say.
#pragma once

#include <optional>
#include <span>

#include "base/grant.h"

namespace gatesh::sign_in {

struct SshCall {
  Strings options;
  std::string user;
  std::string host;
  uint16_t port = 0;
  Strings command;

  // `words` follow the program's name. Nothing for a call that does more than run a command, such as a
  // tunnel.
  [[nodiscard]] static std::optional<SshCall> parse(std::span<const std::string> words,
                                                    const std::string& home);

  // A login allows any command there. A repository allows only git's own, for that repository.
  [[nodiscard]] bool is_covered_by(const SignIn& sign_in) const;

  // Safe to put after "ssh".
  [[nodiscard]] Strings arguments() const;
};

}  // namespace gatesh::sign_in
