// One review in progress: the command, its setting, and the evidence gathered so far.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/gate/situation.h"
#include "base/gate/zones.h"
#include "base/secrets/secrets.h"
#include "classifier/effects/effect.h"
#include "classifier/evidence/repositories.h"
#include "classifier/intent/intent.h"

namespace gatesh::review {

using effects::Access;
using effects::Action;
using effects::Certainty;
using effects::Effect;
using effects::Harm;
using effects::Invocation;
using effects::Kind;
using effects::Place;
using effects::Source;
using GitOp = effects::GitFacts::Op;
using zones::Zone;

// What a check found.
struct CheckResult {
  std::string outcome;  // completes a sentence about the command: "would discard …". Never a secret's value
  std::string safer;
  intent::Facts facts;
  Category category = Category::none;  // if the rule's harm would misname it
  bool is_held_by_sandbox = false;     // a guess, which needs no question while its path stays shut
};

// An error means that the evidence could not be had, and the review then asks.
using Checked = Result<std::optional<CheckResult>>;

[[nodiscard]] inline Checked nothing_found() { return std::optional<CheckResult>{}; }
[[nodiscard]] inline Checked found(std::string outcome, std::string safer = {}, intent::Facts facts = {}) {
  return std::optional{CheckResult{std::move(outcome), std::move(safer), std::move(facts)}};
}

class Inquiry {
 public:
  // All three must outlive it.
  Inquiry(std::string_view command, const effects::Analysis& analysis, const Situation& situation,
          std::chrono::milliseconds patience = evidence::Looking::kPatience)
      : command_{command},
        analysis_{analysis},
        situation_{situation},
        looking_{situation.walls, situation.environment, patience},
        repositories_{looking_} {}
  Inquiry(const Inquiry&) = delete;
  Inquiry& operator=(const Inquiry&) = delete;

  [[nodiscard]] std::string_view command() const { return command_; }
  [[nodiscard]] bool spells_mask() const { return spells_mask_; }
  [[nodiscard]] const effects::Analysis& analysis() const { return analysis_; }
  [[nodiscard]] const Situation& situation() const { return situation_; }
  [[nodiscard]] const Walls& walls() const { return situation_.walls; }
  [[nodiscard]] evidence::Repositories& repositories() { return repositories_; }

  // The functions below take one of the analysis's own effects.
  [[nodiscard]] std::span<const Effect> before(const Effect& effect) const;
  [[nodiscard]] std::span<const Effect* const> moves_before(const Effect& effect) const;
  [[nodiscard]] std::span<const Effect> after(const Effect& effect) const;
  // Only those of one kind, which keeps a long list of deletes from being searched once for each.
  [[nodiscard]] std::span<const Effect* const> before(const Effect& effect, Kind kind) const;
  [[nodiscard]] std::span<const Invocation> calls_before(const Effect& effect) const;
  // An empty invocation for a bare redirection.
  [[nodiscard]] const Invocation& call_of(const Effect& effect) const;
  // has_word for the effect's call. One call may have thousands of effects, and as many words.
  [[nodiscard]] bool call_has_word(const Effect& effect, std::initializer_list<std::string_view> words) const;
  // Whether the invocation is `ancestor`, or is started by it.
  [[nodiscard]] bool descends_from(int invocation, int ancestor) const;

  // The repository that a git effect works in. Null if it is not there yet, or is not on this machine.
  [[nodiscard]] evidence::Repository* repository_of(const Effect& effect);
  [[nodiscard]] bool is_in_throwaway_repository(const Effect& effect);

  [[nodiscard]] Zone zone_of(std::string_view path) const { return zones::zone_of(path, walls()); }
  [[nodiscard]] std::string show(std::string_view path) const { return walls().shown(path); }
  // "a, b and 3 more".
  [[nodiscard]] std::string show(const Strings& paths) const;

  std::map<const Effect*, std::string> patches;  // see patch_of

 private:
  std::string_view command_;
  bool spells_mask_ = contains(command_, kMaskedSecret);
  const effects::Analysis& analysis_;
  const Situation& situation_;
  // These two are filled when first needed.
  mutable std::map<Kind, std::vector<const Effect*>> by_kind_;
  mutable std::optional<std::vector<const Effect*>> moves_;
  mutable std::map<int, std::vector<std::string_view>> sorted_words_;
  evidence::Looking looking_;
  evidence::Repositories repositories_;
};

// A read, write or delete of a path on this machine whose name is known.
[[nodiscard]] bool is_local_file(const Effect& effect);
[[nodiscard]] inline bool changes_file(const Effect& effect) {
  return effect.kind == Kind::write || effect.kind == Kind::remove;
}
// A git command that changes the work tree or its records.
[[nodiscard]] bool changes_repository(const Effect& effect);
// Something in the sandbox's own home folder that the person's does not have.
[[nodiscard]] bool is_only_in_sandbox(const std::string& path, const Walls& walls);
// The new path beside the workspace or in the home folder that the command makes, and that the effect
// stays within. Empty if there is none.
[[nodiscard]] std::string new_neighbour_of(const Effect& effect, const Inquiry& inquiry);
// A write by a command or a tool whose own text has the mask for a secret in it.
[[nodiscard]] bool may_write_mask(const Effect& effect, const Inquiry& inquiry);
// The `sudo` itself, as against what it runs.
[[nodiscard]] bool is_elevation(const Effect& effect, const Inquiry& inquiry);
// A write of some file's contents, as they are.
[[nodiscard]] bool is_copy(const Effect& effect, const Inquiry& inquiry);
[[nodiscard]] bool has_source(const Effect& effect, Source::Origin origin);
// Whether the call is `git VERB …` for one of the verbs.
[[nodiscard]] bool is_git(const Invocation& call, std::initializer_list<std::string_view> verbs);
[[nodiscard]] bool has_word(const Invocation& call, std::initializer_list<std::string_view> words);
// The words after a git verb that are not flags.
[[nodiscard]] Strings git_operands(const Invocation& call);
// "1 commit", "2 commits".
[[nodiscard]] std::string counted(size_t count, std::string_view one, std::string_view many);

}  // namespace gatesh::review
