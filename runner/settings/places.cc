#include "runner/settings/places.h"

#include <array>
#include <climits>

#include "base/diagnostics.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/state_file.h"
#include "runner/settings/added_folders.h"

namespace gatesh {
namespace {

std::string xdg_folder(const Environment& environment, std::string_view variable, const std::string& usual) {
  const std::string_view set = environment.get(variable);
  return real_path(join_path(set.starts_with('/') ? set : usual, "gatesh"));
}

bool can_be_made(std::string path) {
  while (::access(path.c_str(), W_OK) != 0) {
    if (errno != ENOENT) return false;
    path = std::string{parent_path(path)};
  }
  return true;
}

// Containers often run as a user whose home folder is missing or read-only.
Result<std::string> state_for_read_only_home(const std::string& home) {
  const std::string path = concat(real_path("/tmp"), "/gatesh-state-", ::geteuid(), '-', digest(home, 8));
  if (make_private_folder(path)) return path;
  return Error{.cause = concat("gatesh has nowhere to keep its state: ", home, " cannot be written"),
               .remedy = "set XDG_STATE_HOME to a folder that can"};
}

std::string state_name(std::string_view path, std::string_view job) {
  return concat(file_name(path).substr(0, 40), '-', digest(concat(path, job), 16));
}

std::string conversation_file(const Places& places, const std::string& conversation) {
  return places.conversation_state(conversation) + "/workspace";
}

// A path that is cut short can name a wider folder, so a symlink beside the file holds its digest.
std::string seal_of(const std::string& file) { return file + "-digest"; }

Result<std::string> remembered_workspace(const Places& places, const std::string& conversation) {
  if (conversation.empty()) return std::string{};
  const std::string file = conversation_file(places, conversation);
  auto path = read_file(file);
  if (!path) return path.error().code == ENOENT ? Result{std::string{}} : with_state_remedy(path.error());
  const auto seal = read_link(seal_of(file));
  if (path->size() > 1 && path->starts_with('/') && (!seal || *seal == digest(*path, 16))) return path;
  return Error{.cause = file + " is damaged",
               .remedy = "delete it, and give the next command in the workspace"};
}

// One that has been deleted still has a path.
Result<std::string> current_folder() {
  constexpr std::string_view kDeleted = " (deleted)";
  std::array<char, PATH_MAX> folder;
  if (::getcwd(folder.data(), folder.size())) return std::string{folder.data()};
  Error error = system_error("cannot find the current folder");
  const std::string link = read_link("/proc/self/cwd").value_or("");
  if (error.code != ENOENT || !link.ends_with(kDeleted)) return error;
  return real_path(link.substr(0, link.size() - kDeleted.size()));
}

std::string enclosing_workspace(const Places& places) {
  const auto is_too_wide = [&places](std::string_view folder) {
    return is_within(places.home, folder) || is_one_of(folder, {"/tmp", "/var/tmp"});
  };
  std::string outermost = is_too_wide(places.folder) ? "" : places.folder;
  for (std::string_view folder = places.folder; !is_too_wide(folder); folder = parent_path(folder))
    if (entry_info(join_path(folder, ".git"))) outermost = folder;
  return is_folder(outermost) && !is_no_project(outermost, places.home) ? outermost : "";
}

// The legs of a GitHub matrix differ only in RUNNER_TRACKING_ID.
constexpr std::string_view kJobVariables[] = {
    "GITHUB_RUN_ID", "GITHUB_RUN_ATTEMPT", "GITHUB_JOB",       "RUNNER_TRACKING_ID",
    "CI_JOB_ID",     "BUILD_TAG",          "BUILDKITE_JOB_ID", "CIRCLE_WORKFLOW_JOB_ID",
    "BUILD_BUILDID", "SYSTEM_JOBID"};

// A digest of what the runner calls this job; empty off a runner.
std::string job_named_in(const Environment& environment) {
  std::string name{environment.get("GATESH_JOB")};
  if (name.empty())
    for (const std::string& entry : environment.entries)
      if (has(kJobVariables, variable_name(entry)) && !variable_value(entry).empty()) name += entry + '\n';
  auto lines = split(name, '\n');
  std::ranges::sort(lines);
  return lines.empty() ? "" : digest(join(Strings{lines.begin(), lines.end()}, "\n"), kJobDigits);
}

}  // namespace

bool is_no_project(const std::string& folder, const std::string& home) {
  const auto names = split(folder, '/');
  const bool is_system =
      !names.empty() && (is_one_of(names[0], {"etc", "bin", "sbin", "lib", "boot", "dev", "proc", "sys"}) ||
                         (names.size() == 1 && is_one_of(names[0], {"var", "opt", "home", "run", "root"})) ||
                         (names[0] == "usr" && !is_within(folder, "/usr/src")));
  const bool is_settings = folder.starts_with(join_path(home, "."));
  return (is_system || is_settings) && !entry_info(join_path(folder, ".git"));
}

std::optional<GitFolders> confirmed_git_folders(const std::string& workspace) {
  auto git = find_git_folders(workspace);
  if (!git || (is_within(git->own, workspace) && is_within(git->common, workspace))) return git;
  if (is_within(git->own, workspace)) return GitFolders{git->own, git->own};
  std::string claimed{trim(read_file(git->own + "/gitdir").value_or(""))};
  if (claimed.empty()) {
    const auto settings = parse_git_config(read_file(git->own + "/config").value_or(""));
    claimed = (settings ? find_setting(*settings, "core.worktree") : std::nullopt).value_or("/") + "/.git";
  }
  if (real_path(parent_path(absolute_path(git->own, claimed))) != workspace) return std::nullopt;
  return git;
}

// Read as a file: getpwuid would load shared libraries into a static program.
std::string home_from_passwd() {
  const std::string accounts = read_file("/etc/passwd").value_or("");
  for (const std::string_view line : split(accounts, '\n')) {
    const auto fields = split(line, ':');
    if (fields.size() >= 6 && fields[2] == std::to_string(::getuid()))
      return std::string{fields[fields.size() - 2]};
  }
  return {};
}

std::string Places::project_state() const {
  const std::string_view main = git && file_name(git->common) == ".git" ? parent_path(git->common)
                                : git                                   ? std::string_view{git->common}
                                                                        : std::string_view{workspace};
  return concat(state, "/projects/", state_name(main, job));
}

std::string Places::workspace_state() const {
  return concat(state, "/workspaces/", state_name(workspace, job));
}

std::string Places::conversation_state(std::string_view id) const {
  return concat(state, "/conversations/", digest(id, 32));
}

Result<Places> find_places(const Environment& environment, const WorkspaceChoice& choice) {
  Places places{.job = job_named_in(environment)};
  const std::string home{environment.get("HOME").starts_with('/') ? environment.get("HOME")
                                                                  : home_from_passwd()};
  // A user with no account has none, and gets a private one like anybody else.
  places.home = home.empty() || home == "/" ? "/nonexistent" : real_path(home);
  places.config = xdg_folder(environment, "XDG_CONFIG_HOME", places.home + "/.config");
  places.state = xdg_folder(environment, "XDG_STATE_HOME", places.home + "/.local/state");
  if (environment.get("XDG_STATE_HOME").empty() && !can_be_made(places.state)) {
    TRY_ASSIGN(places.state, state_for_read_only_home(places.home));
  }
  diagnostics::follow(places.state);

  TRY_ASSIGN(places.folder, current_folder());

  if (!choice.named.empty()) {
    places.workspace =
        real_path(choice.named.starts_with('/') ? choice.named : join_path(places.folder, choice.named));
    if (!is_folder(places.workspace))
      return Error{.cause = concat("--workspace ", choice.named, " is not a folder")};
    if (places.workspace == "/")
      return Error{.cause = "the workspace cannot be the whole machine", .remedy = "name a project's folder"};
  } else {
    TRY_ASSIGN(const std::string remembered, remembered_workspace(places, choice.conversation));
    places.workspace =
        !remembered.empty() && is_folder(remembered) ? remembered : enclosing_workspace(places);
  }
  if (!places.workspace.empty()) places.git = confirmed_git_folders(places.workspace);
  TRY_ASSIGN(places.added, find_added_folders(places, environment, choice));
  return places;
}

Status remember_workspace(const Places& places, const std::string& conversation) {
  if (conversation.empty() || places.workspace.empty()) return {};
  const std::string file = conversation_file(places, conversation);
  if (entry_info(file)) return {};
  TRY_ASSIGN(const auto lock, FolderLock::take(places.conversation_state(conversation)));
  if (entry_info(file)) return {};
  const std::string seal = seal_of(file);
  TRY(with_state_remedy(remove_tree(seal)));
  TRY(with_state_remedy(checked(::symlink(digest(places.workspace, 16).c_str(), seal.c_str()), seal)));
  return with_state_remedy(replace_file(file, places.workspace));
}

}  // namespace gatesh
