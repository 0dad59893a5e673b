#include "classifier/inside/tasks/make_variables.h"

#include <charconv>

#include "base/paths.h"

namespace gatesh::inside::tasks {
namespace {

// Around the number of a noted command, in place of its output.
constexpr char kOutputMark = '\x01';

constexpr size_t kCostOfExpanding = 64;  // beside its bytes

template <typename Replace>
std::string replace_outputs(std::string_view text, Replace replace) {
  std::string result;
  while (true) {
    const size_t open = text.find(kOutputMark);
    const size_t close = open == std::string_view::npos ? open : text.find(kOutputMark, open + 1);
    if (close == std::string_view::npos) return result += text;
    size_t number = 0;
    std::from_chars(text.data() + open + 1, text.data() + close, number);
    result += text.substr(0, open);
    result += replace(number, result);
    text.remove_prefix(close + 1);
  }
}

std::string without_outputs(std::string_view text) {
  return replace_outputs(text, [](size_t, const std::string&) { return kUnknown; });
}

template <typename Change>
std::string map_words(std::string_view text, Change change) {
  Strings words;
  for (const std::string& word : words_of(text))
    if (std::string changed = change(word); !changed.empty()) words.push_back(std::move(changed));
  return join(words, " ");
}

std::string substitute_pattern(std::string_view from, const std::string& to, std::string_view text) {
  return map_words(text, [&](const std::string& word) {
    const auto stem = stem_of(from, word);
    return stem ? with_stem(to, *stem) : word;
  });
}

std::string substitute_text(const std::string& from, const std::string& to, std::string_view text) {
  std::string result;
  for (size_t at = 0;
       !from.empty() && result.size() < kMaxValueBytes && (at = text.find(from)) != std::string_view::npos;) {
    result += concat(text.substr(0, at), to);
    text.remove_prefix(at + from.size());
  }
  return result += text;
}

// The functions that only rework their expanded arguments, of which `given` has at least three.
std::string call_text_function(std::string_view function, const Strings& given, const std::string& folder) {
  const std::string& first = given[0];
  if (function == "subst") return substitute_text(first, given[1], given[2]);
  if (function == "patsubst") return substitute_pattern(trim(first), std::string{trim(given[1])}, given[2]);
  if (function == "findstring" && !contains(given[1], kUnknown))
    return contains(given[1], first) ? first : "";
  if (is_one_of(function, {"info", "warning", "error"})) return "";
  // The shell expands a wildcard as make would have.
  if (is_one_of(function, {"strip", "sort", "wildcard"})) return join(words_of(first), " ");
  if (is_one_of(function, {"firstword", "lastword"})) {
    const Strings words = words_of(first);
    return words.empty() ? "" : function == "firstword" ? words.front() : words.back();
  }
  if (is_one_of(function, {"filter", "filter-out"})) {
    const Strings patterns = words_of(first);
    return map_words(given[1], [&](const std::string& word) {
      const bool matches = std::ranges::any_of(
          patterns, [&](const auto& pattern) { return stem_of(pattern, word).has_value(); });
      return contains(word, kUnknown) || matches == (function == "filter") ? word : "";
    });
  }
  if (function == "addprefix")
    return map_words(given[1], [&](const std::string& word) { return concat(trim(first), word); });
  if (function == "addsuffix")
    return map_words(given[1], [&](const std::string& word) { return concat(word, trim(first)); });
  return map_words(first, [&](const std::string& word) -> std::string {
    if (contains(word, kUnknown)) return std::string{kUnknown};
    if (function == "abspath" || function == "realpath") return absolute_path(folder, word);
    if (function == "dir") return contains(word, "/") ? word.substr(0, word.rfind('/') + 1) : "./";
    if (function == "notdir") return word.substr(word.rfind('/') + 1);
    if (function == "basename")
      return contains(file_name(word), ".") ? word.substr(0, word.rfind('.')) : word;
    return std::string{kUnknown};
  });
}

}  // namespace

size_t find_outside_references(std::string_view text, std::string_view wanted) {
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (depth == 0 && has(wanted, c)) return i;
    if (c == '(' || c == '{') ++depth;
    if ((c == ')' || c == '}') && depth > 0) --depth;
  }
  return std::string_view::npos;
}

std::optional<std::string> stem_of(std::string_view pattern, std::string_view word) {
  const size_t percent = pattern.find('%');
  if (percent == std::string_view::npos)
    return pattern == word ? std::optional<std::string>{""} : std::nullopt;
  if (word.size() + 1 < pattern.size() || !word.starts_with(pattern.substr(0, percent)) ||
      !word.ends_with(pattern.substr(percent + 1)))
    return std::nullopt;
  return std::string{word.substr(percent, word.size() + 1 - pattern.size())};
}

std::string with_stem(std::string pattern, std::string_view stem) {
  if (const size_t percent = pattern.find('%'); percent != std::string::npos)
    pattern.replace(percent, 1, stem);
  return pattern;
}

MakeVariables::MakeVariables(const Surroundings& setting, std::string folder)
    : setting_{setting}, folder_{std::move(folder)} {
  constexpr std::pair<const char*, const char*> built_in[] = {
      {"MAKE", "make"}, {"RM", "rm -f"}, {"CC", "cc"}, {"CXX", "g++"}, {"AR", "ar"}, {"SHELL", "/bin/sh"}};
  for (const auto& [name, text] : built_in) defined[name].text = setting.variable(name).value_or(text);
  defined["CURDIR"].text = folder_;
}

void MakeVariables::assign(const std::string& name, std::string_view operation, std::string_view text) {
  const auto found = defined.find(name);
  const bool exists = found != defined.end();
  if (exists && found->second.fixed) return;
  if (operation == "?=" && (exists || setting_.variable(name))) return;
  if (operation == "+=" && exists) {
    const std::string added = found->second.expanded ? expand(text) : std::string{text};
    if (defined[name].text.size() < kMaxValueBytes) defined[name].text += ' ' + added;
  } else if (operation == "!=") {
    defined[name] = {.text = note_command(expand(text))};
  } else {
    const bool now = operation.starts_with(':');
    defined[name] = {.text = now ? expand(text) : std::string{text}, .expanded = now};
  }
}

std::string MakeVariables::value(const std::string& name) {
  const auto found = defined.find(name);
  if (found == defined.end()) return setting_.variable(name).value_or("");
  const Variable variable = found->second;  // expanding may redefine it
  return variable.expanded ? variable.text : expand(variable.text);
}

std::string MakeVariables::expand(std::string_view text) {
  if (depth_ > kMaxDepth || work_left_ <= text.size()) return std::string{kUnknown};
  work_left_ -= std::min(work_left_, text.size() + kCostOfExpanding);
  ++depth_;
  std::string result;
  for (size_t dollar = 0; (dollar = text.find('$')) != std::string_view::npos && dollar + 1 < text.size();) {
    result += text.substr(0, dollar);
    const char opener = text[dollar + 1];
    text.remove_prefix(dollar + 2);
    std::string piece = "$";
    if (opener == '(' || opener == '{') {
      const std::string_view inside =
          text.substr(0, find_outside_references(text, opener == '(' ? ")" : "}"));
      text.remove_prefix(std::min(inside.size() + 1, text.size()));
      piece = reference(inside);
    } else if (opener != '$') {
      piece = value({opener});
    }
    work_left_ -= std::min(work_left_, piece.size());
    result += result.size() + piece.size() <= kMaxValueBytes ? piece : kUnknown;
  }
  --depth_;
  return result += text;
}

std::string MakeVariables::reference(std::string_view inside) {
  const size_t end = find_outside_references(inside, " \t:");
  if (end == std::string_view::npos) return value(expand(inside));
  std::string_view rest = inside.substr(end + 1);
  if (inside[end] == ':') {  // $(SOURCES:.c=.o)
    const std::string change = expand(rest);
    const std::string from = change.substr(0, change.find('='));
    const std::string prefix = contains(from, "%") ? "" : "%";
    return substitute_pattern(prefix + from, prefix + change.substr(std::min(from.size() + 1, change.size())),
                              without_outputs(value(expand(inside.substr(0, end)))));
  }
  const std::string_view function = inside.substr(0, end);
  if (function == "shell") return note_command(expand(rest));
  if (function == "eval") {
    evaluated.push_back(expand(rest));
    return "";
  }
  std::vector<std::string_view> arguments;
  for (size_t comma = 0; comma != std::string_view::npos; rest.remove_prefix(comma + 1)) {
    comma = find_outside_references(rest, ",");
    arguments.push_back(rest.substr(0, comma));
  }
  arguments.resize(std::max<size_t>(arguments.size(), 3));
  if (auto result = call_lazy(function, arguments)) return *std::move(result);
  Strings expanded;
  for (const std::string_view argument : arguments) expanded.push_back(without_outputs(expand(argument)));
  return call_text_function(function, expanded, folder_);
}

// The functions that choose which of their arguments to expand.
std::optional<std::string> MakeVariables::call_lazy(std::string_view function,
                                                    const std::vector<std::string_view>& arguments) {
  if (function == "if") return expand(arguments[trim(expand(arguments[0])).empty() ? 2 : 1]);
  if (function == "or") {
    for (const std::string_view argument : arguments)
      if (std::string result = expand(trim(argument)); !result.empty()) return result;
    return "";
  }
  if (function == "foreach") {
    return map_words(without_outputs(expand(arguments[1])), [&](const std::string& word) {
      return expand_with({{std::string{trim(arguments[0])}, word}}, arguments[2]);
    });
  }
  if (function != "call") return std::nullopt;
  std::vector<std::pair<std::string, std::string>> bound;
  bound.reserve(arguments.size());
  for (const std::string_view argument : arguments)
    bound.emplace_back(concat(bound.size()), expand(argument));
  return expand_with(bound, concat("$(", trim(bound[0].second), ')'));
}

std::string MakeVariables::expand_with(const std::vector<std::pair<std::string, std::string>>& bound,
                                       std::string_view text) {
  std::vector<decltype(defined)::node_type> hidden;
  for (const auto& [name, bound_text] : bound) {
    hidden.push_back(defined.extract(name));
    defined[name].text = bound_text;
  }
  std::string result = expand(text);
  for (const auto& binding : bound) defined.erase(binding.first);
  for (auto& node : hidden) defined.insert(std::move(node));
  return result;
}

std::string MakeVariables::note_command(const std::string& command) {
  if (trim(command) == "pwd") return folder_;
  if (commands.size() >= kMaxSteps || command.size() > kMaxValueBytes) return std::string{kUnknown};
  const std::string text = for_shell(command);
  add_once(commands, text);
  return concat(kOutputMark, std::ranges::find(commands, text) - commands.begin(), kOutputMark);
}

std::string MakeVariables::for_shell(std::string_view expanded) const {
  return replace_outputs(expanded, [&](size_t number, const std::string& before) {
    const bool usable =
        number < commands.size() && before.size() < 4096 && std::ranges::count(before, '\'') % 2 == 0;
    return usable ? concat("$( ", commands[number], "\n)") : std::string{kUnknown};
  });
}

bool MakeVariables::is_known(std::string_view expanded) {
  return !contains(expanded, kUnknown) && !has(expanded, kOutputMark) && !contains(expanded, "*");
}

}  // namespace gatesh::inside::tasks
