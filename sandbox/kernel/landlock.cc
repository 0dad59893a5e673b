#include "sandbox/kernel/landlock.h"

#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "base/files.h"
#include "sandbox/kernel/mounts.h"

namespace gatesh::sandbox {
namespace {

// Newer than the headers that distributions ship.
constexpr uint64_t kTruncate = 1ULL << 14;     // version 3
constexpr uint64_t kResolveUnix = 1ULL << 16;  // version 9

constexpr uint64_t kReadRights = LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
constexpr uint64_t kFileRights =
    LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE | kTruncate | kResolveUnix;
constexpr uint64_t kWriteRights =
    LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE |
    LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG |
    LANDLOCK_ACCESS_FS_MAKE_SOCK | LANDLOCK_ACCESS_FS_MAKE_FIFO | LANDLOCK_ACCESS_FS_MAKE_BLOCK |
    LANDLOCK_ACCESS_FS_MAKE_SYM | kLandlockRefer | kTruncate;

Result<UniqueFd> make_ruleset(uint64_t rights) {
  const landlock_ruleset_attr handled{.handled_access_fs = rights};
  UniqueFd ruleset{::syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0)};
  TRY(checked(ruleset.get(), "landlock_create_ruleset"));
  return ruleset;
}

long add_path_rule(int ruleset, int place, uint64_t rights) {
  const landlock_path_beneath_attr rule{.allowed_access = rights, .parent_fd = place};
  return ::syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
}

Status allow_beneath(int ruleset, const std::string& path, uint64_t rights) {
  // What has gone since it was planned, or is out of our reach, needs no rule.
  const UniqueFd place = open_exactly(path).value_or({});
  if (!place) return {};
  if (const auto info = entry_info("", place.get()); !info || !S_ISDIR(info->st_mode)) rights &= kFileRights;
  return rights == 0 ? Status{} : checked(add_path_rule(ruleset, place.get(), rights), path);
}

}  // namespace

int landlock_version() {
  return static_cast<int>(
      std::max(0L, ::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION)));
}

Status enter_landlock_domain(const LandlockRules& rules) {
  const int version = landlock_version();
  const uint64_t known = (rules.confines_reading ? ~0ULL : ~kReadRights) &
                         (version >= 3 ? ~0ULL : ~kTruncate) & (version >= 9 ? ~0ULL : ~kResolveUnix);
  TRY_ASSIGN(const UniqueFd ruleset, make_ruleset((kReadRights | kWriteRights | kResolveUnix) & known));
  for (const std::string& path : rules.write)
    TRY(allow_beneath(ruleset.get(), path, (kReadRights | kWriteRights) & known));
  for (const std::string& path : rules.read) TRY(allow_beneath(ruleset.get(), path, kReadRights));
  for (const std::string& path : rules.list)
    TRY(allow_beneath(ruleset.get(), path, LANDLOCK_ACCESS_FS_READ_DIR));
  for (const std::string& path : rules.sockets) TRY(allow_beneath(ruleset.get(), path, kResolveUnix & known));
  return enforce_ruleset(ruleset.get());
}

Status enforce_ruleset(int ruleset) {
  return checked(::syscall(SYS_landlock_restrict_self, ruleset, 0), "landlock_restrict_self");
}

Result<UniqueFd> make_read_only_ruleset(const std::string& sink) {
  TRY_ASSIGN(UniqueFd ruleset, make_ruleset(kReadRights | (kWriteRights & ~kLandlockRefer & ~kTruncate)));
  TRY(allow_beneath(ruleset.get(), "/", LANDLOCK_ACCESS_FS_READ_DIR));
  TRY(allow_beneath(ruleset.get(), sink, LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_WRITE_FILE));
  return ruleset;
}

Status allow_reading(int ruleset, int place) {
  // EBADFD is for what the kernel's own filesystems hold, which needs no rule.
  if (add_path_rule(ruleset, place, LANDLOCK_ACCESS_FS_READ_FILE) == 0 || errno == EBADFD) return {};
  return system_error("landlock_add_rule");
}

Status confine_sockets_of_thread(int folder) {
  TRY_ASSIGN(const UniqueFd ruleset, make_ruleset(LANDLOCK_ACCESS_FS_MAKE_SOCK));
  TRY(checked(add_path_rule(ruleset.get(), folder, LANDLOCK_ACCESS_FS_MAKE_SOCK), "landlock_add_rule"));
  TRY(checked(::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "no_new_privs"));
  return enforce_ruleset(ruleset.get());
}

}  // namespace gatesh::sandbox
