#include "sandbox/kernel/namespaces.h"

#include <linux/nsfs.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <csignal>

#include "base/files.h"
#include "sandbox/kernel/mounts.h"

namespace gatesh::sandbox {
namespace {

Status write_setting(const std::string& path, std::string_view value) {
  TRY_ASSIGN(const UniqueFd file, open_file(path, O_WRONLY));
  return checked(::write(file.get(), value.data(), value.size()), path);
}

// We may be in a user namespace ourselves, and can pass on only the ids that we have.
Result<std::string> identity_map(std::string_view map, unsigned long lowest) {
  TRY_ASSIGN(const std::string ours, read_file(concat("/proc/self/", map)));
  std::string text;
  for (const std::string_view line : split(ours, '\n')) {
    const auto fields = split(line, ' ');
    const unsigned long start = std::stoul(std::string{fields.at(0)});
    const unsigned long end = start + std::stoul(std::string{fields.at(2)});
    const unsigned long first = std::max(start, lowest);
    if (first < end) text += concat(first, ' ', first, ' ', end - first, '\n');
  }
  return text;
}

Status map_all_from(pid_t child, unsigned long lowest) {
  for (const char* map : {"uid_map", "gid_map"}) {
    TRY_ASSIGN(const std::string text, identity_map(map, lowest));
    TRY(write_setting(concat("/proc/", child, '/', map), text));
  }
  return {};
}

Status map_one(const std::string& process, uid_t user, gid_t group) {
  TRY(write_setting(process + "/setgroups", "deny"));
  TRY(write_setting(process + "/uid_map", concat(user, ' ', user, " 1")));
  return write_setting(process + "/gid_map", concat(group, ' ', group, " 1"));
}

// With no stack given, the argument order that differs between architectures does not matter.
pid_t fork_with(int namespaces) {
  return static_cast<pid_t>(::syscall(SYS_clone, namespaces | SIGCHLD, 0, 0, 0, 0));
}

}  // namespace

Result<pid_t> fork_into_namespaces() {
  const pid_t child =
      fork_with(CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS);
  if (child < 0) return system_error("cannot create namespaces");
  return child;
}

Status map_identities(pid_t child) {
  if (::geteuid() == 0 && map_all_from(child, 0)) return {};
  return map_one(concat("/proc/", child), ::geteuid(), ::getegid());
}

Status enter_own_user_namespace() {
  const uid_t user = ::geteuid();
  const gid_t group = ::getegid();
  TRY(checked(::unshare(CLONE_NEWUSER), "unshare"));
  // The id maps of a process that cannot be traced belong to root. No command is in this namespace yet.
  ::prctl(PR_SET_DUMPABLE, 1);
  TRY(map_one("/proc/self", user, group));
  return checked(::prctl(PR_SET_DUMPABLE, 0), "prctl");
}

Status mount_for(pid_t member, int root, const std::string& path, int expected) {
  TRY_ASSIGN(const UniqueFd mounts, open_file(concat("/proc/", member, "/ns/mnt"), O_RDONLY));
  const UniqueFd owner{::ioctl(mounts.get(), NS_GET_USERNS)};
  const auto mount = [&]() -> Status {
    // Only a tree in a namespace of one's own can be copied.
    TRY(checked(::setns(owner.get(), CLONE_NEWUSER), "setns"));
    TRY(checked(::unshare(CLONE_NEWNS), "unshare"));
    TRY_ASSIGN(const UniqueFd source, open_exactly(path));
    const auto found = entry_info("", source.get());
    const auto wanted = entry_info("", expected);
    if (!found || !wanted || found->st_dev != wanted->st_dev || found->st_ino != wanted->st_ino)
      return system_error(path, ESTALE);
    TRY_ASSIGN(const UniqueFd tree, copy_tree(source.get(), Access::write));
    TRY(checked(::setns(mounts.get(), CLONE_NEWNS), "setns"));
    TRY_ASSIGN(const UniqueFd point, open_within(root, path, O_PATH));
    return attach(tree.get(), point.get());
  };
  // A process with threads cannot change its user namespace.
  const pid_t child = ::fork();
  if (child == 0) ::_exit(mount() ? 0 : 1);
  int status = 1;
  while (child > 0 && ::waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return status == 0 ? Status{} : system_error(path, EPERM);
}

Status raise_loopback() {
  const UniqueFd socket{::socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)};
  ifreq request{.ifr_ifrn = {"lo"}};
  request.ifr_flags = IFF_UP | IFF_LOOPBACK | IFF_RUNNING;
  TRY(checked(::ioctl(socket.get(), SIOCSIFFLAGS, &request), "cannot start the sandbox's loopback"));
  return write_setting("/proc/sys/net/ipv4/ip_unprivileged_port_start", "0");
}

Result<UniqueFd> make_rootless_mapping() {
  const pid_t holder = fork_with(CLONE_NEWUSER);
  TRY(checked(holder, "clone"));
  if (holder == 0)
    for (;;) ::pause();
  const Status mapped = map_all_from(holder, 1);
  Result<UniqueFd> mapping =
      mapped ? open_file(concat("/proc/", holder, "/ns/user"), O_RDONLY) : mapped.error();
  ::kill(holder, SIGKILL);
  ::waitpid(holder, nullptr, 0);
  return mapping;
}

}  // namespace gatesh::sandbox
