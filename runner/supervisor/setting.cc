#include "runner/supervisor/setting.h"

#include "base/files.h"
#include "base/paths.h"
#include "runner/settings/denied_paths.h"
#include "runner/settings/profile/related_paths.h"
#include "runner/supervisor/caches.h"
#include "runner/supervisor/detours.h"
#include "runner/supervisor/home.h"
#include "runner/supervisor/network.h"

namespace gatesh {
namespace {

void open_local_remotes(sandbox::Confinement& confinement) {
  for (const std::string& folder : confinement.grant.remotes) {
    confinement.grant.write.push_back(folder);
    for (const char* name : {"hooks", "config", "config.worktree", "commondir", ".git", "index", "modules",
                             "worktrees", "info/attributes", "objects/info/alternates"})
      confinement.walls.unwritable.emplace_back(folder, name);
  }
}

// Or the folder around the workspace would have to be opened whole, for the sake of one new name in it.
void replace_surroundings(const Context& context, sandbox::Confinement& confinement) {
  Walls& walls = confinement.walls;
  const std::string folder{parent_path(walls.workspace)};
  const auto is_beside = [&](const std::string& path) {
    return parent_path(path) == folder && !walls.is_private(path);
  };
  if (!walls.replaces_folders || folder.size() < 2 || is_within_any(folder, walls.read) ||
      is_within_any(folder, walls.write) || std::ranges::none_of(confinement.grant.write, is_beside) ||
      is_within(folder, walls.home) || is_within(folder, "/tmp") || is_within(folder, "/var/tmp"))
    return;
  walls.surroundings = folder;
  walls.private_surroundings = context.sandbox.state + "/surroundings";
}

}  // namespace

void release_made_paths(const Grant& grant, Walls& walls) {
  for (const std::string& path : grant.write) {
    if (std::erase(walls.made, path) == 0) continue;
    std::erase(walls.added, path);
    std::erase_if(walls.write, [&path](const std::string& one) { return is_within(one, path); });
    std::erase_if(walls.protect, [&path](const PathPattern& one) { return is_within(one.anchor(), path); });
    std::erase_if(walls.added_repositories, [&path](const AddedRepository& one) { return one.top == path; });
  }
}

sandbox::Confinement confinement_of(const RunRequest& request) {
  const Context& context = request.context;
  const Walls& walls = context.situation.walls;
  sandbox::Confinement confinement{.walls = walls,
                                   .grant = request.ruling.grant(),
                                   .git = context.places.git,
                                   .stand_ins = stand_in_files(walls),
                                   .caches = persons_caches(context.situation.environment, walls)};
  add_network_to(confinement, context);
  // The rules may have changed since the person was asked.
  for (const std::string& path : confinement.grant.load)
    if (const Rule* rule = find_denial(context.config.policy, Rule::Kind::read, path);
        rule && rule->offers_loading)
      for (PathPattern& denied : confinement.walls.unreadable) denied.except(path);
  // `npx vite` and `cargo run` hold no more than any command could earn. In the shared domain, the next
  // command can find their servers.
  if (Grant& grant = confinement.grant; !grant.registries.empty() && !grant.installs &&
                                        std::ranges::all_of(grant.hosts, &HostGrant::is_persons_own)) {
    grant.hosts.clear();
    grant.registries.clear();
    grant.sign_ins.clear();
  }
  open_local_remotes(confinement);
  replace_surroundings(context, confinement);
  yield_related_paths(confinement.walls, confinement.grant.write);
  if (!request.outside_script.empty()) confinement.grant.read.push_back(request.outside_script);
  const std::string& folder = request.launch.folder;
  if (!is_within_any(folder, walls.write) && !is_within_any(folder, walls.read) &&
      !is_within(walls.home, folder) && !is_one_of(folder, {"/tmp", "/var/tmp", "/var", "/run"}) &&
      !is_within(folder, "/dev") && !is_within(folder, "/proc"))
    confinement.outside_folder = folder;
  return confinement;
}

Environment environment_of(const RunRequest& request) {
  const Context& context = request.context;
  Environment environment = context.situation.environment;
  for (const std::string& entry : context.secrets.placeholders.entries) environment.entries.push_back(entry);
  for (const std::string& name : request.ruling.grant().variables)
    if (const auto value = context.secrets.withheld.find(name)) environment.set(name, *value);
  redirect_caches(environment, context.situation.walls);
  offer_private_installs(request.text, context.situation.walls, environment);
  return environment;
}

}  // namespace gatesh
