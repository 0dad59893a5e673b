// gatesh ps and gatesh stop.

#include <chrono>
#include <nlohmann/json.hpp>

#include "runner/client/connection.h"
#include "runner/commands/commands.h"
#include "runner/exit_status.h"
#include "runner/supervisor/protocol.h"

namespace gatesh {
namespace {

std::string age_of(const JobSummary& job) {
  using namespace std::chrono;
  const auto age =
      duration_cast<seconds>(system_clock::now().time_since_epoch() - milliseconds{job.started}).count();
  return age < 120 ? concat(age, 's') : age < 7200 ? concat(age / 60, 'm') : concat(age / 3600, 'h');
}

std::string describe(const std::vector<SandboxSummary>& sandboxes) {
  std::string text = sandboxes.empty() ? "No sandbox is running for this workspace.\n" : "";
  for (const SandboxSummary& sandbox : sandboxes) {
    text += concat("supervisor ", sandbox.supervisor, ", profile ", printable(sandbox.profile), ", tier ",
                   sandbox.tier, sandbox.jobs.empty() ? ", no jobs\n" : "\n");
    for (const JobSummary& job : sandbox.jobs)
      text += concat("  ", job.id, "  ", job.is_background ? "background" : "running   ", "  ", age_of(job),
                     "  ", job.processes.size(), job.processes.size() == 1 ? " process  " : " processes  ",
                     printable(job.command.substr(0, 200)), '\n');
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
  return list.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

Result<int> list_jobs(const Strings& words) {
  TRY_ASSIGN(const Arguments arguments, parse_arguments(words, {{"json"}}));
  TRY_ASSIGN(const Places places, find_places(arguments));
  const std::vector<SandboxSummary> sandboxes = list_sandboxes(places);
  return print(arguments.has("json") ? describe_as_json(sandboxes) : describe(sandboxes));
}

Result<int> stop_jobs(const Strings& words) {
  TRY_ASSIGN(const Arguments arguments, parse_arguments(words, {}));
  TRY_ASSIGN(const Places places, find_places(arguments));
  TRY(stop_sandboxes(places));
  return 0;
}

}  // namespace

int ps_command(const Strings& words) { return exit_status(list_jobs(words)); }

int stop_command(const Strings& words) { return exit_status(stop_jobs(words)); }

}  // namespace gatesh
