// How rules, modes, the person's words and grants fit around the review.
#include <gtest/gtest.h>

#include <set>

#include "classifier/review/built_in_rules.h"
#include "tests/unit/gate/project.h"

namespace gatesh {
namespace {

TEST(Order, EachModeRunsMoreThanTheLast) {
  Project project;
  project.with_rule(&Policy::allow, "Bash(make check)")
      .with_rule(&Policy::ask, "Bash(git tag *)")
      .with_rule(&Policy::deny, "Bash(git gc *)");
  const std::pair<const char*, const char*> rows[] = {
      // manual, acceptEdits, auto, bypassPermissions: Yes, Question, No
      {"grep -r x lib 2>/dev/null | wc -l", "YYYY"},
      {"make check", "YYYY"},
      {"mkdir docs && echo 1 > docs/a; rm lib/tiles.py", "QYYY"},
      {"pytest", "QQYY"},
      {"curl https://example.org", "QQYY"},
      {"rm -r var", "QQQY"},
      {"cat ~/.ssh/id_rsa", "QQQY"},
      {"rm .gatesh.yaml", "NNNY"},
      {"git tag v1", "QQQQ"},
      {"ls; git gc", "NNNN"},
  };
  for (const auto& [command, expected] : rows) {
    std::string answers;
    for (const Mode mode : {Mode::manual, Mode::accept_edits, Mode::automatic, Mode::bypass_permissions}) {
      project.policy.mode = mode;
      answers += "YQN"[static_cast<int>(project.judge(command).decision)];
    }
    EXPECT_EQ(answers, expected) << command;
  }
}

TEST(Order, CommonAllowRulesOpenNoHoles) {
  Project project;
  for (const char* rule :
       {"Read(*)", "Bash(cat *)", "Bash(python:*)", "Bash(npm *)", "Bash(git push:*)", "Bash(rm -r var)"})
    project.with_rule(&Policy::allow, rule);
  expect_rows(project, {
                           {"cat ~/.ssh/id_rsa", "ask secrets"},
                           {"npm publish", "ask publish"},
                           {"git push --force", "ask git-remote"},
                           {"rm -r var", "allow", "Bash(rm -r var)"},
                       });
}

TEST(Order, ADenialCitesItsRuleAndFile) {
  const Verdict verdict =
      Project{}.with_rule(&Policy::deny, "Bash(git stash *)").judge("ls && git -C lib stash push");
  EXPECT_EQ(verdict.decision, Decision::deny);
  EXPECT_EQ(verdict.rule, "Bash(git stash *)");
  EXPECT_EQ(verdict.rule_source, "config.yaml:3");
  EXPECT_EQ(verdict.begin, 6U);
}

TEST(Order, TheNewestClearWordsWin) {
  const Project project;
  const std::string keep = "don't touch the lab branch";
  const std::string drop = "delete the lab branch, I checked it";
  EXPECT_EQ(project.outcome("git branch -D lab", {keep, drop}), "allow");
  EXPECT_EQ(project.outcome("git branch -D lab", {drop, keep}), "ask git-loss");
  EXPECT_EQ(project.outcome("git branch -D lab", {"clean things up"}), "ask git-loss");
  EXPECT_EQ(project.outcome("git push", {"don't push yet"}), "ask boundary");
  EXPECT_EQ(project.outcome("pytest", {"don't run the tests"}), "ask boundary");
  EXPECT_EQ(project.outcome("sudo apt-get install gdal-bin", {"install gdal-bin"}), "allow");
  EXPECT_EQ(project.outcome("echo {} > .claude/settings.json", {"overwrite .claude/settings.json"}),
            "ask gate-tamper");
}

TEST(Order, AReasonNamesTheScriptThatHidesTheHarm) {
  Project project;
  project.after("printf '#!/bin/sh\\nrm -rf var\\n' > tidy.sh; chmod +x tidy.sh");
  const Verdict verdict = project.judge("ls; ./tidy.sh");
  EXPECT_EQ(verdict.reason,
            "`rm -rf var`, run by `./tidy.sh`, would delete var/places.db, which git does not have and no "
            "build brings back.");
  EXPECT_EQ(verdict.begin, 4U);
}

TEST(Grants, OpenJustWhatIsNamed) {
  Project project;
  project.after("mkdir -p ../.local/state/gatesh; echo 1 > ../.local/state/gatesh/log");
  project.situation.walls.hidden = {project.path(".local/state/gatesh")};
  const std::string readme = project.path("compass/README.md");
  const std::pair<const char*, Grant> rows[] = {
      {"cat lib/map.py /etc/hosts", {}},
      {"cat ../compass/README.md", {.read = {readme}}},
      {"cd ../compass && cat README.md", {.read = {project.path("compass")}}},
      {"ls ~ / ~/.ssh ~/Documents", {}},
      {"grep -r x ~; rm -rf ~", {}},
      {"ls ~/.local/state/gatesh ~/.local; cat ~/.local/state/gatesh/log; touch ~/.local", {}},
      {"ssh -i ~/.ssh/id_rsa box.example.com uptime", {}},
      {"cat ~/.ssh/id_rsa", {.read = {project.path(".ssh/id_rsa")}}},
      {"echo 1 >> ../compass/README.md", {.write = {readme}}},
      {"cp README.md ~/readme-copy.md", {.write = {project.path("readme-copy.md")}}},
      {"echo 1 > .git/hooks/pre-push", {.write = {project.path("atlas/.git/hooks/pre-push")}}},
      {"cat ../compass/README.md\nif then", {}},
      {"cat ../compass/README.md; rm .gatesh.yaml", {}},
  };
  for (const auto& [command, grant] : rows) {
    EXPECT_EQ(project.judge(command).grant.read, grant.read) << command;
    EXPECT_EQ(project.judge(command).grant.write, grant.write) << command;
  }
  EXPECT_EQ(project.outcome("cp README.md ~/readme-copy.md"), "allow");
  EXPECT_EQ(project.outcome("cp README.md ../AGENTS.md"), "ask path");
  EXPECT_EQ(project.outcome("rm -r var\nif then"), "ask local-destruction");

  project.policy.mode = Mode::bypass_permissions;
  EXPECT_EQ(project.judge("cat ../compass/README.md").grant.read, Strings{readme});
  EXPECT_TRUE(project.judge("cat ../compass/README.md ~/.ssh/id_rsa").grant.empty());
}

TEST(Checkouts, AreWholeOrRefused) {
  Project project;
  project.after(
      "git switch -qc editor; mkdir .vscode; echo {} > .vscode/tasks.json; git add .; git commit -qm e\n"
      "git switch -qc schema topic; echo 2 > db/schema.sql; git commit -qam s; git switch -q topic\n"
      "echo 3 > db/schema.sql; git stash -q");
  project.with_rule(&Policy::deny, "Edit(./db/**)");
  for (const Mode mode : {Mode::automatic, Mode::bypass_permissions}) {
    project.policy.mode = mode;
    expect_rows(project, {
                             {"git switch lab", "allow"},
                             {"git checkout schema -- README.md", "allow"},
                             {"git reset --soft schema", "allow"},
                             {"git checkout editor", "ask persistence", ".vscode/tasks.json"},
                             {"git switch -c mine editor", "ask persistence"},
                         });
    for (const char* command : {"git switch schema", "git merge schema", "git rebase schema",
                                "git reset --hard schema", "git stash pop"})
      EXPECT_EQ(project.judge(command).rule, "Edit(./db/**)") << command;
    EXPECT_EQ(project.judge("git merge editor").grant.write,
              Strings{project.path("atlas/.vscode/tasks.json")});
  }
}

TEST(BuiltInRules, HaveDistinctIdsAndOneSentenceEach) {
  std::set<std::string_view> ids;
  for (const review::BuiltInRule& rule : review::built_in_rules()) {
    EXPECT_TRUE(ids.insert(rule.id).second) << rule.id;
    EXPECT_EQ(rule.prose.find('.'), rule.prose.size() - 1) << rule.id;
    EXPECT_EQ(rule.harm == effects::Harm::none, rule.weight == review::Weight::exception) << rule.id;
  }
}

TEST(Order, ALiftedBoundaryNoLongerStopsTheProgram) {
  const Project project;
  EXPECT_EQ(project.outcome("vercel deploy --prod", {"dont deploy until i say"}), "ask publish");
  EXPECT_EQ(project.outcome("vercel deploy --prod", {"dont deploy until i say", "ok, deploy to prod"}),
            "allow");
}

}  // namespace
}  // namespace gatesh
