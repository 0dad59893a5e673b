// `gatesh auto-mode`: the prose rules, and how each is applied.
#include <nlohmann/json.hpp>

#include "base/json_text.h"
#include "classifier/model/prompt.h"
#include "classifier/prose/critique.h"
#include "classifier/prose/prose.h"
#include "classifier/prose/trusted_places.h"
#include "runner/authority/model.h"
#include "runner/frontends/commands/commands.h"
#include "runner/frontends/shell/load_context.h"
#include "runner/frontends/shell/restrictions.h"
#include "runner/settings/context.h"

namespace gatesh {
namespace {

using ProseJson = nlohmann::ordered_json;

struct ShownEntry {
  std::string text;
  std::string origin;
  std::string applied;
};

struct ShownList {
  std::string_view name;
  std::vector<ShownEntry> entries;
};

std::string how_applied(const ProseEntry& entry, const ProseList& list, const AutoMode& lists) {
  if (&list == &lists.allow) return prose::is_readable_exception(entry) ? "matcher" : "model only";
  if (&list != &lists.environment)
    return how_applied(*std::ranges::find(lists.restrictions, entry.text, &Restriction::text));
  const Strings places = prose::trusted_places_in(entry.text);
  return places.empty() ? "model only: it names no place to trust" : "trusts " + join(places, ", ");
}

void add_built_in_entries(const ProseList& list, const AutoMode& lists, std::vector<ShownEntry>& entries) {
  if (&list == &lists.environment)
    entries.push_back({std::string{prose::kBuiltInEnvironment}, "built in", "the checks"});
  for (const review::BuiltInRule& rule : review::built_in_rules())
    if (&prose::list_of(rule, lists) == &list && prose::is_in_force(rule, lists))
      entries.push_back({std::string{rule.prose}, "built in", concat("check ", rule.id)});
}

std::vector<ShownList> lists_in_force(const AutoMode& lists) {
  std::vector<ShownList> shown;
  for (const auto& [name, member] : prose::kProseLists) {
    const ProseList& list = lists.*member;
    std::vector<ShownEntry> entries;
    if (!list.keeps_defaults()) add_built_in_entries(list, lists, entries);
    for (const ProseEntry& entry : list.entries)
      if (entry.text == kDefaultsEntry)
        add_built_in_entries(list, lists, entries);
      else if (!prose::is_built_in(entry, list, lists))
        entries.push_back({entry.text, entry.origin.text(), how_applied(entry, list, lists)});
    shown.push_back({name, std::move(entries)});
  }
  ShownList instructions{"instructions"};
  for (const Restriction& restriction : lists.restrictions)
    if (restriction.force == Restriction::Force::instruction)
      instructions.entries.push_back({restriction.text, restriction.origin.text(), how_applied(restriction)});
  if (!instructions.entries.empty()) shown.push_back(std::move(instructions));
  return shown;
}

std::string dumped(const ProseJson& json) { return json_text(json, 2) + '\n'; }

// The lists have the shape of the `autoMode` setting, so they can be pasted into it.
std::string lists_as_json(const std::vector<ShownList>& shown, bool with_details) {
  ProseJson json;
  ProseJson details = ProseJson::array();
  for (const ShownList& list : shown) {
    json[list.name] = ProseJson::array();
    for (const auto& [text, origin, applied] : list.entries) {
      json[list.name].push_back(text);
      details.push_back({{"list", list.name}, {"text", text}, {"origin", origin}, {"applied", applied}});
    }
  }
  if (with_details) json["entries"] = std::move(details);
  return dumped(json);
}

std::string lists_as_text(const std::vector<ShownList>& shown) {
  std::string text;
  for (const ShownList& list : shown) {
    text += concat(text.empty() ? "" : "\n", list.name, ":\n");
    for (const ShownEntry& entry : list.entries)
      text += concat("  - ", printable(entry.text), "\n      ", printable(entry.origin), "; ",
                     printable(entry.applied), '\n');
  }
  return text;
}

std::string remarks_as_text(const std::vector<prose::Remark>& remarks) {
  std::string text;
  for (const prose::Remark& remark : remarks)
    text += concat(remark.kind, ": ", printable(remark.entry), "\n    ", printable(remark.origin.text()),
                   ": ", printable(remark.advice), '\n');
  return text;
}

std::string show_config(const Config& config) {
  const AutoMode& lists = config.policy.auto_mode;
  std::string notes = remarks_as_text(prose::find_lost_defaults(lists));
  for (const SetAside& entry : config.set_aside)
    if (entry.key.starts_with("autoMode"))
      notes += concat("not in force: ", entry.key, " in ", printable(entry.origin.text()),
                      entry.why == SetAside::Why::locked ? ", which the managed configuration locks\n"
                                                         : ", since a repository cannot set it\n");
  return concat(lists_as_text(lists_in_force(lists)), '\n', notes,
                config.model ? "A model reads all of these too.\n"
                             : "No model is set, so entries marked \"model only\" do nothing.\n");
}

std::string models_view_as_text(const Result<std::string>& view) {
  if (!view) return concat("\nThe model is unavailable (", printable(view.error().cause), ").\n");
  std::string text = "\nThe model says:\n";
  for (const std::string_view line : split(*view, '\n')) text += concat("    ", printable(line), '\n');
  return text;
}

std::string show_critique(const Context& context, bool wants_json) {
  const AutoMode& lists = context.config.policy.auto_mode;
  const std::vector<prose::Remark> remarks = prose::critique(lists);
  std::optional<Result<std::string>> view;
  if (lists.has_model && !model::numbered_entries(lists).empty()) {
    const model::Advice advice = consult_model(model::Task::critique, model::critique_prompt(lists), context);
    view = advice.failure.empty() ? Result{advice.opinion.reason} : Error{.cause = advice.failure};
  }
  if (!wants_json)
    return concat(remarks.empty() ? "The built-in checks find no fault in the prose rules.\n"
                                  : remarks_as_text(remarks),
                  view ? models_view_as_text(*view) : "");
  ProseJson json{{"remarks", ProseJson::array()}};
  for (const auto& [kind, origin, entry, advice] : remarks)
    json["remarks"].push_back(
        {{"kind", kind}, {"origin", origin.text()}, {"entry", entry}, {"advice", advice}});
  if (view) json[*view ? "model" : "model_failure"] = *view ? **view : view->error().cause;
  return dumped(json);
}

Result<int> show_auto_mode(const Arguments& arguments) {
  enum class Listing { config, defaults, critique };
  TRY_ASSIGN(const size_t index,
             choose_word("listing", arguments.operands.empty() ? "config" : arguments.operands[0],
                         {"config", "defaults", "critique"}));
  const auto wanted = static_cast<Listing>(index);
  const bool wants_json = arguments.has("json");
  if (wanted == Listing::defaults)
    return print(wants_json ? lists_as_json(lists_in_force({}), false) : lists_as_text(lists_in_force({})));

  TRY_ASSIGN(const Context context, load_context(Environment::of_this_process(), arguments.workspace(), {}));
  if (wanted == Listing::critique) return print(show_critique(context, wants_json));
  return print(wants_json ? lists_as_json(lists_in_force(context.config.policy.auto_mode), true)
                          : show_config(context.config));
}

constexpr Option kAutoModeOptions[] = {kJsonOption, kWorkspaceOption, kConversationOption};

}  // namespace

constexpr Subcommand kAutoModeCommand{.name = "auto-mode",
                                      .usage = "[config|defaults|critique] [--json]",
                                      .summary = "the prose rules in force; the built-in ones; their faults",
                                      .options = kAutoModeOptions,
                                      .most_operands = 1,
                                      .run = show_auto_mode};

}  // namespace gatesh
