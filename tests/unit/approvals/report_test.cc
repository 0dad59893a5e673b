#include <gtest/gtest.h>

#include "runner/frontends/report/summary.h"

namespace gatesh::report {
namespace {

Report report_of(const std::vector<AuditRecord>& records, size_t most_rows = 10) {
  Summary summary{most_rows};
  for (const AuditRecord& record : records) summary.add(record);
  return summary.finish("shop");
}

AuditRecord ran(std::string command, int status = 0) {
  return {.command = std::move(command), .verdict = Decision::allow, .exit_status = status};
}

const Section& section_titled(const Report& report, std::string_view title) {
  return *std::ranges::find(report.sections, title, &Section::title);
}

TEST(Report, RetriesShareARowThatTellsOfTheirApproval) {
  const AuditRecord blocked{
      .command = "git reset --hard", .category = "git-loss", .reason = "edits", .block = "7f3a"};
  AuditRecord retry = ran(blocked.command);
  retry.block = blocked.block;
  AuditRecord reworded = blocked;
  reworded.block = "0b1c";
  const Report report = report_of({blocked, reworded, retry, ran("false", 1)});
  EXPECT_TRUE(contains(as_text(report), "2 ran, 1 of them failed, 2 blocked, 1 approved"));
  const auto& rows = section_titled(report, "Blocked").rows;
  ASSERT_EQ(rows.size(), 1);
  EXPECT_EQ(rows[0].cells[1].text, "approved 7f3a");
  EXPECT_EQ(rows[0].cells[2].text, "2");
}

TEST(Report, ItCountsAllAndSaysWhatItLeftOut) {
  std::vector<AuditRecord> records;
  records.reserve(25);
  for (int index = 0; index < 25; ++index) records.push_back({.time = index, .reason = concat(index)});
  const std::string text = as_text(report_of(records));
  for (const char* part : {"25 blocked", "15 more are left out", "the last 10 of 25"})
    EXPECT_TRUE(contains(text, part)) << text;
  EXPECT_TRUE(contains(as_html(report_of({})), "No commands are on record."));
}

TEST(Report, CommandsStayText) {
  const struct {
    std::string (*render)(const Report&);
    std::string written, shown;
  } cases[] = {
      {as_text, "a\x1b[2Jb\r", "a\\x1b[2Jb\\x0d"},
      {as_html, "</td><img src=x onerror='a'>&", "&#60;/td&#62;&#60;img src=x onerror=&#39;a&#39;&#62;&#38;"},
      {as_markdown, "a | b\n# c", R"(| `a \| b\n# c` |)"},
      {as_markdown, "`a` ``b``", "| ``` `a` ``b`` ``` |"},
      {as_markdown, R"(grep a\|b)", R"(| `grep a\ \|b` |)"},
  };
  for (const auto& [render, written, shown] : cases) {
    const std::string text = render(report_of({ran(written)}));
    EXPECT_TRUE(contains(text, shown)) << text;
  }
}

TEST(Report, NamesInAReasonStayTextToo) {
  const Report report =
      report_of({{.reason = "`rm a` would delete ![x](//a.test/b) <b> @team ` www.a.test."}});
  EXPECT_TRUE(
      contains(as_markdown(report), "delete `![x](//a.test/b`) `<b>` `@team` `` ` `` `www.a.test`. |"));
  EXPECT_FALSE(contains(as_html(report), "<b> "));
}

}  // namespace
}  // namespace gatesh::report
