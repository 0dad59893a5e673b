// Joins the undo store, which knows nothing of configuration or of git, to a workspace.
#pragma once

#include <functional>

#include "base/authorship.h"
#include "runner/settings/context.h"
#include "sandbox/guard/hard_links.h"
#include "sandbox/undo/scope.h"
#include "sandbox/undo/store.h"

namespace gatesh {

[[nodiscard]] std::string undo_folder(const Places& places);
// Of every workspace.
[[nodiscard]] Strings all_undo_folders(const Places& places);
[[nodiscard]] undo::Store undo_store(const Context& context);

// `command` has its secrets masked.
[[nodiscard]] undo::Heading undo_heading(std::string id, std::string command, const Context& context);

// Whether programs outside the sandbox run or trust what is at a path.
[[nodiscard]] undo::PathTest guarded_paths(const Context& context);

// For Situation::authorship. Reads the conversation's authorship log only when asked.
[[nodiscard]] std::function<Authorship(const std::string&)> authorship_in(const Context& context);

[[nodiscard]] sandbox::HardLinks hard_links_in(const Context& context);

}  // namespace gatesh
