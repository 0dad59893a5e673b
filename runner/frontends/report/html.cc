#include "runner/frontends/report/report.h"
#include "runner/frontends/report/words.h"

namespace gatesh::report {
namespace {

constexpr std::string_view kPageHead = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>gatesh report</title>
<style>
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --ink: #1c2330; --faint: #5d6778; --line: #e1e5eb;
  --plain: #5d6778; --good: #1d7a4c; --warning: #9a5b00; --bad: #bd2c38; }
@media (prefers-color-scheme: dark) { :root { --page: #12161d; --card: #1b212b; --ink: #e4e8ef; --faint: #97a2b4;
  --line: #2d3542; --plain: #97a2b4; --good: #56c68d; --warning: #eab052; --bad: #f4808a; } }
body { max-width: 76rem; margin: 0 auto; padding: 2rem 1.25rem; background: var(--page); color: var(--ink);
  font: 15px/1.45 system-ui, sans-serif; }
h1 { margin: 0; font-size: 1.6rem; }
h2 { margin: 2rem 0 .6rem; font-size: 1.1rem; }
p { margin: .35rem 0; color: var(--faint); overflow-wrap: anywhere; }
code { font: 13px/1.5 ui-monospace, monospace; overflow-wrap: anywhere; white-space: pre-wrap; unicode-bidi: isolate; }
.plain { --tone: var(--plain); } .good { --tone: var(--good); }
.warning { --tone: var(--warning); } .bad { --tone: var(--bad); }
.card { border: 1px solid var(--line); border-radius: 8px; background: var(--card); overflow-x: auto; }
.figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(9rem, 1fr)); gap: .75rem; margin: 1.25rem 0 .75rem; }
.figures div { padding: .7rem 1rem; color: var(--faint); }
.figures b { display: block; color: var(--tone); font-size: 1.7rem; line-height: 1.2; }
figure { margin: 0; padding: 1rem 1rem .6rem; }
.bars { display: flex; gap: 2px; height: 7rem; border-bottom: 1px solid var(--line); }
.bars div { display: flex; flex: 1; flex-direction: column-reverse; }
.bars i { min-height: 3px; background: var(--tone); }
figcaption { display: flex; justify-content: space-between; gap: 1rem; margin-top: .4rem; color: var(--faint); font-size: 13px; }
figcaption b { margin-left: .6rem; color: var(--tone); }
table { width: 100%; border-collapse: collapse; }
th, td { padding: .45rem .8rem; text-align: left; vertical-align: baseline; }
th { color: var(--faint); font-size: 13px; font-weight: 500; }
td { border-top: 1px solid var(--line); }
.label, .number, .status { width: 1%; white-space: nowrap; font-variant-numeric: tabular-nums; }
.number { text-align: right; }
td.label, td.number { color: var(--faint); }
td.status { color: var(--tone); font-weight: 600; }
td.code code { display: block; max-height: 9em; overflow-y: auto; }
.code, .prose { min-width: 13rem; overflow-wrap: anywhere; }
</style>
)";

std::string html_text(std::string_view raw) {
  std::string text;
  for (const char c : printable(raw))
    text += has(std::string_view{"&<>\"'"}, c) ? concat("&#", int{c}, ';') : std::string{c};
  return text;
}

std::string html_code(std::string_view raw) {
  Strings lines;
  for (const std::string_view line : split(raw, '\n')) lines.push_back(html_text(line));
  return concat("<code>", join(lines, "\n"), "</code>");
}

std::string html_prose(std::string_view raw) {
  std::string text;
  for (const Piece& piece : pieces_of(raw))
    text += piece.is_code ? html_code(piece.text) : html_text(piece.text);
  return text;
}

std::string_view class_of(Tone tone) {
  constexpr std::string_view kNames[] = {"plain", "good", "warning", "bad"};
  return kNames[static_cast<size_t>(tone)];
}

std::string_view class_of(const Column& column) {
  constexpr std::string_view kNames[] = {"label", "number", "status", "code", "prose"};
  return kNames[static_cast<size_t>(column.kind)];
}

std::string html_chart(const std::vector<Stretch>& activity) {
  uint64_t most = 0;
  for (const Stretch& stretch : activity)
    most = std::max(most, stretch.ran + stretch.failed + stretch.blocked);
  if (most == 0) return {};
  const auto bar = [most](uint64_t count, Tone tone) {
    return count == 0 ? ""
                      : concat("<i class=", class_of(tone), " style=height:", count * 100 / most, "%></i>");
  };
  std::string text = "<figure class=card><div class=bars role=img aria-label=\"Commands over time\">\n";
  for (const Stretch& stretch : activity)
    text += concat("<div title=\"", html_text(stretch.start), ": ", stretch.ran, " succeeded, ",
                   stretch.failed, " failed, ", stretch.blocked, " blocked\">", bar(stretch.ran, Tone::good),
                   bar(stretch.failed, Tone::plain), bar(stretch.blocked, Tone::warning), "</div>\n");
  return concat(text, "</div><figcaption><span>", html_text(activity.front().start),
                "</span><span><b class=good>■</b> succeeded <b class=plain>■</b> failed "
                "<b class=warning>■</b> blocked; the tallest bar is ",
                most, "</span><span>", html_text(activity.back().start), "</span></figcaption></figure>\n");
}

std::string html_table(const Section& section) {
  std::string text = "<div class=card><table>\n<tr>";
  for (const Column& column : section.columns)
    text += concat("<th class=", class_of(column), '>', html_text(column.title), "</th>");
  text += "</tr>\n";
  for (const Row& row : section.rows) {
    text += concat("<tr class=", class_of(row.tone), '>');
    for (size_t index = 0; index < row.cells.size(); ++index) {
      const Column& column = section.columns[index];
      text += concat(
          "<td class=", class_of(column), '>',
          column.kind == Column::Kind::code ? html_code(row.cells[index]) : html_prose(row.cells[index]),
          "</td>");
    }
    text += "</tr>\n";
  }
  return text + "</table></div>\n";
}

}  // namespace

std::string as_html(const Report& report) {
  std::string text = concat(kPageHead, "<h1>gatesh report</h1>\n<p>", html_text(report.scope), " · ",
                            html_text(report.period), "</p>\n<div class=figures>\n");
  for (const Figure& figure : report.figures)
    text += concat("<div class=\"card ", class_of(figure.value == 0 ? Tone::plain : figure.tone), "\"><b>",
                   figure.value, "</b>", html_text(figure.label), "</div>\n");
  text += "</div>\n" + html_chart(report.activity);
  for (const Section& section : report.sections) {
    text += concat("<h2>", html_text(section.title), "</h2>\n");
    if (!section.rows.empty()) text += html_table(section);
    if (!section.note.empty()) text += concat("<p>", html_prose(section.note), "</p>\n");
  }
  return text + "</html>\n";
}

}  // namespace gatesh::report
