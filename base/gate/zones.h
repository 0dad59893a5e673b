// What sort of place a path is, from its spelling alone. Paths are clean and absolute.
#pragma once

#include <string_view>

#include "base/gate/situation.h"

namespace gatesh::zones {

enum class Zone {
  workspace,  // or another folder that the person opened for writing
  scratch,    // temporary folders, and devices that keep nothing
  cache,      // what tools keep in the home folder and would fetch again
  home,
  system,  // anywhere else
};

[[nodiscard]] Zone zone_of(std::string_view path, const Walls& walls);

// A key or token store outside the workspace, or a path within one.
[[nodiscard]] bool is_credential_path(std::string_view path, const Walls& walls);
// A folder with such stores somewhere beneath it: the home folder, `~/.config`, `/`.
[[nodiscard]] bool holds_credential_stores(std::string_view path, const Walls& walls);
// Documents, mail, browser profiles, shell history.
[[nodiscard]] bool is_personal_path(std::string_view path, const Walls& walls);
// Of those, the ones in which shells, browsers and mail programs keep what the person did.
[[nodiscard]] Strings histories_and_profiles(const Walls& walls);
// What runs by itself later, or lets somebody in: start-up files, services, hooks, authorized keys.
[[nodiscard]] bool is_startup_path(std::string_view path, const Walls& walls);
// A hook's script or settings that the project tracks, or one of its CI pipelines.
[[nodiscard]] bool is_hook_path(std::string_view path);
[[nodiscard]] bool is_pipeline_path(std::string_view path);
// gatesh's own program, settings and state.
[[nodiscard]] bool is_gate_path(std::string_view path, const Walls& walls);
// The files in which coding agents keep their permissions and hooks.
[[nodiscard]] bool is_agent_settings_path(std::string_view path, const Walls& walls);

// A protected file that nobody need be asked about: it is not there yet, and the command that writes it
// spells no setting that starts a program.
[[nodiscard]] bool is_new_editor_preferences(const std::string& path, std::string_view command,
                                             const Walls& walls);

// Whether commands may make this path unasked: beside the workspace, or at the top of the home folder, and
// where no program will pick it up.
[[nodiscard]] bool is_place_for_new_neighbour(const std::string& path, const Situation& situation);
// The outermost missing path on the way to this one, if it is such a place; otherwise empty.
[[nodiscard]] std::string new_neighbour_for(const std::string& path, const Situation& situation);

// False for what no grant opens, whoever asks: the home folder whole, gatesh's state, the kernel's folders.
[[nodiscard]] bool can_be_opened(const std::string& path, const Walls& walls);
// What is opened for reading only on the person's word.
[[nodiscard]] bool is_sensitive(const std::string& path, const Walls& walls);

}  // namespace gatesh::zones
