#include "runner/records/audit/log.h"

#include <spdlog/common.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/sink.h>
#include <sys/file.h>

#include "base/diagnostics.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/state_file.h"
#include "runner/records/audit/parts.h"
#include "runner/records/audit/reader.h"
#include "runner/records/audit/syslog.h"

namespace gatesh {
namespace {

Error audit_failure(Error error) {
  error.cause.insert(0, "cannot write the audit log: ");
  return with_state_remedy(std::move(error));
}

// The log, open and locked. Without the lock, another process's write in progress would look like a torn
// line.
class HeldLog {
 public:
  static Result<HeldLog> take(const std::string& path) {
    TRY_ASSIGN(HeldLog log, open(path));
    if (log.size_ < kAuditPartBytes || !log.is_locked_) return log;
    // Another writer may have rotated it while we waited. A failure to rotate must not cost the line.
    const auto named = entry_info(path);
    if (named && named->st_ino == log.inode_ && !rotate_audit_log(path)) return log;
    if (named && S_ISLNK(named->st_mode)) return log;
    return open(path);
  }

  HeldLog(HeldLog&&) = default;
  // Closing is not enough: a child that another thread forked meanwhile shares the lock.
  ~HeldLog() {
    if (file_) ::flock(file_.get(), LOCK_UN);
  }

  Status write(std::string_view line) const {
    // A crash can leave half a line at the end, which must not swallow this one.
    char last = '\n';
    if (size_ > 0) std::ignore = ::pread(file_.get(), &last, 1, size_ - 1);
    const Status written = write_all(file_.get(), concat(last == '\n' ? "" : "\n", line, '\n'));
    if (written) return {};
    if (is_locked_) std::ignore = ::ftruncate(file_.get(), size_);
    return system_error(path_, written.error().code);
  }

 private:
  HeldLog(std::string_view path, UniqueFd file) : path_{path}, file_{std::move(file)} {}

  static Result<HeldLog> open(const std::string& path) {
    constexpr int kFlags = O_RDWR | O_APPEND | O_CREAT | O_NONBLOCK;
    auto file = open_file(path, kFlags);
    if (!file && file.error().code == ENOENT) {
      TRY(make_folders(std::string{parent_path(path)}));
      file = open_file(path, kFlags);
    }
    if (!file) return file.error();
    HeldLog log{path, *std::move(file)};
    // If its holder has been stopped, the line still goes in whole: it is one write.
    log.is_locked_ = static_cast<bool>(take_lock(log.file_.get(), path, std::chrono::seconds{1}));
    const auto info = entry_info("", log.file_.get());
    // A FIFO or a device would take every line, and keep none.
    if (!info || !S_ISREG(info->st_mode)) return Error{.cause = path + " is not a regular file"};
    log.size_ = info->st_size;
    log.inode_ = info->st_ino;
    return log;
  }

  std::string_view path_;
  UniqueFd file_;
  bool is_locked_ = false;
  off_t size_ = 0;
  ino_t inode_ = 0;
};

// spdlog's file sinks write through a stdio buffer, which splits a long line into several writes.
class WholeLineSink final : public spdlog::sinks::sink {
 public:
  explicit WholeLineSink(HeldLog log) : log_{std::move(log)} {}

  void log(const spdlog::details::log_msg& message) override {
    status = log_.write({message.payload.data(), message.payload.size()});
  }
  void flush() override {}
  void set_pattern(const std::string&) override {}
  void set_formatter(std::unique_ptr<spdlog::formatter>) override {}

  Status status = Error{.cause = "the record was not written"};

 private:
  HeldLog log_;
};

Status write_audit_line(HeldLog log, std::string_view line) {
  const auto sink = std::make_shared<WholeLineSink>(std::move(log));
  spdlog::logger{"audit", sink}.log(spdlog::level::info, spdlog::string_view_t{line});
  return sink->status ? Status{} : audit_failure(sink->status.error());
}

// Once the file's lock has been released, since a collector may be slow.
void send_copies(const AuditRecord& record, std::string_view line) {
  diagnostics::note("command ", record.id, ": ", name_of(record.verdict),
                    record.exit_status ? concat(", status ", *record.exit_status) : "",
                    record.signal ? concat(", signal ", *record.signal) : "");
  if (record.syslog.empty()) return;
  spdlog::logger logger{"gatesh"};
  for (const std::string& socket : record.syslog) logger.sinks().push_back(make_syslog_sink(socket));
  logger.log(record.verdict == Decision::allow ? spdlog::level::info : spdlog::level::warn,
             spdlog::string_view_t{line});
}

bool is_in_audit_log(const AuditRecord& record, const std::string& path) {
  AuditReader reader{path, {.id = record.id, .since = record.time}};
  while (const auto entry = reader.next().value_or({}))
    if (entry->record.is_sequel == record.is_sequel) return true;
  return false;
}

}  // namespace

Status AuditLog::prepare() const {
  const auto log = HeldLog::take(path_);
  return log ? Status{} : audit_failure(log.error());
}

Status AuditLog::append(const AuditRecord& record, std::string_view line) const {
  auto log = HeldLog::take(path_);
  Status written = log ? write_audit_line(*std::move(log), line) : audit_failure(log.error());
  send_copies(record, line);
  return written;
}

Status AuditLog::append_unless_logged(const AuditRecord& record) const {
  auto log = HeldLog::take(path_);
  if (!log) return audit_failure(log.error());
  if (is_in_audit_log(record, path_)) return {};
  const std::string line = to_json(record);
  TRY(write_audit_line(*std::move(log), line));
  send_copies(record, line);
  return {};
}

}  // namespace gatesh
