#include "classifier/evidence/loss.h"

#include <algorithm>

#include "base/files.h"
#include "base/paths.h"
#include "classifier/evidence/rebuildable.h"

namespace gatesh::evidence {
namespace {

using Found = Result<std::optional<Loss>>;

Found nothing_lost() { return std::optional<Loss>{}; }

class LossSearch {
 public:
  LossSearch(Repositories& repositories, const Excuse& excuse)
      : repositories_{repositories}, excuse_{excuse} {}

  Found start(const std::string& path) {
    if (!entry_info(path)) return nothing_lost();
    Repository* repository = repositories_.containing(parent_path(path));
    const std::string_view top =
        repository ? repository->top() : repositories_.looking().walls().top_of(path);
    if (repository && is_within(path, join_path(top, ".git"))) return report(Loss::Kind::history, path);
    for (auto above = parent_path(path); above != top && is_within(above, top); above = parent_path(above)) {
      TRY_ASSIGN(const bool rebuilt, is_output_folder(std::string{above}, repository));
      if (rebuilt) return nothing_lost();
    }
    TRY_ASSIGN(auto loss, search_edits(path, repository));
    return loss ? loss : search(path, repository);
  }

 private:
  Found report(Loss::Kind kind, const std::string& path) {
    Loss loss{kind, path};
    return excuse_(loss) ? std::nullopt : std::optional{std::move(loss)};
  }

  static Result<bool> confirm(Rebuildable guess, const std::string& path, Repository* repository) {
    if (guess != Rebuildable::no && guess != Rebuildable::yes && repository)
      return repository->is_ignored(relative_to(path, repository->top()));
    return guess == Rebuildable::yes;
  }

  static Result<bool> holds_tracked_files(const std::string& path, Repository* repository) {
    if (!repository) return false;
    TRY_ASSIGN(const GitIndex* index, repository->index());
    return !index->within(relative_to(path, repository->top())).empty();
  }

  static Result<bool> is_output_folder(const std::string& path, Repository* repository) {
    const Rebuildable guess = rebuildable_folder(path);
    if (guess == Rebuildable::no) return false;
    if (!repository)
      return guess > Rebuildable::if_ignored || is_one_of(file_name(path), {"build", "dist", "target"});
    TRY_ASSIGN(const bool tracked, holds_tracked_files(path, repository));
    return tracked ? false : confirm(guess, path, repository);
  }

  Found search_edits(const std::string& path, Repository* repository) {
    if (!repository) return nothing_lost();
    TRY_ASSIGN(const Strings edited, repository->edited_within(relative_to(path, repository->top())));
    for (const std::string& name : edited) {
      if (rebuildable_file_name(file_name(name)) == Rebuildable::yes) continue;
      TRY_ASSIGN(auto loss, report(Loss::Kind::edits, join_path(repository->top(), name)));
      if (loss) return loss;
    }
    return nothing_lost();
  }

  // Everything but edits to tracked files.
  Found search(const std::string& path, Repository* repository) {
    TRY(repositories_.looking().check_time());
    const auto info = entry_info(path);
    if (info && S_ISDIR(info->st_mode)) {
      if (entry_info(join_path(path, ".git"))) return search_checkout(path);
      TRY_ASSIGN(const bool rebuilt, is_output_folder(path, repository));
      return rebuilt ? nothing_lost() : search_folder(path, repository);
    }
    if (!info || !S_ISREG(info->st_mode) || info->st_size == 0) return nothing_lost();
    TRY_ASSIGN(const bool tracked, holds_tracked_files(path, repository));
    if (tracked) return nothing_lost();
    TRY_ASSIGN(auto loss, report(Loss::Kind::only_copy, path));
    if (!loss) return loss;
    TRY_ASSIGN(const bool rebuilt, confirm(rebuildable_file(path), path, repository));
    return rebuilt ? std::nullopt : loss;
  }

  Found search_folder(const std::string& path, Repository* repository) {
    TRY_ASSIGN(Strings names, list_folder(path));
    std::ranges::sort(names);
    for (const std::string& name : names) {
      if (name == ".git") continue;
      TRY_ASSIGN(auto loss, search(join_path(path, name), repository));
      if (loss) return loss;
    }
    return nothing_lost();
  }

  // A checkout can be cloned again if it is clean and everything in it has been pushed.
  Found search_checkout(const std::string& top) {
    Repository* checkout = repositories_.containing(top);
    if (checkout && checkout->top() != top) checkout = nullptr;
    TRY_ASSIGN(auto loss, search_edits(top, checkout));
    if (loss) return loss;
    TRY_ASSIGN(loss, search_folder(top, checkout));
    if (loss || !checkout) return loss;

    TRY_ASSIGN(const Strings staged, checkout->staged());
    for (const std::string& name : staged) {
      TRY_ASSIGN(loss, report(Loss::Kind::edits, join_path(top, name)));
      if (loss) return loss;
    }
    // A linked worktree's or a submodule's commits are kept elsewhere.
    if (!is_within(checkout->folders().common, top)) return nothing_lost();
    if (const Walls& walls = repositories_.looking().walls();
        is_within(walls.workspace, top) || (has(walls.added, top) && checkout->resolve("HEAD")))
      return report(Loss::Kind::history, checkout->folders().common);
    TRY_ASSIGN(const size_t unpushed, checkout->unpushed_commits());
    return unpushed > 0 ? report(Loss::Kind::unpushed, top) : nothing_lost();
  }

  Repositories& repositories_;
  const Excuse& excuse_;
};

}  // namespace

Result<std::optional<Loss>> find_loss(const std::string& path, Repositories& repositories,
                                      const Excuse& excuse) {
  return LossSearch{repositories, excuse}.start(path);
}

}  // namespace gatesh::evidence
