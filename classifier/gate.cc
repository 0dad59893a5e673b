#include "classifier/gate.h"

#include <algorithm>

#include "base/grant.h"
#include "base/secrets/secrets.h"
#include "classifier/claims/claims.h"
#include "classifier/effects/disk.h"
#include "classifier/effects/effects.h"
#include "classifier/effects/outward.h"
#include "classifier/model/advice.h"
#include "classifier/model/case.h"
#include "classifier/model/prompt.h"
#include "classifier/prose/prose.h"
#include "classifier/review/checkouts.h"
#include "classifier/review/containers.h"
#include "classifier/review/modes.h"
#include "classifier/review/own_work.h"
#include "classifier/review/review.h"
#include "classifier/review/shown_files.h"
#include "classifier/rules/match.h"
#include "classifier/running.h"
#include "classifier/screen/screen.h"

namespace gatesh {
namespace {

using effects::Effect;
using review::counted;

// One command's way through the stages. The first block stands, unless a later stage denies.
class Judgement {
 public:
  Judgement(std::string_view command, effects::Analysis analysis, const Situation& situation,
            const Policy& policy, const Counsel& counsel, EffectFilter at_start = {})
      : analysis_{std::move(analysis)},
        counsel_{counsel},
        at_start_{std::move(at_start)},
        policy_{policy},
        subject_{command, analysis_, situation},
        inquiry_{command, analysis_, situation} {}

  Assessment reach() && {
    screen::add_learned_guesses(analysis_);
    describe_effects();
    if (apply_restrictions(policy_.deny, Decision::deny) || refuse_partial_analysis())
      return std::move(verdict_);
    apply_restrictions(policy_.ask, Decision::ask);
    apply_allow_rules();
    classify();
    guard_checkouts();
    // The mode has had its say on the command as a whole.
    if (!is_at_start()) apply_mode();
    offer_loads();
    list_calls();
    verdict_.shown = review::files_shown(inquiry_);
    verdict_.outlook.saves_only_own_work = !is_at_start() && review::saves_only_own_work(inquiry_);
    verdict_.outlook.containers = review::containers_started(analysis_);
    if (verdict_.decision == Decision::deny || !analysis_.syntax_error.empty()) verdict_.claims = {};
    if (is_for_model()) consult_model();
    return std::move(verdict_);
  }

 private:
  [[nodiscard]] bool bypasses() const { return policy_.mode == Mode::bypass_permissions; }

  // Of a program that a running command starts, as against a command's text.
  [[nodiscard]] bool is_at_start() const { return static_cast<bool>(at_start_); }
  [[nodiscard]] bool matters(const Effect& effect) const {
    return !is_at_start() || at_start_(effect, inquiry_.call_of(effect));
  }

  void note(std::string_view stage, std::string outcome) {
    verdict_.steps.push_back({std::string{stage}, std::move(outcome)});
  }

  void stop(Stage stage, Objection objection, const Rule* rule = nullptr) {
    ++stops_;
    if (verdict_.tighten(stage, std::move(objection))) cite(rule);
  }

  void cite(const Rule* rule) {
    verdict_.rule = rule ? rule->text : "";
    verdict_.rule_source = rule ? rule->origin.text() : "";
  }

  void describe_effects() {
    note("parse", analysis_.syntax_error.empty()
                      ? counted(analysis_.invocations.size(), "command", "commands")
                      : analysis_.syntax_error + "; bash would run the lines before it, so those are judged");
    for (const Effect& effect : analysis_.effects) {
      verdict_.effects.push_back({std::string{name_of(effect.kind)}, mask_secrets(effect.target)});
      if (const std::string_view kind = outward_kind(effect); !kind.empty()) add_once(verdict_.outward, kind);
    }
    note("effects", counted(analysis_.effects.size(), "effect", "effects"));
  }

  bool apply_restrictions(const std::vector<Rule>& rules, Decision decision) {
    const auto match = rules::find_restriction(rules, subject_);
    if (!match) return false;
    const std::string rule = concat(name_of(decision), " rule ", match->rule->text);
    note("rules", concat(rule, " (", match->rule->origin.text(), ')'));
    stop(Stage::rule,
         {decision,
          Category::rule,
          concat(mask_secrets(match->what), " meets the ", rule, '.'),
          {},
          match->span},
         match->rule);
    return true;
  }

  // What was not looked at could hold anything, a denied command included.
  bool refuse_partial_analysis() {
    if (analysis_.limit_passed.empty()) return false;
    if (bypasses() && policy_.deny.empty() && policy_.ask.empty()) {
      verdict_.reason = "the mode is bypassPermissions.";
      return true;
    }
    stop(Stage::screen, {Decision::ask,
                         Category::limit,
                         concat("the command is too large to judge: ", analysis_.limit_passed, '.'),
                         "split it into smaller commands",
                         {0, subject_.command.size()}});
    return true;
  }

  void apply_allow_rules() {
    if (!policy_.allow.empty()) coverage_ = rules::find_coverage(policy_, subject_);
    for (const Rule* rule : coverage_.set_aside)
      note("rules",
           concat("allow rule ", rule->text, " is set aside: it is too broad, or its script has changed"));
    if (verdict_.decision == Decision::allow)
      note("rules", coverage_.whole ? concat("allow rule ", coverage_.whole->text) : "none decides");
  }

  [[nodiscard]] rules::Allowance allowance_for(const Effect& effect) const {
    const size_t index = inquiry_.before(effect).size();
    return index < coverage_.effects.size() ? coverage_.effects[index] : rules::Allowance{};
  }

  // With nobody asked, a write beyond the walls is opened only if the command itself spells it and a mode
  // that would have asked about a harmful one is in force, or if a rule names it.
  [[nodiscard]] bool is_unvouched_write(const Effect& effect) const {
    const effects::Invocation& call = inquiry_.call_of(effect);
    return review::changes_file(effect) && !allowance_for(effect).is_named &&
           !review::is_git(call, {"worktree"}) && (bypasses() || !call.in_text) &&
           review::new_neighbour_of(effect, inquiry_).empty();
  }

  void apply_prose(review::ReviewOutcome& outcome) {
    const prose::Applicability scope{
        .matters = [this](const Effect& effect) { return matters(effect); },
        .is_waived = [this](const Effect& effect) { return allowance_for(effect).is_named; },
        .is_call_waived =
            [this](int index) {
              return index < std::ssize(coverage_.invocations) && coverage_.invocations[index].is_named;
            }};
    prose::apply_restrictions(policy_.auto_mode, inquiry_, scope, outcome);
  }

  void classify() {
    std::vector<const Effect*> flagged;
    for (const Effect& effect : analysis_.effects)
      if ((screen::is_flagged(effect, inquiry_.walls()) || review::may_write_mask(effect, inquiry_)) &&
          matters(effect))
        flagged.push_back(&effect);
    note("screen",
         flagged.empty() ? "nothing flagged" : counted(flagged.size(), "effect flagged", "effects flagged"));

    review::ReviewOutcome outcome = review::review(
        flagged, inquiry_, [this](const Effect& effect) { return allowance_for(effect).is_named; },
        policy_.auto_mode);
    apply_prose(outcome);
    is_flagged_ = !flagged.empty();
    objections_ = std::move(outcome.objections);
    firmness_ = outcome.firmness;
    verdict_.outlook.spent_requests = std::move(outcome.spent_requests);
    for (std::string& text : outcome.notes) note("review", std::move(text));
    if (!flagged.empty() && outcome.notes.empty() && !outcome.block)
      note("review", "the evidence shows no harm");

    // In bypassPermissions the walls stand in for the question, so they must not open.
    const bool earns_grant = !outcome.block || !bypasses() || verdict_.decision == Decision::ask;
    if (!outcome.block && verdict_.decision == Decision::allow)
      std::erase_if(outcome.contested, [this](const Effect* effect) { return is_unvouched_write(*effect); });
    if (earns_grant) {
      verdict_.claims = claims::claim_paths(inquiry_, outcome.contested);
      verdict_.claims.others = claims::claim_others(inquiry_, outcome.contested, policy_);
      verdict_.claims.is_spelled_by_rule = coverage_.whole && !contains(coverage_.whole->pattern, "*");
      verdict_.claims.was_asked_for = outcome.was_asked_for;
    }

    if (outcome.block && !bypasses()) return stop(Stage::review, *std::move(outcome.block));
    if (verdict_.decision != Decision::allow) return;
    if (outcome.block) {
      note("mode", "bypassPermissions runs it all the same, with nothing opened");
      verdict_.stage = Stage::rule;
      verdict_.reason = "the mode is bypassPermissions.";
    } else if (coverage_.whole) {
      verdict_.stage = Stage::rule;
      verdict_.reason = concat("the allow rule ", coverage_.whole->text, " covers it.");
      cite(coverage_.whole);
    } else {
      verdict_.stage = flagged.empty() ? Stage::screen : Stage::review;
      verdict_.reason = flagged.empty() ? "nothing in it needs a review." : "the review cleared it.";
    }
  }

  [[nodiscard]] const Rule* rule_denying_edit(const std::string& path) const {
    const auto rule = std::ranges::find_if(
        policy_.deny, [&path](const Rule& denial) { return any_covers(denial.paths, path); });
    return rule == policy_.deny.end() ? nullptr : &*rule;
  }

  // In every mode, since the walls would let half of such a checkout through.
  void guard_checkouts() {
    const auto changes = review::find_guarded_changes(inquiry_);
    if (!changes)
      return stop(Stage::review,
                  {Decision::ask, Category::git_loss,
                   concat("what git would change could not be checked: ", changes.error().cause, '.')});
    for (const auto& [invocation, path] : *changes) {
      const effects::Span span = analysis_.invocations[invocation].span;
      const std::string lead =
          concat(review::subject_of(invocation, span, inquiry_), " would change ", inquiry_.show(path));
      const char* safer = "`git worktree add /tmp/NAME REVISION` checks it out elsewhere";
      if (any_covers(inquiry_.walls().unwritable, path))
        return stop(Stage::rule,
                    {Decision::deny, Category::rule, lead + ", which a rule denies editing.", safer, span},
                    rule_denying_edit(path));
      stop(Stage::review, {Decision::ask, Category::persistence,
                           lead + ", which programs outside the sandbox run or trust.", safer, span});
      add_once(verdict_.claims.write, path);
    }
  }

  // Last, so that any graver question is the one that the person reads.
  void offer_loads() {
    for (const auto& [match, path] : rules::find_denied_loads(policy_.deny, subject_)) {
      add_once(verdict_.claims.load, path);
      stop(Stage::rule,
           {Decision::ask,
            Category::load,
            concat("a program would load ", inquiry_.show(path),
                   ", which a rule denies reading. With approval, programs may load, not show, that file."),
            {},
            match.span},
           match.rule);
    }
  }

  void list_calls() {
    const std::vector<bool> is_settled = claims::find_calls_with_no_claim(inquiry_, policy_);
    for (size_t at = 0; at < is_settled.size(); ++at) {
      const effects::Invocation& call = analysis_.invocations[at];
      if (!call.words_known || call.is_builtin || call.folder.empty()) continue;
      if (!call.read_only) verdict_.calls.push_back(call_key(call.folder, call.words));
      if (is_settled[at]) verdict_.settled_calls.push_back(call_key(call.folder, call.words));
    }
  }

  void apply_mode() {
    auto block = review::check_mode(policy_.mode, inquiry_, coverage_);
    if (!block) return;
    note("mode", concat(name_of(policy_.mode), " asks"));
    stop(Stage::rule, *std::move(block));
  }

  [[nodiscard]] bool is_for_model() const {
    if (!policy_.auto_mode.has_model || !counsel_.adviser || verdict_.decision == Decision::deny)
      return false;
    // The command runs anyway, and only what it claims is at stake.
    if (bypasses() && verdict_.claims.empty()) return false;
    if (policy_.auto_mode.model_is_slow && !is_worth_a_wait()) return false;
    if (verdict_.decision == Decision::ask) {
      // A question that it cannot settle, it could still turn into a denial.
      return is_clearable() || std::ranges::count(policy_.auto_mode.restrictions, Restriction::Force::hard,
                                                  &Restriction::force) > 0;
    }
    return !counsel_.hears_only_blocks && !coverage_.whole && !model::only_reads(analysis_) &&
           (!is_at_start() || is_flagged_);
  }

  [[nodiscard]] bool is_worth_a_wait() const {
    if (verdict_.decision != Decision::ask)
      return model::reaches_out_unread(analysis_, verdict_.claims, policy_);
    const AutoMode& lists = policy_.auto_mode;
    const auto is_exception = [](const model::NumberedEntry& entry) { return entry.id.starts_with('A'); };
    return is_clearable() && lists.model_may_clear &&
           (!inquiry_.situation().intents.empty() ||
            std::ranges::any_of(model::numbered_entries(lists), is_exception));
  }

  // The review alone has stopped it, and by soft rules alone.
  [[nodiscard]] bool is_clearable() const {
    return stops_ == 1 && !objections_.empty() && !bypasses() && firmness_ == review::Firmness::soft &&
           analysis_.syntax_error.empty();
  }

  void consult_model() {
    model::Briefing shown = model::describe_case(inquiry_);
    shown.objections = objections_;
    for (const Step& step : verdict_.steps)
      if (step.stage == "review") shown.notes.push_back(step.outcome);
    shown.is_clearable = is_clearable();
    shown.guards_grant = bypasses();
    auto [prompt, is_whole] = model::prompt_for(shown, policy_.auto_mode);
    const bool is_screened = objections_.empty() && !policy_.auto_mode.model_is_slow;
    const model::Advice advice =
        counsel_.adviser(is_screened ? model::Task::screen : model::Task::review, std::move(prompt));
    model::apply_advice(verdict_, advice, shown, policy_.auto_mode,
                        policy_.auto_mode.model_may_clear && is_whole);
  }

  effects::Analysis analysis_;
  const Counsel& counsel_;
  EffectFilter at_start_;
  const Policy& policy_;
  rules::Subject subject_;
  review::Inquiry inquiry_;
  rules::Coverage coverage_;
  bool is_flagged_ = false;
  Strings objections_;
  review::Firmness firmness_ = review::Firmness::soft;
  int stops_ = 0;
  Assessment verdict_{{.decision = Decision::allow, .stage = Stage::screen}};
};

}  // namespace

Assessment judge(std::string_view command, const Situation& situation, const Policy& policy,
                 const Counsel& counsel) {
  return Judgement{command, effects::analyze(command, situation, policy.tables), situation, policy, counsel}
      .reach();
}

Assessment judge_clients_own(std::string_view command, const Situation& situation, const Policy& policy,
                             const Counsel& counsel) {
  effects::Analysis analysis = effects::analyze(command, situation, policy.tables);
  analysis.starter = effects::Analysis::Starter::project;
  return Judgement{command, std::move(analysis), situation, policy, counsel}.reach();
}

Assessment judge_effects(effects::Analysis analysis, const Situation& situation, const Policy& policy,
                         const Counsel& counsel) {
  return Judgement{"", std::move(analysis), situation, policy, counsel}.reach();
}

Assessment judge_write(const std::string& path, const Situation& situation, const Policy& policy) {
  const Effect write{.kind = effects::Kind::write,
                     .action = effects::Action::edit,
                     .access = effects::Access::append,
                     .target = effects::Disk{situation.walls}.resolve({}, path, true),
                     .redirection = true};
  return judge_effects({.effects = {write}}, situation, policy);
}

Assessment judge_started(effects::Analysis analysis, const Situation& situation, const Policy& policy,
                         const Counsel& counsel, EffectFilter matters) {
  return Judgement{"", std::move(analysis), situation, policy, counsel, std::move(matters)}.reach();
}

}  // namespace gatesh
