// A home folder with a project in it, for trying an installation out. It goes, and its sandbox with it.
#pragma once

#include <string>

#include "base/process.h"
#include "runner/frontends/clients/client.h"

namespace gatesh::clients {

class ThrowawayHome {
 public:
  explicit ThrowawayHome(const Installation& installation) : installation_{installation} {}
  ThrowawayHome(const ThrowawayHome&) = delete;
  ThrowawayHome& operator=(const ThrowawayHome&) = delete;
  ~ThrowawayHome();

  Status make_in(const std::string& parent);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::string workspace() const { return path_ + "/project"; }

  // In the project, with `environment` alone.
  Result<HelperOutput> run(const std::string& program, Strings arguments, std::string input = "") const;

  Environment environment;

 private:
  const Installation& installation_;
  std::string path_;
};

}  // namespace gatesh::clients
