#include "runner/frontends/report/report.h"
#include "runner/frontends/report/words.h"

namespace gatesh::report {
namespace {

// Where no markup, link or mention means anything. The fence is longer than any run of backticks inside.
std::string code_span(std::string_view raw) {
  std::string text;
  size_t longest_run = 0;
  size_t run = 0;
  for (const char c : printable(raw)) {
    // A table is split before its spans are read, and parsers disagree on whether `\\|` ends a cell.
    if (c == '|') text += text.ends_with('\\') ? " \\" : "\\";
    text += c;
    run = c == '`' ? run + 1 : 0;
    longest_run = std::max(longest_run, run);
  }
  if (trim(text).empty()) return {};
  const std::string fence(longest_run + 1, '`');
  const char* padding = longest_run > 0 || text.ends_with('\\') ? " " : "";
  return concat(fence, padding, text, padding, fence);
}

// Words that could be taken for anything but words become code, since no escape stops a bare link.
std::string markdown_words(std::string_view raw) {
  const auto is_plain = [](std::string_view word) {
    return word.find_first_not_of("0123456789.:+-") == std::string_view::npos ||
           std::ranges::all_of(
               word, [](unsigned char c) { return std::isalnum(c) || has(std::string_view{"+-'(,"}, c); });
  };
  Strings words;
  for (const std::string_view word : split(raw, ' ')) {
    const std::string_view stem = word.substr(0, word.find_last_not_of(".,:;)") + 1);
    words.push_back(is_plain(stem) ? std::string{word} : concat(code_span(stem), word.substr(stem.size())));
  }
  return join(words, " ");
}

std::string markdown_prose(std::string_view raw) {
  std::string text;
  for (const Piece& piece : pieces_of(raw)) {
    const std::string part = piece.is_code ? code_span(piece.text) : markdown_words(piece.text);
    if (!text.empty() && !part.empty() && !has(std::string_view{".,:;"}, part.front())) text += ' ';
    text += part;
  }
  return text;
}

std::string markdown_section(const Section& section) {
  std::string text = concat("\n## ", section.title, "\n\n");
  if (!section.rows.empty()) {
    for (const Column& column : section.columns) text += concat("| ", column.title, ' ');
    text += "|\n";
    for (const Column& column : section.columns)
      text += column.kind == Column::Kind::number ? "| --: " : "| --- ";
    text += "|\n";
  }
  for (const Row& row : section.rows) {
    for (size_t index = 0; index < row.cells.size(); ++index) {
      const bool is_code = section.columns[index].kind == Column::Kind::code;
      text += concat("| ", is_code ? code_span(row.cells[index].text) : markdown_prose(row.cells[index].text),
                     ' ');
    }
    text += "|\n";
  }
  if (section.note.empty()) return text;
  return concat(text, section.rows.empty() ? "" : "\n", markdown_prose(section.note), '\n');
}

}  // namespace

std::string as_markdown(const Report& report) {
  std::string text =
      concat("# gatesh report\n\nFor ", markdown_words(report.scope), ". ", report.period, "\n\n");
  for (const Outcome& outcome : report.outcomes)
    text += concat("- **", outcome.title, ":** ", markdown_prose(outcome.sentence), '\n');
  for (const Outcome& outcome : report.outcomes)
    if (!outcome.rows.empty()) text += markdown_section(outcome);
  Strings figures;
  for (const Figure& figure : report.figures)
    figures.push_back(concat("**", figure.value, "** ", figure.label));
  text += concat("\n## Commands\n\n", join(figures, " · "), '\n');
  for (const Section& section : report.sections) text += markdown_section(section);
  return text;
}

}  // namespace gatesh::report
