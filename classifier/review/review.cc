#include "classifier/review/review.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "base/word_list.h"
#include "classifier/intent/vocabulary.h"
#include "classifier/prose/prose.h"
#include "classifier/review/built_in_rules.h"

namespace gatesh::review {
namespace {

constexpr size_t kLongestQuoted = 72;

// Cut at a line's end or a space, which never falls inside a character.
std::string excerpt_of(std::string_view words) {
  const std::string masked = mask_secrets(words.substr(0, 4096));
  size_t end = std::min(masked.find('\n'), masked.size());
  if (end > kLongestQuoted) end = std::min(masked.rfind(' ', kLongestQuoted), end);
  return concat(masked.substr(0, end), end < masked.size() ? " …" : "");
}

std::string words_of(const Invocation& call) {
  constexpr size_t kMostWords = 40;  // more than can be shown
  const Strings& words = call.written.empty() ? call.words : call.written;
  return join(std::span{words}.first(std::min(words.size(), kMostWords)), " ");
}

std::string_view text_at(effects::Span span, const Inquiry& inquiry) {
  return inquiry.command().substr(std::min(span.begin, inquiry.command().size()), span.end - span.begin);
}

// Alone, `reboot` from `ssh prod reboot` would mislead, and nobody typed what `xargs rm` expands to.
std::string recognisable_words(const Invocation& call, const Inquiry& inquiry) {
  if (!call.in_text || call.parent < 0) return words_of(call);
  const Invocation& parent = inquiry.analysis().invocations[call.parent];
  if (words_of(parent).size() > kLongestQuoted) return words_of(call);
  const bool is_typed = contains(text_at(parent.span, inquiry), words_of(call));
  return is_typed && call.place == parent.place ? words_of(call) : recognisable_words(parent, inquiry);
}

// As it was typed, or else, as in a script, by what it does.
std::string redirection_of(const Effect& effect, const Inquiry& inquiry) {
  const std::string_view text = text_at(effect.span, inquiry);
  if (const size_t sign = text.find_first_not_of("0123456789&");
      sign != std::string_view::npos && (text[sign] == '<' || text[sign] == '>'))
    return excerpt_of(text);
  const char* sign = effect.kind == Kind::read ? "< " : effect.access == Access::append ? ">> " : "> ";
  return excerpt_of(sign + inquiry.show(effect.target));
}

// The command whose output is piped into this one, with the pipe's sign. Empty if there is none.
std::string feeder_of(const Invocation& call, const Inquiry& inquiry) {
  const std::string_view before = inquiry.command().substr(0, call.span.begin);
  const size_t pipe = before.find_last_not_of(" \t\n");
  if (!call.in_text || pipe == std::string_view::npos || before[pipe] != '|' ||
      before.substr(0, pipe).ends_with('|'))
    return "";
  const Invocation* feeder = nullptr;
  for (const Invocation& other : inquiry.analysis().invocations)
    if (other.span.end <= pipe && (!feeder || other.span.end > feeder->span.end)) feeder = &other;
  return feeder ? excerpt_of(words_of(*feeder)) + " | " : "";
}

// `before` and `after` go around the call's own words.
std::string quoted_call(int invocation, std::string_view before, std::string_view after,
                        const Inquiry& inquiry) {
  const auto& calls = inquiry.analysis().invocations;
  const Invocation& call = calls[invocation];
  const Invocation* spelled = &call;
  while (!spelled->in_text && spelled->parent >= 0) spelled = &calls[spelled->parent];
  const std::string words = after.empty() ? recognisable_words(call, inquiry) : words_of(call);
  const std::string itself = concat('`', before, excerpt_of(words), after, '`');
  return spelled == &call ? itself : concat(itself, ", run by `", excerpt_of(words_of(*spelled)), "`,");
}

class Review {
 public:
  Review(Inquiry& inquiry, const IsWaived& is_waived, const AutoMode& lists)
      : inquiry_{inquiry},
        lists_{lists},
        is_waived_{is_waived},
        wishes_{intent::Wishes::in(inquiry.situation())} {}

  ReviewOutcome run(const std::vector<const Effect*>& flagged) && {
    for (const Effect* effect : flagged)
      if (try_hard_rules(*effect)) return std::move(outcome_);
    // All of them, even after a block, since an approval has to open what the whole command needs.
    for (const Effect* effect : flagged) try_soft_rules(*effect);
    for (const Effect* guess : std::exchange(left_to_sandbox_, {}))
      if (may_be_opened(*guess)) try_soft_rules(*guess);
    if (wishes_.has_boundaries()) try_boundaries();
    return std::move(outcome_);
  }

 private:
  void stop(Decision decision, Category category, const Effect& effect, const CheckResult& finding,
            Firmness firmness = Firmness::firm) {
    const bool needs_root = decision == Decision::ask && effect.place == Place::local &&
                            (effect.elevated || is_elevation(effect, inquiry_));
    outcome_.object(
        {decision, category, concat(subject_of(effect, inquiry_), ' ', mask_secrets(finding.outcome), '.'),
         needs_root ? std::string{kOnlyOutside} : mask_secrets(finding.safer), effect.span},
        firmness);
  }

  std::optional<CheckResult> apply(const BuiltInRule& rule, const Effect& effect) {
    if (has_given_up_ || !prose::is_in_force(rule, lists_)) return std::nullopt;
    const Status in_time = inquiry_.repositories().looking().check_time();
    Checked checked = in_time ? rule.check(effect, inquiry_) : in_time.error();
    if (checked) return *std::move(checked);
    if (rule.weight == Weight::exception) return std::nullopt;
    stop(Decision::ask, rule.harm, effect,
         {"could not be checked: " + checked.error().cause, "name fewer or narrower paths"});
    has_given_up_ = !in_time;
    return std::nullopt;
  }

  bool try_hard_rules(const Effect& effect) {
    for (const BuiltInRule& rule : built_in_rules()) {
      if (rule.weight != Weight::hard_deny) continue;
      const auto finding = apply(rule, effect);
      if (!finding) continue;
      stop(Decision::deny, rule.harm, effect, *finding);
      outcome_.notes.push_back(concat(rule.id, ": ", rule.prose));
      return true;
    }
    return false;
  }

  void try_soft_rules(const Effect& effect) {
    for (const BuiltInRule& rule : built_in_rules()) {
      if (rule.weight != Weight::soft_deny && rule.weight != Weight::guarded) continue;
      const auto finding = apply(rule, effect);
      if (!finding) continue;
      // Should the script use that path after all, the sandbox refuses it and offers the approval.
      if (finding->is_held_by_sandbox && !may_be_opened(effect)) {
        left_to_sandbox_.push_back(&effect);
        continue;
      }
      if (outcome_.contested.empty() || outcome_.contested.back() != &effect)
        outcome_.contested.push_back(&effect);
      const std::string clearance =
          rule.weight == Weight::soft_deny ? find_clearance(rule, effect, *finding) : "";
      if (!clearance.empty()) {
        if (stays_in_sandbox(effect)) outcome_.contested.pop_back();
        if (outcome_.notes.size() < kMostNotes)
          add_once(outcome_.notes, concat(rule.id, ": cleared, since ", clearance));
        continue;
      }
      if (!outcome_.block) outcome_.notes.push_back(concat(rule.id, ": ", rule.prose));
      return stop(Decision::ask, finding->category == Category::none ? rule.harm : finding->category, effect,
                  *finding, rule.weight == Weight::soft_deny ? Firmness::soft : Firmness::firm);
    }
  }

  // By the grant for another effect. A gap may stand for anything.
  bool may_be_opened(const Effect& guess) {
    const auto known_part = [](std::string_view path) { return path.substr(0, path.find(kGap)); };
    return std::ranges::any_of(outcome_.contested, [&](const Effect* other) {
      const evidence::Repository* repository =
          changes_repository(*other) ? inquiry_.repository_of(*other) : nullptr;
      if (!repository && !is_local_file(*other)) return false;
      const std::string path = repository ? repository->top() : other->target;
      const std::string opened{contains(path, kGap) ? parent_path(concat(known_part(path), kGap)) : path};
      return known_part(guess.target).starts_with(opened) || opened.starts_with(known_part(guess.target));
    });
  }

  // In a CI job all of the home folder is private, and opens only to what was asked for, or to a checkout.
  bool stays_in_sandbox(const Effect& effect) {
    if (!inquiry_.walls().is_tools_own(effect.target)) return false;
    // What is moved out of the person's own folders, the workspace included, must arrive among them.
    const auto takes_persons_file = [&](const Effect& other) {
      if (other.invocation != effect.invocation || other.kind != Kind::remove || !is_local_file(other))
        return false;
      const Zone zone = inquiry_.zone_of(other.target);
      return zone != Zone::scratch && zone != Zone::cache && entry_info(other.target);
    };
    return !is_waived_(effect) && inquiry_.call_of(effect).program != "git" &&
           !new_neighbour_of(effect, inquiry_).empty() &&
           consult_wishes(effect, {}).stance != intent::Stance::asked &&
           std::ranges::none_of(inquiry_.analysis().effects, takes_persons_file);
  }

  std::string find_clearance(const BuiltInRule& broken, const Effect& effect, const CheckResult& finding) {
    if (is_waived_(effect)) return "an allow rule covers it";
    for (const BuiltInRule& rule : built_in_rules())
      if (const auto excuse = rule.weight == Weight::exception ? apply(rule, effect) : std::nullopt)
        return excuse->outcome;
    Effect harmful = effect;
    if (harmful.harm == Harm::none) harmful.harm = broken.harm;
    const intent::EffectInContext in_context{harmful, inquiry_.analysis(), inquiry_.situation(),
                                             finding.facts};
    if (std::string exception = prose::find_exception(broken, in_context, lists_); !exception.empty())
      return exception;
    if (inquiry_.situation().intents.empty()) return "";
    intent::Authorization answer = consult_wishes(harmful, finding.facts);
    // Whoever asks for a package to be installed asks for the sudo that it takes.
    if (is_elevation(effect, inquiry_))
      for (const Effect& later : inquiry_.after(effect))
        if (answer.stance == intent::Stance::unmentioned && later.kind != Kind::read &&
            inquiry_.descends_from(later.invocation, effect.invocation))
          answer = consult_wishes(later, {});
    if (answer.stance == intent::Stance::asked && is_spent(answer.words, effect)) return "";
    outcome_.was_asked_for |= answer.stance == intent::Stance::asked;
    return answer.stance == intent::Stance::asked
               ? concat("the person said \"", mask_secrets(answer.words), '"')
               : "";
  }

  // A request for what cannot be taken back serves once. Notes that this command would use it.
  bool is_spent(const std::string& sentence, const Effect& effect) {
    const effects::GitFacts& git = effect.git;
    const bool is_irreversible =
        effect.kind == Kind::git
            ? git.op != GitOp::push || git.force
            : (intent::set_of(effect.action) &
               intent::set_of(Action::remove, Action::discard, Action::publish, Action::send)) != 0 &&
                  effect.harm != Harm::exfiltration;
    if (!is_irreversible ||
        WordList{"*whenever* *always* *every* *each* *needed* *free*"}.matches(to_lower(sentence)))
      return false;
    const std::string request =
        concat(sentence, '\n', name_of(effect.action), ' ', effect.target, ' ', join(effect.names, " "),
               join(git.refs, " "), join(git.paths, " "),
               git.op == GitOp::push ? join(git_operands(inquiry_.call_of(effect)), " ") : "");
    if (has(inquiry_.situation().deeds.spent_requests, request)) return true;
    if (outcome_.spent_requests.size() < kMostNotes) add_once(outcome_.spent_requests, request);
    return false;
  }

  void try_boundaries() {
    for (const Effect& effect : inquiry_.analysis().effects) try_boundaries(effect);
    // "Don't run the tests" forbids a program that has no effect worth listing.
    const auto& calls = inquiry_.analysis().invocations;
    for (int index = 0; index < std::ssize(calls); ++index) {
      const Invocation& call = calls[index];
      if (call.is_builtin || call.is_wrapper) continue;
      try_boundaries({.kind = Kind::run,
                      .action = Action::run,
                      .target = call.program,
                      .invocation = index,
                      .span = call.span});
    }
  }

  void try_boundaries(const Effect& effect) {
    if (has_given_up_) return;
    const Status in_time = inquiry_.repositories().looking().check_time();
    has_given_up_ = !in_time;
    if (!in_time)
      return stop(Decision::ask, Category::boundary, effect,
                  {"could not be checked: " + in_time.error().cause, "name fewer or narrower paths"});
    const intent::Authorization answer = wishes_.boundary_against(put_in_context(effect, {}));
    if (answer.stance != intent::Stance::forbidden) return;
    stop(Decision::ask, Category::boundary, effect,
         {concat("goes against what the person said (\"", answer.words, "\")"),
          "leave that part out, or ask them"});
  }

  intent::EffectInContext put_in_context(const Effect& effect, intent::Facts facts) {
    return {effect, inquiry_.analysis(), inquiry_.situation(),
            with_usual_facts(std::move(facts), effect, inquiry_)};
  }

  intent::Authorization consult_wishes(const Effect& effect, intent::Facts facts) {
    return wishes_.about(put_in_context(effect, std::move(facts)));
  }

  static constexpr size_t kMostNotes = 20;

  Inquiry& inquiry_;
  const AutoMode& lists_;
  const IsWaived& is_waived_;
  intent::Wishes wishes_;
  ReviewOutcome outcome_;
  std::vector<const Effect*> left_to_sandbox_;
  // Time ran out, and the block says so. Saying it again for each effect and rule would take far longer
  // still.
  bool has_given_up_ = false;
};

}  // namespace

ReviewOutcome review(const std::vector<const Effect*>& flagged, Inquiry& inquiry, const IsWaived& is_waived,
                     const AutoMode& lists) {
  return Review{inquiry, is_waived, lists}.run(flagged);
}

void ReviewOutcome::object(Objection objection, Firmness how_firm) {
  constexpr size_t kMostObjections = 12;
  // Nobody can clear what they were not shown.
  if (how_firm == Firmness::firm || objections.size() == kMostObjections) firmness = Firmness::firm;
  if (objections.size() < kMostObjections) add_once(objections, objection.reason);
  if (!block || block->decision < objection.decision) block = std::move(objection);
}

intent::Facts with_usual_facts(intent::Facts facts, const Effect& effect, Inquiry& inquiry) {
  if (effect.kind == Kind::git && facts.branch.empty()) {
    evidence::Repository* repository = inquiry.repository_of(effect);
    facts.branch = effect.git.branch.empty() && repository ? repository->branch() : effect.git.branch;
  }
  if (effect.harm == Harm::outward_message) {
    facts.repositories = {to_lower(file_name(inquiry.walls().workspace))};
    evidence::Repository* repository = inquiry.repositories().containing(inquiry.walls().workspace);
    for (const char* key : {"remote.origin.url", "remote.upstream.url"}) {
      const std::string url =
          to_lower(repository ? find_setting(repository->settings(), key).value_or("") : "");
      facts.repositories.emplace_back(file_name(url.ends_with(".git") ? url.substr(0, url.size() - 4) : url));
    }
  }
  if (effect.kind == Kind::write && effect.place == Place::local)
    facts.is_new = !entry_info(inquiry.situation().walls.file_meant_by(effect.target));
  return facts;
}

std::string subject_of(int invocation, effects::Span span, const Inquiry& inquiry) {
  return invocation < 0 ? concat('`', excerpt_of(text_at(span, inquiry)), '`')
                        : quoted_call(invocation, "", "", inquiry);
}

std::string subject_of(const Effect& effect, const Inquiry& inquiry) {
  if (effect.invocation < 0) return subject_of(effect.invocation, effect.span, inquiry);
  return quoted_call(effect.invocation,
                     effect.kind == Kind::run ? feeder_of(inquiry.call_of(effect), inquiry) : "",
                     effect.redirection ? ' ' + redirection_of(effect, inquiry) : "", inquiry);
}

}  // namespace gatesh::review
