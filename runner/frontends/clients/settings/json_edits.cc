// The parser has vouched for the text, but gives no positions, so this finds where its values lie.
#include "runner/frontends/clients/json.h"
#include "runner/frontends/clients/settings/formats.h"

namespace gatesh::clients {
namespace {

constexpr std::string_view kJsonBlanks = " \t\r\n";

// A member of an object, or an item of a list.
struct JsonEntry {
  std::string key;
  size_t begin = 0;
  size_t value = 0;
  size_t end = 0;
};

class JsonText {
 public:
  explicit JsonText(std::string& text) : text_{text} {}

  // The top value, then the value of each key, for as long as they are there.
  [[nodiscard]] std::vector<JsonEntry> follow(std::span<const std::string> keys) const {
    const size_t top = skip_blanks(past_byte_order_mark(text_));
    std::vector<JsonEntry> path{{"", top, top, end_of(top)}};
    for (const std::string& key : keys) {
      if (opening(path.back()) != '{') break;
      const auto members = entries(path.back());
      const auto last = std::ranges::find(members.rbegin(), members.rend(), key, &JsonEntry::key);
      if (last == members.rend()) break;
      path.push_back(*last);
    }
    return path;
  }

  [[nodiscard]] std::vector<JsonEntry> entries(const JsonEntry& parent) const {
    std::vector<JsonEntry> found;
    for (size_t at = skip_blanks(parent.value + 1); at + 1 < parent.end; at = skip_blanks(at)) {
      JsonEntry entry{.begin = at, .value = at};
      if (opening(parent) == '{') {
        entry.key = Json::parse(text_.substr(at, end_of(at) - at)).get<std::string>();
        entry.value = skip_blanks(skip_blanks(end_of(at)) + 1);
      }
      entry.end = end_of(entry.value);
      at = skip_blanks(entry.end) + 1;
      found.push_back(std::move(entry));
    }
    return found;
  }

  [[nodiscard]] char opening(const JsonEntry& entry) const { return text_[entry.value]; }
  [[nodiscard]] std::string value_of(const JsonEntry& entry) const {
    return text_.substr(entry.value, entry.end - entry.value);
  }
  [[nodiscard]] bool equals(const JsonEntry& entry, const std::string& value) const {
    return Json::parse(value_of(entry), nullptr, false, true) == Json::parse(value);
  }
  [[nodiscard]] std::optional<JsonEntry> find_item(const JsonEntry& list, const std::string& value) const {
    for (const JsonEntry& item : entries(list))
      if (equals(item, value)) return item;
    return std::nullopt;
  }

  void replace(const JsonEntry& entry, std::string_view value) {
    text_.replace(entry.value, entry.end - entry.value, value);
  }

  // After the last entry and any comment on its line, laid out as its neighbours are.
  void add(const JsonEntry& parent, const std::string& entry) {
    const auto others = entries(parent);
    const size_t closing = parent.end - 1;
    const size_t at = text_.find_last_not_of(kJsonBlanks, closing - 1) + 1;
    const std::string margin = concat(line_ending_of(text_), margin_at(parent.begin));
    if (others.empty()) {
      text_.insert(at, concat(margin, step(), entry, is_on_one_line(at, closing) ? margin : ""));
      return;
    }
    const JsonEntry& last = others.back();
    const bool is_inline = is_on_one_line(parent.value, last.begin) && is_on_one_line(last.end, closing);
    text_.insert(at, is_inline ? ' ' + entry : concat(line_ending_of(text_), margin_at(last.begin), entry));
    text_.insert(last.end, ",");
  }

  void remove(const JsonEntry& parent, const JsonEntry& entry) {
    const auto all = entries(parent);
    const auto position = std::ranges::find(all, entry.begin, &JsonEntry::begin);
    const size_t first = text_.find_last_not_of(kJsonBlanks, entry.begin - 1) + 1;
    if (position + 1 != all.end()) {
      text_.erase(skip_blanks(entry.end), 1);
      text_.erase(entry.begin, text_.find_first_not_of(kJsonBlanks, entry.end) - entry.begin);
      return;
    }
    const bool leaves_nothing =
        first == parent.value + 1 && text_.find_first_not_of(kJsonBlanks, entry.end) + 1 == parent.end;
    // A line comment before it must keep its line to itself.
    const bool keeps_break = !leaves_nothing && is_on_one_line(entry.end, parent.end) &&
                             (position == all.begin() || skip_blanks((position - 1)->end) + 1 != first);
    const size_t from = keeps_break ? entry.begin : first;
    text_.erase(from, (leaves_nothing ? parent.end - 1 : entry.end) - from);
    if (position != all.begin()) text_.erase(skip_blanks((position - 1)->end), 1);
  }

 private:
  [[nodiscard]] size_t skip_blanks(size_t at) const {
    for (;;) {
      at = std::min(text_.find_first_not_of(kJsonBlanks, at), text_.size());
      if (text_[at] != '/') return at;
      at = text_[at + 1] == '*' ? text_.find("*/", at + 2) + 2 : text_.find_first_of("\r\n", at);
    }
  }

  [[nodiscard]] size_t end_of(size_t at) const {
    if (text_[at] == '"') {
      for (++at; text_[at] != '"'; ++at) at += text_[at] == '\\';
      return at + 1;
    }
    if (text_[at] != '{' && text_[at] != '[') return text_.find_first_of(",]}/ \t\r\n", at);
    for (at = skip_blanks(at + 1); text_[at] != '}' && text_[at] != ']'; at = skip_blanks(at))
      at = text_[at] == ',' || text_[at] == ':' ? at + 1 : end_of(at);
    return at + 1;
  }

  [[nodiscard]] bool is_on_one_line(size_t from, size_t to) const { return text_.find('\n', from) >= to; }

  [[nodiscard]] std::string margin_at(size_t at) const {
    const size_t line = text_.rfind('\n', at) + 1;
    return text_.substr(line, text_.find_first_not_of(" \t", line) - line);
  }

  // One level of the file's own indentation.
  [[nodiscard]] std::string step() const {
    const auto members = entries(follow({}).front());
    const std::string margin = members.empty() ? "" : margin_at(members.front().begin);
    return margin.empty() ? "  " : margin;
  }

  std::string& text_;
};

// Takes out one item that is `value`. Where that is a group of hooks, its hook is known by the command and
// arguments, whatever else has been changed, and other hooks that have joined the group stay.
bool remove_own_item(JsonText& json, const JsonEntry& list, const std::string& value) {
  if (json.opening(list) != '[') return false;
  if (const auto item = json.find_item(list, value)) {
    json.remove(list, *item);
    return true;
  }
  const Json own_group = Json::parse(value);
  if (member(own_group, "hooks").empty()) return false;
  const Json& own = member(own_group, "hooks").front();
  const auto is_own = [&](const JsonEntry& entry) {
    const Json hook = Json::parse(json.value_of(entry), nullptr, false, true);
    return member(hook, "command") == member(own, "command") && member(hook, "args") == member(own, "args");
  };
  for (const JsonEntry& group : json.entries(list)) {
    if (json.opening(group) != '{') continue;
    for (const JsonEntry& part : json.entries(group)) {
      if (part.key != "hooks" || json.opening(part) != '[') continue;
      const auto hooks = json.entries(part);
      const auto hook = std::ranges::find_if(hooks, is_own);
      if (hook == hooks.end()) continue;
      if (hooks.size() == 1)
        json.remove(list, group);
      else
        json.remove(part, *hook);
      return true;
    }
  }
  return false;
}

}  // namespace

Status make_json_edit(std::string& text, SettingEdit& edit) {
  JsonText json{text};
  const bool appends = edit.kind == SettingEdit::Kind::append;
  const size_t depth = edit.keys.size();
  std::vector<JsonEntry> path = json.follow(edit.keys);
  edit.keys_found = path.size() - 1;
  for (size_t found = edit.keys_found;; path = json.follow(edit.keys), found = path.size() - 1) {
    const char needed = found < depth ? '{' : '[';
    if (found == depth && !appends) break;
    if (json.value_of(path.back()) == "null") {
      json.replace(path.back(), needed == '{' ? "{}" : "[]");
      continue;
    }
    if (json.opening(path.back()) != needed)
      return Error{.cause = concat('`', join({edit.keys.data(), found}, "."), "` is not ",
                                   found < depth ? "an object" : "a list"),
                   .remedy = "correct it, and try again"};
    if (found == depth) break;
    const std::string value = found + 1 < depth ? "{}" : appends ? "[]" : edit.value;
    json.add(path.back(), concat(quoted_value(edit.keys[found]), ": ", value));
  }
  const JsonEntry& target = path.back();
  edit.is_made = edit.keys_found < depth ||
                 (appends ? !json.find_item(target, edit.value) : !json.equals(target, edit.value));
  if (edit.is_made && appends) json.add(target, edit.value);
  if (edit.is_made && !appends && edit.keys_found == depth) {
    edit.replaced = json.value_of(target);
    json.replace(target, edit.value);
  }
  return {};
}

void take_back_json_edit(std::string& text, const SettingEdit& edit) {
  JsonText json{text};
  std::vector<JsonEntry> path = json.follow(edit.keys);
  size_t depth = edit.keys.size();
  if (path.size() <= depth) return;
  if (edit.kind == SettingEdit::Kind::append) {
    if (!remove_own_item(json, path.back(), edit.value)) return;
    while (remove_own_item(json, json.follow(edit.keys).back(), edit.value)) {
    }
  } else if (!json.equals(path.back(), edit.value)) {
    return;
  } else if (edit.replaced) {
    return json.replace(path.back(), *edit.replaced);
  } else {
    json.remove(path[--depth], path.back());
  }
  // The objects and lists that were made for it go too, unless they have come to hold something else.
  for (; depth > edit.keys_found; --depth) {
    path = json.follow({edit.keys.data(), depth});
    if (path.size() <= depth || !is_one_of(json.value_of(path.back()), {"{}", "[]"})) return;
    json.remove(path[depth - 1], path.back());
  }
}

}  // namespace gatesh::clients
