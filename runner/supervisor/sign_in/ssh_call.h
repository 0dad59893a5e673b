// An ssh command line, cut down to what a sandboxed program may choose. All else is the person's settings' to
// say.
#pragma once

#include <span>

#include "base/grant.h"
#include "base/result.h"

namespace gatesh::sign_in {

struct SshCall {
  Strings options;
  std::string user;
  std::string host;
  uint16_t port = 0;
  Strings command;

  // `words` follow the program's name. An error for an option that could do more than run a command
  // there, such as a tunnel or another `HostName`.
  static Result<SshCall> parse(std::span<const std::string> words, const std::string& home);

  // A login allows any command there. A repository allows only git's own, for that repository.
  [[nodiscard]] bool is_covered_by(const SignIn& sign_in) const;

  // Safe to put after "ssh".
  [[nodiscard]] Strings arguments() const;
};

}  // namespace gatesh::sign_in
