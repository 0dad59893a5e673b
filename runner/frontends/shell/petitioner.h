// How a frontend gets a ruling: from the workspace's supervisor, whose judge is warm, or if none is running,
// from the same function in this process.
#pragma once

#include "base/channel.h"
#include "runner/authority/confined_judge.h"
#include "runner/supervisor/protocol.h"

namespace gatesh {

// See RunAtOnce.
struct ReadyToRun {
  std::optional<RunAtOnce> run;
  std::vector<int> descriptors;
};

struct SupervisorConnection {
  Channel channel;           // if it is open, a thread is waiting at its other end
  bool has_request = false;  // that thread is starting the command already
};

class Petitioner {
 public:
  explicit Petitioner(const Context& context, Channel supervisor = {})
      : context_{context}, supervisor_{std::move(supervisor)} {}

  Result<Ruling> ask(const Question& question, Purpose purpose, const ReadyToRun& ready = {});

  [[nodiscard]] SupervisorConnection take_supervisor() { return {std::move(supervisor_), has_request_}; }

 private:
  const Context& context_;
  Channel supervisor_;
  bool has_request_ = false;
  ConfinedJudge judge_;
};

}  // namespace gatesh
