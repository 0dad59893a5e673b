// What the person's answer lets one run of a command do, beyond what the gate would.
#pragma once

#include "base/grant.h"

namespace gatesh::approvals {

// A program that may start although the gate would ask about it for this kind of harm.
struct ApprovedStart {
  std::string program;
  std::string category;
  std::string call;   // the digest of its call_key(); empty for any arguments
  std::string shown;  // its words, secrets masked

  [[nodiscard]] bool is_like(const ApprovedStart& other) const {
    return program == other.program && category == other.category;
  }
  [[nodiscard]] bool covers(const ApprovedStart& other) const {
    return is_like(other) && (call.empty() || call == other.call);
  }

  bool operator==(const ApprovedStart&) const = default;
  void serialize(auto& archive) { archive(program, category, call, shown); }
};

struct Approval {
  Strings verdicts;  // the asks about the command as a whole that were answered, as digests
  std::vector<ApprovedStart> starts;
  Grant grant;
  bool destroys_unkept = false;  // what undo cannot keep

  void add(const Approval& more);

  bool operator==(const Approval&) const = default;
  void serialize(auto& archive) { archive(verdicts, starts, grant, destroys_unkept); }
};

void add_to_grant(Grant& grant, const Grant& more);

}  // namespace gatesh::approvals
