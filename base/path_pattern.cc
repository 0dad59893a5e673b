#include "base/path_pattern.h"

#include <fnmatch.h>

#include <bitset>

#include "base/paths.h"

namespace gatesh {
namespace {

constexpr size_t kMaxPatternNames = 255;

bool has_wildcard(std::string_view name) {
  return std::ranges::any_of(name,
                             [](char one) { return one == '*' || one == '?' || one == '[' || one == '\\'; });
}

bool name_matches(const std::string& pattern, std::string_view name) {
  if (!has_wildcard(pattern)) return pattern == name;
  return ::fnmatch(pattern.c_str(), std::string{name}.c_str(), 0) == 0;
}

}  // namespace

PathPattern::PathPattern(std::string_view anchor, std::string_view pattern) : anchor_{anchor} {
  for (const std::string_view name : split(pattern, '/')) {
    if (names_.empty() && !has_wildcard(name))
      anchor_ = absolute_path(anchor_, name);
    else if (name != "." && names_.size() < kMaxPatternNames)
      names_.emplace_back(name);
  }
  while (!names_.empty() && names_.back() == "**") names_.pop_back();
}

// Runs all positions in the pattern at once, so the cost is names times pattern length at worst.
PathPattern::Progress PathPattern::follow(std::string_view path) const {
  std::bitset<kMaxPatternNames + 1> positions{1};
  Progress progress;
  for (path.remove_prefix(anchor_ == "/" ? 0 : anchor_.size()); path.size() > 1 && positions.any();) {
    const std::string_view name = path.substr(1, path.find('/', 1) - 1);
    path.remove_prefix(1 + name.size());
    decltype(positions) next;
    progress.on_the_way = false;
    for (size_t i = 0; i < names_.size(); ++i) {
      if (!positions[i]) continue;
      if (names_[i] == "**") {
        next[i] = positions[i + 1] = true;
      } else if (name_matches(names_[i], name)) {
        next[i + 1] = progress.on_the_way = true;
      }
    }
    if (next[names_.size()]) return {.covered = true};
    positions = next;
  }
  progress.on_the_way = progress.on_the_way && path.size() <= 1;
  return progress;
}

bool PathPattern::matches(std::string_view path) const {
  return is_within(path, anchor_) && (names_.empty() || follow(path).covered);
}

bool PathPattern::is_negated(std::string_view path) const {
  if (negations_.empty()) return false;
  while (path != "/" && matches(parent_path(path))) path = parent_path(path);
  return std::ranges::any_of(negations_, [path](const PathPattern& one) { return one.matches(path); });
}

bool PathPattern::covers(std::string_view path) const {
  return matches(path) && !is_within_any(path, exceptions_) && !is_negated(path);
}

bool PathPattern::passes_through(std::string_view path) const {
  if (is_within(anchor_, path)) return path != anchor_ || !names_.empty();
  return is_within(path, anchor_) && !names_.empty() && follow(path).on_the_way;
}

std::optional<std::string> PathPattern::nearest_match() const {
  std::string path = anchor_;
  for (const std::string& name : names_) {
    if (name == "**") continue;
    if (has_wildcard(name)) return std::nullopt;
    path = join_path(path, name);
  }
  for (const std::string& exception : exceptions_)
    if (is_within(exception, path) || is_within(path, exception)) return std::nullopt;
  if (is_negated(path)) return std::nullopt;
  return path;
}

std::string PathPattern::text() const {
  return names_.empty() ? anchor_ : join_path(anchor_, join(names_, "/"));
}

}  // namespace gatesh
