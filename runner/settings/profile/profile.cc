#include "runner/settings/profile/profile.h"

#include "base/paths.h"
#include "base/wire.h"

namespace gatesh {
namespace {

Result<Profile> load_extended(const std::string& name, const std::string& home, int depth) {
  std::vector<std::string_view> names;
  for (const CompiledProfile& profile : compiled_profiles()) {
    if (profile.name == to_lower(name)) return from_wire<Profile>(profile.bytes);
    names.push_back(profile.name);
  }
  if (!name.starts_with('/'))
    return Error{.cause = "there is no profile " + name, .remedy = suggest(name, names)};
  if (depth > 8) return Error{.cause = name + " extends itself"};
  return read_profile(name, home, [&](const std::string& base) {
    const bool is_file = contains(base, "/") || contains(base, ".");
    return load_extended(is_file ? absolute_path(parent_path(name), expand_home(base, home)) : base, home,
                         depth + 1);
  });
}

}  // namespace

Result<Profile> load_profile(const std::string& name, const std::string& home) {
  return load_extended(name, home, 0);
}

}  // namespace gatesh
