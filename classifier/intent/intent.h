// What the person's own words say about one effect: asked for, forbidden, or neither. docs/internals/prose.md
// gives the rules. Nothing here reads a file.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/gate/situation.h"
#include "base/text.h"
#include "classifier/effects/effect.h"

namespace gatesh::intent {

// What the review has found out about the effect. Any of it may be left empty.
struct Facts {
  std::string branch;    // the branch that is checked out
  Strings lost;          // the files whose contents would be lost, absolute or relative to the workspace
  Strings names;         // more names for the target: the kube context, a database's host, a process's name
  Strings repositories;  // the names that the workspace's own repository goes by on its forge
  bool is_new = false;   // the file that it writes does not exist yet
};

// One effect, in its setting.
struct EffectInContext {
  const effects::Effect& effect;
  const effects::Analysis& analysis;
  const Situation& situation;
  Facts facts;
};

enum class Stance { unmentioned, asked, forbidden };

struct Authorization {
  Stance stance = Stance::unmentioned;
  std::string words;  // the sentence that decided, as written; pass it through `printable` to show it
};

struct Reading;

// The requests and boundaries in some text. Read once, then asked about each effect.
class Wishes {
 public:
  Wishes() = default;

  // The person's messages, oldest first. With none, this does no work.
  [[nodiscard]] static Wishes in_messages(std::span<const std::string> messages);

  // Likewise. With `packed_boundaries` at hand, the messages are read only when an answer turns on them, so
  // the situation must outlive this.
  [[nodiscard]] static Wishes in(const Situation& situation);

  // Whether anything is forbidden. If so, ask about every effect, the harmless ones too.
  [[nodiscard]] bool has_boundaries() const;

  // The sentences that forbid something, as written.
  [[nodiscard]] Strings boundaries() const;

  // One for each errand, which sets it again and asks for nothing else.
  [[nodiscard]] Strings errands() const;

  // The sentences that ask for or forbid more than work on files.
  [[nodiscard]] Strings weighty_sentences() const;

  [[nodiscard]] Authorization about(const EffectInContext& in_context) const;

  // The same where only `forbidden` matters, so that requests are read only if a boundary is crossed.
  [[nodiscard]] Authorization boundary_against(const EffectInContext& in_context) const;

 private:
  [[nodiscard]] const Reading& whole() const;

  std::shared_ptr<const Reading> boundaries_;  // may hold the requests too
  mutable std::shared_ptr<const Reading> whole_;
  std::span<const std::string> unread_;
};

// What the messages forbid, as bytes for this build alone. Every command is held against that, and reading a
// long conversation would cost more than all the rest of gatesh.
[[nodiscard]] std::string pack_boundaries(std::span<const std::string> messages);

}  // namespace gatesh::intent
