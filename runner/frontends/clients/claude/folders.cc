#include "runner/frontends/clients/claude/folders.h"

#include "base/files.h"
#include "base/paths.h"
#include "runner/settings/added_folders.h"

namespace gatesh::clients::claude {
namespace {

// No hook is told of these. The option takes every word up to the next option.
Strings folders_in_arguments(const std::string& process) {
  const std::string arguments = read_file(process + "/cmdline").value_or("");
  Strings folders;
  bool is_listing = false;
  for (const std::string_view word : split(arguments, '\0')) {
    if (word == "--") break;
    if (word.starts_with("--add-dir=")) folders.emplace_back(variable_value(word));
    if (is_listing && !word.starts_with('-'))
      folders.emplace_back(word);
    else
      is_listing = word == "--add-dir";
  }
  return folders;
}

// The client keeps its folders through `/clear` and `/resume`, and forgets them when it ends. So the list is
// the process's, which its id and start time name until the machine starts again.
std::string folder_list_of_process(const std::string& process, const Places& places) {
  constexpr size_t kStartTimeAfterName = 19;
  const std::string status = read_file(process + "/stat").value_or("");
  const auto fields = split(std::string_view{status}.substr(status.rfind(')') + 1), ' ');
  const std::string boot = read_file("/proc/sys/kernel/random/boot_id").value_or("");
  const std::string_view start = fields.size() > kStartTimeAfterName ? fields[kStartTimeAfterName] : "";
  return concat(places.state, "/launch/claude-folders-", digest(concat(boot, process, ' ', start), 32));
}

}  // namespace

Strings follow_added_folders(const Places& places, const std::string& conversation,
                             const Environment& environment, const std::string& typed) {
  const std::string process = concat("/proc/", environment.get("CLAUDE_PID"));
  const std::string list = folder_list_of_process(process, places);
  Places from = places;
  from.added = read_folder_list(list);
  // Its arguments are read once: later it stands elsewhere, and links may have changed.
  Strings given = entry_info(list) ? Strings{} : folders_in_arguments(process);
  if (!typed.empty()) given.push_back(typed);
  from.folder = read_link(process + "/cwd").value_or(places.folder);

  Strings faults;
  const auto note = [&faults](const Error& error) {
    faults.push_back(printable("gatesh leaves a folder out of the workspace: " + error.text()));
  };
  for (const std::string& one : given) {
    if (auto folder = resolve_added_folder(one, from))
      add_once(from.added, *std::move(folder));
    else
      note(folder.error());
  }
  for (const std::string& file : {list, folder_list_of_conversation(places, conversation)})
    if (const Status written = write_folder_list(file, from.added); !written) note(written.error());
  return faults;
}

}  // namespace gatesh::clients::claude
