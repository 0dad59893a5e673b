// What a client's hooks have learned about one conversation. It is kept in the state folder, which no command
// can reach, and load_context() applies it to every command that carries the conversation's id.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "base/gate/assessment.h"
#include "runner/frontends/shell/load_context.h"
#include "runner/settings/context.h"

namespace gatesh::clients {

// Every command pays for reading the messages, so older ones give way, leaving only what they forbid.
constexpr size_t kMostEarlierMessageBytes = 4 << 10;
constexpr size_t kMostLatestMessageBytes = 32 << 10;
constexpr size_t kMostBoundaryBytes = 2 << 10;

struct Conversation {
  Strings messages;    // the person's own, oldest first, secrets masked
  Strings questions;   // for each message, the agent's that it answers, or nothing
  Strings boundaries;  // what was forbidden and which errands were set, in messages that have given way
  int64_t began = 0;   // in milliseconds since 1970
  int64_t spoke = 0;   // when the last message came
  Deeds deeds;
  std::optional<bool> is_attended;
  // The client's own mode, if the person has made it stricter there. It never loosens gatesh's.
  std::optional<Mode> strictest;
  // The blocks that were waiting when it came: their ids, by their keys.
  std::map<std::string, std::string> replied_to;
  // Blocks that the client's dialog is showing: their ids, by the digest of the command.
  std::map<std::string, std::string> offers;
  // Whatever else one client's hooks must remember.
  std::map<std::string, std::string> notes;

  void add_message(std::string_view text, std::string_view question = {});
  // Of words that may not be the person's, only what they forbid.
  void add_boundaries_of(std::string_view text);
  [[nodiscard]] Strings intents() const;

  bool operator==(const Conversation&) const = default;
};

// One failed system call if nothing is stored.
Result<Conversation> read_conversation(const Places& places, const std::string& id);

// Under a lock, since a client runs hooks side by side. Returns the conversation as it now is.
Result<Conversation> change_conversation(const Places& places, const std::string& id,
                                         const std::function<void(Conversation&)>& change);

void apply_conversation(const Conversation& conversation, Context& context);

// After a command that ran for `period`.
Status remember_outcome(const Outlook& outlook, Period period, bool has_succeeded, const Context& context);

// Whether the message is `approve 7f3a` and nothing else.
[[nodiscard]] bool is_typed_approval(std::string_view message);

// Takes a message that cannot be the agent's. `approve 7f3a` answers that block; anything else is kept as
// intent, after what it `implies` and with the agent's `question`. Returns what the agent should be told, if
// anything.
Result<std::string> hear_person(const Places& places, const std::string& id, std::string_view message,
                                std::string_view implies = {}, std::string_view question = {});

}  // namespace gatesh::clients
