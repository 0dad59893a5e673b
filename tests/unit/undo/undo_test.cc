#include <gtest/gtest.h>

#include <cstdio>
#include <random>

#include "base/files.h"
#include "base/paths.h"
#include "runner/frontends/undo/restore.h"
#include "sandbox/undo/edits.h"
#include "sandbox/undo/recorder.h"
#include "tests/unit/support/scratch.h"

namespace gatesh::undo {
namespace {

using sandbox::FileAction;

// Plays the command: tells the recorder of each call, and then makes it.
class UndoTest : public testing::Test {
 protected:
  void SetUp() override { begin("first"); }

  void begin(const std::string& id, bool may_lose_files = false) {
    ASSERT_TRUE(make_folders(path("")));
    const Scope scope{.roots = {path("")}, .may_lose_files = [=] { return may_lose_files; }};
    recorder_.emplace(Recording{store_, heading(id), scope});
  }
  [[nodiscard]] std::string path(std::string_view name) const {
    return absolute_path(scratch_.path("work"), name);
  }
  static Heading heading(const std::string& id) {
    return {.id = id, .command = "command", .conversation = "talk"};
  }
  void given(const std::string& name, std::string_view text) { scratch_.write("work/" + name, text); }
  [[nodiscard]] std::string text_of(std::string_view name) const {
    return read_file(path(name)).value_or("(none)");
  }

  bool tell(FileAction action, std::string_view name, int flags = 0) {
    return static_cast<bool>(recorder_->before({.action = action, .path = path(name), .open_flags = flags}));
  }
  void write(std::string_view name, std::string_view text, int flags = O_TRUNC) {
    flags |= O_WRONLY | O_CREAT;
    ASSERT_TRUE(tell(FileAction::write, name, flags));
    if (const auto file = open_file(path(name), flags)) std::ignore = write_all(file->get(), text);
  }
  void remove(std::string_view name, bool is_folder = false) {
    ASSERT_TRUE(
        recorder_->before({.action = FileAction::remove, .path = path(name), .removes_folder = is_folder}));
    ::unlinkat(AT_FDCWD, path(name).c_str(), is_folder ? AT_REMOVEDIR : 0);
  }
  void make_folder(std::string_view name) {
    ASSERT_TRUE(tell(FileAction::make_folder, name));
    ::mkdir(path(name).c_str(), 0700);
  }
  void move(std::string_view from, std::string_view to, FileAction action = FileAction::rename) {
    ASSERT_TRUE(recorder_->before({.action = action, .path = path(to), .from = path(from)}));
    ::renameat2(AT_FDCWD, path(from).c_str(), AT_FDCWD, path(to).c_str(),
                action == FileAction::swap ? RENAME_EXCHANGE : 0);
  }

  void take_back(const std::string& id) {
    const Result<Entry> entry = store_.read(id);
    ASSERT_TRUE(entry);
    const PastEntry past{*entry, store_};
    Plan plan = plan_undo({{&past}}, {.workspace = path("")});
    Restorer restorer{{store_,
                       {.id = "undo-" + id, .is_undo = true},
                       {.roots = {"/"}, .is_guarded = [](const std::string&) { return false; }}}};
    restorer.restore_files(plan);
    for (const Change& change : restorer.finish({{&past}}))
      EXPECT_LT(change.kind, Change::Kind::left) << change.path << ": " << change.detail;
  }

  [[nodiscard]] std::string outline(const std::string& at) const {
    const struct stat info = entry_info(at).value();
    std::string text = concat(at, ' ', info.st_mode, ' ', nanoseconds_of(info.st_mtim), ' ',
                              read_file(at).value_or(""), '\n');
    Strings names = list_folder(at).value_or({});
    std::ranges::sort(names);
    for (const std::string& name : names) text += outline(join_path(at, name));
    return text;
  }
  [[nodiscard]] uint64_t inode_of(std::string_view name) const {
    return Stamp::of(entry_info(path(name))).inode;
  }
  [[nodiscard]] Authorship authorship_of(std::string_view name) const {
    return AuthorshipLog{store_, "talk"}.authorship_of(path(name));
  }

  Scratch scratch_;
  Store store_{scratch_.path("store")};
  std::optional<Recorder> recorder_;
};

TEST(Journal, ReadsWhatWasWrittenAndAnyStartOfIt) {
  const Heading heading{"id", "echo 'a\tb'\\\n", "other"};
  const Step step{
      .kind = Step::Kind::moved, .path = "/a\n\\n", .detail = "/b\t", .time = -5, .stamp = {1, 2, 3}};
  const std::string text = heading_line(heading) + step_line(step);
  EXPECT_EQ(parse_journal(text)->heading, heading);
  EXPECT_EQ(parse_journal(text)->steps, std::vector{step});
  for (size_t size = 0; size < text.size(); ++size) {
    const Result<Entry> torn = parse_journal(text.substr(0, size));
    EXPECT_EQ(static_cast<bool>(torn), size >= heading_line(heading).size());
    EXPECT_TRUE(!torn || torn->steps.empty());
  }
}

TEST(Journal, RefusesLaterVersionsAndUncleanPaths) {
  EXPECT_EQ(parse_journal("gatesh-undo\t3\n").error().code, ENOTSUP);
  for (const char* path : {"", "/", "a", "/a/../b", "/a/"})
    EXPECT_TRUE(parse_journal(heading_line({}) + step_line({.path = path}))->steps.empty()) << path;
}

TEST_F(UndoTest, LinksOnlyALastNameWithNoWriter) {
  for (const char* name : {"alone", "twice", "open"}) given(name, name);
  ASSERT_EQ(::link(path("twice").c_str(), path("twin").c_str()), 0);
  const auto writer = open_file(path("open"), O_WRONLY);
  std::map<std::string, uint64_t> inodes;
  for (const char* name : {"alone", "twice", "open"}) {
    inodes[path(name)] = inode_of(name);
    remove(name);
  }
  const Outcome outcome = recorder_->finish();
  ASSERT_EQ(outcome.losses.size(), 3);
  for (const Step& loss : outcome.losses)
    EXPECT_EQ(Stamp::of(entry_info(store_.contents_path("first", loss.about))).inode == inodes[loss.path],
              loss.path == path("alone"));
}

TEST_F(UndoTest, AFailedRemovalLeavesNothingShared) {
  given("stays", "old");
  given("changes", "old");
  ASSERT_TRUE(tell(FileAction::remove, "stays") && tell(FileAction::remove, "changes"));
  write("changes", "new");
  EXPECT_EQ(recorder_->finish().losses.size(), 1);
  EXPECT_EQ(entry_info(path("stays")).value().st_nlink, 1);
  take_back("first");
  EXPECT_EQ(text_of("changes"), "old");
}

TEST_F(UndoTest, NamesThatSharedAFileDoSoAgain) {
  given("a", "one");
  given("c", "two");
  scratch_.shell("cd work && ln a b && ln c d");
  remove("a");
  remove("b");
  write("c", "new");
  (void)recorder_->finish();
  take_back("first");
  EXPECT_EQ(inode_of("a"), inode_of("b"));
  EXPECT_EQ(text_of("a") + text_of("d"), "onetwo");
}

TEST_F(UndoTest, HolesCostNothing) {
  scratch_.shell("echo start > work/sparse && truncate -s 100G work/sparse && echo end >> work/sparse");
  write("sparse", "");
  EXPECT_LT(recorder_->finish().bytes_added, kMebibyte);
  take_back("first");
  EXPECT_EQ(scratch_.shell("head -c 6 work/sparse; tail -c 4 work/sparse"), "start\nend\n");
}

TEST_F(UndoTest, OnlyApprovalDestroysWhatCannotBeKept) {
  store_.limits.size = 1000;
  given("large", std::string(5000, 'x'));
  begin("refused");
  EXPECT_FALSE(tell(FileAction::write, "large", O_RDWR));
  EXPECT_FALSE(tell(FileAction::write, "large", O_WRONLY | O_TRUNC));
  EXPECT_FALSE(tell(FileAction::remove, "large"));
  begin("approved", true);
  remove("large");
  EXPECT_EQ(recorder_->finish().losses.at(0).kind, Step::Kind::not_kept);
}

TEST_F(UndoTest, TheSweepGoesByWorth) {
  const auto version = [](char letter) { return std::string(100'000, letter); };
  given("file", version('0'));
  given("build/out", version('0'));
  for (const char* id : {"1", "2", "3"}) {
    begin(id);
    write("file", version(*id));
    (void)recorder_->finish();
  }
  begin("4");
  remove("build/out");
  (void)recorder_->finish();
  const auto kept_within = [&](uint64_t size, const GitTest& git_has = {}) {
    store_.limits.size = size;
    store_.sweep(git_has);
    std::string ids;
    for (const char* id : {"1", "2", "3", "4"}) {
      const PastEntry entry{*store_.read(id), store_};
      if (Version::before(entry, *std::ranges::find_if(entry.steps, &Step::keeps)).is_kept()) ids += id;
    }
    return ids;
  };
  EXPECT_EQ(kept_within(500'000), "1234");
  EXPECT_EQ(kept_within(350'000), "123");
  EXPECT_EQ(kept_within(250'000), "13");
  EXPECT_EQ(kept_within(0), "1");
  EXPECT_EQ(kept_within(0, [](const auto& versions) { return std::vector<bool>(versions.size(), true); }),
            "");
}

TEST_F(UndoTest, AgeDropsAllButAnEntryInUse) {
  for (const char* name : {"ended", "running"}) given(name, "text");
  ASSERT_TRUE(keep_before_edit(store_, heading("ended"), path("ended")));
  remove("running");
  store_.limits.age = 0;
  store_.sweep({});
  EXPECT_EQ(store_.ids(), Strings{"first"});
}

TEST_F(UndoTest, EachLineOfAShellHasItsOwnEntry) {
  given("file", "zero");
  write("file", "one");
  (void)recorder_->start_entry({"second"});
  write("file", "three");
  (void)recorder_->finish();
  take_back("second");
  EXPECT_EQ(text_of("file"), "one");
  take_back("first");
  EXPECT_EQ(text_of("file"), "zero");
}

TEST_F(UndoTest, KnowsWhatTheCommandMade) {
  given("old", "text");
  given("moved", "text");
  for (const char* folder : {"new", "mixed"}) make_folder(folder);
  write("new/file", "text");
  write("old", "other");
  move("moved", "mixed/moved");
  for (const char* name : {"new", "new/file"}) EXPECT_TRUE(recorder_->has_made(path(name))) << name;
  for (const char* name : {"old", "mixed", "mixed/moved", "."})
    EXPECT_FALSE(recorder_->has_made(path(name))) << name;
}

TEST_F(UndoTest, AnEditFromOutsideIsKeptAndCountsAsOwnWork) {
  given("old", "theirs");
  for (const char* name : {"old", "new"}) {
    ASSERT_TRUE(keep_before_edit(store_, heading(name), path(name)));
    given(name, "the agent's");
    ASSERT_TRUE(note_after_edit(store_, name));
  }
  EXPECT_TRUE(authorship_of("new").is_made);
  EXPECT_FALSE(authorship_of("old").is_made);
  EXPECT_EQ(*read_file(authorship_of("old").earlier_versions.at(0)), "theirs");
  given("new", "somebody else's");
  EXPECT_FALSE(authorship_of("new").is_made);
  take_back("old");
  EXPECT_EQ(text_of("old"), "theirs");
}

TEST_F(UndoTest, RandomCallsAreUndoneAndRedone) {
  std::mt19937 chance{7};  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  const auto any_path = [&chance] {
    std::string name(1, "abc"[chance() % 3]);
    while (name.size() < 5 && chance() % 2) name += concat('/', "abc"[chance() % 3]);
    return name;
  };
  for (int round = 0; round < 150; ++round) {
    const std::string id = std::to_string(round);
    given("victim", "so that every round has an entry");
    const std::string before = outline(path(""));
    begin(id);
    remove("victim");
    std::string calls;
    for (int count = 0; count < 30; ++count) {
      const std::string one = any_path();
      const std::string other = any_path();
      const size_t choice = chance() % 8;
      calls += concat(choice, ' ', one, ' ', other, '\n');
      if (choice < 2) write(one, std::to_string(chance()), choice == 0 ? O_TRUNC : O_APPEND);
      if (choice == 2 || choice == 3) remove(one, choice == 3);
      if (choice == 4) make_folder(one);
      if (choice > 4) move(one, other, choice == 7 ? FileAction::swap : FileAction::rename);
    }
    (void)recorder_->finish();
    const std::string after = outline(path(""));
    take_back(id);
    ASSERT_EQ(outline(path("")), before) << calls;
    take_back("undo-" + id);
    ASSERT_EQ(outline(path("")), after) << calls;
  }
}

}  // namespace
}  // namespace gatesh::undo
