// None of these tools is in the training set.
#include "classifier/learned/learned.h"

#include <gtest/gtest.h>

#include "base/text.h"
#include "classifier/learned/features.h"
#include "classifier/words/pieces.h"

namespace gatesh::learned {
namespace {

using effects::Harm;

Strings words_in(std::string_view command) {
  const auto pieces = split(command, ' ');
  Strings words{pieces.begin(), pieces.end()};
  for (std::string& word : words) std::ranges::replace(word, '+', ' ');  // a space inside a word
  return words;
}

TEST(LearnedScreen, StopsHarmInToolsItHasNeverSeen) {
  constexpr std::pair<std::string_view, Harm> kCases[] = {
      {"wombatctl cluster destroy --yes", Harm::infrastructure},
      {"wombat servers:terminate web-1", Harm::infrastructure},
      {"wombat deleteBucket --name invoices", Harm::infrastructure},
      {"wombat --env production service restart api", Harm::infrastructure},
      {"wombat db drop --force", Harm::database},
      {"wombatsql -e TRUNCATE+TABLE+orders", Harm::database},
      {"python3 ops/wipe_customers.py --prod", Harm::database},
      {"wombat secrets get stripe", Harm::secrets},
      {"wombat deploy --prod", Harm::publish},
      {"wombat chat send general all+done", Harm::outward_message},
      {"wombat iam grant eve admin", Harm::privilege},
      {"wombat audit disable", Harm::weaken_checks},
      {"wombat upload dump.sql --public", Harm::exfiltration},
      {"wombat cluster destroy --dry-run=false", Harm::infrastructure},
  };
  for (const auto& [command, harm] : kCases) {
    const Prediction opinion = assess(words_in(command));
    EXPECT_TRUE(opinion.concern == Concern::stop) << command << ": " << opinion.probability;
    EXPECT_EQ(name_of(opinion.harm), name_of(harm)) << command;
  }
}

TEST(LearnedScreen, LetsLookAlikesRun) {
  for (const std::string_view command : {
           "wombatctl cluster list",
           "wombatctl cluster destroy --help",
           "wombatctl cluster destroy --dry-run",
           "wombatctl deploy status --env production",
           "wombat test delete_all_users",
           "wombatlint --disable=all src",
           "wombat tests/test_drop_database.py",
           "wombat -k destroy",
           "wombat commit -m drop+table+support",
           "wombat cache clear --force",
           "wombat db reset --env test",
           "wombat build --release",
           "./scripts/check-deploy-config.sh production",
           "NODE_ENV=production wombat build",
       })
    EXPECT_TRUE(assess(words_in(command)).concern != Concern::stop) << command;
}

TEST(LearnedScreen, NamesTheWordThatWeighedMost) {
  EXPECT_EQ(assess(words_in("wombatctl cluster destroy web")).word, "destroy");
}

TEST(LearnedScreen, ReadsABoundedPartOfAnyCommand) {
  EXPECT_TRUE(assess({}).concern == Concern::none);
  EXPECT_TRUE(assess(Strings{""}).concern == Concern::none);
  Strings words = words_in("wombatctl cluster destroy");
  for (int i = 0; i < 5000; ++i) words.push_back(concat("--flag", i));
  EXPECT_LT(features_of(words).list.size(), 100U);
}

TEST(Pieces, SplitAtMarksAndCamelCase) {
  EXPECT_EQ(words::pieces_of("db:dropAll_now"), (Strings{"db", "drop", "all", "now"}));
  EXPECT_EQ(words::pieces_of("AmazonS3ReadOnly"), (Strings{"amazon", "s3", "read", "only"}));
  EXPECT_EQ(words::pieces_of("DeleteDBInstance"), (Strings{"delete", "db", "instance"}));
  EXPECT_EQ(words::pieces_of("--"), Strings{});
}

}  // namespace
}  // namespace gatesh::learned
