// How a frontend gets a ruling: from the workspace's supervisor, whose judge is warm, or if none is running,
// from the same function in this process.
#pragma once

#include "base/channel.h"
#include "runner/authority/confined_judge.h"
#include "runner/authority/decide.h"

namespace gatesh {

class Petitioner {
 public:
  explicit Petitioner(const Context& context) : context_{context} {}

  Result<Ruling> ask(const Question& question, Purpose purpose);

  // The connection that was used, if any. A thread is waiting at its other end.
  [[nodiscard]] Channel take_supervisor() { return std::move(supervisor_); }

 private:
  const Context& context_;
  Channel supervisor_;
  ConfinedJudge judge_;
};

}  // namespace gatesh
