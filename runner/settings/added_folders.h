// The folders that the person adds to a workspace: by `--add-dir`, at a client's launch, or in its session.
#pragma once

#include "runner/settings/places.h"

namespace gatesh {

// Names a launch's record in the state folder. A repository's settings can set a client's variables, so it
// never holds a path.
inline constexpr std::string_view kLaunchVariable = "GATESH_LAUNCH";

// The real path of a folder as the person spelled it from the current one.
Result<std::string> resolve_added_folder(const std::string& given, const Places& places);

Result<Strings> find_added_folders(const Places& places, const Environment& environment,
                                   const WorkspaceChoice& choice);

// Real paths. One that has gone, or has become a link, is left out.
[[nodiscard]] Strings read_folder_list(const std::string& file);
Status write_folder_list(const std::string& file, const Strings& folders);

[[nodiscard]] std::string folder_list_of_conversation(const Places& places, const std::string& conversation);

// To every gatesh that a client with this environment starts.
Status hand_down_added_folders(const Places& places, Environment& environment);

}  // namespace gatesh
