#include "runner/frontends/undo/reftable.h"

#include <zlib.h>

#include <algorithm>

#include "base/byte_reader.h"
#include "base/text.h"

namespace gatesh::undo {
namespace {

constexpr size_t kBlockHeaderSize = 4;

std::string_view next_text(ByteReader& cursor) { return cursor.take(cursor.varint()); }

// Each key is a part of the last and a suffix. Returns the record's type.
uint64_t next_key(ByteReader& cursor, std::string& key) {
  const uint64_t shared = cursor.varint();
  const uint64_t suffix = cursor.varint();
  if (shared > key.size()) cursor.take(SIZE_MAX);  // marks the table as damaged
  key.resize(std::min<uint64_t>(shared, key.size()));
  key += cursor.take(suffix >> 3);
  return suffix & 7;
}

// A block ends with a table of restart points, and their count.
ByteReader records_in(std::string_view block) {
  const size_t restarts =
      2 + 3 * ByteReader{block.substr(block.size() - std::min<size_t>(block.size(), 2))}.number(2);
  return ByteReader{block.substr(0, block.size() - std::min(block.size(), restarts))};
}

bool read_ref_block(std::string_view block, size_t id_size, Reftable& table) {
  ByteReader cursor = records_in(block);
  for (std::string name; cursor.left() > 0;) {
    const uint64_t type = next_key(cursor, name);
    cursor.varint();
    table.refs.emplace_back(
        name, type == 3 ? concat("ref: ", next_text(cursor)) : cursor.hexadecimal(type ? id_size : 0));
    if (type == 2) cursor.take(id_size);  // what a tag points at
  }
  return !cursor.has_overrun();
}

bool read_log_block(std::string_view block, size_t id_size, std::string_view logged_ref, Reftable& table) {
  ByteReader cursor = records_in(block);
  for (std::string key; cursor.left() > 0;) {
    Reftable::LogRecord record;
    if (next_key(cursor, key) != 0) {
      cursor.take(id_size);
      record.commit = cursor.hexadecimal(id_size);
      next_text(cursor);  // name, address, time and zone
      next_text(cursor);
      cursor.varint();
      cursor.take(2);
      record.message = next_text(cursor);
    }
    if (key.size() != logged_ref.size() + 9 || !key.starts_with(logged_ref)) continue;
    record.update = ~ByteReader{std::string_view{key}.substr(key.size() - 8)}.number(8);
    table.log.push_back(std::move(record));
  }
  return !cursor.has_overrun();
}

}  // namespace

Result<Reftable> read_reftable(std::string_view bytes, std::string_view logged_ref) {
  const Error damage{.cause = "a table of git's refs cannot be read"};
  ByteReader header{bytes};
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
    ByteReader cursor{bytes.substr(at)};
    const std::string_view type = cursor.take(1);
    const uint64_t length = cursor.number(3);
    const size_t taken = kBlockHeaderSize + (at == header_size ? header_size : 0);
    if (cursor.has_overrun() || length < taken) return damage;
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
