#include "runner/authority/identity.h"

#include "base/overloaded.h"
#include "base/paths.h"
#include "runner/records/approvals/describe.h"
#include "runner/records/audit/record.h"

namespace gatesh::approvals {
namespace {

constexpr size_t kKeyDigits = 32;

// With its length, so that no two lists of fields give the same bytes.
std::string key_field(std::string_view text) { return concat(text.size(), ':', text); }

}  // namespace

std::string text_of(const Question& question) {
  return std::visit(Overloaded{[](const ShellCommand& command) { return command.text; },
                               [](const ToolUse& use) { return use.call.text(); },
                               [](const ProgramStart& start) { return command_line(start.words); },
                               [](const Refused& refused) { return refused.reason; }},
                    question);
}

ApprovedStart start_of(const ProgramStart& start, const Verdict& verdict, const Situation& situation) {
  return {std::string{file_name(start.words.front())}, std::string{name_of(verdict.category)},
          digest(call_key(situation.folder, start.words), kKeyDigits)};
}

std::string key_of(const Question& question, const Situation& situation) {
  const auto* use = std::get_if<ToolUse>(&question);
  std::string fields = concat(use ? "tool" : "shell", key_field(text_of(question)),
                              key_field(use ? use->call.input : ""), key_field(situation.folder));
  for (size_t index = 1; index < situation.arguments.size(); ++index)
    fields += key_field(situation.arguments[index]);
  return digest(fields, kKeyDigits);
}

std::string key_of(const Finding& finding) {
  const Verdict& verdict = finding.verdict;
  // A model words its reason differently each time.
  std::string fields = key_field(name_of(verdict.category)) + key_field(to_json(finding.grant)) +
                       key_field(verdict.stage == Stage::model ? "" : verdict.reason);
  for (const EffectSummary& effect : verdict.effects)
    fields += key_field(effect.kind) + key_field(effect.target);
  return digest(fields, kKeyDigits);
}

std::string key_of(const std::vector<TrustedScript>& scripts) {
  std::string fields;
  for (const TrustedScript& script : scripts) fields += key_field(script.path) + key_field(script.digest);
  return digest(fields, kKeyDigits);
}

Strings doings_of(const Finding& finding) {
  constexpr size_t kMostBytes = 4096;
  Strings doings;
  for (const EffectSummary& effect : finding.verdict.effects)
    doings.push_back(concat(effect.kind, ' ', effect.target));
  for (const std::string& opened : describe(finding.grant))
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

std::string what_changed(const Block& block, const Finding& finding) {
  constexpr std::string_view kLead = "the command would now do something else";
  Strings added = block.doings.empty() ? Strings{} : doings_of(finding);
  std::erase_if(added, [&block](const std::string& doing) { return has(block.doings, doing); });
  if (!added.empty()) return concat(kLead, ": ", first_few(added));
  std::string_view approved = block.reason;
  if (approved.ends_with('.')) approved.remove_suffix(1);
  return concat(kLead, ". It was approved when the reason was: ", approved);
}

}  // namespace gatesh::approvals
