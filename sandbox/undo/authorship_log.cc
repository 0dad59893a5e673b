#include "sandbox/undo/authorship_log.h"

#include "base/files.h"
#include "sandbox/undo/contents.h"
#include "sandbox/undo/fields.h"

namespace gatesh::undo {
namespace {

// Some 50,000 revisions. Past it the older half is forgotten, and the gate asks about those files again.
constexpr size_t kLargestAuthorshipLog = 4 * kMebibyte;

}  // namespace

Status log_revisions(const Store& store, std::string_view conversation,
                     const std::vector<Revision>& revisions) {
  if (revisions.empty()) return {};
  // Ends a line that a full disk may have torn.
  std::string text = "\n";
  for (const auto& [before, after, entry, step, is_by_git] : revisions)
    text += line_of(before.inode, before.size, before.modified, after.inode, after.size, after.modified,
                    entry, step, is_by_git ? "git" : "own");
  return append_to_bounded_log(store.authorship_path(conversation), std::move(text), kLargestAuthorshipLog);
}

AuthorshipLog::AuthorshipLog(Store store, std::string_view conversation)
    : store_{std::move(store)},
      path_{store_.authorship_path(conversation)},
      stamp_{Stamp::of(entry_info(path_))} {
  const std::string text = read_file(path_).value_or("");
  for (const std::string_view line : split(text, '\n')) {
    Revision revision;
    auto& [before, after, entry, step, is_by_git] = revision;
    std::string writer;
    if (!read_line(line, before.inode, before.size, before.modified, after.inode, after.size, after.modified,
                   entry, step, writer) ||
        !is_one_of(writer, {"git", "own"}))
      continue;
    is_by_git = writer == "git";
    by_result_.try_emplace(after, revisions_.size());
    revisions_.push_back(std::move(revision));
  }
}

bool AuthorshipLog::is_current() const { return Stamp::of(entry_info(path_)) == stamp_; }

Authorship AuthorshipLog::authorship_of(const std::string& path) const {
  const auto file = DirEntry::at(path);
  if (!file || !file->holds(S_IFREG) || !by_result_.contains(file->stamp())) return {};
  return trace(file->stamp(), file->open(O_RDONLY).value_or({}).get());
}

Strings AuthorshipLog::earlier_versions_of(const Stamp& version, const std::string& copy) const {
  if (!by_result_.contains(version)) return {};
  return trace(version, open_kept(copy).value_or({}).get()).earlier_versions;
}

Authorship AuthorshipLog::trace(Stamp version, int file) const {
  Authorship authorship;
  UniqueFd earlier;
  for (size_t limit = revisions_.size();;) {
    const auto found = by_result_.find(version);
    if (found == by_result_.end() || found->second >= limit) return authorship;
    const Revision* revision = &revisions_[found->second];
    // `git stash` and `git stash pop` give back bytes that the store has seen go.
    if (revision->is_by_git) revision = last_to_replace(file, revision);
    if (!revision) return authorship;
    authorship.is_made = revision->before.size == 0;
    if (authorship.is_made) return authorship;
    earlier = UniqueFd{};
    if (!revision->entry.empty()) {
      authorship.earlier_versions.push_back(store_.contents_path(revision->entry, revision->step));
      earlier = open_kept(store_.contents_path(revision->entry, revision->step)).value_or({});
    }
    file = earlier.get();
    version = revision->before;
    limit = revision - revisions_.data();
  }
}

const Revision* AuthorshipLog::last_to_replace(int file, const Revision* before) const {
  const uint64_t size = before->after.size;
  for (size_t count = before - revisions_.data() + 1; file >= 0 && count > 0; --count) {
    const Revision* revision = &revisions_[count - 1];
    if (revision->before.size != size || revision->entry.empty() || !revision->is_by_git) continue;
    const auto kept = open_kept(store_.contents_path(revision->entry, revision->step));
    if (kept && have_same_contents(file, kept->get())) return revision;
  }
  return nullptr;
}

}  // namespace gatesh::undo
