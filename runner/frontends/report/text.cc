#include "runner/frontends/report/report.h"

namespace gatesh::report {
namespace {

using Kind = Column::Kind;

bool is_long(const Column& column) { return column.kind == Kind::code || column.kind == Kind::prose; }

size_t width_of(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xc0) != 0x80; });
}

// The short cells line up in columns. The first long one follows them, and the others go underneath.
std::string text_section(const Section& section) {
  std::vector<size_t> widths(section.columns.size());
  Row titles;
  for (const Column& column : section.columns) titles.cells.emplace_back(column.title);
  std::vector<Row> rows = section.rows;
  if (!rows.empty()) rows.insert(rows.begin(), titles);
  for (Row& row : rows)
    for (size_t index = 0; index < widths.size(); ++index) {
      row.cells[index] = printable(row.cells[index].text);
      widths[index] = std::max(widths[index], width_of(row.cells[index].text));
    }

  std::string text = concat('\n', section.title, '\n');
  for (const Row& row : rows) {
    std::string line = "  ";
    Strings long_cells;
    for (size_t index = 0; index < widths.size(); ++index) {
      const std::string& cell = row.cells[index].text;
      const std::string padding(widths[index] - width_of(cell), ' ');
      if (!is_long(section.columns[index]))
        line += section.columns[index].kind == Kind::number ? concat(padding, cell, "  ")
                                                            : concat(cell, padding, "  ");
      else if (!cell.empty() && (long_cells.empty() || &row != rows.data()))
        long_cells.push_back(cell);
    }
    line += join(long_cells, "\n      ");
    text += concat(line.substr(0, line.find_last_not_of(' ') + 1), '\n');
  }
  return section.note.empty() ? text : concat(text, "  ", printable(section.note), '\n');
}

}  // namespace

std::string as_text(const Report& report) {
  constexpr size_t kTitleColumns = 11;
  std::string text = concat("gatesh report: ", printable(report.scope), '\n', report.period, "\n\n");
  for (const Outcome& outcome : report.outcomes)
    text += concat(outcome.title, std::string(kTitleColumns - outcome.title.size(), ' '),
                   printable(outcome.sentence), '\n');
  for (const Outcome& outcome : report.outcomes)
    if (!outcome.rows.empty()) text += text_section(outcome);
  Strings figures;
  for (const Figure& figure : report.figures) figures.push_back(concat(figure.value, ' ', figure.label));
  text += concat("\nCommands\n  ", join(figures, ", "), '\n');
  for (const Section& section : report.sections) text += text_section(section);
  return text;
}

}  // namespace gatesh::report
