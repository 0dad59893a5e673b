#include "runner/authority/model.h"

#include <nlohmann/json.hpp>
#include "base/daemon.h"
#include "base/diagnostics.h"
#include "base/installation.h"
#include "base/json_text.h"
#include "base/messages.h"
#include "base/paths.h"
#include "base/process.h"
#include "base/secrets/secrets.h"

namespace gatesh {
namespace {

constexpr uint64_t kShortestCritiqueWait = 120'000;

std::string model_state(const Context& context) { return context.places.state + "/model"; }

// It runs outside the sandbox, so it must be nothing that the sandbox can have written.
Result<std::string> find_model_command(const std::string& written, const Context& context) {
  const std::string path = expand_home(written, context.places.home);
  const Situation& situation = context.situation;
  const bool is_bare = !has(path, '/');
  const auto found = find_trusted_program(
      file_name(path), is_bare ? situation.environment.get("PATH") : parent_path(path), situation.walls);
  if (found && (is_bare || *found == path)) return *found;
  return Error{.cause = written + " is missing, or lies where commands can change it"};
}

// A value with a quote or a backslash in it is spelled otherwise in JSON.
void mask(model::Prompt& prompt, const Secrets& secrets) {
  Strings spellings = secrets.values;
  for (const std::string& value : secrets.values) {
    const std::string quoted = json_text(nlohmann::json(value));
    add_once(spellings, quoted.substr(1, quoted.size() - 2));
  }
  for (std::string* text : {&prompt.rules, &prompt.data}) *text = mask_known_values(*text, spellings);
}

Result<model::Advice> request_advice(model::Consultation consultation, const Context& context,
                                     const std::function<bool()>& while_waiting) {
  ModelSettings& settings = consultation.settings;
  if (settings.is_program()) {
    TRY_ASSIGN(settings.command.front(), find_model_command(settings.command.front(), context));
  }
  Environment& environment = consultation.environment = context.person().all_variables();
  if (!context.secrets.model_key.empty()) environment.set(settings.key_name(), context.secrets.model_key);
  // The client's settings can name programs for it to run.
  if (const std::string own{environment.get("CLAUDE_CONFIG_DIR")};
      settings.api == ModelSettings::Api::client && !own.empty() &&
      is_within_any(real_path(absolute_path("/", expand_home(own, context.places.home))),
                    context.situation.walls.write))
    return Error{.cause = "CLAUDE_CONFIG_DIR lies where commands can change it"};

  TRY_ASSIGN(const std::string program, find_companion(kModelServiceName));
  const auto start = [&program](const std::string& /*socket*/, int listener) {
    return start_detached(program, kModelServiceName, {listener, -1, -1, diagnostics::descriptor()});
  };
  TRY_ASSIGN(const Channel service, connect_or_start(model_state(context), start, identity_of(program)));
  TRY(send(service, consultation));
  if (!service.await_news(std::chrono::steady_clock::now() + std::chrono::milliseconds{settings.timeout},
                          while_waiting))
    return Error{.cause = "no answer came in time"};
  auto answer = receive<model::Advice>(service);
  if (!answer) return Error{.cause = concat(kModelServiceName, " ended without an answer")};
  return std::move(answer->message);
}

}  // namespace

model::Advice consult_model(model::Task task, model::Prompt prompt, const Context& context,
                            const std::function<bool()>& while_waiting) {
  if (!context.config.model) return {.failure = "none is configured"};
  model::Consultation consultation{
      .settings = *context.config.model, .task = task, .prompt = std::move(prompt)};
  if (uint64_t& timeout = consultation.settings.timeout; task == model::Task::critique)
    timeout = std::max(timeout, kShortestCritiqueWait);
  mask(consultation.prompt, context.secrets);
  auto advice = request_advice(std::move(consultation), context, while_waiting);
  return advice ? *std::move(advice) : model::Advice{.failure = advice.error().cause};
}

// A file marks an outage as told, until the model next answers.
void tell_outage_once(const model::Advice& advice, const Context& context, Strings& notices) {
  const std::string marker = model_state(context) + "/outage";
  if (advice.failure.empty()) {
    if (!advice.was_cached) ::unlink(marker.c_str());
    return;
  }
  (void)make_folders(model_state(context));
  if (const auto made = open_file(marker, O_WRONLY | O_CREAT | O_EXCL); made || made.error().code != EEXIST)
    notices.push_back(concat("the classifier's model is unavailable (", printable(advice.failure),
                             "). The built-in stages decide until it is back."));
}

}  // namespace gatesh
