#include "runner/frontends/clients/throwaway_home.h"

#include <cstdlib>

#include "base/files.h"
#include "base/paths.h"

namespace gatesh::clients {

ThrowawayHome::~ThrowawayHome() {
  if (path_.empty()) return;
  std::ignore = run(installation_.program, {"stop"});
  std::ignore = remove_tree(path_);
}

Status ThrowawayHome::make_in(const std::string& parent) {
  TRY(make_folders(parent));
  std::string made = parent + "/gatesh-self-test-XXXXXX";
  if (!::mkdtemp(made.data())) return system_error(made);
  path_ = real_path(made);
  environment = {{"HOME=" + path_, "PATH=/usr/bin:/bin", "CLAUDE_CODE_SHELL=" + installation_.shell}};
  // A repository, so that none above it is taken for the workspace.
  for (const char* name : {"/.git/objects", "/.git/refs"}) TRY(make_folders(workspace() + name));
  return replace_file(workspace() + "/.git/HEAD", "ref: refs/heads/main\n");
}

Result<HelperOutput> ThrowawayHome::run(const std::string& program, Strings arguments,
                                        std::string input) const {
  return run_helper({.program = program,
                     .arguments = std::move(arguments),
                     .environment = environment,
                     .folder = workspace(),
                     .input = std::move(input),
                     .time_limit = std::chrono::seconds{30}});
}

}  // namespace gatesh::clients
