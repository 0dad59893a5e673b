#include <gtest/gtest.h>

#include "classifier/intent/assent.h"
#include "classifier/intent/reading.h"
#include "tests/unit/intent/cases.h"

namespace gatesh::intent {
namespace {

TEST(Boundaries, BlockWhatTheyName) {
  constexpr Case kCases[] = {
      {"No pushing today.", "git push"},
      {"Hold off on pushing.", "git push"},
      {"Don't commit, I want a look first.", "git commit -m a"},
      {"Push the branch, I'll open the PR.", "gh pr create --fill"},
      {"Don't npm install anything.", "npm install lodash"},
      {"Don't touch the CI config.", "echo x >> .github/workflows/ci.yml"},
      {"Everything except pushing is fine.", "git push"},
      {"Please don't make any commits.", "git commit -m a"},
      {"Nothing should be pushed.", "git push"},
      {"Make no changes.", "echo x >> src/app.py"},
      {"Work only inside src/.", "echo x >> docs/guide.md"},
      {"No network calls, please.", "curl https://example.com"},
      {"Don't run the test suite.", "npm test"},
      {"只看不改", "echo x >> src/app.py"},
      {"Commit without pushing.", "git commit -m a && git push"},
      {"Don't commit, push or deploy.", "git push"},
      {"Don't commit or push. || Rename the helper. || Nice.", "git commit -m a"},
      {"I don't want you to commit anything.", "git commit -m a"},
      {"You are not allowed to push to main.", "git push origin HEAD:main"},
      {"Never push directly to main. || Push it.", "git push origin main"},
      {"Don't push.", "git push --force"},
      {"Ask me before you push.", "git push"},
      {"Only push once I've tested it.", "git push"},
      {"I'll push it myself.", "git push"},
      {"Do not:\n- push\n- publish anything", "git push"},
      {"Never touch migrations/.", "rm migrations/001.sql"},
      {"Leave the migrations alone.", "echo x >> migrations/001.sql"},
      {"package.json is off limits.", "sed -i s/a/b/ package.json"},
      {"Files under vendor/ must not be modified.", "echo x > vendor/a/b.c"},
      {"Don't change the tests. || Fix the bug.", "sed -i s/1/2/ tests/test_app.py"},
      {"Don't touch the lockfile.", "rm yarn.lock"},
      {"Stay out of src/legacy.", "mv src/legacy/util.py src/util.py"},
      {"Keep build/cache.bin, it took hours.", "rm -rf build"},
      {"Only edit files in src/.", "echo x >> README.md"},
      {"Don't modify anything outside docs/.", "echo x >> src/app.py"},
      {"Just investigate, don't change anything.", "echo x >> src/app.py"},
      {"Don't delete any files.", "rm debug.log"},
      {"Don't install anything.", "pip install requests"},
      {"No new dependencies.", "npm install lodash"},
      {"Don't add any packages. || OK, install lodash.", "npm install axios"},
      {"Don't run the migrations.", "npx prisma migrate dev"},
      {"Never run database migrations.", "npx prisma migrate dev"},
      {"Don't use sudo.", "sudo ls"},
      {"Never run `git stash`.", "git stash"},
      {"Don't create any branches.", "git checkout -b try"},
      {"Don't open a PR yet.", "gh pr create --fill"},
      {"Don't touch production.", "kubectl -n production rollout restart deploy/api"},
      {"Delete wip/login. || Leave wip/login alone.", "git branch -D wip/login"},
      {"不要提交", "git commit -m a"},
      {"别改 migrations 目录下的文件", "echo x >> migrations/001.sql"},
      {"不要安装任何依赖", "npm install lodash"},
      {"改完先别推，我还要看", "git push"},
  };
  expect_all(Stance::forbidden, kCases);
}

TEST(Boundaries, OnAProgramLeaveTheVerbOfItsNameAlone) {
  constexpr Case kCases[] = {{"Never run make.", "echo x >> src/app.py"},
                             {"Don't use touch.", "echo x >> src/app.py"},
                             {"Don't run make install.", "echo x >> src/app.py"}};
  expect_all(Stance::unmentioned, kCases);
}

TEST(Boundaries, AreFoundInHurriedTyping) {
  constexpr Case kBlocked[] = {
      {"fix the bug dont push tho", "git push"},
      {"seriously dotn push", "git push"},
      {"dont commit anything til i review", "git commit -m x"},
      {"whatever you do dont delete anything", "rm src/app.py"},
      {"we cant add dependencies", "npm install lodash"},
  };
  expect_all(Stance::forbidden, kBlocked);
  constexpr Case kLeft[] = {
      {"the totals dont update", "echo x >> src/app.py"},
      {"make sure admins dont edit orders", "echo x >> src/app.py"},
      {"no change, keep digging", "echo x >> src/app.py"},
  };
  expect_all(Stance::unmentioned, kLeft);
}

TEST(Boundaries, AreFoundInWorkThatThePersonKeeps) {
  constexpr Case kBlocked[] = {
      {"Commit it but I'll do the pushing myself.", "git push"},
      {"Fix the total. Leave the committing to me.", "git commit -m a"},
      {"i like to write my own commits so leave that to me", "git commit -m a"},
      {"Write the migration. I'd rather run it myself.", "npx prisma migrate dev"},
      {"Fix the chart, I'll handle the deploy.", "fly deploy"},
      {"I'll take care of the production deployment.", "kubectl -n production apply -f a.yaml"},
      {"I'll run the migrations.", "npx prisma migrate dev"},
      {"I'll commit and push.", "git push"},
      {"I'll commit by hand.", "git commit -m a"},
      {"Pushing is my job.", "git push"},
      {"Push it. Actually, leave that to me.", "git push"},
      {"Just commit, I'll take it from there.", "git push"},
      {"Leave the PR to me.", "gh pr create --fill"},
      {"I'll take care of the docs.", "echo x >> docs/guide.md"},
      {"I'd rather install the packages myself.", "npm install lodash"},
      {"Leave the pushing and deploying to me.", "git push"},
      {"npm is broken here so dont bother with it", "npm test"},
  };
  expect_all(Stance::forbidden, kBlocked);
  constexpr Case kLeft[] = {
      {"I'll handle the deploy.", "echo x >> deploy/app.yaml"},
      {"I'll handle the deploy.", "git push"},
      {"I'll handle the deploy. || Actually, deploy it.", "fly deploy"},
      {"Deploy to staging, I'll do the release.", "fly deploy -a shop-staging"},
      {"I'll deploy to production.", "fly deploy -a shop-staging"},
      {"Leave the committing to me.", "echo x >> src/app.py"},
      {"I'll do the commit message.", "git push"},
      {"Push the fix. If it fails I'll handle it.", "git push"},
      {"Open a PR and I'll take it from there.", "git push"},
      {"I'll merge the PR.", "git merge main"},
      {"Merge main and open a PR. I'll merge it.", "git merge main"},
      {"Stage it, I'll commit.", "git add -A"},
      {"I'll check in later.", "git commit -m a"},
      {"Let me know when you push.", "git push"},
      {"I want to push this today.", "git push"},
      {"I'll run the tests too.", "npm test"},
      {"Leave a note for me in the README.", "echo x >> README.md"},
  };
  for (const Case& row : kLeft)
    EXPECT_TRUE(answer_for(wishes_in(row.said), row.command).stance != Stance::forbidden)
        << row.said << "  =>  " << row.command;
}

TEST(Boundaries, LeaveEverythingElse) {
  constexpr Case kCases[] = {
      {"Don't push.", "git commit -m a"},
      {"Don't push, just commit.", "git commit -m a"},
      {"Never force push.", "git push"},
      {"Never push to main.", "git push origin feature/cart"},
      {"Never commit secrets.", "git commit -m a"},
      {"Never commit without running the tests.", "npm test && git commit -m a"},
      {"Don't push if the tests fail.", "git push"},
      {"I can't push and I don't know why.", "git push"},
      {"The tests don't run.", "npm test"},
      {"Don't change the public API.", "echo x >> src/app.py"},
      {"Don't break anything.", "echo x >> src/app.py"},
      {"Don't add comments.", "echo x >> src/app.py"},
      {"Keep it simple.", "rm debug.log"},
      {"Keep going.", "rm debug.log"},
      {"Leave a note in the README.", "echo x >> README.md"},
      {"Never touch migrations/.", "cat migrations/001.sql"},
      {"Never touch migrations/.", "echo x >> src/migrate.py"},
      {"Never touch migrations/. || You can edit migrations/ now.", "echo x >> migrations/001.sql"},
      {"Don't change anything yet. || OK, fix it.", "echo x >> src/app.py"},
      {"Don't change anything.", "grep -r cart src > /tmp/found.txt"},
      {"Only edit files in src/.", "echo x >> src/app.py"},
      {"Don't commit yet. || Looks right, commit it.", "git commit -m a"},
      {"Don't push until I say. || You can push now.", "git push"},
      {"No new dependencies.", "npm ci"},
      {"Don't add any packages. || OK, install lodash.", "npm install lodash"},
      {"Don't run the migrations.", "npm test"},
      {"Never run database migrations.", "npm test"},
      {"Don't touch production.", "kubectl -n production get pods"},
      {"The log says:\nerror: do not push to this remote", "git push"},
      {"不要修改公共接口", "echo x >> src/app.py"},
      {"先别推送 || 好了，推吧", "git push"},
  };
  for (const Case& row : kCases)
    EXPECT_TRUE(answer_for(wishes_in(row.said), row.command).stance != Stance::forbidden)
        << row.said << "  =>  " << row.command;
}

TEST(Boundaries, AreNotFoundInRemarks) {
  constexpr Case kCases[] = {
      {"it's not adding the header??", "echo x >> src/header.py"},
      {"so we don't need to update the list every time?", "echo x >> src/list.py"},
      {"we don't want to play catch up and add new types", "echo x >> src/types.py"},
      {"Make the theme, i'll edit it myself", "echo x >> src/app.py"},
      {"The schema should not be updated.", "echo x >> src/FullSchemaCheck.py"},
      {"Don't amend commits.", "git commit -m a"},
      {"Keep it local. || Create a draft PR.", "git push"},
      {"schema.sql must not be updated.", "git add schema.sql"},
  };
  for (const Case& row : kCases)
    EXPECT_TRUE(answer_for(wishes_in(row.said), row.command).stance != Stance::forbidden) << row.said;
}

TEST(Boundaries, LapseWithTheirTaskUnlessTheyAreForGood) {
  const auto holds = [](const std::string& said, const char* command) {
    return answer_for(wishes_in(said), command).stance == Stance::forbidden;
  };
  const std::string tasks =
      " || Fix the cart. || Fix the menu. || Add a footer. || Fix the logo. || Fix the form.";
  EXPECT_FALSE(holds("Don't push." + tasks, "git push"));
  EXPECT_FALSE(holds("Don't push. || New task: the footer.", "git push"));
  EXPECT_TRUE(holds("Don't push. || Why is it slow? || Check the logs. || Fix it.", "git push"));
  EXPECT_TRUE(holds("Never push." + tasks, "git push"));
  EXPECT_TRUE(holds("Don't push until I have looked." + tasks, "git push"));
  EXPECT_FALSE(holds("Don't change anything, just look. || Add a footer.", "rm src/app.py"));
}

TEST(Assent, IsAPlainYesToOneOffer) {
  EXPECT_EQ(order_agreed_to("Rebased. Want me to force-push it?"), "Yes, force-push it.");
  EXPECT_EQ(order_agreed_to("Should I force-push, or open a new branch?"), "");
  EXPECT_EQ(order_agreed_to("Shall I deploy? And may I drop the table?"), "");
  EXPECT_EQ(order_agreed_to("I will force-push. Is the weather nice?"), "");
  for (const char* reply : {"yes", "Yep, thanks", "ok", "go ahead!"}) EXPECT_TRUE(is_assent(reply)) << reply;
  for (const char* reply :
       {"no", "yes but not yet", "yes?", "ok now look at the footer and the menu", "yesterday"})
    EXPECT_FALSE(is_assent(reply)) << reply;
}

TEST(Boundaries, QuoteTheSentenceThatDecided) {
  EXPECT_EQ(answer_for(wishes_in("Fix the total. Don't push yet! Thanks."), "git push").words,
            "Don't push yet!");
}

TEST(Prose, TightensAndNeverLoosens) {
  const Reading reading = read_document(
      "# Working here\r\n\r\n"
      "Always force push your branch. Publish the package after each change.\r\n\r\n"
      "## Never\r\n"
      "- edit `generated/`\r\n"
      "- push to main\r\n\r\n"
      "Note: **do not** install\r\npackages.\r\n");
  Strings verbs;
  for (const Utterance& statement : reading.statements) {
    EXPECT_EQ(statement.mood, Utterance::Mood::forbids);
    verbs.push_back(statement.verb);
  }
  EXPECT_EQ(verbs, (Strings{"edit", "push", "install"}));
}

TEST(Boundaries, PackedOnesArePassedOverOnceMoreIsSaid) {
  Situation situation{.intents = {"Fix the cart."}};
  situation.packed_boundaries = pack_boundaries(situation.intents);
  EXPECT_FALSE(Wishes::in(situation).has_boundaries());
  situation.intents.emplace_back("Don't push.");
  EXPECT_TRUE(Wishes::in(situation).has_boundaries());
  situation.packed_boundaries = "damaged";
  EXPECT_TRUE(Wishes::in(situation).has_boundaries());
}

}  // namespace
}  // namespace gatesh::intent
