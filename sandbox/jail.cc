#include "sandbox/jail.h"

#include <sched.h>
#include <sys/mount.h>
#include <unistd.h>

#include <algorithm>

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/kernel/capabilities.h"
#include "sandbox/kernel/filter.h"
#include "sandbox/kernel/landlock.h"
#include "sandbox/kernel/mounts.h"
#include "sandbox/kernel/namespaces.h"

namespace gatesh::sandbox {
namespace {

// Disks, terminals, and services' secrets.
constexpr const char* kAlwaysHidden[] = {"/dev", "/run", "/sys"};
constexpr const char* kNowhere = "/dev/null";
constexpr const char* kRandomBytes = "/dev/urandom";

std::vector<FolderEntry> entries_of(const std::string& folder) { return list_entries(folder).value_or({}); }

ino_t inode_at(const std::string& path) { return target_info(path).value_or<struct stat>({}).st_ino; }

// Zero if it is so recent that another change could get the same time.
timespec last_change_of(const std::string& folder) {
  constexpr int64_t kClockTick = 20'000'000;
  const timespec changed = entry_info(folder).value_or<struct stat>({}).st_ctim;
  timespec now{};
  ::clock_gettime(CLOCK_REALTIME, &now);
  const int64_t age = (now.tv_sec - changed.tv_sec) * 1'000'000'000 + now.tv_nsec - changed.tv_nsec;
  return age > kClockTick ? changed : timespec{};
}

// As the kernel will meet them, each once, with a folder just before what is in it.
Strings real_outermost(Strings paths) {
  std::map<std::string, std::string, std::less<>> real_folders;
  for (size_t index = 0, count = paths.size(); index < count; ++index) {
    const auto [folder, is_new] = real_folders.try_emplace(std::string{parent_path(paths[index])});
    if (is_new) folder->second = real_path(folder->first);
    paths[index] = join_path(folder->second, file_name(paths[index]));
    if (read_link(paths[index])) paths.push_back(real_path(paths[index]));
    // Managers of dotfiles leave links in such folders.
    const std::string path = paths[index];
    for (const FolderEntry& entry : has(kAlwaysHidden, path) ? std::vector<FolderEntry>{} : entries_of(path))
      if (std::string target = entry.type == S_IFLNK ? real_path(join_path(path, entry.name)) : "";
          S_ISREG(entry_info(target).value_or<struct stat>({}).st_mode) && !is_within(target, "/usr"))
        paths.push_back(std::move(target));
  }
  for (std::string& path : paths) path += '/';
  std::ranges::sort(paths);
  Strings outermost;
  for (std::string& path : paths) {
    path.pop_back();
    if (outermost.empty() || !is_within(path, outermost.back())) outermost.push_back(std::move(path));
  }
  return outermost;
}

}  // namespace

Result<ReadOnlyJail> ReadOnlyJail::prepare(const Strings& hidden, const Strings& kept, int program) {
  ReadOnlyJail jail;
  Strings all{std::begin(kAlwaysHidden), std::end(kAlwaysHidden)};
  all.insert(all.end(), hidden.begin(), hidden.end());
  jail.hidden_ = real_outermost(std::move(all));
  for (const std::string& path : kept) jail.kept_.emplace_back(path, inode_at(path));
  if (landlock_version() > 0) {
    TRY_ASSIGN(jail.ruleset_, make_read_only_ruleset(kNowhere));
    TRY(allow_reading(jail.ruleset_.get(), program));
    for (const Strings& paths : {kept, Strings{kRandomBytes}})
      for (const std::string& path : paths)
        if (const auto place = open_file(path, O_PATH)) TRY(allow_reading(jail.ruleset_.get(), place->get()));
  }
  TRY(jail.open_around("/", jail.hidden_));
  return jail;
}

Status ReadOnlyJail::open_around(const std::string& folder, std::span<const std::string> hidden) {
  Split split{.path = folder, .changed = last_change_of(folder)};
  while (!hidden.empty()) {
    const std::string_view below = relative_to(hidden.front(), folder);
    const std::string name{below.substr(0, below.find('/'))};
    const std::string path = join_path(folder, name);
    const auto is_beneath = [&path](const std::string& one) { return is_within(one, path); };
    const auto count = std::ranges::find_if_not(hidden, is_beneath) - hidden.begin();
    split.marked[name] = name == below;
    if (name != below && is_folder(path)) TRY(open_around(path, hidden.first(count)));
    hidden = hidden.subspan(count);
  }

  const UniqueFd above = open_file(folder, O_PATH | O_DIRECTORY).value_or({});
  for (FolderEntry& entry : entries_of(folder)) {
    const auto mark = split.marked.find(entry.name);
    const bool is_marked = mark != split.marked.end();
    // A link is checked where it leads.
    if (ruleset_ && !is_marked && entry.type != S_IFLNK)
      if (const UniqueFd place{::openat(above.get(), entry.name.c_str(), O_PATH | O_NOFOLLOW | O_CLOEXEC)})
        TRY(allow_reading(ruleset_.get(), place.get()));
    if (!is_marked || !mark->second || entry.type == S_IFLNK || !ruleset_)
      split.entries.emplace(std::move(entry.name), entry.inode);
  }
  splits_.push_back(std::move(split));
  return {};
}

bool ReadOnlyJail::is_current() {
  return std::ranges::all_of(kept_, [](const auto& kept) { return inode_at(kept.first) == kept.second; }) &&
         std::ranges::all_of(splits_, [this](Split& split) { return is_current(split); });
}

// Rules and mounts hold on to inodes. Entries that have gone do no harm, and with Landlock neither does a new
// hidden file, unless it is an open one under a new name.
bool ReadOnlyJail::is_current(Split& split) const {
  const timespec changed = last_change_of(split.path);
  if (changed.tv_sec != 0 && changed.tv_sec == split.changed.tv_sec &&
      changed.tv_nsec == split.changed.tv_nsec)
    return true;
  for (const FolderEntry& entry : entries_of(split.path)) {
    const auto known = split.entries.find(entry.name);
    if (known != split.entries.end() && known->second == entry.inode) continue;
    const auto mark = split.marked.find(entry.name);
    if (mark == split.marked.end() && (entry.type == S_IFLNK || !ruleset_)) continue;
    const auto is_same_file = [&entry](const auto& other) { return other.second == entry.inode; };
    if (mark == split.marked.end() || !mark->second || entry.type == S_IFLNK || !ruleset_ ||
        std::ranges::any_of(split.entries, is_same_file))
      return false;
  }
  split.changed = changed;
  return true;
}

Status ReadOnlyJail::cover_hidden() const {
  TRY(enter_own_user_namespace());
  TRY(checked(::unshare(CLONE_NEWNS), "unshare"));
  TRY(checked(::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr), "mount"));
  std::vector<std::pair<std::string, UniqueFd>> trees;
  Strings kept{kNowhere, kRandomBytes};
  for (const auto& [path, inode] : kept_) kept.push_back(real_path(path));
  for (const std::string& path : kept)
    if (auto tree = is_within_any(path, hidden_) ? copy_tree_as_is(AT_FDCWD, path) : Error{})
      trees.emplace_back(path, *std::move(tree));

  for (const std::string& path : hidden_) {
    const auto info = entry_info(path);
    if (!info || S_ISLNK(info->st_mode) || S_ISDIR(info->st_mode)) continue;
    TRY(checked(::mount(kNowhere, path.c_str(), nullptr, MS_BIND, nullptr), path));
  }
  for (const std::string& path : hidden_)
    if (const auto info = entry_info(path); info && S_ISDIR(info->st_mode))
      TRY(checked(::mount("tmpfs", path.c_str(), "tmpfs", 0, "mode=0111"), path));
  TRY_ASSIGN(const UniqueFd root, open_file("/", O_PATH));
  for (const auto& [path, tree] : trees) TRY(attach_within(root.get(), path, tree.get()));
  return make_read_only(root.get(), Depth::all_below);
}

Status ReadOnlyJail::enter() const {
  if (!ruleset_) TRY(cover_hidden());
  TRY(drop_capabilities(::geteuid() == 0 && ruleset_ ? KeptCapabilities::over_other_users_files
                                                     : KeptCapabilities::none));
  if (ruleset_) TRY(enforce_ruleset(ruleset_.get()));
  return load_jail_filter();
}

}  // namespace gatesh::sandbox
