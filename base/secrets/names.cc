// What the name of a variable, key or file says about its contents.
#include <array>

#include "base/paths.h"
#include "base/secrets/shapes.h"
#include "base/text.h"

namespace gatesh {
namespace secrets {
namespace {

// A name's words in lower case, split at punctuation, digits and camel case. Allocates nothing.
class NameWords {
 public:
  explicit NameWords(std::string_view name) {
    name.remove_prefix(name.size() - std::min(name.size(), lower_.size()));
    for (size_t start = 0, at = 0; at < name.size() && count_ < words_.size(); ++at) {
      if (!is_letter(name[at])) {
        start = at + 1;
        continue;
      }
      lower_[at] = static_cast<char>(name[at] | 0x20);
      const char next = at + 1 < name.size() ? name[at + 1] : '\0';
      if (is_letter(next) && !(is_lower(name[at]) && is_upper(next))) continue;
      words_[count_++] = {&lower_[start], at + 1 - start};
      start = at + 1;
    }
  }

  [[nodiscard]] size_t size() const { return count_; }
  // Empty out of range.
  [[nodiscard]] std::string_view operator[](size_t index) const {
    return index < count_ ? words_[index] : "";
  }

 private:
  std::array<char, 96> lower_;
  std::array<std::string_view, 24> words_;
  size_t count_ = 0;
};

bool ends_with_any(std::string_view text, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(endings, [text](std::string_view ending) { return text.ends_with(ending); });
}

bool says_secret(const NameWords& words, size_t index) {
  const std::string_view word = words[index];
  const std::string_view before = words[index - 1];
  const bool is_last = index + 1 == words.size();
  if (word == "key" || word == "keys")
    return is_one_of(before, {"api", "access", "secret", "private", "signing", "encryption", "master", "ssh",
                              "license", "auth", "deploy", "account", "service", "subscription"}) ||
           (word == "key" && is_last && index > 0 &&
            !is_one_of(before,
                       {"public", "pub", "publishable", "sort", "primary", "foreign", "cache", "config",
                        "partition", "hot", "idempotency", "project", "object", "storage", "row"}));
  // A tokenizer's.
  if (word == "token" &&
      is_one_of(before, {"pad", "bos", "eos", "unk", "sep", "cls", "mask", "stop", "special"}))
    return false;
  if (is_one_of(word, {"pwd", "pw", "pat", "dsn"})) return index > 0 && is_last && before != "old";
  if (is_one_of(word, {"pass", "auth", "authorization", "cookie", "jwt", "bearer", "webhook", "secrets"}))
    return is_last;
  return is_one_of(word, {"credential", "credentials", "creds", "mnemonic", "sshpass"}) ||
         ends_with_any(word, {"token", "secret", "password", "passwd", "passphrase", "apikey", "accesskey",
                              "secretkey", "privatekey", "accountkey"});
}

// The name is about a secret, and holds something else: `TOKEN_URL`, `PASSWORD_MIN_LENGTH`.
bool describes_a_secret(const NameWords& words) {
  const std::string_view last = words[words.size() - 1];
  // Where a request carries it. A value that is a whole header is known by its shape.
  if (is_one_of(last, {"header", "param", "prefix"})) return true;
  if (last == "id") return !is_one_of(words[words.size() - 2], {"key", "secret"});
  return is_one_of(last, {"file",    "path",    "dir",        "url",     "uri",      "endpoint",
                          "name",    "type",    "length",     "size",    "count",    "limit",
                          "ttl",     "expiry",  "expiration", "timeout", "enabled",  "helper",
                          "backend", "store",   "provider",   "stdin",   "fd",       "command",
                          "arn",     "prompt",  "field",      "budget",  "variable", "env",
                          "ms",      "seconds", "minutes",    "days",    "source",   "descriptor"}) ||
         is_one_of(words[0], {"no", "use", "max", "has", "is", "ask", "skip", "disable", "enable"});
}

}  // namespace
}  // namespace secrets

bool is_secret_name(std::string_view name) {
  const secrets::NameWords words{name};
  for (size_t index = 0; index < words.size(); ++index)
    if (secrets::says_secret(words, index)) return !secrets::describes_a_secret(words);
  return false;
}

bool is_secret_file(std::string_view path) {
  using secrets::ends_with_any;
  const std::string whole = "/" + to_lower(path);
  const std::string_view name = file_name(whole);
  const auto parts = split(name, '.');
  if (parts.empty() || std::ranges::any_of(parts, [](std::string_view part) {
        return is_one_of(part, {"example", "examples", "sample", "template", "tmpl", "tpl", "dist",
                                "defaults", "schema", "pub"}) ||
               ends_with_any(part, {"-example", "_example", "-sample", "_sample", "-template", "_template"});
      }))
    return false;
  // Code and prose about secrets, and secrets that are encrypted.
  if (parts.size() > 1 && is_one_of(parts.back(), {"md", "rst", "js", "mjs", "ts", "py", "go", "rs", "rb",
                                                   "java", "h", "cc", "c", "enc", "gpg", "age"}))
    return false;

  if (name.starts_with(".env.") || name.starts_with(".env-") || name.starts_with(".env_")) return true;
  if (name.ends_with(".pem"))
    return contains(name, "key")
               ? !contains(name, "pub")
               : !contains(name, "cert") && !contains(name, "chain") && !contains(name, "pub") &&
                     !contains(name, "bundle") && parts[0] != "ca" && !contains(whole, "/certs/");
  if (parent_path(whole).ends_with("/.ssh"))
    return !is_one_of(parts[0], {"config", "known_hosts", "authorized_keys", "allowed_signers"});
  for (const std::string_view start : {"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"})
    if (name.starts_with(start)) return true;
  if (name.ends_with(".json") && (name.starts_with("client_secret") || name.starts_with("service-account") ||
                                  name.starts_with("service_account") || name.starts_with("serviceaccount")))
    return true;
  if (is_one_of(parts[0], {"secret", "secrets", "credentials"}) && parts.size() > 1)
    return is_one_of(parts.back(),
                     {"json", "yaml", "yml", "toml", "env", "txt", "ini", "csv", "properties", "tfvars"});
  return is_one_of(name, {".netrc", "_netrc", ".pgpass", ".my.cnf", ".pypirc", ".git-credentials",
                          ".htpasswd", ".vault-token", ".s3cfg", ".boto", ".dockercfg", ".secrets",
                          ".dev.vars", "kubeconfig", "application_default_credentials.json"}) ||
         ends_with_any(whole, {".env",
                               ".key",
                               ".p12",
                               ".pfx",
                               ".p8",
                               ".jks",
                               ".keystore",
                               ".ppk",
                               ".kdbx",
                               ".keytab",
                               ".tfstate",
                               ".tfstate.backup",
                               ".kubeconfig",
                               "/.aws/credentials",
                               "/.gem/credentials",
                               "/.cargo/credentials",
                               "/.docker/config.json",
                               "/.kube/config",
                               "/gh/hosts.yml",
                               "/.codex/auth.json",
                               "/etc/shadow",
                               "/etc/gshadow"});
}

}  // namespace gatesh
