// `gatesh report`: a summary of the audit log, for people.
#include "base/files.h"
#include "base/settings_file.h"
#include "runner/approvals/answer.h"
#include "runner/audit/pending.h"
#include "runner/audit/reader.h"
#include "runner/ci/job.h"
#include "runner/commands/commands.h"
#include "runner/exit_status.h"
#include "runner/report/summary.h"

namespace gatesh {
namespace {

struct ReportForm {
  std::string (*render)(const report::Report&);
  size_t most_rows;
};

// Markdown's rows keep a job summary under GitHub's limit of a mebibyte.
constexpr ReportForm kReportForms[] = {
    {report::as_text, 30}, {report::as_markdown, 100}, {report::as_html, 2000}};

Result<ReportForm> choose_form(const Arguments& arguments) {
  const std::string file = to_lower(arguments.value("output"));
  const bool is_html = arguments.has("html") || file.ends_with(".html") || file.ends_with(".htm");
  const bool is_markdown = arguments.has("markdown") || file.ends_with(".md");
  std::string name = arguments.value("format", is_html ? "html" : is_markdown ? "markdown" : "text");
  if (name == "md") name = "markdown";
  const Setting format{.shape = Setting::Shape::text, .key = "--format", .value = name};
  TRY_ASSIGN(const size_t index, format.choice({"text", "markdown", "html"}));
  ReportForm form = kReportForms[index];
  if (!arguments.has("rows")) return form;
  const Setting rows{.shape = Setting::Shape::text, .key = "--rows", .value = arguments.value("rows")};
  TRY_ASSIGN(form.most_rows, rows.number());
  if (form.most_rows == 0) return rows.error("`--rows` must be at least 1");
  return form;
}

Result<int> write_report(const Strings& words) {
  TRY_ASSIGN(const Arguments arguments, parse_arguments(words, {{"format", true},
                                                                {"markdown"},
                                                                {"html"},
                                                                {"output", true, 'o'},
                                                                {"rows", true},
                                                                {"all"},
                                                                {"since", true}}));
  TRY(approvals::expect_outside_sandbox("the audit log cannot be read"));
  TRY_ASSIGN(const ReportForm form, choose_form(arguments));
  TRY_ASSIGN(const Places places, find_places(arguments));
  TRY_ASSIGN(AuditFilter filter, log_filter(arguments, places));
  filter.workspace = arguments.has("all") ? "" : places.workspace;
  if (!arguments.has("all") && !arguments.has("since")) filter.since = ci::job_start(places);
  std::string scope = filter.workspace.empty() ? "every workspace" : filter.workspace;
  if (!filter.conversation.empty()) scope += ", conversation " + filter.conversation;

  PendingLog::recover(places.state);
  AuditReader reader{audit_log_path(places.state), std::move(filter)};
  // Twice the rows, since a command can have a second line.
  TRY(reader.skim_all_but_last(2 * std::min(form.most_rows, SIZE_MAX / 2)));
  report::Summary summary{form.most_rows};
  report::Losses losses{places.state};
  for (;;) {
    TRY_ASSIGN(auto entry, reader.next());
    if (!entry) break;
    const std::optional<report::Loss> loss = losses.of(entry->record);
    if (loss && entry->is_skimmed) entry->record = parse_audit_record(entry->line).value_or(entry->record);
    summary.add(std::move(entry->record), loss);
  }
  for (const std::string& warning : reader.warnings()) tell(printable(warning));

  const std::string text = form.render(summary.finish(std::move(scope)));
  if (!arguments.has("output")) return print(text);
  // Not through a link, which a sandboxed command could have left under this name.
  TRY_ASSIGN(const UniqueFd file,
             open_file(arguments.value("output"), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW, 0644));
  TRY(write_all(file.get(), text));
  return 0;
}

}  // namespace

int report_command(const Strings& words) { return exit_status(write_report(words)); }

}  // namespace gatesh
