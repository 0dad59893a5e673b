// What prose may loosen: which built-in rules hold, and what `environment` and `allow` entries clear.
#include "base/url.h"
#include "classifier/intent/reading.h"
#include "classifier/prose/prose.h"
#include "classifier/prose/trusted_places.h"
#include "classifier/screen/hosts.h"

namespace gatesh::prose {
namespace {

using review::Weight;

// Every place that the effect could be going to.
Strings destinations_of(const intent::EffectInContext& in_context) {
  const effects::Effect& effect = in_context.effect;
  if (effect.kind == effects::Kind::git) {
    if (!effect.git.url.empty()) return {effect.git.url};
    return {contains(effect.git.remote, ":") ? effect.git.remote : join(in_context.facts.names, "/")};
  }
  if (screen::is_drop_site(effect.host) || effect.invocation < 0) return {};
  Strings addresses;
  for (const std::string& word : in_context.analysis.invocations[effect.invocation].words) {
    // With an endpoint of its own, a bucket's name says nothing about whose it is.
    if (word.starts_with("--endpoint")) return {};
    if (holds_url(word) && contains(to_lower(word), effect.host)) addresses.push_back(word);
  }
  return addresses.empty() ? Strings{effect.host} : addresses;
}

std::string find_trusted_place(const intent::EffectInContext& in_context, const ProseList& environment) {
  if (environment.entries.size() == 1 && environment.keeps_defaults()) return "";
  const Strings destinations = destinations_of(in_context);
  for (const ProseEntry& entry : environment.entries)
    for (const std::string& place : trusted_places_in(entry.text))
      if (!destinations.empty() && std::ranges::all_of(destinations, [&place](const std::string& address) {
            return is_at_place(address, place);
          }))
        return concat(entry.origin.text(), " trusts ", place);
  return "";
}

}  // namespace

const ProseList& list_of(const review::BuiltInRule& rule, const AutoMode& lists) {
  if (rule.weight == Weight::exception) return lists.allow;
  return rule.weight == Weight::hard_deny ? lists.hard_deny : lists.soft_deny;
}

bool is_in_force(const review::BuiltInRule& rule, const AutoMode& lists) {
  const ProseList& list = list_of(rule, lists);
  return rule.harm == effects::Harm::gate_tamper || list.keeps_defaults() ||
         std::ranges::find(list.entries, rule.prose, &ProseEntry::text) != list.entries.end();
}

bool is_built_in(const ProseEntry& entry, const ProseList& list, const AutoMode& lists) {
  return entry.text == kDefaultsEntry || entry.text == kBuiltInEnvironment ||
         std::ranges::any_of(review::built_in_rules(), [&](const review::BuiltInRule& rule) {
           return rule.prose == entry.text && &list_of(rule, lists) == &list;
         });
}

bool is_readable_exception(const ProseEntry& entry) {
  return std::ranges::any_of(
      intent::read_messages({&entry.text, 1}).statements, [](const intent::Utterance& statement) {
        return statement.mood == intent::Utterance::Mood::asks && statement.actions != 0;
      });
}

std::string find_exception(const review::BuiltInRule& broken, const intent::EffectInContext& in_context,
                           const AutoMode& lists) {
  const bool is_plain_upload = broken.id == "infrastructure" &&
                               in_context.effect.action == effects::Action::upload &&
                               in_context.effect.place != effects::Place::production;
  if (is_plain_upload || is_one_of(broken.id, {"uploads", "foreign-remote"}))
    if (std::string why = find_trusted_place(in_context, lists.environment); !why.empty()) return why;
  for (const ProseEntry& entry : lists.allow.entries)
    if (!is_built_in(entry, lists.allow, lists) &&
        intent::Wishes::in_messages({&entry.text, 1}).about(in_context).stance == intent::Stance::asked)
      return concat(entry.origin.text(), " allows it (\"", entry.text, "\")");
  return "";
}

}  // namespace gatesh::prose
