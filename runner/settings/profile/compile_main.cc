// Runs at build time: compile-profiles OUTPUT PROFILE.yaml… writes the profiles as C++, so that no command
// pays for parsing them.

#include <cstdio>

#include "base/files.h"
#include "base/paths.h"
#include "base/wire.h"
#include "runner/settings/profile/profile.h"

namespace gatesh {
namespace {

Result<Profile> read_built_in(const std::string& path) {
  return read_profile(path, "/", [&path](const std::string& base) -> Result<Profile> {
    const std::string base_path = concat(parent_path(path), '/', base, ".yaml");
    return base_path == path ? Profile{} : read_built_in(base_path);
  });
}

Status compile_profiles(const std::string& output, const Strings& paths) {
  std::string code = "#include \"runner/settings/profile/profile.h\"\nnamespace gatesh {\n";
  code += "constexpr CompiledProfile kCompiledProfiles[] = {\n";
  for (const std::string& path : paths) {
    TRY_ASSIGN(const Profile profile, read_built_in(path));
    const std::string_view name = file_name(path);
    code += concat("{\"", name.substr(0, name.find('.')), "\", ", cpp_string_view(to_wire(profile)), "},\n");
  }
  code += "};\nstd::span<const CompiledProfile> compiled_profiles() { return kCompiledProfiles; }\n}\n";
  return replace_file(output, code, 0644);
}

}  // namespace
}  // namespace gatesh

int main(int count, char** words) {  // NOLINT(bugprone-exception-escape): a crash fails the build too
  const gatesh::Status compiled = gatesh::compile_profiles(words[1], {words + 2, words + count});
  if (!compiled) std::fprintf(stderr, "%s\n", compiled.error().text().c_str());
  return compiled ? 0 : 1;
}
