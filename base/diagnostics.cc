#include "base/diagnostics.h"

#include <spdlog/details/null_mutex.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/base_sink.h>
#include <sys/utsname.h>

#include <atomic>
#include <cerrno>
#include <mutex>

#include "base/files.h"
#include "base/secrets/secrets.h"

namespace gatesh::diagnostics {
namespace {

// Somebody will forget to switch it off.
constexpr off_t kLargestLog = 16 * kMebibyte;
// Clear of the numbers that a shell's redirections use.
constexpr int kLowestLogDescriptor = 100;

// The descriptor keeps its number for good, so that no thread can write to one that has been closed.
std::atomic<int> log_file = -1;
// The process for which the log is on, or 0.
std::atomic<pid_t> log_writer = 0;

// Many processes append to the file, so a line must be one write. spdlog's file sinks go through stdio.
class AppendingSink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
  void sink_it_(const spdlog::details::log_msg& message) override {
    spdlog::memory_buf_t line;
    formatter_->format(message, line);
    const auto info = entry_info("", log_file);
    if (info && info->st_nlink > 0 && info->st_size < kLargestLog)
      std::ignore = write_all(log_file, {line.data(), line.size()});
  }
  void flush_() override {}
};

bool take_log_file(int file) {
  const auto info = file < 0 ? std::nullopt : entry_info("", file);
  if (!info || !S_ISREG(info->st_mode)) return false;
  static std::mutex mutex;
  const std::scoped_lock lock{mutex};
  if (log_file >= 0) return ::dup3(file, log_file, O_CLOEXEC) >= 0;
  log_file = ::fcntl(file, F_DUPFD_CLOEXEC, kLowestLogDescriptor);
  return log_file >= 0;
}

}  // namespace

void follow(const std::string& state_folder) {
  const std::string path = state_folder + "/debug.log";
  adopt(UniqueFd{::open(path.c_str(), O_WRONLY | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)}.get());
}

int descriptor() { return log_writer != 0 && log_writer == ::getpid() ? log_file.load() : -1; }

void adopt(int file) {
  const pid_t writer = take_log_file(file) ? ::getpid() : 0;
  utsname system{};
  if (log_writer.exchange(writer) != writer && ::uname(&system) == 0)
    note("version " GATESH_VERSION ", Linux ", system.release, ' ', system.machine, ", user ", ::geteuid());
}

void write_line(std::string_view text) {
  const int callers_error = errno;
  spdlog::logger logger{program_invocation_short_name, std::make_shared<AppendingSink>()};
  logger.set_pattern("%Y-%m-%dT%H:%M:%S.%fZ %n[%P] %v", spdlog::pattern_time_type::utc);
  logger.log(spdlog::level::info, spdlog::string_view_t{printable(mask_secrets(text))});
  errno = callers_error;
}

}  // namespace gatesh::diagnostics
