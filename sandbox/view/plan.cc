#include "sandbox/view/plan.h"

#include <deque>
#include <set>
#include <unordered_map>

#include "base/files.h"
#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "sandbox/view/shut_folders.h"

namespace gatesh::sandbox {
namespace {

using Kind = Mount::Kind;

bool is_system_path(std::string_view path) {
  const auto names = split(path, '/');
  return !names.empty() && (names[0].starts_with("lib") ||
                            is_one_of(names[0], {"bin", "etc", "opt", "run", "sbin", "usr", "var"}));
}

std::string moved(std::string_view path, std::string_view from, std::string_view to) {
  return concat(to, path.substr(from.size()));
}

// For many paths that share their folders, most of which are not there.
Strings real_paths(const Strings& paths) {
  struct Entry {
    std::optional<std::string> link;
    bool is_missing = true;
  };
  std::unordered_map<std::string, Entry> known;
  const LinkReader link_at = [&known](const std::string& path, bool) {
    if (const auto seen = known.find(path); seen != known.end()) return seen->second.link;
    Entry entry;
    if (const auto above = known.find(std::string{parent_path(path)});
        above == known.end() || !above->second.is_missing) {
      entry.link = read_link(path);
      entry.is_missing = !entry.link && errno == ENOENT;
    }
    return (known[path] = std::move(entry)).link;
  };
  Strings real;
  for (const std::string& path : paths) real.push_back(follow_links("/", path, link_at));
  return real;
}

class ViewPlanner {
 public:
  ViewPlanner(const Confinement& confinement, const TrackedTest& is_tracked)
      : confinement_{confinement}, walls_{confinement.walls}, is_tracked_{is_tracked} {}

  ViewPlan plan() && {
    add_private_folders();
    add_open_paths();
    std::ranges::for_each(walls_.related, std::bind_front(&ViewPlanner::guard_related, this));
    add_stand_ins();
    open_host_sockets();
    adopt_ssh_settings();
    guard_git_folders();
    for (const PathPattern& pattern : walls_.protect) guard_nearest_match(pattern, Kind::freeze, true);
    for (const PathPattern& pattern : walls_.unwritable) guard_nearest_match(pattern, Kind::freeze, false);
    for (const PathPattern& pattern : walls_.unreadable) guard_nearest_match(pattern, Kind::mask, false);
    std::ranges::for_each(real_hidden_, std::bind_front(&ViewPlanner::hide, this));
    if (walls_.replaces_folders)
      std::ranges::for_each(confinement_.caches, std::bind_front(&ViewPlanner::add_layer, this));
    shut_surroundings();
    finish();
    return std::move(plan_);
  }

 private:
  void add_private_folders() {
    if (!walls_.replaces_folders) {
      for (const std::string& folder : {walls_.private_tmp, walls_.private_home})
        plan_.mounts.push_back({Kind::write, folder, folder});
      return;
    }
    plan_.mounts.push_back({Kind::write, "/tmp", walls_.private_tmp});
    plan_.mounts.push_back({Kind::write, "/var/tmp", walls_.private_tmp});
    if (walls_.home != "/") plan_.mounts.push_back({Kind::write, walls_.home, walls_.private_home});
    if (!walls_.surroundings.empty())
      plan_.mounts.push_back({Kind::write, walls_.surroundings, walls_.private_surroundings});
  }

  void add_open_paths() {
    std::vector<Mount> wanted;
    for (const std::string& path : walls_.write) wanted.push_back({Kind::write, path});
    for (const std::string& path : confinement_.grant.write) want_for_writing(path, wanted);
    for (const std::string& path : walls_.read) wanted.push_back({Kind::read, path});
    for (const std::string& path : walls_.related)
      if (file_name(path) != ".git") wanted.push_back({Kind::read, path});
    for (const std::string& path : confinement_.grant.read)
      wanted.push_back({.kind = Kind::read, .target = path, .is_granted = true});
    std::ranges::stable_sort(wanted, {}, [](const Mount& mount) { return mount.target.size(); });
    for (Mount& mount : wanted) open(std::move(mount));

    const std::string& folder = confinement_.outside_folder;
    if (!folder.empty() && !showing(folder))
      plan_.mounts.push_back({.kind = Kind::empty, .target = folder, .is_granted = true});
  }

  void want_for_writing(const std::string& path, std::vector<Mount>& wanted) {
    std::string existing = path;
    while (!entry_info(existing)) existing = std::string{parent_path(existing)};
    if (existing != path && !walls_.replaces_folders && !is_within_any(path, walls_.write))
      return;  // see staging.h
    if (existing != path && walls_.is_private(path))
      plan_.deliveries.push_back(path);
    else if (existing != path && is_within(walls_.home, existing))
      return;  // never the whole home folder
    else if (existing != "/")
      wanted.push_back({.kind = Kind::write, .target = existing, .is_granted = true});
  }

  // A link that a sandboxed command could have rewritten must not choose what gets opened.
  [[nodiscard]] std::optional<std::string> trusted_real_path(std::string path) const {
    for (int links = 0; links < 40; ++links) {
      std::optional<std::string> target;
      size_t end = 0;
      while (!target && end < path.size()) {
        end = std::min(path.find('/', end + 1), path.size());
        target = read_link(path.substr(0, end));
      }
      if (!target) return path;
      const std::string_view folder = parent_path(std::string_view{path}.substr(0, end));
      if (is_within_any(folder, walls_.write)) return std::nullopt;
      path = absolute_path(folder, *target + path.substr(end));
    }
    return std::nullopt;
  }

  void open(Mount mount) {
    const auto entry = entry_info(mount.target);
    if (!entry && is_within(mount.target, walls_.home) && !walls_.is_tools_own(mount.target))
      plan_.watched.push_back(mount.target);
    if (!entry || mount.target == "/") return;
    const auto source = trusted_real_path(mount.target);
    const auto info = source ? target_info(*source) : std::nullopt;
    if (!info || is_shut(*source, mount)) return;
    // A symlink in a folder that is shown already, such as /bin, only needs its far end opened.
    const bool is_top_link = S_ISLNK(entry->st_mode) && parent_path(mount.target) == "/";
    if (is_top_link && !showing(mount.target)) plan_.mounts.push_back({Kind::symlink, mount.target, *source});
    if (showing(mount.target)) mount.target = *source;

    const Mount* outer = showing(mount.target);
    if (outer && (mount.kind == Kind::read || outer->kind == Kind::write)) return;
    mount.source = *source;
    mount.is_folder = S_ISDIR(info->st_mode);
    mount.as_other_users = mount.kind == Kind::read && is_system_path(*source) &&
                           !is_within(*source, walls_.home) && !walls_.is_in_workspace(*source);
    if (!mount.as_other_users) plan_.watched.push_back(mount.source);
    plan_.mounts.push_back(std::move(mount));
  }

  // A credential store opens only to a grant that names it or something in it.
  [[nodiscard]] bool is_shut(const std::string& source, const Mount& mount) const {
    return source == "/" || is_within(source, "/proc") || is_within(source, "/dev") ||
           any_covers(walls_.unreadable, source) || is_within(source, gatesh_state()) ||
           (!mount.is_granted && mount.target != walls_.workspace && is_within_any(source, real_hidden_));
  }

  // The private home is in the state folder, at projects/NAME/home.
  [[nodiscard]] std::string_view gatesh_state() const { return walls_.state; }

  // The mount through which the person's own file is seen at this path, if it is.
  [[nodiscard]] const Mount* showing(std::string_view path) const {
    const Mount* nearest = nullptr;
    for (const Mount& mount : plan_.mounts) {
      const bool shows = mount.kind == Kind::read || mount.kind == Kind::write || mount.kind == Kind::symlink;
      if (shows && is_within(path, mount.target) &&
          (!nearest || mount.target.size() >= nearest->target.size()))
        nearest = &mount;
    }
    return nearest && !is_private_folder(*nearest) ? nearest : nullptr;
  }

  [[nodiscard]] bool is_private_folder(const Mount& mount) const {
    return mount.source == walls_.private_tmp || mount.source == walls_.private_home ||
           (mount.kind == Kind::write && mount.source == walls_.private_surroundings);
  }

  void guard_related(const std::string& path) {
    // With this in its place git prunes nothing, and fails in the folder rather than finding it empty.
    if (file_name(path) == ".git" && !showing(path) && walls_.replaces_folders)
      plan_.mounts.push_back(
          {Kind::stand_in, path, "gatesh hides this worktree until a command names it\n", false});
    // Level by level, since it may be a heap of data that is too large to go through.
    constexpr size_t kMostEntries = 10'000;
    std::deque<std::string> waiting{path};
    for (size_t seen = 0; !waiting.empty() && seen < kMostEntries; waiting.pop_front())
      for (const FolderEntry& entry : list_entries(waiting.front()).value_or({})) {
        const std::string file = join_path(waiting.front(), entry.name);
        ++seen;
        if (is_within_any(file, confinement_.grant.read) || is_within_any(file, walls_.write)) continue;
        if (entry.type == S_IFDIR && !is_one_of(entry.name, {".git", "node_modules", "site-packages"}))
          waiting.push_back(file);
        if (!is_secret_file(file) || is_folder(file)) continue;
        plan_.watched.push_back(file);
        cover(join_path(real_path(waiting.front()), entry.name), Kind::mask);
      }
  }

  void add_stand_ins() {
    for (const StandInFile& file : confinement_.stand_ins) {
      const Mount* outer = showing(file.path);
      const bool has_place = !outer || (outer->kind == Kind::read && entry_info(file.path));
      if (has_place && !has(confinement_.grant.read, file.path) && !has(plan_.deliveries, file.path))
        plan_.mounts.push_back({Kind::stand_in, file.path, file.text, false});
      // The mount goes if the file is replaced, as resolv.conf is on joining another network.
      if (has_place && outer) plan_.watched.push_back(file.path);
    }
  }

  void open_host_sockets() {
    for (const std::string& path : confinement_.host_sockets) {
      const auto source = trusted_real_path(path);
      if (!source) continue;
      plan_.watched.push_back(*source);  // a server makes a new one each time it starts
      const auto info = entry_info(*source);
      if (!info || !S_ISSOCK(info->st_mode) || is_shut(*source, {.is_granted = true})) continue;
      for (const std::string& target : {*source, path})
        if (!showing(target)) plan_.mounts.push_back({Kind::read, target, *source, false, true});
      host_sockets_.push_back(*source);
    }
  }

  // Root's files seem to be nobody's here, and ssh refuses to include such a file.
  void adopt_ssh_settings() {
    const std::string folder = "/etc/ssh/ssh_config.d";
    if (!showing(folder) || real_path(folder) != folder) return;
    for (const std::string& name : list_folder(folder).value_or({})) {
      const std::string path = join_path(folder, name);
      const auto info = target_info(path);
      if (auto text = read_file(path); text && info && info->st_mode & S_IROTH)
        plan_.mounts.push_back({Kind::stand_in, path, *std::move(text), false});
    }
  }

  void guard_git_folders() {
    const auto guard_git_of = [this](const std::string& top) {
      const std::string dot_git = join_path(top, ".git");
      if (confinement_.is_repository(top))
        guard(dot_git, is_folder(dot_git) ? Kind::pin : Kind::freeze, true);
    };
    guard_git_of(walls_.workspace);
    std::ranges::for_each(walls_.added, guard_git_of);
  }

  void guard_nearest_match(const PathPattern& pattern, Kind kind, bool yields_to_grant) {
    if (const auto path = pattern.nearest_match()) guard(*path, kind, yields_to_grant);
  }

  void guard(const std::string& path, Kind kind, bool yields_to_grant) {
    const auto overlaps = [&](const std::string& granted) {
      return is_within(path, granted) || (kind != Kind::pin && is_within(granted, path));
    };
    if (yields_to_grant && std::ranges::any_of(confinement_.grant.write, overlaps)) return;
    const Mount* outer = showing(path);
    if (kind != Kind::mask && (!outer || outer->kind != Kind::write)) return;
    if (outer) plan_.watched.push_back(path);
    const auto entry = entry_info(path);
    if (!entry && outer && outer->kind == Kind::write) plan_.absent.push_back(path);
    if (!entry || (kind == Kind::mask && S_ISREG(entry->st_mode) && outer && is_tracked_(path))) return;
    cover(real_path(path), kind);
    if (kind == Kind::freeze && yields_to_grant) reopen_within(path);
  }

  void reopen_within(const std::string& frozen) {
    for (const std::string& folder : walls_.write) {
      if (folder == frozen || !is_within(folder, frozen)) continue;
      plan_.watched.push_back(folder);
      if (is_folder(folder) && real_path(folder) == folder)
        plan_.mounts.push_back({Kind::write, folder, folder});
    }
  }

  void hide(const std::string& real) {
    const auto is_inside = [&real](const std::string& open) { return is_within(open, real); };
    const Grant& grant = confinement_.grant;
    if (real != gatesh_state() &&
        (std::ranges::any_of(grant.read, is_inside) || std::ranges::any_of(grant.write, is_inside) ||
         is_inside(walls_.workspace)))
      return;
    const Mount* outer = showing(real);
    if (outer && is_within(real, walls_.home)) plan_.watched.push_back(real);
    if (outer && outer->kind == Kind::write && !entry_info(real)) {
      plan_.absent.push_back(real);
      plan_.absent_stores.push_back(real);
    }
    cover(real, Kind::mask);
  }

  void add_layer(const SharedCache& cache) {
    const auto info = target_info(cache.source);
    if (!info) plan_.watched.push_back(cache.source);
    // Changing another user's file, even in the layer, would fail.
    if (!info || !S_ISDIR(info->st_mode) || info->st_uid != ::geteuid() || info->st_gid != ::getegid())
      return;
    const std::string source = trusted_real_path(cache.source).value_or("/");
    const auto is_in_the_way = [&cache](const Mount& mount) { return is_within(mount.target, cache.path); };
    const auto is_inside = [&source](const std::string& path) { return is_within(path, source); };
    if (!is_shut(source, {}) && !is_within_any(source, walls_.write) && !showing(cache.path) &&
        std::ranges::none_of(plan_.mounts, is_in_the_way) && std::ranges::none_of(real_hidden_, is_inside) &&
        std::ranges::none_of(walls_.unreadable, is_inside, &PathPattern::anchor))
      plan_.mounts.push_back({Kind::layer, cache.path, source});
  }

  // What lies beside the way to the workspace, and to all else that is shown, is not to seem absent.
  void shut_surroundings() {
    Strings ends = walls_.tool_folders;
    ends.push_back(walls_.home + "/.");
    for (const Mount& mount : plan_.mounts)
      if (!mount.is_granted && !mount.as_other_users) ends.push_back(mount.target);
    std::set<std::string> folders{"/var"};
    for (std::string_view path : ends)
      while (path != "/" && folders.emplace(path = parent_path(path)).second) {
      }
    for (const std::string& folder : folders) {
      if (showing(folder)) continue;
      if (is_within(folder, walls_.home) || is_within(folder, walls_.surroundings))
        plan_.corridors.push_back(folder);
      else if (walls_.replaces_folders && !is_within_any(folder, Strings{"/tmp", "/var/tmp", "/run"}))
        shut_entries_of(folder);
    }
  }

  void shut_entries_of(const std::string& folder) {
    for (const ShutEntry& entry : entries_to_shut(folder)) {
      const auto leads_on = [&entry](const Mount& mount) { return is_within(mount.target, entry.path); };
      // Programs probe these for optional services.
      if (!is_one_of(entry.path, {"/dev", "/proc", "/run", "/sys", "/var/run", "/var/lock"}) &&
          std::ranges::none_of(plan_.mounts, leads_on))
        plan_.mounts.push_back({Kind::shut, entry.path, "", entry.is_folder});
    }
  }

  // Wherever the view shows this real path.
  void cover(const std::string& real, Kind kind) {
    for (size_t i = 0, count = plan_.mounts.size(); i < count; ++i) {
      const Mount& outer = plan_.mounts[i];
      if ((outer.kind != Kind::read && outer.kind != Kind::write) || !is_within(real, outer.source)) continue;
      std::string target = moved(real, outer.source, outer.target);
      if (const auto info = showing(target) == &outer ? entry_info(real) : std::nullopt)
        plan_.mounts.push_back({kind, std::move(target), "", S_ISDIR(info->st_mode)});
    }
  }

  void finish() {
    std::ranges::stable_sort(plan_.mounts, {}, [](const Mount& mount) { return mount.target.size(); });
    Strings masked;
    std::erase_if(plan_.mounts, [&masked](const Mount& mount) {
      if (is_within_any(mount.target, masked)) return true;
      if (mount.kind == Kind::mask) masked.push_back(mount.target);
      return false;
    });
    // Within a granted folder that is mounted, the command writes to the person's own.
    std::erase_if(plan_.deliveries, [this](const std::string& path) {
      const Mount* outer = showing(path);
      return outer && outer->kind == Kind::write;
    });
    plan_.landlock.write = {"/dev", "/proc"};
    plan_.landlock.sockets = {"/dev/shm"};
    for (const std::string& path : host_sockets_)
      if (!is_within_any(path, masked)) plan_.landlock.sockets.push_back(path);
    for (const Mount& mount : plan_.mounts) {
      if (mount.kind != Kind::write || is_within_any(mount.target, masked)) continue;
      plan_.landlock.write.push_back(mount.target);
      // A rule reaches through the mounts below it, where outside programs' sockets may be.
      const auto is_below = [&](const Mount& other) {
        return (other.kind == Kind::read || other.kind == Kind::write) && !is_private_folder(other) &&
               (is_within(other.target, mount.target) ||
                (mount.source == walls_.private_tmp && is_within(other.target, "/tmp")) ||
                (mount.source == walls_.private_tmp && is_within(other.target, "/var/tmp")));
      };
      if (is_private_folder(mount) && std::ranges::none_of(plan_.mounts, is_below))
        plan_.landlock.sockets.push_back(mount.target);
    }
  }

  const Confinement& confinement_;
  const Walls& walls_;
  const TrackedTest& is_tracked_;
  const Strings real_hidden_ = real_paths(walls_.hidden);
  Strings host_sockets_;
  ViewPlan plan_;
};

void find_private_files(const Mount& outer, const std::string& path, int depth, std::vector<Mount>& masks) {
  const auto info = entry_info(path);
  if (!info || S_ISLNK(info->st_mode)) return;
  const bool folder = S_ISDIR(info->st_mode);
  if (!(info->st_mode & (folder ? S_IXOTH : S_IROTH))) {
    masks.push_back({Kind::mask, moved(path, outer.source, outer.target), "", folder});
  } else if (folder && depth > 0) {
    for (const std::string& name : list_folder(path).value_or({}))
      find_private_files(outer, join_path(path, name), depth - 1, masks);
  }
}

}  // namespace

ViewPlan plan_view(const Confinement& confinement, const TrackedTest& is_tracked) {
  return ViewPlanner{confinement, is_tracked}.plan();
}

bool is_usual_device(std::string_view name, const Strings& extra) {
  return is_one_of(name, {"null", "zero", "full", "random", "urandom", "tty"}) ||
         std::ranges::any_of(extra,
                             [name](const std::string& pattern) { return matches_wildcard(pattern, name); });
}

std::vector<Mount> masks_for_private_files(const Mount& system_folder) {
  // Secrets live in /etc. The other folders hold too many files to look at before the first command.
  const int depth = is_within(system_folder.source, "/etc") ? 16 : system_folder.source == "/usr" ? 0 : 2;
  std::vector<Mount> masks;
  find_private_files(system_folder, system_folder.source, depth, masks);
  return masks;
}

}  // namespace gatesh::sandbox
