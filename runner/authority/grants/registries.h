// Package registries, as the person's own settings name them. A repository's settings never count, and no
// registry's host is known here: the defaults are what the package managers have reported.
#pragma once

#include <string_view>

#include "base/credentials.h"
#include "base/result.h"

namespace gatesh::grants {

// A package manager's settings, as the private home gets them.
[[nodiscard]] std::string without_secrets(std::string_view text);

// Defaults and download hosts that were found earlier. All workspaces share them while `declared` stays the
// same.
[[nodiscard]] Strings remembered_registries(std::string_view kind, const Strings& declared,
                                            const Walls& walls);
Status remember_registries(std::string_view kind, const Strings& declared, const Strings& urls,
                           const Walls& walls);

}  // namespace gatesh::grants
