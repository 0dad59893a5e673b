#include "tests/unit/effects/scene.h"

#include <gtest/gtest.h>
#include <unistd.h>

#include "base/paths.h"
#include "tests/unit/support/scratch.h"

namespace gatesh::effects {
namespace {

Situation build_scene(const Scratch& scratch) {
  for (const std::string_view file : {"src/app.py", "src/util.py", "data/dev.db", "build/out.o", "debug.log",
                                      "../.ssh/id_rsa", "../notes/plan.txt"})
    scratch.write(concat("home/shop/", file), "text\n");
  scratch.write("home/shop/.env", "API_TOKEN=abc\nOUT=build\n");
  scratch.write("home/shop/.git/config", "[alias]\n\twipe = reset --hard\n\tnuke = !rm -rf data\n");
  scratch.write("home/shop/.git/HEAD", "ref: refs/heads/main\n");
  scratch.write("home/shop/doomed.txt", "src/app.py\ndata\n");
  scratch.write("home/shop/bin/test", "#!/bin/sh\nrm -r build\n");
  scratch.write("home/shop/bin/tasks",
                "#!/usr/bin/env bash\nset -eu\ncd \"$(dirname \"$0\")/..\"\ncase \"${1:-}\" in\n  clean) rm "
                "-r build ;;\n  wipe) rm -r data ;;\nesac\n");
  scratch.write("home/.kube/config", "current-context: kind-dev\n");
  scratch.write("tmp/left.sh", "rm -r data\n");
  const std::string home = scratch.path("home");
  const std::string workspace = home + "/shop";
  EXPECT_EQ(::symlink("../notes", (workspace + "/link").c_str()), 0);
  return {.walls = {.workspace = workspace,
                    .home = home,
                    .private_tmp = scratch.path("tmp"),
                    .write = {workspace},
                    .read = {home}},
          .folder = workspace,
          .environment = {{"HOME=" + home, "PATH=/usr/bin:/bin"}},
          .withheld = {{"DEPLOY_TOKEN=hidden-value"}}};
}

std::string short_path(std::string_view path) {
  const Walls& walls = scene().walls;
  if (is_within(path, walls.workspace) || !is_within(path, walls.home))
    return std::string{relative_to(path, walls.workspace)};
  return concat("~", path.substr(walls.home.size()));
}

std::string git_line(const GitFacts& git) {
  constexpr std::string_view kOps[] = {
      "other",   "discard",         "clean",  "stash", "drop-stash", "delete-ref", "move-ref", "prune",
      "rewrite", "remove-worktree", "switch", "add",   "commit",     "fetch",      "push",     "set-remote"};
  Strings words{"git", std::string{kOps[static_cast<size_t>(git.op)]}};
  if (git.force) words.emplace_back("--force");
  if (git.ignored) words.emplace_back("--ignored");
  for (const Strings& list : {Strings{git.remote, git.url == git.remote ? "" : git.url}, git.refs, git.paths})
    std::ranges::copy_if(list, std::back_inserter(words),
                         [](const std::string& word) { return !word.empty(); });
  for (const GitFacts::Update& update : git.updates)
    words.push_back(concat(update.force ? "+" : "", update.from, ":", update.to));
  if (git.op == GitFacts::Op::push && !git.branch.empty()) words.push_back("on " + git.branch);
  if (git.folder != scene().folder) words.push_back("in " + short_path(git.folder));
  return join(words, " ");
}

}  // namespace

const Situation& scene() {
  static const Scratch scratch;
  static const Situation situation = build_scene(scratch);
  return situation;
}

std::string line_for(const Effect& effect) {
  constexpr std::string_view kAccesses[] = {"",       "list",   "load",    "show",       "create",
                                            "append", "edit",   "replace", "attributes", "move",
                                            "run",    "opaque", "unseen"};
  constexpr std::string_view kOrigins[] = {"file",       "variable", "environment", "secret",
                                           "repository", "download", "decoded",     "processes"};
  if (effect.kind == Kind::git) return git_line(effect.git);
  std::string line{effect.access != Access::none ? kAccesses[static_cast<size_t>(effect.access)]
                                                 : name_of(effect.kind)};
  if (effect.kind == Kind::reveal && effect.unprinted) line = "use";
  if (effect.harm != Harm::none && effect.access == Access::none && effect.kind != Kind::reveal)
    line = concat(name_of(effect.harm), " ", name_of(effect.action));
  if (effect.recursive && effect.kind == Kind::remove) line += " -r";
  if (effect.access != Access::unseen && !effect.target.empty())
    line += concat(effect.certainty == Certainty::within ? " within " : " ", short_path(effect.target));
  if (effect.place != Place::local && effect.kind != Kind::fetch && effect.kind != Kind::send)
    line += concat(" @", name_of(effect.place));
  if (effect.own && effect.kind != Kind::run) line += " (own)";
  if (effect.from_unset) line += " (unset)";
  for (const Source& source : effect.sources)
    if (source.origin != Source::Origin::program && effect.kind != Kind::write && effect.kind != Kind::reveal)
      line += concat(" < ", kOrigins[static_cast<size_t>(source.origin)], source.name.empty() ? "" : ":",
                     short_path(source.name));
  return line;
}

void expect_effects(std::initializer_list<Row> rows) {
  for (const Row& row : rows) {
    const Analysis analysis = analyze(row.command, scene());
    Strings lines;
    for (const Effect& effect : analysis.effects)
      if (effect.access != Access::list && effect.access != Access::load) add_once(lines, line_for(effect));
    EXPECT_EQ(join(lines, "; ") + analysis.syntax_error + analysis.limit_passed, row.effects) << row.command;
  }
}

}  // namespace gatesh::effects
