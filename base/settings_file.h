// Strict reading of the YAML and JSON files that people write. Every error starts with "file:line: ".
// A byte-order mark, CRLF, empty sections and the letter case of keys make no difference.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "base/text.h"

namespace gatesh {

constexpr size_t kMaxSettingsBytes = 4 << 20;
constexpr size_t kMaxSettingsDepth = 64;
constexpr size_t kMaxSettingsValues = 200'000;  // counted with aliases expanded

// One value in a settings file, with its place. An absent or empty one is false, and gives each getter's
// fallback, so lookups chain: `root["network"]["allow"].list()`.
struct Setting {
  enum class Shape { nothing, text, list, section };

  Shape shape = Shape::nothing;
  std::string key;                // as written; empty for the root and for a list's items
  std::string value;              // for text; numbers and booleans are text too
  std::vector<Setting> children;  // a list's items or a section's entries, in order
  int line = 0;
  std::shared_ptr<const std::string> file;

  explicit operator bool() const { return shape != Shape::nothing; }

  // Keys ignore letter case, `_` and `-`, so `classify_all_shell` is `classifyAllShell`.
  [[nodiscard]] bool is_named(std::string_view name) const;
  // Of a repeated key, the last.
  [[nodiscard]] const Setting& operator[](std::string_view name) const;

  // Requires a section (or nothing) that has only these keys, each once.
  Status expect_keys(std::initializer_list<std::string_view> names) const;
  // A section whose keys are the writer's own, each once.
  Result<std::span<const Setting>> entries() const;
  // A single value counts as a list of one. Empty items are left out.
  Result<std::span<const Setting>> list() const;

  Result<std::string> text(std::string_view fallback = "") const;
  Result<Strings> texts() const;
  Result<bool> boolean(bool fallback = false) const;  // true, false, yes, no, on, off
  Result<uint64_t> number(uint64_t fallback = 0) const;
  // The index of the word among `words`, compared as keys are.
  Result<size_t> choice(std::initializer_list<std::string_view> words, size_t fallback = 0) const;

  [[nodiscard]] Error error(std::string_view cause, std::string remedy = "") const;
};

// `file` is only for messages.
Result<Setting> parse_yaml_settings(std::string_view text, const std::string& file);

// Comments are let through.
Result<Setting> parse_json_settings(std::string_view text, const std::string& file);

// JSON if the name ends in .json, else YAML. A missing file is an error with the code ENOENT.
Result<Setting> read_settings(const std::string& path);

// In backticks, safe for a terminal, and cut if it is long.
[[nodiscard]] std::string quoted_excerpt(std::string_view text);

// The candidate that `word` is most likely a misspelling of.
[[nodiscard]] std::optional<std::string_view> likely_spelling(std::string_view word,
                                                              std::span<const std::string_view> candidates);

// "did you mean `x`?", or else "use one of: x, y, z".
[[nodiscard]] std::string suggest(std::string_view word, std::span<const std::string_view> candidates);

}  // namespace gatesh
