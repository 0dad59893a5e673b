// An absolute gitignore-style pattern: `*`, `?` and `[…]` within one name, `**` for any number of names.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace gatesh {

class PathPattern {
 public:
  PathPattern() = default;
  // `anchor` is a clean path, taken literally. `pattern` is relative to it, and may be empty.
  PathPattern(std::string_view anchor, std::string_view pattern);

  // Carves a clean path, and all within it, out of the pattern.
  void except(std::string path) { exceptions_.push_back(std::move(path)); }
  // As a later `!` line does in a .gitignore: it takes nothing out of a folder that is covered.
  void negate(PathPattern pattern) { negations_.push_back(std::move(pattern)); }

  // Whether the clean path, or a folder above it, matches. `dir/**` covers `dir` itself too.
  [[nodiscard]] bool covers(std::string_view path) const;

  // Whether the path is a folder that the pattern names on its way, such as `a` for `**/a/b`, so that
  // moving it would carry covered paths in or out.
  [[nodiscard]] bool passes_through(std::string_view path) const;

  // The folder, or file, that every match is within.
  [[nodiscard]] const std::string& anchor() const { return anchor_; }

  // The match that needs no search: `/repo/.env` for `/repo/**/.env`, and none for `/repo/*.pem`, or
  // if it holds an exception.
  [[nodiscard]] std::optional<std::string> nearest_match() const;

  [[nodiscard]] bool is_literal() const { return names_.empty(); }
  [[nodiscard]] std::string text() const;

  bool operator==(const PathPattern&) const = default;
  void serialize(auto& archive) { archive(anchor_, names_, exceptions_, negations_); }

 private:
  struct Progress {
    bool covered = false;
    bool on_the_way = false;
  };
  [[nodiscard]] Progress follow(std::string_view path) const;
  [[nodiscard]] bool matches(std::string_view path) const;
  [[nodiscard]] bool is_negated(std::string_view path) const;

  std::string anchor_;
  Strings names_;  // from the first one with a wildcard
  Strings exceptions_;
  std::vector<PathPattern> negations_;
};

}  // namespace gatesh
