#include "runner/frontends/undo/reftable.h"

#include <zlib.h>

#include <algorithm>

#include "base/text.h"

namespace gatesh::undo {
namespace {

constexpr size_t kBlockHeaderSize = 4;

// Past the end it yields nothing, and remembers that.
class TableCursor {
 public:
  explicit TableCursor(std::string_view bytes) : rest_{bytes} {}

  [[nodiscard]] bool is_sound() const { return is_sound_; }
  [[nodiscard]] bool has_more() const { return is_sound_ && !rest_.empty(); }

  std::string_view take(uint64_t count) {
    is_sound_ &= count <= rest_.size();
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  uint64_t number(size_t width) {
    uint64_t value = 0;
    for (const char byte : take(width)) value = value << 8 | static_cast<unsigned char>(byte);
    return value;
  }
  uint64_t varint() {
    uint64_t byte = number(1);
    uint64_t value = byte & 0x7f;
    while (byte & 0x80) {
      byte = number(1);
      value = (value + 1) << 7 | (byte & 0x7f);
    }
    return value;
  }
  std::string_view text() { return take(varint()); }
  std::string hexadecimal(size_t count) {
    constexpr std::string_view kDigits = "0123456789abcdef";
    std::string digits;
    for (const char byte : take(count)) digits += {kDigits[byte >> 4 & 15], kDigits[byte & 15]};
    return digits;
  }
  // Each key is a part of the last and a suffix. Returns the record's type.
  uint64_t next_key(std::string& key) {
    const uint64_t shared = varint();
    const uint64_t suffix = varint();
    is_sound_ &= shared <= key.size();
    key.resize(std::min<uint64_t>(shared, key.size()));
    key += take(suffix >> 3);
    return suffix & 7;
  }

 private:
  std::string_view rest_;
  bool is_sound_ = true;
};

// A block ends with a table of restart points, and their count.
TableCursor records_in(std::string_view block) {
  const size_t restarts =
      2 + 3 * TableCursor{block.substr(block.size() - std::min<size_t>(block.size(), 2))}.number(2);
  return TableCursor{block.substr(0, block.size() - std::min(block.size(), restarts))};
}

bool read_ref_block(std::string_view block, size_t id_size, Reftable& table) {
  TableCursor cursor = records_in(block);
  for (std::string name; cursor.has_more();) {
    const uint64_t type = cursor.next_key(name);
    cursor.varint();
    table.refs.emplace_back(
        name, type == 3 ? concat("ref: ", cursor.text()) : cursor.hexadecimal(type ? id_size : 0));
    if (type == 2) cursor.take(id_size);  // what a tag points at
  }
  return cursor.is_sound();
}

bool read_log_block(std::string_view block, size_t id_size, std::string_view logged_ref, Reftable& table) {
  TableCursor cursor = records_in(block);
  for (std::string key; cursor.has_more();) {
    Reftable::LogRecord record;
    if (cursor.next_key(key) != 0) {
      cursor.take(id_size);
      record.commit = cursor.hexadecimal(id_size);
      cursor.text();  // name, address, time and zone
      cursor.text();
      cursor.varint();
      cursor.take(2);
      record.message = cursor.text();
    }
    if (key.size() != logged_ref.size() + 9 || !key.starts_with(logged_ref)) continue;
    record.update = ~TableCursor{std::string_view{key}.substr(key.size() - 8)}.number(8);
    table.log.push_back(std::move(record));
  }
  return cursor.is_sound();
}

}  // namespace

Result<Reftable> read_reftable(std::string_view bytes, std::string_view logged_ref) {
  const Error damage{.cause = "a table of git's refs cannot be read"};
  TableCursor header{bytes};
  const bool has_mark = header.take(4) == "REFT";
  const uint64_t version = header.number(1);
  header.take(19);
  const size_t id_size = version == 2 && header.take(4) == "s256" ? 32 : 20;
  const size_t header_size = version == 2 ? 28 : 24;
  const size_t footer_size = header_size + 44;
  if (!has_mark || version > 2 || bytes.size() < header_size + footer_size) return damage;
  bytes.remove_suffix(footer_size);

  Reftable table;
  // The first block's length counts the file's header too. Zeros may pad a block.
  for (size_t at = header_size; at < bytes.size(); at = bytes.find_first_not_of('\0', at)) {
    TableCursor cursor{bytes.substr(at)};
    const std::string_view type = cursor.take(1);
    const uint64_t length = cursor.number(3);
    const size_t taken = kBlockHeaderSize + (at == header_size ? header_size : 0);
    if (!cursor.is_sound() || length < taken) return damage;
    at += kBlockHeaderSize;
    if (type != "g") {
      if (type == "r" && !read_ref_block(bytes.substr(at, length - taken), id_size, table)) return damage;
      at += length - taken;
      continue;
    }
    std::string block(length - taken, '\0');
    uLongf size = block.size();
    uLong packed = bytes.size() - at;
    if (::uncompress2(reinterpret_cast<Bytef*>(block.data()), &size,
                      reinterpret_cast<const Bytef*>(bytes.data() + at), &packed) != Z_OK ||
        !read_log_block(block, id_size, logged_ref, table))
      return damage;
    at += packed;
  }
  return table;
}

}  // namespace gatesh::undo
