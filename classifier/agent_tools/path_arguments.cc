#include "classifier/agent_tools/path_arguments.h"

#include <charconv>
#include <climits>

#include "base/files.h"
#include "base/gate/zones.h"
#include "base/paths.h"
#include "base/word_list.h"

namespace gatesh::agent_tools {
namespace {

constexpr WordList kKeysOfPaths{
    "*path *paths *file *files *filename *filenames *dir *directory *folder attachment* source src include"};
constexpr WordList kKeysOfOutputs{"out out_* outdir outfile output* dest* save* download*"};
constexpr WordList kKeysOfInputs{"source* src* input* from* local*"};

// The path that the value spells, if it has the looks of one.
std::string spelled_path(const std::string& key, const std::string& value, bool is_service) {
  if (value.size() >= PATH_MAX || has(value, '\n') || has(value, '\0')) return {};
  if (std::string path = path_in_file_url(value); !path.empty()) return path;
  for (const std::string_view home : {"$HOME/", "${HOME}/"})
    if (value.starts_with(home)) return concat("~/", value.substr(home.size()));
  if (value.starts_with('/') || value.starts_with("~/") || value.starts_with("./") ||
      value.starts_with("../"))
    return value;
  // A service's plain `path` is one in a repository or a drive of its own.
  return kKeysOfPaths.matches(key) && !(is_service && key == "path") ? value : "";
}

}  // namespace

std::string path_in_file_url(std::string_view url) {
  url = trim(url);
  if (to_lower(url.substr(0, 5)) != "file:") return {};
  url.remove_prefix(std::min(url.find('/', url.substr(5).starts_with("//") ? 7 : 5), url.size()));
  url = url.substr(0, url.find_first_of("?#"));
  std::string path;
  for (size_t at = 0; at < url.size(); ++at) {
    const std::string_view digits = url.substr(at + 1, 2);
    unsigned char byte = 0;
    const bool is_escape =
        url[at] == '%' && std::from_chars(digits.begin(), digits.end(), byte, 16).ptr - digits.begin() == 2;
    path += is_escape ? static_cast<char>(byte) : url[at];
    if (is_escape) at += 2;
  }
  return path;
}

std::optional<FileUse> guess_file_use(const Argument& argument, FileUse::How access, const ToolCall& call,
                                      const Situation& situation) {
  using How = FileUse::How;
  const std::string key = to_lower(argument.name);
  const bool is_service = !call.server.empty();
  const std::string given = spelled_path(key, argument.value, is_service);
  if (argument.is_prose || given.empty() || contains(key, "remote")) return std::nullopt;

  const Walls& walls = situation.walls;
  const std::string path = resolve(given, situation);
  const bool is_persons = is_within(path, walls.home) || is_within_any(path, walls.write);
  // What a service writes or deletes is most often its own: `create_issue` only reads its attachment.
  const bool changes =
      kKeysOfOutputs.matches(key) ||
      (!is_service && access >= How::edit && kKeysOfPaths.matches(key) && !kKeysOfInputs.matches(key));
  if (changes && (is_persons || !is_service)) return FileUse{std::max(access, How::edit), given};
  if (changes || (!is_persons && !entry_info(path))) return std::nullopt;
  // A folder is most often where the tool works.
  const bool only_lists =
      access == How::list ||
      (is_folder(path) && !zones::is_credential_path(path, walls) && !zones::is_personal_path(path, walls));
  return FileUse{only_lists ? How::list : How::read, given};
}

}  // namespace gatesh::agent_tools
