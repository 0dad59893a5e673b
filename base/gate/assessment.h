// The classifier's answer. It decides nothing: see runner/authority/decide.h.
#pragma once

#include <string>
#include <vector>

#include "base/gate/claims.h"
#include "base/gate/verdict.h"
#include "base/shown_file.h"

namespace gatesh {

// What the conversation is to remember, once the command has run.
struct Outlook {
  bool saves_only_own_work = false;
  Strings spent_requests;  // see Deeds
  Strings containers;      // likewise

  void serialize(auto& archive) { archive(saves_only_own_work, spent_requests, containers); }
};

struct Assessment : Verdict {
  Claims claims;  // for an ask, what it would need once approved
  // The programs that the text starts, as call_key() spells them, so that none is asked about twice.
  Strings calls;
  // Those of them that stay on this machine and can earn nothing, so that judging them again is no use.
  Strings settled_calls;
  std::vector<ShownFile> shown;  // what the agent gets to read
  Outlook outlook;

  void serialize(auto& archive) {
    Verdict::serialize(archive);
    archive(claims, calls, settled_calls, shown, outlook);
  }
};

// The same for a call in a command's text as when it really starts.
[[nodiscard]] std::string call_key(std::string_view folder, const Strings& words);

}  // namespace gatesh
