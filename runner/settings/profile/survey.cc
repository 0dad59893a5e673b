#include "runner/settings/profile/survey.h"

#include <ctime>
#include <deque>

#include "base/dotenv.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/wire.h"
#include "base/word_list.h"
#include "runner/settings/cache_slot.h"

namespace gatesh {
namespace {

constexpr WordList kManifests{
    "go.mod go.work package.json pnpm-workspace.yaml tsconfig*.json deno.json Cargo.toml pyproject.toml "
    "Pipfile "
    "requirements*.txt *.pth __editable__*.py Gemfile composer.json pubspec.yaml mix.exs deps.edn pom.xml "
    "settings.gradle* *.csproj Package.swift build.zig.zon CMakeLists.txt cabal.project .gitmodules"};
constexpr WordList kNotSearched{".* vendor target dist build out __pycache__ coverage"};
constexpr WordList kVirtualEnvironments{".venv venv env"};
constexpr int kDeepestSurveyed = 4;
constexpr size_t kMostSurveyedFolders = 600;
constexpr size_t kMostFindings = 64;
constexpr time_t kLifeOfSurvey = 60;

std::string survey_slot(const Places& places) { return places.workspace_state() + "/survey.cache"; }

class Surveyor {
 public:
  explicit Surveyor(const Walls& walls) : walls_{walls} {}

  Survey run(const Strings& tops) && {
    for (const std::string& top : tops) waiting_.emplace_back(top, kDeepestSurveyed);
    for (size_t count = 0; !waiting_.empty() && count < kMostSurveyedFolders; ++count, waiting_.pop_front())
      look_in(waiting_.front().first, waiting_.front().second);
    return std::move(found_);
  }

 private:
  void look_in(const std::string& folder, int levels_left) {
    // Installed packages matter only where they are links to the person's own.
    const bool holds_packages = contains(folder, "/node_modules");
    for (const FolderEntry& entry : list_entries(folder).value_or({})) {
      const std::string& name = entry.name;
      const std::string path = join_path(folder, name);
      if (entry.type == S_IFDIR) {
        if (kVirtualEnvironments.matches(name) && entry_info(path + "/pyvenv.cfg"))
          add_site_packages(path + "/lib");
        else if (holds_packages ? name.starts_with('@') : levels_left > 0 && !kNotSearched.matches(name))
          waiting_.emplace_back(path, levels_left - 1);
        else if (!holds_packages && levels_left > 0)
          for (const std::string& inner : list_folder(path).value_or({})) add_dotenv(join_path(path, inner));
        continue;
      }
      if (entry.type == S_IFLNK) add_outside_path(absolute_path(folder, read_link(path).value_or(".")));
      if (kManifests.matches(name)) read_manifest(path);
      add_dotenv(path);
    }
  }

  void add_dotenv(const std::string& path) {
    if (is_dotenv_name(file_name(path)) && walls_.is_in_workspace(path) &&
        found_.dotenv_files.size() < kMostFindings)
      found_.dotenv_files.push_back(path);
  }

  void add_site_packages(const std::string& libraries) {
    for (const std::string& python : list_folder(libraries).value_or({}))
      waiting_.emplace_back(concat(libraries, '/', python, "/site-packages"), 0);
  }

  // No format is parsed: in all of them, a dependency on a folder is a word that spells its path.
  void read_manifest(const std::string& path) {
    constexpr std::string_view kSeparators = " \t\r\n\"'`,;:=()[]{}<>*#";
    const std::string text = read_file(path, kMebibyte).value_or("");
    for (size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
      end = std::min(text.find_first_of(kSeparators, begin), text.size());
      std::string_view word = std::string_view{text}.substr(begin, end - begin);
      if (word.starts_with("///")) word.remove_prefix(2);
      const bool is_absolute = word.starts_with('/') && !word.starts_with("//") && has(word.substr(1), '/');
      if (is_absolute || word.starts_with("../") || word.starts_with("~/"))
        add_outside_path(absolute_path(parent_path(path), expand_home(word, walls_.home)));
    }
  }

  void add_outside_path(const std::string& path) {
    Strings& paths = found_.outside_paths;
    if (walls_.is_in_workspace(path) || is_within(walls_.workspace, path) ||
        is_within_any(path, walls_.read) || has(paths, path) || paths.size() == kMostFindings ||
        !target_info(path))
      return;
    paths.push_back(path);
    // A dependency may have such dependencies of its own.
    if (is_folder(path) && !is_within_any(path, walls_.hidden)) waiting_.emplace_back(path, 0);
  }

  const Walls& walls_;
  std::deque<std::pair<std::string, int>> waiting_;
  Survey found_;
};

}  // namespace

bool is_surveyed_name(std::string_view name) { return kManifests.matches(name) || is_dotenv_name(name); }

Survey survey_workspace(const Walls& walls, const Places& places) {
  if (walls.workspace.empty()) return {};
  Strings tops = walls.added;
  tops.insert(tops.begin(), walls.workspace);
  std::string source = std::to_string(std::time(nullptr) / kLifeOfSurvey);
  for (const std::string& top : tops) {
    source += '\n' + top;
    for (const FolderEntry& entry : list_entries(top).value_or({}))
      if (entry.type == S_IFLNK || is_surveyed_name(entry.name))
        if (const auto info = entry_info(join_path(top, entry.name)))
          source += concat('/', entry.name, ' ', info->st_ctim.tv_sec, '.', info->st_ctim.tv_nsec, ' ',
                           info->st_size);
  }
  if (const auto kept = read_cache_slot(survey_slot(places), source))
    if (auto survey = from_wire<Survey>(*kept)) return *std::move(survey);
  Survey survey = Surveyor{walls}.run(tops);
  if (is_folder(places.workspace_state())) write_cache_slot(survey_slot(places), source, to_wire(survey));
  return survey;
}

void forget_survey(const Places& places) { ::unlink(survey_slot(places).c_str()); }

}  // namespace gatesh
