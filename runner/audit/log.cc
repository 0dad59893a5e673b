#include "runner/audit/log.h"

#include <spdlog/common.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/sink.h>
#include <sys/file.h>

#include "base/files.h"
#include "runner/audit/syslog.h"

namespace gatesh {
namespace {

Error audit_failure(const Error& error) {
  return {.cause = "cannot write the audit log: " + error.cause,
          .remedy = "make it writable, free some space, or set XDG_STATE_HOME to another folder",
          .code = error.code};
}

Result<UniqueFd> open_audit_file(const std::string& folder) {
  constexpr int kFlags = O_RDWR | O_APPEND | O_CREAT | O_NONBLOCK;
  auto file = open_file(audit_log_path(folder), kFlags);
  if (file || file.error().code != ENOENT) return file;
  TRY(make_folders(folder));
  return open_file(audit_log_path(folder), kFlags);
}

// A full disk can leave half a line at the end, which must not swallow the next one.
bool ends_mid_line(int fd) {
  const off_t size = ::lseek(fd, 0, SEEK_END);
  char last = '\n';
  return size > 0 && ::pread(fd, &last, 1, size - 1) == 1 && last != '\n';
}

// spdlog's file sinks write through a stdio buffer, which splits a long line into several writes.
class WholeLineSink final : public spdlog::sinks::sink {
 public:
  explicit WholeLineSink(UniqueFd file) : file_{std::move(file)} {}

  void log(const spdlog::details::log_msg& message) override {
    // Without the lock, another process's write in progress would look like a torn line.
    TEMP_FAILURE_RETRY(::flock(file_.get(), LOCK_EX));
    const std::string_view line{message.payload.data(), message.payload.size()};
    status = write_all(file_.get(), concat(ends_mid_line(file_.get()) ? "\n" : "", line, '\n'));
    // Closing is not enough: a child that another thread forked meanwhile shares the lock.
    ::flock(file_.get(), LOCK_UN);
  }
  void flush() override {}
  void set_pattern(const std::string&) override {}
  void set_formatter(std::unique_ptr<spdlog::formatter>) override {}

  Status status = Error{.cause = "the record was not written"};

 private:
  UniqueFd file_;
};

}  // namespace

Result<AuditLog> AuditLog::open(const std::string& state_folder) {
  const auto file = open_audit_file(state_folder);
  if (!file) return audit_failure(file.error());
  AuditLog log;
  log.folder_ = state_folder;
  return log;
}

Status AuditLog::append(const AuditRecord& record) const {
  auto file = open_audit_file(folder_);
  if (!file) return audit_failure(file.error());
  const auto sink = std::make_shared<WholeLineSink>(*std::move(file));
  const std::string line = to_json(record);
  spdlog::logger{"audit", sink}.log(spdlog::level::info, spdlog::string_view_t{line});
  // A collector that is down must not stop the work; `gatesh doctor` tells of it.
  for (const std::string& socket : record.syslog)
    std::ignore = send_to_syslog(socket, line, record.verdict != Decision::allow);
  if (!sink->status) return audit_failure(sink->status.error());
  return {};
}

}  // namespace gatesh
