#include "sandbox/guard/second_look.h"

#include <cstdio>
#include <ctime>

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/guard/git_files.h"
#include "sandbox/kernel/mounts.h"

namespace gatesh::sandbox {
namespace {

// File times come from a clock that lags by up to a tick, and the call may not run at once.
constexpr int64_t kMillisecondsBefore = 10;
constexpr int64_t kMillisecondsAfter = 20;

}  // namespace

SecondLook::SecondLook(const View& view, std::string aside_folder)
    : view_{view}, aside_folder_{std::move(aside_folder)} {}

void SecondLook::note_call() {
  if (busy_.empty())
    for (const GitFolders& git : view_.confinement.repositories())
      for (const std::string& path :
           {git.common + "/config", git.own + "/commondir", git.own + "/config.worktree"})
        git_files_.try_emplace(path, read_within(AT_FDCWD, path).value_or(""));
  const int64_t now = milliseconds_now();
  if (busy_.empty() || busy_.back().last < now - kMillisecondsBefore)
    busy_.push_back({now - kMillisecondsBefore});
  busy_.back().last = now + kMillisecondsAfter;
  has_news_ = true;
}

void SecondLook::expect(const std::string& path, const std::string& file, std::string before) {
  git_files_[path] = std::move(before);
  expected_[path] = {identify({file}).front(), milliseconds_now()};
  has_written_in_place_ |= file == path;
}

void SecondLook::follow(const std::string& from, const std::string& to) {
  const std::string start = from + '/';
  std::vector<std::pair<std::string, Expected>> moved;
  for (auto inner = expected_.lower_bound(start); inner != expected_.end() && inner->first.starts_with(start);
       ++inner)
    moved.emplace_back(*inner);
  // The old paths stay, since the move may fail.
  for (const auto& [path, expected] : moved) {
    const std::string next = to + path.substr(from.size());
    if (expected_.contains(next) && entry_info(next)) continue;
    expected_[next] = expected;
    git_files_[next] = git_files_[path];
  }
}

// Folders, and the sample hooks in them, are let through when they are made.
bool SecondLook::holds_nothing_planted(const std::string& folder, int depth) const {
  constexpr int kDeepest = 16;
  const auto entries = read_link(folder) || depth > kDeepest ? Error{} : list_entries(folder);
  return entries && std::ranges::all_of(*entries, [&](const FolderEntry& entry) {
           const std::string path = join_path(folder, entry.name);
           return (depth == 0 && entry.name.ends_with(".sample")) ||
                  (entry.type == S_IFDIR ? holds_nothing_planted(path, depth + 1) : accepted_.contains(path));
         });
}

SecondLook::Blame SecondLook::blame_for(const std::string& path) const {
  const auto info = entry_info(path);
  if (!info || is_within_any(path, view_.confinement.grant.write)) return Blame::none;
  // git outside would have put a new file there.
  if (const auto named = expected_.find(path); named != expected_.end()) {
    const FileIdentity file = identify({path}).front();
    const bool was_made_then =
        named->second.file == FileIdentity{} && file.birth / 1'000'000 < named->second.time + 1000;
    if (file == named->second.file || was_made_then) return Blame::command;
  }
  const int64_t changed = milliseconds_of(info->st_ctim);
  const auto period = std::ranges::lower_bound(busy_, changed, {}, &Period::last);
  if (period == busy_.end() || period->first > changed) return Blame::none;
  return has_been_refused_ ? Blame::command : Blame::perhaps;
}

std::optional<Refusal> SecondLook::deal_with(const std::string& path, Blame blame) const {
  if (blame == Blame::perhaps) return Refusal{Refusal::Why::changed_meanwhile, path};
  const auto folder = open_exactly(std::string{parent_path(path)});
  const std::string name{file_name(path)};
  if (!folder) return std::nullopt;
  std::string kept = concat(aside_folder_, path);
  if (!make_folders(std::string{parent_path(kept)}) ||
      ::renameat2(folder->get(), name.c_str(), AT_FDCWD, kept.c_str(), RENAME_NOREPLACE) != 0) {
    // The state folder is on another filesystem.
    kept = concat(path, ".refused-", ::time(nullptr));
    if (::renameat(folder->get(), name.c_str(), folder->get(), std::string{file_name(kept)}.c_str()) != 0)
      return std::nullopt;
  }
  return Refusal{Refusal::Why::set_aside, path, kept};
}

std::vector<Refusal> SecondLook::look() {
  std::vector<Refusal> found;
  if (!std::exchange(has_news_, false) && !has_written_in_place_) return found;
  const Confinement& confinement = view_.confinement;
  for (const std::string& path : view_.plan.absent) {
    const Blame blame = blame_for(path);
    if (blame == Blame::none || (file_name(path) == ".git" && is_folder(path))) continue;
    if (holds_nothing_planted(path)) continue;
    if (auto moved = deal_with(path, blame)) found.push_back(*std::move(moved));
  }
  for (const auto& [path, approved] : git_files_) {
    const Blame blame = blame_for(path);
    if (blame == Blame::none || (file_name(path) == ".git" && !read_link(path) && is_folder(path))) continue;
    const auto text = read_within(AT_FDCWD, path);
    if (text && !find_git_danger(path, *text, approved, confinement)) continue;
    auto moved = deal_with(path, blame);
    if (!moved) continue;
    found.push_back(*std::move(moved));
    if (const auto folder = open_exactly(std::string{parent_path(path)});
        folder && blame == Blame::command && !approved.empty())
      (void)replace_file(join_path(descriptor_path(folder->get()), file_name(path)), approved, 0644);
  }
  return found;
}

}  // namespace gatesh::sandbox
