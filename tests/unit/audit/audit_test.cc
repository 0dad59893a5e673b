#include <gtest/gtest.h>

#include <thread>

#include "base/files.h"
#include "runner/audit/log.h"
#include "runner/audit/reader.h"
#include "tests/unit/support/scratch.h"

namespace gatesh {
namespace {

class Audit : public testing::Test {
 protected:
  void append(const AuditRecord& record) const { ASSERT_TRUE(log_.append(record)); }
  void append_bytes(std::string_view bytes) const {
    ASSERT_TRUE(write_all(open_file(path_, O_WRONLY | O_APPEND)->get(), bytes));
  }
  static std::string commands(AuditReader& reader) {
    Strings seen;
    while (const auto entry = *reader.next()) seen.push_back(entry->record.command);
    return join(seen, " ");
  }

  Scratch scratch_;
  std::string path_ = audit_log_path(scratch_.path("state/gatesh"));
  AuditLog log_ = *AuditLog::open(scratch_.path("state/gatesh"));
};

// Later releases must go on reading this line.
TEST_F(Audit, WritesVersionOne) {
  const AuditRecord record{.id = "7f3a",
                           .time = 1'772'357'400'250,
                           .workspace = "/w",
                           .folder = "/w/src",
                           .conversation = "c",
                           .command = "git push",
                           .verdict = Decision::allow,
                           .stage = Stage::rule,
                           .rule = "Bash(git push)",
                           .rule_source = "/c.yaml",
                           .reason = "r",
                           .grant = {.read = {"/r"}, .hosts = {{"git.test", 22, true}}},
                           .exit_status = 0,
                           .duration = 1500};
  const std::string line =
      R"j({"version":1,"id":"7f3a","time":"2026-03-01T09:30:00.250Z","workspace":"/w","folder":"/w/src",)j"
      R"j("conversation":"c","command":"git push","verdict":"allow","stage":"rule","category":"",)j"
      R"j("rule":"Bash(git push)","rule_source":"/c.yaml","reason":"r","grant":{"read":["/r"],"write":[],)j"
      R"j("hosts":[{"host":"git.test","port":22,"may_be_private":true}],"variables":[],"sign_ins":[],)j"
      R"j("registries":[]},"exit_status":0,"signal":null,"duration_us":1500,"network":[]})j";
  append(record);
  EXPECT_EQ(*read_file(path_), line + "\n");
  EXPECT_EQ(*parse_audit_record(line), record);
  EXPECT_EQ(entry_info(path_)->st_mode & 0777, 0600U);
}

TEST_F(Audit, AnyBytesStayOneValidLine) {
  std::string bytes;
  for (int byte = 0; byte < 256; ++byte) bytes += static_cast<char>(byte);
  const std::string line = to_json(AuditRecord{.command = bytes});
  EXPECT_FALSE(has(line, '\n'));
  EXPECT_EQ(parse_audit_record(line)->command.substr(0, 128), bytes.substr(0, 128));
}

TEST_F(Audit, MasksSecretsAndBoundsTheCommand) {
  const auto record =
      make_audit_record("TOKEN=abc echo canary-77", {.reason = "prints canary-77"}, {"canary-77"});
  EXPECT_EQ(record.command, "TOKEN=[masked] echo [masked]");
  EXPECT_EQ(record.reason, "prints [masked]");
  const auto padded = make_audit_record("first" + std::string(100'000, ' ') + "last", {}, {});
  EXPECT_TRUE(padded.command.starts_with("first") && padded.command.ends_with("last"));
  EXPECT_TRUE(contains(padded.command, "[34473 bytes left out]"));
  EXPECT_NE(padded.id, record.id);
}

TEST_F(Audit, ParallelWritersTearNoLine) {
  {
    std::vector<std::jthread> writers;
    for (char letter = 'a'; letter < 'i'; ++letter)
      writers.emplace_back([this, letter] {
        for (int i = 0; i < 20; ++i) append({.command = std::string(9'000, letter)});
      });
  }
  EXPECT_EQ(std::ranges::count(*read_file(path_), '\n'), 160);
  AuditReader reader{path_, {}};
  EXPECT_EQ(commands(reader).size(), 160U * 9'001 - 1);
}

TEST_F(Audit, ATornOrNewerLineCostsOnlyItself) {
  append({.command = "a"});
  append_bytes("{\"version\":2}\n{\"version\":1,\"id");
  append({.command = "b"});
  AuditReader reader{path_, {}};
  EXPECT_EQ(commands(reader), "a b");
  EXPECT_EQ(reader.unreadable_lines(), 2U);
}

TEST_F(Audit, SaysWhyItCannotWrite) {
  scratch_.write("file", "");
  EXPECT_TRUE(
      AuditLog::open(scratch_.path("file/state")).error().cause.starts_with("cannot write the audit log: "));
  scratch_.shell("ln -sf /dev/full " + path_);
  EXPECT_EQ(log_.append({}).error().code, ENOSPC);
}

TEST_F(Audit, Filters) {
  append({.time = 1000, .workspace = "/w", .command = "ask", .verdict = Decision::allow});
  append(
      {.time = 2000, .workspace = "/w2", .conversation = "c", .command = "\"b\"", .verdict = Decision::ask});
  append(
      {.time = 3000, .workspace = "/w", .command = "c", .verdict = Decision::deny, .category = "git-loss"});
  for (const auto& [filter, expected] :
       std::vector<std::pair<AuditFilter, std::string>>{{{.verdict = Decision::ask}, "\"b\""},
                                                        {{.only_blocked = true}, "\"b\" c"},
                                                        {{.workspace = "/w"}, "ask c"},
                                                        {{.conversation = "c"}, "\"b\""},
                                                        {{.category = "git-loss"}, "c"},
                                                        {{.command_part = "b\""}, "\"b\""},
                                                        {{.since = 2000}, "\"b\" c"}}) {
    AuditReader reader{path_, filter};
    EXPECT_EQ(commands(reader), expected);
  }
}

TEST_F(Audit, TailsAcrossBlocks) {
  Strings all;
  for (int i = 0; i < 12; ++i)
    append({.folder = std::string(60'000, 'f'), .command = all.emplace_back(concat(i))});
  append_bytes("{\"unfinished");
  for (const size_t count : {0, 1, 5, 11, 12, 13}) {
    AuditReader reader{path_, {}};
    ASSERT_TRUE(reader.keep_last(count));
    EXPECT_EQ(commands(reader), join(std::span{all}.last(std::min(count, all.size())), " "));
  }
}

TEST_F(Audit, FollowsTheNameWhenTheLogIsMoved) {
  AuditReader reader{path_, {}};
  append({.command = "a"});
  EXPECT_EQ(commands(reader), "a");
  append({.command = "b"});
  scratch_.shell("mv " + path_ + " old");
  EXPECT_EQ(commands(reader), "b");
  append({.command = "c"});
  EXPECT_EQ(commands(reader), "c");
}

}  // namespace
}  // namespace gatesh
