// Recognises secrets in text, variables and file names. Linear in the input; no result holds a value.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace gatesh {

struct SecretFinding {
  std::string_view kind;  // such as "AWS access key" or "password in a URL"; static text
  size_t line = 0;        // from 1
  size_t begin = 0;       // the value's bytes
  size_t end = 0;
  // True for an issuer's own key format or a private key; false when only its place or name says so.
  bool has_known_shape = false;
};

// In order, not overlapping. Placeholders (`<token>`, `$TOKEN`, `xxxx`, `changeme`) are not secrets.
[[nodiscard]] std::vector<SecretFinding> find_secrets(std::string_view text);

inline constexpr std::string_view kMaskedSecret = "[masked]";
// For whoever reads output in which that stands.
inline constexpr std::string_view kMaskingNote =
    "[masked] stands for a secret. Files, pipes and programs have the real value; never write [masked] in "
    "its place.";

// Replaces each secret, and each of `known_values` that is long enough to tell from ordinary text. Leans to
// masking: a weak password that find_secrets would pass over goes too.
[[nodiscard]] std::string mask_secrets(std::string_view text, std::span<const std::string> known_values = {});

// The same, but only what find_secrets finds: for output, in which source code must stay as it is.
[[nodiscard]] std::string mask_sure_secrets(std::string_view text, std::span<const std::string> known_values);

// Only those values, which leaves the rest of a document as it is.
[[nodiscard]] std::string mask_known_values(std::string_view text, std::span<const std::string> known_values);

// Whether an environment variable should be withheld from commands.
[[nodiscard]] bool looks_secret(std::string_view name, std::string_view value);

// By name alone, for a variable or a key in a settings file: `GITHUB_TOKEN`, `dbPassword`.
[[nodiscard]] bool is_secret_name(std::string_view name);

// Whether files at such a path usually hold secrets: `.env`, `id_ed25519`, `.aws/credentials`; not
// `.env.example` or `id_ed25519.pub`.
[[nodiscard]] bool is_secret_file(std::string_view path);

}  // namespace gatesh
