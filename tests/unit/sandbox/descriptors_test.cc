#include "sandbox/kernel/descriptors.h"

#include <gtest/gtest.h>

#include <array>
#include <climits>

#include "base/files.h"

namespace gatesh::sandbox {
namespace {

// A terminal says that it has room while it has any, and then makes a longer write wait.
TEST(WriteAtOnce, GivesUpOnATerminalThatNobodyReads) {
  const UniqueFd master{::posix_openpt(O_RDWR | O_NOCTTY)};
  ASSERT_EQ(::unlockpt(master.get()), 0);
  const auto terminal = open_file(::ptsname(master.get()), O_RDWR);
  ASSERT_TRUE(terminal);
  int written = 0;
  while (written < 1000 && write_at_once(terminal->get(), std::string(PIPE_BUF - 1, 'x'))) ++written;
  EXPECT_GT(written, 0);
  EXPECT_LT(written, 1000);
}

TEST(WriteAtOnce, WritesOnlyWhereTheDescriptorCould) {
  std::array<int, 2> ends{};
  ASSERT_EQ(::pipe(ends.data()), 0);
  const UniqueFd reading{ends[0]};
  UniqueFd writing{ends[1]};
  EXPECT_FALSE(write_at_once(reading.get(), "wrong"));
  EXPECT_TRUE(write_at_once(writing.get(), "right"));
  writing.reset();
  EXPECT_EQ(read_all(reading.get(), 100).value_or(""), "right");
}

}  // namespace
}  // namespace gatesh::sandbox
