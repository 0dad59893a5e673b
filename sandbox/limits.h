// How much of the machine one command may take.
#pragma once

#include <cstdint>
#include <optional>

namespace gatesh {

struct Limits {
  std::optional<uint64_t> memory;     // bytes resident
  std::optional<uint64_t> processes;  // threads count too
  std::optional<uint64_t> file_size;  // bytes
  std::optional<uint64_t> time;       // milliseconds

  // Takes from `others` what is not set here.
  [[nodiscard]] Limits or_else(const Limits& others) const {
    return {memory ? memory : others.memory, processes ? processes : others.processes,
            file_size ? file_size : others.file_size, time ? time : others.time};
  }

  void serialize(auto& archive) { archive(memory, processes, file_size, time); }
};

}  // namespace gatesh
