#include "runner/approvals/identity.h"

#include "classifier/rules/meaning.h"
#include "runner/audit/record.h"

namespace gatesh::approvals {
namespace {

constexpr size_t kKeyDigits = 32;

// With its length, so that no two lists of fields give the same bytes.
std::string key_field(std::string_view text) { return concat(text.size(), ':', text); }

}  // namespace

std::string key_of(const Question& question) {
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

std::string key_of_scripts(const effects::Analysis& analysis, const Walls& walls) {
  std::string fields;
  for (size_t index = 0; index < analysis.invocations.size(); ++index)
    if (const auto script = rules::script_of(analysis, index, walls))
      fields += key_field(script->path) + key_field(script->digest);
  return digest(fields, kKeyDigits);
}

}  // namespace gatesh::approvals
