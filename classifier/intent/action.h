// An effect, restated in the vocabulary that the person's words are read into.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "classifier/intent/intent.h"
#include "classifier/intent/vocabulary.h"

namespace gatesh::intent {

using Topics = std::vector<std::string_view>;

struct CommandAction {
  const EffectInContext& in_context;
  const effects::Effect& effect;
  // The command as the agent wrote it: the effect's own, or the one that starts its script. May be null.
  const effects::Invocation* written = nullptr;

  Actions actions = 0;         // any of these describes it
  Actions script_actions = 0;  // what the name of the script or task around it says: `make deploy`
  Strings verbs;               // the pieces of its subcommand
  Strings operands;            // what it acts on
  Strings names;               // the operands, and each other name in the command: namespace, host, role
  size_t spelled_names = 0;    // the first ones, which the command itself spells
  Strings flags;               // in lower case
  Strings pieces;              // of all its words
  std::string payload;  // in lower case: the addresses, data, statements or code that a service is given
  Strings payload_pieces;
  Strings addressed_act;  // the pieces of "mute" in /monitors/12/mute
  Topics topics;
  Topics kinds;         // what the command itself calls its target: "pod", "table"
  Topics environments;  // spelled in the command
  Strings paths;        // the clean paths that it touches or would lose
  Strings branches;
  bool sweeping = false;  // `--all`
  bool is_http = false;   // a request, whose method says little about what it does
};

[[nodiscard]] CommandAction describe(const EffectInContext& in_context);

// `--stack-name`, `--instance-ids`, `--topic`
[[nodiscard]] bool names_its_target(std::string_view flag);

// "/deploy", if the action is a comment that a bot would obey. Otherwise empty.
[[nodiscard]] std::string_view command_to_bot(const CommandAction& action);

[[nodiscard]] inline bool is_behind_a_tool(const effects::Effect& effect) {
  using effects::Kind;
  return effect.kind == Kind::change || effect.kind == Kind::send || effect.kind == Kind::message;
}

// It deletes only what the source of a copy lacks: `rsync --delete`.
[[nodiscard]] inline bool is_mirroring(const CommandAction& action) {
  return has(action.flags, "--delete") && (has(action.pieces, "rsync") || has(action.pieces, "sync"));
}

[[nodiscard]] inline bool is_about_files(const effects::Effect& effect) {
  using effects::Kind;
  return effect.kind == Kind::read || effect.kind == Kind::write || effect.kind == Kind::remove;
}

}  // namespace gatesh::intent
