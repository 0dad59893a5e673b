// Commands have a /tmp of their own, and a client's tools see the machine's. So that a path means one file to
// both, each file that a tool touches there has a copy on the machine's side while the conversation lasts.
// Nothing that another program put there is changed, and no symlink is followed on either side.
#pragma once

#include <sys/stat.h>

#include <string>

#include "runner/settings/context.h"

namespace gatesh::clients {

// Paths are clean, and resolved as a command would resolve them.
class TemporaryFiles {
 public:
  explicit TemporaryFiles(const Context& context) : context_{context} {}

  [[nodiscard]] bool covers(const std::string& path) const;
  // Whether it is in the folder that stands for /tmp where there are no namespaces, which both sides see.
  [[nodiscard]] bool is_redirected(const std::string& path) const;
  // Whether the path, or a folder above it, is another program's on the machine's side.
  [[nodiscard]] bool is_foreign(const std::string& path) const;

  // Makes the machine's side what commands see: the same bytes, or no file.
  Status show_to_tool(const std::string& path, bool may_change) const;
  // The other way round.
  Status show_to_commands(const std::string& path) const;

  // Removes this conversation's copies.
  void clear() const;

 private:
  [[nodiscard]] std::string claims_folder() const;
  [[nodiscard]] std::string claim_file(std::string_view path) const;
  [[nodiscard]] bool is_ours(const std::string& path, const struct stat& info) const;
  Status claim(const std::string& path, std::string_view stamp) const;
  Status make_folder(const std::string& path) const;

  const Context& context_;
};

}  // namespace gatesh::clients
