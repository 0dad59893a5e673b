#include "classifier/review/saved_work.h"

#include <fnmatch.h>

#include <algorithm>

#include "base/files.h"
#include "base/paths.h"
#include "classifier/review/own_work.h"

namespace gatesh::review {
namespace {

using evidence::Loss;

// The person would not find it in the sandbox's own folders. It serves only a command that uses it again.
bool is_backup(const Effect& copy, const Inquiry& inquiry) {
  const bool is_private =
      inquiry.zone_of(copy.target) == Zone::scratch || inquiry.zone_of(copy.target) == Zone::cache ||
      (inquiry.walls().is_tools_own(copy.target) && is_only_in_sandbox(copy.target, inquiry.walls()));
  const auto brings_it_back = [&](const Effect& later) {
    return later.kind == Kind::write && inquiry.zone_of(later.target) == Zone::workspace &&
           std::ranges::any_of(later.sources,
                               [&copy](const Source& one) { return is_within(one.name, copy.target); });
  };
  const auto applies_it = [](const Invocation& call) {
    return is_git(call, {"apply"}) || call.program == "patch";
  };
  return lasts(copy.target, copy, inquiry) &&
         (!is_private || std::ranges::any_of(inquiry.after(copy), brings_it_back) ||
          std::ranges::any_of(
              std::span{inquiry.analysis().invocations}.subspan(inquiry.calls_before(copy).size()),
              applies_it));
}

bool is_copied_by(const Effect& earlier, const std::string& path, const Inquiry& inquiry) {
  const auto holds_it = [&path](const Source& source) {
    return source.origin == Source::Origin::file && is_within(path, source.name);
  };
  return std::ranges::any_of(earlier.sources, holds_it) && is_local_file(earlier) &&
         is_one_of(inquiry.call_of(earlier).program,
                   {"cp", "rsync", "install", "tar", "zip", "gzip", "cat"}) &&
         is_backup(earlier, inquiry);
}

bool is_kept_as_patch_by(const Effect& earlier, const Inquiry& inquiry) {
  const Invocation& call = inquiry.call_of(earlier);
  return is_git(call, {"diff"}) && !has_word(call, {"--stat", "--name-only"}) && is_local_file(earlier) &&
         is_backup(earlier, inquiry);
}

bool is_ignored_by_git(const std::string& path, Inquiry& inquiry) {
  evidence::Repository* repository = inquiry.repositories().containing(parent_path(path));
  return !repository || repository->is_ignored(relative_to(path, repository->top())).value_or(true);
}

// `git ls-files … | xargs rm` reaches only the kind of file that git lists.
bool is_left_off_the_list(const Loss& loss, Inquiry& inquiry) {
  const auto& calls = inquiry.analysis().invocations;
  const auto lists = [](const Invocation& call) { return is_git(call, {"ls-files", "grep"}); };
  const auto lists_more = [](const Invocation& call) {
    return is_one_of(call.program, {"ls", "find", "fd", "grep", "rg"});
  };
  const auto listing = std::ranges::find_if(calls, lists);
  if (listing == calls.end() || std::ranges::count_if(calls, lists) > 1 ||
      std::any_of(calls.begin(), listing, lists_more))
    return false;
  const auto has_flag = [&listing](char letter, std::string_view name) {
    return std::ranges::any_of(listing->normal, [&](const std::string& word) {
      return word == name || (word.starts_with('-') && !word.starts_with("--") && has(word, letter));
    });
  };
  if (loss.kind == Loss::Kind::history) return true;
  if (!has_flag('o', "--others")) return loss.kind != Loss::Kind::edits;
  if (loss.kind == Loss::Kind::edits) return !has_flag('m', "--modified") && !has_flag('c', "--cached");
  return has_word(*listing, {"--exclude-standard"}) && !has_flag('i', "--ignored") &&
         is_ignored_by_git(loss.path, inquiry);
}

bool is_kept_by_git(const Loss& loss, const Effect& effect, Inquiry& inquiry) {
  const bool is_tracked = loss.kind == Loss::Kind::edits;
  bool added = false;
  for (const Effect* step : inquiry.before(effect, Kind::git)) {
    const Effect& earlier = *step;
    const effects::GitFacts& git = earlier.git;
    if (git.op != GitOp::add && git.op != GitOp::commit && git.op != GitOp::stash_save) continue;
    if (inquiry.repository_of(earlier) != inquiry.repositories().containing(parent_path(loss.path))) continue;
    const bool named = matches_pathspecs(loss.path, git.paths, git.folder);
    if (git.op == GitOp::add) {
      added |= named && (is_tracked || git.force || !is_ignored_by_git(loss.path, inquiry));
    } else if (git.op == GitOp::commit) {
      if (added || (is_tracked && named && (git.all || !git.paths.empty()))) return true;
      evidence::Repository* repository = inquiry.repository_of(earlier);
      const std::string name{repository ? relative_to(loss.path, repository->top()) : ""};
      if (repository && has(repository->staged().value_or({}), name) &&
          repository->edited_within(name).value_or({name}).empty())
        return true;
    } else if (named) {
      if (is_tracked || added || git.ignored || (git.untracked && !is_ignored_by_git(loss.path, inquiry)))
        return true;
    }
  }
  return false;
}

}  // namespace

bool is_spared(const Loss& loss, const Effect& effect, Inquiry& inquiry) {
  if (effect.kind == Kind::remove && effect.certainty == Certainty::within &&
      is_left_off_the_list(loss, inquiry))
    return true;
  const auto keeps_it = [&](const Effect* earlier) {
    return is_copied_by(*earlier, loss.path, inquiry) ||
           (loss.kind == Loss::Kind::edits && is_kept_as_patch_by(*earlier, inquiry));
  };
  const auto moves_it = [&](const Effect* earlier) {
    return is_local_file(*earlier) && is_within(loss.path, earlier->target) &&
           lasts(earlier->detail, *earlier, inquiry);
  };
  if (std::ranges::any_of(inquiry.before(effect, Kind::write), keeps_it) ||
      std::ranges::any_of(inquiry.moves_before(effect), moves_it))
    return true;
  if (loss.kind != Loss::Kind::edits && loss.kind != Loss::Kind::only_copy) return false;
  return is_agents_own_work(loss.path, inquiry) || is_kept_by_git(loss, effect, inquiry);
}

bool lasts(const std::string& destination, const Effect& effect, const Inquiry& inquiry) {
  if (!destination.starts_with('/') || is_within(destination, "/dev")) return false;
  const std::string folder{parent_path(destination)};
  const auto makes_folder = [&folder](const Effect& earlier) {
    return earlier.kind == Kind::write && is_within(earlier.target, folder);
  };
  const auto removes_it = [&destination](const Effect& later) {
    return later.kind == Kind::remove && later.access != Access::move && is_within(destination, later.target);
  };
  const auto earlier = inquiry.before(effect);
  const bool arrives = inquiry.zone_of(folder) == Zone::scratch || is_folder(folder) ||
                       std::ranges::any_of(earlier, [&](const Effect& other) {
                         return other.invocation != effect.invocation && makes_folder(other);
                       });
  return arrives && std::ranges::none_of(inquiry.after(effect), removes_it);
}

bool matches_pathspecs(const std::string& path, const Strings& pathspecs, const std::string& folder) {
  return pathspecs.empty() || std::ranges::any_of(pathspecs, [&](const std::string& pathspec) {
           // Magic such as `:/` or `:!x` is taken at its widest.
           if (pathspec.starts_with(':')) return true;
           const std::string pattern = absolute_path(folder, pathspec);
           return is_within(path, pattern) || ::fnmatch(pattern.c_str(), path.c_str(), FNM_LEADING_DIR) == 0;
         });
}

}  // namespace gatesh::review
