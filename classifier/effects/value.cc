#include "classifier/effects/value.h"

#include "base/text.h"

namespace gatesh::effects {
namespace {

// Longer text counts as unknown, so that `x=$x$x` in a loop cannot exhaust memory.
constexpr size_t kMaxValueBytes = size_t{4} << 20;

}  // namespace

Value Value::under(std::string_view folder) {
  return {.text = concat(folder, folder.ends_with('/') ? "" : "/", kGap), .known = false};
}

Value Value::altered() const {
  Value value = *this;
  for (Mark& mark : value.marks) mark.intact = false;
  value.marks.erase(std::unique(value.marks.begin(), value.marks.end()), value.marks.end());
  return value;
}

Value Value::with_text(std::string_view other) const {
  Value value{.text = std::string{other},
              .known = known || !contains(other, kGap),
              .from_unset = from_unset,
              .own = own,
              .fresh = fresh,
              .written = written,
              .marks = marks};
  return marks.empty() || other == text ? value : value.altered();
}

Value Value::substr(size_t start, size_t count) const {
  return with_text(std::string_view{text}.substr(std::min(start, text.size()), count));
}

Value Value::resolved() const {
  if (!lookup) return *this;
  std::optional<std::string> found = (*lookup)();
  if (!found) return with_text(text);
  return {.text = std::move(*found), .marks = marks};
}

void Value::append(const Value& more) {
  from_unset |= more.from_unset;
  add_marks(more);
  if (more.empty()) return;
  own = more.own && (own || empty());
  lookup = empty() ? more.lookup : nullptr;
  worth_looking_up = more.worth_looking_up;
  if (!more.known) fresh = more.fresh && (known || fresh);
  known &= more.known;
  if (text.size() + more.text.size() <= kMaxValueBytes) {
    text += more.text;
  } else {
    text = kGap;
    known = fresh = false;
  }
}

void Value::add_marks(const Value& other) {
  if (other.marks.empty()) return;
  const bool in_order = marks.empty() || marks.back() < other.marks.front();
  const auto added = marks.insert(marks.end(), other.marks.begin(), other.marks.end());
  if (in_order) return;
  std::inplace_merge(marks.begin(), added, marks.end());
  marks.erase(std::unique(marks.begin(), marks.end()), marks.end());
}

Value either(const Value& one, const Value& other) {
  if (one == other) return one;
  Value result = Value::unknown();
  if (one.known && other.known && one.text == other.text) result = Value::of(one.text);
  result.own = one.own && other.own;
  result.marks = one.marks;
  result.add_marks(other);
  return result;
}

Value join_values(Words words, std::string_view separator) {
  Value joined;
  for (const Value& word : words) {
    if (&word != words.data()) joined.text += separator;
    joined.append(word);
  }
  return joined;
}

Values split_value(const Value& value, std::string_view separators) {
  Values pieces;
  for (size_t start = 0; start < value.text.size();) {
    const size_t end = std::min(value.text.find_first_of(separators, start), value.text.size());
    if (end > start) pieces.push_back(value.substr(start, end - start));
    start = end + 1;
  }
  return pieces;
}

}  // namespace gatesh::effects
