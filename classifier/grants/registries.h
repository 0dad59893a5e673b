// Package registries, as the person's own settings name them. A repository's settings never count, and no
// registry's host is known here: the defaults are what the package managers have reported.
#pragma once

#include <span>
#include <string_view>

#include "base/result.h"
#include "classifier/situation.h"

namespace gatesh::grants {

struct PackageSettings {
  std::string_view kind;
  std::string_view file;  // from the home folder
  // Names another file to read instead. Without one, the file's secrets cannot be handed to one process.
  std::string_view variable;
};

// The private home gets a copy of each, without its secrets.
[[nodiscard]] std::span<const PackageSettings> package_settings();
[[nodiscard]] std::string persons_file(const PackageSettings& settings, const Situation& situation);
[[nodiscard]] std::string without_secrets(std::string_view text);

// Every http and https URL in the text, in order.
[[nodiscard]] Strings urls_in(std::string_view text);

// From the person's files and variables. The URLs may hold passwords.
[[nodiscard]] Strings declared_registries(std::string_view kind, const Situation& situation);

// Defaults and download hosts that were found earlier. All workspaces share them while `declared` stays the
// same.
[[nodiscard]] Strings remembered_registries(std::string_view kind, const Strings& declared,
                                            const Walls& walls);
Status remember_registries(std::string_view kind, const Strings& declared, const Strings& urls,
                           const Walls& walls);

}  // namespace gatesh::grants
