#include "runner/settings/profile/related_paths.h"

#include "base/files.h"
#include "base/gate/zones.h"
#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "base/word_list.h"
#include "runner/settings/git_settings.h"
#include "runner/settings/places.h"

namespace gatesh {
namespace {

constexpr WordList kSettingsThatNameFiles{
    "core.excludesfile core.attributesfile init.templatedir commit.template blame.ignorerevsfile "
    "mailmap.file diff.orderfile *fsck.skiplist gpg.ssh.allowedsignersfile gpg.ssh.revocationfile"};

class RelatedPaths {
 public:
  explicit RelatedPaths(const Walls& walls) : walls_{walls} {}

  void add_repository(const std::string& top, const GitFolders& git) {
    const GitSettings settings =
        parse_git_config(read_file(git.common + "/config").value_or("")).value_or({});
    add_named_by(settings, top);
    for (const GitSetting& setting : settings) {
      if (is_include(setting))
        add_settings_file(absolute_path(git.common, expand_home(setting.value, walls_.home)));
      if (WordList{"remote.*url submodule.*.url"}.matches(setting.key))
        if (const auto folder = local_repository_at(setting.value, top, walls_.home)) add_remote(*folder);
    }
    const std::string alternates = read_file(git.common + "/objects/info/alternates").value_or("");
    for (const std::string_view line : split(alternates, '\n'))
      add_declared(absolute_path(git.common + "/objects", line));
    add_hooks(git.common + "/hooks");
    if (file_name(git.common) == ".git") add_worktree(std::string{parent_path(git.common)}, git);
    const std::string records = git.common + "/worktrees";
    for (const std::string& name : list_folder(records).value_or({})) {
      const std::string record = join_path(records, name);
      if (const auto text = read_file(record + "/gitdir"))
        add_worktree(real_path(parent_path(absolute_path(record, trim(*text)))), git);
    }
  }

  void add_named_by(const GitSettings& settings, const std::string& top) {
    for (const auto& [key, value] : settings) {
      const bool names_hooks = key == "core.hookspath";
      if (value.empty() || !(names_hooks || kSettingsThatNameFiles.matches(key))) continue;
      const std::string path = absolute_path(top.empty() ? "/" : top, expand_home(value, walls_.home));
      add(path);
      if (names_hooks) add_hooks(path);
    }
  }

  // Nothing is opened that `cat` would be asked about.
  void add(const std::string& path) {
    if (!is_shown(path) && target_info(path) && is_ordinary(path) && is_ordinary(real_path(path)) &&
        (is_folder(path) || !is_secret_file(real_path(path))))
      paths_.push_back(path);
  }

  // By what a command, or whoever wrote the repository, may have chosen. Whether `cat` may show a tool's
  // dot-folder depends on what is in it.
  void add_declared(const std::string& path) {
    const std::string real = real_path(path);
    if (!real.starts_with(walls_.home + "/.") && !is_within(walls_.workspace, real)) add(path);
  }

  void store_in(Walls& walls) && {
    walls.related = std::move(paths_);
    walls.git_includes = std::move(includes_);
  }

 private:
  // Of the machine's /tmp, nothing but a repository of the person's.
  void add_remote(const std::string& folder) {
    if (zones::zone_of(folder, walls_) != zones::Zone::scratch) return add_declared(folder);
    const auto head = entry_info(folder + (is_folder(folder + "/.git") ? "/.git/HEAD" : "/HEAD"));
    if (head && head->st_uid == ::geteuid() && real_path(folder) == folder && !is_shown(folder) &&
        !entry_info(walls_.outside_path(folder) + "/HEAD"))
      paths_.push_back(folder);
  }

  void add_settings_file(const std::string& path) {
    if (const auto text = read_file(path, kMebibyte); text && mask_secrets(*text) == *text) add(path);
    if (!is_shown(path) && is_within(path, walls_.home) && !is_within_any(real_path(path), walls_.hidden))
      includes_.push_back(path);
  }

  // Hooks are often links into a folder of dotfiles. One that a command could have made opens nothing.
  void add_hooks(const std::string& folder) {
    for (const std::string& name : list_folder(folder).value_or({})) {
      if (name.ends_with(".sample")) continue;
      const std::string hook = join_path(folder, name);
      if (is_within_any(real_path(folder), walls_.write) && !walls_.is_protected(hook)) continue;
      if (const auto target = read_link(hook)) add(absolute_path(real_path(folder), *target));
      add(hook);
      const std::string real = real_path(hook);
      add_spelled_in(hook, !is_within_any(real, walls_.write) && !walls_.is_in_workspace(real));
    }
  }

  // A hook that tests for its helper, and finds none, lets everything pass. One that came with the repository
  // opens no more than a manifest does.
  void add_spelled_in(const std::string& script, bool is_persons) {
    constexpr std::string_view kSeparators = " \t\r\n'`,;:=()[]<>|&*?";
    std::string text = read_file(script, kMebibyte / 16).value_or("");
    if (has(text, '\0')) return;
    std::erase_if(text, [](char letter) { return has(std::string_view{"\"{}"}, letter); });
    for (size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
      end = std::min(text.find_first_of(kSeparators, begin), text.size());
      std::string word = text.substr(begin, end - begin);
      if (word.starts_with("$HOME/")) word.replace(0, 5, "~");
      if (!word.starts_with("~/") && !word.starts_with('/')) continue;
      const std::string path = absolute_path("/", expand_home(word.substr(0, word.find('$')), walls_.home));
      if (is_shown(path) || !is_ordinary(real_path(path))) continue;
      const auto contents = read_file(path, kMebibyte);
      if (contents && mask_secrets(*contents) != *contents) continue;
      if (contents && is_persons)
        add(path);
      else
        add_declared(path);
      if (is_shown(path)) add_spelled_in(path, is_persons);
    }
  }

  // Commands can write the record, so it counts only if the folder that it names points back.
  void add_worktree(const std::string& top, const GitFolders& git) {
    if (is_shown(top) || confirmed_git_folders(top).value_or(GitFolders{}).common != git.common) return;
    // A `Read` denial holds for the workspace's copy of a file alone.
    const bool has_denials = std::ranges::any_of(
        walls_.unreadable, [this](const PathPattern& one) { return walls_.is_in_workspace(one.anchor()); });
    const bool may_be_read = zones::zone_of(top, walls_) == zones::Zone::scratch || is_ordinary(top);
    // A stand-in for that file is enough to keep git from pruning it.
    const std::string path = may_be_read && !has_denials ? top : top + "/.git";
    if (!is_shown(path)) paths_.push_back(path);
  }

  [[nodiscard]] bool is_shown(const std::string& path) const {
    return is_within_any(path, walls_.write) || is_within_any(path, walls_.read) ||
           is_within_any(path, paths_) || is_within(path, walls_.state);
  }

  [[nodiscard]] bool is_ordinary(const std::string& path) const {
    return zones::can_be_opened(path, walls_) && !zones::is_sensitive(path, walls_);
  }

  const Walls& walls_;
  Strings paths_;
  Strings includes_;
};

}  // namespace

void add_related_paths(Walls& walls, const std::optional<GitFolders>& git, const Strings& declared,
                       const Environment& callers) {
  const Environment none;
  const Person person{walls, callers, none};
  RelatedPaths related{walls};
  for (const char* name : {"/ignore", "/attributes"}) related.add(git_settings_folder(person) + name);
  related.add_named_by(read_persons_git(person).settings, walls.workspace);
  if (git) related.add_repository(walls.workspace, *git);
  for (const AddedRepository& added : walls.added_repositories) related.add_repository(added.top, added.git);
  for (const std::string& path : declared) related.add_declared(path);
  std::move(related).store_in(walls);
}

void yield_related_paths(Walls& walls, const Strings& granted) {
  for (const std::string& written : granted) {
    for (std::string& path : walls.related)
      if (is_within(written, path) && entry_info(path + "/.git")) path += "/.git";
    std::erase_if(walls.related, [&written](const std::string& path) {
      return is_within(path, written) || is_within(written, path);
    });
  }
}

}  // namespace gatesh
