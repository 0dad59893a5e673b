#include <algorithm>

#include "base/word_list.h"
#include "classifier/effects/effects.h"
#include "classifier/judge/answer.h"
#include "classifier/rules/meaning.h"

namespace gatesh::judging {
namespace {

bool has_unsure_words(const effects::Invocation& call, const effects::Analysis& analysis,
                      const Policy& policy) {
  const bool is_fed_arguments =
      call.parent >= 0 &&
      tool_facts(analysis.invocations[call.parent].program, policy.tool_facts).is(Trait::adds_arguments);
  return !call.words_known || call.folder.empty() || is_fed_arguments;
}

// An interpreter imports from the project, though the gate has read its script.
bool runs_unread_code(const effects::Analysis& analysis) {
  constexpr WordList kInterpreters{"python* pypy* pip* node nodejs ruby perl php"};
  const auto is_interpreter = [&](const effects::Invocation& call) {
    return kInterpreters.matches(call.program);
  };
  const auto is_unread = [](const effects::Effect& effect) {
    return effect.access == effects::Access::opaque || effect.access == effects::Access::unseen;
  };
  return std::ranges::any_of(analysis.invocations, is_interpreter) ||
         std::ranges::any_of(analysis.effects, is_unread);
}

}  // namespace

query::Survey::Answer answer(const query::Survey& survey, const Situation& situation, const Policy& policy) {
  const effects::Analysis analysis = effects::analyze(survey.text, situation, policy.tables);
  query::Survey::Answer found{.runs_unread_code = runs_unread_code(analysis)};
  for (size_t index = 0; index < analysis.invocations.size(); ++index) {
    if (auto script = rules::script_of(analysis, index, situation.walls))
      found.scripts.push_back(*std::move(script));
    const effects::Invocation& call = analysis.invocations[index];
    if (has_unsure_words(call, analysis, policy) && !call.program.empty() && !call.is_builtin &&
        !call.is_wrapper && !call.read_only)
      add_once(found.unsure_programs, call.program);
  }
  return found;
}

}  // namespace gatesh::judging
