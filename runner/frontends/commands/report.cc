// `gatesh report`: what came of the commands, and then a summary of the audit log.
#include "base/files.h"
#include "runner/frontends/ci/job.h"
#include "runner/frontends/commands/commands.h"
#include "runner/frontends/commands/log.h"
#include "runner/frontends/report/outcomes.h"
#include "runner/frontends/report/summary.h"
#include "runner/records/audit/pending.h"

namespace gatesh {
namespace {

struct ReportForm {
  std::string (*render)(const report::Report&);
  size_t most_rows;
};

// Markdown's rows keep a job summary under GitHub's limit of a mebibyte.
constexpr ReportForm kReportForms[] = {
    {report::as_text, 30}, {report::as_markdown, 100}, {report::as_html, 2000}, {report::as_json, 2000}};

// The form when --format names none.
std::string_view implied_form(const Arguments& arguments) {
  for (const char* form : {"markdown", "html", "json"})
    if (arguments.has(form)) return form;
  const std::string file = to_lower(arguments.value("output"));
  if (file.ends_with(".md")) return "markdown";
  if (file.ends_with(".json")) return "json";
  return file.ends_with(".html") || file.ends_with(".htm") ? "html" : "text";
}

Result<ReportForm> choose_form(const Arguments& arguments) {
  TRY(arguments.expect_at_most_one({"format", "markdown", "html", "json"}));
  Setting format = arguments.setting("format", implied_form(arguments));
  if (format.value == "md") format.value = "markdown";
  TRY_ASSIGN(const size_t index, format.choice({"text", "markdown", "html", "json"}));
  ReportForm form = kReportForms[index];
  if (!arguments.has("rows")) return form;
  const Setting rows = arguments.setting("rows");
  TRY_ASSIGN(form.most_rows, rows.number());
  if (form.most_rows == 0) return rows.error("`--rows` must be at least 1");
  return form;
}

// Not through a link, which a sandboxed command could have left under this name.
Status write_report_file(const std::string& path, std::string_view text) {
  const auto file = open_file(path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW, 0644);
  if (file) return write_all(file->get(), text);
  if (!read_link(path)) return file.error();
  return Error{.cause = path + " is a symlink, which a command could have left there",
               .remedy = "name the file itself, or leave out -o"};
}

Result<int> write_report(const Arguments& arguments) {
  TRY_ASSIGN(const ReportForm form, choose_form(arguments));
  TRY_ASSIGN(const Places places, find_places(arguments));
  TRY_ASSIGN(AuditFilter filter, workspace_filter(arguments, places));
  if (!arguments.has("all") && !arguments.has("since")) filter.since = ci::job_start(places);
  std::string scope = scope_of(filter);

  PendingLog::recover(places.state);
  report::Outcomes outcomes{filter};
  AuditReader reader{audit_log_path(places.state), std::move(filter)};
  // Twice the rows, since a command can have a second line.
  TRY(reader.skim_all_but_last(2 * std::min(form.most_rows, SIZE_MAX / 2)));
  report::Summary summary{form.most_rows};
  for (;;) {
    TRY_ASSIGN(auto entry, reader.next());
    if (!entry) break;
    outcomes.add(entry->record);
    summary.add(std::move(entry->record));
  }
  for (const std::string& warning : reader.warnings()) tell(printable(warning));

  report::Report report = summary.finish(std::move(scope));
  report.outcomes = std::move(outcomes).finish(places, report, form.most_rows);
  if (form.render != report::as_json) report::leave_out_waiting_blocks(report);
  const std::string text = form.render(report);
  if (!arguments.has("output")) return print(text);
  TRY(write_report_file(arguments.value("output"), text));
  return 0;
}

constexpr Option kReportOptions[] = {
    {"format", "text|markdown|html|json", "by default as the output file's name ends, or else text"},
    {"markdown", "", "the same as --format markdown"},
    {"html", "", "the same as --format html"},
    {"json", "", "the same as --format json"},
    {"output", "FILE", "write there instead of to standard output", 'o'},
    {"rows", "N", "the most rows in a section"},
    kAllOption,
    kSinceOption,
    kWorkspaceOption,
    kConversationOption};

}  // namespace

constexpr Subcommand kReportCommand{
    .name = "report",
    .usage = "[--format text|markdown|html|json] [-o FILE] [--all] [--since AGE]",
    .summary = "what was lost, waits for you, was sent and has changed",
    .options = kReportOptions,
    .refusal_inside = "the audit log cannot be read",
    .run = write_report};

}  // namespace gatesh
