// `gatesh ps` and `gatesh stop`.
#include <nlohmann/json.hpp>

#include "base/json_text.h"
#include "runner/frontends/commands/commands.h"
#include "runner/frontends/report/words.h"
#include "runner/frontends/shell/connection.h"
#include "runner/records/approvals/describe.h"
#include "runner/supervisor/protocol.h"

namespace gatesh {
namespace {

std::string describe(const std::vector<SandboxSummary>& sandboxes) {
  constexpr size_t kLongestListed = 200;
  std::string text = sandboxes.empty() ? "No sandbox is running for this workspace.\n" : "";
  for (const SandboxSummary& sandbox : sandboxes) {
    text += concat("supervisor ", sandbox.supervisor, ", profile ", printable(sandbox.profile), ", tier ",
                   sandbox.tier, sandbox.jobs.empty() ? ", no jobs\n" : "\n");
    for (const JobSummary& job : sandbox.jobs)
      text += concat("  ", job.id, "  ", job.is_background ? "background" : "running   ", "  ",
                     approvals::age_of(static_cast<int64_t>(job.started)), "  ", job.processes.size(),
                     job.processes.size() == 1 ? " process  " : " processes  ",
                     printable(report::shortened(job.command, kLongestListed)), '\n');
  }
  return text;
}

std::string describe_as_json(const std::vector<SandboxSummary>& sandboxes) {
  using Json = nlohmann::ordered_json;
  Json list = Json::array();
  for (const SandboxSummary& sandbox : sandboxes) {
    Json jobs = Json::array();
    for (const JobSummary& job : sandbox.jobs)
      jobs.push_back({{"id", job.id},
                      {"command", job.command},
                      {"background", job.is_background},
                      {"processes", job.processes}});
    list.push_back({{"supervisor", sandbox.supervisor},
                    {"profile", sandbox.profile},
                    {"tier", sandbox.tier},
                    {"jobs", jobs}});
  }
  return json_text(list) + '\n';
}

Result<int> list_jobs(const Arguments& arguments) {
  TRY_ASSIGN(const Places places, find_places(arguments));
  const std::vector<SandboxSummary> sandboxes = list_sandboxes(places);
  return print(arguments.has("json") ? describe_as_json(sandboxes) : describe(sandboxes));
}

Result<int> stop_jobs(const Arguments& arguments) {
  TRY_ASSIGN(const Places places, find_places(arguments));
  TRY(stop_sandboxes(places));
  return 0;
}

constexpr Option kPsOptions[] = {kJsonOption, kWorkspaceOption, kConversationOption};
constexpr Option kStopOptions[] = {kWorkspaceOption, kConversationOption};

}  // namespace

constexpr Subcommand kPsCommand{.name = "ps",
                                .usage = "[--json]",
                                .summary = "this workspace's sandboxes and jobs",
                                .options = kPsOptions,
                                .refusal_inside = "sandboxes cannot be listed",
                                .run = list_jobs};

constexpr Subcommand kStopCommand{.name = "stop",
                                  .summary = "end this workspace's sandboxes and jobs",
                                  .options = kStopOptions,
                                  .refusal_inside = "no sandbox can be ended",
                                  .run = stop_jobs};

}  // namespace gatesh
