#include <nlohmann/json.hpp>

#include "base/json_text.h"
#include "runner/frontends/report/report.h"
#include "runner/records/audit/record.h"

namespace gatesh::report {
namespace {

using Json = nlohmann::ordered_json;

Json json_cell(const Cell& cell) {
  if (const auto* number = std::get_if<uint64_t>(&cell.exact)) return *number;
  if (const auto* moment = std::get_if<Moment>(&cell.exact)) return format_audit_time(moment->milliseconds);
  if (const auto* list = std::get_if<Strings>(&cell.exact)) return *list;
  const auto* whole = std::get_if<std::string>(&cell.exact);
  return cell.text.empty() ? Json() : Json(whole ? *whole : cell.text);
}

void add_json_rows(Json& object, const Section& section) {
  Json& rows = object["rows"] = Json::array();
  for (const Row& row : section.rows) {
    Json& cells = rows.emplace_back(Json::object());
    for (size_t index = 0; index < row.cells.size(); ++index)
      cells[section.columns[index].title] = json_cell(row.cells[index]);
  }
  object["left_out"] = section.left_out;
}

}  // namespace

std::string as_json(const Report& report) {
  const auto time = [&report](int64_t value) {
    return report.last == 0 ? Json() : Json(format_audit_time(value));
  };
  Json all{{"version", 1}, {"scope", report.scope}, {"from", time(report.first)}, {"to", time(report.last)}};
  for (const Outcome& outcome : report.outcomes) {
    Json& object = all["outcomes"][outcome.key] = {{"count", outcome.count}, {"summary", outcome.sentence}};
    add_json_rows(object, outcome);
  }
  for (const Figure& figure : report.figures) all["figures"][figure.key] = figure.value;
  for (const Section& section : report.sections) add_json_rows(all[section.key], section);
  return json_text(all) + '\n';
}

}  // namespace gatesh::report
