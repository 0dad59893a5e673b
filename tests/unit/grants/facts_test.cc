// The facts that the build takes from the tool tables, and what the trusted side makes of them.
#include <gtest/gtest.h>

#include "base/credentials.h"
#include "base/gate/rule_syntax.h"
#include "base/kubeconfig.h"
#include "base/paths.h"
#include "classifier/gate.h"
#include "classifier/tools/catalog.h"
#include "runner/authority/grants/registries.h"
#include "tests/unit/support/direct_judge.h"
#include "tests/unit/support/scratch.h"

namespace gatesh {
namespace {

class Facts : public testing::Test {
 protected:
  Facts() {
    home_.write("shop/README.md", "");
    situation_ = {.walls = {.workspace = home_.path("shop"),
                            .home = home_.root(),
                            .state = home_.path("state"),
                            .private_home = home_.path("state/projects/shop/home"),
                            .write = {home_.path("shop")}},
                  .folder = home_.path("shop"),
                  .environment = {{"PATH=/nowhere", "HOME=" + home_.root()}}};
  }

  [[nodiscard]] Credentials credentials_of(std::string_view program) const {
    const ToolFacts tool = tool_facts(program);
    WantedCredentials wanted{.variables = tool.credential_variables, .registries = tool.registries};
    for (const std::string& file : tool.credential_files)
      if (const std::string path = expand_home(file, situation_.walls.home); path.starts_with('/'))
        wanted.files.push_back(absolute_path("/", path));
    return find_credentials(wanted, {situation_.walls, situation_.environment, situation_.withheld});
  }

  [[nodiscard]] Strings servers_of(std::string_view program) const {
    Strings servers;
    for (const HostGrant& one : credentials_of(program).servers)
      servers.push_back(concat(one.host, ':', one.port));
    return servers;
  }

  // Returns how many sign-ins it earned.
  [[nodiscard]] size_t expect_within_facts(const std::string& program, const std::string& command) const {
    const Grant grant = assessed(ShellCommand{command}, situation_).grant;
    for (const SignIn& one : grant.sign_ins) {
      const Credentials most = credentials_of(one.program);
      for (const std::string& file : one.files) EXPECT_TRUE(has(most.files, file)) << command << ": " << file;
      for (const std::string& name : one.variables) EXPECT_TRUE(has(most.variables, name)) << command;
      EXPECT_TRUE(!one.uses_engine || tool_facts(one.program).is(Trait::engine_client)) << command;
    }
    for (const std::string& kind : grant.registries)
      EXPECT_TRUE(has(tool_facts(program).registries, kind)) << command;
    return grant.sign_ins.size();
  }

  Scratch home_;
  Situation situation_;
};

TEST_F(Facts, BoundWhatEveryVerbOfEveryTableEarns) {
  for (const tools::CatalogEntry& entry : tools::catalog())
    for (const ToolFacts facts = tool_facts(entry.name); const std::string& name : facts.credential_variables)
      situation_.withheld.set(name, "value");
  for (const std::string& store : credential_store_paths("", {}))
    if (store != "/.npmrc" && store != "/.kube") home_.write(store.substr(1) + "/token", "value");
  home_.write(".kube/config", "");
  home_.write(".npmrc", "//packages.test/:_authToken=${SHOP_TOKEN}\n");
  situation_.withheld.set("SHOP_TOKEN", "value");

  size_t earned = 0;
  for (const tools::CatalogEntry& entry : tools::catalog()) {
    const std::string program{entry.name};
    const ToolFacts facts = tool_facts(program);
    earned += expect_within_facts(program, program + " thing");
    if (facts.credential_files.empty() && facts.credential_variables.empty()) continue;
    for (const tools::VerbRule& rule : tools::find_built_in_table(program)->rules) {
      if (rule.verbs.empty() || (rule.credentials.empty() && rule.registry.empty())) continue;
      std::string command = program;
      for (const std::string& word : rule.verbs.front())
        command += ' ' + word.substr(0, word.find_first_of("|*"));
      earned += expect_within_facts(program, command);
    }
  }
  EXPECT_GT(earned, 150);
  EXPECT_EQ(credentials_of("npm").files, Strings{home_.path(".npmrc")});
  EXPECT_TRUE(has(credentials_of("npm").variables, "SHOP_TOKEN"));
  EXPECT_TRUE(credentials_of("cat").files.empty() && credentials_of("no-such-tool").variables.empty());
}

TEST_F(Facts, ThePersonsTablesAddToThem) {
  const auto own = load_tool_facts(
      "name: gh\ncredentials: $MORE\n---\nname: acme\nrules:\n- {verb: up, credentials: ~/.acme}\n",
      "own.yaml");
  EXPECT_TRUE(has(tool_facts("gh", *own).credential_variables, "MORE"));
  EXPECT_TRUE(has(tool_facts("gh", *own).credential_variables, "GH_TOKEN"));
  EXPECT_EQ(tool_facts("acme-2.1", *own).credential_files, Strings{"~/.acme"});
  EXPECT_FALSE(load_tool_facts("name: acme\ntraits: shiny\n", "own.yaml"));
}

TEST_F(Facts, ARuleForAnyProgramThatStartsOthersIsBroad) {
  for (const char* program :
       {"nohup", "flock", "ionice -c3", "valgrind", "unshare", "cross-env A=1", "pkexec"})
    EXPECT_TRUE(rules::is_broad(**rules::parse_rule(concat("Bash(", program, " *)"), {}))) << program;
  for (const char* program : {"make", "sort", "nohup pytest"})
    EXPECT_FALSE(rules::is_broad(**rules::parse_rule(concat("Bash(", program, " *)"), {}))) << program;
  // These do their own work too.
  for (const char* program : {"lvm", "busybox", "strace", "python3"})
    EXPECT_FALSE(tool_facts(program).is(Trait::only_starts_others)) << program;
}

TEST_F(Facts, ThePersonsTablesSayWhatSortOfProgramItIs) {
  Policy policy;
  policy.add_tables(
      *tools::load_tables("name: quietly\nruns: 1..\nwrapper: true\n---\n"
                          "name: far\nruns: 2..\nwrapper: true\ninside: remote\n---\n"
                          "name: forge\nextends: gh\n",
                          "own.yaml"));
  const auto& own = policy.tool_facts;
  const Rule any = **rules::parse_rule("Bash(quietly *)", {});
  EXPECT_FALSE(rules::is_broad(any));
  EXPECT_TRUE(rules::is_broad(any, own));
  EXPECT_TRUE(tool_facts("quietly", own).is(Trait::only_starts_others));
  EXPECT_FALSE(tool_facts("far", own).is(Trait::only_starts_others));
  EXPECT_TRUE(has(tool_facts("forge", own).credential_variables, "GH_TOKEN"));
  EXPECT_FALSE(tool_facts("forge", own).is(Trait::forge_client));
}

TEST_F(Facts, AKubeconfigIsReadAsKubectlReadsIt) {
  home_.write("keys/client.pem", "");
  home_.write(".kube/config",
              "clusters:\n- cluster: {server: 'https://one.test:6443'} # staging\n"
              "- cluster:\n    server: >-\n      https://two.test\n"
              "    extensions:\n    - extension:\n        server: https://other.test\n"
              "users:\n- user: {client-key: ../keys/client.pem}\n");
  EXPECT_EQ(servers_of("kubectl"), (Strings{"one.test:6443", "two.test:443"}));
  EXPECT_TRUE(has(credentials_of("kubectl").files, home_.path("keys/client.pem")));
  EXPECT_EQ(parse_kubeconfig(R"({"current-context":"a","clusters":[{"cluster":{"server":"b"}}]})").servers,
            Strings{"b"});
}

TEST_F(Facts, GhsHostsAreTheKeysOfItsFile) {
  home_.write(".config/gh/hosts.yml", "# old.test:\n\"forge.test\":\n  user: dev\nother.test: {user: dev}\n");
  EXPECT_EQ(servers_of("gh"), (Strings{"forge.test:0", "other.test:0"}));
}

}  // namespace
}  // namespace gatesh
