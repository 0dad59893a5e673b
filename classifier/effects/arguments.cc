#include "classifier/effects/arguments.h"

#include <algorithm>

namespace gatesh::effects {

Arguments::Arguments(Words words, Syntax syntax)
    : single_dash_{syntax.single_dash}, abbreviations_{syntax.abbreviations} {
  positional.reserve(words.size());
  for (size_t i = 0; i < words.size(); ++i) {
    const Value& word = words[i];
    const bool flags_over = dashes != SIZE_MAX || positional.size() >= syntax.stop_at;
    if (!flags_over && word.is("--")) {
      dashes = positional.size();
    } else if (!flags_over && word.text.size() > 1 && word.text[0] == '-') {
      if (add_flags(word, i + 1 < words.size() ? &words[i + 1] : nullptr, syntax)) ++i;
    } else {
      positions.push_back(i);
      positional.push_back(word);
    }
  }
}

bool Arguments::add_flags(const Value& word, const Value* next, const Syntax& syntax) {
  const std::string_view text = word.text;
  // The `=` of `cut -d=` is a value.
  const size_t equals = text.size() == 3 ? std::string_view::npos : text.find('=');
  const std::string_view whole = text.substr(0, equals);
  const auto add = [&](std::string_view name, const Value* value) {
    flags.push_back({std::string{name}, value != nullptr ? *value : Value{}, value != nullptr});
    return value != nullptr;
  };
  if (text[1] == '-' || single_dash_ || is_among(whole, syntax.values)) {
    if (equals == std::string_view::npos) return add(whole, is_among(whole, syntax.values) ? next : nullptr);
    flags.push_back({std::string{whole}, word.substr(equals + 1), true});
    return false;
  }
  for (size_t i = 1; i < text.size(); ++i) {
    const std::string name{'-', text[i]};
    const bool takes_value = is_among(name, syntax.values);
    if (i + 1 < text.size() && (takes_value || is_among(name, syntax.attached))) {
      flags.push_back({name, word.substr(i + 1), true});
      break;
    }
    if (add(name, takes_value ? next : nullptr)) return true;
  }
  return false;
}

bool Arguments::is_among(std::string_view flag, std::string_view names) const {
  const auto bare = [this](std::string_view name) {
    return single_dash_ && name.starts_with("--") ? name.substr(1) : name;
  };
  flag = bare(flag);
  const bool may_be_short = abbreviations_ && flag.size() > 2 && flag.starts_with("--");
  for (size_t start = 0; start < names.size();) {
    const size_t end = std::min(names.find('|', start), names.size());
    const std::string_view name = bare(names.substr(start, end - start));
    if (name == flag || (may_be_short && name.starts_with(flag))) return true;
    if (name.ends_with('*') && flag.starts_with(name.substr(0, name.size() - 1))) return true;
    start = end + 1;
  }
  return false;
}

bool Arguments::has(std::string_view names) const {
  for (auto flag = flags.rbegin(); flag != flags.rend(); ++flag)
    if (is_among(flag->name, names)) return !flag->value.is("false");
  return false;
}

Values Arguments::values(std::string_view names) const {
  Values found;
  for (const Flag& flag : flags)
    if (flag.has_value && is_among(flag.name, names)) found.push_back(flag.value);
  return found;
}

const Value* Arguments::value(std::string_view names) const {
  for (auto flag = flags.rbegin(); flag != flags.rend(); ++flag)
    if (flag->has_value && is_among(flag->name, names)) return &flag->value;
  return nullptr;
}

std::string_view Arguments::text(std::string_view names) const {
  const Value* found = value(names);
  return found != nullptr ? std::string_view{found->text} : "";
}

std::string_view Arguments::operator[](size_t index) const {
  return index < positional.size() ? std::string_view{positional[index].text} : "";
}

}  // namespace gatesh::effects
