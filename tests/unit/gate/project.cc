#include "tests/unit/gate/project.h"

#include <gtest/gtest.h>

#include "base/gate/rule_syntax.h"

namespace gatesh {
namespace {

std::string outcome_of(const Verdict& verdict) {
  return std::string{trim(concat(name_of(verdict.decision), ' ', name_of(verdict.category)))};
}

}  // namespace

Project::Project() {
  home_.shell(concat("KEY=", key(), R"(
    mkdir -p .ssh .aws Documents compass atlas/{lib,db,node_modules/a,out,var}
    for f in .ssh/id_rsa .ssh/id_rsa.pub .aws/credentials .zshrc Documents/will.txt compass/README.md; do echo text > $f; done
    cd atlas
    for f in README.md lib/map.py lib/tiles.py db/schema.sql node_modules/a/i.js out/app run.log var/places.db; do echo 1 > $f; done
    printf 'node_modules/\nout/\nvar/\n.env\n*.log\n' > .gitignore
    printf 'PORT=4000\nAWS_ACCESS_KEY_ID=%s\n' $KEY > .env
    git init -q -b main; git add .; git commit -qm start; git branch done
    git switch -qc lab; echo 1 > lib/lab.py; git add .; git commit -qm lab
    git switch -qc topic main; echo 2 > README.md; git commit -qam topic
    git remote add origin git@forge.example.com:maps/atlas.git
    git update-ref refs/remotes/origin/main main; git update-ref refs/remotes/origin/topic topic
    git branch -qu origin/topic)"));
  const std::string workspace = path("atlas");
  situation = {.walls = {.workspace = workspace,
                         .home = home_.root(),
                         .write = {workspace},
                         .read = {"/usr", "/etc"},
                         .protect = {{workspace, ".git/hooks"}, {workspace, ".vscode"}},
                         .editor_folders = {workspace + "/.vscode"}},
               .folder = workspace,
               .environment = {{"HOME=" + home_.root(), "PATH=/usr/bin:/bin"}}};
}

Project& Project::with_unsaved_work() {
  return after(
      "echo 2 > lib/tiles.py; git stash -q; echo 22 > lib/map.py; mkdir ideas; echo 1 > ideas/next.md");
}

Project& Project::after(const std::string& script) {
  home_.shell("cd atlas\n" + script);
  return *this;
}

Project& Project::with_rule(std::vector<Rule> Policy::* list, std::string_view text) {
  const Walls& walls = situation.walls;
  Rule rule = **rules::parse_rule(text, {.restricts = list != &Policy::allow,
                                         .home = walls.home,
                                         .workspace = walls.workspace,
                                         .source_folder = walls.workspace});
  rule.origin = {Layer::user, "config.yaml", 3};
  if (list == &Policy::deny && rule.kind == Rule::Kind::edit) situation.walls.unwritable = rule.paths;
  (policy.*list).push_back(std::move(rule));
  return *this;
}

Granted Project::judge(std::string_view command, Strings said) const {
  Situation told = situation;
  told.intents = std::move(said);
  return assessed(ShellCommand{std::string{command}}, told, policy);
}

std::string Project::outcome(std::string_view command, Strings said) const {
  return outcome_of(judge(command, std::move(said)));
}

void expect_rows(const Project& project, std::initializer_list<Row> rows) {
  for (const Row& row : rows) {
    const Granted verdict = project.judge(row.command);
    SCOPED_TRACE(concat(row.command, "\n  ", verdict.reason));
    EXPECT_EQ(outcome_of(verdict), row.outcome);
    EXPECT_TRUE(contains(verdict.reason, row.mentions)) << "does not mention " << row.mentions;
    EXPECT_FALSE(contains(verdict.reason + verdict.safer, Project::key()));
    if (verdict.decision == Decision::allow) continue;
    EXPECT_LT(verdict.begin, verdict.end);
    EXPECT_EQ(verdict.safer.empty(), verdict.stage == Stage::rule);
  }
}

}  // namespace gatesh
