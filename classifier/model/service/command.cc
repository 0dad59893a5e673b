#include "base/process.h"
#include "classifier/model/service/backend.h"

namespace gatesh::model {

Completion ask_command(const Turn& turn) {
  const auto& [settings, environment, task, prompt] = turn.consultation;
  HelperCall call{.program = settings.command.front(),
                  .arguments = {settings.command.begin() + 1, settings.command.end()},
                  .environment = environment,
                  .input = concat(prompt.rules, '\n', prompt.data, "\n\n", turn.question, '\n'),
                  .time_limit = turn.time_left(),
                  .output_limit = kMebibyte};
  call.environment.set("GATESH_MAX_TOKENS", concat(turn.most_tokens));
  auto output = run_helper(call);
  if (!output) return {Completion::Kind::down, output.error().cause};
  if (output->status != 0)
    return {Completion::Kind::busy, concat(call.program, " ended with status ", output->status)};
  return {Completion::Kind::whole, std::move(output->text)};
}

}  // namespace gatesh::model
