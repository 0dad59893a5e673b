// The judge's answer, checked, with its claims resolved and narrowed to the profile. This can only tighten
// it.
#pragma once

#include <vector>

#include "base/gate/assessment.h"
#include "runner/authority/question.h"

namespace gatesh {

struct Finding {
  Verdict verdict;  // secrets masked
  Grant grant;      // for an ask, what approving it would open
  Grant earned;     // of that, what needs nobody's approval; set only for a ProgramStart
  Strings calls;
  Strings settled_calls;
  std::vector<ShownFile> shown;
  Outlook outlook;
  Strings notices;
  bool has_fallen_back = false;  // which has made a difference
  bool is_queued = false;        // its block can wait, and the person can run it later

  void serialize(auto& archive) {
    archive(verdict, grant, calls, settled_calls, shown, outlook, notices, is_queued);
  }
};

Result<Finding> assess(const Question& question, const Hearing& hearing);
// Under another policy, and with no model.
Result<Finding> assess_under(const Policy& policy, const Question& question, const Hearing& hearing);

// What the judge is asked about. Not for a Refused.
[[nodiscard]] query::Subject subject_of(const Question& question);

[[nodiscard]] bool is_cleared_with_text(const ProgramStart& start, const Hearing& hearing);

// A script must not be the way round what the gate denies to a command, such as editing gatesh's settings.
[[nodiscard]] bool may_offer_write(const std::string& path, const Hearing& hearing);

}  // namespace gatesh
