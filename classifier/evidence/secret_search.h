// Looks for secrets in what is about to be committed, pushed or sent. No result holds a value.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "classifier/evidence/repository.h"

namespace gatesh::evidence {

struct SecretPlace {
  std::string path;  // absolute
  std::string_view kind;
};

// In a work-tree file, unless the version that git already has holds the same value.
[[nodiscard]] std::optional<SecretPlace> find_new_secret(const std::string& path, Repository& repository);

// In the lines that a patch adds, for each file that has any.
[[nodiscard]] std::vector<SecretPlace> find_secrets_added(std::string_view patch, const std::string& top);

// In a file, or anywhere in a folder but its dependencies. A file that is not there yet goes by its name.
Result<std::optional<SecretPlace>> find_secret_within(const std::string& path, const Looking& looking);

[[nodiscard]] bool is_tracked_in(const std::string& path, Repository& repository);

}  // namespace gatesh::evidence
