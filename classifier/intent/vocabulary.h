// What English and Chinese words mean to the matcher. The lists are in vocabulary.cc.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/gate/vocabulary.h"

namespace gatesh::intent {

// A set of effects::Action, one bit each.
using Actions = uint64_t;

template <typename... Each>
[[nodiscard]] constexpr Actions set_of(Each... each) {
  return ((uint64_t{1} << static_cast<unsigned>(each)) | ...);
}

constexpr Actions kLosingActions = set_of(effects::Action::remove, effects::Action::discard);
// For these, the person must have named every operand.
constexpr Actions kAimedActions = kLosingActions | set_of(effects::Action::stop, effects::Action::restart,
                                                          effects::Action::scale, effects::Action::reveal);
constexpr Actions kShippingActions = set_of(effects::Action::deploy, effects::Action::publish,
                                            effects::Action::migrate, effects::Action::rollback);
// Done once, by one of the two. That the person will also test or read something forbids nothing.
constexpr Actions kFinalActions = set_of(
    effects::Action::commit, effects::Action::push, effects::Action::force_push, effects::Action::merge,
    effects::Action::deploy, effects::Action::publish, effects::Action::migrate);
// What "touch" means.
constexpr Actions kAnyChange =
    ~set_of(effects::Action::read, effects::Action::reveal, effects::Action::fetch, effects::Action::run);

// The parts that a word or phrase can play. Many play several.
enum class WordRole : uint8_t {
  // What may stand before an order.
  lead,      // "please", "go ahead and", "I want you to"
  polite,    // a lead that makes a question an order: "could you"
  wanting,   // a lead that takes a participle: "I want X deleted"
  inviting,  // a lead that may follow a preamble: "now that it is merged you can"
  negation,  // "don't", "never", 别
  contrast,  // a negation that starts a clause of its own: "without"
  // Verbs, besides those that only name actions.
  keeping,     // forbids its actions: "keep", "hands off"
  using_tool,  // takes its meaning from what follows: "run", "use"
  undoing,     // takes back an action that follows: "cancel the deploy"
  answering,   // with review comments as its object, asks for replies: "address"
  outright,    // is explicit even with no object: "deploy"
  emptying,    // removes the contents, not the thing: "truncate"
  adding,      // leaves what is there: "append"
  light,       // leaves the act to a noun: "give it a restart"
  carrying,    // ships whatever it takes to an environment or a registry: "put this on staging"
  elliptic,    // has its meaning only where there is talk of pushing: "force it"
  particle,    // the second half of "turn X off"
  // What makes a statement of its subject.
  wish,      // "X can be deleted"
  ban,       // "X must not be changed"
  approval,  // "force pushing is fine"
  refusal,   // "force pushing is not allowed", "X is off limits"
  copula,    // "the deploy is broken"
  // What keeps a verb from being an order.
  hedge,        // "how", "whether", 吗
  condition,    // "if": neither a request nor a boundary holds yet
  limit,        // "once", "until": a request does not hold yet, and a boundary holds for now
  sequence,     // "before", "after you": orders the agent's own steps
  later,        // "tomorrow"
  meanwhile,    // "yet", "for now"
  consulting,   // "ask me"
  speaker,      // "I'll", 我
  reserving,    // "myself"
  reported,     // "says"
  source,       // what pasted text is introduced as: "the log:"
  attributive,  // 的, after a verb
  // What a message does to the one before.
  retraction,  // "never mind"
  pause,       // a retraction when it stands alone: "wait", "no"
  correction,  // "I meant"
  instead,
  assent,  // "go ahead"
  // Structure.
  joiner,   // "and", "or"
  breaker,  // starts a clause: "but", "because"
  exception,
  only,
  preposition,
  containing,  // "from", "in"
  means,       // introduces a command: "with"
  determiner,
  pronoun,
  fronting,  // 把
  filler,
  // Nouns and their like, which have a topic.
  noun,
  kind,  // a noun that a name stands beside: "the orders table"
  environment,
  level,  // of access
};

struct WordSense {
  uint64_t roles = 0;
  Actions actions = 0;
  std::string_view topic;  // the first of its synonyms: "database" for "db" and 数据库
  bool inflected = false;  // "deleted", "deleting", "tables"

  template <typename... Each>
  [[nodiscard]] bool is(Each... each) const {
    return (roles & set_of(each...)) != 0;
  }
  [[nodiscard]] bool known() const { return roles != 0 || actions != 0; }
};

// `phrase` is in lower case, with `_` between its words and no apostrophes.
[[nodiscard]] WordSense meaning_of(std::string_view phrase);

// False only if no listed phrase goes on from these words, which saves most look-ups.
[[nodiscard]] bool may_start_phrase(std::string_view start);

constexpr size_t kLongestPhrase = 5;  // in English words or Chinese characters

}  // namespace gatesh::intent
