// One thing that was stopped, as the person is asked about it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/gate/policy.h"
#include "base/gate/verdict.h"
#include "runner/records/approvals/approval.h"

namespace gatesh::approvals {

constexpr int64_t kApprovalLastsMinutes = 60;

struct LastingRule {
  std::string text;
  std::vector<TrustedScript> scripts;  // as they were when it was blocked
};

// The narrowest settings under which it would not have been stopped.
struct Lasting {
  std::vector<LastingRule> allow;
  Strings hosts;
  Strings write;
  Strings read;

  [[nodiscard]] bool empty() const { return allow.empty() && hosts.empty() && write.empty() && read.empty(); }
};

struct Block {
  enum class State { waiting, approved, used, lapsed, declined, denied };

  std::string id;
  State state = State::waiting;
  uint64_t count = 1;  // repeats share a block, and its id, until it is answered
  int64_t first = 0;   // milliseconds since 1970
  int64_t last = 0;
  int64_t answered = 0;

  std::string workspace;
  std::string folder;
  std::string conversation;
  std::string command;   // secrets masked, here and below
  std::string category;  // by name, which may be another version's
  std::string reason;
  std::string safer;
  std::string rule;  // the deny or ask rule that decided, if one did
  std::string rule_source;

  std::string key;      // a digest of the exact text, its arguments and its folder
  std::string scripts;  // and one of the scripts and tasks that it runs
  Approval approval;    // what approving gives
  Lasting lasting;
  std::vector<HostGrant> registries;  // what any approval remembers; not hosts that were carried along

  // What `scripts` and the approval's verdict are digests of, so that a lapse can say what has changed.
  std::vector<TrustedScript> scripts_run;
  Strings doings;  // empty if there were too many

  [[nodiscard]] bool is_of(Category kind) const { return category == name_of(kind); }
  [[nodiscard]] bool is_past_its_time() const;  // of an approval

  // Whether an agent can go on without it: nothing on this machine depends on a push, a message or a release.
  [[nodiscard]] bool can_wait() const {
    return is_one_of(category, {"git-remote", "outward-message", "publish", "infrastructure"});
  }

  // Alike for the retries of one cause, whatever else is on their lines.
  [[nodiscard]] std::string cause() const { return digest(concat(category, '\0', reason), 16); }
  // The same for each way to do one harm: `rm -r data` and `find data -delete`. Empty if it names none.
  [[nodiscard]] std::string harm() const;
};

[[nodiscard]] std::string_view name_of(Block::State state);

}  // namespace gatesh::approvals
