#include "sandbox/guard/shared_machine.h"

#include <climits>

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/kernel/processes.h"

namespace gatesh::sandbox {
namespace {

bool descends_from(pid_t process, pid_t ancestor) {
  while (process > 1 && process != ancestor) process = status_number(process, "PPid");
  return process == ancestor;
}

// A group cannot span sessions, and each command starts one of its own, so one member speaks for all.
bool may_signal(pid_t target, pid_t init) {
  if (target == 0) return true;
  if (target > 0) return target != init && descends_from(target, init);
  return target != -1 && target != INT_MIN && std::ranges::any_of(descendants_of(init), [&](pid_t process) {
           return ::getpgid(process) == -target && ::getsid(process) != ::getsid(init);
         });
}

// `target` is as for kill.
CallResponse check_target(uint64_t target, pid_t init) {
  return may_signal(static_cast<pid_t>(target), init) ? CallResponse::proceed() : CallResponse::refuse(ESRCH);
}

// setpriority and ioprio_set take a process, a group or all of a user's, numbered in that order.
CallResponse check_priority_target(uint64_t kind, uint64_t number, pid_t init) {
  const auto target = static_cast<pid_t>(number);
  return kind > 1 || target < 0 ? CallResponse::refuse(EPERM)
                                : check_target(kind == 0 ? target : -target, init);
}

struct AttributeChange {
  uint64_t path;
  std::optional<uint64_t> mode;  // if that is what changes, the file guard has a say too
  int folder = AT_FDCWD;
  LastLink last_link = LastLink::follow;
};

// Landlock has no say in modes, nor in extended attributes, of which an access list is one.
std::optional<CallResponse> check_attribute_change(const AttributeChange& change, const Tracee& tracee,
                                                   const View& view) {
  const auto path = tracee.read_text(change.path, PATH_MAX);
  const auto target = path ? tracee.resolve(change.folder, *path, change.last_link) : path.error();
  if (!target) return CallResponse::refuse(target.error().code);
  const auto holds_it = [&target](const Mount& mount) {
    return mount.kind == Mount::Kind::write && is_within(target->path, mount.source);
  };
  // `git init --shared` opens each of a new repository's folders to the group.
  const Walls& walls = view.confinement.walls;
  const bool shares_nested_hooks =
      target->path.ends_with("/.git/hooks") && (change.mode.value_or(0) & S_IRWXU) == S_IRWXU &&
      walls.is_in_workspace(target->path) && !is_within(target->path, walls.top_of(target->path) + "/.git");
  const bool is_allowed = (std::ranges::any_of(view.plan.mounts, holds_it) ||
                           !view.confinement.grant.opening_for(target->path).empty()) &&
                          (shares_nested_hooks || !walls.is_protected(target->path));
  if (!is_allowed) return CallResponse::refuse(EPERM);
  return change.mode ? std::nullopt : std::optional{CallResponse::proceed()};
}

// The C library's tmpfile() knows no folder but /tmp, and a file with no name may as well be elsewhere.
std::optional<CallResponse> open_nameless_file(uint64_t folder, int flags, const Tracee& tracee,
                                               const View& view) {
  if ((flags & O_TMPFILE) != O_TMPFILE || tracee.read_text(folder, PATH_MAX).value_or("") != "/tmp")
    return std::nullopt;
  auto file = open_file(view.confinement.walls.private_tmp,
                        flags & (O_TMPFILE | O_ACCMODE | O_EXCL | O_APPEND), 0600);
  return file ? CallResponse::opened(*std::move(file), flags & O_CLOEXEC)
              : CallResponse::refuse(file.error().code);
}

bool holds_master_of(pid_t process, std::string_view number) {
  const std::string folder = concat("/proc/", process, "/fdinfo/");
  return std::ranges::any_of(list_folder(folder).value_or({}), [&](const std::string& name) {
    return field_of(read_file(folder + name).value_or(""), "tty-index") == number;
  });
}

// For a tracee that made the terminal or is controlled by it.
std::optional<CallResponse> open_own_terminal(const FileCall& call, const Tracee& tracee) {
  if (call.action != FileAction::write || parent_path(call.path) != "/dev/pts") return std::nullopt;
  const auto info = entry_info(call.path);
  if (!info || file_name(call.path) == "ptmx") return std::nullopt;
  const bool controls_it = stat_field(tracee.thread(), StatField::terminal) == info->st_rdev;
  const auto parent = static_cast<pid_t>(stat_field(tracee.thread(), StatField::parent));
  if (!controls_it && !holds_master_of(tracee.thread(), file_name(call.path)) &&
      !holds_master_of(parent, file_name(call.path)))
    return std::nullopt;
  if (!tracee.confirm()) return std::nullopt;
  auto terminal = open_file(call.path, call.open_flags & (O_ACCMODE | O_NONBLOCK));
  if (!terminal) return CallResponse::refuse(terminal.error().code);
  return CallResponse::opened(*std::move(terminal), call.open_flags & O_CLOEXEC);
}

}  // namespace

std::optional<CallResponse> check_on_shared_machine(const Notification& notification, const Tracee& tracee,
                                                    const View& view, pid_t init) {
  if (!view.tier->shares_machine()) return std::nullopt;
  const auto [a, b, c, d, e, f] = notification.arguments;
  switch (notification.call) {
    case WatchedCall::kill:
    case WatchedCall::tkill:
    case WatchedCall::tgkill:
    case WatchedCall::rt_sigqueueinfo:
    case WatchedCall::rt_tgsigqueueinfo:
    case WatchedCall::prlimit64:
    case WatchedCall::sched_setaffinity:
    case WatchedCall::sched_setscheduler:
    case WatchedCall::sched_setparam:
    case WatchedCall::sched_setattr: return check_target(a, init);
    case WatchedCall::fcntl:
    case WatchedCall::fcntl64:
      return static_cast<int>(b) == F_SETOWN ? std::optional{check_target(c, init)} : std::nullopt;
    case WatchedCall::setpriority: return check_priority_target(a, b, init);
    case WatchedCall::ioprio_set: return check_priority_target(a - 1, b, init);
    case WatchedCall::chmod: return check_attribute_change({a, b}, tracee, view);
    case WatchedCall::fchmodat: return check_attribute_change({b, c, static_cast<int>(a)}, tracee, view);
    case WatchedCall::setxattr:
    case WatchedCall::removexattr: return check_attribute_change({a}, tracee, view);
    case WatchedCall::lsetxattr:
    case WatchedCall::lremovexattr:
      return check_attribute_change({.path = a, .last_link = LastLink::keep}, tracee, view);
    case WatchedCall::open: return open_nameless_file(a, static_cast<int>(b), tracee, view);
    case WatchedCall::openat: return open_nameless_file(b, static_cast<int>(c), tracee, view);
    default: return std::nullopt;
  }
}

std::optional<CallResponse> check_on_shared_machine(const FileCall& call, const Tracee& tracee,
                                                    const View& view) {
  if (!view.tier->shares_machine()) return std::nullopt;
  // As between mounts: `mv` then copies and deletes, and undo can keep what it deletes.
  const Walls& walls = view.confinement.walls;
  if (!call.from.empty() && walls.is_private(call.from) != walls.is_private(call.path))
    return CallResponse::refuse(EXDEV);
  return open_own_terminal(call, tracee);
}

}  // namespace gatesh::sandbox
