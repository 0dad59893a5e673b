#include "runner/frontends/clients/known_versions.h"

#include <utility>

#include "base/files.h"
#include "base/state_file.h"

namespace gatesh::clients {
namespace {

// One version a line. A line that is damaged names none.
std::string versions_file(const Places& places, const std::string& conversation) {
  return places.conversation_state(conversation) + "/known-versions";
}

}  // namespace

Status note_known_versions(const Places& places, const std::string& conversation,
                           std::span<const ShownFile> files) {
  std::string lines;
  for (const ShownFile& shown : files) {
    const std::string text = read_file(shown.path, kLargestShownFile).value_or("");
    if (!text.empty() && std::cmp_less(std::count(text.begin(), text.end() - 1, '\n'), shown.lines))
      lines += version_of(text) + '\n';
  }
  if (lines.empty()) return {};
  TRY(with_state_remedy(make_folders(places.conversation_state(conversation))));
  TRY_ASSIGN(const UniqueFd file, with_state_remedy(open_file(versions_file(places, conversation),
                                                              O_WRONLY | O_APPEND | O_CREAT)));
  return with_state_remedy(write_all(file.get(), lines));
}

Strings known_versions(const Places& places, const std::string& conversation) {
  const std::string text = read_file(versions_file(places, conversation)).value_or("");
  const auto lines = split(text, '\n');
  return {lines.begin(), lines.end()};
}

}  // namespace gatesh::clients
