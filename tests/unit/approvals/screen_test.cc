#include <gtest/gtest.h>

#include "runner/frontends/commands/watch_screen.h"
#include "runner/records/approvals/describe.h"

namespace gatesh::approvals {
namespace {

TEST(Describe, NothingInACommandDisguisesIt) {
  const struct {
    std::string command, shown;
  } cases[] = {
      {"rm x\r\x1b[2Kls", "  command  rm x\\x0d\\x1b[2Kls\n"},
      {"ls\n  stopped  (none)", "  command  | ls\n           |   stopped  (none)\n"},
      {"ls" + std::string(500, ' ') + "; rm x", "  command  ls [500 spaces] ; rm x\n"},
      {"rm x" + std::string(500, '\n') + "ls", "  command  | rm x\n           | ls\n"},
  };
  for (const auto& [command, shown] : cases)
    EXPECT_EQ(describe(Block{.command = command}).substr(0, shown.size()), shown);
}

TEST(WatchScreen, ANewQuestionDoesNotTakeTheKey) {
  WatchScreen screen{"shop"};
  screen.set_questions({{.id = "aaaa"}});
  screen.set_questions({{.id = "aaaa"}, {.id = "bbbb"}});
  EXPECT_EQ(screen.question()->id, "aaaa");
  screen.press("\x1b[B");
  EXPECT_EQ(screen.question()->id, "bbbb");
  screen.set_questions({});
  EXPECT_FALSE(screen.press("y"));
}

TEST(WatchScreen, OnlyWhatHasBeenShownWholeIsApproved) {
  WatchScreen screen{"shop"};
  screen.set_questions({{.id = "aaaa", .command = std::string(2000, 'x') + "; rm -rf data"}});
  EXPECT_FALSE(contains(join(screen.draw({}), ""), "data"));
  EXPECT_FALSE(screen.press("y"));
  screen.press(" ");
  EXPECT_TRUE(contains(join(screen.draw({}), ""), "data"));
  EXPECT_FALSE(screen.press("yes, pasted"));
  EXPECT_EQ(screen.press("y"), Answer::once);
}

TEST(WatchScreen, ItFillsAnyWindowExactly) {
  WatchScreen screen{"shop"};
  std::string wide;
  for (int count = 0; count < 100; ++count) wide += "日本語 \x1b";
  for (int count = 0; count < 50; ++count) screen.add({.command = wide});
  screen.set_questions({{.id = "aaaa", .command = wide}});
  for (size_t rows = 0; rows < 40; rows += 4)
    for (size_t columns = 0; columns < 100; columns += 10)
      EXPECT_EQ(screen.draw({rows, columns}).size(), rows);
}

}  // namespace
}  // namespace gatesh::approvals
