#include "sandbox/guard/file_guard.h"

#include <array>
#include <csignal>

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/guard/git_files.h"
#include "sandbox/guard/shared_machine.h"
#include "sandbox/kernel/mounts.h"
#include "sandbox/undo/dir_entry.h"

namespace gatesh::sandbox {
namespace {

using Why = Refusal::Why;

constexpr size_t kMaxRefusals = 4;
constexpr size_t kLargestGitFile = 16 * kMebibyte;

bool any_passes_through(const std::vector<PathPattern>& patterns, std::string_view path) {
  return std::ranges::any_of(patterns, [path](const PathPattern& one) { return one.passes_through(path); });
}

// Refused this, git would check out a new submodule's symlinks as plain files. The link stays in its folder.
bool is_gits_symlink_trial(const FileCall& call) {
  const std::string_view name = file_name(call.path);
  return call.link_text == "testing" && name.size() == 7 && name.starts_with('t');
}

bool needs_free_name(const FileCall& call) {
  return has(std::array{FileAction::make, FileAction::make_folder, FileAction::link}, call.action) ||
         call.open_flags & O_EXCL || !call.may_replace;
}

// Then the kernel would not say that a folder on the way is missing.
bool is_behind_stand_in(std::string path) {
  while (!entry_info(path) && path != "/") path = std::string{parent_path(path)};
  return !(entry_info(path).value_or<struct stat>({}).st_mode & S_IXUSR);
}

// Cleaning a cache ends with removing its folder, which is a mount point.
bool holds_layer(const std::string& folder, const ViewPlan& plan) {
  return std::ranges::any_of(plan.mounts, [&folder](const Mount& mount) {
    return mount.kind == Mount::Kind::layer && is_within(mount.target, folder);
  });
}

}  // namespace

FileGuard::FileGuard(const View& view, std::span<const UniqueFd> streams, std::string aside_folder,
                     UnchangedTest is_unchanged)
    : view_{view},
      walls_{view.confinement.walls},
      grant_{view.confinement.grant},
      streams_{streams},
      granted_{view},
      second_look_{view, std::move(aside_folder)},
      is_unchanged_{std::move(is_unchanged)} {}

CallResponse FileGuard::check(const FileCall& call, const Tracee& tracee, const LastWord& last_word) {
  // A set-uid file of root's would hand root to any user outside.
  if (call.mode & S_ISUID && call.action != FileAction::make_folder && ::geteuid() == 0)
    return CallResponse::refuse(EPERM);
  if (auto refusal = check_shut(call)) {
    record(*std::move(refusal));
    return CallResponse::refuse(EACCES);
  }
  if (call.removes_folder && holds_layer(call.path, view_.plan) && call.path != walls_.home)
    return CallResponse::pretended(
        "only the sandbox's view of a package cache was emptied, and its folder stays. The person's cache is "
        "whole.");
  if (has(std::array{FileAction::make_folder, FileAction::change_mode, FileAction::overwrite}, call.action)) {
    if (auto refusal = call.action == FileAction::make_folder   ? check_new_folder(call.path)
                       : call.action == FileAction::change_mode ? check_new_mode(call)
                                                                : std::nullopt) {
      record(*std::move(refusal));
      return CallResponse::refuse(EACCES);
    }
    const Status allowed = last_word(call);
    if (!allowed) return CallResponse::refuse(allowed.error().code);
    if (call.action != FileAction::make_folder) return CallResponse::proceed();
    if (auto done = granted_.change(call, tracee)) return *std::move(done);
    if (!is_open_for_writing(call.path) && !entry_info(call.path)) note_wall_ahead(call);
    return CallResponse::proceed();
  }
  if (auto answer = check_on_shared_machine(call, tracee, view_)) return *std::move(answer);
  if (auto reopened = streams_.reopen(call, tracee)) return *std::move(reopened);
  if (call.action == FileAction::read) {
    auto refusal = check_read(call, tracee);
    if (!refusal) return CallResponse::proceed();
    record(*std::move(refusal));
    return CallResponse::refuse(EACCES);
  }
  if (auto refusal = check_change(call)) return refuse_change(*std::move(refusal), tracee);
  if (const Status allowed = last_word(call); !allowed) return CallResponse::refuse(allowed.error().code);
  if (call.action == FileAction::rename || call.action == FileAction::swap)
    second_look_.follow(call.from, call.path);
  if (call.action == FileAction::swap) second_look_.follow(call.path, call.from);
  if (auto done = granted_.change(call, tracee)) return *std::move(done);
  note_wall_ahead(call);
  // Every bash opens /dev/tty, and most commands do nothing else that needs a second look.
  if (call.path != "/dev/tty" || call.open_flags & (O_CREAT | O_TRUNC) || !refusals_.empty())
    second_look_.note_call();
  return CallResponse::proceed();
}

CallResponse FileGuard::refuse_change(Refusal refusal, const Tracee& tracee) {
  // git would carry on, exit 0, and later record the stale file as a change.
  if (refusal.why != Why::git_setting && !contains(refusal.path, "/.git/") &&
      walls_.is_in_workspace(refusal.path) && file_name(tracee.program()) == "git" && tracee.confirm())
    ::kill(tracee.thread(), SIGTERM);
  if (refusal.why == Why::protected_path || refusal.why == Why::edit_rule) second_look_.note_refusal();
  record(std::move(refusal));
  return CallResponse::refuse(EACCES);
}

bool FileGuard::is_trusted_git(const Tracee& tracee) const {
  const std::string program = tracee.program();
  return file_name(program) == "git" && !is_open_for_writing(program);
}

std::optional<Refusal> FileGuard::check_read(const FileCall& call, const Tracee& tracee) const {
  if (!any_covers(walls_.unreadable, call.path)) return std::nullopt;
  // The view has nothing below a masked folder.
  if (!entry_info(call.path.substr(1), view_.root.get()) &&
      !(is_within(call.path, walls_.workspace) && entry_info(call.path)))
    return std::nullopt;
  // Refused, git would take the file for changed. It learns nothing that its own objects do not hold.
  if (is_trusted_git(tracee) && is_unchanged_(call.path)) return std::nullopt;
  return Refusal{Why::read_rule, call.path, std::string{file_name(tracee.program())}};
}

// The kernel would let these through, into the private home, where the person would never find them.
std::optional<Refusal> FileGuard::check_shut(const FileCall& call) {
  // A stream that the command was given may be one of the person's files.
  if (call.action == FileAction::read || call.action == FileAction::overwrite || call.descriptor >= 0)
    return std::nullopt;
  const bool only_links = call.action == FileAction::link;
  for (const std::string* path : {&call.path, &call.from}) {
    const std::string theirs = walls_.shut_path(*path);
    if (theirs.empty() || (only_links && path == &call.from) || granted_.admit(call, theirs)) continue;
    const std::string own = walls_.outside_path(*path);
    const bool exists = entry_info(own).has_value();
    const bool goes = call.action == FileAction::remove || path == &call.from;
    const bool makes = !goes && call.action != FileAction::change_mode &&
                       (call.action != FileAction::write || call.open_flags & O_CREAT);
    // The kernel's own answer to these is true: it is there already, or there is no such thing.
    if (exists && makes && needs_free_name(call)) return std::nullopt;
    const auto has_parent = [](const std::string& one) { return is_folder(std::string{parent_path(one)}); };
    if (!exists &&
        (makes ? !has_parent(theirs) && !has_parent(own) && !is_behind_stand_in(own) : !entry_info(theirs)))
      continue;
    // What an earlier version let commands leave here can still be taken away.
    if (goes && exists && !is_placeholder_entry(own) && read_link(own) != theirs) continue;
    return Refusal{Why::outside, theirs};
  }
  return std::nullopt;
}

// An empty folder plants nothing. But in the place of a settings file, it stops the program that reads them.
std::optional<Refusal> FileGuard::check_new_folder(const std::string& path) const {
  const std::string_view name = file_name(path);
  const bool is_gits = name == "commondir" || name == "config.worktree";
  if (!is_gits && !name.ends_with(".yaml") && !contains(name, ".json")) return std::nullopt;
  if (!is_persons_and_open(path) || undo::look_at(path)) return std::nullopt;
  if (is_gits && git_file_kind(path, view_.confinement) != GitFile::other)
    return Refusal{Why::protected_path, path};
  return check_entry(path, Change::appears, false);
}

// No command can start unless gatesh can look into these, and so none could repair the mode.
std::optional<Refusal> FileGuard::check_new_mode(const FileCall& call) const {
  constexpr mode_t kToLook = S_IRUSR | S_IXUSR;
  if (!grant_.opening_for(call.path).empty() && !is_open_for_writing(call.path))
    return Refusal{Why::outside, call.path};
  if ((call.mode & kToLook) == kToLook || !is_persons_and_open(call.path)) return std::nullopt;
  const auto needs_it = [&call](const Mount& mount) { return is_within(mount.target, call.path); };
  if (!is_folder(call.path) || std::ranges::none_of(view_.plan.mounts, needs_it)) return std::nullopt;
  return Refusal{Why::locks_out, call.path};
}

std::optional<Refusal> FileGuard::check_change(const FileCall& call) {
  const bool moves = call.action == FileAction::rename || call.action == FileAction::swap;
  const bool is_removal = call.action == FileAction::remove;
  // A symlink in a folder's place brings contents along as a moved folder does.
  if (auto refusal = check_entry(call.path, is_removal ? Change::goes : Change::appears,
                                 moves || call.action == FileAction::make))
    return refusal;
  // A second name would be a way round the first one's guard.
  if (auto refusal =
          check_entry(call.from, call.action == FileAction::rename ? Change::goes : Change::appears, moves))
    return refusal;
  return is_removal || is_gits_symlink_trial(call) ? std::nullopt : check_git_file(call);
}

std::optional<Refusal> FileGuard::check_entry(const std::string& path, Change change,
                                              bool carries_contents) const {
  if (path.empty()) return std::nullopt;
  const auto hits = [&](const std::vector<PathPattern>& patterns) {
    return any_covers(patterns, path) || (carries_contents && any_passes_through(patterns, path));
  };
  if (hits(walls_.unreadable)) return Refusal{Why::read_rule, path};
  if (hits(walls_.unwritable)) return Refusal{Why::edit_rule, path};
  if (granted_.holds(path)) return std::nullopt;

  for (const std::string& store : view_.plan.absent_stores)
    if (is_within(path, store) || (carries_contents && is_within(store, path)))
      return Refusal{Why::protected_path, path};

  // Away from the home folder and the workspace, the folder around a new granted path is mounted whole.
  const auto is_opened_around = [&path](const Mount& mount) {
    return mount.is_granted && mount.kind == Mount::Kind::write && is_within(path, mount.target);
  };
  if (!grant_.write.empty() && !is_within_any(path, walls_.write) && !walls_.is_private(path) &&
      std::ranges::any_of(view_.plan.mounts, is_opened_around))
    return Refusal{Why::outside, path};

  const std::string& top = walls_.top_of(path);
  // Removing a nested repository plants nothing.
  const bool is_nested_git = !top.empty() && contains(concat(relative_to(path, top), '/'), "/.git/");
  if (change == Change::goes && is_nested_git) return std::nullopt;
  const bool leads_there = carries_contents && file_name(path) != ".git" &&
                           !contains(path, "/.git/modules/") && any_passes_through(walls_.protect, path);
  const bool is_own_git_folder =
      carries_contents && path == top + "/.git" && view_.confinement.is_repository(top);
  if (walls_.is_protected(path) || leads_there || is_own_git_folder)
    return Refusal{Why::protected_path, path};
  return std::nullopt;
}

std::optional<Refusal> FileGuard::check_git_file(const FileCall& call) {
  const Confinement& confinement = view_.confinement;
  if (is_within_any(call.path, grant_.write) && file_name(call.path) != ".git") return std::nullopt;
  const bool is_rename = call.action == FileAction::rename;
  if (!is_rename && !call.from.empty() && git_file_kind(call.from, confinement) != GitFile::other)
    return Refusal{Why::protected_path, call.from};
  const bool is_git_file = git_file_kind(call.path, confinement) != GitFile::other;
  // We look at nothing that the command could not change itself. The kernel refuses the rest.
  if ((!is_git_file && !is_place_of_git_folder(call.path, confinement)) || !is_persons_and_open(call.path))
    return std::nullopt;

  Refusal refusal{Why::protected_path, call.path};
  const int root = view_.root.get();
  const auto draft = is_persons_and_open(call.from) ? open_within(root, call.from, O_PATH) : Error{};
  const auto source = draft ? entry_info("", draft->get()) : std::nullopt;
  const bool brings_folder = call.action == FileAction::make || (source && !S_ISREG(source->st_mode));
  if (brings_folder && is_place_of_git_folder(call.path, confinement)) return refusal;
  if (!is_git_file) return std::nullopt;

  Result<std::string> before = read_within(root, call.path);
  if (is_rename && source && S_ISREG(source->st_mode)) {
    // Through a second name or an open descriptor, it could be changed once it has passed.
    const auto file = open_file(descriptor_path(draft->get()), O_RDONLY | O_NONBLOCK);
    if (!file || source->st_nlink > 1 || undo::writers_of(file->get()) == undo::Writers::some) return refusal;
    const auto text = read_all(file->get(), kLargestGitFile);
    const auto danger =
        text ? find_git_danger(call.path, *text, before ? *before : "", confinement) : "unreadable settings";
    if (danger) return Refusal{Why::git_setting, call.path, *danger};
  } else {
    // What is written in place cannot be seen beforehand. That is put up with only for new repositories.
    const bool is_new =
        before ? before->empty() || file_name(call.path) == ".git" : before.error().code == ENOENT;
    const bool is_workspaces = std::ranges::any_of(
        confinement.repositories(),
        [&call](const GitFolders& git) { return is_one_of(parent_path(call.path), {git.own, git.common}); });
    if (call.action != FileAction::write || !is_new || is_workspaces) return refusal;
  }
  second_look_.expect(call.path, is_rename ? call.from : call.path, std::move(before).value_or(""));
  return std::nullopt;
}

bool FileGuard::is_persons_and_open(const std::string& path) const {
  return is_within_any(path, walls_.write) || granted_.holds(path);
}

bool FileGuard::is_open_for_writing(const std::string& path) const {
  return is_persons_and_open(path) || walls_.is_private(path) || is_within(path, "/var/tmp") ||
         is_within(path, "/dev") || is_within(path, "/proc");
}

// The kernel will refuse these by itself, but its error does not say why.
void FileGuard::note_wall_ahead(const FileCall& call) {
  const std::string& path = call.path;
  if (path.empty() || refusals_.size() >= kMaxRefusals || contains(path, "/__pycache__/")) return;
  const bool is_outside = !is_open_for_writing(path);
  const bool is_stand_in = std::ranges::count(view_.confinement.stand_ins, path, &StandInFile::path) > 0;
  if (is_outside || (is_stand_in && !has(grant_.write, path))) record({Why::outside, path});
}

void FileGuard::record(Refusal refusal) {
  if (refusals_.size() < kMaxRefusals && std::ranges::count(refusals_, refusal.path, &Refusal::path) == 0)
    refusals_.push_back(std::move(refusal));
}

void FileGuard::check_afterwards(bool has_jobs) {
  std::ranges::move(second_look_.look(), std::back_inserter(refusals_));
  std::ranges::move(granted_.deliver(has_jobs), std::back_inserter(refusals_));
}

}  // namespace gatesh::sandbox
