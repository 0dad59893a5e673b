#include <gtest/gtest.h>

#include <thread>

#include "base/files.h"
#include "runner/records/audit/log.h"
#include "runner/records/audit/parts.h"
#include "runner/records/audit/pending.h"
#include "runner/records/audit/reader.h"
#include "runner/records/audit/skim.h"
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
  std::string state_ = scratch_.path("state/gatesh");
  AuditLog log_{state_};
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
  EXPECT_TRUE(reader.warnings().at(0).ends_with("from a later release: 2"));
}

TEST_F(Audit, ALineThatIsDamagedInTheMiddleIsNotAmongTheLast) {
  const AuditRecord record{.command = "a", .verdict = Decision::allow, .exit_status = 0};
  append(record);
  std::string line = to_json(record) + '\n';
  line[line.find("stage")] = '\0';
  append_bytes(line);
  AuditReader reader{path_, {}};
  ASSERT_TRUE(reader.keep_last(1));
  EXPECT_EQ(commands(reader), "a");
}

TEST_F(Audit, SaysWhyItCannotWrite) {
  scratch_.write("file", "");
  EXPECT_TRUE(AuditLog{scratch_.path("file/state")}.prepare().error().cause.starts_with(
      "cannot write the audit log: "));
  scratch_.shell(concat("mkdir -p ", state_, " && mkfifo ", path_));
  EXPECT_TRUE(log_.append({}).error().text().ends_with("audit.jsonl is not a regular file; delete it"));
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

TEST_F(Audit, RotatesAndCompressesWithoutLosingALine) {
  AuditReader follower{path_, {}};
  for (const char* name : {"a", "b", "c"}) {
    append({.command = name});
    EXPECT_EQ(commands(follower), name);
    append_bytes(std::string(kAuditPartBytes, 'x') + '\n');
  }
  append({.command = "d"});
  ASSERT_TRUE(compress_audit_parts(path_));
  EXPECT_EQ(scratch_.shell("ls " + state_),
            "audit.000001.jsonl.gz\naudit.000002.jsonl.gz\naudit.000003.jsonl\naudit.jsonl\nlast-part\n");
  EXPECT_EQ(commands(follower), "d");
  AuditReader whole{path_, {}};
  EXPECT_EQ(commands(whole), "a b c d");
  AuditReader tail{path_, {}};
  ASSERT_TRUE(tail.keep_last(3));
  EXPECT_EQ(commands(tail), "b c d");

  scratch_.shell(concat("truncate -s 100 ", state_, "/audit.000001.jsonl.gz"));
  AuditReader damaged{path_, {}};
  EXPECT_EQ(commands(damaged), "b c d");
  EXPECT_EQ(damaged.warnings().at(0), state_ + "/audit.000001.jsonl.gz is damaged; delete it");

  scratch_.shell(concat("rm ", state_, "/audit.0*"));
  ASSERT_TRUE(rotate_audit_log(path_));
  EXPECT_EQ(audit_parts(path_), Strings{state_ + "/audit.000004.jsonl"});
}

TEST_F(Audit, SinceReadsNoFurtherBackThanItMust) {
  const std::string old = to_json(AuditRecord{.time = 1000}) + '\n';
  append({.time = 1000});
  append_bytes("torn\n");
  for (const auto& [name, late] : {std::pair{"a", 10'001}, {"b", 9'000}, {"c", 0}}) {
    std::string lines;
    for (int count = 0; count < late; ++count) lines += old;
    append_bytes(lines);
    append({.time = 5000, .command = name});
  }
  AuditReader reader{path_, {.since = 2000}};
  EXPECT_EQ(commands(reader), "a b c");
  EXPECT_TRUE(reader.warnings().empty());
}

TEST_F(Audit, SkimsOnlyRoutineLines) {
  const AuditRecord routine{.id = "7f",
                            .time = 1250,
                            .workspace = "/w",
                            .conversation = "c",
                            .verdict = Decision::allow,
                            .exit_status = 3};
  AuditRecord misleading = routine;
  misleading.command = R"("exit_status":0,"block":"x","network":[]})";
  AuditRecord skimmed;
  EXPECT_TRUE(skim_audit_line(to_json(misleading), skimmed));
  EXPECT_EQ(skimmed, routine);
  for (const auto change : std::initializer_list<void (*)(AuditRecord&)>{
           [](AuditRecord& one) { one.verdict = Decision::ask; },
           [](AuditRecord& one) { one.block = "7f3a"; }, [](AuditRecord& one) { one.exit_status.reset(); },
           [](AuditRecord& one) { one.workspace = "/\""; },
           [](AuditRecord& one) { one.network.emplace_back(); },
           [](AuditRecord& one) { one.destroyed_count = 1; },
           [](AuditRecord& one) { one.is_sequel = true; }}) {
    AuditRecord other = misleading;
    change(other);
    EXPECT_FALSE(skim_audit_line(to_json(other), skimmed)) << to_json(other);
  }
}

TEST_F(Audit, WhatACrashLeavesIsLoggedOnce) {
  const auto record = [](const std::string& name, int64_t time) {
    return AuditRecord{.id = name, .time = time, .command = name};
  };
  auto pending = *PendingLog::open(state_);
  const auto ended = *pending->begin(record("ended-with-a-long-name", 1));
  ASSERT_TRUE(pending->begin(record("running", 2)));
  pending->finish(ended, record("ended-with-a-long-name", 1),
                  [](const Status& logged) { EXPECT_TRUE(logged); });
  ASSERT_TRUE(pending->begin(record("later", 3)));
  ASSERT_TRUE(pending->begin(record("told", 4)));
  AuditReader reader{path_, {}};
  PendingLog::recover(state_);
  EXPECT_EQ(commands(reader), "ended-with-a-long-name");

  pending.reset();
  ASSERT_TRUE(log_.append_unless_logged(record("told", 4)));
  PendingLog::recover(state_);
  PendingLog::recover(state_);
  EXPECT_EQ(commands(reader), "told running later");
  EXPECT_TRUE(read_file(path_)->ends_with("\"interrupted\":true}\n"));
}

}  // namespace
}  // namespace gatesh
