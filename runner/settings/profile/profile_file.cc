#include "runner/settings/profile/profile.h"

namespace gatesh {
namespace {

void extend(Strings& list, const Strings& more) { list.insert(list.end(), more.begin(), more.end()); }

Status extend(Strings& list, const Setting& setting) {
  TRY_ASSIGN(const Strings more, setting.texts());
  extend(list, more);
  return {};
}

Status read_paths(const Setting& file, Profile& profile) {
  TRY_ASSIGN(const size_t access, file["workspace"].choice({"read", "write"}, profile.writes_workspace));
  profile.writes_workspace = access == 1;
  TRY(file["filesystem"].expect_keys({"read", "write"}));
  TRY(extend(profile.filesystem.read, file["filesystem"]["read"]));
  TRY(extend(profile.filesystem.write, file["filesystem"]["write"]));
  TRY(extend(profile.hidden, file["hidden"]));
  TRY(extend(profile.devices, file["devices"]));
  TRY(extend(profile.editor_folders, file["editor_folders"]));
  return extend(profile.protect, file["protect"]);
}

Status read_network(const Setting& file, const std::string& home, Profile& profile) {
  TRY_ASSIGN(const size_t egress,
             file["egress"].choice({"none", "listed", "granted"}, static_cast<size_t>(profile.egress)));
  profile.egress = static_cast<Egress>(egress);
  TRY_ASSIGN(const NetworkSettings network, parse_network(file["network"], {.home = home}));
  extend(profile.network.allow, network.allow);
  extend(profile.network.deny, network.deny);
  return {};
}

}  // namespace

Result<Profile> read_profile(const std::string& path, const std::string& home,
                             const ProfileLoader& load_base) {
  TRY_ASSIGN(const Setting file, read_settings(path));
  TRY(file.expect_keys({"extends", "workspace", "filesystem", "hidden", "protect", "editor_folders", "egress",
                        "network", "devices", "drop", "environment", "limits", "job"}));
  TRY_ASSIGN(const std::string base, file["extends"].text("dev"));
  Result<Profile> profile = load_base(base);
  if (!profile) return file["extends"].error(profile.error().cause, profile.error().remedy);
  TRY(read_paths(file, *profile));
  TRY(read_network(file, home, *profile));
  TRY(extend(profile->drop, file["drop"]));
  TRY_ASSIGN(const EnvironmentSettings environment, parse_environment(file["environment"]));
  extend(profile->environment.pass, environment.pass);
  TRY_ASSIGN(const Limits limits, parse_limits(file["limits"]));
  profile->limits = limits.or_else(profile->limits);
  TRY_ASSIGN(profile->is_for_jobs, file["job"].boolean(profile->is_for_jobs));
  return profile;
}

}  // namespace gatesh
