#include "classifier/inside/scripts/value.h"

#include "classifier/inside/scripts/library.h"

namespace gatesh::inside::scripts {
namespace {

const ScriptValue& blank_value() {
  static const ScriptValue blank;
  return blank;
}

template <typename Combine>
ScriptValue combined(const ScriptValue& left, const ScriptValue& right, Combine combine) {
  ScriptValue result{.pattern = left.pattern || right.pattern,
                     .is_default = left.is_default || right.is_default,
                     .sources = left.sources};
  result.add_sources(right);
  if (left.texts.empty() && right.texts.empty()) return result;
  const Strings unknown{std::string{kUnknown}};
  size_t bytes = 0;
  for (const std::string& first : left.texts.empty() ? unknown : left.texts) {
    for (const std::string& second : right.texts.empty() ? unknown : right.texts) {
      bytes += first.size() + second.size();
      if (result.texts.size() == kMaxAlternatives || bytes > kMaxValueBytes) return result;
      result.texts.push_back(combine(first, second));
    }
  }
  return result;
}

}  // namespace

bool is_listed(std::string_view word, std::string_view list) {
  if (word.empty()) return false;
  for (size_t at = 0; (at = list.find(word, at)) != std::string_view::npos; ++at) {
    const size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

bool ScriptValue::comes_from(Origin origin) const {
  return std::ranges::any_of(sources, [&](const effects::Source& source) { return source.origin == origin; });
}

size_t ScriptValue::bytes() const {
  size_t total = sizeof(ScriptValue) + owner.size() + member.size() + key.size();
  for (const std::string& text : texts) total += text.size();
  for (const effects::Source& source : sources) total += source.name.size();
  for (const ScriptValue& item : items) total += item.bytes();
  return total;
}

const ScriptValue& ScriptValue::at(size_t index) const {
  for (const ScriptValue& item : items)
    if (item.key.empty() && index-- == 0) return item;
  return blank_value();
}

const ScriptValue& ScriptValue::option(std::string_view keys) const {
  for (const ScriptValue& item : items) {
    if (is_listed(item.key, keys)) return item;
    for (const ScriptValue& inner : item.items)
      if (item.key.empty() && is_listed(inner.key, keys)) return inner;
  }
  return blank_value();
}

ScriptValue ScriptValue::element() const {
  if (owner == "<environ>") return {};  // a name alone
  if (is_service(owner)) return *this;  // whose items are the names that led to it
  if (items.empty()) {
    ScriptValue result = pattern || owner.starts_with('<') ? *this : history();
    result.owner = owner;
    return result;
  }
  ScriptValue result;
  for (const ScriptValue& item : items) result = either(std::move(result), item);
  result.key.clear();
  return result;
}

void ScriptValue::add_sources(const ScriptValue& other) {
  for (const effects::Source& source : other.sources)
    if (sources.size() < kMaxAlternatives) add_once(sources, source);
}

void ScriptValue::add_item(ScriptValue item) {
  add_sources(item);
  if (items.size() < 4 * kMaxAlternatives) items.push_back(std::move(item));
}

ScriptValue either(ScriptValue one, const ScriptValue& other) {
  if (one.is_blank() && one.function < 0) return other;
  for (const std::string& text : other.texts)
    if (one.texts.size() < kMaxAlternatives) add_once(one.texts, text);
  // Lists of one length merge place by place, so a loop over pairs still unpacks.
  if (one.items.size() == other.items.size())
    for (size_t i = 0; i < one.items.size(); ++i)
      one.items[i] = either(std::move(one.items[i]), other.items[i]);
  one.pattern = one.pattern || other.pattern;
  one.is_default = one.is_default || other.is_default;
  one.add_sources(other);
  return one;
}

ScriptValue concatenated(const ScriptValue& left, const ScriptValue& right) {
  if (left.items.empty()) return combined(left, right, std::plus<>{});
  ScriptValue list = left;
  for (const ScriptValue& item : right.items) list.add_item(item);
  if (right.items.empty()) list.add_item(right.element());
  return list;
}

ScriptValue joined_paths(const ScriptValue& left, const ScriptValue& right) {
  return combined(left, right, [](const std::string& folder, const std::string& name) {
    return name.starts_with('/') || folder.empty() ? name : concat(folder, '/', name);
  });
}

ScriptValue formatted(const ScriptValue& format, const ScriptValue& arguments) {
  if (format.texts.empty()) return concatenated(format, arguments.history());
  ScriptValue result = ScriptValue::of("");
  std::string_view rest = format.text();
  for (size_t used = 0, at = 0;
       used < kMaxAlternatives && (at = rest.find_first_of("%{", at)) != std::string_view::npos;) {
    const size_t end = rest.substr(0, at + 32).find_first_of(rest[at] == '%' ? "sdrf% " : "} ", at + 1);
    if (end == std::string_view::npos || rest[end] == ' ' || rest[end] == '%') {
      ++at;
      continue;
    }
    const ScriptValue& named = arguments.option(rest.substr(at + 1, end - at - 1));
    result = concatenated(concatenated(result, ScriptValue::of(rest.substr(0, at))),
                          named.is_blank() ? arguments.at(used) : named);
    rest.remove_prefix(end + 1);
    ++used;
    at = 0;
  }
  result.add_sources(arguments);
  return concatenated(result, ScriptValue::of(rest));
}

}  // namespace gatesh::inside::scripts
