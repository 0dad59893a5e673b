// Word lists, indexed at compile time, so that a look-up needs no start-up work.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace gatesh::words {

// FNV-1a. Stored weights are keyed by it.
[[nodiscard]] constexpr uint32_t hash_of(std::string_view text) {
  uint32_t hash = 2166136261U;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 16777619U;
  return hash;
}

// `groups` is a constant array of structs, each with its `words` separated by single spaces.
template <const auto& groups>
class Lexicon {
 public:
  consteval Lexicon() {
    uint16_t index = 0;
    for (const auto& group : groups) {
      const char* text = group.words.data();
      const size_t size = group.words.size();
      for (size_t begin = 0, end = 0; begin < size; begin = ++end) {
        while (end < size && text[end] != ' ') ++end;
        size_t at = hash_of({text + begin, end - begin}) % kSlots;
        while (slots_[at].size != 0) at = (at + 1) % kSlots;
        slots_[at] = {index, static_cast<uint16_t>(begin), static_cast<uint16_t>(end - begin)};
      }
      ++index;
    }
  }

  // Calls `visit` with each group that lists the word, in the groups' order.
  void each_group_of(std::string_view word, auto visit) const {
    for (size_t at = hash_of(word) % kSlots; slots_[at].size != 0; at = (at + 1) % kSlots) {
      const Slot& slot = slots_[at];
      if (slot.size == word.size() && groups[slot.group].words.substr(slot.offset, slot.size) == word)
        visit(groups[slot.group]);
    }
  }

 private:
  struct Slot {
    uint16_t group = 0;
    uint16_t offset = 0;
    uint16_t size = 0;
  };

  // A word and its space average over six bytes, which leaves the table at most two thirds full.
  static constexpr size_t kSlots = [] {
    size_t bytes = 0;
    for (const auto& group : groups) bytes += group.words.size();
    return std::bit_ceil(bytes / 4);
  }();

  Slot slots_[kSlots];
};

}  // namespace gatesh::words
