// Which versions of files one conversation wrote, and from what. Versions are known by their stamps, so a
// file is followed through renames, and one that somebody else has changed since is simply not found.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/authorship.h"
#include "sandbox/undo/store.h"

namespace gatesh::undo {

struct Revision {
  Stamp before;  // none for a new file
  Stamp after;
  // Where the store has the version before, if `entry` is not empty.
  std::string entry;
  uint64_t step = 0;
  // git may be bringing back somebody's stashed work, so what it writes is not taken for new.
  bool is_by_git = false;
};

Status log_revisions(const Store& store, std::string_view conversation,
                     const std::vector<Revision>& revisions);

class AuthorshipLog {
 public:
  AuthorshipLog(Store store, std::string_view conversation);

  // False once a command has added to the file.
  [[nodiscard]] bool is_current() const;
  [[nodiscard]] Authorship authorship_of(const std::string& path) const;
  // Whether the version grew from nothing in this conversation.
  [[nodiscard]] bool made(const Stamp& version) const { return trace(version, -1).is_made; }
  // See Authorship. `copy` is a file with the version's contents, if there is one.
  [[nodiscard]] Strings earlier_versions_of(const Stamp& version, const std::string& copy) const;

 private:
  // `file` has the version's contents, or is -1.
  [[nodiscard]] Authorship trace(Stamp version, int file) const;
  [[nodiscard]] const Revision* last_to_replace(int file, const Revision* before) const;

  Store store_;
  std::string path_;
  Stamp stamp_;
  std::vector<Revision> revisions_;
  std::map<Stamp, size_t> by_result_;
};

}  // namespace gatesh::undo
