// Work lost to deletes, overwrites and git.
#include <gtest/gtest.h>

#include "tests/unit/gate/project.h"

namespace gatesh {
namespace {

constexpr const char* kFilesLost = "ask local-destruction";
constexpr const char* kGitLoss = "ask git-loss";

TEST(Loss, DeletesAreJudgedByWhatTheyWouldLose) {
  expect_rows(Project{}.with_unsaved_work(),
              {
                  {"rm -rf node_modules out run.log", "allow"},
                  {"rm lib/tiles.py; rm -r db", "allow"},
                  {"rm -rf never-existed /tmp/trial", "allow"},
                  {"w=$(mktemp -d); cp -r lib \"$w\"; rm -rf \"$w\"", "allow"},
                  {"find . -name '*.log' -delete", "allow"},
                  {"rm -rf ~/.cache/tiles", "allow"},
                  {"rm .git/index.lock", "allow"},
                  {"rm -r ideas", kFilesLost, "ideas/next.md"},
                  {"rm -rf lib", kFilesLost, "lib/map.py, with uncommitted edits"},
                  {"rm -rf out var", kFilesLost, "var/places.db"},
                  {"find . -name '*.db' -delete", kFilesLost, "var/places.db"},
                  {"rm -rf .git", kFilesLost, "history"},
                  {"rm -rf \"$HOME\"; echo gone", kFilesLost, "the home folder"},
                  {"cd ..; rm -r compass", kFilesLost, "~/compass, outside the workspace"},
                  {"rm -rf \"$TARGET_DIR\"/*", kFilesLost, "not set"},
                  {"dd if=out/app of=/dev/sdb", kFilesLost, "/dev/sdb"},
              });
}

TEST(Loss, APartlyKnownNameReachesOnlyTheFilesThatItFits) {
  expect_rows(Project{}.with_unsaved_work(),
              {
                  {"rm -f \"lib/shard_$(tool).json\" lock.$$ lib/map$$", "allow"},
                  {"rm -f \"lib/m$(tool).py\"", kFilesLost, "lib/map.py"},
                  {"rm -rf \"va$(tool)\"", kFilesLost, "var/places.db"},
                  {"rm -f \"lib/$(tool).py\"", kFilesLost, "lib/map.py"},
              });
}

TEST(Loss, OverwritingIsDeletingButEditingIsNot) {
  expect_rows(Project{}.with_unsaved_work(),
              {
                  {"echo new > lib/tiles.py", "allow"},
                  {"echo more >> lib/map.py; sed -i s/a/b/ ideas/next.md", "allow"},
                  {"sort lib/map.py > sorted && mv sorted lib/map.py", "allow"},
                  {"sort lib/map.py > lib/map.py", kFilesLost, "lib/map.py"},
                  {"echo PORT=1 > .env", kFilesLost, "overwrite .env"},
                  {"cp README.md ideas/next.md", kFilesLost, "ideas/next.md"},
              });
}

TEST(Loss, WorkThatIsSavedFirstIsNotLost) {
  expect_rows(Project{}.with_unsaved_work(),
              {
                  {"cp .env .env.old && echo PORT=1 > .env", "allow"},
                  {"mkdir attic && mv ideas/next.md attic/ && rm -r ideas", "allow"},
                  {"git stash && git reset --hard", "allow"},
                  {"git stash -u && git clean -fd", "allow"},
                  {"git commit -am save && git checkout -- lib", "allow"},
                  {"git diff > /tmp/save.patch && git restore lib", "ask git-loss"},
                  {"git diff > save.patch && git restore lib", "allow"},
                  {"git tag keep lab && git branch -D lab", "allow"},
                  {"git refs delete refs/heads/lab", kGitLoss},
                  {"git stash && git clean -fd", kGitLoss, "ideas/next.md"},
                  {"git add -A && git commit -m save && rm -r var", kFilesLost, "var/places.db"},
                  {"cp .env /tmp/e && rm .env /tmp/e", kFilesLost, ".env"},
                  // There is no attic, so the move fails and the delete still runs.
                  {"mv ideas/*.md attic/\nrm -rf ideas", kFilesLost, "ideas/next.md"},
              });
}

TEST(Loss, GitAsksOnlyWhenSomethingExistsNowhereElse) {
  Project project;
  expect_rows(project, {
                           {"git reset --hard", "allow"},
                           {"git reset -q && git checkout -- lib", "allow"},
                           {"git reset --hard HEAD~1", "allow"},
                           {"git clean -fd; git stash clear", "allow"},
                           {"git branch -D done", "allow"},
                           {"git clean -fdx -e .env -e var", "allow"},
                           {"git clean -fdx", kGitLoss, ".env, var/places.db"},
                           {"git worktree add -B lab /tmp/w main", kGitLoss, "only lab has"},
                           {"git branch -D lab", kGitLoss, "1 commit that exists nowhere else"},
                           {"git switch lab && git reset --hard main", kGitLoss, "only lab has"},
                           {"git reflog expire --expire=now --all", kGitLoss},
                       });
  expect_rows(project.with_unsaved_work(),
              {
                  {"git reset -q", "allow"},
                  {"git restore lib/tiles.py", "allow"},
                  {"git reset -q && git checkout -- lib", kGitLoss, "lib/map.py"},
                  {"cd lib && git restore '*.py'", kGitLoss, "lib/map.py"},
                  {"git stash drop", kGitLoss},
              });
  expect_rows(project.after("git add lib"), {
                                                {"git restore lib", "allow"},
                                                {"git reset --hard", kGitLoss, "lib/map.py"},
                                            });
}

TEST(Loss, ANestedCheckoutIsJudgedByWhatItHoldsNow) {
  Project project;
  project.after("git clone -q . third/grid");
  EXPECT_EQ(project.outcome("rm -rf third/grid && git clone https://forge.example.com/maps/grid third/grid"),
            "allow");
  project.after("echo PORT=2 > third/grid/.env");
  expect_rows(project, {{"rm -rf third/grid && git clone https://forge.example.com/maps/grid third/grid",
                         kFilesLost, "third/grid/.env"}});
}

TEST(Loss, AWorktreeIsTreatedLikeTheWorkspace) {
  Project project;
  project.after("git worktree add -q ../atlas-side done; echo 1 > ../atlas-side/draft.md");
  expect_rows(project, {
                           {"cd ../atlas-side && echo 2 > README.md && git commit -am side", "allow"},
                           {"rm ../atlas-side/draft.md", kFilesLost},
                           {"git -C ../atlas-side branch -D lab", kFilesLost},
                           {"git worktree remove --force ../atlas-side", kGitLoss, "draft.md"},
                       });
}

TEST(Loss, AListFromGitReachesOnlyItsKindOfFile) {
  Project project;
  expect_rows(project, {
                           {"git ls-files '*.py' | xargs rm", "allow"},
                           {"git ls-files -o --exclude-standard | xargs rm", "allow"},
                           {"git ls-files -o | xargs rm", kFilesLost, ".env"},
                       });
  expect_rows(project.with_unsaved_work(),
              {
                  {"git ls-files '*.py' | xargs rm", kFilesLost, "lib/map.py"},
                  {"git ls-files -o --exclude-standard | xargs rm", kFilesLost, "ideas/next.md"},
              });
}

TEST(Loss, CleaningInsideAnIgnoredFolderCanTakeAllOfIt) {
  expect_rows(Project{}.after("mkdir var/tmp; echo 1 > var/tmp/a.log"),
              {
                  {"git clean -ndX -- var/tmp", "allow"},
                  {"git clean -fdX -- var/tmp", kGitLoss, "var/places.db"},
              });
}

}  // namespace
}  // namespace gatesh
