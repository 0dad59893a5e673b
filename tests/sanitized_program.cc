// Linked into each program of a sanitized build: see base/sanitizers.h.
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/sanitizers.h"

// Compiled in, since the environment is emptied. A confined process can start no symbolizer, and cannot trace
// itself to look for leaks. GATESH_ON_FAULT is 2 if the program may not replace the handlers, and else 1.
#define GATESH_SANITIZER_OPTIONS                                                               \
  "symbolize=0:detect_leaks=0:print_stacktrace=1:halt_on_error=1:handle_segv=" GATESH_ON_FAULT \
  ":handle_sigbus=" GATESH_ON_FAULT ":handle_sigill=" GATESH_ON_FAULT ":handle_abort=" GATESH_ON_FAULT

#ifdef __clang__
#define GATESH_UNCHECKED [[clang::disable_sanitizer_instrumentation]]
#else
#define GATESH_UNCHECKED [[gnu::no_sanitize("address", "thread", "undefined")]]
#endif

namespace {

struct Reports {
  unsigned length;
  char text[(1 << 20) - sizeof length];
}* reports = nullptr;

[[gnu::constructor(101)]] void map_reports() {
  const int file =
      GATESH_IS_JUDGE ? gatesh::kJudgesReportsDescriptor : ::open(gatesh::kSanitizerReports, O_RDWR);
  void* mapped = ::mmap(nullptr, sizeof(Reports), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (mapped == MAP_FAILED) return;
  reports = static_cast<Reports*>(mapped);
  ::close(file);
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the runtimes look for these
// names.
extern "C" {

GATESH_UNCHECKED const char* __asan_default_options() { return GATESH_SANITIZER_OPTIONS; }
GATESH_UNCHECKED const char* __ubsan_default_options() { return GATESH_SANITIZER_OPTIONS; }
GATESH_UNCHECKED const char* __tsan_default_options() { return GATESH_SANITIZER_OPTIONS; }

// Gets all that a runtime prints, with its locks held, so it calls nothing.
GATESH_UNCHECKED void __sanitizer_on_print(const char* text) {
  unsigned size = 0;
  while (text[size] != '\0') ++size;
  if (!reports) return;
  unsigned at = __atomic_fetch_add(&reports->length, size, __ATOMIC_RELAXED);
  while (*text != '\0' && at < sizeof reports->text) reports->text[at++] = *text++;
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
