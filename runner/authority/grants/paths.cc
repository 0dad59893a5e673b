// Which of the claimed paths are opened.
#include <algorithm>

#include "base/files.h"
#include "base/gate/zones.h"
#include "base/paths.h"
#include "base/word_list.h"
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
    return !zones::is_sensitive(path_, walls_) || is_named_by_rule(Rule::Kind::read) || is_asked_for() ||
           ask("read");
  }

  [[nodiscard]] bool may_be_written() {
    if (!is_real() || !(is_in_walls() || zones::can_be_opened(path_, walls_)) ||
        any_covers(walls_.unwritable, path_))
      return false;
    const bool needs_no_word =
        is_in_walls()
            ? has(walls_.made, path_) ||
                  (parent_path(path_) == walls_.workspace + "/.claude/worktrees" && is_spelled()) ||
                  (zones::is_new_editor_preferences(path_, resolution_.grounds.text, walls_) && is_spelled())
            : !is_guarded() && (is_led_to() || is_new_neighbour());
    return needs_no_word || is_named_by_rule(Rule::Kind::edit) || is_asked_for() || ask("change");
  }

  // No walls stand behind a client's tool, so what they would have kept from a command is checked here.
  void check_for_tool(bool changes) {
    if (any_covers(changes ? walls_.unwritable : walls_.unreadable, path_))
      return resolution_.deny(Category::rule,
                              concat("a rule keeps the call from ", walls_.shown(path_), '.'));
    if (changes && zones::is_gate_path(path_, walls_))
      return (void)resolution_.ask({.shown = "the call"}, Category::gate_tamper,
                                   "would change gatesh's own files");
    const bool is_kept = changes ? (is_in_walls() ? walls_.is_protected(path_) : is_guarded())
                                 : zones::is_sensitive(path_, walls_);
    const bool is_skill_asked_for =
        resolution_.grounds.call->keeps_skill_inert &&
        std::ranges::any_of(std::array{"skill", "skills", "slash"},
                            [this](const char* word) { return resolution_.persons_words().name(word); });
    if (is_kept && !is_skill_asked_for && !is_named_by_rule(changes ? Rule::Kind::edit : Rule::Kind::read) &&
        !is_persons_subject())
      ask(changes ? "change" : "read");
  }

 private:
  [[nodiscard]] bool is_real() const {
    return !has(path_, '\0') && path_.starts_with('/') && real_path(path_) == path_;
  }

  [[nodiscard]] bool is_in_walls() const {
    return is_within_any(path_, walls_.write) || walls_.is_in_workspace(path_);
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

  // So that a file which breaks the judge cannot choose the path: the command gives each of its names.
  [[nodiscard]] bool is_spelled() const {
    const Resolution::Command& command = resolution_.command();
    return resolution_.grounds.situation.folder == path_ ||
           (is_gits_settings() && command.words.name("git") && command.names.include("config")) ||
           std::ranges::all_of(names(), [&command](std::string_view name) {
             return command.names.include(std::string{name});
           });
  }

  [[nodiscard]] bool is_gits_settings() const {
    return WordList{"*/.gitconfig */.config/git/config */.git/config"}.matches(path_);
  }

  // For an ordinary file it is enough that the command gives the folder that it is beneath.
  [[nodiscard]] bool is_led_to() const {
    const std::string first{names().front()};
    const Resolution::Command& command = resolution_.command();
    const std::string& folder = resolution_.grounds.situation.folder;
    return (is_within(path_, folder) && !is_within(walls_.home, folder)) || command.names.include(first) ||
           command.words.name(first);
  }

  // Making it harms nothing, so a script or a substitution may choose the name.
  [[nodiscard]] bool is_new_neighbour() const {
    return zones::new_neighbour_for(path_, resolution_.grounds.situation) == path_;
  }

  // Nor can the command alone.
  [[nodiscard]] bool is_persons_subject() const {
    const Words& words = resolution_.persons_words();
    const auto is_given = [&words](std::string_view name) {
      return !is_one_of(name, {".config", ".local", "share"}) &&
             (words.name_part_of(name) || words.begin(name));
    };
    return std::ranges::any_of(names(), is_given) || words.name(relative_to(path_, walls_.home)) ||
           (is_gits_settings() && words.name_part_of(resolution_.grounds.text)) ||
           (zones::is_startup_path(path_, walls_) && !walls_.is_in_workspace(path_) &&
            words.name_part_of("shell profile startup"));
  }

  [[nodiscard]] bool is_asked_for() const { return is_spelled() && is_persons_subject(); }

  bool ask(std::string_view verb) {
    return resolution_.ask(
        {.shown = resolution_.grounds.call ? "the call" : "the command",
         .span = {0, resolution_.grounds.text.size()}},
        Category::path, concat("would ", verb, ' ', walls_.shown(path_), ", which the person has not named"),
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

void check_tools_paths(const agent_tools::ToolCall& call, Resolution& resolution) {
  const Walls& walls = resolution.walls;
  const auto real = [&](std::string_view path) {
    return real_path(absolute_path(resolution.grounds.situation.folder, expand_home(path, walls.home)));
  };
  for (const agent_tools::FileUse& use : call.files) {
    const std::string path = real(use.path);
    const bool reads_sandboxs_own = !use.changes() && walls.is_private(path) &&
                                    entry_info(walls.outside_path(path)) && !walls.has_placeholder_at(path);
    if (use.how != agent_tools::FileUse::How::list && !reads_sandboxs_own)
      ClaimedPath{path, resolution}.check_for_tool(use.changes());
  }
  for (const agent_tools::Argument& argument : call.arguments) {
    if (argument.is_prose || !(argument.value.starts_with('/') || argument.value.starts_with("~/"))) continue;
    if (const std::string path = real(argument.value);
        (zones::is_credential_path(path, walls) || any_covers(walls.unreadable, path)) && entry_info(path))
      ClaimedPath{path, resolution}.check_for_tool(false);
  }
}

}  // namespace gatesh::grants
