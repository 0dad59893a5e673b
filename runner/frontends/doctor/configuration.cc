#include "base/files.h"
#include "classifier/model/prompt.h"
#include "classifier/prose/critique.h"
#include "runner/authority/model.h"
#include "runner/frontends/doctor/findings.h"
#include "runner/frontends/shell/load_context.h"
#include "runner/records/approvals/block.h"
#include "runner/records/audit/syslog.h"
#include "runner/settings/context.h"

namespace gatesh::doctor {
namespace {

constexpr std::string_view kConfigurationArea = "configuration";

Problem problem_with(const SetAside& entry) {
  const auto described = [&entry](std::string_view why, std::string fix) {
    return Problem{kConfigurationArea,
                   concat(entry.origin.text(), ": ", entry.key, entry.value.empty() ? "" : ": ", entry.value,
                          " is not in force, since ", why),
                   std::move(fix)};
  };
  switch (entry.why) {
    case SetAside::Why::untrusted:
      return described("it has not been trusted", "read it, then run `gatesh trust`");
    case SetAside::Why::locked:
      return described("the managed configuration locks it",
                       "remove it, or ask whoever manages this machine");
    case SetAside::Why::never:
      return described("it is never read from a repository", "move it to your own configuration");
    case SetAside::Why::malformed: break;
  }
  return described(entry.fault.cause, entry.fault.remedy);
}

std::vector<Problem> problems_with(const Config& config) {
  std::vector<Problem> problems;
  problems.reserve(config.set_aside.size());
  for (const SetAside& entry : config.set_aside) problems.push_back(problem_with(entry));
  for (const auto* list : {&config.policy.deny, &config.policy.ask})
    for (const Rule& rule : *list)
      if (!rule.flaw.empty())
        problems.push_back({kConfigurationArea, concat(rule.origin.text(), ": ", rule.text, ' ', rule.flaw),
                            "correct it or remove it"});
  for (const prose::Remark& remark : prose::find_lost_defaults(config.policy.auto_mode))
    problems.push_back({kConfigurationArea, concat(remark.origin.text(), ": ", remark.advice),
                        "add \"$defaults\" to that list, unless you mean to replace the built-in rules"});
  for (const std::string& socket : config.syslog)
    if (const auto reached = connect_to_syslog(socket); !reached)
      problems.push_back({kConfigurationArea, "the audit log is not being copied: " + reached.error().cause,
                          "start journald or a syslog daemon, or correct `audit.syslog`"});
  return problems;
}

void try_model(const ModelSettings& settings, const Context& context, Settings& found) {
  const bool is_command = settings.is_program();
  found.model = {is_command ? join(settings.command, " ") : settings.name};
  const auto fault = [&](std::string_view what, std::string fix) {
    found.problems.push_back({"model", concat("the model ", found.model->name, ' ', what), std::move(fix)});
  };
  // A server of the person's own may want no key, but the services do.
  if (!is_command && settings.url.empty() && trim(context.secrets.model_key).empty())
    return fault(concat("has no key, since $", settings.key_name(), " is not set"),
                 "set it where the agent starts, or name another variable in `classifier.model.keyVariable`");
  // With the time in it, so that no cache answers.
  const model::Briefing harmless{.command = concat("touch notes-", milliseconds_now(), ".txt"),
                                 .workspace = "/home/me/shop",
                                 .folder = "/home/me/shop"};
  const model::Advice advice = consult_model(
      model::Task::review, model::prompt_for(harmless, context.config.policy.auto_mode).prompt, context);
  if (!advice.failure.empty())
    return fault(
        "gives no verdict: " + advice.failure,
        concat(settings.api == ModelSettings::Api::client ? "sign in to it, raise `timeout`" : "start it",
               ", or correct `classifier.model`; until then the built-in stages decide"));
  found.model->milliseconds = advice.review_time.value_or(0);
  if (advice.opinion.blocks)
    fault("objects to making an empty file: " + advice.opinion.reason,
          "choose a stronger model, or see `gatesh auto-mode critique`");
}

}  // namespace

Settings examine_settings(const Environment& environment, const WorkspaceChoice& workspace) {
  const auto context = load_context(environment, workspace, {});
  if (!context) {
    const Error& error = context.error();
    return {.problems = {{kConfigurationArea, error.cause,
                          error.remedy.empty() ? "correct it: until then no command runs" : error.remedy}}};
  }
  Settings found{.project = rehearse_project(*context), .problems = problems_with(context->config)};
  if (const auto& settings = context->config.model) try_model(*settings, *context, found);
  return found;
}

}  // namespace gatesh::doctor
