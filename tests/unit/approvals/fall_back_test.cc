#include "runner/records/approvals/tally.h"
#include "tests/unit/approvals/asking.h"

namespace gatesh::approvals {
namespace {

class FallBack : public Asking {
 protected:
  FallBack() { conversation_ = "one"; }

  // A digit is a block with a cause of its own, and a dot an allowed command.
  [[nodiscard]] bool falls_back_after(std::string_view steps) const {
    for (const char step : steps) give(step == '.' ? "ls" : concat("git push --force origin branch", step));
    return has_fallen_back(context());
  }
};

TEST_F(FallBack, DifferentBlocksCountAndRetriesDoNot) {
  const struct {
    std::string_view steps;
    bool falls_back;
  } cases[] = {{"12", false},    {"123", true},    {"11122", false},
               {"12.34", false}, {"12.123", true}, {"123...", true}};
  for (const auto& [steps, falls_back] : cases) {
    conversation_ = steps;
    EXPECT_EQ(falls_back_after(steps), falls_back) << steps;
  }
}

TEST_F(FallBack, TwentyInAllCountAfreshOnceAnswered) {
  EXPECT_FALSE(falls_back_after("ab.cd.ef.gh.ij.kl.mn.op.qr.s.a."));
  EXPECT_TRUE(falls_back_after("t"));
  ASSERT_TRUE(person_spoke(places_, conversation_));
  EXPECT_FALSE(falls_back_after("u"));
}

TEST_F(FallBack, ItNeedsAutoAndAConversationOutsideCi) {
  for (const Overrides& overrides :
       {Overrides{.profile = "ci", .is_job = true}, Overrides{.mode = "acceptEdits"}}) {
    overrides_ = overrides;
    EXPECT_FALSE(falls_back_after("123"));
  }
  overrides_ = {};
  EXPECT_FALSE(falls_back_after("")) << "those were not counted";
  conversation_.clear();
  EXPECT_FALSE(falls_back_after("123"));
}

TEST_F(FallBack, ALookCountsNothing) {
  for (const char* name : {"a", "b", "c"}) give(concat("git push --force origin ", name), Purpose::look);
  EXPECT_FALSE(falls_back_after(""));
}

TEST_F(FallBack, ItIsManualWithNoRuleThatAutoSetAside) {
  write(kUser, "permissions: {allow: ['Bash(*)', 'Bash(touch listed)']}");
  ASSERT_TRUE(falls_back_after("123"));
  EXPECT_TRUE(runs("ls"));
  EXPECT_TRUE(runs("touch listed"));
  EXPECT_FALSE(runs("touch other"));
}

TEST_F(FallBack, ANewMessageEndsIt) {
  intents_ = {"carry on"};
  ASSERT_TRUE(falls_back_after("123."));
  intents_.emplace_back("carry on");
  EXPECT_TRUE(runs("touch new"));
  EXPECT_FALSE(falls_back_after("45"));
  EXPECT_TRUE(falls_back_after("6"));
}

TEST_F(FallBack, UnattendedItOnlyWithdrawsGrants) {
  is_attended_ = false;
  EXPECT_FALSE(give("cat ../other/main.go").grant().empty());
  ASSERT_TRUE(falls_back_after("123"));
  EXPECT_TRUE(runs("touch new && make test"));
  const Ruling ruling = give("cat ../other/main.go");
  EXPECT_TRUE(ruling.grant().empty());
  EXPECT_TRUE(contains(join(ruling.notices(), ""), "nothing outside the workspace is opened"));
}

}  // namespace
}  // namespace gatesh::approvals
