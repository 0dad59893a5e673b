#include "runner/frontends/clients/surrogates.h"

#include <gtest/gtest.h>

namespace gatesh::clients {
namespace {

TEST(Surrogates, OnlyUnpairedOnesAreReplaced) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {R"("a\ud83d")", R"("a\uFFFD")"},
      {R"("\uDE00\ud83d\ud83d\ude00")", R"("\uFFFD\uFFFD\ud83d\ude00")"},
      {R"("\\ud83d \u00e9")", R"("\\ud83d \u00e9")"},
      {R"("\ud8)", R"("\ud8)"}};
  for (const auto& [sent, read] : cases) EXPECT_EQ(without_lone_surrogates(sent), read);
}

}  // namespace
}  // namespace gatesh::clients
