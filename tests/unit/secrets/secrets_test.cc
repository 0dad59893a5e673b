#include "base/secrets/secrets.h"

#include <gtest/gtest.h>

#include <random>

#include "base/text.h"

namespace gatesh {
namespace {

// Made-up key material.
std::string noise(size_t length) {
  std::string text;
  while (text.size() < length) text += "q7Zr2Lm9Xc4Tb8Kd";
  return text.substr(0, length);
}

std::string key_block(std::string_view body) {
  return concat("-----BEGIN RSA PRIV", "ATE KEY-----", body, "-----END RSA PRIV", "ATE KEY-----");
}

TEST(Secrets, FindsEachKindAndMasksExactlyItsValue) {
  struct Case {
    std::string before, secret, after, kind;
  };
  for (const auto& [before, secret, after, kind] : std::vector<Case>{
           {"id = ", concat("AK", "IA", "Q7ZR2LM9XC4TB8KD"), "\n", "AWS access key"},
           {"git clone https://", "gh" + ("p_" + noise(36)), "@git.test/a", "GitHub token"},
           {"KEY='", "sk-" + ("ant-" + noise(40)), "'", "Anthropic key"},
           {"\"a\\n", "xo" + ("xb-12-" + noise(30)), "\"", "Slack token"},
           {"(", concat("ey", "J", noise(20), ".ey", "J", noise(30), '.', noise(30)), ")", "web token"},
           {"psql postgres://app:", "s3c@ret!x", "@db.test/shop", "password in a URL"},
           {"curl -H 'Authorization: Bearer ", noise(20), "' x", "authorization header"},
           {"curl -H \"authorization: token ", noise(20), "\" x", "authorization header"},
           {"{\"Authorization\": \"Basic ", noise(20), "\"}", "authorization header"},
           {"curl -H 'X-Api-Key: ", noise(12), "' x", "secret assignment"},
           {"curl -s -u bob:", noise(10), " x", "password flag"},
           {"curl 'https://a.test/?access_token=", noise(12), "&page=2'", "secret assignment"},
           {"tool --password ", noise(10), " --verbose", "password flag"},
           {"tool --api-key=", noise(10), "; ls", "password flag"},
           {"mysql -u root -p", noise(10), " shop", "password flag"},
           {"sshpass -p '", noise(10), "' ssh -p 22 h", "password flag"},
           {"PGPASSWORD=", noise(10), " psql", "secret assignment"},
           {"  dbPassword: ", noise(10), "\r\n", "secret assignment"},
           {"{\"client_secret\": \"", noise(10), "\", \"a\": 1}", "secret assignment"},
           {"-d \"{\\\"password\\\":\\\"", noise(10), "\\\"}\"", "secret assignment"},
           {"env['API_TOKEN'] = '", noise(10), "'", "secret assignment"},
           {"CREATE USER a IDENTIFIED BY '", noise(10), "';", "password"},
       }) {
    const std::string text = concat("one\ntwo\n", before, secret, after);
    const auto found = find_secrets(text);
    ASSERT_EQ(found.size(), 1U) << text;
    EXPECT_EQ(found[0].kind, kind) << text;
    EXPECT_EQ(found[0].line, 3U) << text;
    EXPECT_EQ(mask_secrets(text), concat("one\ntwo\n", before, kMaskedSecret, after));
  }
}

TEST(Secrets, FindsPrivateKeysButNotTheirLabel) {
  for (const std::string_view newline : {"\n", "\r\n", "\\n"}) {
    const std::string text =
        key_block(concat(newline, noise(64), newline, noise(64), newline, "Zz9=", newline));
    ASSERT_EQ(find_secrets(text).size(), 1U);
    EXPECT_EQ(mask_secrets(text), key_block(concat(kMaskedSecret, newline == "\\n" ? "" : newline)));
  }
  EXPECT_TRUE(find_secrets(key_block("\n...\n")).empty());
}

TEST(Secrets, PassesOverPlaceholdersAndCode) {
  for (const std::string& text :
       Strings{"API_KEY=your-api-key-here-1", "password: changeme1", "TOKEN=xxxxxxxxxxxx1",
               "token = \"<token 1>\"", concat("AK", "IAIOSFODNN7", "EXAMPLE"),
               "gh" + ("p_" + std::string(36, 'x')), "postgres://user:password@localhost/db",
               "amqp://shop:shop@queue/", "token = read_token(file2)", "secret = settings.oauth2.secret",
               "password: string;", "TOKEN_KEY = 'access_token'",
               "\"password\": \"Must be 8 letters or more\"", "\"integrity\": \"sha512-" + noise(60) + '"'})
    EXPECT_TRUE(find_secrets(text).empty()) << text;
}

TEST(Secrets, MaskingLeavesOrdinaryCommandsAlone) {
  for (const std::string_view text :
       {"git commit -m 'fix token: refresh the password form'", "mkdir -p build && ssh -p 2222 host",
        "mysql -p shop", "ssh -i ~/.ssh/deploy_key root@192.0.2.1",
        "grep \"password=\" app.log; echo \"done\"", "TOKEN=$(cat file) run", "TOKEN=\"$(rm -rf x)\" run",
        "TOKEN=a$(rm x) run", "curl -H \"Authorization: Bearer $TOKEN\" http://a.test:8080/@me",
        "run --max-tokens=100 --token-file t.txt --password-stdin", "docker run -u 1000:1000 -p 80:80 web",
        "python -c 'from hub import hf_hub_download_with_a_very_long_name'", "git push -u origin a:b"})
    EXPECT_EQ(mask_secrets(text), text);
}

TEST(Secrets, MaskingTakesWeakAndKnownValuesToo) {
  EXPECT_EQ(mask_secrets("DB_PASS=abc run --password 'two words'"),
            "DB_PASS=[masked] run --password '[masked]'");
  EXPECT_EQ(mask_secrets("echo canary-1 on canary-1", Strings{"canary-1", "on", ""}),
            "echo [masked] on [masked]");
  EXPECT_EQ(mask_secrets("abcdefgh", Strings{"abcdef", "cdefgh"}), "[masked]");
}

TEST(Secrets, TellsSecretVariablesFromOthers) {
  for (const std::string_view name :
       {"GITHUB_TOKEN", "AWS_SECRET_ACCESS_KEY", "AWS_ACCESS_KEY_ID", "PGPASSWORD", "MYSQL_PWD", "DB_PASS",
        "OPENAI_API_KEY", "API_KEY_2", "STRIPE_KEY", "npm_config__authToken", "SECRET_KEY_BASE", "GH_PAT",
        "SSHPASS"})
    EXPECT_TRUE(looks_secret(name, "value")) << name;
  for (const std::string_view name :
       {"PATH", "PWD", "OLDPWD", "SSL_CERT_FILE", "TOKENIZERS_PARALLELISM", "GIT_AUTHOR_NAME",
        "SSH_AUTH_SOCK", "XAUTHORITY", "GIT_ASKPASS", "GIT_CONFIG_KEY_0", "KEYTIMEOUT", "MAX_THINKING_TOKENS",
        "TOKEN_URL", "PASSWORD_STORE_DIR", "XDG_SESSION_ID", "PYTHON_KEYRING_BACKEND", "COMPASS", "_", ""})
    EXPECT_FALSE(looks_secret(name, "value")) << name;
  EXPECT_TRUE(looks_secret("DATABASE_URL", concat("postgres://app:", "pw@db/shop")));
  EXPECT_TRUE(looks_secret("ANYTHING", "gh" + ("p_" + noise(36))));
  EXPECT_TRUE(looks_secret("CONNECTION", "Server=db;Password=" + noise(10)));
  EXPECT_TRUE(looks_secret("AWS_SECRET_ACCESS_KEY", "/" + noise(39)));
  EXPECT_FALSE(looks_secret("DATABASE_URL", "postgres://localhost/shop"));
  EXPECT_FALSE(looks_secret("GOOGLE_APPLICATION_CREDENTIALS", "/home/a/key.json"));
  EXPECT_FALSE(looks_secret("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1"));
}

TEST(Secrets, KnowsTheUsualFiles) {
  for (const std::string_view path :
       {".env", "a/.env.production", "prod.env", "/h/.ssh/work", "id_ed25519", "tls.key", "deploy.pem",
        "/h/.aws/credentials", "config/secrets.yml", "terraform.tfstate"})
    EXPECT_TRUE(is_secret_file(path)) << path;
  for (const std::string_view path :
       {".env.example", "example.env", "/h/.ssh/id_rsa.pub", "/h/.ssh/config", "cacert.pem", "src/secrets.py",
        "docs/credentials.md", "src/secrets", "environment.yml", "", "/"})
    EXPECT_FALSE(is_secret_file(path)) << path;
}

TEST(Secrets, FindingsStayOrderedAndInsideAnyText) {
  const Strings pieces{"token",
                       "=",
                       ":",
                       " ",
                       "\"",
                       "'",
                       "\\",
                       "://",
                       "@",
                       "curl",
                       " -u",
                       "mysql",
                       " -p",
                       "Bearer",
                       "\n",
                       noise(17),
                       key_block("").substr(0, 31),
                       "-----",
                       "identified by ",
                       "Authorization",
                       "sk-"};
  std::mt19937 random{3};
  for (int round = 0; round < 20'000; ++round) {
    std::string text;
    for (size_t count = random() % 9; count > 0; --count) text += pieces[random() % pieces.size()];
    const std::string masked = mask_secrets(text);
    size_t reached = 0;
    for (const SecretFinding& finding : find_secrets(text)) {
      ASSERT_TRUE(reached <= finding.begin && finding.begin < finding.end && finding.end <= text.size())
          << text;
      ASSERT_TRUE(contains(masked, kMaskedSecret)) << text;
      reached = finding.end;
    }
  }
}

}  // namespace
}  // namespace gatesh
