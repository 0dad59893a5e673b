// Scripts in package.json, deno.json and composer.json.
#pragma once

#include <nlohmann/json.hpp>

#include "classifier/inside/tasks/runners.h"

namespace gatesh::inside::tasks {

using Manifest = nlohmann::json;

[[nodiscard]] Manifest parse_manifest(std::string_view text);
// Null if there is none.
[[nodiscard]] const Manifest& member_of(const Manifest& object, const std::string& key);
// One string, or those of an array.
[[nodiscard]] Strings strings_of(const Manifest& value);

// With the scripts that run before and after it.
void add_package_script(Tasks& tasks, const TaskFile& package, const std::string& script);

}  // namespace gatesh::inside::tasks
