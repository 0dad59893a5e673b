#include "runner/undo/store.h"

#include "base/paths.h"
#include "sandbox/guard/git_files.h"
#include "sandbox/undo/ledger.h"

namespace gatesh {
namespace {

std::string store_folder(const Places& places) { return places.workspace_state() + "/undo"; }

}  // namespace

undo::Store undo_store(const Context& context) { return {store_folder(context.places), context.config.undo}; }

undo::PathTest guarded_paths(const Context& context) {
  return [confinement = sandbox::Confinement{.walls = context.situation.walls, .git = context.places.git}](
             const std::string& path) {
    return confinement.walls.is_protected(path) || any_covers(confinement.walls.unwritable, path) ||
           sandbox::git_file_kind(path, confinement) != sandbox::GitFile::other;
  };
}

std::function<Authorship(const std::string&)> authorship_in(const Context& context) {
  return [places = context.places, conversation = context.conversation,
          ledger = std::optional<undo::Ledger>{}](const std::string& path) mutable {
    if (!ledger || !ledger->is_current()) ledger.emplace(undo::Store{store_folder(places)}, conversation);
    return ledger->authorship_of(path);
  };
}

}  // namespace gatesh
