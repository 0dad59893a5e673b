// Turns a parser's events into a Setting, within the limits on depth and size. Internal to the two readers.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/settings_file.h"

namespace gatesh {

class SettingsBuilder {
 public:
  explicit SettingsBuilder(const std::string& file) : file_{std::make_shared<const std::string>(file)} {}

  // Refuses text that is too long, or that a parser would silently stop short in.
  Status admit(std::string_view text) const;

  // Within a section, values come in pairs: a key, then what it is set to. `weight` is how many values a
  // copied one holds.
  Status add(Setting value, size_t weight = 1);
  Status open(Setting::Shape shape, int line);
  // Ends the innermost list or section and returns it, to be added in its turn.
  Setting close();

  [[nodiscard]] Setting make(Setting::Shape shape, int line, std::string text = "") const;
  [[nodiscard]] Error error(int line, std::string_view cause, std::string remedy = "") const;
  [[nodiscard]] size_t values() const { return values_; }
  [[nodiscard]] Setting& root() { return root_; }

 private:
  struct Level {
    Setting parent;
    std::optional<Setting> key;
  };

  std::shared_ptr<const std::string> file_;
  std::vector<Level> levels_;
  Setting root_;
  size_t values_ = 0;
};

// A remedy for a syntax error on this line, if something that pasting brings along is on or just above it.
[[nodiscard]] std::optional<std::string> remedy_for_pasted(std::string_view text, int line);

}  // namespace gatesh
