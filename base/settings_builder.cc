#include "base/settings_builder.h"

namespace gatesh {

Status SettingsBuilder::admit(std::string_view text) const {
  if (text.size() > kMaxSettingsBytes) return error(1, concat("more than ", kMaxSettingsBytes, " bytes"));
  const size_t zero = text.find('\0');
  if (zero == std::string_view::npos) return {};
  return error(static_cast<int>(std::ranges::count(text.substr(0, zero), '\n')) + 1,
               "there is a NUL byte, as in UTF-16 or a damaged file", "save it as UTF-8");
}

Status SettingsBuilder::add(Setting value, size_t weight) {
  // Long texts weigh more, or aliases of one could fill the memory.
  values_ += weight + value.value.size() / 256;
  if (values_ > kMaxSettingsValues) return value.error(concat("more than ", kMaxSettingsValues, " values"));
  if (levels_.empty()) {
    if (value && root_)
      return value.error("the settings ended before this line",
                         "remove any `---` above it, and check the spaces there");
    if (value) root_ = std::move(value);
    return {};
  }
  auto& [parent, key] = levels_.back();
  if (parent.shape == Setting::Shape::list) {
    if (value) parent.children.push_back(std::move(value));
  } else if (key) {
    // `[]`, `{}` and `""` all set nothing, whichever shape the key takes.
    if (value.value.empty() && value.children.empty()) value.shape = Setting::Shape::nothing;
    value.key = std::move(key->value);
    value.line = key->line;
    parent.children.push_back(std::move(value));
    key.reset();
  } else if (value.shape == Setting::Shape::text) {
    key = std::move(value);
  } else {
    return value.error("a key must be plain text", "put it in quotes");
  }
  return {};
}

Status SettingsBuilder::open(Setting::Shape shape, int line) {
  if (levels_.size() == kMaxSettingsDepth)
    return error(line, concat("nested more than ", kMaxSettingsDepth, " levels deep"));
  levels_.push_back({.parent = make(shape, line)});
  return {};
}

Setting SettingsBuilder::close() {
  Setting finished = std::move(levels_.back().parent);
  levels_.pop_back();
  return finished;
}

Setting SettingsBuilder::make(Setting::Shape shape, int line, std::string text) const {
  return {.shape = shape, .value = std::move(text), .line = line, .file = file_};
}

Error SettingsBuilder::error(int line, std::string_view cause, std::string remedy) const {
  return make(Setting::Shape::nothing, line).error(cause, std::move(remedy));
}

std::optional<std::string> remedy_for_pasted(std::string_view text, int line) {
  constexpr std::pair<std::string_view, const char*> kRemedies[] = {
      {"```", "remove the lines of backticks"},
      {"\u00A0", "replace each no-break space with a plain one"},
      {"“", "replace the curly quotes with straight ones"}};
  for (; line > 2 && has(text, '\n'); --line) text.remove_prefix(text.find('\n') + 1);
  text = text.substr(0, text.find('\n', line > 1 ? text.find('\n') + 1 : 0));
  for (const auto& [sign, remedy] : kRemedies)
    if (contains(text, sign)) return remedy;
  return std::nullopt;
}

}  // namespace gatesh
