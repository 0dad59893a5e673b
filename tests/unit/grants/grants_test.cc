#include <gtest/gtest.h>

#include "base/paths.h"
#include "runner/authority/grants/registries.h"
#include "runner/authority/grants/remotes.h"
#include "runner/authority/sign_in/configured.h"
#include "runner/supervisor/sign_in/ssh_call.h"
#include "tests/unit/support/direct_judge.h"
#include "tests/unit/support/scratch.h"

namespace gatesh::grants {
namespace {

struct Case {
  const char* command;
  const char* earns;
};

class Grants : public testing::Test {
 protected:
  Grants() {
    home_.write(".ssh/config", "Include parts/*\nHost *\n  Port 22\n");
    home_.write(".ssh/parts/work", "Host forge\r\n  HostName=Git.Shop.Test\r\n  port 2222\r\n");
    home_.write("atlas/tool", "\177ELF");
    home_.shell(
        "git config --global url.forge:.insteadOf shop: && cd atlas && git init -q && git remote add origin "
        "shop:acme/atlas.git");
    situation_ = {.walls = {.workspace = home_.path("atlas"),
                            .home = home_.root(),
                            .state = home_.path("state"),
                            .private_home = home_.path("state/projects/atlas/home"),
                            .write = {home_.path("atlas")},
                            .read = {"/usr"}},
                  .folder = home_.path("atlas"),
                  .environment = {{"PATH=/usr/bin", "HOME=" + home_.root()}}};
  }

  // Spelled hosts are in brackets.
  [[nodiscard]] std::string summary(const Granted& verdict) const {
    Strings parts;
    if (verdict.decision != Decision::allow) parts.emplace_back("ask");
    for (const HostGrant& one : verdict.grant.hosts)
      if (!one.is_from_table)
        parts.push_back(
            concat(one.is_persons_own ? "" : "(", one.host, ':', one.port, one.is_persons_own ? "" : ")"));
    const auto list = [&](const std::string& lead, const Strings& items) {
      for (const std::string& item : items) parts.push_back(concat(lead, relative_to(item, home_.root())));
    };
    list("all<", verdict.grant.read);
    for (const SignIn& one : verdict.grant.sign_ins) {
      for (const Strings* items : {&one.files, &one.variables, &one.fetches, &one.logins})
        list(one.program + '<', *items);
      list(one.program + '>', one.pushes);
    }
    return join(parts, " ");
  }

  void expect(std::initializer_list<Case> cases) const {
    for (const Case& one : cases)
      EXPECT_EQ(summary(assessed(ShellCommand{one.command}, situation_)), one.earns) << one.command;
  }

  Scratch home_;
  Situation situation_;
};

TEST_F(Grants, APlainFetchGetsItsHostUnlessUnseenCodeRunsBesideIt) {
  expect({{"curl -s https://docs.test/a | jq .", "(docs.test:443)"},
          {"wget http://docs.test/a", "(docs.test:80) (docs.test:443)"},
          {"curl https://docs.test/a; ./tool", ""},
          {"curl https://docs.test/a && some-unknown-tool", ""},
          {"curl https://docs.test/a && npm test", ""},
          {"curl https://docs.test/a && pytest", ""},
          {"curl \"https://$(cat host)/a\"", ""},
          {"curl 'https://*.test/'", ""},
          {"curl localhost:3000", ""},
          {"echo curl https://docs.test/", ""}});
  EXPECT_EQ(summary(assessed(ProgramStart{{"curl", "https://docs.test/"}}, situation_)), "");
}

TEST_F(Grants, GitGetsThePersonsRemotes) {
  expect({{"git status", ""},
          {"git fetch", "git.shop.test:2222 git<forge/acme/atlas"},
          {"git push -u origin topic", "git.shop.test:2222 git>forge/acme/atlas"},
          {"git clone forge:acme/other.git", "git.shop.test:2222 git<forge/acme/other"},
          {"git clone https://code.test/them/tool", "(code.test:443)"},
          {"git clone git@code.test:them/tool", "ask code.test:22 git<code.test/them/tool"},
          {"ssh forge uptime", "git.shop.test:2222 ssh<forge"},
          {"ssh stranger.test uptime", "(stranger.test:22)"}});
  ASSERT_TRUE(
      remember_agents_remotes(home_.path("atlas/.git/config"), {"shop:acme/atlas.git"}, situation_.walls));
  expect({{"git fetch", "ask git.shop.test:2222 git<forge/acme/atlas"}, {"gh pr list", ""}});
}

TEST_F(Grants, APackageManagerGetsThePersonsRegistryAndNeverTheRepositorys) {
  home_.write("atlas/.npmrc", "registry=https://planted.test/\n");
  expect({{"npm install", ""}, {"NPM_CONFIG_REGISTRY=https://set.test npm install", "ask"}});
  home_.write(".npmrc",
              "; "
              "https://old.test\r\nproxy=http://proxy.test\r\nregistry=https://npm.test/\r\n//npm.test/"
              ":_authToken=${SHOP_TOKEN}\r\n");
  situation_.withheld.set("SHOP_TOKEN", "value");
  expect({{"npm install", "npm.test:443 npm<.npmrc npm<SHOP_TOKEN"},
          {"npm test", ""},
          {"./node_modules/.bin/npm ci", "ask npm.test:443 all<.npmrc"}});
  ASSERT_TRUE(remember_registries("cargo", {}, {"https://index.test/"}, situation_.walls));
  expect({{"cargo build", "index.test:443"}});
}

TEST_F(Grants, ATokenIsKeptFromCodeThatThePackageManagerLoads) {
  home_.write(".npmrc", "registry=https://npm.test/\n//npm.test/:_authToken=abc\n");
  const char* asks = "ask npm.test:443 all<.npmrc";
  home_.write("atlas/web/.pnpmfile.cjs", "");
  expect({{"npm init -y", "npm.test:443"},
          {"pnpm install", "npm.test:443 pnpm<.npmrc"},
          {"pnpm install --pnpmfile hooks.js", asks},
          {"pnpm -C web install", asks},
          {"cd web && pnpm install", asks}});
  home_.write("atlas/.npmrc", "pnpmfile=hooks.js\n");
  expect({{"pnpm install", asks}});
}

TEST_F(Grants, SigningIsEarnedHoweverItIsAskedFor) {
  const std::pair<const char*, bool> rows[] = {
      {"git commit -aS -m x", true},    {"git tag -asm x v1", true},
      {"git tag -u KEY -m x v1", true}, {"git -c commit.gpgSign=true commit -m x", true},
      {"git commit -asmSoon", false},   {"git -c commit.gpgsign=false commit -m x", false}};
  for (const auto& [command, signs] : rows)
    EXPECT_EQ(std::ranges::any_of(assessed(ShellCommand{command}, situation_).grant.sign_ins, &SignIn::signs),
              signs)
        << command;
}

TEST_F(Grants, NothingThatCommandsCanWriteIsRunOutside) {
  home_.shell("ln -s atlas/tool link");
  const std::pair<const char*, bool> rows[] = {{"store", true},
                                               {"ssh -i ~/.ssh/work -F /dev/null", true},
                                               {"!f() { echo \"password=$TOKEN\"; }; f", true},
                                               {"~/atlas-tools/helper", true},
                                               {"ssh -F $PWD/ssh_config", false},
                                               {"ssh -F~/atlas/ssh_config", false},
                                               {"ssh -o 'ProxyCommand=sh ${HOME}/atlas/hop'", false},
                                               {"!\"$HOME\"/atlas/helper", false},
                                               {"!./helper", false},
                                               {"!sh tool", false},
                                               {"~/link", false}};
  for (const auto& [command, is_run] : rows)
    EXPECT_EQ(static_cast<bool>(sign_in::check_configured("setting", command,
                                                          {situation_.walls, situation_.environment, {}})),
              is_run)
        << command;
}

TEST_F(Grants, AToolGetsItsOwnCredentialsAndServer) {
  home_.write(".kube/config", "clusters:\n- cluster:\n    server: https://cluster.test:6443\n");
  situation_.withheld.set("GH_TOKEN", "value");
  expect({{"kubectl get pods", "cluster.test:6443 kubectl<.kube/config"},
          {"gh pr list | head", "git.shop.test:443 api.git.shop.test:443 gh<GH_TOKEN"},
          {"docker run image kubectl get pods", ""}});
}

TEST(PackageSettings, LoseTheirSecretsAndNothingElse) {
  const std::pair<const char*, const char*> rows[] = {
      {"registry=https://a.test/\n//a.test/:_authToken=abc\n_auth=abc\nfund=false",
       "registry=https://a.test/\nfund=false"},
      {"[global]\r\nindex-url = https://me:abc@a.test/simple\r\n",
       "[global]\r\nindex-url = https://a.test/simple\r\n"},
      {"[registries.a]\ntoken = \"abc\"\n", "[registries.a]\n"},
      {"npmAuthToken: abc\nnodeLinker: pnp\n", "nodeLinker: pnp\n"},
      {"<settings><servers><server><password>abc</password></server></servers><mirrors/></settings>",
       "<settings><mirrors/></settings>"},
      {"BUNDLE_A__TEST: \"me:abc\"\nBUNDLE_JOBS: \"4\"\n", "BUNDLE_JOBS: \"4\"\n"},
  };
  for (const auto& [text, kept] : rows) EXPECT_EQ(without_secrets(text), kept);
}

TEST(SshCalls, AreCoveredOnlyForTheGrantedRepository) {
  const SignIn sign_in{.fetches = {"forge/acme/*"},
                       .pushes = {"forge/acme/atlas", "git.test:2222/srv/atlas"}};
  const std::pair<Strings, bool> rows[] = {
      {{"git@forge", "git-receive-pack 'acme/atlas.git'"}, true},
      {{"-o", "SendEnv=GIT_PROTOCOL", "forge", "git-upload-pack 'acme/other'"}, true},
      {{"-p", "2222", "git.test", "git-receive-pack '/srv/atlas.git'"}, true},
      {{"git.test", "git-receive-pack '/srv/atlas.git'"}, false},
      {{"forge", "git-receive-pack 'acme/other.git'"}, false},
      {{"forge", "git-upload-pack 'acme/../them/tool'"}, false},
      {{"forge", "git-upload-pack 'acme/x'; id; 'y'"}, false},
      {{"forge", "id"}, false},
      {{"-J", "jump", "forge", "git-upload-pack 'acme/atlas'"}, false},
      {{"$(id)@forge", "git-upload-pack 'acme/atlas'"}, false},
  };
  for (const auto& [words, is_covered] : rows) {
    const auto call = sign_in::SshCall::parse(words, "/home/dev");
    EXPECT_EQ(call && call->is_covered_by(sign_in), is_covered) << join(words, " ");
  }
}

TEST(SshCalls, PassOnHarmlessOptionsAndRefuseTheRest) {
  for (const char* option : {"-oProxyCommand=id", "-oHostName=other", "-i/tmp/key", "-A", "-pnone"})
    EXPECT_FALSE(sign_in::SshCall::parse(Strings{option, "forge", "true"}, "/home/dev")) << option;
  const auto call =
      sign_in::SshCall::parse(Strings{"-o", "ConnectTimeout 5", "-oForwardX11 no", "forge"}, "/home/dev");
  EXPECT_EQ(call ? join(call->options, " ") : "", "-o connecttimeout=5");
}

}  // namespace
}  // namespace gatesh::grants
