// A report as plain values, and its three forms. The values are raw text: each form makes them safe itself.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/text.h"

namespace gatesh::report {

enum class Tone { plain, good, warning, bad };

struct Figure {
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
  std::string title;
  Kind kind = Kind::label;
};

struct Row {
  Strings cells;
  Tone tone = Tone::plain;
};

struct Section {
  std::string title;
  std::string note;  // that there is nothing to list, or what was left out
  std::vector<Column> columns;
  std::vector<Row> rows;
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
  std::vector<Figure> figures;
  std::vector<Stretch> activity;
  std::vector<Section> sections;
};

[[nodiscard]] std::string as_text(const Report& report);
[[nodiscard]] std::string as_markdown(const Report& report);
// One page that loads nothing and runs no script.
[[nodiscard]] std::string as_html(const Report& report);

}  // namespace gatesh::report
