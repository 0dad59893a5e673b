#include "runner/frontends/clients/conversation.h"

#include <gtest/gtest.h>

#include "runner/frontends/clients/claude/messages.h"
#include "tests/unit/support/scratch.h"

namespace gatesh::clients {
namespace {

TEST(Conversation, OldMessagesLeaveOnlyWhatTheyForbid) {
  Conversation conversation;
  conversation.add_message("Delete the spike branch. Never push to main.");
  for (int turn = 0; turn < 500; ++turn)
    conversation.add_message(concat("Now look at step ", turn, " of the plan."));
  conversation.add_message("Drop the table. Don't deploy anything.\n" +
                           std::string(kMostLatestMessageBytes, 'x'));
  const std::string kept = join(conversation.intents(), "\n");
  EXPECT_LT(kept.size(), kMostEarlierMessageBytes + kMostBoundaryBytes);
  for (const char* words : {"Never push to main", "Don't deploy anything", "step 499"})
    EXPECT_TRUE(contains(kept, words)) << words;
  for (const char* words : {"spike", "Drop the table"}) EXPECT_FALSE(contains(kept, words)) << words;
}

TEST(Conversation, IsStoredWithoutSecretsAndWithAVersion) {
  const Scratch scratch;
  const Places places{.state = scratch.root()};
  const std::string key = concat("AKIA", "T4WN6RXB2KZQ7HMD");
  const auto stored = change_conversation(places, "../one", [&key](Conversation& conversation) {
    conversation.add_message("Use " + key);
    conversation.strictest = Mode::manual;
  });
  ASSERT_TRUE(stored);
  EXPECT_EQ(*read_conversation(places, "../one"), *stored);
  EXPECT_EQ(stored->messages, Strings{"Use [masked]"});
  EXPECT_EQ(*read_conversation(places, "two"), Conversation{});
  scratch.shell(R"(sed -i 's/"version":1/"version":2/' conversations/*/conversation.json)");
  EXPECT_TRUE(contains(read_conversation(places, "../one").error().cause, "another release"));
}

TEST(Conversation, OnlyAWholeMessageApproves) {
  for (const char* message : {"approve 7f3a", " Approve 7F3A.\n", "`gatesh approve 7f3a --always`"})
    EXPECT_TRUE(is_typed_approval(message)) << message;
  for (const char* message : {"approve", "don't approve 7f3a", "approve 7f3a?", "approve this",
                              "they can run: gatesh approve 7f3a"})
    EXPECT_FALSE(is_typed_approval(message)) << message;
}

TEST(ClaudeTranscript, SaysWhoWroteAPrompt) {
  using claude::Author;
  const std::pair<const char*, Author> rows[] = {
      {R"({"type":"user","message":{"content":"go"},"origin":{"kind":"human"}})", Author::person},
      {R"({"type":"user","message":{"content":[{"type":"text","text":"go"}]},"promptSource":"sdk"})",
       Author::person},
      {R"({"type":"attachment","attachment":{"type":"queued_command","prompt":"go","origin":{"kind":"human"}}})",
       Author::person},
      {R"({"type":"attachment","attachment":{"type":"queued_command","prompt":"go"}})", Author::other},
      {R"({"type":"user","message":{"content":"go"},"promptSource":"system","isMeta":true})", Author::other},
      {R"({"type":"user","message":{"content":"go"},"promptSource":"sdk","isSidechain":true})",
       Author::other},
      {R"({"type":"user","message":{"content":[{"type":"tool_result","content":"go"}]},"promptSource":"sdk"})",
       Author::unknown},
      {R"({"type":"user","message":{"content":"stop"},"origin":{"kind":"human"}})", Author::unknown},
      {R"({"type":"user","message":{"content":"go"},"origin":{"kind":"hum)", Author::unknown},
  };
  for (const auto& [row, author] : rows) EXPECT_EQ(claude::author_of("go", row), author) << row;
}

}  // namespace
}  // namespace gatesh::clients
