// A supervisor's way into the audit log, by which no command goes unlogged.
//
// A command's line is written when it ends, and a crash or a full disk could prevent that. So a first version
// goes into a file under pending-1/ before the command starts, and is wiped once the log has the line. The
// supervisor holds that file's lock, and whoever finds such a file unlocked logs what is left in it. The
// files are used again, and their space is set aside, so an agent can still clear up a disk that it has
// filled.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "base/fd.h"
#include "runner/records/audit/log.h"

namespace gatesh {

// Safe to use from several threads.
class PendingLog {
 public:
  // Stands for one command's first version.
  struct Ticket {
    off_t place = 0;
    std::string opening;
  };

  // Logs what earlier supervisors left, too.
  static Result<std::unique_ptr<PendingLog>> open(const std::string& state_folder);
  // Only that. What cannot be logged now is left for the next try.
  static void recover(const std::string& state_folder);

  PendingLog(const std::string& state_folder, std::string path, UniqueFd file);

  // False once its file has been deleted, where nobody would find what a crash left.
  [[nodiscard]] bool is_in_place() const;

  // One write. If it fails, the command must not run.
  Result<Ticket> begin(const AuditRecord& record);
  // Only the record's outcome may have changed. After an error, the line is logged as soon as it can be.
  // `then` is told the result before the first version is wiped, so that nobody waits for that.
  void finish(const Ticket& ticket, const AuditRecord& record,
              const std::function<void(const Status&)>& then);

  // For a record that is whole from the start. It succeeds if the line is logged, or sure to be later.
  Status append(const AuditRecord& record);

 private:
  struct Slot {
    size_t size = 0;
    std::optional<AuditRecord> overdue;
  };
  using Slots = std::map<off_t, Slot>;

  static Result<std::unique_ptr<PendingLog>> adopt(const std::string& state_folder, std::string path);
  Result<off_t> store(std::string line, const Strings& syslog);
  Status store_overdue(AuditRecord record);
  Slots::iterator wipe(Slots::iterator slot);
  Status log_overdue();

  AuditLog log_;
  std::string path_;
  UniqueFd file_;
  std::mutex mutex_;
  Slots slots_;
  // Why the log could not be written, for as long as lines are overdue.
  Status last_try_;
};

}  // namespace gatesh
