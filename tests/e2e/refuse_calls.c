// The interpreter of a two-line script, whose second line is `PROGRAM CALL...`. It runs the program, under
// the script's name, with those system calls refused, as a container or an older kernel would.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <linux/netlink.h>
#include <sched.h>
#include <seccomp.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

int main(int count, char** words) {
  char program[4096];
  char call[64];
  FILE* script = count > 1 ? fopen(words[1], "re") : NULL;
  if (!script || fscanf(script, "%*[^\n] %4095s", program) != 1) return 99;
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  int takes_listener = 0;
  while (fscanf(script, "%63s", call) == 1) {
    const int is_absent = !strcmp(call, "clone3") || !strncmp(call, "landlock", 8);
    if (!strcmp(call, "new-namespaces"))
      seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(clone), 1,
                       SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_NEWUSER, CLONE_NEWUSER));
    else if (!strcmp(call, "loopback"))
      seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPERM), SCMP_SYS(ioctl), 1, SCMP_A1(SCMP_CMP_EQ, SIOCSIFFLAGS));
    else if (!strcmp(call, "socket-diagnostics"))
      seccomp_rule_add(filter, SCMP_ACT_ERRNO(EPROTONOSUPPORT), SCMP_SYS(socket), 2,
                       SCMP_A0(SCMP_CMP_EQ, AF_NETLINK), SCMP_A2(SCMP_CMP_EQ, NETLINK_SOCK_DIAG));
    else if (!strcmp(call, "new-listeners"))
      takes_listener = !seccomp_rule_add(filter, SCMP_ACT_NOTIFY, SCMP_SYS(acct), 0);
    else if (seccomp_rule_add(filter, SCMP_ACT_ERRNO(is_absent ? ENOSYS : EPERM),
                              seccomp_syscall_resolve_name(call), 0))
      return 98;
  }
  fclose(script);
  if (seccomp_load(filter) != 0) return 97;
  if (takes_listener) fcntl(seccomp_notify_fd(filter), F_SETFD, 0);
  execv(program, words + 1);
  return 96;
}
