// The bytes of files: copying, comparing and checking them. Holes stay holes, and cost nothing.
#pragma once

#include <cstdint>
#include <string>

#include "base/fd.h"
#include "base/result.h"

namespace gatesh::undo {

// A CRC-32 with a bit set above it, so that zero means unknown. No command can reach the store, so there is
// only damage to detect.
using Checksum = uint64_t;

Result<Checksum> checksum_of(int file);
// Shares the blocks, where the filesystem can.
[[nodiscard]] bool clone_contents(int from, int to);
// Into an empty file.
Result<Checksum> copy_contents(int from, int to);
[[nodiscard]] bool have_same_contents(int one, int other);

// Of the last block before `length`: enough to tell a file that has only grown from one that was rewritten.
Result<Checksum> checksum_of_end(int file, uint64_t length);

// A delta is a header, which is its writer's to fill in, and the blocks in which a file differs from a base.
constexpr size_t kDeltaHeaderSize = 256;
// Returns the checksum of `file`. The error is EFBIG if the delta would be larger than `most`.
Result<Checksum> write_delta(int file, int base, int delta, uint64_t most);
// To a copy of the base. The result may be longer than the file was.
Status apply_delta(int delta, int copy);

// A file in the store. One that was linked there has the mode that it had in the workspace.
Result<UniqueFd> open_kept(const std::string& path);

}  // namespace gatesh::undo
