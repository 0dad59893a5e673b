#include "runner/settings/profile/added_walls.h"

#include "base/files.h"
#include "base/grant.h"
#include "base/paths.h"
#include "runner/settings/added_folders.h"
#include "runner/settings/neighbours.h"
#include "runner/settings/profile/walls.h"

namespace gatesh {
namespace {

// In the workspace nothing is taken for a credential store, so none may come into it. Empty if there is none.
std::string objection_to_adding(const std::string& folder, const Context& context) {
  const Places& places = context.places;
  if (is_within(places.home, folder)) return "it holds the home folder's keys and settings";
  for (const std::string& store : context.situation.walls.hidden)
    if (const std::string real = real_path(store);
        is_within(store, folder) || is_within(real, folder) || is_within(folder, real))
      return concat(store, " is hidden from commands");
  if (is_one_of(folder, {"/tmp", "/var/tmp"})) return "commands have a temporary folder of their own";
  const bool is_runtime = is_within(folder, "/run") && !is_within(folder, "/run/media");
  const bool is_others_home = parent_path(folder) == "/home" && !entry_info(folder + "/.git");
  if (is_runtime || is_others_home || is_no_project(folder, places.home))
    return "it holds the system's files or programs' settings, and is no repository";
  if (!context.config.folders_lock.empty() && has(places.added, folder))
    return context.config.folders_lock + " locks `filesystem`";
  return {};
}

Strings folders_asked_for(const Context& context) {
  Places places = context.places;
  Strings wanted = context.config.added_folders;
  if (context.config.folders_lock.empty() && !context.config.is_job)
    std::ranges::move(linked_repositories(places), std::back_inserter(wanted));
  for (const std::string& listed : wanted)
    if (auto folder = resolve_added_folder(listed, places)) add_once(places.added, *std::move(folder));
  std::erase_if(places.added, [&places](const std::string& one) { return is_within(one, places.workspace); });
  return places.added;
}

void add_walls_of(const std::string& folder, const Profile& profile, const Environment& callers,
                  Context& context) {
  Places places = context.places;
  places.workspace = folder;
  places.git = confirmed_git_folders(folder);
  const Walls own = build_walls(profile, context.config, places, callers);
  Walls& walls = context.situation.walls;
  walls.added.push_back(folder);
  if (places.git) walls.added_repositories.push_back({folder, *places.git});
  // Within a protected folder, one more open folder would be a way in.
  for (const std::string& path : own.write)
    if (path != folder || !is_within_any(path, walls.write)) add_once(walls.write, path);
  for (const std::string& path : own.read) add_once(walls.read, path);
  for (const std::string& path : own.hidden) add_once(walls.hidden, path);
  for (const PathPattern& pattern : own.protect) add_once(walls.protect, pattern);
}

// A linked worktree's walls guard what belongs to the main checkout, which may be open too.
void release_main_checkouts(Context& context) {
  Walls& walls = context.situation.walls;
  const auto release = [&walls](const GitFolders& git) {
    if (git.own == git.common)
      for (const char* name : {"HEAD", "index"}) std::erase(walls.protect, PathPattern{git.common, name});
  };
  if (context.places.git) release(*context.places.git);
  for (const AddedRepository& added : walls.added_repositories) release(added.git);
}

}  // namespace

Status open_added_folders(const WorkspaceChoice& choice, const Profile& profile, const Environment& callers,
                          Context& context) {
  for (const std::string& folder : folders_asked_for(context)) {
    const std::string objection = objection_to_adding(folder, context);
    const auto names_it = [&](const std::string& given) {
      return resolve_added_folder(given, context.places).value_or("") == folder;
    };
    if (objection.empty())
      add_walls_of(folder, profile, callers, context);
    else if (std::ranges::any_of(choice.added, names_it))
      return Error{.cause = concat(folder, " cannot be added to the workspace: ", objection),
                   .remedy = "name a project's folder"};
  }
  Walls& walls = context.situation.walls;
  for (const std::string& path : profile.writes_workspace ? made_neighbours(context.places) : Strings{}) {
    if (is_within_any(path, walls.write) || is_within_any(path, walls.read)) continue;
    walls.made.push_back(path);
    if (is_folder(path))
      add_walls_of(path, profile, callers, context);
    else
      walls.write.push_back(path);
  }
  if (!walls.added.empty()) release_main_checkouts(context);
  return {};
}

Strings describe_folders_left_out(const Context& context) {
  Strings sentences;
  for (const std::string& folder : folders_asked_for(context))
    if (!has(context.situation.walls.added, folder))
      sentences.push_back(printable(concat(
          "gatesh leaves ", folder, " out of the workspace: ", objection_to_adding(folder, context), '.')));
  for (const SetAside& entry : context.config.set_aside)
    if (entry.key.ends_with(".additionalDirectories") && entry.why == SetAside::Why::untrusted)
      sentences.push_back(printable(concat("gatesh leaves ", entry.value,
                                           " out of the workspace until you run "
                                           "`gatesh trust`: ",
                                           entry.origin.text(), " lists it.")));
  return sentences;
}

std::string describe_missing_writable(const Strings& wanted, const Context& context) {
  const Walls& walls = context.situation.walls;
  Strings missing;
  for (const std::string& listed : context.config.filesystem.write) {
    const auto bears_on_it = [&listed](const std::string& path) {
      const size_t gap = path.find(kGap);
      return is_within(path, listed) ||
             (gap == std::string::npos ? is_within(listed, path) : listed.starts_with(path.substr(0, gap)));
    };
    if (std::ranges::any_of(wanted, bears_on_it) && !is_within_any(listed, walls.write) &&
        !target_info(listed))
      add_once(missing, walls.shown(listed));
  }
  if (missing.empty()) return {};
  return printable(concat("`filesystem.write` lists ", first_few(missing), ", but opens only what exists"));
}

}  // namespace gatesh
