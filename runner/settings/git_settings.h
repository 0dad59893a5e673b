// The system's and the person's own git settings, with every include, whatever its condition.
#pragma once

#include "base/credentials.h"
#include "base/git_config.h"

namespace gatesh {

struct PersonsGit {
  GitSettings settings;
  Strings files;  // that they come from. None is one that commands can write
};

// Where git looks for `config`, `ignore` and `attributes`.
[[nodiscard]] std::string git_settings_folder(const Person& person);

[[nodiscard]] PersonsGit read_persons_git(const Person& person);

}  // namespace gatesh
