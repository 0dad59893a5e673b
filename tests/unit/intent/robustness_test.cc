#include <gtest/gtest.h>

#include <random>

#include "tests/unit/intent/cases.h"

namespace gatesh::intent {
namespace {

// Scraps of both languages, stray marks and broken UTF-8. None of them is a word for publishing.
TEST(Reading, SurvivesAnyTextAndInventsNoRequest) {
  constexpr std::string_view kScraps[] = {
      " ",     " ",          " ",         "\n",        "\r\n",     ".",         ",",        ":",
      "?",     "`",          "```",       "'",         "\"",       "(",         "*",        "- ",
      ">",     "~",          "/",         "“",         "’",        "\xE4",      "\xFF",     " don't ",
      " and ", " or ",       " if ",      " it ",      " delete ", " run ",     " except ", " only ",
      " on ",  " go ahead ", " I meant ", " is fine ", " can be ", " without ", " says ",   " a/b ",
      " 7 ",   "把",         "的",        "别",        "删",       "。",        "不"};
  std::mt19937 random{7};  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 1500; ++round) {
    Strings messages(1 + random() % 3);
    for (std::string& message : messages)
      for (size_t left = random() % 12; left > 0; --left) message += kScraps[random() % std::size(kScraps)];
    const Wishes wishes = Wishes::in_messages(messages);
    EXPECT_TRUE(answer_for(wishes, "rm -r x/y; npm publish").stance != Stance::asked)
        << join(messages, " || ");
  }
}

TEST(Reading, FindsABoundaryAfterALongMessage) {
  std::string message = "Delete";
  for (int i = 0; i < 3000; ++i) message += concat(" job-", i, ',');
  message += " and don't push.";
  EXPECT_TRUE(answer_for(Wishes::in_messages({&message, 1}), "kubectl delete job a; git push").stance ==
              Stance::forbidden);
}

}  // namespace
}  // namespace gatesh::intent
