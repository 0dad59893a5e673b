// A report as plain values, and its four forms. The values are raw text: each form makes them safe itself.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "base/text.h"

namespace gatesh::report {

enum class Tone { plain, good, warning, bad };

struct Figure {
  std::string key;
  uint64_t value = 0;
  std::string label;
  Tone tone = Tone::plain;
};

struct Column {
  enum class Kind {
    label,  // short, and never wrapped
    number,
    status,  // takes the row's tone
    code,
    prose,  // with code in backticks
  };
  std::string title;  // also its key in JSON
  Kind kind = Kind::label;
};

struct Moment {
  int64_t milliseconds = 0;  // since 1970
};

struct Cell {
  // What JSON has in place of the text.
  using Exact = std::variant<std::monostate, uint64_t, Moment, std::string, Strings>;

  Cell(std::string shown, Exact value = {}) : text{std::move(shown)}, exact{std::move(value)} {}
  Cell(const char* shown) : text{shown} {}
  [[nodiscard]] static Cell count(uint64_t value) { return {concat(value), value}; }

  std::string text;
  Exact exact;
};

struct Row {
  std::vector<Cell> cells;
  Tone tone = Tone::plain;
  std::string diff;  // for the HTML page
};

struct Section {
  std::string key;
  std::string title;
  std::vector<Column> columns;
  std::vector<Row> rows;
  std::string note;  // that there is nothing to list, or what was left out
  size_t left_out = 0;

  // Keeps the last rows, of the `count` that there could be.
  void cap(size_t most_rows, size_t count);
};

// One thing that the person wants to know in the morning, answered in a sentence and then in full.
struct Outcome : Section {
  std::string sentence;  // with code in backticks
  uint64_t count = 0;
  Tone tone = Tone::plain;
};

// One stretch of the timeline's chart.
struct Stretch {
  std::string start;
  uint64_t ran = 0;
  uint64_t failed = 0;
  uint64_t blocked = 0;
};

struct Report {
  std::string scope;
  std::string period;
  int64_t first = 0;  // both zero if no command is on record
  int64_t last = 0;
  std::vector<Outcome> outcomes;
  std::vector<Figure> figures;
  std::vector<Stretch> activity;
  std::vector<Section> sections;

  // With the date, unless all of the report is within that day.
  [[nodiscard]] Cell when(int64_t milliseconds) const;
};

[[nodiscard]] std::string as_text(const Report& report);
[[nodiscard]] std::string as_markdown(const Report& report);
// One page that loads nothing and runs no script.
[[nodiscard]] std::string as_html(const Report& report);
[[nodiscard]] std::string as_json(const Report& report);

}  // namespace gatesh::report
