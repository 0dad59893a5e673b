#include "sandbox/undo/contents.h"

#include <linux/fs.h>
#include <sys/ioctl.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>

#include "base/files.h"

namespace gatesh::undo {
namespace {

constexpr off_t kBlockSize = 64 << 10;

// A file, a block at a time.
class Blocks {
 public:
  explicit Blocks(int file) : file_{file}, size_{::lseek(file, 0, SEEK_END)} {}

  [[nodiscard]] off_t size() const { return size_; }

  // The start of the first block from `offset` on that is not all hole; past the last, kNone.
  static constexpr off_t kNone = INT64_MAX;
  [[nodiscard]] off_t next(off_t offset) const {
    if (offset >= size_) return kNone;
    const off_t data = size_ <= kBlockSize ? offset : ::lseek(file_, offset, SEEK_DATA);
    return data >= 0 ? data - data % kBlockSize : errno == ENXIO ? kNone : offset;
  }

  // Valid until the next call. Short at the end of the file.
  Result<std::string_view> read(off_t offset) {
    TRY(checked(size_, "seek"));
    buffer_.resize(std::clamp<off_t>(size_ - offset, 0, kBlockSize));
    const ssize_t count = TEMP_FAILURE_RETRY(::pread(file_, buffer_.data(), buffer_.size(), offset));
    TRY(checked(count, "read"));
    return std::string_view{buffer_.data(), static_cast<size_t>(count)};
  }

 private:
  int file_;
  off_t size_;
  std::string buffer_;
};

bool is_all_zero(std::string_view block) {
  return block.empty() ||
         (block[0] == 0 && std::memcmp(block.data(), block.data() + 1, block.size() - 1) == 0);
}

// Passes over blocks of zeros, so that it does not matter which of them are holes.
class Summer {
 public:
  void add(off_t offset, std::string_view block) {
    if (is_all_zero(block)) return;
    sum_ = ::crc32_z(sum_ ^ static_cast<uint32_t>(offset / kBlockSize),
                     reinterpret_cast<const Bytef*>(block.data()), block.size());
  }
  [[nodiscard]] Checksum sum() const { return sum_ | Checksum{1} << 32; }

 private:
  uLong sum_ = 0;
};

Status write_at(int file, off_t offset, std::string_view bytes) {
  TRY(checked(::lseek(file, offset, SEEK_SET), "seek"));
  return write_all(file, bytes);
}

// `copy` may be -1.
Result<Checksum> read_through(int file, int copy) {
  Blocks blocks{file};
  TRY(checked(blocks.size(), "seek"));
  Summer summer;
  for (off_t at = blocks.next(0); at != Blocks::kNone; at = blocks.next(at + kBlockSize)) {
    TRY_ASSIGN(const std::string_view block, blocks.read(at));
    summer.add(at, block);
    if (copy >= 0 && !is_all_zero(block)) TRY(write_at(copy, at, block));
  }
  if (copy >= 0 && ::lseek(copy, 0, SEEK_CUR) != blocks.size())
    TRY(checked(::ftruncate(copy, blocks.size()), "copy"));
  return summer.sum();
}

}  // namespace

Result<Checksum> checksum_of(int file) { return read_through(file, -1); }

bool clone_contents(int from, int to) { return ::ioctl(to, FICLONE, from) == 0; }

Result<Checksum> copy_contents(int from, int to) { return read_through(from, to); }

bool have_same_contents(int one, int other) {
  Blocks ours{one};
  Blocks theirs{other};
  if (ours.size() < 0 || ours.size() != theirs.size()) return false;
  for (off_t at = 0; (at = std::min(ours.next(at), theirs.next(at))) != Blocks::kNone; at += kBlockSize) {
    const auto our = ours.read(at);
    const auto their = theirs.read(at);
    if (!our || !their || *our != *their) return false;
  }
  return true;
}

Result<Checksum> checksum_of_end(int file, uint64_t length) {
  const off_t start = std::max<off_t>(static_cast<off_t>(length) - kBlockSize, 0);
  Blocks blocks{file};
  TRY_ASSIGN(const std::string_view block, blocks.read(start));
  Summer summer;
  summer.add(0, block.substr(0, length - start));
  return summer.sum();
}

Result<Checksum> write_delta(int file, int base, int delta, uint64_t most) {
  Blocks ours{file};
  Blocks theirs{base};
  Summer summer;
  TRY(write_at(delta, 0, std::string(kDeltaHeaderSize, '\n')));
  uint64_t written = 0;
  for (off_t at = 0; (at = std::min(ours.next(at), theirs.next(at))) < ours.size(); at += kBlockSize) {
    TRY_ASSIGN(const std::string_view block, ours.read(at));
    TRY_ASSIGN(const std::string_view old, theirs.read(at));
    summer.add(at, block);
    if (block == old) continue;
    written += kBlockSize;
    if (written > most) return system_error("delta", EFBIG);
    TRY(write_all(delta, {reinterpret_cast<const char*>(&at), sizeof at}));
    TRY(write_all(delta, block));
  }
  return summer.sum();
}

Status apply_delta(int delta, int copy) {
  Blocks blocks{delta};
  for (off_t at = kDeltaHeaderSize; at < blocks.size(); at += off_t{sizeof at} + kBlockSize) {
    off_t offset = 0;
    TRY(checked(::pread(delta, &offset, sizeof offset, at), "read"));
    TRY_ASSIGN(const std::string_view block, blocks.read(at + off_t{sizeof at}));
    TRY(write_at(copy, offset, block));
  }
  return {};
}

Result<UniqueFd> open_kept(const std::string& path) {
  constexpr int kFlags = O_RDONLY | O_NOFOLLOW | O_NONBLOCK;
  auto file = open_file(path, kFlags);
  const auto info = file || file.error().code != EACCES ? std::nullopt : entry_info(path);
  if (!info || !S_ISREG(info->st_mode) || info->st_nlink > 1) return file;
  ::chmod(path.c_str(), 0400);
  return open_file(path, kFlags);
}

}  // namespace gatesh::undo
