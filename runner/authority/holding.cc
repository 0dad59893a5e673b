#include "runner/authority/holding.h"

#include "runner/authority/identity.h"

namespace gatesh::approvals {
namespace {

constexpr size_t kLongestHeldText = 120 << 10;  // the kernel takes no argument over 128 KiB

std::string obstacle_to(const Question& question, const std::string& text, const Context& context) {
  const auto* command = std::get_if<ShellCommand>(&question);
  if (std::holds_alternative<ToolUse>(question)) return "it is a call of one of the client's own tools";
  if (context.config.is_job) return "it is a step of a CI job";
  if (context.call.is_live || (command && command->source == ShellCommand::Source::live_shell))
    return "it is a line of a shell that stayed open, and may need that shell's variables and functions";
  if (command && !command->is_shown) return "it has steps that a client or a start-up file put before it";
  return text.size() > kLongestHeldText && !context.call.is_script_file ? "it is too long" : "";
}

}  // namespace

HeldCommand command_to_hold(const Block& block, const Question& question, const Hearing& hearing) {
  const Context& context = hearing.context;
  const bool is_inner =
      std::holds_alternative<ProgramStart>(question) || std::holds_alternative<Refused>(question);
  const std::string text = is_inner ? hearing.running->text : text_of(question);
  const Situation& situation = is_inner ? hearing.running->situation : hearing.situation;
  HeldCommand held{.key = block.key, .obstacle = obstacle_to(question, text, context)};
  if (!held.obstacle.empty()) return held;

  Strings& words = held.words = {"--profile", context.config.profile, "--conversation", context.conversation};
  if (!block.workspace.empty()) words.insert(words.end(), {"--workspace", block.workspace});
  for (const std::string& added : context.places.added) words.insert(words.end(), {"--add-dir", added});
  words.insert(words.end(), context.call.options.begin(), context.call.options.end());
  if (!context.call.is_script_file) words.emplace_back("-c");
  words.emplace_back("--");
  if (!context.call.is_script_file) words.push_back(text);
  words.insert(words.end(), situation.arguments.begin(), situation.arguments.end());

  for (const std::string& entry : context.person().environment.entries)
    if (has(context.secrets.values, variable_value(entry)))
      held.withheld.emplace_back(variable_name(entry));
    else
      held.environment.entries.push_back(entry);
  for (const std::string& entry : context.secrets.withheld.entries)
    held.withheld.emplace_back(variable_name(entry));
  if (context.config.model) held.withheld.emplace_back(context.config.model->key_name());

  held.examined = text;
  if (std::holds_alternative<ProgramStart>(question))
    held.examined =
        concat("(cd ", shell_quote(hearing.situation.folder), " && ", text_of(question), ")\n", text);
  auto stakes = hearing.judge.ask(query::FindStakes{held.examined}, situation, context.config.policy,
                                  {.while_waiting = hearing.while_waiting});
  held.stakes = stakes ? *std::move(stakes) : Stakes{.failure = stakes.error().cause};
  if (is_inner)
    held.stakes.blind_spots.emplace_back("it was stopped part of the way, and will run from its start.");
  return held;
}

}  // namespace gatesh::approvals
