#include "sandbox/kernel/capabilities.h"

#include <sys/capability.h>
#include <sys/prctl.h>

#include <array>
#include <memory>

#include "base/text.h"

namespace gatesh::sandbox {

Status drop_capabilities(KeptCapabilities kept) {
  constexpr std::array<cap_value_t, 2> kOverFiles{CAP_DAC_OVERRIDE, CAP_FOWNER};
  const bool keeps = kept == KeptCapabilities::over_other_users_files;
  // This takes a capability itself. A process without it still gains nothing at exec, for no_new_privs.
  for (cap_value_t capability = 0; capability < cap_max_bits(); ++capability)
    if ((!keeps || !has(kOverFiles, capability)) && cap_drop_bound(capability) != 0 && errno != EPERM)
      return system_error("cap_drop_bound");
  TRY(checked(cap_reset_ambient(), "cap_reset_ambient"));

  using Sets = std::unique_ptr<_cap_struct, int (*)(void*)>;
  const Sets held{cap_get_proc(), cap_free};
  const Sets sets{cap_init(), cap_free};
  // Root may have been started without them, as in a container that drops all.
  for (const cap_value_t capability : kOverFiles)
    if (cap_flag_value_t is_held = CAP_CLEAR;
        keeps && cap_get_flag(held.get(), capability, CAP_PERMITTED, &is_held) == 0)
      for (const cap_flag_t set : {CAP_PERMITTED, CAP_EFFECTIVE})
        cap_set_flag(sets.get(), set, 1, &capability, is_held);
  TRY(checked(cap_set_proc(sets.get()), "cap_set_proc"));
  return checked(::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "no_new_privs");
}

}  // namespace gatesh::sandbox
