// Granted paths that do not exist yet, in the tier without namespaces. A Landlock rule needs a file to hold
// on to, and stays with it through a rename. So an empty file and an empty folder wait beside each such path,
// and whichever the command tries to make is moved into place.
#pragma once

#include <string>

#include "base/result.h"

namespace gatesh::sandbox {

class StagedPath {
 public:
  // Makes the folders above it.
  static Result<StagedPath> prepare(const std::string& granted);
  StagedPath(StagedPath&& other) noexcept;
  StagedPath& operator=(StagedPath&&) = delete;
  ~StagedPath() { clear(); }

  [[nodiscard]] const std::string& granted() const { return granted_; }
  [[nodiscard]] std::string waiting(bool is_folder) const {
    return folder_ + (is_folder ? "/folder" : "/file");
  }

  // Replaces nothing.
  Status put_at(const std::string& path, bool is_folder, mode_t mode) const;
  // Removes what still waits.
  void clear() const;

 private:
  StagedPath(std::string granted, std::string folder)
      : granted_{std::move(granted)}, folder_{std::move(folder)} {}

  std::string granted_;
  std::string folder_;
};

}  // namespace gatesh::sandbox
