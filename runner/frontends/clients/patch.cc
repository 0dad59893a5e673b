#include "runner/frontends/clients/patch.h"

#include "base/paths.h"
#include "base/settings_file.h"

namespace gatesh::clients {
namespace {

using How = agent_tools::FileUse::How;

constexpr std::pair<std::string_view, How> kPatchHeadings[] = {{"*** Add File:", How::rewrite},
                                                               {"*** Update File:", How::edit},
                                                               {"*** Move to:", How::replace},
                                                               {"*** Delete File:", How::remove}};

// Clients trim these from a path, and each has a list of its own.
constexpr std::string_view kUnusualSpaces[] = {"\v",     "\f",     "\u0085", "\u00a0", "\u1680", "\u2000",
                                               "\u2001", "\u2002", "\u2003", "\u2004", "\u2005", "\u2006",
                                               "\u2007", "\u2008", "\u2009", "\u200a", "\u2028", "\u2029",
                                               "\u202f", "\u205f", "\u3000", "\ufeff"};

bool has_unclear_ends(std::string_view path) {
  return path != trim(path) || std::ranges::any_of(kUnusualSpaces, [path](std::string_view space) {
           return path.starts_with(space) || path.ends_with(space);
         });
}

}  // namespace

Result<agent_tools::ToolCall> patch_call(std::string_view patch, const std::string& folder) {
  agent_tools::ToolCall call{.tool = "Edit", .input = std::string{patch}};
  for (const std::string_view line : split(patch, '\n')) {
    if (line.starts_with('+') || line.starts_with('-')) continue;
    for (const auto& [heading, how] : kPatchHeadings) {
      const size_t at = line.find(heading);
      if (at == std::string_view::npos || at != line.find("***")) continue;
      std::string_view path = line.substr(0, line.find_last_not_of(" \t\r") + 1).substr(at + heading.size());
      if (path.starts_with(' ')) path.remove_prefix(1);
      if (has_unclear_ends(path))
        return Error{
            .cause = concat("the patch's path ", quoted_excerpt(path), " starts or ends with white space")};
      call.files.push_back({how, absolute_path(folder, path)});
    }
  }
  return call;
}

bool is_patch_command(std::string_view command) {
  constexpr std::string_view kOpening = "apply_patch <<'";
  if (!command.starts_with(kOpening)) return false;
  command = trim(command).substr(kOpening.size());
  const std::string_view word = command.substr(0, command.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_"));
  const std::string closing = concat("\n*** End Patch\n", word);
  return !word.empty() && command.starts_with(concat(word, "'\n*** Begin Patch\n")) &&
         command.ends_with(closing) && command.find(concat('\n', word)) == command.size() - word.size() - 1;
}

}  // namespace gatesh::clients
