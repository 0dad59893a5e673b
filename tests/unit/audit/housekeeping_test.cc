#include "runner/supervisor/housekeeping.h"

#include <gtest/gtest.h>

#include "base/daemon.h"
#include "base/files.h"
#include "tests/unit/support/scratch.h"

namespace gatesh {
namespace {

constexpr time_t kDay = time_t{24} * 3600;

class Housekeeping : public testing::Test {
 protected:
  Housekeeping() { scratch_.shell("mkdir -p workspaces/w/dev/stage"); }
  void tidy_after(time_t days) const { keep_house(scratch_.root(), std::time(nullptr) + days * kDay); }
  [[nodiscard]] bool exists(std::string_view name) const {
    return entry_info(scratch_.path(name)).has_value();
  }

  Scratch scratch_;
};

TEST_F(Housekeeping, EachKindOfFileHasItsLife) {
  constexpr time_t kForEver = 10'000;
  constexpr std::pair<std::string_view, time_t> kLives[] = {
      {"workspaces/w/dev/tmp/build/a.o", 30},
      {"conversations/c/workspace", 30},
      {"projects/p/tallies/c.json", 30},
      {"launch/claude-1.json", 30},
      {"projects/p/home/.cache/pip/wheel", 90},
      {"projects/p/home/notes", kForEver},
      {"projects/p/trust.json", kForEver},
      {"projects/p/standing.json", kForEver},
      {"workspaces/w/set-aside/1/a", kForEver},
      {"audit.000001.jsonl", kForEver},
      {"workspaces/w/dev/tmp/checkout/.git/HEAD", kForEver}};
  for (const auto& [name, life] : kLives) scratch_.write(name, "x");
  for (const time_t days : {29, 31, 89, 91, 3000}) {
    tidy_after(days);
    for (const auto& [name, life] : kLives) EXPECT_EQ(exists(name), days < life) << name << " after " << days;
  }
}

TEST_F(Housekeeping, ATreeStaysWholeWhileAnyOfItIsRead) {
  scratch_.write("workspaces/w/dev/tmp/clone/old", "x");
  scratch_.shell("touch -a -d '20 days' workspaces/w/dev/tmp/clone/read");
  tidy_after(40);
  EXPECT_TRUE(exists("workspaces/w/dev/tmp/clone/old"));
  tidy_after(60);
  EXPECT_FALSE(exists("workspaces/w/dev/tmp/clone"));
}

TEST_F(Housekeeping, FollowsNoLink) {
  scratch_.write("mine/notes", "x");
  scratch_.shell(
      "mkdir -p projects/p/home workspaces/w/dev/tmp && ln -s ~/mine projects/p/home/.cache && "
      "ln -s ~/mine workspaces/w/dev/tmp/link");
  tidy_after(100);
  EXPECT_TRUE(exists("mine/notes"));
  EXPECT_FALSE(exists("workspaces/w/dev/tmp/link"));
}

TEST_F(Housekeeping, SparesWhatARunningSandboxMayUse) {
  UniqueFd listener;
  ASSERT_TRUE(connect_or_start(scratch_.path("workspaces/w/dev"), [&](const std::string&, int socket) {
    listener = UniqueFd{::dup(socket)};
    return Status{};
  }));
  scratch_.write("workspaces/w/dev/tmp/server.pid", "7");
  tidy_after(40);
  EXPECT_TRUE(exists("workspaces/w/dev/tmp/server.pid"));
  listener.reset();
  tidy_after(42);
  EXPECT_EQ(scratch_.shell("cd workspaces/w/dev && find . -mindepth 1 | sort"), "./stage\n./tmp\n");
}

}  // namespace
}  // namespace gatesh
