#include "runner/authority/notify.h"

#include "base/paths.h"
#include "base/process.h"
#include "runner/authority/explain.h"
#include "runner/records/approvals/formats.h"

namespace gatesh::approvals {
namespace {

// With job control the job has a process group of its own, and outlives a caller that kills ours.
constexpr const char* kStartInBackground = R"(set -m; timeout -k 1 30 "$0" -c "$1" <&0 >/dev/null &)";

constexpr size_t kLongestNotifiedCommand = 1000;

// It runs unconfined, so no variable may lead it to a file that a sandboxed command could have written.
Environment notifying_environment(const Person& person) {
  const Strings& writable = person.walls.write;
  Environment environment;
  for (const Environment* callers : {&person.environment, &person.withheld})
    for (const std::string& entry : callers->entries) {
      const auto is_named = [&entry](const std::string& folder) { return contains(entry, folder); };
      if (std::ranges::none_of(writable, is_named) && !is_one_of(variable_name(entry), {"BASH_ENV", "ENV"}))
        environment.entries.push_back(entry);
    }
  Strings folders;
  for (const std::string_view folder : split(person.environment.get("PATH"), ':'))
    if (folder.starts_with('/') && !is_within_any(folder, writable) &&
        !is_within_any(real_path(folder), writable))
      folders.emplace_back(folder);
  folders.insert(folders.end(), {"/usr/bin", "/bin"});
  environment.set("PATH", join(folders, ":"));
  return environment;
}

}  // namespace

Status notify(const Block& block, const Context& context) {
  if (context.config.notify.empty()) return {};
  Environment environment = notifying_environment(context.person());
  environment.set("GATESH_ID", block.id);
  environment.set("GATESH_WORKSPACE", block.workspace);
  environment.set("GATESH_COMMAND", printable(block.command.substr(0, kLongestNotifiedCommand)));
  environment.set("GATESH_MESSAGE", concat("blocked (", block.category, "): ", printable(block.reason), ' ',
                                           how_to_approve(block.id)));
  TRY(run_helper(
      {.program = context.sandbox.shell,
       .arguments = {"--norc", "-c", kStartInBackground, context.sandbox.shell, context.config.notify},
       .environment = std::move(environment),
       .input = to_public_json(block) + '\n'}));
  return {};
}

}  // namespace gatesh::approvals
