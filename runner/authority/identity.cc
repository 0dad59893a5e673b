#include "runner/authority/identity.h"

#include "classifier/rules/meaning.h"
#include "runner/records/approvals/describe.h"
#include "runner/records/audit/record.h"

namespace gatesh::approvals {
namespace {

constexpr size_t kKeyDigits = 32;

// With its length, so that no two lists of fields give the same bytes.
std::string key_field(std::string_view text) { return concat(text.size(), ':', text); }

std::string first_few(const Strings& items) {
  const size_t shown = std::min<size_t>(items.size(), 3);
  return join(std::span{items}.first(shown), ", ") +
         (shown < items.size() ? concat(" and ", items.size() - shown, " more") : "");
}

}  // namespace

std::string key_of(const JudgedText& question) {
  const Situation& situation = question.situation;
  std::string fields = concat(question.judge_tool ? "tool" : "shell", key_field(question.text),
                              key_field(question.contents), key_field(situation.folder));
  for (size_t index = 1; index < situation.arguments.size(); ++index)
    fields += key_field(situation.arguments[index]);
  return digest(fields, kKeyDigits);
}

std::string key_of(const Verdict& verdict) {
  // A model words its reason differently each time.
  std::string fields = key_field(verdict.category) + key_field(to_json(verdict.grant)) +
                       key_field(verdict.stage == Stage::model ? "" : verdict.reason);
  for (const EffectSummary& effect : verdict.effects)
    fields += key_field(effect.kind) + key_field(effect.target);
  return digest(fields, kKeyDigits);
}

std::vector<TrustedScript> scripts_of(const effects::Analysis& analysis, const Walls& walls) {
  std::vector<TrustedScript> scripts;
  for (size_t index = 0; index < analysis.invocations.size(); ++index)
    if (auto script = rules::script_of(analysis, index, walls)) scripts.push_back(*std::move(script));
  return scripts;
}

std::string key_of(const std::vector<TrustedScript>& scripts) {
  std::string fields;
  for (const TrustedScript& script : scripts) fields += key_field(script.path) + key_field(script.digest);
  return digest(fields, kKeyDigits);
}

Strings doings_of(const Verdict& verdict) {
  constexpr size_t kMostBytes = 4096;
  Strings doings;
  for (const EffectSummary& effect : verdict.effects)
    doings.push_back(concat(effect.kind, ' ', effect.target));
  for (const std::string& opened : describe(verdict.grant))
    doings.push_back(concat("have a grant (", opened, ')'));
  return join(doings, "").size() > kMostBytes ? Strings{} : doings;
}

std::string what_changed(const Block& block, const std::vector<TrustedScript>& scripts) {
  Strings changed;
  for (const TrustedScript& script : scripts)
    if (!has(block.scripts_run, script)) add_once(changed, script.path);
  if (changed.empty())
    for (const TrustedScript& script : block.scripts_run)
      if (!has(scripts, script)) add_once(changed, script.path);
  return concat("a script that the command runs has changed", changed.empty() ? "" : ": ",
                first_few(changed));
}

std::string what_changed(const Block& block, const Verdict& verdict) {
  constexpr std::string_view kLead = "the command would now do something else";
  Strings added = block.doings.empty() ? Strings{} : doings_of(verdict);
  std::erase_if(added, [&block](const std::string& doing) { return has(block.doings, doing); });
  if (!added.empty()) return concat(kLead, ": ", first_few(added));
  std::string_view approved = block.reason;
  if (approved.ends_with('.')) approved.remove_suffix(1);
  return concat(kLead, ". It was approved when the reason was: ", approved);
}

}  // namespace gatesh::approvals
