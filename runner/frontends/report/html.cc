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
.figures { display: grid; grid-template-columns: repeat(auto-fit, minmax(9rem, 1fr)); gap: .75rem; margin-bottom: .75rem; }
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
.outcomes { margin: 1.25rem 0 0; }
.outcomes div { display: grid; grid-template-columns: 7rem 1fr; padding: .6rem 1rem; border-left: 4px solid var(--tone); }
.outcomes div + div { border-top: 1px solid var(--line); }
dt, dt a { color: var(--tone); font-weight: 600; }
dd { margin: 0; overflow-wrap: anywhere; }
dd code, p code, .prose code { padding: .05rem .25rem; border-radius: 4px; background: #8892a024; }
tr.diff td { padding: 0 .8rem .45rem; border: 0; max-width: 0; }
summary { color: var(--faint); font-size: 13px; cursor: pointer; }
pre { margin: .3rem 0 0; padding: .4rem 0; border-radius: 6px; background: var(--page); tab-size: 4;
  font: 13px/1.5 ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere; }
pre > * { display: block; padding: 0 .6rem; font-style: normal; text-decoration: none; unicode-bidi: isolate; }
ins { background: #2ea04329; } del { background: #f8514929; } pre i { color: var(--faint); }
@media (max-width: 44rem) {
  body { padding: 1rem .75rem; }
  .outcomes div { grid-template-columns: 1fr; }
  .figures { grid-template-columns: repeat(auto-fit, minmax(6rem, 1fr)); }
  figcaption { flex-wrap: wrap; gap: .2rem 1rem; }
  figcaption span:nth-child(2) { order: 1; width: 100%; }
  table, tbody { display: block; }
  tr { display: flex; flex-wrap: wrap; gap: .1rem .8rem; padding: .5rem .8rem; }
  tr:first-child, td:empty { display: none; }
  tr:nth-child(n+3):not(.diff) { border-top: 1px solid var(--line); }
  td, tr.diff td { width: auto !important; max-width: none; padding: 0; border: 0; }
  td.code, td.prose, tr.diff td { flex-basis: 100%; min-width: 0; }
  tr.diff { padding-top: 0; }
  td.number::before { content: attr(title) " "; }
  #changed + div td::before { content: none; }
}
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

// Short ones are open.
std::string html_diff(std::string_view diff, size_t columns) {
  constexpr size_t kMostOpenLines = 40;
  const auto lines = split(diff, '\n');
  std::string text = concat("<tr class=diff><td colspan=", columns, "><details",
                            lines.size() <= kMostOpenLines ? " open" : "", "><summary>diff</summary><pre>");
  for (std::string_view line : lines) {
    const char* tag = line[0] == '+' ? "ins" : line[0] == '-' ? "del" : line[0] == ' ' ? "span" : "i";
    text += concat('<', tag, '>');
    for (size_t tab = 0; (tab = line.find('\t')) != std::string_view::npos; line.remove_prefix(tab + 1))
      text += html_text(line.substr(0, tab)) + '\t';
    text += concat(html_text(line), "</", tag, '>');
  }
  return text + "</pre></details></td></tr>\n";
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
      const std::string& cell = row.cells[index].text;
      text += concat("<td class=", class_of(column),
                     column.kind == Column::Kind::number ? " title=" + column.title : "", '>',
                     cell.empty()                        ? ""
                     : column.kind == Column::Kind::code ? html_code(cell)
                                                         : html_prose(cell),
                     "</td>");
    }
    text += "</tr>\n";
    if (!row.diff.empty()) text += html_diff(row.diff, row.cells.size());
  }
  return text + "</table></div>\n";
}

std::string html_section(const Section& section) {
  return concat("<h2 id=", section.key, '>', html_text(section.title), "</h2>\n",
                section.rows.empty() ? "" : html_table(section),
                section.note.empty() ? "" : concat("<p>", html_prose(section.note), "</p>\n"));
}

}  // namespace

std::string as_html(const Report& report) {
  std::string text = concat(kPageHead, "<h1>gatesh report</h1>\n<p>", html_text(report.scope), " · ",
                            html_text(report.period), "</p>\n<dl class=\"card outcomes\">\n");
  for (const Outcome& outcome : report.outcomes)
    text += concat(
        "<div class=", class_of(outcome.tone), "><dt>",
        outcome.rows.empty() ? outcome.title : concat("<a href=#", outcome.key, '>', outcome.title, "</a>"),
        "</dt><dd>", html_prose(outcome.sentence), "</dd></div>\n");
  text += "</dl>\n";
  for (const Outcome& outcome : report.outcomes)
    if (!outcome.rows.empty()) text += html_section(outcome);
  text += "<h2>Commands</h2>\n<div class=figures>\n";
  for (const Figure& figure : report.figures)
    text += concat("<div class=\"card ", class_of(figure.value == 0 ? Tone::plain : figure.tone), "\"><b>",
                   figure.value, "</b>", html_text(figure.label), "</div>\n");
  text += "</div>\n" + html_chart(report.activity);
  for (const Section& section : report.sections) text += html_section(section);
  return text + "</html>\n";
}

}  // namespace gatesh::report
