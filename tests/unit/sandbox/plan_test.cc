#include "sandbox/view/plan.h"

#include <gtest/gtest.h>

#include "base/paths.h"
#include "sandbox/guard/git_files.h"
#include "sandbox/kernel/filter.h"
#include "sandbox/limits/cgroup.h"
#include "tests/unit/support/scratch.h"

namespace gatesh::sandbox {
namespace {

class Plan : public testing::Test {
 protected:
  Plan() {
    scratch.shell(
        "mkdir -p shop/.git/hooks shop/secrets .ssh tools lib; touch shop/.env shop/tracked lib/a .ssh/id");
    confinement.walls = {
        .workspace = scratch.path("shop"),
        .home = scratch.root(),
        .state = scratch.path("state"),
        .private_tmp = scratch.path("state/workspaces/w/dev/tmp"),
        .private_home = scratch.path("state/projects/w/home"),
        .write = {scratch.path("shop")},
        .hidden = {scratch.path(".ssh")},
        .protect = {{scratch.path("shop"), "**/.git/hooks"}, {scratch.path("shop"), ".claude"}}};
    confinement.git = GitFolders{scratch.path("shop/.git"), scratch.path("shop/.git")};
  }

  [[nodiscard]] ViewPlan plan() const {
    return plan_view(confinement, [](const std::string& path) { return path.ends_with("tracked"); });
  }

  [[nodiscard]] std::optional<Mount::Kind> mount_at(std::string_view relative) const {
    std::optional<Mount::Kind> kind;
    for (const Mount& mount : plan().mounts)
      if (mount.target == scratch.path(relative)) kind = mount.kind;
    return kind;
  }

  Scratch scratch;
  Confinement confinement;
};

TEST_F(Plan, GuardsWhatExistsAndListsWhatDoesNot) {
  for (const char* pattern : {"**/secrets/**", "**/.env", "tracked"})
    confinement.walls.unreadable.emplace_back(scratch.path("shop"), pattern);
  EXPECT_EQ(mount_at("shop"), Mount::Kind::write);
  EXPECT_EQ(mount_at("shop/.git"), Mount::Kind::pin);
  EXPECT_EQ(mount_at("shop/.git/hooks"), Mount::Kind::freeze);
  EXPECT_EQ(mount_at("shop/secrets"), Mount::Kind::mask);
  EXPECT_EQ(mount_at("shop/.env"), Mount::Kind::mask);
  EXPECT_EQ(mount_at("shop/tracked"), std::nullopt);
  EXPECT_EQ(plan().absent, Strings{scratch.path("shop/.claude")});
}

TEST_F(Plan, AGrantOpensOnlyWhatItNames) {
  confinement.grant = {.read = {scratch.path("lib/a")},
                       .write = {scratch.path("shop/.git/hooks/x"), scratch.path("new/b")}};
  EXPECT_EQ(mount_at("lib/a"), Mount::Kind::read);
  EXPECT_EQ(mount_at("lib"), std::nullopt);
  EXPECT_EQ(mount_at("shop/.git/hooks"), std::nullopt);
  EXPECT_EQ(mount_at("shop/.git"), Mount::Kind::pin);
  EXPECT_EQ(plan().deliveries, Strings{confinement.grant.write.back()});
}

TEST_F(Plan, NoLinkLeadsIntoACredentialStore) {
  scratch.shell("ln -s .ssh bin");
  confinement.walls.read = {scratch.path("bin"), scratch.path("tools")};
  EXPECT_EQ(mount_at("bin"), std::nullopt);
  EXPECT_EQ(mount_at("tools"), Mount::Kind::read);
}

TEST_F(Plan, MasksWhatOtherUsersCouldNotRead) {
  scratch.shell("chmod 755 lib; chmod 600 lib/a; touch lib/b; chmod 644 lib/b; mkdir -m 700 lib/keys");
  Strings masked;
  for (const Mount& mask : masks_for_private_files({Mount::Kind::read, "/opt", scratch.path("lib")}))
    masked.push_back(mask.target);
  std::ranges::sort(masked);
  EXPECT_EQ(masked, (Strings{"/opt/a", "/opt/keys"}));
}

TEST_F(Plan, KnowsWhichGitFilesDecideWhatRuns) {
  const std::pair<const char*, GitFile> rows[] = {
      {"shop/.git/config", GitFile::settings},
      {"shop/.git/modules/a/b/config", GitFile::settings},
      {"shop/.git/worktrees/fix/commondir", GitFile::pointer},
      {"shop/vendor/.git", GitFile::pointer},
      {"shop/.git/refs/heads/config", GitFile::other},
      {"shop/.git/modules/a/refs/heads/config", GitFile::other},
      {"shop/src/config", GitFile::other},
      {".cache/private/.git/config", GitFile::other},
  };
  for (const auto& [path, kind] : rows)
    EXPECT_EQ(git_file_kind(scratch.path(path), confinement), kind) << path;
}

TEST(Filter, EveryVariantFitsTheKernelsLimit) {
  for (const bool reads : {false, true})
    for (const bool root : {false, true}) {
      const size_t length = compiled_filter(FilterChoice{reads, root}.index()).size();
      EXPECT_TRUE(length > 50 && length < BPF_MAXINSNS) << length;
    }
}

TEST(Cgroups, AreFoundInBothLayouts) {
  const auto separate = find_cgroup_place("8:pids:/\n4:cpu,memory:/jobs/a\n0::/\n", "memory");
  EXPECT_EQ(separate->parent, "/sys/fs/cgroup/cpu,memory/jobs/a");
  const auto unified = find_cgroup_place("0::/user.slice/app.slice/term.scope\n", "memory");
  EXPECT_EQ(unified->parent, "/sys/fs/cgroup/user.slice/app.slice");
  EXPECT_TRUE(unified->is_unified);
  EXPECT_EQ(find_cgroup_place("0::/\n", "pids")->parent, "/sys/fs/cgroup");
  EXPECT_FALSE(find_cgroup_place("", "pids"));
}

}  // namespace
}  // namespace gatesh::sandbox
