#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/package_names.h"
#include "base/paths.h"
#include "classifier/judge/answer.h"

namespace gatesh::judging {

Strings answer(const query::SamplePackages& wanted, const Situation& situation, const Policy& /*policy*/) {
  Strings names;
  const auto take = [&names](std::string_view word) {
    word = word.substr(0, word.find_first_of("@=<>~![; \r", 1));
    if (is_package_name(word) && names.size() < kMostSampledPackages) add_once(names, word);
  };
  const auto words = split(wanted.command, ' ');
  const auto verb = std::ranges::find_if(
      words, [](std::string_view word) { return is_one_of(word, {"install", "i", "add", "download"}); });
  if (verb != words.end()) std::for_each(verb + 1, words.end(), take);
  const auto project_file = [&situation](const char* name) {
    const std::string path = real_path(join_path(situation.folder, name));
    return situation.walls.is_in_workspace(path) && !any_covers(situation.walls.unreadable, path)
               ? read_file(path, kMebibyte).value_or("")
               : "";
  };
  if (wanted.kind == "npm") {
    const nlohmann::json manifest = nlohmann::json::parse(project_file("package.json"), nullptr, false);
    for (const char* section : {"dependencies", "devDependencies"})
      if (const auto packages = manifest.find(section); packages != manifest.end() && packages->is_object())
        for (const auto& package : packages->items()) take(package.key());
  } else if (wanted.kind == "pypi") {
    for (const std::string text = project_file("requirements.txt");
         const std::string_view line : split(text, '\n'))
      take(line);
  } else {
    names.clear();
  }
  return names;
}

}  // namespace gatesh::judging
