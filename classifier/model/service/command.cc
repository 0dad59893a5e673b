#include <nlohmann/json.hpp>

#include "base/paths.h"
#include "base/process.h"
#include "base/word_list.h"
#include "classifier/model/service/backend.h"

namespace gatesh::model {
namespace {

// What finds the sign-in and the provider. The rest could tie it to the agent's session or the repository.
Environment clients_environment(const Environment& callers, const std::string& program) {
  const WordList kept{
      "HOME USER LOGNAME LANG XDG_*_HOME ANTHROPIC_* AWS_* AZURE_* GOOGLE_* GCLOUD_* CLOUD_ML_* VERTEX_* "
      "CLAUDE_CONFIG_DIR CLAUDE_CODE_OAUTH_* CLAUDE_CODE_USE_* CLAUDE_CODE_SKIP_* CLAUDE_CODE_CLIENT_* "
      "*_proxy *_PROXY SSL_CERT_* NODE_EXTRA_CA_CERTS"};
  Environment environment{{concat("PATH=", parent_path(program), ":/usr/local/bin:/usr/bin:/bin"),
                           "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_DISABLE_ATTACHMENTS=1",
                           "CLAUDE_CODE_MAX_RETRIES=1"}};
  for (const std::string& entry : callers.entries)
    if (kept.matches(variable_name(entry))) environment.entries.push_back(entry);
  return environment;
}

}  // namespace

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

Completion ask_client(const Turn& turn) {
  const auto& [settings, environment, task, prompt] = turn.consultation;
  // Not `--bare`, which also drops the sign-in. The person's settings may name their provider.
  HelperCall call{
      .program = settings.command.front(),
      .arguments = {"--print", "--safe-mode", "--tools=", "--strict-mcp-config", "--setting-sources=user",
                    "--disable-slash-commands", "--no-session-persistence", "--output-format=json",
                    "--effort=low", "--system-prompt=" + prompt.rules},
      .environment = clients_environment(environment, settings.command.front()),
      .time_limit = turn.time_left(),
      .output_limit = kMebibyte};
  if (!settings.name.empty()) call.arguments.push_back("--model=" + settings.name);
  // Even with no tools, it would read the file that `@path` names and send it along.
  for (const char letter : prompt.data) call.input += letter == '@' ? "\\u0040" : std::string{letter};
  call.input += concat("\n\n", turn.question);

  const auto output = run_helper(call);
  if (!output) return {Completion::Kind::down, output.error().cause};
  auto reply = nlohmann::json::parse(output->text, nullptr, /*allow_exceptions=*/false);
  // With `verbose` in the person's settings, the result is the last of a list.
  if (reply.is_array() && !reply.empty()) reply = nlohmann::json(reply.back());
  if (!reply.is_object() || !reply["result"].is_string())
    return {Completion::Kind::down, concat(call.program, " ended with status ", output->status,
                                           " and no result; it may need an update")};
  if (reply["stop_reason"] == "refusal") return {Completion::Kind::refused};
  return {output->status == 0 ? Completion::Kind::whole : Completion::Kind::down,
          reply["result"].get<std::string>()};
}

}  // namespace gatesh::model
