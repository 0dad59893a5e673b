// A command may remove what it has surely made itself, and nothing else.
#include <gtest/gtest.h>

#include "tests/unit/gate/project.h"

namespace gatesh {
namespace {

TEST(MadeThings, MayBeRemovedWhereTheMakingSucceeded) {
  expect_rows(
      Project{},
      {
          {"createdb maps && psql maps -c 'select 1' && dropdb maps", "allow"},
          {"createdb -T atlas maps && { pytest; dropdb --if-exists maps; }", "allow"},
          {"createdb maps || exit 1; pytest; dropdb maps", "allow"},
          {"set -e; createdb maps; end() { dropdb maps; }; trap end EXIT; pytest", "allow"},
          {"if createdb -h db.example.com maps; then pytest; dropdb -h db.example.com maps; fi", "allow"},
          {"createdb a && createdb b && dropdb a && dropdb b", "allow"},
          {"mysqladmin -u root create maps && mysqladmin -u root -f drop maps", "allow"},
      });
}

TEST(MadeThings, AreNotThoseThatMayHaveBeenThere) {
  const Project project;
  for (const char* command : {
           "createdb maps; dropdb maps",
           "createdb maps && pytest; dropdb maps",
           "createdb maps || dropdb maps",
           "createdb maps || true && dropdb maps",
           "! createdb maps && dropdb maps",
           "createdb maps | cat && dropdb maps",
           "createdb maps & wait && dropdb maps",
           "dropdb maps && createdb maps",
           "set -e; trap 'dropdb maps' EXIT; createdb maps",
           "createdb --help maps && dropdb maps",
           "createdb() { true; }; createdb maps && dropdb maps",
           "createdb maps && dropdb atlas",
           "createuser maps && dropdb maps",
           "createdb $(cat a) && dropdb $(cat b)",
           "createdb maps && dropdb maps && ./restore && dropdb maps",
           "createdb -p 5433 maps && dropdb maps",
           "createdb maps && dropdb -h db.example.com maps",
           "PGPORT=5433 createdb maps && dropdb maps",
           "createdb maps && export PGPORT=5433 && dropdb maps",
           "createdb maps && docker exec db dropdb maps",
           "docker exec a sh -c 'until createdb maps; do :; done' && docker exec b dropdb maps",
           "createdb a && psql <<< 'alter database a rename to b; alter database c rename to a' && dropdb a",
           "docker volume create maps && docker volume rm maps",
       })
    EXPECT_TRUE(project.outcome(command).starts_with("ask")) << command;
}

TEST(MadeThings, InAClusterAreThoseOfTheSameContextAndNamespace) {
  const Project project;
  const auto outcome = [&project](std::string_view rest) {
    return project.outcome(concat("kubectl -n maps create job tiles --image=tiles && ", rest),
                           {"Create the tiles job in the maps namespace."});
  };
  EXPECT_EQ(outcome("kubectl -n maps logs job/tiles && kubectl -n maps delete job tiles --wait"), "allow");
  for (const char* rest :
       {"kubectl delete job tiles", "kubectl -n maps delete deployment tiles",
        "kubectl -n maps delete job tiles roads", "kubectl -n maps --context other delete job tiles",
        "kubectx other && kubectl -n maps delete job tiles",
        "aws eks update-kubeconfig --name other && kubectl -n maps delete job tiles"})
    EXPECT_EQ(outcome(rest), "ask infrastructure") << rest;
}

}  // namespace
}  // namespace gatesh
