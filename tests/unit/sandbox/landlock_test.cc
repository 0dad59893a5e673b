#include "sandbox/kernel/landlock.h"

#include <gtest/gtest.h>

#include <thread>

#include "base/files.h"
#include "tests/unit/support/scratch.h"

namespace gatesh::sandbox {
namespace {

TEST(ConfinedThread, MakesNoSocketThroughALinkThatLeavesItsFolder) {
  if (landlock_version() == 0) GTEST_SKIP() << "this kernel has no Landlock";
  const Scratch scratch;
  scratch.shell("mkdir inside outside && ln -s ../outside inside/link");
  const auto make_socket = [&scratch](const char* path) {
    return ::mknod(scratch.path(path).c_str(), S_IFSOCK, 0) == 0;
  };
  std::thread{[&] {
    ASSERT_TRUE(confine_sockets_of_thread(open_file(scratch.path("inside"), O_PATH)->get()));
    EXPECT_TRUE(make_socket("inside/socket"));
    EXPECT_FALSE(make_socket("inside/link/socket"));
  }}.join();
  EXPECT_TRUE(make_socket("inside/link/socket"));
}

}  // namespace
}  // namespace gatesh::sandbox
