// The files as a command would find them: the person's, the sandbox's own, and those it made itself.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/walls.h"
#include "classifier/effects/state.h"

namespace gatesh::effects {

// A larger script counts as not looked into.
inline constexpr size_t kMaxScriptBytes = size_t{256} << 10;

// All paths are absolute.
class Disk {
 public:
  enum class Type : uint8_t { absent, file, folder, link };
  struct Entry {
    std::string name;
    Type type = Type::file;
  };

  explicit Disk(const Walls& walls) : walls_{walls} {}

  // The clean path with symlinks followed; the last name only if `follow_last`.
  [[nodiscard]] std::string resolve(const State& state, std::string_view path, bool follow_last) const;

  // Of a resolved path, before the command runs.
  [[nodiscard]] Type type_before(const std::string& path) const;
  [[nodiscard]] Type type(const State& state, const std::string& path) const;
  [[nodiscard]] bool is_empty(const State& state, const std::string& path) const;
  // Sorted.
  [[nodiscard]] std::vector<Entry> list(const State& state, const std::string& folder) const;
  // Nothing if the file is missing, too large or shut to the command.
  [[nodiscard]] std::optional<std::string> read(const std::string& path) const;

 private:
  const Walls& walls_;
};

}  // namespace gatesh::effects
