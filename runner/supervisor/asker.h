// A running command's dealings with the person: what they approved for it, and what to ask them for its
// retry.
#pragma once

#include <optional>
#include <span>

#include "runner/authority/settle.h"
#include "runner/records/audit/pending.h"
#include "runner/supervisor/protocol.h"
#include "sandbox/guard/refusal.h"

namespace gatesh {

class Asker {
 public:
  Asker(const RunRequest& request, PendingLog& audit) : request_{request}, audit_{audit} {}

  // In a live shell, the present line is the command.
  void begin_line(std::string text, const Situation& situation, approvals::Approval approval);
  void end_line() { line_.reset(); }
  [[nodiscard]] approvals::Running running() const;

  // Records a refusal, and returns what to say after it: how to approve, or nothing if that would not help.
  [[nodiscard]] std::string offer(approvals::Refused refused) const;

  [[nodiscard]] std::string offer_host(const HostGrant& host) const;
  [[nodiscard]] std::string offer_paths(std::span<const sandbox::Refusal> refusals) const;

 private:
  struct Line {
    std::string text;
    Situation situation;
    approvals::Approval approval;
  };

  const RunRequest& request_;
  PendingLog& audit_;
  std::optional<Line> line_;
};

}  // namespace gatesh
