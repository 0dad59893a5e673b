// Which of the claimed paths are opened.
#include <algorithm>

#include "base/gate/zones.h"
#include "base/paths.h"
#include "runner/authority/grants/resolution.h"

namespace gatesh::grants {
namespace {

class ClaimedPath {
 public:
  ClaimedPath(const std::string& path, Resolution& resolution)
      : path_{path}, resolution_{resolution}, walls_{resolution.walls} {}

  [[nodiscard]] bool may_be_read() {
    if (!is_real() || !zones::can_be_opened(path_, walls_) || any_covers(walls_.unreadable, path_))
      return false;
    return !zones::is_sensitive(path_, walls_) || is_named_by_rule(Rule::Kind::read) ||
           (is_spelled() && is_persons_subject()) || ask("read");
  }

  [[nodiscard]] bool may_be_written() {
    const bool is_in_walls = is_within_any(path_, walls_.write) || walls_.is_in_workspace(path_);
    if (!is_real() || !(is_in_walls || zones::can_be_opened(path_, walls_)) ||
        any_covers(walls_.unwritable, path_))
      return false;
    const bool needs_no_word = is_in_walls
                                   ? zones::is_new_editor_preferences(path_, resolution_.grounds.text, walls_)
                                   : !is_guarded();
    return is_named_by_rule(Rule::Kind::edit) || (is_spelled() && (needs_no_word || is_persons_subject())) ||
           ask("change");
  }

 private:
  [[nodiscard]] bool is_real() const {
    return !has(path_, '\0') && path_.starts_with('/') && real_path(path_) == path_;
  }

  // Outside the workspace, what holds secrets or is run by programs outside the sandbox.
  [[nodiscard]] bool is_guarded() const {
    const auto leads_there = [this](const PathPattern& pattern) {
      return is_within(pattern.anchor(), path_);
    };
    return is_within_any(path_, walls_.hidden) || zones::holds_credential_stores(path_, walls_) ||
           walls_.is_protected(path_) || std::ranges::any_of(walls_.protect, leads_there) ||
           zones::is_startup_path(path_, walls_) || zones::is_agent_settings_path(path_, walls_) ||
           zones::is_gate_path(path_, walls_);
  }

  [[nodiscard]] bool is_named_by_rule(Rule::Kind kind) const {
    return std::ranges::any_of(resolution_.grounds.policy.allow, [&](const Rule& rule) {
      return (rule.kind == kind || rule.kind == Rule::Kind::edit) && any_covers(rule.paths, path_);
    });
  }

  // The names that a command has to give for it: those past the folder that it shares with the current one.
  [[nodiscard]] std::vector<std::string_view> names() const {
    std::string_view shared = resolution_.grounds.situation.folder;
    while (shared.size() > 1 && !is_within(parent_path(path_), shared)) shared = parent_path(shared);
    for (const std::string* top : {&walls_.home, &walls_.top_of(parent_path(path_))})
      if (top->size() > shared.size() && is_within(parent_path(path_), *top)) shared = *top;
    return split(std::string_view{path_}.substr(shared.size()), '/');
  }

  // So that a file which breaks the judge cannot choose the path: the command gives each of its names, but
  // for those that the person or a pattern gives.
  [[nodiscard]] bool is_spelled() const {
    const auto all = names();
    const bool has_pattern = resolution_.grounds.text.find_first_of("*?[{") != std::string_view::npos;
    const auto is_in_command = [this](std::string_view name) {
      return resolution_.commands_words().name(name);
    };
    const auto is_given = [&](const std::string_view& name) {
      return name == ".git" || is_in_command(name) || resolution_.persons_words().name(name) ||
             (has_pattern && &name == &all.back() && all.size() > 1);
    };
    return std::ranges::all_of(all, is_given) &&
           (std::ranges::any_of(all, is_in_command) || resolution_.grounds.situation.folder == path_);
  }

  // Nor can the command alone.
  [[nodiscard]] bool is_persons_subject() const {
    const Words& words = resolution_.persons_words();
    return std::ranges::any_of(
               names(),
               [&words](std::string_view name) { return words.name_part_of(name) || words.begin(name); }) ||
           (zones::is_startup_path(path_, walls_) && !walls_.is_in_workspace(path_) && words.name("shell"));
  }

  bool ask(std::string_view verb) {
    return resolution_.ask(
        {.shown = "the command", .span = {0, resolution_.grounds.text.size()}}, Category::path,
        concat("would ", verb, ' ', walls_.shown(path_), ", which the person has not named"),
        "ask the person to name it");
  }

  const std::string& path_;
  Resolution& resolution_;
  const Walls& walls_;
};

// Only ever on the person's approval.
bool may_be_loaded(const std::string& path, Resolution& resolution) {
  const auto offers_it = [&path](const Rule& rule) {
    return rule.offers_loading && any_covers(rule.paths, path);
  };
  return std::ranges::any_of(resolution.grounds.policy.deny, offers_it) &&
         resolution.ask({.shown = "a program"}, Category::load,
                        concat("would load ", resolution.walls.shown(path), ", which a rule denies reading"));
}

}  // namespace

void resolve_paths(Resolution& resolution) {
  for (const std::string& path : resolution.claims.load)
    if (may_be_loaded(path, resolution)) resolution.grant.load.push_back(path);
  if (resolution.grounds.is_running) return;
  for (const std::string& path : resolution.claims.read)
    if (ClaimedPath{path, resolution}.may_be_read()) resolution.grant.read.push_back(path);
  for (const std::string& path : resolution.claims.write)
    if (ClaimedPath{path, resolution}.may_be_written()) resolution.grant.write.push_back(path);
}

}  // namespace gatesh::grants
