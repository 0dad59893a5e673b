#include "base/files.h"
#include "classifier/prose/critique.h"
#include "runner/audit/syslog.h"
#include "runner/context.h"
#include "runner/doctor/findings.h"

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
  return described("it is not a valid rule", "correct it or remove it");
}

}  // namespace

std::vector<Problem> find_configuration_problems(const Environment& environment,
                                                 const WorkspaceChoice& workspace) {
  const auto context = load_context(environment, workspace, {});
  if (!context) {
    const Error& error = context.error();
    return {{kConfigurationArea, error.cause,
             error.remedy.empty() ? "correct it: until then no command runs" : error.remedy}};
  }
  const Config& config = context->config;
  std::vector<Problem> problems;
  problems.reserve(config.set_aside.size());
  for (const SetAside& entry : config.set_aside) problems.push_back(problem_with(entry));
  for (const prose::Remark& remark : prose::find_lost_defaults(config.policy.auto_mode))
    problems.push_back({kConfigurationArea, concat(remark.origin.text(), ": ", remark.advice),
                        "add \"$defaults\" to that list, unless you mean to replace the built-in rules"});
  for (const std::string& socket : config.syslog)
    if (const auto reached = connect_to_syslog(socket); !reached)
      problems.push_back({kConfigurationArea, "the audit log is not being copied: " + reached.error().cause,
                          "start journald or a syslog daemon, or correct `audit.syslog`"});
  return problems;
}

}  // namespace gatesh::doctor
