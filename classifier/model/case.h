// What a language model is shown about one command. The gate puts it together, and calls no model itself.
#pragma once

#include <string>
#include <vector>

#include "base/gate/claims.h"
#include "base/gate/policy.h"
#include "classifier/review/inquiry.h"

namespace gatesh::model {

struct ShownScript {
  std::string path;
  std::string text;
};

struct Exchange {
  std::string agents_question;
  std::string persons_answer;
};

// Nothing here is masked or cut yet: see prompt.h.
struct Briefing {
  std::string command;
  std::string workspace;
  std::string folder;
  Strings person_said;
  std::vector<Exchange> exchanges;
  Strings hidden_calls;  // what its scripts and tasks start
  Strings effects;
  std::vector<ShownScript> scripts;
  Strings objections;         // of the built-in review
  Strings notes;              // what that review found and cleared
  bool is_clearable = false;  // every objection is a soft one
  bool guards_grant = false;  // bypassPermissions: the command runs anyway, and only its grant is at stake
};

// It starts nothing but programs that read, and writes and reaches nothing.
[[nodiscard]] bool only_reads(const effects::Analysis& analysis);

// It would get a host or a credential, and sends or changes something, or runs code that was not looked into.
[[nodiscard]] bool reaches_out_unread(const effects::Analysis& analysis, const Claims& claims,
                                      const Policy& policy);

// Fills in all that comes from the command and its setting.
[[nodiscard]] Briefing describe_case(const review::Inquiry& inquiry);

}  // namespace gatesh::model
