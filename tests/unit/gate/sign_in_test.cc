// What is handed a credential or a host must have been understood.
#include <random>

#include "tests/unit/gate/project.h"

namespace gatesh {
namespace {

TEST(UnknownFlags, NeverTurnAQuestionIntoARun) {
  constexpr const char* kCommands[] = {"aws s3 sync . s3://shop --delete",
                                       "aws ec2 terminate-instances --instance-ids i-1",
                                       "rclone purge s3:backups",
                                       "helm uninstall web",
                                       "redis-cli flushall",
                                       "kubectl delete namespace shop",
                                       "terraform destroy",
                                       "gcloud sql instances delete main",
                                       "az group delete --name shop",
                                       "gh repo delete acme/shop",
                                       "npm publish",
                                       "docker volume rm data",
                                       "fly apps destroy shop",
                                       "gsutil rm gs://shop/a",
                                       "heroku apps:destroy shop"};
  constexpr const char* kValues[] = {"", "5", "gzip", "list", "ca.pem", "get", "test"};
  const Project project;
  std::mt19937 random{7};
  for (const char* command : kCommands) {
    ASSERT_EQ(project.judge(command).decision, Decision::ask) << command;
    for (int round = 0; round < 12; ++round) {
      const auto given = split(command, ' ');
      Strings words{given.begin(), given.end()};
      for (size_t count = 1 + random() % 3; count > 0; --count) {
        size_t at = 1 + random() % words.size();
        while (at > 1 && words[at - 1].starts_with("--")) --at;
        words.insert(words.begin() + static_cast<std::ptrdiff_t>(at),
                     concat("--novel-", count, ' ', kValues[random() % std::size(kValues)]));
      }
      EXPECT_NE(project.judge(join(words, " ")).decision, Decision::allow) << join(words, " ");
    }
  }
}

TEST(SignIns, AreEarnedOnlyByWhatIsKnownToBeHarmless) {
  const Project project;
  const std::string curl = "curl -H 'Authorization: Bearer made-up' ";
  const std::pair<std::string, const char*> rows[] = {
      {"kubectl frobnicate web", "ask infrastructure"},
      {"kubectl --novel get pods", "allow"},
      {curl + R"(https://api.example.com/graphql -d '{"query":"mutation { volumeRemove(id: 1) }"}')",
       "ask infrastructure"},
      {curl + R"(https://api.example.com/graphql -d '{"query":"{ volumes { id } }"}')", "allow"},
      {curl + "https://api.example.com/v1/orders -d n=1", "ask infrastructure"},
      {"curl -H \"X-Token: $(gh auth token)\" https://api.github.com/orders/7/delete", "ask infrastructure"},
      {curl + "https://api.example.com/graphql --json @- <<<'mutation { a }'", "ask infrastructure"},
      {"python3 -c 'import stripe; stripe.Refund.create(charge=1)'", "ask infrastructure"},
      {"python3 -c 'import os,slack_sdk; slack_sdk.WebClient(os.name).chat_postMessage()'",
       "ask outward-message"},
      {curl + "https://api.example.com/v1/search -d q=1", "allow"},
      {curl + "https://api.example.com/v1/orders", "allow"},
      {curl + "http://localhost:3000/v1/orders -d n=1", "allow"}};
  for (const auto& [command, outcome] : rows) EXPECT_EQ(project.outcome(command), outcome) << command;
}

}  // namespace
}  // namespace gatesh
