#include "sandbox/limits/watchdog.h"

#include <sys/sysinfo.h>
#include <sys/wait.h>

#include <csignal>

#include "base/files.h"
#include "sandbox/kernel/processes.h"

namespace gatesh::sandbox {
namespace {

// The fastest that a runaway command grows, for each processor and millisecond.
constexpr uint64_t kBytesPerMillisecond = 3 * kMebibyte;
constexpr uint64_t kProcessesPerMillisecond = 8;

std::string size_text(uint64_t bytes) {
  if (bytes % 1'000'000 == 0) return concat(bytes / 1'000'000, " MB");
  return bytes < kMebibyte ? concat(bytes, " bytes") : concat(bytes / kMebibyte, " MiB");
}

std::string how_to_raise(std::string_view key) {
  return concat(" The person can raise `limits.", key, "` in gatesh's config.yaml.");
}

uint64_t number_in(const std::string& text) { return std::strtoull(text.c_str(), nullptr, 10); }

struct Usage {
  uint64_t threads = 0;
  uint64_t memory = 0;  // counts what forks share once for each
};

Usage usage_of(const std::vector<pid_t>& processes) {
  Usage usage;
  for (const pid_t process : processes) {
    const std::string status = read_file(concat("/proc/", process, "/status")).value_or("");
    usage.threads += number_in(field_of(status, "Threads"));
    usage.memory += 1024 * (number_in(field_of(status, "RssAnon")) + number_in(field_of(status, "RssShmem")));
  }
  return usage;
}

// Exact, but it walks the page tables.
uint64_t unshared_memory_of(const std::vector<pid_t>& processes) {
  uint64_t bytes = 0;
  for (const pid_t process : processes) {
    const auto totals = read_file(concat("/proc/", process, "/smaps_rollup"));
    bytes +=
        totals ? 1024 * (number_in(field_of(*totals, "Pss_Anon")) + number_in(field_of(*totals, "Pss_Shmem")))
               : usage_of({process}).memory;
  }
  return bytes;
}

}  // namespace

Limits default_limits() {
  static const Limits defaults = [] {
    struct sysinfo machine{};
    ::sysinfo(&machine);
    const uint64_t memory =
        std::min<uint64_t>(uint64_t{machine.totalram} * machine.mem_unit, own_memory_limit());
    return Limits{.memory = memory / kMebibyte * 85 / 100 * kMebibyte,
                  .processes = std::max(4096, 256 * ::get_nprocs())};
  }();
  return defaults;
}

std::string Watchdog::passed_processes() const {
  return concat("the command reached its limit of ", *limits_.processes, " processes, and was stopped.",
                how_to_raise("processes"));
}

std::string Watchdog::passed_memory() const {
  return concat("the command reached its memory limit of ", size_text(*limits_.memory), ", and was stopped.",
                how_to_raise("memory"));
}

std::optional<std::string> Watchdog::look() {
  const Clock::time_point began = Clock::now();
  next_look_ = began + std::chrono::milliseconds{100};
  limits_ = limits_.or_else(default_limits());
  const uint64_t most_memory = *limits_.memory;
  const uint64_t most_processes = *limits_.processes;
  const std::vector<pid_t> processes = job_.processes(most_processes + 1);
  if (processes.size() > most_processes || (cgroup_ && cgroup_->refused_a_process()))
    return passed_processes();
  Usage usage = usage_of(processes);
  if (usage.threads > most_processes) return passed_processes();
  if (usage.memory > most_memory) usage.memory = unshared_memory_of(processes);
  if (usage.memory > most_memory || (cgroup_ && cgroup_->ran_out_of_memory())) return passed_memory();

  // Joining a cgroup takes milliseconds, so only a command that has grown large pays for it.
  const bool is_large = usage.memory > most_memory / 4 || usage.threads > most_processes / 8;
  if (is_large && !std::exchange(has_sought_cgroup_, true))
    cgroup_ = Cgroup::make(limits_, job_.first_process());
  if (cgroup_) cgroup_->take(processes);

  const uint64_t headroom = std::min((most_memory - usage.memory) / kBytesPerMillisecond,
                                     (most_processes - usage.threads) / kProcessesPerMillisecond);
  static const int processors = ::get_nprocs();
  const std::chrono::milliseconds pause{std::clamp<uint64_t>(headroom / processors, 20, 1000)};
  // However many processes there are, looking takes no more than a fiftieth of a processor.
  const Clock::duration fair_pause =
      std::min<Clock::duration>(50 * (Clock::now() - began), std::chrono::seconds{1});
  next_look_ = Clock::now() + std::max<Clock::duration>(pause, fair_pause);
  return std::nullopt;
}

std::optional<std::string> Watchdog::explain_ending(int wait_status,
                                                    const std::deque<std::string>& written) const {
  const bool has_failed = wait_status != 0;
  if (has_failed && cgroup_ && cgroup_->ran_out_of_memory()) return passed_memory();
  if (has_failed && cgroup_ && cgroup_->refused_a_process()) return passed_processes();
  const int signal = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : WEXITSTATUS(wait_status) - 128;
  // Python, Go and others ignore the signal and get EFBIG, of which only the file's size tells.
  const auto is_at_limit = [&](const std::string& path) {
    const auto info = entry_info(path);
    const uint64_t size = info && S_ISREG(info->st_mode) ? info->st_size : 0;
    return size == *limits_.file_size || (has_failed && size > *limits_.file_size);
  };
  if (limits_.file_size && (signal == SIGXFSZ || std::ranges::any_of(written, is_at_limit)))
    return concat("the command reached its file size limit of ", size_text(*limits_.file_size), '.',
                  how_to_raise("file_size"));
  return std::nullopt;
}

}  // namespace gatesh::sandbox
