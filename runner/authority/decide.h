// The one way from a question to what happens. Any number of threads and processes may ask at once.
#pragma once

#include <string>

#include "runner/authority/assess.h"
#include "runner/authority/question.h"

namespace gatesh {

class Ruling;

// An error means that it could not be judged, and then nothing may run.
Result<Ruling> decide(const Question& question, const Hearing& hearing);

// Only decide() makes one that allows anything, and nothing can change it afterwards.
class Ruling {
 public:
  // Allows nothing.
  Ruling() = default;
  // For the log and the agent, when decide() has failed.
  explicit Ruling(const Error& failure);

  [[nodiscard]] bool allows() const { return finding_.verdict.decision == Decision::allow; }
  [[nodiscard]] const Verdict& verdict() const { return finding_.verdict; }
  // For an ask, what approving it would open.
  [[nodiscard]] const Grant& grant() const { return finding_.grant; }
  [[nodiscard]] const Strings& calls() const { return finding_.calls; }
  [[nodiscard]] const Strings& settled_calls() const { return finding_.settled_calls; }
  [[nodiscard]] const std::vector<ShownFile>& shown() const { return finding_.shown; }
  [[nodiscard]] const Outlook& outlook() const { return finding_.outlook; }
  // For standard error, whatever the verdict.
  [[nodiscard]] const Strings& notices() const { return finding_.notices; }
  [[nodiscard]] bool is_queued() const { return finding_.is_queued; }
  // Of the block that was just recorded, or of the one that was approved. Empty if the state cannot be used.
  [[nodiscard]] const std::string& id() const { return id_; }
  [[nodiscard]] const approvals::Approval& approval() const { return approval_; }

  void serialize(auto& archive) { archive(finding_, id_, approval_); }

 private:
  friend Result<Ruling> decide(const Question& question, const Hearing& hearing);

  Finding finding_;
  std::string id_;
  approvals::Approval approval_;
};

}  // namespace gatesh
