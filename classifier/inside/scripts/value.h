// What is known of an expression before the program runs.
#pragma once

#include "classifier/inside/inside.h"

namespace gatesh::inside::scripts {

inline constexpr size_t kMaxAlternatives = 64;
inline constexpr size_t kMaxValueBytes = 128 << 10;

using Origin = effects::Source::Origin;

struct ScriptValue {
  Strings texts;            // each text that it may be, with kUnknown for gaps; none if nothing is known
  bool pattern = false;     // the texts are wildcards for file names
  bool is_default = false;  // they are used only if the program was given nothing in their place
  std::vector<ScriptValue> items;  // of a list or a map
  std::vector<effects::Source> sources;

  std::string owner;   // the module it came from ("os", "fs"), or a kind of object ("<path>", "<db>")
  std::string member;  // the last name picked from the owner, not yet called
  int finding = -1;    // the write or request that gets what is written to this object
  int function = -1;   // one defined in the program

  std::string key;       // as a named argument, or in a map
  std::string variable;  // the one it was just read from

  [[nodiscard]] static ScriptValue of(std::string_view text) { return {.texts = {std::string{text}}}; }

  // Empty if nothing is known.
  [[nodiscard]] std::string_view text() const { return texts.empty() ? std::string_view{} : texts.front(); }
  [[nodiscard]] bool is_blank() const {
    return texts.empty() && items.empty() && sources.empty() && owner.empty();
  }
  [[nodiscard]] bool comes_from(Origin origin) const;
  [[nodiscard]] size_t bytes() const;

  // The item with no key at that place among such items; a blank if there is none.
  [[nodiscard]] const ScriptValue& at(size_t index) const;
  // The item with one of these keys (split by spaces), here or in a map among the items.
  [[nodiscard]] const ScriptValue& option(std::string_view keys) const;
  // What a loop over it would get.
  [[nodiscard]] ScriptValue element() const;
  // Only where it came from.
  [[nodiscard]] ScriptValue history() const { return {.sources = sources}; }

  void add_sources(const ScriptValue& other);
  void add_item(ScriptValue item);

  template <typename Change>
  [[nodiscard]] ScriptValue changed(Change change) const {
    ScriptValue result{.pattern = pattern, .is_default = is_default, .sources = sources};
    for (const std::string& text : texts) result.texts.emplace_back(change(text));
    return result;
  }
};

// Whether the word is in a list that is split by spaces.
[[nodiscard]] bool is_listed(std::string_view word, std::string_view list);

[[nodiscard]] ScriptValue either(ScriptValue one, const ScriptValue& other);
[[nodiscard]] ScriptValue concatenated(const ScriptValue& left, const ScriptValue& right);

// An absolute `right` starts over, as it does for Python's join and Node's resolve.
[[nodiscard]] ScriptValue joined_paths(const ScriptValue& left, const ScriptValue& right);

// Fills %s, {} and {name} from the items of `arguments`.
[[nodiscard]] ScriptValue formatted(const ScriptValue& format, const ScriptValue& arguments);

}  // namespace gatesh::inside::scripts
