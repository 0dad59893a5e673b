#include "classifier/evidence/git_index.h"

#include <sys/mman.h>
#include <algorithm>
#include <charconv>
#include <climits>
#include <tuple>

#include "base/byte_reader.h"
#include "base/files.h"
#include "base/text.h"

namespace gatesh::evidence {
namespace {

constexpr uint32_t kExtendedFlag = 0x4000;
constexpr uint32_t kStageMask = 0x3000;
constexpr size_t kStatFieldsSize = 40;

// Steps over one entry. `path` is the previous one's, and becomes its own. Returns the fields before it.
std::string_view next_entry(ByteReader& cursor, uint32_t version, size_t id_size, std::string& path) {
  const size_t start = cursor.left();
  const std::string_view fields = cursor.take(kStatFieldsSize + id_size + 2);
  if (cursor.has_overrun()) return {};
  if (ByteReader{fields.substr(fields.size() - 2)}.number(2) & kExtendedFlag) cursor.take(2);
  path.resize(version == 4 ? path.size() - std::min<size_t>(cursor.varint(), path.size()) : 0);
  path += cursor.take_until('\0');
  if (version < 4) cursor.take((8 - (start - cursor.left()) % 8) % 8);
  return fields;
}

IndexEntry decode_entry(ByteReader fields, size_t id_size, const std::string& path) {
  IndexEntry entry{path};
  for (timespec* time : {&entry.changed, &entry.modified}) {
    time->tv_sec = static_cast<time_t>(fields.number(4));
    time->tv_nsec = static_cast<long>(fields.number(4));
  }
  fields.take(8);  // device, inode
  entry.mode = fields.number(4);
  fields.take(8);  // user, group
  entry.size = fields.number(4);
  entry.id = fields.hexadecimal(id_size);
  entry.conflicted = (fields.number(2) & kStageMask) != 0;
  return entry;
}

// The first record of the cache-tree extension is the top folder's; a negative count marks it stale.
std::string read_tree_id(ByteReader cursor, size_t id_size) {
  cursor.take_until('\0');
  return cursor.take_until('\n').starts_with('-') ? "" : cursor.hexadecimal(id_size);
}

auto as_tuple(timespec time) { return std::tuple{static_cast<uint32_t>(time.tv_sec), time.tv_nsec}; }

}  // namespace

Result<GitIndex> GitIndex::open(const std::string& path, size_t id_size) {
  TRY_ASSIGN(const UniqueFd file, open_file(path, O_RDONLY | O_NONBLOCK));
  const auto info = entry_info("", file.get());
  const size_t size = info ? info->st_size : 0;
  void* mapped = ::mmap(nullptr, size, PROT_READ, MAP_SHARED, file.get(), 0);
  if (mapped == MAP_FAILED) return system_error(path);
  GitIndex index;
  index.mapping_ = {mapped, [size](void* start) { ::munmap(start, size); }};
  index.bytes_ = {static_cast<const char*>(mapped), size};
  index.id_size_ = id_size;
  index.written_ = info->st_mtim;
  TRY(index.survey());
  return index;
}

Status GitIndex::survey() {
  constexpr uint32_t kEntriesBetweenBookmarks = 128;
  const Error unreadable{.cause = "git's index has an unknown layout", .code = ENOTSUP};
  ByteReader cursor{bytes_};
  if (cursor.take(4) != "DIRC") return unreadable;
  version_ = cursor.number(4);
  if (version_ < 2 || version_ > 4) return unreadable;

  std::string path;
  size_t released = 0;
  for (uint32_t left = cursor.number(4); left > 0; --left) {
    const size_t offset = bytes_.size() - cursor.left();
    if (bookmarks_.empty() || left % kEntriesBetweenBookmarks == 0)
      bookmarks_.push_back({offset, left, path});
    next_entry(cursor, version_, id_size_, path);
    if (cursor.has_overrun() || path.size() > PATH_MAX) return unreadable;
    // A large index would otherwise count as that much memory.
    if (offset < released + kMebibyte) continue;
    ::madvise(const_cast<char*>(bytes_.data()) + released, kMebibyte, MADV_DONTNEED);
    released += kMebibyte;
  }
  if (cursor.left() < id_size_) return unreadable;  // the checksum
  while (cursor.left() > id_size_) {
    const std::string_view name = cursor.take(4);
    const ByteReader extension{cursor.take(cursor.number(4))};
    // An extension with a lower-case name changes what the entries mean. A sparse index only lists
    // folders that are not checked out.
    if (cursor.has_overrun() || (name[0] >= 'a' && name != "sdir")) return unreadable;
    if (name == "TREE") tree_id_ = read_tree_id(extension, id_size_);
  }
  return {};
}

GitIndex GitIndex::from_listing(std::string_view listing) {
  GitIndex index;
  for (const std::string_view line : split(listing, '\0')) {
    ByteReader cursor{line};
    IndexEntry& entry = index.listed_.emplace_back();
    const std::string_view mode = cursor.take_until(' ');
    std::from_chars(mode.begin(), mode.end(), entry.mode, 8);
    entry.id = cursor.take_until(' ');
    entry.conflicted = cursor.take_until('\t') != "0";
    entry.path = cursor.take(cursor.left());
  }
  return index;
}

std::span<const IndexEntry> GitIndex::between(const std::string& first, const std::string& end) const {
  const auto is_before_end = [&end](const std::string& path) { return end.empty() || path < end; };
  if (bookmarks_.empty())
    return {std::ranges::lower_bound(listed_, first, {}, &IndexEntry::path),
            std::ranges::partition_point(listed_, is_before_end, &IndexEntry::path)};
  const auto [known, is_new] = decoded_.try_emplace({first, end});
  std::vector<IndexEntry>& entries = known->second;
  if (!is_new) return entries;
  const Bookmark& start = *--std::ranges::lower_bound(bookmarks_.begin() + 1, bookmarks_.end(), first, {},
                                                      &Bookmark::previous_path);
  ByteReader cursor{bytes_.substr(start.offset)};
  std::string path = start.previous_path;
  for (uint32_t left = start.entries_left; left > 0; --left) {
    const std::string_view fields = next_entry(cursor, version_, id_size_, path);
    if (cursor.has_overrun() || !is_before_end(path)) break;
    if (path >= first) entries.push_back(decode_entry(ByteReader{fields}, id_size_, path));
  }
  return entries;
}

const IndexEntry* GitIndex::find(std::string_view path) const {
  const std::span<const IndexEntry> found = between(std::string{path}, concat(path, '\0'));
  return found.empty() ? nullptr : found.data();
}

std::span<const IndexEntry> GitIndex::within(std::string_view path) const {
  if (path == ".") return between("", "");
  if (const IndexEntry* entry = find(path)) return {entry, 1};
  return between(concat(path, '/'), concat(path, static_cast<char>('/' + 1)));
}

bool GitIndex::is_untouched(const IndexEntry& entry, const struct stat& info) const {
  // A file written in the same clock tick as the index may have changed again within that tick.
  return !entry.conflicted && entry.size == static_cast<uint32_t>(info.st_size) &&
         as_tuple(entry.changed) == as_tuple(info.st_ctim) &&
         as_tuple(entry.modified) == as_tuple(info.st_mtim) && as_tuple(entry.modified) < as_tuple(written_);
}

}  // namespace gatesh::evidence
