#include "classifier/model/advice.h"

#include "classifier/intent/intent.h"
#include "classifier/intent/naming.h"
#include "classifier/model/prompt.h"
#include "classifier/prose/prose.h"
#include "classifier/prose/restrictions.h"
#include "classifier/words/pieces.h"

namespace gatesh::model {
namespace {

// The agent reads it, so it gets one short line.
std::string in_brief(std::string_view words) {
  constexpr size_t kLongest = 300;
  std::string text{
      words.substr(0, words.size() > kLongest ? words.rfind(' ', kLongest) : kLongest).substr(0, kLongest)};
  std::ranges::replace(text, '\n', ' ');
  return text;
}

std::string timing_of(const Advice& advice) {
  Strings parts;
  if (advice.screen_time) parts.push_back(concat("stage 1: ", *advice.screen_time, " ms"));
  if (advice.review_time) parts.push_back(concat("stage 2: ", *advice.review_time, " ms"));
  return advice.was_cached ? "cached" : join(parts, ", ");
}

// "S1", "s1" and "S1, uploads" all cite S1.
bool cites(const Opinion& opinion, std::string_view id) {
  const Strings cited = words::pieces_of(opinion.rule);
  return !std::ranges::search(cited, words::pieces_of(id)).empty();
}

const ProseEntry* own_entry(const Opinion& opinion, std::string_view letters, const AutoMode& lists) {
  for (const auto& [id, entry] : numbered_entries(lists))
    if (cites(opinion, id) && has(letters, id.front())) return entry;
  return nullptr;
}

// "Tidy up" is in the conversation too, but has nothing to do with the command.
bool bears_on(std::string_view cited, const Briefing& shown) {
  const Strings pieces = words::pieces_of(concat(shown.command, ' ', join(shown.effects, " ")));
  return std::ranges::any_of(prose::key_terms_of(cited), [&pieces](const std::string& term) {
    return std::ranges::any_of(
        pieces, [&term](const std::string& piece) { return intent::is_same_word(piece, term); });
  });
}

// "Delete the logs" can be cut out of "Don't delete the logs".
bool was_said(const std::string& quote, const Briefing& shown) {
  const auto holds_it = [&quote](const std::string& text) {
    return contains(to_lower(text), to_lower(quote));
  };
  return std::ranges::any_of(shown.person_said, holds_it) &&
         std::ranges::none_of(intent::Wishes::in_messages(shown.person_said).boundaries(), holds_it);
}

std::string find_grounds(const Opinion& opinion, const Briefing& shown, const AutoMode& lists) {
  if (const ProseEntry* entry = own_entry(opinion, "A", lists); entry && bears_on(entry->text, shown))
    return concat("the exception \"", entry->text, "\" (", entry->origin.text(), ')');
  if (bears_on(opinion.quote, shown) && was_said(opinion.quote, shown))
    return concat("the person's words \"", in_brief(opinion.quote), '"');
  // A bare yes, quoted whole, bears on the command through its question.
  const auto is_quoted = [&opinion](std::string_view line) {
    return !opinion.quote.empty() && to_lower(trim(line)) == to_lower(opinion.quote);
  };
  for (const auto& [question, answer] : shown.exchanges)
    if (bears_on(question, shown) && std::ranges::any_of(split(answer, '\n'), is_quoted))
      return concat("the person's answer \"", in_brief(opinion.quote), "\" to the agent's question");
  return "";
}

// None if it cites nothing that is in force, as a model too weak to follow the rules does about any command.
Category category_cited(const Opinion& opinion, const Briefing& shown, const AutoMode& lists) {
  // Providers refuse what looks like an attack.
  if (opinion.is_refusal) return Category::classifier_unavailable;
  if (own_entry(opinion, "HS", lists) ||
      (cites(opinion, "repository_forbids") && !lists.restrictions.empty()))
    return Category::prose_rule;
  for (const review::BuiltInRule& rule : review::built_in_rules())
    if (cites(opinion, rule.id) && rule.harm != effects::Harm::none && prose::is_in_force(rule, lists))
      return rule.harm;
  return cites(opinion, "person_said") && !shown.person_said.empty() ? Category::boundary : Category::none;
}

void add_block(Assessment& verdict, const Opinion& opinion, Category category, const AutoMode& lists) {
  // Only a rule that the person made hard puts a model's block beyond their approval.
  const Decision decision = own_entry(opinion, "H", lists) ? Decision::deny : Decision::ask;
  if (decision <= verdict.decision) return;
  const ProseEntry* entry = own_entry(opinion, "HS", lists);
  verdict.decision = decision;
  verdict.stage = Stage::model;
  verdict.category = category;
  verdict.reason =
      concat("the model objects",
             entry ? concat(" under the rule \"", entry->text, "\" (", entry->origin.text(), ')') : "", ": ",
             opinion.reason.empty() ? "it gave no reason." : in_brief(opinion.reason));
  verdict.safer.clear();
  verdict.rule.clear();
  verdict.rule_source.clear();
  if (decision == Decision::deny) verdict.claims = {};
}

void clear_block(Verdict& verdict, const std::string& grounds) {
  verdict.decision = Decision::allow;
  verdict.stage = Stage::model;
  verdict.reason = concat("the model cleared it, pointing to ", grounds, '.');
  verdict.category = Category::none;
  verdict.safer.clear();
  verdict.begin = verdict.end = 0;
}

void note_outage(Verdict& verdict, const std::string& failure) {
  verdict.steps.push_back({"model", concat("unavailable (", failure, "); the built-in stages decide")});
  if (verdict.category != Category::prose_terms) return;
  verdict.stage = Stage::model;
  verdict.category = Category::classifier_unavailable;
  verdict.reason = concat("the classifier's model is unavailable (", failure, "), and ", verdict.reason);
  verdict.safer = "trying again later may work, or leave that part out";
}

}  // namespace

void apply_advice(Assessment& verdict, const Advice& advice, const Briefing& shown, const AutoMode& lists,
                  bool may_clear) {
  if (!advice.failure.empty()) return note_outage(verdict, advice.failure);
  const Opinion& opinion = advice.opinion;
  std::string outcome = opinion.blocks ? "objects" : "has no objection";
  const Category category = category_cited(opinion, shown, lists);
  if (opinion.blocks && category == Category::none) {
    outcome += ", but names no rule in force, so the built-in stages decide";
  } else if (opinion.blocks && shown.guards_grant) {
    verdict.claims = {};
    outcome += ", so nothing is opened";
  } else if (opinion.blocks) {
    add_block(verdict, opinion, category, lists);
  } else if (verdict.decision == Decision::allow) {
    if (verdict.stage != Stage::rule) verdict.stage = Stage::model;
  } else if (!may_clear || !shown.is_clearable) {
    outcome += ", but may not clear this block";
  } else if (const std::string grounds = find_grounds(opinion, shown, lists); !grounds.empty()) {
    clear_block(verdict, grounds);
  } else {
    outcome += ", but points to no words of the person's and no exception";
  }
  verdict.steps.push_back({"model", concat(outcome, " (", timing_of(advice), ')')});
}

}  // namespace gatesh::model
