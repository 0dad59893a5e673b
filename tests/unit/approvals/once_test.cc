#include <thread>

#include "base/files.h"
#include "runner/records/approvals/describe.h"
#include "runner/records/approvals/saved_choices.h"
#include "tests/unit/approvals/asking.h"

namespace gatesh::approvals {
namespace {

using Once = Asking;

constexpr std::string_view kReset = "git reset --hard";

TEST_F(Once, AnAllowedCommandLeavesNoState) {
  conversation_ = "one";
  EXPECT_TRUE(runs("ls"));
  EXPECT_EQ(give(kReset, Purpose::look).id(), "");
  EXPECT_FALSE(entry_info(places_.project_state()));
}

TEST_F(Once, OnlyARunUsesItUp) {
  block_and_answer(kReset);
  for (const Purpose purpose : {Purpose::look, Purpose::relay, Purpose::run})
    EXPECT_EQ(give(kReset, purpose).verdict().decision, Decision::allow);
  EXPECT_FALSE(BlockList::may_hold_approvals(places_.project_state()));
  EXPECT_FALSE(answer(places_, "", Answer::once)) << "the latest block has had its run";
  EXPECT_FALSE(runs(kReset));
}

TEST_F(Once, ItCanBeTakenBack) {
  block_and_answer(kReset);
  ASSERT_TRUE(answer(places_, "", Answer::no));
  EXPECT_FALSE(runs(kReset));
}

TEST_F(Once, ItLapsesUnused) {
  block_and_answer(kReset);
  BlockList aged = block_list();
  aged.blocks.back().answered -= (kApprovalLastsMinutes + 1) * 60'000;
  ASSERT_TRUE(aged.save());
  const Ruling retry = give(kReset);
  EXPECT_EQ(retry.verdict().decision, Decision::ask);
  EXPECT_TRUE(contains(join(retry.notices(), ""), "given more than 60 minutes ago"));
  EXPECT_FALSE(BlockList::may_hold_approvals(places_.project_state()));
}

TEST_F(Once, ItLapsesWhenWhatWasShownIsNoLongerTrue) {
  const struct {
    std::string_view command, file, before, after, why;
  } cases[] = {
      {"sh tidy.sh", "tidy.sh", "git reset --hard\n", "git reset --hard\necho more\n",
       "runs has changed: tidy.sh"},
      {"make tidy", "Makefile", "tidy:\n\tgit reset --hard\n", "tidy:\n\tgit reset --hard\n\ttrue\n",
       "runs has changed: the make task"},
      {"git clean -fd -e '*.sh' -e Makefile && git reset --hard", "plan.md", "", "", "when the reason was"},
  };
  for (const auto& [command, file, before, after, why] : cases) {
    if (!before.empty()) write(concat("home/shop/", file), before);
    block_and_answer(command);
    write(concat("home/shop/", file), after.empty() ? "new work" : after);
    const Ruling retry = give(command);
    EXPECT_EQ(retry.verdict().decision, Decision::ask) << command;
    EXPECT_TRUE(contains(join(retry.notices(), ""), why)) << join(retry.notices(), "");
  }
}

TEST_F(Once, TheSameTextWithAnotherMeaningAsksAgain) {
  write("home/third/main.go", "");
  environment_.set("TARGET", scratch_.path("home/other"));
  block_and_answer("rm -rf \"$TARGET\"");
  environment_.set("TARGET", scratch_.path("home/third"));
  const Ruling retry = give("rm -rf \"$TARGET\"");
  EXPECT_EQ(retry.verdict().decision, Decision::ask);
  EXPECT_TRUE(contains(join(retry.notices(), ""), scratch_.path("home/third")));
}

TEST_F(Once, ADenyRuleAddedSinceWins) {
  block_and_answer(kReset);
  write(kUser, "permissions: {deny: ['Bash(git reset *)']}");
  EXPECT_EQ(give(kReset).verdict().decision, Decision::deny);
}

TEST_F(Once, RefusalsCarryEarlierApprovalsAlong) {
  const auto refuse_host = [&](const char* host, const Approval& approval) {
    return refuse({Category::host, host, {.grant = {.hosts = {{host, 443}}}}}, "./sync", approval);
  };
  ASSERT_TRUE(answer(places_, refuse_host("a.test", {}), Answer::once));
  const Approval first = give("./sync").approval();
  EXPECT_EQ(refuse_host("a.test", first), "") << "approving it again would change nothing";
  ASSERT_TRUE(answer(places_, refuse_host("b.test", first), Answer::once));
  EXPECT_EQ(describe(give("./sync").approval().grant), (Strings{"host a.test:443", "host b.test:443"}));
}

TEST_F(Once, ParallelBlocksAreAllKept) {
  std::vector<std::jthread> threads;
  threads.reserve(8);
  for (int index = 0; index < 8; ++index)
    threads.emplace_back([&, index] { give(concat(kReset, " # ", index % 4)); });
  threads.clear();
  ASSERT_EQ(block_list().blocks.size(), 4);
  for (const Block& block : block_list().blocks) EXPECT_EQ(block.count, 2);
}

TEST_F(Once, AFloodOfBlocksKeepsTheApproval) {
  block_and_answer(kReset);
  BlockList flooded = block_list();
  for (int index = 0; index < 500; ++index) flooded.add({.key = concat(index)});
  ASSERT_TRUE(flooded.save());
  EXPECT_EQ(block_list().blocks.size(), 200);
  EXPECT_TRUE(runs(kReset));
}

TEST_F(Once, DamagedStateAllowsNothingAndALaterFormatIsLeftAlone) {
  const std::string file = places_.project_state() + "/blocks.json";
  block_and_answer(kReset);
  ASSERT_TRUE(replace_file(file, R"({"version":1,"blocks":[{"id)"));
  EXPECT_FALSE(runs(kReset));
  EXPECT_EQ(block_list().blocks.size(), 1);

  ASSERT_TRUE(replace_file(file, R"({"version":2})"));
  const Ruling ruling = give(kReset);
  EXPECT_EQ(ruling.verdict().decision, Decision::ask);
  EXPECT_EQ(ruling.id(), "");
  EXPECT_TRUE(contains(join(ruling.notices(), ""), "not in a format"));
  EXPECT_EQ(read_file(file).value_or(""), R"({"version":2})");
}

TEST_F(Once, NoSecretIsKept) {
  const std::string token = concat("gh", "p_", "aB3dE5fG7hJ9kL1mN3pQ5rS7tU9vW1xY3zA5");
  block_and_answer(concat("git reset --hard && acme login --token ", token));
  EXPECT_FALSE(contains(read_file(places_.project_state() + "/blocks.json").value_or(token), token));
}

TEST_F(Once, ARegistryIsRememberedButNoHostThatCameAlong) {
  const std::vector<HostGrant> hosts{{"packages.test", 443}};
  const Approval earlier{.grant = {.hosts = {{"once.test", 443}}}};
  const std::string id =
      refuse({Category::registry, "", {.grant = {.hosts = hosts}}}, "acme install", earlier);
  EXPECT_TRUE(remembered_hosts(places_.state).empty());
  ASSERT_TRUE(answer(places_, id, Answer::once));
  EXPECT_EQ(remembered_hosts(places_.state), hosts);
}

}  // namespace
}  // namespace gatesh::approvals
