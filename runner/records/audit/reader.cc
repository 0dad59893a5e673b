#include "runner/records/audit/reader.h"

#include <cstring>

#include "base/files.h"
#include "base/state_file.h"
#include "runner/records/audit/parts.h"
#include "runner/records/audit/skim.h"

namespace gatesh {
namespace {

constexpr size_t kAuditBlockBytes = 256 << 10;
// A line is written when its command ends, so old ones can follow a recent one: but not this many in a row.
constexpr size_t kMostLateLines = 10'000;

bool is_spelled_alike_in_json(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c >= ' ' && c != '"' && c != '\\'; });
}

// Appends to `into`, and returns how much.
Result<size_t> read_audit_block(int file, uint64_t offset, size_t size, std::string& into) {
  const size_t before = into.size();
  into.resize(before + size);
  const ssize_t count = TEMP_FAILURE_RETRY(::pread(file, &into[before], size, static_cast<off_t>(offset)));
  TRY(checked(count, "cannot read the audit log"));
  into.resize(before + count);
  return static_cast<size_t>(count);
}

// Visits the whole lines from the last, and returns the offset of the first for which `stops` is true.
Result<std::optional<uint64_t>> find_line_backwards(int file, const auto& stops) {
  uint64_t start = std::max<off_t>(::lseek(file, 0, SEEK_END), 0);
  std::string unseen;     // the bytes from `start` whose lines have not been visited
  bool is_whole = false;  // what follows the last newline is still being written
  while (start > 0) {
    const size_t size = std::min<uint64_t>(start, std::max(kAuditBlockBytes, unseen.size()));
    start -= size;
    const std::string rest = unseen;
    unseen.clear();
    TRY(read_audit_block(file, start, size, unseen));
    unseen += rest;
    while (const void* found = ::memrchr(unseen.data(), '\n', unseen.size())) {
      const size_t newline = static_cast<const char*>(found) - unseen.data();
      if (std::exchange(is_whole, true) && stops(std::string_view{unseen}.substr(newline + 1)))
        return std::optional{start + newline + 1};
      unseen.resize(newline);
    }
  }
  return is_whole && stops(unseen) ? std::optional<uint64_t>{0} : std::nullopt;
}

Result<UniqueFd> open_present_log(const std::string& path) {
  auto log = open_file(path, O_RDONLY | O_NONBLOCK);
  if (!log && log.error().code == ENOENT) return UniqueFd{};
  if (log && !S_ISREG(entry_info("", log->get())->st_mode))
    log = Error{.cause = path + " is not a regular file"};
  return with_state_remedy(std::move(log));
}

}  // namespace

AuditReader::AuditReader(std::string path, AuditFilter filter)
    : path_{std::move(path)}, filter_{std::move(filter)} {
  if (filter_.since != 0) since_text_ = format_audit_time(filter_.since);
  if (filter_.verdict) required_parts_.push_back(concat('"', name_of(*filter_.verdict), '"'));
  for (const std::string* part :
       {&filter_.id, &filter_.workspace, &filter_.conversation, &filter_.category, &filter_.command_part})
    if (!part->empty() && is_spelled_alike_in_json(*part)) required_parts_.push_back(*part);
}

bool AuditReader::is_too_old(std::string_view line) const {
  // Times in this format sort as text.
  const auto time = since_text_.empty() ? std::nullopt : text_after(line, R"("time":")");
  return time && *time < since_text_;
}

Result<std::optional<AuditEntry>> AuditReader::select(std::string_view line, bool may_skim) const {
  const std::optional<AuditEntry> left_out;
  if (line.empty() || is_too_old(line) ||
      (filter_.only_blocked && text_after(line, R"("verdict":"allow")")) ||
      (filter_.only_by_rule && text_after(line, R"("rule":"")")))
    return left_out;
  for (const std::string& part : required_parts_)
    if (!text_after(line, part)) return left_out;

  std::optional<AuditEntry> entry{std::in_place};
  AuditRecord& record = entry->record;
  entry->is_skimmed = may_skim && filter_.category.empty() && filter_.command_part.empty() &&
                      !filter_.only_by_rule && skim_audit_line(line, record);
  if (!entry->is_skimmed) {
    TRY_ASSIGN(record, parse_audit_record(line));
  }
  const auto agrees = [](const std::string& wanted, const std::string& value) {
    return wanted.empty() || wanted == value;
  };
  const bool is_selected = record.verdict == filter_.verdict.value_or(record.verdict) &&
                           !(filter_.only_blocked && record.verdict == Decision::allow) &&
                           !(filter_.only_by_rule && record.rule.empty()) && agrees(filter_.id, record.id) &&
                           agrees(filter_.workspace, record.workspace) &&
                           agrees(filter_.conversation, record.conversation) &&
                           agrees(filter_.category, record.category) &&
                           contains(record.command, filter_.command_part) && record.time >= filter_.since;
  if (!is_selected) return left_out;
  entry->line = line;
  return entry;
}

Status AuditReader::find_parts() {
  if (parts_) return {};
  TRY_ASSIGN(log_, open_present_log(path_));
  parts_ = audit_parts(path_);
  // It may have been rotated in between.
  const auto newest = log_ && !parts_->empty() ? entry_info(parts_->back()) : std::nullopt;
  if (newest && newest->st_ino == entry_info("", log_.get())->st_ino) parts_->pop_back();
  return {};
}

int AuditReader::file_of(size_t part) {
  if (part == parts_->size()) return log_.get();
  if (std::exchange(open_part_, part) != part) {
    part_.reset();
    auto opened = open_audit_part((*parts_)[part]);
    if (!opened) add_once(damaged_parts_, with_state_remedy(opened.error()).text());
    part_ = std::move(opened).value_or({});
  }
  return part_.get();
}

Result<AuditReader::Position> AuditReader::walk_back(size_t count) {
  TRY(find_parts());
  size_t old_in_a_row = 0;
  const auto stops = [&](std::string_view line) {
    if (count != SIZE_MAX && select(line, false).value_or({})) --count;
    old_in_a_row = is_too_old(line) ? old_in_a_row + 1 : 0;
    return count == 0 || old_in_a_row > kMostLateLines;
  };
  if (count == 0) {
    // Just past the last whole line.
    size_t length = 0;
    TRY_ASSIGN(const auto last, find_line_backwards(log_.get(), [&length](std::string_view line) {
                 length = line.size() + 1;
                 return true;
               }));
    return Position{parts_->size(), last.value_or(0) + length};
  }
  for (size_t part = parts_->size() + 1; part-- > 0;) {
    TRY_ASSIGN(const auto offset, find_line_backwards(file_of(part), stops));
    if (offset) return Position{part, *offset};
  }
  return Position{};
}

void AuditReader::move_to(Position position) {
  position_ = position;
  buffer_.clear();
  consumed_ = 0;
}

Status AuditReader::keep_last(size_t count) {
  TRY_ASSIGN(const Position position, walk_back(count));
  move_to(position);
  return {};
}

Status AuditReader::skim_all_but_last(size_t count) {
  TRY_ASSIGN(skims_until_, walk_back(count));
  return {};
}

Result<bool> AuditReader::read_more() {
  buffer_.erase(0, std::exchange(consumed_, 0));
  const int file = file_of(position_->part);
  if (file < 0) return false;
  TRY_ASSIGN(const size_t count,
             read_audit_block(file, position_->offset, std::max(kAuditBlockBytes, buffer_.size()), buffer_));
  position_->offset += count;
  return count > 0;
}

Result<bool> AuditReader::go_to_next_file() {
  if (position_->part < parts_->size()) {
    unreadable_lines_ += buffer_.empty() ? 0 : 1;
    move_to({position_->part + 1, 0});
    return true;
  }
  const auto named = target_info(path_);
  const auto held = log_ ? entry_info("", log_.get()) : std::nullopt;
  if (!named) return false;
  // A line may have come between our last read and the rotation.
  if (held && static_cast<uint64_t>(held->st_size) > position_->offset) return true;
  if (held && held->st_ino == named->st_ino && static_cast<uint64_t>(held->st_size) == position_->offset)
    return false;
  TRY_ASSIGN(log_, open_present_log(path_));
  move_to({parts_->size(), 0});
  skims_until_ = {};
  return true;
}

Result<std::optional<AuditEntry>> AuditReader::next() {
  TRY(find_parts());
  if (!position_ && filter_.since != 0) TRY(keep_last(SIZE_MAX));
  if (!position_) move_to({});
  while (true) {
    if (const size_t newline = buffer_.find('\n', consumed_); newline != std::string::npos) {
      const Position start{position_->part, position_->offset - (buffer_.size() - consumed_)};
      const std::string_view line = std::string_view{buffer_}.substr(consumed_, newline - consumed_);
      consumed_ = newline + 1;
      auto entry = select(line, start < skims_until_);
      if (entry && *entry) return entry;
      if (!entry) ++unreadable_lines_;
      continue;
    }
    TRY_ASSIGN(bool has_more, read_more());
    if (!has_more) {
      TRY_ASSIGN(has_more, go_to_next_file());
    }
    if (!has_more) return std::optional<AuditEntry>{};
  }
}

Strings AuditReader::warnings() const {
  Strings warnings = damaged_parts_;
  if (unreadable_lines_ > 0)
    warnings.push_back(
        concat("lines of ", path_, " passed over as torn, or from a later release: ", unreadable_lines_));
  return warnings;
}

}  // namespace gatesh
