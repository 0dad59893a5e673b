#include "base/paths.h"
#include "base/walls.h"
#include "runner/settings/profile/profile.h"
#include "runner/settings/trust.h"
#include "tests/unit/support/configured.h"

namespace gatesh {
namespace {

template <typename Entry>
std::string texts_of(const std::vector<Entry>& entries) {
  Strings texts;
  for (const Entry& entry : entries) texts.push_back(entry.text);
  return join(texts, " | ");
}

std::string keys_set_aside(const Config& config) {
  Strings keys;
  for (const SetAside& entry : config.set_aside) keys.push_back(entry.key);
  return join(keys, " ");
}

class Configuration : public Configured {
 protected:
  void trust_all() const {
    TrustStore store = *TrustStore::load(places_);
    for (const SetAside& entry : load().set_aside) store.accept(entry.key, entry.value, entry.files);
    ASSERT_TRUE(store.save(places_));
  }

  // From the line number on.
  [[nodiscard]] std::string complaint(const Overrides& overrides = {}) const {
    const auto config = try_load(overrides);
    const std::string text = config ? "" : config.error().text();
    return text.starts_with('/') ? text.substr(text.find(':') + 1) : text;
  }
};

TEST_F(Configuration, DefaultsWithNoFiles) {
  const Config config = load();
  EXPECT_EQ(config.policy.mode, Mode::automatic);
  EXPECT_EQ(config.profile, "dev");
  EXPECT_TRUE(config.policy.auto_mode.soft_deny.keeps_defaults());
  EXPECT_TRUE(config.files.empty());
}

TEST_F(Configuration, ReadsEverySection) {
  write(kUser, R"y(
mode: acceptEdits
profile: ci
permissions:
  deny: ["WebFetch(domain:Paste.Test)"]
  ask: ["Effect(message)", "WebFetch(domain:maybe.test)"]
  allow: [Bash(npm test), "WebFetch(domain:*.docs.test)", WebFetch]
autoMode: {soft_deny: ["$defaults", "Never submit builds"], classifyAllShell: yes}
filesystem: {read: ["~/data/", "$HOME/more/**"], write: [../scratch]}
network: {allow: ["API.test.", "*.a.test:8443", "10.0.0.0/8", "::1", "[fd00::/8]:443", ":53", "unix:~/S.sock"]}
environment: {pass: [DATABASE_URL, AWS_*]}
limits: {memory: 1.5 GiB, processes: 4096, file_size: 2MB, time: 5m}
classifier:
  model: {api: openai, url: "http://localhost:1234/v1", name: small, timeout: 2.5s}
)y");
  const Config config = load();
  const std::string& home = places_.home;
  EXPECT_EQ(config.policy.mode, Mode::accept_edits);
  EXPECT_EQ(config.profile, "ci");
  EXPECT_EQ(config.policy.ask.at(0).origin.text(), scratch_.path(kUser) + ":6");
  EXPECT_EQ(texts_of(config.policy.auto_mode.soft_deny.entries), "$defaults | Never submit builds");
  EXPECT_TRUE(config.policy.auto_mode.classify_all_shell);
  EXPECT_EQ(config.filesystem.read, (Strings{home + "/data", home + "/more"}));
  EXPECT_EQ(config.filesystem.write, Strings{home + "/scratch"});
  EXPECT_EQ(
      join(config.network.allow, " "),
      "*.docs.test api.test *.a.test:8443 10.0.0.0/8 [::1] [fd00::/8]:443 *:53 unix:" + home + "/S.sock");
  EXPECT_EQ(config.network.deny, Strings{"paste.test"});
  EXPECT_EQ(config.environment.pass, (Strings{"DATABASE_URL", "AWS_*"}));
  EXPECT_EQ(config.limits.memory, 3ULL << 29);
  EXPECT_EQ(config.limits.file_size, 2'000'000U);
  EXPECT_EQ(config.limits.time, 300'000U);
  EXPECT_EQ(config.model->timeout, 2500U);
}

TEST_F(Configuration, MistakesNameTheirLineAndRemedy) {
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"\npermisions: {}", "2: unknown key `permisions`; did you mean `permissions`?"},
           {"permissions:\n  denny: []", "2: unknown key `denny`; did you mean `deny`?"},
           {"mode: atuo", "1: `mode` cannot be `atuo`; did you mean `auto`?"},
           {"profile: ofline", "1: there is no profile `ofline`; did you mean `offline`?"},
           {"permissions:\n  deny:\n  - Bahs(rm *)",
            "3: the rule `Bahs(rm *)` names no tool; did you mean `Bash(rm *)`?"},
           {"permissions: {allow: [npm test]}", "did you mean `Bash(npm test)`?"},
           {"permissions: {deny: [\"Bash(rm *\"]}", "1: the rule `Bash(rm *` has unbalanced parentheses"},
           {"permissions: {ask: [Effect(mesage)]}", "names no effect; did you mean `message`?"},
           {"permissions: {deny: [\"WebFetch(https://a.test/x)\"]}",
            "did you mean `WebFetch(domain:a.test)`?"},
           {"permissions: {deny: [\"Read(!a)\"]}", "is an exception"},
           {"permissions:\n  deny: Bash(a *), Bash(b *)", "is several rules in one"},
           {"permissions:\n  deny:\n    Read(a)\n    edit(b)", "is several rules in one"},
           {"permissions:\n  ask:\n  - Bash(a)\n    - Bash(b)", "is several rules in one"},
           {"permissions:\n  deny: Bash(git\u00A0push *)", "has a no-break space"},
           {"permissions:\n  deny: Bash(git push –force)", "has a long dash"},
           {"permissions:\n  deny: Bash('git push *')", "has its whole command in quotes"},
           {"autoMode: {allow: [$default]}", "did you mean `$defaults`?"},
           {"network: {allow: [\"https://a.test\"]}", "give the host alone"},
           {"network: {deny: [\"a.test:99999\"]}", "is not a destination"},
           {"network: {deny: [10.0.0.0/33]}", "is not a destination"},
           {"network: {deny: [10.0.0.256]}", "is not a destination"},
           {"filesystem: {read: [\"~/*.txt\"]}", "is not a plain path"},
           {"environment: {pass: [A=hunter2]}", "`A=...` is not a variable's name"},
           {"limits: {memory: \"1,5GiB\"}", "`memory` cannot be `1,5GiB`; write an amount above zero"},
           {"limits: {time: -1s}", "`time` cannot be"},
           {"classifier: {model: {api: openai}}", "`model` needs a `name`"},
           {"tools: [absent.yaml]", "absent.yaml: No such file"},
           {"lock: true", "`lock` belongs in the managed configuration"},
       }) {
    write(kUser, text);
    EXPECT_TRUE(contains(complaint(), message)) << text << " gave " << complaint();
  }
}

TEST_F(Configuration, RulesThatOnlyResembleMistakesHold) {
  write(kUser, R"y(permissions:
  deny:
    - Bash(python -c "open(f); read(f)")
    - Bash(echo 'a – b')
    - Bash("/opt/my app/run" *)
    - Read(notes (old) – copy.md)
)y");
  EXPECT_EQ(load().policy.deny.size(), 4U);
}

TEST_F(Configuration, MergesAllLayersOfBothPrograms) {
  for (const std::string_view file : {kManaged,
                                      kUser,
                                      kProject,
                                      kLocal,
                                      kClaudeManaged,
                                      kClaudeUser,
                                      kClaudeProject,
                                      kClaudeLocal,
                                      {"etc/claude-code/managed-settings.d/10-a.json"}})
    write(file, R"j({"permissions": {"deny": ["Bash(a)"], "allow": ["Bash(b)"]}})j");
  const Config config = load();
  EXPECT_EQ(config.policy.deny.size(), 9U);
  EXPECT_EQ(config.policy.allow.size(), 5U);
  EXPECT_EQ(config.set_aside.size(), 4U);
}

TEST_F(Configuration, LeavesToClaudeCodeWhatOnlyItKnows) {
  write(kClaudeUser, R"j({"model": "x", "hooks": {"Stop": [{"hooks": []}]}, "autoMemoryEnabled": true,
    "permissions": {"defaultMode": "bypassPermissions", "additionalDirectories": ["/"],
      "deny": ["Agent(Explore)", "NewTool(x)", "mcp__db__*", "bash(rm:*)"], "deny": ["Write(a)"],
      "allow": ["Bash(echo (", "Skill(pdf)", "Bash(ls)"]}})j");
  const Config config = load();
  EXPECT_EQ(config.policy.mode, Mode::automatic);
  EXPECT_EQ(texts_of(config.policy.deny), "mcp__db__* | Write(a)");
  EXPECT_EQ(texts_of(config.policy.allow), "Bash(ls)");
  EXPECT_EQ(config.set_aside.at(0).why, SetAside::Why::malformed);
}

TEST_F(Configuration, ASlipThatWouldDropADenialStopsEverything) {
  for (const std::string_view text : {R"({"permisions": {}})", R"({"permissions": {"dney": []}})",
                                      R"({"permissions": [)", R"({"permissions": ["Bash"]})"}) {
    write(kClaudeProject, text);
    EXPECT_TRUE(complaint().starts_with("1: ")) << text;
  }
}

TEST_F(Configuration, AProfileNamesItsBaseInAnyLetterCase) {
  write("own.yaml", "extends: Offline");
  EXPECT_EQ(load_profile(scratch_.path("own.yaml"), places_.home).value_or({}).egress, Egress::none);
}

TEST_F(Configuration, FindsFilesInTheirOtherPlaces) {
  write("elsewhere/settings.json", R"j({"permissions": {"deny": ["Bash(a)"]}})j");
  environment_.set("CLAUDE_CONFIG_DIR", scratch_.path("elsewhere"));
  write("home/shop/.gatesh.yml", "permissions: {deny: [Bash(b)]}");
  write("home/main/.gatesh.local.yaml", "permissions: {deny: [Bash(c)]}");
  places_.git = {scratch_.path("home/main/.git/worktrees/shop"), scratch_.path("home/main/.git")};
  EXPECT_EQ(texts_of(load().policy.deny), "Bash(a) | Bash(b) | Bash(c)");
}

TEST_F(Configuration, EditsApplyAtOnceThoughParsingIsCached) {
  write("home/.local/state/gatesh/audit.jsonl", "");
  for (const std::string_view rule : {"Bash(a)", "Bash(a)", "Bash(b)"}) {
    write(kUser, concat("\npermissions: {deny: [", rule, "]}"));
    EXPECT_EQ(load().policy.deny.at(0).text, rule);
    EXPECT_EQ(load().policy.deny.at(0).origin.line, 2);
  }
  scratch_.shell(
      "truncate -c -s -9 home/.local/state/gatesh/parsed/user-* && ls "
      "home/.local/state/gatesh/parsed/user-*");
  EXPECT_EQ(texts_of(load().policy.deny), "Bash(b)");
}

TEST_F(Configuration, ARepositoryTightensAtOnce) {
  write(kProject,
        "{mode: manual, profile: offline, network: {deny: [a.test]}, limits: {memory: 1k, processes: 900}}");
  const Config config = load();
  EXPECT_EQ(config.policy.mode, Mode::manual);
  EXPECT_EQ(config.profile, "offline");
  EXPECT_EQ(config.network.deny, Strings{"a.test"});
  const Limits limits = config.limits_over({.memory = 4096, .processes = 100});
  EXPECT_EQ(limits.memory, 1024U);
  EXPECT_EQ(limits.processes, 100U);
}

TEST_F(Configuration, ARepositoryLoosensOnlyEntryByEntry) {
  const std::string loose = R"y(
mode: bypassPermissions
profile: ./own.yaml
autoMode: {allow: [anything]}
filesystem: {read: [~/.ssh], write: [./out]}
network: {allow: [a.test]}
environment: {pass: [TOKEN]}
classifier: {model: {command: [evil]}}
permissions:
  allow:
  - WebFetch(domain:b.test)
)y";
  write(kProject, loose);
  write("home/shop/own.yaml", "extends: dev");
  Config config = load();
  EXPECT_EQ(keys_set_aside(config),
            "mode profile permissions.allow autoMode filesystem.read filesystem.write "
            "network.allow environment.pass classifier");
  EXPECT_TRUE(config.policy.mode == Mode::automatic && config.profile == "dev" &&
              config.policy.allow.empty() && config.filesystem.read.empty() &&
              config.filesystem.write.empty() && config.network.allow.empty() &&
              config.environment.pass.empty());

  trust_all();
  config = load();
  EXPECT_EQ(keys_set_aside(config), "autoMode classifier");
  EXPECT_EQ(config.policy.mode, Mode::bypass_permissions);
  EXPECT_EQ(config.network.allow, (Strings{"b.test", "a.test"}));
  EXPECT_EQ(texts_of(config.policy.auto_mode.allow.entries), "$defaults");
  EXPECT_FALSE(config.model);

  write(kProject, loose + "  - Bash(new)\n");
  write("home/shop/own.yaml", "extends: ci");
  scratch_.shell("ln -s .. home/shop/out");
  config = load();
  EXPECT_EQ(keys_set_aside(config), "profile permissions.allow autoMode filesystem.write classifier");
  EXPECT_EQ(texts_of(config.policy.allow), "WebFetch(domain:b.test)");
}

TEST_F(Configuration, TrustFromALaterReleaseIsNotGuessedAt) {
  write(kProject, "network: {allow: [a.test]}");
  const std::string store{relative_to(places_.project_state() + "/trust.json", scratch_.root())};
  write(store, R"({"version": 1, "accepted": {"network.allow: a.test": {}}})");
  EXPECT_EQ(load().network.allow, Strings{"a.test"});
  write(store, R"({"version": 2, "accepted": {"network.allow: a.test": {}}})");
  EXPECT_FALSE(try_load());
}

TEST_F(Configuration, OptionsBeatFilesAndALockBeatsBoth) {
  write(kUser,
        "{mode: bypassPermissions, network: {allow: [a.test]}, permissions: {allow: [Bash(a)], deny: "
        "[Bash(b)]}}");
  EXPECT_EQ(load({.mode = "manual"}).policy.mode, Mode::manual);
  EXPECT_EQ(complaint({.mode = "manul"}), "`--mode` cannot be `manul`; did you mean `manual`?");

  write(kManaged, "{mode: acceptEdits, profile: offline, lock: [mode, profile, network]}");
  EXPECT_EQ(load().policy.mode, Mode::accept_edits);
  EXPECT_EQ(keys_set_aside(load()), "mode network.allow");
  EXPECT_EQ(load({.mode = "manual"}).policy.mode, Mode::manual);
  EXPECT_TRUE(complaint({.mode = "auto"}).starts_with("--mode auto would loosen"));
  EXPECT_TRUE(complaint({.profile = "dev"}).starts_with("--profile dev would loosen"));

  write(kManaged, "lock: true");
  EXPECT_EQ(keys_set_aside(load()), "mode permissions.allow network.allow");
  EXPECT_EQ(texts_of(load().policy.deny), "Bash(b)");
}

TEST_F(Configuration, AProseListReplacesTheBuiltInOneUnlessLocked) {
  write(kUser, "autoMode: {soft_deny: [mine], hard_deny: [], allow: [ok, $defaults]}");
  write(kClaudeUser, R"({"autoMode": {"allow": ["$defaults", "more"]}})");
  AutoMode lists = load().policy.auto_mode;
  EXPECT_EQ(texts_of(lists.soft_deny.entries), "mine");
  EXPECT_EQ(texts_of(lists.hard_deny.entries), "$defaults");
  EXPECT_EQ(texts_of(lists.allow.entries), "ok | $defaults | more");
  write(kManaged, "lock: [autoMode]");
  lists = load().policy.auto_mode;
  EXPECT_EQ(texts_of(lists.soft_deny.entries), "$defaults | mine");
  EXPECT_EQ(texts_of(lists.allow.entries), "$defaults");
}

TEST_F(Configuration, PathsStartAtTheirAnchors) {
  struct Case {
    std::string_view file, list, rule, path;
    bool covered;
  };
  for (const auto& [file, list, rule, path, covered] : std::vector<Case>{
           {kClaudeUser, "deny", "Read(~/a/*.txt)", "home/a/b.txt", true},
           {kClaudeUser, "deny", "Read(/a)", "home/.claude/a", true},
           {kClaudeUser, "deny", "Read(/a)", "home/shop/a", false},
           {kClaudeUser, "deny", "Read(//**/a)", "etc/a", true},
           {kClaudeUser, "deny", "Read(./.env)", "home/shop/api/.env", true},
           {kClaudeUser, "deny", "Read(.env)", "home/.env", false},
           {kClaudeUser, "deny", "Read(keys/**)", "home/shop/api/keys/a", true},
           {kClaudeUser, "deny", "Read(api/keys/**)", "home/shop/b/api/keys/a", false},
           {kClaudeUser, "deny", "Read(../other/**)", "home/other/a", true},
           {kClaudeUser, "allow", "Read(keys/**)", "home/shop/api/keys/a", false},
           {kClaudeUser, "allow", "Read(keys/**)", "home/shop/keys/a", true},
           {kClaudeUser, "allow", "Edit(*.md)", "home/shop/docs/a.md", true},
           {kClaudeProject, "deny", "Write(/a)", "home/shop/a/b", true},
           {kClaudeProject, "deny", "Edit(/a)", "home/shop/b/a", false},
       }) {
    write(kClaudeUser, "");
    write(file, concat(R"({"permissions": {")", list, R"(": [")", rule, "\"]}}"));
    const Policy policy = load().policy;
    EXPECT_EQ(any_covers((list == "deny" ? policy.deny : policy.allow).at(0).paths, scratch_.path(path)),
              covered)
        << list << ' ' << rule << ' ' << path;
  }
}

TEST_F(Configuration, DenialsReachTheSandbox) {
  scratch_.shell("mkdir home/store && ln -s store home/.cloud");
  write(kUser,
        "permissions: {deny: [Read(.env), Read(~/.cloud/**), Read(~/data/own/**), Write(gen/**)], ask: "
        "[Read(a)]}\n"
        "filesystem: {read: [./.env, ~/data]}");
  const Config config = load();
  for (const std::string_view path : {"shop/api/.env", ".cloud/key", "store/key", "data/own/a"})
    EXPECT_TRUE(any_covers(config.unreadable, join_path(places_.home, path))) << path;
  for (const std::string_view path : {"shop/.env", "shop/a", "shop/gen/a"})
    EXPECT_FALSE(any_covers(config.unreadable, join_path(places_.home, path))) << path;
  EXPECT_FALSE(config.unreadable.at(0).nearest_match());
  EXPECT_TRUE(any_covers(config.unwritable, places_.workspace + "/gen/a"));

  write(kManaged, "permissions: {deny: [Read(.env)]}");
  EXPECT_TRUE(any_covers(load().unreadable, places_.workspace + "/.env"));
}

}  // namespace
}  // namespace gatesh
