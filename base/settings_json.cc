// JSON settings, from the parser's events, so that each value knows its line.
#include <nlohmann/json.hpp>

#include "base/settings_builder.h"

namespace gatesh {
namespace {

// The parser tells its handler no positions, so its input counts the lines.
struct LineCountingIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char* at;
  int* line;

  reference operator*() const { return *at; }
  LineCountingIterator& operator++() {
    if (*at++ == '\n') ++*line;
    return *this;
  }
  bool operator==(const LineCountingIterator&) const = default;
};

const char* json_remedy(std::string_view cause) {
  if (cause.starts_with("unexpected ']'") || cause.starts_with("unexpected '}'"))
    return "remove any comma before the closing bracket";
  return cause == "invalid literal" ? "put text in double quotes" : "";
}

struct JsonEvents {
  SettingsBuilder builder;
  std::string_view source;
  int line = 1;
  bool has_begun = false;
  Status status;

  bool null() { return keep(builder.add(builder.make(Setting::Shape::nothing, line))); }
  bool boolean(bool value) { return text(value ? "true" : "false"); }
  bool number_integer(int64_t value) { return text(std::to_string(value)); }
  bool number_unsigned(uint64_t value) { return text(std::to_string(value)); }
  bool number_float(double, const std::string& written) { return text(written); }
  bool string(std::string& value) { return text(std::move(value)); }
  bool key(std::string& value) { return text(std::move(value)); }
  bool binary(nlohmann::json::binary_t&) { return null(); }
  bool start_object(size_t) { return keep(builder.open(Setting::Shape::section, line)); }
  bool start_array(size_t) { return keep(builder.open(Setting::Shape::list, line)); }
  bool end_object() { return keep(builder.add(builder.close())); }
  bool end_array() { return end_object(); }

  bool parse_error(size_t, const std::string&, const std::exception& problem) {
    // Leaves out the text last read, which may be a secret.
    std::string_view cause = problem.what();
    if (const size_t dash = cause.find(" - "); dash != std::string_view::npos) cause.remove_prefix(dash + 3);
    cause = cause.substr(0, cause.find("; last read"));
    // Blanks and comments alone set nothing.
    if (!has_begun && cause.starts_with("unexpected end of input")) return false;
    return keep(builder.error(line, "not valid JSON: " + printable(cause.substr(0, 200)),
                              remedy_for_pasted(source, line).value_or(json_remedy(cause))));
  }

  bool text(std::string value) {
    return keep(builder.add(builder.make(Setting::Shape::text, line, std::move(value))));
  }
  bool keep(Status outcome) {
    has_begun = true;
    status = std::move(outcome);
    return static_cast<bool>(status);
  }
};

}  // namespace

Result<Setting> parse_json_settings(std::string_view text, const std::string& file) {
  JsonEvents events{.builder = SettingsBuilder{file}, .source = text};
  TRY(events.builder.admit(text));
  nlohmann::json::sax_parse(LineCountingIterator{text.begin(), &events.line},
                            LineCountingIterator{text.end(), &events.line}, &events,
                            nlohmann::json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
  TRY(events.status);
  return std::move(events.builder.root());
}

}  // namespace gatesh
