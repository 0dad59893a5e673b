#include "runner/authority/sign_in/configured.h"

#include <cstdint>

#include "base/files.h"
#include "base/paths.h"

namespace gatesh::sign_in {
namespace {

std::string with_variables_filled(std::string_view text, const Person& person) {
  std::string filled;
  for (size_t at = 0; at < text.size();) {
    if (text[at] != '$') {
      filled += text[at++];
      continue;
    }
    const bool is_braced = text.substr(at).starts_with("${");
    const size_t start = at + (is_braced ? 2 : 1);
    for (at = start; at < text.size() && (std::isalnum(static_cast<uint8_t>(text[at])) || text[at] == '_');)
      ++at;
    const std::string_view name = text.substr(start, at - start);
    if (name == "PWD" || name == "GIT_DIR")
      filled += concat(person.walls.workspace, name == "PWD" ? "" : "/.git");
    else
      filled += person.variable(name);
    if (is_braced && text.substr(at).starts_with('}')) ++at;
  }
  return filled;
}

// Without quotes and backslashes. Separators within quotes count only if `splits_quoted`.
Strings words_in(std::string_view text, bool splits_quoted) {
  Strings words{""};
  char quote = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\\' && at + 1 < text.size()) {
      words.back() += text[++at];
    } else if (c == '"' || c == '\'') {
      if (quote == 0 || quote == c) quote = quote == 0 ? c : '\0';
    } else if ((quote == 0 || splits_quoted) && has(std::string_view{" \t\n!=:,;&|<>(){}`"}, c)) {
      if (!words.back().empty()) words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  return words;
}

bool commands_can_write(const std::string& path, const Walls& walls) {
  const Strings own{walls.workspace, walls.private_home, walls.private_tmp};
  return std::ranges::any_of(Strings{path, real_path(path)}, [&](const std::string& one) {
    return one != "/dev/null" && (is_within_any(one, own) || is_within_any(one, walls.write));
  });
}

}  // namespace

bool names_writable_place(std::string_view value, const Walls& walls) {
  // Whole as well, since a path may hold spaces.
  Strings words = words_in(value, true);
  std::ranges::move(words_in(value, false), std::back_inserter(words));
  words.emplace_back(value);
  return std::ranges::any_of(words, [&walls](const std::string& word) {
    // -I/path
    const size_t start = word.starts_with('-') ? word.find('/') : 0;
    return start < word.size() && word[start] == '/' &&
           commands_can_write(absolute_path("/", word.substr(start)), walls);
  });
}

Status check_configured(std::string_view setting, std::string_view command, const Person& person) {
  const Walls& walls = person.walls;
  const std::string text = with_variables_filled(command, person);
  for (const bool splits_quoted : {false, true}) {
    const Strings words = words_in(text, splits_quoted);
    for (const std::string& word : words) {
      // -Fssh_config
      const bool is_option = word.size() > 2 && word.starts_with('-');
      const std::string name = expand_home(is_option ? word.substr(2) : word, walls.home);
      if (name.empty()) continue;
      // Brokered calls run in /, but the person's own git runs in the workspace. A bare first word is found
      // on PATH.
      const std::string nearby = absolute_path(walls.workspace, name);
      const bool means_nearby =
          name.starts_with("./") || name.starts_with("../") ||
          ((&word != &words.front() || contains(name, "/")) && entry_info(nearby) && !is_folder(nearby));
      for (const std::string& path : {absolute_path("/", name), means_nearby ? nearby : "/"})
        if (commands_can_write(path, walls))
          return Error{.cause = concat("the person's `", setting, "` names ", path,
                                       ", which commands can change, so it is not run outside the sandbox")};
    }
  }
  return {};
}

}  // namespace gatesh::sign_in
