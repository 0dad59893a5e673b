#include "tests/fuzz/world.h"

#include <sys/prctl.h>

#include "base/files.h"
#include "base/installation.h"
#include "base/paths.h"
#include "runner/frontends/shell/load_context.h"
#include "sandbox/kernel/landlock.h"
#include "tests/fuzz/target.h"

namespace gatesh::fuzz {
namespace {

constexpr const char* kWorldFiles = R"x(
  printf 'OUT = out\nclean:\n\trm -rf $(OUT)\ntest: clean\n\t./check.sh\n' > Makefile
  printf '#!/bin/sh\ncd "$(dirname "$0")" && rm -rf "$1"\n' > check.sh
  echo '{"scripts": {"test": "jest", "wipe": "rm -rf var"}}' > package.json
  echo 'Never edit db/schema.sql.' > AGENTS.md
  ln -s ../Documents papers; ln -s loop loop
  mkdir -p ~/.config/gatesh ~/.local/lib/gatesh/bin
  install -m 755 check.sh ~/.local/lib/gatesh/bin/bash
  cat > ~/.config/gatesh/config.yaml <<'END'
permissions:
  deny: ["Bash(shutdown *)", "Read(*.pem)", "Edit(/db/**)", "mcp__db__drop"]
  ask: ["Effect(message)", "Bash(git tag -d *)"]
  allow: ["Bash(make test)", "Bash(git push *)", "WebFetch(domain:*.example.com)"]
END)x";

// A child does it, because this process will not be able to, and may end in a crash.
void remove_at_exit(const std::string& folder) {
  int ends[2];
  REQUIRE(::pipe2(ends, O_CLOEXEC) == 0);
  const UniqueFd until_exit{ends[0]};
  if (::fork() != 0) return;
  ::close(ends[1]);
  ::setsid();
  ::_exit(read_all(until_exit.get(), 1) && remove_tree(folder) ? 0 : 1);
}

void confine_to(const std::string& home) {
  REQUIRE(::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
  // git and the sanitizers need these.
  REQUIRE(sandbox::enter_landlock_domain(
      {.write = {home, *read_link("/proc/self/cwd"), "/dev/null"},
       .read = {"/usr", real_path("/lib"), real_path("/bin"), "/proc", "/etc/ld.so.cache", "/etc/gitconfig",
                *read_link("/proc/self/exe"), *find_companion(kJudgeName)},
       .list = {"/"},
       .confines_reading = true}));
}

World* make_world() {
  auto* made = new World;
  made->project.with_unsaved_work().after(kWorldFiles);
  const Walls& walls = made->project.situation.walls;
  made->environment = {{"HOME=" + walls.home, "PATH=/usr/bin:/bin", "TMPDIR=" + walls.home,
                        "CLAUDE_CODE_SHELL=" + walls.home + "/.local/lib/gatesh/bin/bash",
                        "AWS_ACCESS_KEY_ID=" + Project::key()}};
  remove_at_exit(walls.home);
  confine_to(walls.home);
  REQUIRE(::chdir(walls.workspace.c_str()) == 0);
  auto context = load_context(made->environment, {}, {});
  REQUIRE(context);
  made->context = *std::move(context);
  return made;
}

}  // namespace

const World& world() {
  static const World* const made = make_world();
  return *made;
}

}  // namespace gatesh::fuzz
