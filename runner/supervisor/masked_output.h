// Stands between a command and its caller's output streams, and masks the secrets that pass. It lives in the
// supervisor, since background jobs go on writing when their caller has gone.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "base/fd.h"
#include "base/grant.h"
#include "base/secrets/known.h"
#include "runner/settings/context.h"

namespace gatesh {

class MaskedOutput {
 public:
  explicit MaskedOutput(const Context& context) : context_{context} {}

  // Puts pipes in place of those of `streams` that become descriptors 1 and 2, unless there is nothing to
  // mask. Two that lead to the same place share one pipe, and so keep their order.
  Status interpose(const Grant& grant, const std::vector<int>& numbers, std::span<UniqueFd> streams);
  // Once the command has been started, which need not wait for this.
  void begin();

  // For a program that earns a sign-in as it starts.
  void add_secrets_of(const Grant& grant);

  // Returns when all that has been written so far has reached the caller, or `keep_waiting` says no.
  void catch_up(const std::function<bool()>& keep_waiting);
  [[nodiscard]] bool has_masked() const;

 private:
  class Relay;

  const Context& context_;
  Strings files_read_;
  std::vector<std::shared_ptr<Relay>> relays_;
};

}  // namespace gatesh
