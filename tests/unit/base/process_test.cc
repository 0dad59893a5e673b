#include "base/process.h"

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

namespace gatesh {
namespace {

std::string contents_of(const UniqueFd& file) { return *read_file(descriptor_path(file.get())); }

TEST(Helper, GetsItsNameAndTheGivenDescriptorsAlone) {
  const UniqueFd output{::memfd_create("output", MFD_CLOEXEC)};
  const UniqueFd fourth{::memfd_create("fourth", MFD_CLOEXEC)};
  const UniqueFd stray{::fcntl(output.get(), F_DUPFD, 40)};
  auto helper = Helper::start(
      {.program = "/bin/sh",
       .name = "renamed",
       .arguments = {"-c", concat("echo $0 $PWD $WORD; echo more >&3; test -e /proc/$$/fd/", stray.get())},
       .environment = {{"WORD=word"}},
       .folder = "/usr",
       .descriptors = {-1, output.get(), -1, fourth.get()}});
  ASSERT_TRUE(helper) << helper.error().text();
  EXPECT_EQ(*helper->wait(), 1);
  EXPECT_EQ(contents_of(output), "renamed /usr word\n");
  EXPECT_EQ(contents_of(fourth), "more\n");
}

TEST(Helper, EndsWithItsOwnerAndTakesItsSessionAlong) {
  std::array<int, 2> ends{};
  ASSERT_EQ(::pipe2(ends.data(), O_CLOEXEC), 0);
  const UniqueFd output{ends[0]};
  {
    const UniqueFd theirs{ends[1]};
    const auto helper = Helper::start({.program = "/bin/sh",
                                       .arguments = {"-c", "(echo; sleep 30; echo late) & wait"},
                                       .descriptors = {-1, theirs.get(), -1},
                                       .leads_session = true});
    char first = 0;
    ASSERT_EQ(::read(output.get(), &first, 1), 1);
  }
  EXPECT_EQ(*read_all(output.get(), 100), "");
}

TEST(Helper, HearsSignalsThatItsParentIgnores) {
  const auto before = std::signal(SIGTERM, SIG_IGN);
  const auto output = run_helper({.program = "/bin/sh", .arguments = {"-c", "kill $$"}});
  (void)std::signal(SIGTERM, before);
  EXPECT_EQ(output->status, 128 + SIGTERM);
}

TEST(Helper, SaysWhyItCannotStartAndLeavesNoZombie) {
  EXPECT_EQ(Helper::start({.program = "/no/such/program"}).error().code, ENOENT);
  EXPECT_EQ(Helper::start({.program = "/bin/sh", .folder = "/dev/null"}).error().code, ENOTDIR);
  EXPECT_EQ(::waitpid(-1, nullptr, WNOHANG), -1);
}

}  // namespace
}  // namespace gatesh
