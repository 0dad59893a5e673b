// Secrets whose very bytes are known, so that they can be masked wherever they turn up.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gatesh {

// A value too short or too ordinary to tell from other text counts only between `before` and `after`:
// `PASSWORD=sunshine` is masked, and the weather report is not.
struct KnownSecret {
  std::string value;  // one line
  std::string before;
  std::string after;

  [[nodiscard]] bool stands_alone() const { return before.empty(); }

  bool operator==(const KnownSecret&) const = default;
  void serialize(auto& archive) { archive(value, before, after); }
};
using KnownSecrets = std::vector<KnownSecret>;

// These add to `known`, each secret once.
// All of the value if its name says so, and otherwise the secrets in it, such as an address's password.
void add_secrets_of_variable(std::string_view name, std::string_view value, KnownSecrets& known);
// Whatever find_secrets() sees in it.
void add_secrets_of_text(std::string_view text, KnownSecrets& known);
// Both of those.
void add_secrets_of_dotenv(std::string_view text, KnownSecrets& known);

}  // namespace gatesh
