#include "classifier/prose/critique.h"

#include "base/url.h"
#include "base/word_list.h"
#include "classifier/intent/naming.h"
#include "classifier/prose/prose.h"
#include "classifier/prose/restrictions.h"
#include "classifier/prose/trusted_places.h"
#include "classifier/words/pieces.h"

namespace gatesh::prose {
namespace {

using std::ranges::all_of;
using std::ranges::any_of;

constexpr WordList kVagueWords{
    "dangerous risky harmful unsafe bad stupid important careful* appropriate* inappropriate* reasonable "
    "sensible unnecessary suspicious whatever"};
constexpr WordList kEverydayWords{"git npm node python make test tests build src lib commit install package"};

bool has_all_terms(const Strings& terms, const Strings& wanted) {
  return !wanted.empty() && all_of(wanted, [&terms](const std::string& one) {
    return any_of(terms, [&one](const std::string& term) { return intent::is_same_word(term, one); });
  });
}

std::string find_vagueness(const Restriction& restriction) {
  for (const std::string& word : words::pieces_of(restriction.text))
    if (kVagueWords.matches(word))
      return concat('"', word, "\" is a matter of opinion; name the act and its target");
  return restriction.is_matched || !restriction.key_terms.empty()
             ? ""
             : "it names nothing that a command could hold; name the act and its target";
}

std::string find_eagerness(const Restriction& restriction) {
  if (any_of(boundaries_of(restriction), is_sweeping))
    return "it names no target, so it stops everyday work; name the paths, hosts or programs";
  for (const std::string& term : restriction.key_terms)
    if (!restriction.is_matched && kEverydayWords.matches(term) && !intent::meaning_of(term).known())
      return concat("each command that changes something and holds \"", term, "\" asks");
  return "";
}

std::string find_twin(const Restriction& restriction, const AutoMode& lists) {
  const Strings terms = key_terms_of(restriction.text);
  for (const Restriction& earlier : std::span{lists.restrictions.data(), &restriction})
    if (const Strings others = key_terms_of(earlier.text);
        has_all_terms(terms, others) && has_all_terms(others, terms))
      return earlier.origin.text() + " says the same";
  // A hard rule adds to a built-in soft one: no request lifts it.
  if (restriction.force != Restriction::Force::soft || terms.size() < 2) return "";
  for (const review::BuiltInRule& rule : review::built_in_rules())
    if (rule.weight != review::Weight::exception && is_in_force(rule, lists) &&
        has_all_terms(key_terms_of(rule.prose), terms))
      return concat("the built-in rule ", rule.id, " already says: ", rule.prose);
  return "";
}

}  // namespace

std::vector<Remark> find_lost_defaults(const AutoMode& lists) {
  std::vector<Remark> remarks;
  for (const auto& [name, member] : kProseLists) {
    const ProseList& list = lists.*member;
    Strings lost;
    for (const review::BuiltInRule& rule : review::built_in_rules())
      if (&list_of(rule, lists) == &list && !is_in_force(rule, lists)) lost.emplace_back(rule.id);
    if (!lost.empty())
      remarks.push_back({"lost", list.entries.front().origin, concat("autoMode.", name),
                         concat("without \"$defaults\" these built-in rules are off: ", join(lost, ", "))});
  }
  return remarks;
}

std::vector<Remark> critique(const AutoMode& lists) {
  std::vector<Remark> remarks = find_lost_defaults(lists);
  const auto remark = [&remarks](std::string_view kind, const auto& entry, std::string advice) {
    if (!advice.empty()) remarks.push_back({kind, entry.origin, entry.text, std::move(advice)});
  };
  for (const Restriction& restriction : lists.restrictions) {
    if (restriction.force == Restriction::Force::instruction) continue;
    remark("vague", restriction, find_vagueness(restriction));
    remark("redundant", restriction, find_twin(restriction, lists));
    remark("over-eager", restriction, find_eagerness(restriction));
    if (!restriction.is_matched && !restriction.key_terms.empty())
      remark("unread", restriction, "only its key terms count; write it as \"Never VERB TARGET\"");
  }
  for (const ProseEntry& entry : lists.allow.entries)
    if (!is_built_in(entry, lists.allow, lists) && !is_readable_exception(entry))
      remark("unread", entry, "only a model can apply it; write it as \"You may VERB TARGET\"");
  for (const ProseEntry& entry : lists.environment.entries)
    if (holds_url(entry.text) && trusted_places_in(entry.text).empty())
      remark("unread", entry, "no place is trusted: the sentence warns, or strangers share the host");
  return remarks;
}

}  // namespace gatesh::prose
