#include "runner/records/history/store.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "sandbox/guard/git_files.h"
#include "sandbox/undo/authorship_log.h"

namespace gatesh {

std::string undo_folder(const Places& places) { return places.workspace_state() + "/undo"; }

Strings all_undo_folders(const Places& places) {
  const std::string all{parent_path(places.workspace_state())};
  Strings folders = list_folder(all).value_or({});
  for (std::string& name : folders) name = concat(all, '/', name, "/undo");
  return folders;
}

undo::Store undo_store(const Context& context) { return {undo_folder(context.places), context.config.undo}; }

undo::Heading undo_heading(std::string id, std::string command, const Context& context) {
  // Masked first, and from well beyond the cut, so that no secret is cut in two.
  constexpr size_t kMostMasked = 8192;
  constexpr size_t kLongestMessage = 300;
  const Strings& said = context.situation.intents;
  return {.id = std::move(id),
          .command = std::move(command),
          .conversation = context.conversation,
          .message = said.empty() ? ""
                                  : mask_secrets(said.back().substr(0, kMostMasked), context.secrets.values)
                                        .substr(0, kLongestMessage),
          .workspace = context.places.workspace};
}

sandbox::HardLinks hard_links_in(const Context& context) {
  return {context.situation.walls, context.places.project_state() + "/hard-links"};
}

undo::PathTest guarded_paths(const Context& context) {
  return [confinement = sandbox::Confinement{.walls = context.situation.walls, .git = context.places.git}](
             const std::string& path) {
    return confinement.walls.is_protected(path) || any_covers(confinement.walls.unwritable, path) ||
           sandbox::git_file_kind(path, confinement) != sandbox::GitFile::other;
  };
}

std::function<Authorship(const std::string&)> authorship_in(const Context& context) {
  return [places = context.places, conversation = context.conversation,
          log = std::optional<undo::AuthorshipLog>{}](const std::string& path) mutable {
    if (!log || !log->is_current()) log.emplace(undo::Store{undo_folder(places)}, conversation);
    return log->authorship_of(path);
  };
}

}  // namespace gatesh
