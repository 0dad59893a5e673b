#include "runner/records/audit/pending.h"

#include <sys/file.h>

#include "base/files.h"
#include "base/paths.h"
#include "base/state_file.h"

namespace gatesh {
namespace {

// About a hundred commands.
constexpr off_t kPendingReserve = 64 << 10;
constexpr size_t kLargestPendingFile = 256 * kMebibyte;
constexpr int kMostPendingFiles = 10'000;

// The name carries the format's version. A file holds slots with NULs between them; a slot is a line of the
// log, and then a line for each syslog socket.
std::string pending_folder(const std::string& state_folder) { return state_folder + "/pending-1"; }

Error pending_failure(Error error) {
  error.cause.insert(0, "cannot write the audit log: ");
  return with_state_remedy(std::move(error));
}

std::optional<AuditRecord> parse_slot(std::string_view slot) {
  const auto lines = split(slot, '\n');
  auto record = parse_audit_record(lines.empty() ? "" : lines.front());
  if (!record) return std::nullopt;
  record->syslog.assign(lines.begin() + 1, lines.end());
  return *std::move(record);
}

}  // namespace

PendingLog::PendingLog(const std::string& state_folder, std::string path, UniqueFd file)
    : log_{state_folder}, path_{std::move(path)}, file_{std::move(file)} {}

Result<std::unique_ptr<PendingLog>> PendingLog::adopt(const std::string& state_folder, std::string path) {
  TRY_ASSIGN(UniqueFd file, open_file(path, O_RDWR | O_CREAT | O_NONBLOCK | O_NOFOLLOW));
  TRY(checked(::flock(file.get(), LOCK_EX | LOCK_NB), path));
  TRY_ASSIGN(const std::string bytes, read_file(path, kLargestPendingFile));
  auto pending = std::make_unique<PendingLog>(state_folder, std::move(path), std::move(file));
  for (const std::string_view slot : split(bytes, '\0')) {
    const auto entry =
        pending->slots_.emplace(slot.data() - bytes.data(), Slot{slot.size() + 1, parse_slot(slot)}).first;
    // A slot that is torn was being written, so its command never started.
    if (!entry->second.overdue) pending->wipe(entry);
  }
  pending->last_try_ = pending->log_overdue();
  if (pending->slots_.empty() && std::ssize(bytes) > kPendingReserve)
    std::ignore = ::ftruncate(pending->file_.get(), kPendingReserve);
  if (std::ssize(bytes) < kPendingReserve) ::posix_fallocate(pending->file_.get(), 0, kPendingReserve);
  return pending;
}

void PendingLog::recover(const std::string& state_folder) {
  const std::string folder = pending_folder(state_folder);
  for (const std::string& name : list_folder(folder).value_or({}))
    std::ignore = adopt(state_folder, join_path(folder, name));
}

Result<std::unique_ptr<PendingLog>> PendingLog::open(const std::string& state_folder) {
  TRY(AuditLog{state_folder}.prepare());
  const std::string folder = pending_folder(state_folder);
  if (const Status made = make_folders(folder); !made) return pending_failure(made.error());
  for (int number = 0;; ++number) {
    const std::string path = concat(folder, '/', number);
    auto pending = adopt(state_folder, path);
    if (pending) recover(state_folder);
    if (pending) return pending;
    // One that is in use, or damaged, is passed over.
    if (!entry_info(path) || number == kMostPendingFiles) return pending_failure(pending.error());
  }
}

bool PendingLog::is_in_place() const {
  const auto info = entry_info("", file_.get());
  return info && info->st_nlink > 0;
}

Result<off_t> PendingLog::store(std::string line, const Strings& syslog) {
  for (const std::string& socket : syslog) line += '\n' + socket;
  line += '\0';
  off_t place = 0;
  for (auto next = slots_.begin(); next != slots_.end() && next->first < place + std::ssize(line); ++next)
    place = next->first + static_cast<off_t>(next->second.size);
  if (!last_try_ && place + std::ssize(line) > kPendingReserve) return last_try_.error();
  const auto slot = slots_.emplace(place, Slot{line.size()}).first;
  const ssize_t written = ::pwrite(file_.get(), line.data(), line.size(), place);
  if (written == std::ssize(line)) return place;
  const Error error = system_error(path_, written < 0 ? errno : ENOSPC);
  wipe(slot);
  return pending_failure(error);
}

Status PendingLog::store_overdue(AuditRecord record) {
  record.syslog.clear();  // they have had their copy
  TRY_ASSIGN(const off_t place, store(to_json(record), {}));
  slots_[place].overdue = std::move(record);
  return {};
}

// If the write fails, the log is searched for the line once more, and no harm is done.
PendingLog::Slots::iterator PendingLog::wipe(Slots::iterator slot) {
  const std::string nothing(slot->second.size, '\0');
  std::ignore = ::pwrite(file_.get(), nothing.data(), nothing.size(), slot->first);
  return slots_.erase(slot);
}

Status PendingLog::log_overdue() {
  std::multimap<int64_t, Slots::iterator> by_time;
  for (auto slot = slots_.begin(); slot != slots_.end(); ++slot)
    if (slot->second.overdue) by_time.emplace(slot->second.overdue->time, slot);
  for (const auto& [time, slot] : by_time) {
    TRY(log_.append_unless_logged(*slot->second.overdue));
    wipe(slot);
  }
  return {};
}

Result<PendingLog::Ticket> PendingLog::begin(const AuditRecord& record) {
  static const std::string ending_unknown = ending_json({.is_interrupted = true});
  Ticket ticket{.opening = opening_json(record)};
  const std::scoped_lock lock{mutex_};
  if (!last_try_) last_try_ = log_overdue();
  // Only a full disk is something that a command could mend.
  if (!last_try_ && !is_disk_full(last_try_.error().code)) return last_try_.error();
  TRY_ASSIGN(ticket.place, store(ticket.opening + ending_unknown, record.syslog));
  return ticket;
}

void PendingLog::finish(const Ticket& ticket, const AuditRecord& record,
                        const std::function<void(const Status&)>& then) {
  const Status logged = log_.append(record, ticket.opening + ending_json(record));
  if (logged) then(logged);
  std::unique_lock lock{mutex_};
  if (!last_try_ || !logged) last_try_ = logged ? log_overdue() : logged;
  if (logged || store_overdue(record))
    wipe(slots_.find(ticket.place));
  else  // With no room for the outcome, the first version stays on the disk.
    slots_[ticket.place].overdue = record;
  lock.unlock();
  if (!logged) then(logged);
}

Status PendingLog::append(const AuditRecord& record) {
  Status logged = log_.append(record);
  if (logged) return {};
  const std::scoped_lock lock{mutex_};
  last_try_ = std::move(logged);
  return store_overdue(record);
}

}  // namespace gatesh
