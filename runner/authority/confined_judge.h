// Keeps gatesh-judge running in a jail. Each process takes one question at a time, so one that crashes, hangs
// or runs out of memory costs that question and nothing else.
#pragma once

#include <list>
#include <memory>
#include <mutex>

#include "base/fd.h"
#include "runner/authority/judge.h"

namespace gatesh {

class ConfinedJudge final : public Judge {
 public:
  ConfinedJudge();
  ~ConfinedJudge() override;

  // Holds on to the program as it is now, since an upgraded one might speak another protocol.
  Status open_program();
  // So that the next question need not wait for one to start.
  void warm_up(const Walls& walls);

 private:
  struct Process;

  Result<std::string> exchange(std::string_view request, const Walls& walls, const Witness& witness) override;
  Result<std::unique_ptr<Process>> start(const Walls& walls);
  std::unique_ptr<Process> take_idle(const Walls& walls);
  void put_back(std::unique_ptr<Process> process);

  std::mutex mutex_;
  UniqueFd program_;
  std::list<std::unique_ptr<Process>> idle_;  // the one that was last used comes first
};

}  // namespace gatesh
