// Between the gate's verdict and what happens: the model's say, the person's approvals, and falling back.
// Whatever runs or blocks something settles its verdict here first. Any number of threads and processes may
// do so at once.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "base/gate/verdict.h"
#include "runner/records/approvals/approval.h"
#include "runner/settings/context.h"

namespace gatesh::approvals {

// What was judged. An approval is for this text, with these arguments, in this folder.
struct JudgedText {
  std::string_view text;  // shell text, or a tool call in words: "Write /etc/hosts"
  const Situation& situation;

  // The rest is for a tool call alone. This judges it again under another policy.
  std::function<Verdict(const Policy&)> judge_tool;
  std::string_view contents;  // what else must be the same on the retry, such as the bytes to be written
  std::string rule;           // the narrowest allow rule for it, if there is one
};

enum class Purpose {
  run,    // uses up an approval, and records and counts a block
  relay,  // for a hook whose command the shell will settle next: records a block, and leaves an approval
  look,   // changes nothing
};

struct Settled {
  Verdict verdict;  // an approved ask has become an allow, with its grant
  std::string id;   // of the block: the one just recorded, or the one that was approved
  Approval approval;
  Strings notices;  // for standard error, whatever the verdict
};

// `verdict` has been through fit_to_context(). If the state cannot be used, a block stands, with no id.
[[nodiscard]] Settled settle(Verdict verdict, const JudgedText& question, const Context& context,
                             Purpose purpose = Purpose::run);

// A command that is running, and what it was approved for. A block that it meets is approved for its retry,
// along with that, so that no question comes up twice.
struct Running {
  JudgedText question;
  const Approval& approval;
};

// For a program that it starts, in `situation`. `judge_under` is asked only about a new block.
[[nodiscard]] Settled settle_start(Verdict verdict, const Strings& words, const Situation& situation,
                                   const std::function<Verdict(const Policy&)>& judge_under,
                                   const Running& running, const Context& context);

// For what the sandbox refused it. `needs` is what would have let it through.
struct Refused {
  std::string category;
  std::string reason;
  Approval needs;
};
// Returns the block's id; none if the profile would not open that for anyone.
[[nodiscard]] std::string record_refusal(Refused refused, const Running& running, const Context& context);

// "If the person wants this, they can run: gatesh approve 7f3a".
[[nodiscard]] std::string how_to_approve(std::string_view id);

}  // namespace gatesh::approvals
