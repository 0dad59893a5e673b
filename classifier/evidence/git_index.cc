#include "classifier/evidence/git_index.h"

#include <sodium/utils.h>

#include <algorithm>
#include <charconv>
#include <climits>
#include <tuple>

#include "base/text.h"

namespace gatesh::evidence {
namespace {

constexpr uint32_t kExtendedFlag = 0x4000;
constexpr uint32_t kStageMask = 0x3000;

// Reads past the end give zeros and empty text, and are remembered.
class IndexCursor {
 public:
  explicit IndexCursor(std::string_view bytes) : rest_{bytes} {}

  std::string_view take(size_t count) {
    overran_ |= count > rest_.size();
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  std::string_view take_until(char end) {
    const std::string_view text = take(rest_.find(end));
    take(1);
    return text;
  }
  uint32_t number(size_t size = 4) {
    uint32_t value = 0;
    for (const unsigned char byte : take(size)) value = value << 8 | byte;
    return value;
  }
  timespec time() { return {.tv_sec = number(), .tv_nsec = number()}; }
  // The variable-length form that pack offsets use.
  size_t offset() {
    uint32_t byte = number(1);
    size_t value = byte & 0x7f;
    while (byte & 0x80) {
      byte = number(1);
      value = (value + 1) << 7 | (byte & 0x7f);
    }
    return value;
  }
  std::string id(size_t size) {
    const std::string_view bytes = take(size);
    std::string text(2 * bytes.size(), '\0');
    sodium_bin2hex(text.data(), text.size() + 1, reinterpret_cast<const unsigned char*>(bytes.data()),
                   bytes.size());
    return text;
  }

  [[nodiscard]] size_t left() const { return rest_.size(); }
  [[nodiscard]] bool overran() const { return overran_; }

 private:
  std::string_view rest_;
  bool overran_ = false;
};

IndexEntry read_entry(IndexCursor& cursor, uint32_t version, size_t id_size, std::string_view previous) {
  const size_t start = cursor.left();
  IndexEntry entry;
  entry.changed = cursor.time();
  entry.modified = cursor.time();
  cursor.take(8);  // device, inode
  entry.mode = cursor.number();
  cursor.take(8);  // user, group
  entry.size = cursor.number();
  entry.id = cursor.id(id_size);
  const uint32_t flags = cursor.number(2);
  entry.conflicted = (flags & kStageMask) != 0;
  if (flags & kExtendedFlag) cursor.take(2);
  if (version == 4)
    entry.path = previous.substr(0, previous.size() - std::min(cursor.offset(), previous.size()));
  entry.path += cursor.take_until('\0');
  if (version < 4) cursor.take((8 - (start - cursor.left()) % 8) % 8);
  return entry;
}

// The first record of the cache-tree extension is the top folder's; a negative count marks it stale.
std::string read_tree_id(IndexCursor cursor, size_t id_size) {
  cursor.take_until('\0');
  return cursor.take_until('\n').starts_with('-') ? "" : cursor.id(id_size);
}

auto as_tuple(timespec time) { return std::tuple{static_cast<uint32_t>(time.tv_sec), time.tv_nsec}; }

}  // namespace

Result<GitIndex> GitIndex::parse(std::string_view bytes, size_t id_size, timespec written) {
  const Error unreadable{.cause = "git's index has an unknown layout", .code = ENOTSUP};
  IndexCursor cursor{bytes};
  if (cursor.take(4) != "DIRC") return unreadable;
  const uint32_t version = cursor.number();
  if (version < 2 || version > 4) return unreadable;

  GitIndex index;
  index.written_ = written;
  const uint32_t count = cursor.number();
  index.entries_.reserve(std::min<size_t>(count, bytes.size() / 64));
  std::string_view previous;
  while (index.entries_.size() < count) {
    previous = index.entries_.emplace_back(read_entry(cursor, version, id_size, previous)).path;
    if (cursor.overran() || previous.size() > PATH_MAX) return unreadable;
  }
  if (cursor.left() < id_size) return unreadable;  // the checksum
  while (cursor.left() > id_size) {
    const std::string_view name = cursor.take(4);
    const IndexCursor extension{cursor.take(cursor.number())};
    // An extension with a lower-case name changes what the entries mean. A sparse index only lists
    // folders that are not checked out.
    if (cursor.overran() || (name[0] >= 'a' && name != "sdir")) return unreadable;
    if (name == "TREE") index.tree_id_ = read_tree_id(extension, id_size);
  }
  return index;
}

GitIndex GitIndex::from_listing(std::string_view listing) {
  GitIndex index;
  for (const std::string_view line : split(listing, '\0')) {
    IndexCursor cursor{line};
    IndexEntry& entry = index.entries_.emplace_back();
    const std::string_view mode = cursor.take_until(' ');
    std::from_chars(mode.begin(), mode.end(), entry.mode, 8);
    entry.id = cursor.take_until(' ');
    entry.conflicted = cursor.take_until('\t') != "0";
    entry.path = cursor.take(cursor.left());
  }
  return index;
}

std::vector<IndexEntry>::const_iterator GitIndex::first_from(std::string_view path) const {
  return std::ranges::partition_point(entries_,
                                      [path](const IndexEntry& entry) { return entry.path < path; });
}

const IndexEntry* GitIndex::find(std::string_view path) const {
  const auto found = first_from(path);
  return found != entries_.end() && found->path == path ? &*found : nullptr;
}

std::span<const IndexEntry> GitIndex::within(std::string_view path) const {
  if (path == ".") return entries_;
  if (const IndexEntry* entry = find(path)) return {entry, 1};
  const auto first = first_from(concat(path, '/'));
  return {first, std::max(first, first_from(concat(path, static_cast<char>('/' + 1))))};
}

bool GitIndex::is_untouched(const IndexEntry& entry, const struct stat& info) const {
  // A file written in the same clock tick as the index may have changed again within that tick.
  return !entry.conflicted && entry.size == static_cast<uint32_t>(info.st_size) &&
         as_tuple(entry.changed) == as_tuple(info.st_ctim) &&
         as_tuple(entry.modified) == as_tuple(info.st_mtim) && as_tuple(entry.modified) < as_tuple(written_);
}

}  // namespace gatesh::evidence
