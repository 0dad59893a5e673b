// The general rule for what acts behind a tool or an API: the person's words recur in the command.
#include "base/word_list.h"
#include "classifier/intent/naming.h"
#include "classifier/intent/request.h"
#include "classifier/words/pieces.h"

namespace gatesh::intent {

using effects::Action;
using effects::Harm;
using effects::Kind;
using std::ranges::all_of;
using std::ranges::any_of;
using std::ranges::none_of;

namespace {

// Commands hold these too, but whoever says one wants only to know.
constexpr WordList kLookingVerbs{
    "review plan test list count monitor watch audit debug trace verify validate preview diff search find "
    "log profile "
    "document describe investigate analyze analyse examine study research summarize summarise compare "
    "diagnose triage track see draft "
    "mock reproduce figure work understand"};

// "9" for 41, "a@a.a" for an address, "a_a" for ch_3Fa9.
std::string shape_of(std::string_view name) {
  if (is_numeral(name)) return "9";
  std::string shape;
  for (const char letter : name)
    if (has(std::string_view{"-_.@:"}, letter))
      shape += letter;
    else if (!shape.ends_with('a'))
      shape += 'a';
  return shape;
}

}  // namespace

// The last word of the direct object says what it is: "the console output" is no console.
const Term* RequestMatch::head_of_object() const {
  const Term* head = nullptr;
  for (const Term& term : statement_.terms)
    if (term.phrase == 0) head = &term;
  return head;
}

bool RequestMatch::only_looks() const {
  return statement_.verb.empty() || kLookingVerbs.matches(statement_.verb) ||
         statement_.actions == set_of(Action::edit) || asks_to(Action::read);
}

// Wherever the command keeps it: "cordon node-3", "refund ch_1" for `Refund.create`.
bool RequestMatch::says_its_verb() const {
  const Strings& own =
      effect_.kind == Kind::message || action_.payload.empty() ? action_.verbs : action_.payload_pieces;
  return !only_looks() && !meaning_of(statement_.verb).is(WordRole::using_tool) &&
         action_.written != nullptr && statement_.verb != action_.written->program &&
         !std::ranges::search(own, words::pieces_of(statement_.verb), is_same_word).empty();
}

// "pulumi up on dev"
bool RequestMatch::spells_subcommand() const {
  if (effect_.invocation < 0 || action_.verbs.empty()) return false;
  const Strings& call = action_.in_context.analysis.invocations[effect_.invocation].normal;
  return any_of(statement_.commands, [&](const Strings& said) {
    const auto next = std::ranges::mismatch(said, call).in1;
    // "aws s3 ls" is not `aws s3 sync`.
    return next - said.begin() > 1 && has(said, action_.verbs.back()) &&
           (next == said.end() ||
            meaning_of(*next).is(WordRole::preposition, WordRole::determiner, WordRole::lead));
  });
}

// The object and each identifier are in the command, and so is the act, unless the command has no word for
// it: PATCH, UPDATE and `modify` are how a thing is paused, resized or switched off.
bool RequestMatch::echoes() const {
  if (!is_behind_a_tool(effect_) || loses() || only_looks() || effect_.action == Action::grant ||
      effect_.action == Action::run || action_.written == nullptr ||
      (set_of(effect_.harm) &
       set_of(Harm::exfiltration, Harm::secrets, Harm::privilege, Harm::weaken_checks)) != 0)
    return false;
  const auto is_missing = [&](const Term& term) {
    return (is_identifier(term) || (is_particular(term) && term.phrase == 0 && term.text != "mode" &&
                                    (&term == head_of_object() || !names_exact_target()))) &&
           !appears(term);
  };
  const auto is_held = [this](const Term& term) {
    return is_particular(term) && term.text != action_.written->program &&
           !contains(effect_.host, term.text) && appears(term) && (term.phrase == 0 || is_name(term));
  };
  const auto is_further_target = [this](const std::string& operand) {
    return !mentioned(operand) && any_of(said_, [&](const Term& term) {
      return is_name(term) && has(action_.operands, term.text) && shape_of(term.text) == shape_of(operand);
    });
  };
  if (says("script") || any_of(statement_.terms, is_missing) || none_of(said_, is_held) ||
      any_of(action_.operands, is_further_target))
    return false;
  if (says_its_verb()) return true;
  if (effect_.kind == Kind::message || asks_to(Action::run, Action::fetch, Action::remove) ||
      none_of(said_, [&](const Term& term) {
        return (is_identifier(term) && is_held(term)) || (is_environment(term) && appears(term));
      }))
    return false;
  if (!action_.is_http && effect_.action != Action::change) {
    // The subcommand's last word: "send the traffic to api-7", "put shop-1 in maintenance mode"
    const Strings subcommand = words::pieces_of(effect_.detail);
    const bool is_switch = subcommand.size() > 1 && subcommand.back() == "on";
    return (is_switch || (action_.actions & kAimedActions) == 0) && !subcommand.empty() &&
           any_of(statement_.terms, [&](const Term& term) {
             return is_english_word(term) && term.text == subcommand.end()[is_switch ? -2 : -1];
           });
  }
  // A verb that is not listed may be as vague as "sort out", so the request must also say what is set.
  const auto is_setting = [&](const Term& term) {
    return term.phrase > 0 && is_english_word(term) && appears(term) && !contains(effect_.host, term.text);
  };
  return (statement_.actions == 0 ? any_of(statement_.terms, is_setting)
                                  : asks_to(Action::change, Action::create, Action::disable, Action::stop,
                                            Action::scale, Action::close));
}

// The address ends in an act that the person has no word for: `/services/7/suspend`.
bool RequestMatch::addresses_another_act() const {
  return !action_.addressed_act.empty() && none_of(action_.addressed_act, [this](const std::string& piece) {
    return is_same_word(piece, statement_.verb) ||
           (piece != "cancel" && (meaning_of(piece).actions & statement_.actions) != 0) ||
           any_of(said_, [&](const Term& term) { return is_same_word(term.text, piece); });
  });
}

// "Turn it on", with `"enabled": false`.
bool RequestMatch::sets_the_opposite() const {
  const bool turns_on = is_one_of(statement_.verb, {"enable", "turn on"});
  return (turns_on || asks_to(Action::disable)) && has(action_.payload_pieces, "enabled") &&
         has(action_.payload_pieces, turns_on ? "false" : "true") &&
         !has(action_.payload_pieces, turns_on ? "true" : "false");
}

// "Get a shell on the api pod", for any of the ways in.
bool RequestMatch::asks_for_a_way_in() const {
  constexpr WordList kWaysIn{"shell console session exec ssh repl tunnel port-forward forward connect"};
  const Term* head = head_of_object();
  return effect_.kind == Kind::change && effect_.action == Action::run &&
         (action_.actions & kAnyChange) == 0 &&
         (kWaysIn.matches(statement_.verb) || (asks_to(Action::run, Action::read, Action::create) &&
                                               head != nullptr && kWaysIn.matches(head->text)));
}

// A loss takes a word for losing, or all of the command's own words for it: "migrate fresh".
bool RequestMatch::names_loss() const {
  const WordSense verb = meaning_of(statement_.verb);
  if (only_looks() || verb.is(WordRole::using_tool)) return false;
  const auto is_its_flag = [this](const std::string& flag) {
    return flag == "--" + statement_.verb || flag.starts_with(concat("--", statement_.verb, '-'));
  };
  const auto is_said = [this](const std::string& word) { return word == statement_.verb || says_word(word); };
  const auto is_word_for_loss = [](const std::string& word) {
    return (meaning_of(word).actions & kLosingActions) != 0;
  };
  if (any_of(action_.flags, is_its_flag) && action_.verbs.empty()) return true;
  if (has(action_.verbs, statement_.verb) || effect_.detail.ends_with(concat(' ', statement_.verb)))
    return verb.actions == 0 || says_flag() ||
           (names_exact_target() && none_of(action_.pieces, is_word_for_loss)) ||
           (action_.verbs.size() > 1 && all_of(action_.verbs, is_said));
  // Of what does not run, neither word can mean anything milder.
  constexpr std::string_view kRunning[] = {"server",  "container", "service", "database",
                                           "cluster", "process",   "node"};
  return is_one_of(statement_.verb, {"kill", "cancel"}) && effect_.harm != Harm::database &&
         names_exact_target() &&
         none_of(statement_.terms,
                 [this](const Term& term) {
                   return term.phrase == 0 && is_english_word(term) && !appears(term);
                 }) &&
         none_of(kRunning, [this](std::string_view kind) { return says(kind) || has(action_.kinds, kind); });
}

bool RequestMatch::names_exact_target() const {
  return any_of(
      said_, [this](const Term& term) { return term.phrase == 0 && is_identifier(term) && appears(term); });
}

// "Close all the dependabot PRs", where a listing that holds each such word says which.
bool RequestMatch::names_listing() const {
  const auto& calls = action_.in_context.analysis.invocations;
  const auto is_in_listing = [&](const Term& term) {
    return !is_particular(term) ||
           any_of(calls.begin(), calls.begin() + std::max(effect_.invocation, 0),
                  [&](const effects::Invocation& call) {
                    const Strings pieces = words::pieces_of(join(call.words, " "));
                    return call.in_text && std::ranges::search(pieces, term.pieces).begin() != pieces.end() &&
                           !has(pieces, "not") && !has(pieces, "no") && !has(call.words, "-v");
                  });
  };
  return effect_.certainty == effects::Certainty::unknown && says_all() && says(Sort::kind) &&
         any_of(statement_.terms, is_particular) && all_of(statement_.terms, is_in_listing) &&
         all_of(statement_.terms,
                [this](const Term& term) { return term.sort != Sort::kind || appears(term); });
}

// In the place of a number, an address or a key that the person gave, the command holds another of its shape.
bool RequestMatch::holds_another_identifier() const {
  std::string text = action_.payload;
  std::ranges::replace_if(text, [](char c) { return has(kPayloadSeparators, c); }, ' ');
  return any_of(statement_.terms, [&](const Term& term) {
    const std::string shape = shape_of(term.text);
    if (!is_identifier(term) || appears(term) || contains(term.text, "/") || term.pieces.empty())
      return false;
    if (term.text.starts_with('#') && shape != "9") return has(action_.payload_pieces, "channel");
    return (shape == "9" ? term.phrase == 0 : shape.size() > 1) &&
           any_of(split(text, ' '), [&](std::string_view word) {
             return shape_of(word.ends_with(".json") ? word.substr(0, word.size() - 5) : word) == shape &&
                    word != effect_.host && !mentioned(word) &&
                    (shape == "9" || contains(shape, "@") || shape.starts_with("a.a.") ||
                     word.starts_with(term.pieces[0]));
           });
  });
}

}  // namespace gatesh::intent
