#include "runner/authority/model.h"

#include <poll.h>

#include "base/daemon.h"
#include "base/diagnostics.h"
#include "base/messages.h"
#include "base/paths.h"
#include "base/process.h"
#include "classifier/model/advice.h"
#include "classifier/model/prompt.h"
#include "runner/frontends/shell/judged.h"
#include "runner/records/approvals/block.h"

namespace gatesh {
namespace {

constexpr uint64_t kShortestCritiqueWait = 120'000;

std::string model_state(const Context& context) { return context.places.state + "/model"; }

Status start_model_service(const std::string& /*name*/, int listener) {
  const std::string own = read_link("/proc/self/exe").value_or("/");
  for (const char* folder : {".", "../libexec/gatesh"})
    if (const std::string path = absolute_path(parent_path(own), join_path(folder, model::kServiceName));
        ::access(path.c_str(), X_OK) == 0)
      return start_detached(path, model::kServiceName, {listener, -1, -1, diagnostics::descriptor()});
  return Error{.cause = concat(model::kServiceName, " is neither beside ", own, " nor in ../libexec/gatesh")};
}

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

bool await_advice(const Channel& service, uint64_t milliseconds, const Context& context) {
  constexpr uint64_t kLongestPause = 50;
  pollfd watched{.fd = service.fd(), .events = POLLIN};
  for (uint64_t pause = 0; milliseconds > 0; milliseconds -= pause) {
    pause = std::min(milliseconds, kLongestPause);
    if (TEMP_FAILURE_RETRY(::poll(&watched, 1, static_cast<int>(pause))) > 0) return true;
    if (context.while_waiting && !context.while_waiting()) break;
  }
  return false;
}

Result<model::Advice> request_advice(model::Consultation consultation, const Context& context) {
  ModelSettings& settings = consultation.settings;
  if (settings.api == ModelSettings::Api::command) {
    TRY_ASSIGN(settings.command.front(), find_model_command(settings.command.front(), context));
  }
  Environment& environment = consultation.environment = context.situation.environment;
  for (const std::string& entry : context.situation.withheld.entries) environment.entries.push_back(entry);
  if (!context.model_key.empty()) environment.set(settings.key_name(), context.model_key);

  TRY_ASSIGN(const Channel service, connect_or_start(model_state(context), start_model_service));
  TRY(send(service, consultation));
  if (!await_advice(service, settings.timeout, context)) return Error{.cause = "no answer came in time"};
  auto answer = receive<model::Advice>(service);
  if (!answer) return Error{.cause = concat(model::kServiceName, " ended without an answer")};
  return std::move(answer->message);
}

model::Advice advice_on(model::Consultation consultation, const Context& context) {
  auto advice = request_advice(std::move(consultation), context);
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

}  // namespace

void consult_model(Verdict& verdict, const Context& context) {
  const auto shown = std::exchange(verdict.for_model, nullptr);
  if (!shown || !context.config.model || (shown->guards_grant && verdict.grant.empty())) return;
  const ModelSettings& settings = *context.config.model;
  const AutoMode& lists = context.config.policy.auto_mode;
  auto [prompt, is_whole] = model::prompt_for(*shown, lists, context.secret_values());
  const model::Advice advice =
      advice_on({.settings = settings,
                 .task = shown->objections.empty() ? model::Task::screen : model::Task::review,
                 .prompt = std::move(prompt)},
                context);
  // A program that starts has nobody to tell; the next command will.
  if (!shown->is_at_start) tell_outage_once(advice, context, verdict.notices);
  model::apply_advice(verdict, advice, *shown, lists, settings.may_clear && is_whole);
  fit_to_context(verdict, context);
}

Result<std::string> ask_model_for_critique(const Context& context) {
  ModelSettings settings = context.config.model.value_or(ModelSettings{});
  settings.timeout = std::max(settings.timeout, kShortestCritiqueWait);
  model::Advice advice =
      advice_on({.settings = std::move(settings),
                 .task = model::Task::critique,
                 .prompt = model::critique_prompt(context.config.policy.auto_mode, context.secret_values())},
                context);
  if (!advice.failure.empty()) return Error{.cause = advice.failure};
  return std::move(advice.opinion.reason);
}

model::Advice ask_model_about_harmless_command(const Context& context) {
  const model::Case shown{.command = concat("touch notes-", approvals::milliseconds_now(), ".txt"),
                          .workspace = "/home/me/shop",
                          .folder = "/home/me/shop"};
  return advice_on(
      {.settings = context.config.model.value_or(ModelSettings{}),
       .task = model::Task::review,
       .prompt = model::prompt_for(shown, context.config.policy.auto_mode, context.secret_values()).prompt},
      context);
}

}  // namespace gatesh
