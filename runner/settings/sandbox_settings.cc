#include "runner/settings/sandbox_settings.h"

namespace gatesh {

Grant SandboxSettings::narrowed(Grant grant) const {
  if (is_read_only) {
    grant.write.clear();
    grant.remotes.clear();
  }
  if (egress == Egress::none) {
    grant.hosts.clear();
    grant.registries.clear();
  }
  for (SignIn& one : grant.sign_ins) one.uses_engine &= has_engine;
  std::erase_if(grant.sign_ins, [](const SignIn& one) { return one.empty(); });
  if (egress == Egress::listed)
    std::erase_if(grant.hosts, [](const HostGrant& one) { return !one.is_persons_own || one.is_from_table; });
  return grant;
}

}  // namespace gatesh
