#include "classifier/evidence/repository.h"

#include <gtest/gtest.h>

#include "base/files.h"
#include "classifier/evidence/loss.h"
#include "classifier/evidence/secret_search.h"
#include "classifier/evidence/tracked.h"
#include "tests/unit/support/scratch.h"

namespace gatesh::evidence {
namespace {

class Evidence : public testing::Test {
 protected:
  Repository open(const char* folder = "work") {
    return *Repository::containing(scratch_.path(folder), looking_);
  }

  // The first thing lost, relative to the scratch folder, or "nothing".
  std::string loss_at(const std::string& path) {
    Repositories repositories{looking_};
    const auto loss = find_loss(scratch_.path(path), repositories, [](const Loss&) { return false; });
    if (!loss) return loss.error().cause;
    return *loss ? (*loss)->path.substr(scratch_.root().size() + 1) : "nothing";
  }

  Scratch scratch_;
  Walls walls_{.workspace = scratch_.path("work"), .home = scratch_.root()};
  Environment environment_;
  Looking looking_{walls_, environment_, std::chrono::minutes{1}};
};

TEST_F(Evidence, FindsEditsInEveryIndexLayout) {
  const char* layouts[] = {
      "git init -q; git add .",
      "git init -q; git add .; echo n > new; git add --intent-to-add new; rm new",
      "git init -q; git add .; git update-index --index-version 4",
      "git init -q; git add .; git update-index --split-index",
      "git init -q --object-format=sha256; git add .",
  };
  for (const char* layout : layouts) {
    scratch_.shell(concat(
        "rm -rf work; mkdir -p work/lib/deep work/lib-old; cd work\n"
        "for f in lib/same lib/deep/swapped lib/grown lib/gone lib/touched lib-old/x; do echo 1 > $f; done\n",
        layout,
        "\necho 2 > lib/deep/swapped; echo 22 > lib/grown; echo 22 > lib-old/x; rm lib/gone; touch "
        "lib/touched"));
    Strings edited = open().edited_within("lib").value_or({"failed"});
    std::ranges::sort(edited);
    EXPECT_EQ(edited, (Strings{"lib/deep/swapped", "lib/grown"})) << layout;
    EXPECT_TRUE(matches_index(scratch_.path("work/lib/touched"), walls_)) << layout;
    EXPECT_FALSE(matches_index(scratch_.path("work/lib/deep/swapped"), walls_)) << layout;
    EXPECT_FALSE(matches_index(scratch_.path("work/lib/gone"), walls_)) << layout;
    EXPECT_TRUE(is_tracked(scratch_.path("work/lib/gone"), walls_)) << layout;
    EXPECT_FALSE(is_tracked(scratch_.path("work/lib"), walls_)) << layout;
  }
}

TEST_F(Evidence, RefusesEveryTruncationOfAnIndex) {
  scratch_.shell("git init -q work; cd work; echo 1 > a; echo 2 > b; git add .");
  const std::string bytes = *read_file(scratch_.path("work/.git/index"));
  const std::string cut = scratch_.path("cut");
  for (size_t size = 0; size <= bytes.size(); ++size) {
    ASSERT_TRUE(replace_file(cut, bytes.substr(0, size)));
    EXPECT_EQ(static_cast<bool>(GitIndex::open(cut, 20)), size == bytes.size()) << size;
  }
}

TEST_F(Evidence, FindsEachEntryOfALongIndex) {
  scratch_.shell("git init -q work; cd work; mkdir a b b.c; touch {a,b,b.c}/{100..399}; git add .");
  for (const char* version : {"2", "4"}) {
    scratch_.shell(concat("git -C work update-index --index-version ", version));
    const auto index = GitIndex::open(scratch_.path("work/.git/index"), 20);
    ASSERT_TRUE(index);
    ASSERT_EQ(index->within(".").size(), 900);
    EXPECT_EQ(index->within("b").size(), 300);
    for (const IndexEntry& entry : index->within(".")) {
      ASSERT_TRUE(index->find(entry.path)) << entry.path;
      EXPECT_EQ(index->find(entry.path)->path, entry.path);
      EXPECT_FALSE(index->find(entry.path + "0"));
    }
  }
}

TEST_F(Evidence, ReadsRefsLooseAndPacked) {
  scratch_.shell(
      "git init -q -b trunk work; cd work; git commit -q --allow-empty -m 1; git branch merged\n"
      "git switch -qc topic/a; git commit -q --allow-empty -m 2; git branch twin; git switch -q trunk");
  for (const char* step : {"true", "git -C work pack-refs --all"}) {
    scratch_.shell(step);
    Repository repository = open();
    const std::string tip{trim(scratch_.shell("git -C work rev-parse topic/a"))};
    EXPECT_EQ(repository.branch(), "trunk");
    EXPECT_EQ(repository.resolve("topic/a"), tip);
    EXPECT_EQ(repository.resolve("topic/a~1"), repository.resolve("HEAD"));
    EXPECT_EQ(repository.resolve("a"), std::nullopt);
    EXPECT_EQ(repository.commits_only_in({tip}, {"refs/heads/topic/a"})->size(), 0U);
    EXPECT_EQ(repository.commits_only_in({tip}, {"refs/heads/topic/a", "refs/heads/twin"})->size(), 1U);
  }
}

TEST_F(Evidence, SeesWhatIsStagedEvenAfterGitHasWrittenItsTree) {
  scratch_.shell("git init -q work; cd work; echo 1 > a; git add a");
  EXPECT_EQ(*open().staged(), Strings{"a"});
  scratch_.shell("cd work; git commit -qm 1");
  EXPECT_EQ(*open().staged(), Strings{});
  scratch_.shell("cd work; echo 2 > b; git add b; git write-tree");
  EXPECT_EQ(*open().staged(), Strings{"b"});
}

TEST_F(Evidence, TellsWhatADeleteWouldLose) {
  scratch_.shell(R"(
    git init -q origin; git -C origin commit -q --allow-empty -m 1
    git init -q work; cd work
    mkdir -p clean edited drafts out state node_modules/a tools/build env-3 bin kept/dist
    printf '/out\nstate/\nnode_modules/\nthird/\n' > .gitignore
    for f in clean/a edited/a kept/dist/a; do echo 1 > $f; done
    git add .; git commit -qm 1
    for f in edited/a drafts/a.md out/a state/db node_modules/a/i.js tools/build/run.sh env-3/pyvenv.cfg \
      clean/a.pyc kept/dist/new; do echo 22 > $f; done
    touch drafts/.keep; cp /bin/true bin/tool; ln -s drafts link
    for name in pushed ahead dirty; do git clone -q ../origin third/$name; done
    git -C third/ahead commit -q --allow-empty -m 2; echo 1 > third/dirty/new)");
  const std::pair<const char*, const char*> rows[] = {
      {"work/clean", "nothing"},
      {"work/absent", "nothing"},
      {"work/link", "nothing"},
      {"work/out", "nothing"},
      {"work/out/a", "nothing"},
      {"work/node_modules/a", "nothing"},
      {"work/env-3", "nothing"},
      {"work/bin", "nothing"},
      {"work/third/pushed", "nothing"},
      {"work/edited", "work/edited/a"},
      {"work/drafts", "work/drafts/a.md"},
      {"work/state", "work/state/db"},
      {"work/tools", "work/tools/build/run.sh"},
      {"work/kept", "work/kept/dist/new"},
      {"work/third/ahead", "work/third/ahead"},
      {"work/third/dirty", "work/third/dirty/new"},
      {"work/.git/refs", "work/.git/refs"},
  };
  for (const auto& [path, lost] : rows) EXPECT_EQ(loss_at(path), lost) << path;
}

TEST_F(Evidence, GivesUpAtTheDeadline) {
  scratch_.shell("git init -q work; echo 1 > work/a");
  looking_ = Looking{walls_, environment_, std::chrono::milliseconds{0}};
  EXPECT_EQ(loss_at("work/a"), "there was too much to look through in the time allowed");
}

TEST_F(Evidence, ReadsTheNamesThatGitCleanQuotes) {
  scratch_.shell(R"(git init -q work; cd work; touch 'a"b' $'c\nd' $'e\001' é)");
  EXPECT_EQ(*open().cleaned_by({}, scratch_.path("work")),
            (Strings{scratch_.path("work/a\"b"), scratch_.path("work/c\nd"), scratch_.path("work/e\001"),
                     scratch_.path("work/é")}));
}

// Asks every question that reaches git.
void look_at_everything(Repository repository) {
  const std::string head = repository.resolve("HEAD").value_or("HEAD");
  const std::string parent = repository.resolve("HEAD~1").value_or("HEAD");
  std::ignore = repository.edited_within(".");
  std::ignore = repository.staged();
  std::ignore = repository.staged_patch();
  std::ignore = repository.untracked_within({});
  std::ignore = repository.is_ignored("a");
  std::ignore = repository.cleaned_by({"-d", "-x"}, repository.top());
  std::ignore = repository.unpushed_commits();
  std::ignore = repository.unpushed_patch({head});
  std::ignore = repository.changed_between(parent, head);
  std::ignore = repository.merge_base(parent, head);
  if (const auto index = repository.index())
    for (const IndexEntry& entry : (*index)->within(".")) std::ignore = repository.blob(entry.id);
}

TEST_F(Evidence, RunsNothingThatARepositoryConfigures) {
  struct Trap {
    const char* setup;  // $T is a program that leaves a mark
    const char* plain;  // ordinary git, which falls into it
  };
  const Trap traps[] = {
      {"git config core.fsmonitor $T", "git status"},
      {"git config -f ../more core.fsmonitor $T; git config include.path ../../more", "git ls-files -o"},
      {"git config extensions.worktreeConfig true; git config --worktree core.fsmonitor $T", "git status"},
      {"git config filter.x.clean $T; echo '* filter=x' > .gitattributes", "git status"},
      {"git config filter.x.process $T; echo '* filter=x' > .git/info/attributes", "git ls-files -m"},
      {"git config diff.x.textconv $T; echo '* diff=x' > .gitattributes", "git diff --cached"},
      {"git config diff.external $T", "git diff --cached"},
      {"cp $T .git/hooks/post-index-change", "git status; git add b"},
      {"git config alias.st \"!$T\"; git config alias.ls-files \"!$T\"", "git st"},
      {"git config core.pager $T; git config pager.rev-list $T; git config pager.ls-files $T",
       "script -qec 'git rev-list HEAD' /dev/null"},
      {"git init -q sub; (cd sub; echo 1 > f; git add f; git commit -qm 1); git add sub\n"
       "git -C sub config core.fsmonitor $T",
       "git status"},
      {"git config core.repositoryFormatVersion 1; git config extensions.partialClone origin\n"
       "git config remote.origin.url \"ext::$T\"; git config protocol.ext.allow always\n"
       "rm -f .git/objects/$(git rev-parse HEAD:a | sed 's|..|&/|')",
       "GIT_NO_LAZY_FETCH=0 git diff --cached"},
  };
  const std::string mark = scratch_.path("mark");
  scratch_.write("trap", concat("#!/bin/sh\n: > ", mark, "\nexit 1\n"));
  scratch_.shell(
      "git init -q start; cd start; for n in 1 2; do echo $n > a; echo $n > b; git add .; git commit -qm $n; "
      "done\n"
      "echo 3 > a; git add a; echo 4 > b");
  for (const Trap& trap : traps) {
    scratch_.shell(
        concat("rm -rf work mark; cp -r start work; cd work; T=$HOME/trap\n", trap.setup, "\nrm -f ../mark"));
    const std::string list_files = "find work -type f -printf '%p %T@ %s\\n' | sort";
    const std::string before = scratch_.shell(list_files);
    look_at_everything(open());
    EXPECT_FALSE(entry_info(mark)) << trap.setup;
    EXPECT_EQ(scratch_.shell(list_files), before) << trap.setup;
    scratch_.shell(concat("cd work; (", trap.plain, ") || true"));
    EXPECT_TRUE(entry_info(mark)) << "plain git did not run it: " << trap.setup;
  }
}

TEST_F(Evidence, FindsOnlySecretsThatAreNew) {
  const std::string key = concat("AKIA", "T4WN6RXB2KZQ7HMD");
  scratch_.shell(concat("git init -q work; cd work; echo 'k = ", key,
                        "' > old.py; git add .; git commit -qm 1\n", "echo more >> old.py; echo 'k = ", key,
                        "' > 'new one.py'; git add 'new one.py'"));
  Repository repository = open();
  EXPECT_FALSE(find_new_secret(scratch_.path("work/old.py"), repository));
  const auto staged = find_secrets_added(*repository.staged_patch(), repository.top());
  ASSERT_EQ(staged.size(), 1U);
  EXPECT_EQ(staged[0].path, scratch_.path("work/new one.py"));
}

}  // namespace
}  // namespace gatesh::evidence
