// What a sandboxed program may ask of the kernel. Runs at build time and writes the filters as C++.
//
// ptrace, personality, chroot and nested namespaces stay open, for gdb, strace and Chromium.

#include <fcntl.h>
#include <linux/seccomp.h>
#include <linux/sockios.h>
#include <netinet/in.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <csignal>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <string_view>
#include <vector>

#include <sched.h>
#include <sstream>
#include "sandbox/kernel/filter.h"

namespace gatesh::sandbox {
namespace {

#define GATESH_NAME(name) #name,
constexpr const char* kWatchedNames[] = {GATESH_WATCHED_CALLS(GATESH_NAME)};
constexpr const char* kSharedMachineNames[] = {GATESH_CALLS_WATCHED_ON_SHARED_MACHINE(GATESH_NAME)};
constexpr const char* kIdNames[] = {GATESH_CALLS_THAT_NAME_IDS(GATESH_NAME)};
#undef GATESH_NAME

// Later calls might change files in ways that nobody watches. x32 calls have a high bit set, so this
// refuses them too.
constexpr unsigned kNewestKnownCall = 462;  // mseal
// By number, which is the same on every architecture: the libseccomp that builds us may not know the name.
constexpr unsigned kFchmodat2 = 452;
constexpr uint32_t kWriteWithoutAppending = 0x20;  // RWF_NOAPPEND
constexpr unsigned kApiWithNotifications = 5;

std::vector<uint32_t> architectures() {
  if (seccomp_arch_native() == SCMP_ARCH_X86_64) return {SCMP_ARCH_X86_64, SCMP_ARCH_X86};
  return {seccomp_arch_native()};
}

void require(bool succeeded, const char* what) {
  if (succeeded) return;
  std::fprintf(stderr, "cannot build the system call filter: %s\n", what);
  std::exit(1);
}

// The kernel ignores the upper half of an int argument, so comparisons must too.
scmp_arg_cmp equals(unsigned argument, uint32_t value) {
  return {argument, SCMP_CMP_MASKED_EQ, UINT32_MAX, value};
}

scmp_arg_cmp has_flag(unsigned argument, uint32_t flag) { return {argument, SCMP_CMP_MASKED_EQ, flag, flag}; }

class FilterBuilder {
 public:
  explicit FilterBuilder(uint32_t by_default = SCMP_ACT_ALLOW,
                         const std::vector<uint32_t>& of = architectures())
      : context_{seccomp_init(by_default)} {
    for (const uint32_t architecture : of) seccomp_arch_add(context_, architecture);
    require(seccomp_attr_set(context_, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_ERRNO(ENOSYS)) == 0, "BADARCH");
    // A search tree. On loading a filter, the kernel runs it for every call's number.
    require(seccomp_attr_set(context_, SCMP_FLTATR_CTL_OPTIMIZE, 2) == 0, "OPTIMIZE");
  }
  ~FilterBuilder() { seccomp_release(context_); }

  void add(uint32_t action, std::initializer_list<const char*> names, std::vector<scmp_arg_cmp> when = {}) {
    for (const char* name : names)
      require(seccomp_rule_add_array(context_, action, seccomp_syscall_resolve_name(name), when.size(),
                                     when.data()) == 0,
              name);
  }

  [[nodiscard]] std::vector<sock_filter> compile() const {
    std::vector<sock_filter> program{
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JGT | BPF_K, kNewestKnownCall, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
        // Programs fall back on the older calls, which are watched.
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, kFchmodat2, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
    };
    const UniqueFd file{::memfd_create("filter", 0)};
    require(seccomp_export_bpf(context_, file.get()) == 0, "export");
    ::lseek(file.get(), 0, SEEK_SET);
    for (sock_filter next{}; ::read(file.get(), &next, sizeof next) == sizeof next;) program.push_back(next);
    return program;
  }

 private:
  scmp_filter_ctx context_;
};

void refuse_ways_out(FilterBuilder& filter) {
  filter.add(SCMP_ACT_ERRNO(EPERM), {"mount",
                                     "umount",
                                     "umount2",
                                     "pivot_root",
                                     "fsopen",
                                     "fspick",
                                     "fsmount",
                                     "move_mount",
                                     "open_tree",
                                     "mount_setattr",
                                     "open_by_handle_at",
                                     "bpf",
                                     "perf_event_open",
                                     "userfaultfd",
                                     "syslog",
                                     "acct",
                                     "quotactl",
                                     "quotactl_fd",
                                     "swapon",
                                     "swapoff",
                                     "reboot",
                                     "kexec_load",
                                     "kexec_file_load",
                                     "init_module",
                                     "finit_module",
                                     "delete_module",
                                     "iopl",
                                     "ioperm",
                                     "uselib"});
  // Programs fall back on ENOSYS. The filter never sees io_uring's operations or socketcall's
  // arguments, and the caller's keyring is inherited across namespaces.
  filter.add(SCMP_ACT_ERRNO(ENOSYS), {"io_uring_setup", "io_uring_enter", "io_uring_register", "socketcall",
                                      "add_key", "request_key", "keyctl"});
  // Input pushed into a terminal would run in whatever reads it next.
  for (const uint32_t request : {TIOCSTI, TIOCLINUX})
    filter.add(SCMP_ACT_ERRNO(EPERM), {"ioctl"}, {equals(1, request)});
  // A newer listener would be asked in our place.
  filter.add(SCMP_ACT_ERRNO(EBUSY), {"seccomp"},
             {equals(0, SECCOMP_SET_MODE_FILTER), has_flag(1, SECCOMP_FILTER_FLAG_NEW_LISTENER)});
  // Network namespaces do not contain vsock, and the rare families are where the kernel's bugs live.
  filter.add(SCMP_ACT_ERRNO(EAFNOSUPPORT), {"socket", "socketpair"}, {{0, SCMP_CMP_GT, AF_NETLINK, 0}});
  for (uint32_t family = AF_INET + 1; family < AF_NETLINK; ++family)
    if (family != AF_INET6)
      filter.add(SCMP_ACT_ERRNO(EAFNOSUPPORT), {"socket", "socketpair"}, {{0, SCMP_CMP_EQ, family, 0}});
  // An ordinary user's supervisor could not read the calls of a process that refuses to be traced. The
  // supervisor marks its own call, for a program that holds a sign-in, in an argument that the kernel
  // ignores.
  filter.add(SCMP_ACT_ERRNO(0), {"prctl"},
             {equals(0, PR_SET_DUMPABLE), equals(1, 0), {2, SCMP_CMP_NE, kInsideQuestion, 0}});
  filter.add(SCMP_ACT_ERRNO(kInsideAnswer), {"prctl"}, {equals(0, kInsideQuestion)});
}

void watch_calls(FilterBuilder& filter, bool reads_too) {
  for (const char* name : kWatchedNames) {
    const std::string_view call = name;
    if (call.starts_with("fcntl")) {
      // The two ways to ask that a descriptor no longer append. Event loops set O_NONBLOCK all the time.
      const scmp_arg_cmp only_writes{2, SCMP_CMP_MASKED_EQ, O_ACCMODE | O_APPEND | O_NONBLOCK, O_WRONLY};
      for (const scmp_arg_cmp flags : {only_writes, equals(2, 0)})
        filter.add(SCMP_ACT_NOTIFY, {name}, {equals(1, F_SETFL), flags});
    } else if (call == "fallocate") {
      for (const uint32_t flag :
           {FALLOC_FL_PUNCH_HOLE, FALLOC_FL_COLLAPSE_RANGE, FALLOC_FL_ZERO_RANGE, FALLOC_FL_INSERT_RANGE})
        filter.add(SCMP_ACT_NOTIFY, {name}, {has_flag(1, flag)});
    } else if (!reads_too && (call == "open" || call == "openat")) {
      for (const uint32_t flag : {O_WRONLY, O_RDWR, O_CREAT, O_TRUNC})
        filter.add(SCMP_ACT_NOTIFY, {name}, {has_flag(call == "open" ? 1 : 2, flag)});
    } else {
      filter.add(SCMP_ACT_NOTIFY, {name});
    }
  }
  // The third way, which kernels before 6.9 refuse likewise.
  filter.add(SCMP_ACT_ERRNO(EOPNOTSUPP), {"pwritev2"}, {has_flag(5, kWriteWithoutAppending)});
}

// Only sockets that can send nothing until `connect` or `listen`, which the supervisor makes for them.
void leave_only_brokered_sockets(FilterBuilder& filter) {
  constexpr uint32_t kTypeBits = 0xf;
  const auto of_type = [](uint32_t type) { return scmp_arg_cmp{1, SCMP_CMP_MASKED_EQ, kTypeBits, type}; };
  for (const uint32_t family : {AF_INET, AF_INET6}) {
    filter.add(SCMP_ACT_NOTIFY, {"socket"}, {equals(0, family), of_type(SOCK_DGRAM)});
    for (const uint32_t type : {SOCK_RAW, SOCK_RDM, SOCK_SEQPACKET, SOCK_DCCP, SOCK_PACKET})
      filter.add(SCMP_ACT_ERRNO(EACCES), {"socket"}, {equals(0, family), of_type(type)});
    filter.add(SCMP_ACT_ERRNO(EPROTONOSUPPORT), {"socket"},
               {equals(0, family), of_type(SOCK_STREAM), {2, SCMP_CMP_GT, IPPROTO_TCP, 0}});
  }
  filter.add(SCMP_ACT_ERRNO(EPROTONOSUPPORT), {"socket"}, {equals(0, AF_NETLINK), {2, SCMP_CMP_NE, 0, 0}});
  // For Unix sockets, raw means datagram.
  for (const uint32_t type : {SOCK_DGRAM, SOCK_RAW})
    filter.add(SCMP_ACT_ERRNO(EACCES), {"socket", "socketpair"}, {equals(0, AF_UNIX), of_type(type)});
  filter.add(SCMP_ACT_ERRNO(EOPNOTSUPP), {"sendto", "sendmmsg"}, {has_flag(3, MSG_FASTOPEN)});
  filter.add(SCMP_ACT_ERRNO(EOPNOTSUPP), {"sendmsg"}, {has_flag(2, MSG_FASTOPEN)});
  const scmp_arg_cmp on_line{0, SCMP_CMP_MASKED_EQ, UINT32_MAX & ~(kLineNumbers - 1U), kFirstLineNumber};
  filter.add(SCMP_ACT_NOTIFY, {"recvfrom", "recvmsg", "getsockname"}, {on_line});
  // glibc gives up on a name server if it cannot ask for these, which our stand-in for UDP does not know.
  filter.add(SCMP_ACT_ERRNO(0), {"setsockopt"}, {equals(1, IPPROTO_IP), equals(2, IP_RECVERR)});
  filter.add(SCMP_ACT_ERRNO(0), {"setsockopt"}, {equals(1, IPPROTO_IPV6), equals(2, IPV6_RECVERR)});
}

// What PID, network and IPC namespaces would have taken care of.
void keep_apart_from_machine(FilterBuilder& filter) {
  const auto is_set = [](unsigned argument) { return scmp_arg_cmp{argument, SCMP_CMP_NE, 0, 0}; };
  filter.add(SCMP_ACT_NOTIFY, {"kill", "tkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo", "ioprio_set",
                               "setxattr", "lsetxattr", "removexattr", "lremovexattr"});
  // Go preempts its threads with SIGURG all the time, and it harms nobody.
  filter.add(SCMP_ACT_NOTIFY, {"tgkill"}, {{2, SCMP_CMP_NE, SIGURG, 0}});
  // A descriptor's owner gets a signal of the program's choice. Only F_SETOWN names it where we can be sure.
  filter.add(SCMP_ACT_NOTIFY, {"fcntl", "fcntl64"}, {equals(1, F_SETOWN)});
  filter.add(SCMP_ACT_ERRNO(EINVAL), {"fcntl", "fcntl64"}, {equals(1, F_SETOWN_EX)});
  for (const uint32_t request : {FIOSETOWN, SIOCSPGRP})
    filter.add(SCMP_ACT_ERRNO(ENOTTY), {"ioctl"}, {equals(1, request)});
  // A limit can end a process as well as a signal can. For all of these, 0 is the caller itself.
  filter.add(SCMP_ACT_NOTIFY, {"prlimit64"}, {is_set(0), is_set(2)});
  filter.add(SCMP_ACT_NOTIFY, {"sched_setaffinity", "sched_setscheduler", "sched_setparam", "sched_setattr"},
             {is_set(0)});
  static_assert(PRIO_PROCESS == 0);
  for (const unsigned argument : {0, 1}) filter.add(SCMP_ACT_NOTIFY, {"setpriority"}, {is_set(argument)});
  filter.add(SCMP_ACT_ERRNO(ENOSYS),
             {"pidfd_send_signal", "ipc", "shmget", "shmat", "shmctl", "semget", "semop", "semctl",
              "semtimedop", "msgget", "msgsnd", "msgrcv", "msgctl", "mq_open", "mq_unlink"});
  leave_only_brokered_sockets(filter);
}

void humour_root(FilterBuilder& filter) {
  // See guard/other_ids.h.
  filter.add(SCMP_ACT_ERRNO(0), {"chown32", "fchown32", "lchown32"});
  filter.add(SCMP_ACT_NOTIFY, {"chown", "fchown", "lchown", "fchownat"});
}

// See guard/other_ids.h.
void watch_ids(FilterBuilder& filter) {
  for (const char* name : kIdNames) {
    // make sets its effective ids, and no others, for each program that it starts.
    if (std::string_view{name}.starts_with("setres"))
      filter.add(SCMP_ACT_NOTIFY, {name}, {{0, SCMP_CMP_LT, UINT32_MAX, 0}});
    else
      filter.add(SCMP_ACT_NOTIFY, {name});
  }
}

void print_instructions(const std::string& name, const std::vector<sock_filter>& program) {
  std::printf("constexpr sock_filter %s[] = {\n", name.c_str());
  for (const sock_filter& step : program)
    std::printf("{%u, %u, %u, %uU},\n", step.code, step.jt, step.jf, step.k);
  std::puts("};");
}

void print_filter(FilterChoice choice) {
  FilterBuilder filter;
  refuse_ways_out(filter);
  watch_calls(filter, choice.watches_reads);
  if (choice.shares_machine) keep_apart_from_machine(filter);
  if (choice.for_root) humour_root(filter);
  if (!choice.for_root && !choice.shares_machine) watch_ids(filter);
  print_instructions("kFilter" + std::to_string(choice.index()), filter.compile());
}

constexpr const char* kCallsInJail =
    "read readv pread64 write writev lseek close close_range dup dup2 dup3 pipe pipe2 poll ppoll recvfrom "
    "recvmsg "
    "sendto sendmsg memfd_create eventfd2 stat fstat lstat newfstatat statx statfs fstatfs access faccessat "
    "faccessat2 "
    "readlink readlinkat getdents64 getcwd chdir fchdir umask fadvise64 brk mmap munmap mremap mprotect "
    "madvise "
    "futex set_tid_address set_robust_list rseq arch_prctl getrandom rt_sigaction rt_sigprocmask "
    "rt_sigreturn "
    "sigaltstack restart_syscall alarm setitimer clock_gettime clock_getres clock_nanosleep nanosleep "
    "gettimeofday time sched_yield sched_getaffinity getrlimit getrusage sysinfo uname getpid getppid gettid "
    "getuid geteuid getgid getegid fork vfork execve wait4 waitid pidfd_open exit exit_group";

// No socket, no signal, no change to a file or to another process. What may be opened is Landlock's business,
// except that its older versions let a file be emptied. Programs fall back on older calls after ENOSYS.
void print_jail_filter() {
  FilterBuilder filter{SCMP_ACT_ERRNO(ENOSYS), {}};
  std::istringstream names{kCallsInJail};
  for (std::string name; names >> name;) filter.add(SCMP_ACT_ALLOW, {name.c_str()});
  const auto lacks = [](unsigned argument, uint32_t flags) {
    return scmp_arg_cmp{argument, SCMP_CMP_MASKED_EQ, flags, 0};
  };
  filter.add(SCMP_ACT_ALLOW, {"open"}, {lacks(1, O_CREAT | O_TRUNC)});
  filter.add(SCMP_ACT_ALLOW, {"openat"}, {lacks(2, O_CREAT | O_TRUNC)});
  for (const uint32_t command : {F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL})
    filter.add(SCMP_ACT_ALLOW, {"fcntl"}, {equals(1, command)});
  filter.add(SCMP_ACT_ALLOW, {"clone"},
             {lacks(0, CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWPID | CLONE_PARENT)});
  filter.add(SCMP_ACT_ALLOW, {"prlimit64"}, {equals(0, 0)});
  filter.add(SCMP_ACT_ALLOW, {"prctl"}, {equals(0, PR_SET_NAME)});
  filter.add(SCMP_ACT_ERRNO(ENOTTY), {"ioctl"});
  print_instructions("kJailFilter", filter.compile());
}

// libseccomp gives i386's socket calls stand-in numbers, though they have had real ones since Linux 4.3.
int real_number(uint32_t architecture, std::string_view name) {
  for (int number = 0; number <= static_cast<int>(kNewestKnownCall); ++number) {
    char* found = seccomp_syscall_resolve_num_arch(architecture, number);
    const bool same = found && name == found;
    std::free(found);
    if (same) return number;
  }
  return -1;
}

void print_call_numbers() {
  std::puts("constexpr CallNumber kCallNumbers[] = {");
  std::vector<const char*> names{std::begin(kWatchedNames), std::end(kWatchedNames)};
  names.insert(names.end(), std::begin(kSharedMachineNames), std::end(kSharedMachineNames));
  names.insert(names.end(), std::begin(kIdNames), std::end(kIdNames));
  for (const uint32_t architecture : architectures())
    for (const char* name : names)
      if (const int number = real_number(architecture, name); number >= 0)
        std::printf("{%uU, %d, WatchedCall::%s},\n", architecture, number, name);
  std::puts("};");
}

}  // namespace
}  // namespace gatesh::sandbox

int main(int count, char** arguments) {
  using namespace gatesh::sandbox;
  require(count == 2 && std::freopen(arguments[1], "w", stdout), "name the file to write");
  // Or libseccomp would ask this kernel what it supports, and the filters are for another.
  require(seccomp_api_set(kApiWithNotifications) == 0, "libseccomp is older than 2.5");
  std::puts("#include \"sandbox/kernel/filter.h\"\nnamespace gatesh::sandbox {");
  for (const bool watches_reads : {false, true})
    for (const bool for_root : {false, true})
      for (const bool shares_machine : {false, true}) print_filter({watches_reads, for_root, shares_machine});
  print_jail_filter();
  print_call_numbers();
  std::puts(R"(std::span<const sock_filter> compiled_filter(size_t index) {
  constexpr std::span<const sock_filter> kAll[] = {kFilter0, kFilter1, kFilter2, kFilter3, kFilter4, kFilter5, kFilter6, kFilter7};
  return kAll[index];
}
std::span<const sock_filter> compiled_jail_filter() { return kJailFilter; }
std::span<const CallNumber> watched_call_numbers() { return kCallNumbers; }
})");
}
