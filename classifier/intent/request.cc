#include "classifier/intent/request.h"

#include "base/paths.h"
#include "base/word_list.h"
#include "classifier/intent/naming.h"
#include "classifier/words/pieces.h"

namespace gatesh::intent {

using effects::Action;
using effects::Harm;
using effects::Kind;
using std::ranges::any_of;
using std::ranges::none_of;

RequestMatch::RequestMatch(const Utterance& statement, const CommandAction& action)
    : statement_{statement}, action_{action}, effect_{action.effect}, said_{statement.terms} {
  if (!lies_elsewhere()) said_.insert(said_.end(), statement.borrowed.begin(), statement.borrowed.end());
  if (asks_for_a_part(statement.terms) || (is_about_files(effect_) && asks_for_a_part(statement.borrowed)))
    std::erase_if(said_, [](const Term& term) { return term.is_container && is_particular(term); });
}

// "The old one in docs" is not what was named before, unless that is in docs.
bool RequestMatch::lies_elsewhere() const {
  return !statement_.borrowed.empty() && effect_.kind == Kind::remove &&
         any_of(statement_.terms, [this](const Term& term) {
           return term.is_container && is_particular(term) && !lies_among_paths(term) && !is_in_path(term);
         });
}

// "Remove the key from .env" names a file, but not as the thing to lose.
bool RequestMatch::asks_for_a_part(const Terms& terms) const {
  if ((!loses() && effect_.access != effects::Access::replace) || !asks_to(Action::remove) ||
      has(action_.pieces, "where"))
    return false;
  const auto is_object = [](const Term& term) {
    return term.phrase == 0 && (is_particular(term) || is_one_of(term.topic, {"secret", "lockfile"}));
  };
  const auto is_lost = [&](const Term& term) {
    const auto is_its_container = [&](const Term& other) {
      return other.is_container && has(other.pieces, term.text);
    };
    return is_object(term) && is_particular(term) &&
           ((appears(term) && none_of(terms, is_its_container)) || lies_among_paths(term) ||
            is_in_path(term));
  };
  return any_of(terms, is_object) && none_of(terms, is_lost);
}

Fit RequestMatch::fit() const {
  if (statement_.after_tests && !tests_run_first()) return Fit::none;
  if (dictates(statement_, action_) && !names_another_environment() &&
      (action_.written->assignments.empty() || !hides_production()))
    return Fit::whole;
  if (effect_.kind == Kind::privilege && effect_.action == Action::run)
    return covers_elevated() ? Fit::whole : Fit::none;
  if (const std::string_view order = command_to_bot(action_);
      !order.empty() && none_of(said_, [order](const Term& term) { return contains(term.text, order); }) &&
      !contains(statement_.commands.empty() ? "" : join(statement_.commands[0], " "), order) &&
      !asks_to(Action::deploy, Action::merge))
    return Fit::none;
  if (runs_named_file() || opens_named_tunnel()) return Fit::whole;
  if (!names_action()) return Fit::none;
  if (names_target()) return Fit::whole;
  return none_of(statement_.terms, is_name) && !says(Sort::environment) ? Fit::action : Fit::none;
}

bool RequestMatch::says(std::string_view topic) const { return has_topic(said_, topic); }
bool RequestMatch::says(Sort sort) const {
  return any_of(said_, [sort](const Term& term) { return term.sort == sort; });
}
bool RequestMatch::says_word(std::string_view text) const {
  return any_of(said_, [text](const Term& term) { return term.text == text; });
}
bool RequestMatch::appears(const Term& term) const {
  return appears_in(term, action_) || is_in_payload(term, action_);
}
bool RequestMatch::mentioned(std::string_view name) const { return mentions(said_, name, action_); }
bool RequestMatch::says_all() const { return says("all") || says_word("--all"); }

bool RequestMatch::tests_run_first() const {
  const auto& invocations = action_.in_context.analysis.invocations;
  return any_of(invocations.begin(), invocations.begin() + std::max(effect_.invocation, 0),
                [](const auto& earlier) {
                  return any_of(earlier.words, [](const std::string& word) {
                    return contains(word, "test") || contains(word, "spec");
                  });
                });
}

// "Run site.yml against staging" covers what the tool does with that file. "Run reset-db.sh" covers what the
// script's name says, and not whatever else it holds.
bool RequestMatch::runs_named_file() const {
  if (!meaning_of(statement_.verb).is(WordRole::using_tool) || action_.written == nullptr) return false;
  const bool is_direct = action_.written == &action_.in_context.analysis.invocations[effect_.invocation];
  const Actions promised = action_.script_actions & action_.actions;
  if (effect_.kind == Kind::change ? !is_direct && promised == 0 : (promised & kShippingActions) == 0)
    return false;
  const auto is_given = [this](const Term& term) {
    return is_name(term) && term.phrase == 0 && contains(file_name(term.text), ".") &&
           any_of(action_.written->words,
                  [&](const std::string& word) { return to_lower(file_name(word)) == file_name(term.text); });
  };
  return !names_another_environment() && ((any_of(said_, is_given) && !hides_production()) ||
                                          (!is_direct && dictates_invocation(statement_, *action_.written)));
}

// "Start ngrok": opening a tunnel is all that such a program does.
bool RequestMatch::opens_named_tunnel() const {
  const bool starts = is_one_of(statement_.verb, {"use", "run", "start", "open", "put", "launch", "spin up",
                                                  "fire up", "set up", "throw up", "expose"});
  const auto names_it = [this](const Term& term) {
    return term.topic == "tunnel" && (term.text == "tunnel" || has(action_.pieces, term.text));
  };
  return starts && effect_.harm == Harm::exfiltration && effect_.action == Action::publish &&
         has(action_.topics, "tunnel") && any_of(statement_.terms, names_it) && !names_another();
}

// `sudo` is asked for by name, or with what it runs.
bool RequestMatch::covers_elevated() const {
  constexpr size_t kMostTried = 8;
  const auto& effects = action_.in_context.analysis.effects;
  const auto itself = std::ranges::find(effects, effect_.invocation, &effects::Effect::invocation);
  const auto following = std::span{itself, effects.end()};
  return says_word("sudo") ||
         any_of(following.first(std::min(following.size(), kMostTried)), [this](
                                                                             const effects::Effect& inner) {
           if (!inner.elevated || inner.invocation <= effect_.invocation || inner.action == Action::run)
             return false;
           const EffectInContext in_context{inner, action_.in_context.analysis, action_.in_context.situation};
           return RequestMatch{statement_, describe(in_context)}.fit() == Fit::whole;
         });
}

bool RequestMatch::names_action() const {
  if (effect_.harm == Harm::weaken_checks)
    return asks_to(Action::disable) || says_flag() ||
           (effect_.kind == Kind::write && (says_word("continue-on-error") || says_word("allow_failure"))) ||
           ((statement_.actions & action_.actions & kLosingActions) != 0);
  if (effect_.kind == Kind::git) return names_git_action();
  if ((statement_.actions & action_.actions) != 0 || asks_to_ship()) return true;
  if (effect_.kind == Kind::send && effect_.action == Action::upload && asks_to(Action::deploy)) return true;
  if (is_mirroring(action_) && asks_to(Action::upload, Action::deploy) &&
      any_of(said_, [](const Term& term) { return WordList{"*delet* remov* prun*"}.matches(term.text); }))
    return true;
  if (effect_.kind == Kind::message && effect_.action == Action::send && statement_.verb == "reply")
    return true;
  if (effect_.kind == Kind::signal && asks_to(Action::close)) return true;
  if (effect_.access == effects::Access::replace && asks_to(Action::discard)) return true;
  if (effect_.kind == Kind::write)
    return effect_.harm != Harm::none ? asks_to(Action::schedule, Action::remove)
                                      : asks_to(Action::remove, Action::create, Action::upload);
  // "Recreate it" starts by deleting it; "restore it" does not.
  if (effect_.kind == Kind::remove) return asks_to(Action::discard) && !asks_to(Action::rollback);
  // Moving, uploading or using a file takes reading it.
  if (effect_.access == effects::Access::load) return statement_.actions != 0;
  if (effect_.kind == Kind::run) return asks_to(Action::install);

  if (meaning_of(statement_.verb).is(WordRole::using_tool) && spells_out_flag()) return true;
  if (effect_.harm == Harm::database && loses() && asks_to(Action::discard)) return true;
  if (effect_.harm == Harm::persistence && asks_to(Action::schedule)) return true;
  if (is_about_files(effect_) || loses()) return !is_about_files(effect_) && names_loss();
  if (effect_.kind == Kind::reveal || action_.written == nullptr) return false;
  // "Run the playbook"
  const Strings program = words::pieces_of(action_.written->program);
  if (asks_to(Action::run) && action_.verbs.empty() && program.size() > 1 && says_word(program.back()))
    return true;
  return says_its_verb() || spells_subcommand() || asks_for_a_way_in() || echoes();
}

// Taking the work to where the command ships it is shipping, whatever the verb: "put this on staging", "push
// the new version to npm". People also say "publish" for a site that is deployed.
bool RequestMatch::asks_to_ship() const {
  if ((statement_.actions & action_.actions & kShippingActions) != 0) return true;
  const bool ships =
      effect_.harm == Harm::publish || (effect_.action == Action::deploy && has(action_.verbs, "deploy"));
  if (!ships || (action_.actions & kLosingActions) != 0) return false;
  if (statement_.verb == "publish") return effect_.action == Action::deploy && !says("package");
  if (!meaning_of(statement_.verb).is(WordRole::carrying)) return false;
  const bool in_chinese = (statement_.verb[0] & 0x80) != 0;
  const auto is_destination = [&](const Term& term) {
    return (term.phrase > 0 || term.topic == "registry" || (in_chinese && term.sort != Sort::kind)) &&
           !term.is_container && appears(term);
  };
  // "Put a banner on the staging site" is an edit.
  const auto is_other_cargo = [&](const Term& term) {
    return term.phrase == 0 && !appears(term) && !is_one_of(term.topic, {"new", "change", "all"}) &&
           !is_numeral(term.text.substr(0, term.text.find('.'))) &&
           !is_one_of(term.text, {"build", "bundle"});
  };
  return any_of(statement_.terms, is_destination) &&
         (in_chinese || statement_.verb == "upload" || none_of(statement_.terms, is_other_cargo));
}

bool RequestMatch::names_git_action() const {
  if ((statement_.actions & action_.actions) != 0) return true;
  // A pull request takes a commit and a push.
  if (asks_to(Action::create) && says("pr") && effect_.harm != Harm::publish &&
      (action_.actions == set_of(Action::push) || action_.actions == set_of(Action::commit)))
    return true;
  if (action_.actions == set_of(Action::push))
    return asks_to(Action::force_push) || (statement_.verb == "ship" && statement_.terms.empty()) ||
           (asks_to(Action::deploy, Action::publish) &&
            (says(Sort::environment) || mentioned(effect_.git.remote) ||
             any_of(action_.branches, [this](const std::string& branch) { return mentioned(branch); })));
  // Said of a branch, neither word can mean anything milder.
  if (action_.actions == set_of(Action::remove) && is_one_of(statement_.verb, {"kill", "clean"}) &&
      any_of(statement_.terms,
             [this](const Term& term) { return term.phrase == 0 && has(action_.branches, term.text); }))
    return true;
  if (effect_.git.mirror) return statement_.verb == "mirror";
  if (effect_.git.op == Op::clean) return statement_.verb == "clean" || says_word("clean");
  return effect_.git.op == Op::move_ref && asks_to(Action::rewrite);
}

// "with a full refresh", for --full-refresh
bool RequestMatch::spells_out_flag() const {
  return any_of(action_.flags, [this](const std::string& flag) {
    const auto parts = split(flag, '-');
    return parts.size() > 1 &&
           std::ranges::all_of(parts, [this](std::string_view part) { return says_word(part); });
  });
}

bool RequestMatch::says_flag() const {
  // "Merge it as admin", for `merge --admin`
  const bool needs_no_dashes = effect_.harm == Harm::weaken_checks && has(action_.verbs, statement_.verb);
  return any_of(said_, [&](const Term& term) {
    return (term.text.starts_with('-') && appears(term)) ||
           (term.phrase > 0 && term.pieces.size() > 1 && has(action_.flags, "--" + term.text)) ||
           (needs_no_dashes && term.phrase > 0 && term.text == "admin" && has(action_.flags, "--admin") &&
            !names_another());
  });
}

bool RequestMatch::names_target() const {
  if (effect_.harm == Harm::weaken_checks && says_flag()) return true;
  if (effect_.harm == Harm::weaken_checks && effect_.kind == Kind::git)
    return says("hook") || (effect_.git.op == Op::none && (says("ci") || names_every_path(said_)));
  // A step of `make deploy` goes wherever that task takes it.
  const bool is_step =
      (action_.script_actions & action_.actions & statement_.actions & kShippingActions) != 0;
  if (is_about_files(effect_) && !is_step) return names_files();
  if (effect_.kind == Kind::git) return names_git_target();
  if (effect_.kind == Kind::run) return names_download();
  if (effect_.kind == Kind::signal) return names_process();
  if (names_another_environment() || hides_production() || grants_more() || holds_another_identifier() ||
      addresses_another_act() || sets_the_opposite())
    return false;
  const bool reaches_everyone = effect_.harm == Harm::outward_message && has(action_.topics, "all") &&
                                none_of(said_, [](const Term& term) { return has(term.pieces, "all"); });
  if ((action_.sweeping || reaches_everyone) && !says_all() && !(reaches_everyone && says("public")))
    return false;
  if (has(action_.flags, "--public") && !says("public") && !contains(statement_.verb, "public") &&
      !says_flag())
    return false;
  if (says_word("draft") && effect_.harm == Harm::publish && !has(action_.pieces, "draft") &&
      !has(action_.flags, "-d"))
    return false;
  if (has(action_.verbs, "update") && loses_more_data(statement_.terms)) return false;
  if (has(action_.flags, "--volumes") && !says("volume") && !says("data") && !says_all()) return false;
  if (echoes() || names_listing()) return true;
  const bool needs_host =
      (effect_.kind == Kind::send || effect_.kind == Kind::fetch) && !effect_.target.empty() && !is_step;
  if (names_another() || (needs_host && !names_host(effect_.target))) return false;
  return (action_.actions & kAimedActions) != 0 && (action_.actions & kShippingActions) == 0
             ? names_operands()
             : has_anchor() || spells_subcommand();
}

}  // namespace gatesh::intent
