#include <gtest/gtest.h>

#include "base/files.h"
#include "base/git_config.h"
#include "base/path_pattern.h"
#include "base/paths.h"
#include "base/process.h"
#include "base/walls.h"
#include "base/wire.h"
#include "tests/unit/support/scratch.h"

namespace gatesh {
namespace {

TEST(Paths, AreCleanedWithoutLookingAtFiles) {
  EXPECT_EQ(absolute_path("/a/b", "../c//./d/"), "/a/c/d");
  EXPECT_EQ(absolute_path("/a", "../../.."), "/");
  EXPECT_EQ(absolute_path("/a", "/x"), "/x");
  EXPECT_EQ(absolute_path("", ""), "/");
  EXPECT_EQ(absolute_path("a/", "./long-name/../b/c/../.."), "/a");
  EXPECT_EQ(absolute_path("/", "//.../..b/./"), "/.../..b");
  EXPECT_TRUE(is_within("/a/b", "/a"));
  EXPECT_FALSE(is_within("/ab", "/a"));
  EXPECT_FALSE(is_within("/a", ""));
}

TEST(Paths, RealPathFollowsDanglingLinksAndSurvivesLoops) {
  const Scratch scratch;
  scratch.shell("mkdir -p a/b; ln -s a/b link; ln -s ../gone a/dangling; ln -s loop loop");
  EXPECT_EQ(real_path(scratch.root() + "/link/../new"), scratch.path("a/new"));
  EXPECT_EQ(real_path(scratch.path("a/dangling/x")), scratch.path("gone/x"));
  EXPECT_EQ(real_path(scratch.path("loop")), scratch.path("loop"));
}

TEST(PathPattern, CoversAndPassesThrough) {
  const struct {
    const char* pattern;
    const char* path;
    bool covers;
    bool passes_through;
  } rows[] = {
      {"secrets/**", "/r/secrets", true, false},
      {"secrets/**", "/r/secrets/a/b", true, false},
      {"secrets/**", "/r/secrets2", false, false},
      {"config/key", "/r/config", false, true},
      {"**/.env", "/r/.env", true, false},
      {"**/.env", "/r/a/b/.env/x", true, false},
      {"**/.env", "/r/a", false, false},
      {"**/.env", "/other/.env", false, false},
      {"*.pem", "/r/.a.pem", true, false},
      {"*.pem", "/r/sub/a.pem", false, false},
      {"**/.git/hooks", "/r/sub/.git", false, true},
      {"**/.git/hooks", "/r/sub/.git/objects", false, false},
      {"**/.git/modules/**/hooks", "/r/.git/modules/a/b/hooks/pre-push", true, false},
  };
  for (const auto& row : rows) {
    const PathPattern pattern{"/r", row.pattern};
    EXPECT_EQ(pattern.covers(row.path), row.covers) << row.pattern << " " << row.path;
    EXPECT_EQ(pattern.passes_through(row.path), row.passes_through) << row.pattern << " " << row.path;
  }
  EXPECT_TRUE(PathPattern("/", "**/id_*").covers("/home/id_rsa"));
  EXPECT_TRUE(PathPattern("/odd[name]", "x").covers("/odd[name]/x"));
}

TEST(Walls, TheNearestFolderDecidesWhatAPathMeans) {
  const Walls walls{
      .home = "/tmp/h", .private_tmp = "/s/tmp", .private_home = "/s/home", .write = {"/tmp/h/w"}};
  EXPECT_EQ(walls.outside_path("/tmp/x"), "/s/tmp/x");
  EXPECT_EQ(walls.outside_path("/tmp/h/.cache"), "/s/home/.cache");
  EXPECT_EQ(walls.outside_path("/tmp/h/w/a"), "/tmp/h/w/a");
  EXPECT_EQ(*from_wire<Walls>(to_wire(walls)), walls);
  EXPECT_FALSE(from_wire<Walls>("short"));
  // Room is not made for what a length only claims.
  for (const uint64_t length : {uint64_t{9}, uint64_t{1} << 35, UINT64_MAX})
    EXPECT_EQ(from_wire<Strings>(to_wire(length)).error().cause,
              "malformed message: a length in it is too great");
}

TEST(Text, StaysText) {
  EXPECT_EQ(printable("a\x1b[2J\n\u202eé"), "a\\x1b[2J\\n\\xe2\\x80\\xaeé");
  EXPECT_EQ(shell_quote("it's"), "'it'\\''s'");
  EXPECT_TRUE(matches_wildcard("git * --force*", "git push x --force-with-lease"));
  EXPECT_FALSE(matches_wildcard("ab*bc", "abc"));
}

TEST(GitConfig, ReadsWhatGitReads) {
  const Scratch scratch;
  for (const char* text : {
           "[core]\n\tBare = false ; why\n[remote \"Or\\\"igin\"]\nurl = \"a  b\"  c\\\n d\n",
           "\xef\xbb\xbf[Core] fsmonitor = x\r\n[a.B]c=\\t#\n",
           "# [core]\n[user]name=\"a;b\"\n[core]pager = 'x' \\\\\n",
       }) {
    scratch.write("config", text);
    const auto settings = parse_git_config(text);
    ASSERT_TRUE(settings) << text;
    std::string listed;
    for (const GitSetting& setting : *settings) listed += concat(setting.key, '=', setting.value, '\n');
    EXPECT_EQ(listed, scratch.shell("git config -f config --list"));
  }
  EXPECT_FALSE(parse_git_config("[core\nx=1"));
}

TEST(GitConfig, OnlyKnownSettingsAreInert) {
  for (const GitSetting& setting : GitSettings{{"user.name", "x"},
                                               {"branch.a.remote", "origin"},
                                               {"remote.o.url", "ssh://git@[::1]/x"},
                                               {"alias.lg", "log --graph --format='%h %s'"},
                                               {"blame.ignorerevsfile", ".git-blame-ignore-revs"},
                                               {"branch.v1.2.description", "two\nlines"},
                                               {"branch.a.mergeoptions", "--no-ff"},
                                               {"core.compression", "-1"},
                                               {"core.pager", ""},
                                               {"filter.lfs.clean", "git-lfs clean -- %f"},
                                               {"lfs.https://a.test/x.git/info/lfs.access", "basic"},
                                               {"remote.o.tagopt", "--no-tags"},
                                               {"tag.sort", "-v:refname"},
                                               {"alias.st", "status -s"}})
    EXPECT_FALSE(runs_code(setting)) << setting.key;
  for (const GitSetting& setting : GitSettings{{"core.fsmonitor", "./x"},
                                               {"core.hookspath", "h"},
                                               {"remote.o.url", "ext::sh -c x"},
                                               {"remote.o.uploadpack", "x"},
                                               {"alias.st", "!x"},
                                               {"alias.st", "-c core.pager=x log"},
                                               {"include.path", "x"},
                                               {"filter.a.clean", "x"},
                                               {"rebase.instructionformat", "%s%nexec x"},
                                               {"alias.l", "log --out\"\"put=x"},
                                               {"alias.c", "commit -aF /x"},
                                               {"blame.ignorerevsfile", "~/.ssh/id"},
                                               {"branch.a.mergeoptions", "-s x"},
                                               {"branch.a.remote", "ext::x"},
                                               {"commit.template", "x"},
                                               {"core.commentchar", "exec x #"},
                                               {"core.editor", "vi|vim"},
                                               {"core.excludesfile", "../x"},
                                               {"extensions.refstorage", "files:///x"},
                                               {"fetch.bundleuri", "x"},
                                               {"filter.lfs.clean", "git-lfs clean -- %f; x"},
                                               {"format.outputdirectory", "x"},
                                               {"format.signaturefile", "x"},
                                               {"gitflow.path.hooks", "x"},
                                               {"remote.ext::x.promisor", "true"},
                                               {"remote.o.url", "x://y"},
                                               {"remote.pushdefault", "x::y"},
                                               {"submodule.a.branch", "--upload-pack=x"},
                                               {"future.command", "x"}})
    EXPECT_TRUE(runs_code(setting)) << setting.key;
}

TEST(GitConfig, NoKeyIsInertForItsNeighboursOrWithASecondLine) {
  const std::string keys = to_lower(Scratch{}.shell("git help --config | grep '^[a-z].*\\.'"));
  ASSERT_TRUE(contains(keys, "rebase.instructionformat\n"));
  for (const std::string_view key : split(keys, '\n')) {
    EXPECT_TRUE(runs_code({concat(key, "command"), "x"})) << key;
    EXPECT_EQ(runs_code({std::string{key}, "true\nexec x"}), key != "branch.<name>.description") << key;
  }
}

TEST(Files, HaveTimesThatNeverOverflow) {
  EXPECT_EQ(milliseconds_of({2, 345'999'999}), 2345);
  EXPECT_GT(milliseconds_of({INT64_MAX, 0}), milliseconds_of({4'000'000'000, 0}));
  EXPECT_LT(milliseconds_of({INT64_MIN, 0}), 0);
}

TEST(Helpers, GetTheirInputAndAreStoppedAtTheLimit) {
  const auto echoed = run_helper({.program = "/bin/sh", .arguments = {"-c", "cat; exit 3"}, .input = "hi"});
  ASSERT_TRUE(echoed);
  EXPECT_EQ(echoed->text, "hi");
  EXPECT_EQ(echoed->status, 3);
  const auto slow =
      run_helper({.program = "/bin/sleep", .arguments = {"30"}, .time_limit = std::chrono::milliseconds{20}});
  EXPECT_EQ(slow.error().code, ETIMEDOUT);
}

TEST(Helpers, AreNeverTakenFromAWritableFolder) {
  const Scratch scratch;
  scratch.write("bin/cat", "#!/bin/sh\n");
  EXPECT_EQ(find_trusted_program("cat", scratch.path("bin"), {}), scratch.path("bin/cat"));
  EXPECT_EQ(find_trusted_program("cat", scratch.path("bin"), {.write = {scratch.root()}}), "/usr/bin/cat");
}

}  // namespace
}  // namespace gatesh
