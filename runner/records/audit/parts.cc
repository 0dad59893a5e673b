#include "runner/records/audit/parts.h"

#include <sys/file.h>
#include <sys/mman.h>
#include <zlib.h>

#include <array>
#include <charconv>
#include <cstdio>
#include <memory>
#include <set>

#include "base/files.h"
#include "base/paths.h"

namespace gatesh {
namespace {

// A log that grew before it was first rotated stays as it is: unpacking it would take too much memory.
constexpr int64_t kLargestCompressedPart = 4 * kAuditPartBytes;

using GzipFile = std::unique_ptr<gzFile_s, int (*)(gzFile)>;

std::string part_path(const std::string& log, uint64_t number) {
  std::array<char, 48> name{};
  std::snprintf(name.data(), name.size(), "audit.%06lu.jsonl", number);
  return join_path(parent_path(log), name.data());
}

std::set<uint64_t> part_numbers(const std::string& log) {
  constexpr std::string_view kStem = "audit.";
  std::set<uint64_t> numbers;
  for (const std::string& name : list_folder(std::string{parent_path(log)}).value_or({})) {
    if (!name.starts_with(kStem)) continue;
    uint64_t number = 0;
    const char* rest = std::from_chars(name.data() + kStem.size(), name.data() + name.size(), number).ptr;
    if (number > 0 && is_one_of(rest, {".jsonl", ".jsonl.gz"})) numbers.insert(number);
  }
  return numbers;
}

Result<UniqueFd> unpack_part(const std::string& path) {
  TRY_ASSIGN(UniqueFd packed, open_file(path, O_RDONLY | O_NONBLOCK));
  const GzipFile stream{::gzdopen(packed.release(), "r"), ::gzclose};
  UniqueFd unpacked{::memfd_create("audit", MFD_CLOEXEC)};
  std::string block(256 << 10, '\0');
  int64_t total = 0;
  for (int count = 0;
       total <= kLargestCompressedPart && (count = ::gzread(stream.get(), block.data(), block.size())) > 0;
       total += count)
    TRY(write_all(unpacked.get(), std::string_view{block}.substr(0, count)));
  int problem = Z_OK;
  ::gzerror(stream.get(), &problem);
  if (problem != Z_OK || total == 0 || total > kLargestCompressedPart)
    return Error{.cause = path + " is damaged"};
  return unpacked;
}

// The original goes only once the copy is on the disk.
Status compress_part(const std::string& part) {
  TRY_ASSIGN(const UniqueFd plain, open_file(part, O_RDONLY | O_NONBLOCK));
  const std::string draft = join_path(parent_path(part), "part.draft");
  TRY(remove_tree(draft));
  TRY_ASSIGN(const UniqueFd packed, open_file(draft, O_WRONLY | O_CREAT | O_EXCL));
  GzipFile stream{::gzdopen(::fcntl(packed.get(), F_DUPFD_CLOEXEC, 0), "w"), ::gzclose};
  std::string block(64 << 10, '\0');
  ssize_t count = 0;
  do count = ::read(plain.get(), block.data(), block.size());
  while (count > 0 && ::gzwrite(stream.get(), block.data(), count) == count);
  if (count == 0 && ::gzclose(stream.release()) == Z_OK && ::fsync(packed.get()) == 0 &&
      ::rename(draft.c_str(), (part + ".gz").c_str()) == 0)
    return remove_tree(part);
  Error error = system_error(draft);
  ::unlink(draft.c_str());
  return error;
}

}  // namespace

Strings audit_parts(const std::string& log) {
  Strings parts;
  for (const uint64_t number : part_numbers(log)) parts.push_back(part_path(log, number));
  return parts;
}

Status rotate_audit_log(const std::string& log) {
  const std::set<uint64_t> numbers = part_numbers(log);
  // Parts may have been moved to an archive, where a number used again would replace one.
  const std::string counter = join_path(parent_path(log), "last-part");
  const uint64_t counted = std::strtoul(read_file(counter).value_or("").substr(0, 6).c_str(), nullptr, 10);
  const uint64_t number = std::max(counted, numbers.empty() ? 0 : *numbers.rbegin()) + 1;
  const std::string part = part_path(log, number);
  // The listing may have failed.
  if (entry_info(part) || entry_info(part + ".gz")) return system_error(part, EEXIST);
  TRY(checked(::rename(log.c_str(), part.c_str()), part));
  std::ignore = replace_file(counter, concat(number));
  return {};
}

Result<UniqueFd> open_audit_part(const std::string& part) {
  auto plain = open_file(part, O_RDONLY | O_NONBLOCK);
  if (!plain && plain.error().code == ENOENT) return unpack_part(part + ".gz");
  if (plain && !S_ISREG(entry_info("", plain->get())->st_mode))
    return Error{.cause = part + " is not a regular file"};
  return plain;
}

Status compress_audit_parts(const std::string& log) {
  // Two at once would finish each other's drafts.
  TRY_ASSIGN(const UniqueFd folder, open_file(std::string{parent_path(log)}, O_RDONLY | O_DIRECTORY));
  TRY(checked(::flock(folder.get(), LOCK_EX | LOCK_NB), log));
  const Strings parts = audit_parts(log);
  for (size_t index = 0; index + 1 < parts.size(); ++index)
    if (const auto info = entry_info(parts[index]);
        info && S_ISREG(info->st_mode) && info->st_size <= kLargestCompressedPart)
      TRY(compress_part(parts[index]));
  return {};
}

}  // namespace gatesh
