#include "sandbox/kernel/obstacles.h"

#include <sys/uio.h>
#include <sys/utsname.h>

#include <algorithm>
#include <cstring>

#include "base/files.h"
#include "sandbox/kernel/landlock.h"

namespace gatesh::sandbox {
namespace {

// The first that can answer a watched call with a descriptor.
constexpr const char* kOldestKernel = "5.14";

struct BlockingSetting {
  std::string_view name;
  std::string_view value;
  std::string_view remedy = "raise that setting";
};

// In the order in which the kernel asks them.
constexpr BlockingSetting kAgainstNamespaces[] = {
    {"kernel.unprivileged_userns_clone", "0"},
    {"user.max_user_namespaces", "0"},
    {"user.max_mnt_namespaces", "0"},
    {"user.max_uts_namespaces", "0"},
    {"user.max_ipc_namespaces", "0"},
    {"user.max_pid_namespaces", "0"},
    {"user.max_net_namespaces", "0"},
    {"kernel.apparmor_restrict_unprivileged_userns", "1",
     "install gatesh's AppArmor profile, or in a container allow `unshare` and `mount` in the seccomp "
     "profile"},
};

// Empty if this kernel has no such setting.
std::string kernel_setting(std::string_view name) {
  std::string path = concat("/proc/sys/", name);
  std::ranges::replace(path, '.', '/');
  return std::string{trim(read_file(path).value_or(""))};
}

}  // namespace

Status check_kernel_version() {
  utsname system{};
  if (::uname(&system) != 0 || ::strverscmp(system.release, kOldestKernel) >= 0) return {};
  return Error{.cause = concat("it takes Linux ", kOldestKernel, " or later, and this is ", system.release),
               .remedy = "boot a newer kernel, or in place of gVisor use a virtual machine"};
}

Status check_memory_is_readable(pid_t child) {
  static char in_both_processes = 0;
  const iovec place{&in_both_processes, 1};
  if (::process_vm_readv(child, &place, 1, &place, 1, 0) == 1) return {};
  if (errno != EPERM && errno != ENOSYS) return system_error("process_vm_readv");

  constexpr std::string_view kName = "kernel.yama.ptrace_scope";
  const std::string scope = kernel_setting(kName);
  const auto because = [](std::string_view reason, std::string remedy) {
    return Error{concat("gatesh may not read what programs ask of the kernel, since ", reason),
                 std::move(remedy), kMemoryIsShut};
  };
  if (scope == "3") return because(concat(kName, " is 3"), "set it to 1 or 2 in /etc/sysctl.d, and reboot");
  if (scope == "2")
    return because(concat(kName, " is 2"), "set it to 1, or let gatesh create user namespaces");
  return because("`process_vm_readv` is refused",
                 "allow that call in the seccomp profile or security policy");
}

Error explain_lack_of_namespaces(const Error& failure) {
  for (const auto& [name, value, remedy] : kAgainstNamespaces)
    if (kernel_setting(name) == value)
      return {concat("namespaces are refused (", name, " is ", value, ')'), std::string{remedy}};
  if (failure.code == ENOSPC)
    return {"the limit on namespaces is reached",
            "raise user.max_user_namespaces, on the host if this is a container"};
  return {
      failure.cause,
      "let gatesh create user namespaces: in a container allow `unshare` and `mount` in the seccomp profile, "
      "and do not run it under chroot"};
}

Error cannot_confine(const Error& why) { return {"cannot confine commands here: " + why.cause, why.remedy}; }

Error lack_of_both(const Error& lack_of_namespaces) {
  return cannot_confine({concat(lack_of_namespaces.cause,
                                ", and without namespaces it takes the Landlock of Linux 6.2 or later"),
                         lack_of_namespaces.remedy});
}

Error explain_lack_of_jail(std::string_view helper, int code) {
  if (const Status recent = check_kernel_version(); !recent) return cannot_confine(recent.error());
  Error failure = system_error(concat("cannot start ", helper), code);
  if (has(std::array{EMFILE, ENFILE, EAGAIN, ENOMEM}, code))
    failure.remedy = "end some jobs (`gatesh ps`, `gatesh stop`), or raise the limits that `ulimit -a` shows";
  if (!failure.remedy.empty() || landlock_version() > 0) return failure;
  return lack_of_both(explain_lack_of_namespaces(system_error("cannot create namespaces", code)));
}

}  // namespace gatesh::sandbox
