#include "runner/frontends/clients/placement.h"

#include <cstdio>

#include "base/files.h"
#include "base/installation.h"
#include "base/paths.h"

namespace gatesh::clients {
namespace {

Status replace_link(const std::string& path, const std::string& target) {
  if (read_link(path) == target) return {};
  const std::string fresh = concat(path, ".new-", ::getpid());
  TRY(checked(::symlink(target.c_str(), fresh.c_str()), path));
  return checked(::rename(fresh.c_str(), path.c_str()), path);
}

Status copy_program(const std::string& from, const std::string& to) {
  TRY_ASSIGN(const std::string bytes, read_file(from, 512 * kMebibyte));
  const bool is_current = !read_link(to) && read_file(to, bytes.size()).value_or("") == bytes;
  return is_current ? Status{} : replace_file(to, bytes, 0755);
}

std::string beside(const Installation& installation, std::string_view name) {
  return join_path(parent_path(installation.program), name);
}

}  // namespace

std::string program_folder(const Places& places, bool is_managed) {
  return is_managed ? "/etc/gatesh/clients" : places.home + "/.local/lib/gatesh";
}

Status place_program(const Installation& installation) {
  const std::string running = read_link("/proc/self/exe").value_or("");
  TRY(make_folders(std::string{parent_path(installation.shell)}, 0755));
  // A link follows upgrades. But hooks run outside the sandbox, so a build in somebody's workspace is copied.
  Strings lasting{"/usr/bin", "/usr/local/bin", "/opt"};
  if (!installation.is_managed) lasting.push_back(installation.places.home + "/.local/bin");
  if (is_within_any(running, lasting) && !is_within(running, installation.places.workspace)) {
    TRY(replace_link(installation.program, running));
  } else if (running != installation.program) {
    TRY(copy_program("/proc/self/exe", installation.program));
    for (const char* name : kCompanions)
      if (const auto companion = find_companion(name))
        TRY(copy_program(*companion, beside(installation, name)));
  }
  return replace_link(installation.shell, "../gatesh");
}

void remove_program(const Installation& installation) {
  for (const char* name : kCompanions) std::ignore = std::remove(beside(installation, name).c_str());
  for (const std::string& path :
       {installation.shell, std::string{parent_path(installation.shell)}, installation.program,
        program_folder(installation.places, installation.is_managed)})
    std::ignore = std::remove(path.c_str());
}

}  // namespace gatesh::clients
