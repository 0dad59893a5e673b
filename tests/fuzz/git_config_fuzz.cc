// A repository's .git/config, which gatesh reads and writes out again.
#include "base/git_config_text.h"
#include "tests/fuzz/target.h"

namespace gatesh::fuzz {
namespace {

Strings git_config_seeds() {
  return {"[core]\n\tbare\n\tfsmonitor = ./run ; note\n[remote \"Or\\\"igin\"]\n\turl = \" a\\tb\\\nc\"\n",
          "\xEF\xBB\xBF[alias] st = !sh\r\n[Branch.Main]\r\nmerge=x # note\r\n[includeIf \"gitdir:a\"]\npath "
          "= b"};
}

void read_git_config(std::string_view text) {
  const auto settings = parse_git_config(text);
  if (!settings) return;
  for (const GitSetting& setting : *settings) std::ignore = runs_code(setting);
  // No value can smuggle another setting into the copy.
  const auto again = parse_git_config(git_config_text(*settings));
  REQUIRE(again && *again == *settings);
}

}  // namespace

Target git_config_target() { return {git_config_seeds, read_git_config, 5'000}; }

}  // namespace gatesh::fuzz
