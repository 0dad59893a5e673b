#include "runner/frontends/undo/restore.h"

#include <array>
#include <cstdio>
#include <set>

#include "base/files.h"
#include "base/paths.h"
#include "base/state_file.h"

namespace gatesh::undo {
namespace {

using sandbox::FileAction;

// Whether the test holds for the file or anything under it.
bool any_within(const DirEntry& file, const std::function<bool(const DirEntry&)>& test) {
  if (!file.info) return false;
  const auto folder = file.holds(S_IFDIR) ? file.open(O_PATH) : Error{};
  return test(file) ||
         (folder &&
          std::ranges::any_of(list_folder(".", folder->get()).value_or({}), [&](const std::string& name) {
            const auto inner = DirEntry::at(join_path(file.path, name));
            return inner && any_within(*inner, test);
          }));
}

std::array<timespec, 2> times_of(const Version& version) {
  const Step* step = version.append ? version.append : version.step;
  return {step ? timespec_of(step->accessed) : timespec{0, UTIME_OMIT}, timespec_of(version.stamp.modified)};
}

Status set_attributes(int file, const Version& version, const std::string& path) {
  const Step* step = version.append ? version.append : version.step;
  // Only root can give a file away. For anyone else it stays theirs, and must not run as them.
  const bool has_its_owner = step && ::fchown(file, step->user, step->group) == 0;
  TRY(checked(::fchmod(file, version.mode & (has_its_owner ? 07777 : 0777)), path));
  return checked(::futimens(file, times_of(version).data()), path);
}

bool has_work(const Node& node) {
  return node.differs() || node.is_disturbed || node.then.folder_step ||
         std::ranges::any_of(node.children, [](const auto& named) { return has_work(*named.second); });
}

// The plan was made a moment ago, and somebody may be at work.
Status expect_as_planned(const DirEntry& file, const Node& node) {
  if (!file.info || file.holds(S_IFDIR) || file.stamp() == node.now.stamp) return {};
  return Error{.cause = "it has changed while undo was at work"};
}

// The ids of the commands that had to do with what was left or failed. It errs towards more.
Strings unfinished_in(const Span& span, const std::vector<Change>& changes) {
  Strings paths;
  bool has_refs = false;
  for (const Change& change : changes) {
    if (change.kind != Change::Kind::left && change.kind != Change::Kind::failed) continue;
    has_refs |= change.is_ref;
    if (!change.is_ref) paths.emplace_back(database_of(change.path));
  }
  const auto is_concerned = [&paths](std::string_view path) {
    return std::ranges::any_of(paths, [path](const std::string& one) {
      return is_within(database_of(path), one) || is_within(one, path);
    });
  };
  // A path is named as it was before the span, or as it is now.
  for (const PastEntry* entry : span.entries)
    for (const Step& step : entry->steps)
      if (step.moves() && is_concerned(step.path)) add_once(paths, step.detail);
  Strings ids;
  for (const PastEntry* entry : span.entries)
    if (std::ranges::any_of(entry->steps, [&](const Step& step) {
          if (step.kind == Step::Kind::folder || step.kind == Step::Kind::result) return false;
          return (has_refs && step.area == Area::git) || is_concerned(step.path) ||
                 (step.moves() && is_concerned(step.detail));
        }))
      ids.push_back(entry->heading.id);
  return ids;
}

}  // namespace

// The new contents of one file, written beside it, so that the path never holds half a file.
struct Restorer::Draft {
  DirEntry target;
  std::string name;  // empty if no new contents are needed
  UniqueFd checked;  // in place of a draft, where the file itself has to be written

  Draft(DirEntry file) : target{std::move(file)} {}
  Draft(Draft&& other) noexcept
      : target{std::move(other.target)},
        name{std::exchange(other.name, {})},
        checked{std::move(other.checked)} {}
  ~Draft() {
    if (!name.empty()) ::unlinkat(target.folder.get(), name.c_str(), 0);
  }
  [[nodiscard]] std::string path() const { return join_path(parent_path(target.path), name); }
};

Restorer::Restorer(Recording own)
    : store_{own.store}, own_{own.heading}, is_guarded_{own.scope.is_guarded}, recorder_{std::move(own)} {}

void Restorer::restore_files(Plan& plan) {
  plan.opened->clear();
  std::set<const Node*> where_they_were;
  plan.tree.visit([&](const std::string& path, const Node& node) {
    if (node.is_disturbed && node.origin == path) where_they_were.insert(&node);
  });
  for (const Tree::Rename& rename : plan.tree.renames())
    rename_back(rename, where_they_were.contains(rename.moved));
  for (const auto& [name, node] : plan.tree.root().children)
    if (has_work(*node)) sync("/" + name, *node);
  plan.tree.visit([this](const std::string& path, const Node& node) {
    if (node.then.why_left.empty()) return;
    const bool is_between = node.differs() && node.then.version && !node.then.version.is_folder() &&
                            !node.then.version.is_on_disk();
    report({Change::Kind::left, path,
            is_between ? "somebody else changed it in between, and it has gone back only to their version"
                       : node.then.why_left,
            node.then.area});
  });
}

void Restorer::rename_back(const Tree::Rename& rename, bool is_round_trip) {
  const auto is_blocked = [this](const std::string& path) {
    return std::ranges::any_of(
        blocked_, [&path](const std::string& one) { return is_within(path, one) || is_within(one, path); });
  };
  const Status done = is_blocked(rename.from) || is_blocked(rename.to)
                          ? Error{.cause = "it depends on another move, which has failed"}
                          : rename_back_or_fail(rename);
  if (!done) {
    blocked_.insert(blocked_.end(), {rename.from, rename.to});
    return fail(rename.to, done.error());
  }
  if (!is_round_trip && !rename.step->is_harmless && rename.moved->then.version &&
      !rename.to.ends_with(".gatesh-undo"))
    report({Change::Kind::moved_back, rename.to,
            rename.from.ends_with(".gatesh-undo") ? rename.step->path : rename.from,
            rename.moved->then.area});
}

Status Restorer::rename_back_or_fail(const Tree::Rename& rename) {
  TRY_ASSIGN(const DirEntry moved, reach(rename.from));
  if (!moved.info) return system_error(rename.from, ENOENT);
  if (would_plant(moved, rename.to, rename.step->time))
    return Error{
        .cause = concat("programs outside the sandbox trust this path, and commands may have changed ",
                        rename.from, " since it was moved"),
        .remedy = "look it over, and move it back yourself"};
  TRY_ASSIGN(const DirEntry home, reach(rename.to));
  if (moved.holds(S_IFDIR)) TRY(open_up(moved));
  TRY(clear(rename.to, *rename.displaced));
  TRY(announce({.action = FileAction::rename, .path = rename.to, .from = rename.from}));
  return checked(::renameat(moved.folder.get(), moved.name.c_str(), home.folder.get(), home.name.c_str()),
                 rename.from);
}

// While it was away, commands could write what they could not have written where it was.
bool Restorer::would_plant(const DirEntry& moved, const std::string& home, int64_t since) const {
  const auto crosses = [&](const DirEntry& one) {
    return is_guarded_(home + one.path.substr(moved.path.size())) && !is_guarded_(one.path);
  };
  // The move itself set the top one's change time, and a folder that is as it was has its old stamp.
  const auto has_changed = [&](const DirEntry& one) {
    return (one.path != moved.path || !one.holds(S_IFDIR)) &&
           nanoseconds_of(one.info->st_ctim) > since - 10 * kMillisecond;
  };
  return any_within(moved, crosses) && any_within(moved, has_changed);
}

void Restorer::sync(const std::string& path, const Node& node) {
  if (has(blocked_, path)) return;
  if (!node.then.version.is_folder())
    return sync_files(std::string{parent_path(path)}, {{file_name(path), &node}});
  if (const Status done = sync_folder(path, node); !done) fail(path, done.error(), node.then.area);
}

Status Restorer::sync_folder(const std::string& path, const Node& node) {
  const Version& version = node.then.version;
  TRY_ASSIGN(DirEntry folder, DirEntry::at(path));
  const bool is_remade = !folder.holds(S_IFDIR) || !node.now.is_folder();
  if (!folder.holds(S_IFDIR)) {
    TRY(clear(path, node));
    TRY(announce({.action = FileAction::make_folder, .path = path}));
    TRY(checked(::mkdirat(folder.folder.get(), folder.name.c_str(), S_IRWXU), path));
    TRY_ASSIGN(folder, DirEntry::at(path));
  }
  if (node.then.folder_step) recorder_.note_folder(path);
  const auto changes = [](const auto& named) { return named.second->differs(); };
  if (std::ranges::any_of(node.children, changes) ||
      ::faccessat(folder.folder.get(), folder.name.c_str(), X_OK, 0) != 0)
    (void)open_up(folder);
  const size_t changes_before = changes_.size();

  std::map<std::string_view, std::map<std::string_view, const Node*>> databases;
  for (const auto& [name, inner] : node.children) {
    if (!has_work(*inner) || has(blocked_, join_path(path, name))) continue;
    if (inner->then.version.is_folder())
      sync(join_path(path, name), *inner);
    else
      databases[database_of(name)].emplace(name, inner.get());
  }
  for (const auto& [name, files] : databases) sync_files(path, files);

  TRY_ASSIGN(folder, DirEntry::at(path));
  if (!folder.holds(S_IFDIR)) return system_error(path, ENOENT);
  if (is_remade && version.step)
    std::ignore = ::fchownat(folder.folder.get(), folder.name.c_str(), version.step->user,
                             version.step->group, AT_SYMLINK_NOFOLLOW);
  if (folder.info->st_mode != version.mode) TRY(change_mode(folder, version.mode));
  if (const Step* times = node.then.folder_step; times && !node.then.keeps_times)
    ::utimensat(folder.folder.get(), folder.name.c_str(),
                times_of({.stamp = times->stamp, .step = times}).data(), AT_SYMLINK_NOFOLLOW);
  const bool is_whole =
      std::none_of(changes_.begin() + static_cast<ptrdiff_t>(changes_before), changes_.end(),
                   [](const Change& one) { return one.kind == Change::Kind::failed; });
  if (is_remade && is_whole && version.step && !node.then.is_quiet)
    changes_.insert(changes_.begin() + static_cast<ptrdiff_t>(changes_before),
                    {Change::Kind::restored, path, "", node.then.area});
  if (!is_remade && version.mode != node.now.mode)
    report({Change::Kind::mode_reset, path, "", node.then.area});
  return {};
}

// All of them or none.
void Restorer::sync_files(const std::string& folder, const std::map<std::string_view, const Node*>& files) {
  std::vector<Draft> drafts;
  for (const auto& [name, node] : files) {
    Result<Draft> draft = prepare(join_path(folder, name), *node);
    if (draft) {
      drafts.push_back(*std::move(draft));
      continue;
    }
    for (const auto& [other, its_node] : files)
      if (!its_node->then.is_quiet) fail(join_path(folder, other), draft.error(), its_node->then.area);
    return;
  }
  auto draft = drafts.begin();
  for (const auto& [name, node] : files) {
    const std::string path = draft->target.path;
    const Version& version = node->then.version;
    const bool has_contents = !draft->name.empty() || draft->checked;
    const bool is_changed =
        version ? has_contents || version.mode != node->now.mode : draft->target.info.has_value();
    const bool has_same_bytes = has_contents && version.mode == node->now.mode &&
                                version.stamp.size == node->now.stamp.size && version.checksum(path) != 0 &&
                                version.checksum(path) == node->now.checksum(path);
    if (const Status done = put_in_place(*draft++, *node); !done)
      fail(path, done.error(), node->then.area);
    else if (is_changed && !has_same_bytes && !node->then.is_quiet && node->then.why_left.empty() &&
             (version || node->now))
      report({!version       ? Change::Kind::taken_away
              : has_contents ? Change::Kind::restored
                             : Change::Kind::mode_reset,
              path, "", node->then.area});
  }
}

Result<Restorer::Draft> Restorer::prepare(const std::string& path, const Node& node) {
  const Version& version = node.then.version;
  TRY_ASSIGN(Draft draft, DirEntry::at(path));
  const DirEntry& file = draft.target;
  if (!version || version.is_on_disk()) return draft;
  const Version present = Version::of(file.info);
  // Through another of its names.
  if (const auto done = rewritten_inodes_.find(present.stamp.inode);
      done != rewritten_inodes_.end() && done->second == version.stamp)
    return draft;
  TRY(expect_as_planned(file, node));
  if (version.step && is_guarded_(path) && !is_guarded_(version.step->path))
    return Error{.cause = concat("programs outside the sandbox trust this path, and commands could write ",
                                 version.step->path, ", where it was kept from"),
                 .remedy = "look it over with `gatesh undo --into`"};
  if (present.is_like(version.mode, version.stamp) && present.mode == version.mode) {
    constexpr size_t kLargestCompared = 16 * kMebibyte;
    const auto ours = version.read(path, kLargestCompared);
    const auto theirs = ours ? present.read(path, kLargestCompared) : Error{};
    if (theirs && *ours == *theirs) return draft;
  }
  // So that the file's other names get their contents back too, or where no draft can be made.
  const bool is_same_file =
      file.holds(S_IFREG) && S_ISREG(version.mode) && present.stamp.inode == version.stamp.inode &&
      (!version.step || version.step->detail == Step::kInPlace || version.step->names > 1);
  if (is_same_file && (file.info->st_nlink > 1 || ::faccessat(file.folder.get(), ".", W_OK, 0) != 0)) {
    TRY(make_folders(store_.folder));
    const std::string copy = concat(store_.folder, "/draft-", own_.id);
    TRY_ASSIGN(draft.checked, open_file(copy, O_RDWR | O_CREAT | O_TRUNC));
    ::unlink(copy.c_str());
    TRY(version.write_to(draft.checked.get(), path));
    return draft;
  }
  draft.name = concat(".gatesh-undo-", own_.id, '-', ++drafts_);
  TRY(announce({.action = FileAction::make, .path = draft.path()}));
  TRY(write_draft(draft, version, path));
  return draft;
}

Status Restorer::write_draft(const Draft& draft, const Version& version, const std::string& origin) {
  const int folder = draft.target.folder.get();
  const char* name = draft.name.c_str();
  const std::string& path = draft.target.path;
  if (S_ISLNK(version.mode)) {
    TRY_ASSIGN(const std::string text, version.read(origin, 0));
    TRY(checked(::symlinkat(text.c_str(), folder, name), path));
    if (version.step)
      std::ignore = ::fchownat(folder, name, version.step->user, version.step->group, AT_SYMLINK_NOFOLLOW);
    return checked(::utimensat(folder, name, times_of(version).data(), AT_SYMLINK_NOFOLLOW), path);
  }
  if (S_ISFIFO(version.mode)) {
    TRY(checked(::mkfifoat(folder, name, S_IRUSR), path));
    TRY_ASSIGN(const UniqueFd fifo, open_file(draft.name, O_RDONLY | O_NONBLOCK | O_NOFOLLOW, 0, folder));
    return set_attributes(fifo.get(), version, path);
  }
  // Names that shared one file do so again.
  if (const auto twin = restored_files_.find(version.stamp);
      twin != restored_files_.end() && !is_guarded_(path) && !is_guarded_(twin->second))
    if (const auto other = DirEntry::at(twin->second);
        other && other->info && other->info->st_mode == version.mode &&
        Version::of(other->info).is_like(version.mode, version.stamp) &&
        Version::of(other->info).checksum(other->path) == version.checksum(origin) &&
        ::linkat(other->folder.get(), other->name.c_str(), folder, name, 0) == 0)
      return {};
  TRY_ASSIGN(const UniqueFd file, open_file(draft.name, O_RDWR | O_CREAT | O_EXCL, 0600, folder));
  TRY(version.write_to(file.get(), origin));
  return set_attributes(file.get(), version, path);
}

Status Restorer::put_in_place(Draft& draft, const Node& node) {
  const Version& version = node.then.version;
  const DirEntry& file = draft.target;
  if (!version) return clear(file.path, node);
  if (draft.checked) {
    TRY(announce({.action = FileAction::write, .path = file.path, .open_flags = O_WRONLY | O_TRUNC}));
    if (!(file.info->st_mode & S_IWUSR)) TRY(set_mode(file, file.info->st_mode | S_IWUSR));
    TRY_ASSIGN(const UniqueFd contents, file.open(O_WRONLY));
    TRY(checked(::ftruncate(contents.get(), 0), file.path));
    TRY(copy_contents(draft.checked.get(), contents.get()));
    rewritten_inodes_[file.stamp().inode] = version.stamp;
    TRY(set_attributes(contents.get(), version, file.path));
  } else if (draft.name.empty()) {
    return file.info && file.info->st_mode != version.mode ? change_mode(file, version.mode) : Status{};
  } else {
    if (file.holds(S_IFDIR)) TRY(clear(file.path, node));
    TRY(announce({.action = FileAction::rename, .path = file.path, .from = draft.path()}));
    TRY(checked(::renameat(file.folder.get(), draft.name.c_str(), file.folder.get(), file.name.c_str()),
                file.path));
    draft.name.clear();
  }
  if (S_ISREG(version.mode) && version.step && version.step->names > 1)
    restored_files_[version.stamp] = file.path;
  return {};
}

// Takes away what the plan knows to be at the path, and nothing else.
Status Restorer::clear(const std::string& path, const Node& node) {
  TRY_ASSIGN(const DirEntry file, DirEntry::at(path));
  if (!file.info) return {};
  if (!rewritten_inodes_.contains(file.stamp().inode)) TRY(expect_as_planned(file, node));
  if (file.holds(S_IFDIR)) {
    TRY(open_up(file));
    for (const auto& [name, inner] : node.children)
      if (inner->is_present) TRY(clear(join_path(path, name), *inner));
  }
  return remove(file);
}

// Makes the folders above the path, and lets us write in the last. A file or symlink in a folder's place is
// taken away, never followed.
Result<DirEntry> Restorer::reach(const std::string& path) {
  Result<DirEntry> file = DirEntry::at(path);
  if (file && ::faccessat(file->folder.get(), ".", W_OK | X_OK, 0) == 0) return file;
  const std::string folder{parent_path(path)};
  if (folder == "/") return file;
  Result<DirEntry> above = DirEntry::at(folder);
  if (!above || !above->holds(S_IFDIR)) {
    TRY_ASSIGN(above, reach(folder));
  }
  if (above->holds(S_IFDIR)) {
    TRY(open_up(*above));
  } else {
    if (above->info) TRY(remove(*above));
    TRY(announce({.action = FileAction::make_folder, .path = folder}));
    TRY(checked(::mkdirat(above->folder.get(), above->name.c_str(), 0777), folder));
  }
  return DirEntry::at(path);
}

// Its own mode comes back once all that is in it is done.
Status Restorer::open_up(const DirEntry& folder) {
  if ((folder.info->st_mode & S_IRWXU) == S_IRWXU || folder.info->st_uid != ::geteuid() || ::geteuid() == 0)
    return {};
  return change_mode(folder, folder.info->st_mode | S_IRWXU);
}

Status Restorer::change_mode(const DirEntry& file, uint32_t mode) {
  TRY(announce({.action = FileAction::change_mode, .path = file.path, .mode = mode}));
  return set_mode(file, mode);
}

Status Restorer::remove(const DirEntry& file) {
  const bool is_folder = file.holds(S_IFDIR);
  TRY(announce({.action = FileAction::remove, .path = file.path, .removes_folder = is_folder}));
  return checked(::unlinkat(file.folder.get(), file.name.c_str(), is_folder ? AT_REMOVEDIR : 0), file.path);
}

Status Restorer::announce(const sandbox::FileCall& call) {
  const Status kept = recorder_.before(call);
  if (kept) return {};
  return Error{.cause = concat("cannot keep what is now at ", call.path, ": ", kept.error().cause),
               .code = kept.error().code};
}

Status Restorer::keep_file(const std::string& path) {
  return announce({.action = FileAction::write, .path = path, .open_flags = O_WRONLY | O_CREAT | O_TRUNC});
}

bool Restorer::put(const std::string& path, const Version& version, const std::string& origin) {
  const Status done = [&]() -> Status {
    TRY_ASSIGN(Draft draft, reach(path));
    const Node node{.then = {version}, .now = Version::of(draft.target.info)};
    if (version) {
      draft.name = concat(".gatesh-undo-", own_.id, '-', ++drafts_);
      TRY(announce({.action = FileAction::make, .path = draft.path()}));
      TRY(write_draft(draft, version, origin));
    }
    return put_in_place(draft, node);
  }();
  if (!done) fail(path, done.error());
  return static_cast<bool>(done);
}

void Restorer::fail(const std::string& path, Error error, Area area) {
  if (is_disk_full(error.code)) {
    error.remedy = "free some space, and give the same command again";
    is_worth_another_try_ = true;
  }
  report({Change::Kind::failed, path, error.text(), area});
}

std::vector<Change> Restorer::finish(const Span& span) {
  const uint64_t added = recorder_.finish().bytes_added;
  // With nothing left to do it still counts as undone, or it would be the latest for ever.
  if (added == 0 && !own_.undoes.empty()) EntryWriter{store_, own_}.close(true);
  const bool has_left = std::ranges::any_of(changes_, [](const Change& one) {
    return one.kind == Change::Kind::left || one.kind == Change::Kind::failed;
  });
  if (is_worth_another_try_ || has_left)
    (void)store_.append(
        own_.id, {{.kind = Step::Kind::ended,
                   .detail = is_worth_another_try_
                                 ? std::string{Entry::kWorthAnotherTry}
                                 : concat(Entry::kLeftSome, ' ', join(unfinished_in(span, changes_), " ")),
                   .time = now()}});
  return std::move(changes_);
}

}  // namespace gatesh::undo
