#include "base/settings_file.h"

#include <cctype>
#include <charconv>
#include <numeric>
#include <unordered_map>

#include "base/files.h"

namespace gatesh {
namespace {

std::string folded_key(std::string_view key) {
  std::string folded = to_lower(key);
  std::erase_if(folded, [](char c) { return c == '_' || c == '-'; });
  return folded;
}

// Insertions, deletions, replacements and swaps of neighbours.
size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> older(to.size() + 1);
  std::vector<size_t> above(to.size() + 1);
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (size_t i = 1; i <= from.size(); ++i) {
    older.swap(above);
    above.swap(row);
    row[0] = i;
    for (size_t j = 1; j <= to.size(); ++j) {
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
        row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

std::string setting_subject(const Setting& setting) {
  return setting.key.empty() ? "this" : quoted_excerpt(setting.key);
}

std::string remedy_for_key(std::string_view key, std::span<const std::string_view> names) {
  if (key == "<<") return "write out the keys that it would merge";
  if (const std::string_view outer = key.substr(0, key.find('.')); has(names, outer))
    return concat("write `", outer, ":`, and indent the rest below it");
  if (contains(key, "\u00A0")) return "replace each no-break space with a plain one";
  return suggest(key, names);
}

}  // namespace

bool Setting::is_named(std::string_view name) const {
  return key == name || folded_key(key) == folded_key(name);
}

const Setting& Setting::operator[](std::string_view name) const {
  static const Setting absent;
  if (shape != Shape::section) return absent;
  const auto found = std::find_if(children.rbegin(), children.rend(),
                                  [name](const Setting& child) { return child.is_named(name); });
  return found == children.rend() ? absent : *found;
}

Status Setting::expect_keys(std::initializer_list<std::string_view> names) const {
  TRY_ASSIGN(const auto all, entries());
  for (const Setting& entry : all) {
    if (std::ranges::none_of(names, [&entry](std::string_view name) { return entry.is_named(name); }))
      return entry.error("unknown key " + quoted_excerpt(entry.key), remedy_for_key(entry.key, names));
    if (const Setting& last = (*this)[entry.key]; &last != &entry)
      return last.error(concat(quoted_excerpt(last.key), " is already set on line ", entry.line),
                        "merge the two");
  }
  return {};
}

Result<std::span<const Setting>> Setting::entries() const {
  if (*this && shape != Shape::section)
    return error(setting_subject(*this) + " must hold `key: value` pairs",
                 shape == Shape::text && contains(value, ":") ? "put a space after the colon" : "");
  std::unordered_map<std::string_view, int> lines;
  for (const Setting& entry : children)
    if (const auto [first, is_new] = lines.emplace(entry.key, entry.line); !is_new)
      return entry.error(concat(quoted_excerpt(entry.key), " is already set on line ", first->second),
                         "merge the two");
  return std::span<const Setting>{children};
}

Result<std::span<const Setting>> Setting::list() const {
  if (shape == Shape::section)
    return error(setting_subject(*this) + " must be a list", "start each entry with `- `");
  if (shape == Shape::text) return std::span<const Setting>{this, value.empty() ? 0U : 1U};
  return std::span<const Setting>{children};
}

Result<std::string> Setting::text(std::string_view fallback) const {
  if (!*this) return std::string{fallback};
  if (shape == Shape::text) return value;
  if (shape == Shape::list && key.empty())
    return error("a list cannot hold another list", "write out its entries, or put the text in quotes");
  return error(setting_subject(*this) + " must be a single value",
               "put text that has `: `, `[` or `{` in it in quotes");
}

Result<Strings> Setting::texts() const {
  TRY_ASSIGN(const auto items, list());
  Strings all;
  for (const Setting& item : items) {
    TRY_ASSIGN(all.emplace_back(), item.text());
  }
  return all;
}

Result<bool> Setting::boolean(bool fallback) const {
  TRY_ASSIGN(const std::string word, text(fallback ? "true" : "false"));
  if (is_one_of(to_lower(trim(word)), {"true", "yes", "on"})) return true;
  if (is_one_of(to_lower(trim(word)), {"false", "no", "off"})) return false;
  return error(concat(setting_subject(*this), " must be true or false, not ", quoted_excerpt(word)));
}

Result<uint64_t> Setting::number(uint64_t fallback) const {
  if (!*this) return fallback;
  TRY_ASSIGN(const std::string written, text());
  const std::string_view digits = trim(written);
  uint64_t number = 0;
  const auto [end, problem] = std::from_chars(digits.begin(), digits.end(), number);
  if (problem != std::errc{} || end != digits.end())
    return error(concat(setting_subject(*this), " must be a whole number, not ", quoted_excerpt(written)));
  return number;
}

Result<size_t> Setting::choice(std::initializer_list<std::string_view> words, size_t fallback) const {
  if (!*this) return fallback;
  TRY_ASSIGN(const std::string word, text());
  const std::string folded = folded_key(trim(word));
  for (const std::string_view& candidate : words)
    if (folded_key(candidate) == folded) return static_cast<size_t>(&candidate - words.begin());
  return error(concat(setting_subject(*this), " cannot be ", quoted_excerpt(word)), suggest(word, words));
}

Error Setting::error(std::string_view cause, std::string remedy) const {
  // Either may quote the file, which may be a repository's.
  remedy = printable(remedy);
  return {.cause = concat(file ? concat(*file, ':', line, ": ") : "", printable(cause)),
          .remedy = std::move(remedy)};
}

Result<Setting> read_settings(const std::string& path) {
  TRY_ASSIGN(const std::string text, read_file(path, kMaxSettingsBytes));
  return path.ends_with(".json") ? parse_json_settings(text, path) : parse_yaml_settings(text, path);
}

std::string quoted_excerpt(std::string_view text) {
  constexpr size_t kLongest = 120;
  return concat('`', printable(text.substr(0, kLongest)), text.size() > kLongest ? "...`" : "`");
}

std::optional<std::string_view> likely_spelling(std::string_view word,
                                                std::span<const std::string_view> candidates) {
  const std::string folded = folded_key(word);
  std::optional<std::string_view> best;
  size_t least = std::clamp<size_t>(folded.size() / 3, 1, 3) + 1;
  for (const std::string_view candidate : candidates) {
    if (folded.size() > candidate.size() + least) continue;
    if (const size_t distance = edit_distance(folded, folded_key(candidate)); distance < least) {
      least = distance;
      best = candidate;
    }
  }
  return best;
}

std::string suggest(std::string_view word, std::span<const std::string_view> candidates) {
  if (const auto likely = likely_spelling(word, candidates)) return concat("did you mean `", *likely, "`?");
  return "use one of: " + join(Strings{candidates.begin(), candidates.end()}, ", ");
}

}  // namespace gatesh
