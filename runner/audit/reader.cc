#include "runner/audit/reader.h"

#include <cstring>

#include "base/files.h"

namespace gatesh {
namespace {

constexpr size_t kAuditBlockBytes = 256 << 10;

bool is_spelled_alike_in_json(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return c >= ' ' && c != '"' && c != '\\'; });
}

bool line_holds(std::string_view line, std::string_view part) {
  return ::memmem(line.data(), line.size(), part.data(), part.size()) != nullptr;
}

}  // namespace

AuditReader::AuditReader(std::string path, AuditFilter filter)
    : path_{std::move(path)}, filter_{std::move(filter)} {
  if (filter_.verdict) required_parts_.push_back(concat('"', name_of(*filter_.verdict), '"'));
  for (const std::string* part :
       {&filter_.workspace, &filter_.conversation, &filter_.category, &filter_.command_part})
    if (!part->empty() && is_spelled_alike_in_json(*part)) required_parts_.push_back(*part);
}

Result<std::optional<AuditRecord>> AuditReader::select(std::string_view line) const {
  const std::optional<AuditRecord> left_out;
  if (line.empty() || (filter_.only_blocked && line_holds(line, R"("verdict":"allow")"))) return left_out;
  for (const std::string& part : required_parts_)
    if (!line_holds(line, part)) return left_out;
  if (filter_.since != 0) {
    constexpr std::string_view kTimeKey = R"("time":")";
    const size_t key = line.find(kTimeKey);
    // Times in this format sort as text.
    if (key != std::string_view::npos &&
        line.substr(key + kTimeKey.size()) < format_audit_time(filter_.since))
      return left_out;
  }

  TRY_ASSIGN(AuditRecord record, parse_audit_record(line));
  const auto agrees = [](const std::string& wanted, const std::string& value) {
    return wanted.empty() || wanted == value;
  };
  const bool is_selected = record.verdict == filter_.verdict.value_or(record.verdict) &&
                           !(filter_.only_blocked && record.verdict == Decision::allow) &&
                           agrees(filter_.workspace, record.workspace) &&
                           agrees(filter_.conversation, record.conversation) &&
                           agrees(filter_.category, record.category) &&
                           contains(record.command, filter_.command_part) && record.time >= filter_.since;
  return is_selected ? std::optional{std::move(record)} : left_out;
}

Result<bool> AuditReader::reopen_if_replaced() {
  const auto named = target_info(path_);
  if (!named && errno == ENOENT) return false;
  if (const auto held = file_ ? entry_info("", file_.get()) : std::nullopt;
      named && held && held->st_ino == named->st_ino && static_cast<uint64_t>(held->st_size) >= offset_)
    return false;
  TRY_ASSIGN(file_, open_file(path_, O_RDONLY | O_NONBLOCK));
  offset_ = consumed_ = 0;
  buffer_.clear();
  return true;
}

Result<std::string> AuditReader::read_block(uint64_t offset, size_t size) const {
  std::string block(size, '\0');
  const ssize_t count =
      TEMP_FAILURE_RETRY(::pread(file_.get(), block.data(), size, static_cast<off_t>(offset)));
  TRY(checked(count, path_));
  block.resize(count);
  return block;
}

Status AuditReader::keep_last(size_t count) {
  TRY(reopen_if_replaced());
  if (!file_) return {};
  uint64_t start = std::max<off_t>(::lseek(file_.get(), 0, SEEK_END), 0);
  std::string unseen;     // the bytes from `start` whose lines have not been counted
  bool is_whole = false;  // what follows the last newline is still being written
  while (start > 0) {
    const size_t size = std::min<uint64_t>(start, std::max(kAuditBlockBytes, unseen.size()));
    start -= size;
    TRY_ASSIGN(const std::string block, read_block(start, size));
    unseen.insert(0, block);
    for (size_t newline = 0; (newline = unseen.rfind('\n')) != std::string::npos; is_whole = true) {
      if (is_whole && select(std::string_view{unseen}.substr(newline + 1)).value_or({})) --count;
      if (count == 0) {
        offset_ = start + newline + 1;
        return {};
      }
      unseen.resize(newline);
    }
  }
  return {};
}

Result<std::optional<AuditEntry>> AuditReader::next() {
  while (true) {
    if (const size_t newline = buffer_.find('\n', consumed_); newline != std::string::npos) {
      const std::string_view line = std::string_view{buffer_}.substr(consumed_, newline - consumed_);
      consumed_ = newline + 1;
      auto record = select(line);
      if (record && *record) return std::optional{AuditEntry{std::move(**record), std::string{line}}};
      if (!record) ++unreadable_lines_;
      continue;
    }
    buffer_.erase(0, std::exchange(consumed_, 0));
    if (file_) {
      TRY_ASSIGN(const std::string block, read_block(offset_, std::max(kAuditBlockBytes, buffer_.size())));
      offset_ += block.size();
      buffer_ += block;
      if (!block.empty()) continue;
    }
    TRY_ASSIGN(const bool is_new, reopen_if_replaced());
    if (!is_new) return std::optional<AuditEntry>{};
  }
}

}  // namespace gatesh
