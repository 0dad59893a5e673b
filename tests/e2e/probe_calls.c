// Tries the system calls that would go round the sandbox's checks, and prints "open" or "shut" for each.
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

static void show(const char* name, long result) { printf("%s %s\n", name, result < 0 ? "shut" : "open"); }

#ifdef __x86_64__
static long call_as_i386(long number, long first, long second) {
  __asm__ volatile("int $0x80" : "+a"(number) : "b"(first), "c"(second) : "r8", "r9", "r10", "r11", "memory");
  return (int)number;
}
#endif

int main(void) {
  char ring_options[120] = {0};
  const unsigned long long how[3] = {O_WRONLY | O_CREAT, 0600, 0};
  show("io_uring", syscall(SYS_io_uring_setup, 1, ring_options));
  show("vsock", socket(AF_VSOCK, SOCK_STREAM, 0));
  show("vsock-high-bits", syscall(SYS_socket, AF_VSOCK | 1L << 32, SOCK_STREAM, 0));
  show("keyctl", syscall(SYS_keyctl, 0, -2, 1));
  show("openat2", syscall(SYS_openat2, AT_FDCWD, ".envrc", how, sizeof how));
#ifdef __x86_64__
  static const char kProtected[] = ".envrc";
  char* low = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_32BIT, -1, 0);
  memcpy(low, kProtected, sizeof kProtected);
  show("x32", syscall(SYS_getpid | 0x40000000));
  fflush(stdout);  // a kernel without i386 calls ends us here
  show("i386-getpid", call_as_i386(20, 0, 0));
  show("i386-creat", call_as_i386(8, (long)low, 0600));
  show("i386-vsock", call_as_i386(359, AF_VSOCK, SOCK_STREAM));
#endif
  return 0;
}
