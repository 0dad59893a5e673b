// Turns the judge's claims into a grant, from the compiled tables and the person's own settings alone.
//
// A claim can earn by itself only what any command could by asking honestly: a public host that its text
// spells out, the person's own remotes and registries, a tool's credentials for that tool alone, an ordinary
// file to read. Anything more rests on the person's word, which is checked here and not taken from the judge.
#pragma once

#include <optional>
#include <string>

#include "base/credentials.h"
#include "base/gate/claims.h"
#include "base/gate/policy.h"
#include "base/gate/situation.h"
#include "base/gate/tool_call.h"

namespace gatesh::grants {

// What is known of the command without the judge.
struct Grounds {
  std::string_view text;     // or the words of a program that is starting, or of a tool's call
  std::string_view program;  // set for a program that is starting, which alone can be signed in
  bool is_running = false;   // nothing more can be mounted
  bool is_shell_text = true;
  const agent_tools::ToolCall* call = nullptr;  // of a client's tool, if the judge has allowed it
  const Situation& situation;
  const Policy& policy;
  Person person;
};

// Whether the person can be asked for what the claims do not earn.
enum class Asking { possible, impossible };

struct Resolved {
  Grant grant;  // if there is an objection, what approving it would open
  std::optional<Objection> objection;
};

[[nodiscard]] Resolved resolve(const Claims& claims, const Grounds& grounds, Asking asking);

}  // namespace gatesh::grants
