// What every look at the machine shares: whose machine it is, and when to give up.
#pragma once

#include <chrono>

#include "base/environment.h"
#include "base/result.h"
#include "base/walls.h"

namespace gatesh::evidence {

class Looking {
 public:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kPatience{2000};

  // Both must outlive it. One deadline covers everything that is looked at through it.
  Looking(const Walls& walls, const Environment& environment, std::chrono::milliseconds patience = kPatience)
      : walls_{&walls}, environment_{&environment}, deadline_{Clock::now() + patience} {}

  [[nodiscard]] const Walls& walls() const { return *walls_; }
  [[nodiscard]] const Environment& environment() const { return *environment_; }

  [[nodiscard]] std::chrono::milliseconds time_left() const {
    return std::chrono::ceil<std::chrono::milliseconds>(deadline_ - Clock::now());
  }
  Status check_time() const {
    if (time_left().count() > 0) return {};
    return Error{.cause = "there was too much to look through in the time allowed", .code = ETIMEDOUT};
  }

 private:
  const Walls* walls_;
  const Environment* environment_;
  Clock::time_point deadline_;
};

}  // namespace gatesh::evidence
