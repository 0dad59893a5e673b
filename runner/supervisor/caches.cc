#include "runner/supervisor/caches.h"

#include "base/paths.h"

namespace gatesh {
namespace {

constexpr std::string_view kArtefactFolders[] = {".bun/install/cache",
                                                 ".cache/ccache",
                                                 ".cache/composer/files",
                                                 ".cache/coursier",
                                                 ".cache/Cypress",
                                                 ".cache/go-build",
                                                 ".cache/ms-playwright",
                                                 ".cache/node/corepack",
                                                 ".cache/node-gyp",
                                                 ".cache/pip",
                                                 ".cache/pnpm",
                                                 ".cache/pre-commit",
                                                 ".cache/puppeteer",
                                                 ".cache/pypoetry/artifacts",
                                                 ".cache/uv",
                                                 ".cache/yarn",
                                                 ".cargo/git",
                                                 ".cargo/registry",
                                                 ".gradle/caches/modules-2",
                                                 ".gradle/wrapper/dists",
                                                 ".ivy2/cache",
                                                 ".local/share/pnpm/store",
                                                 ".m2/repository",
                                                 ".m2/wrapper",
                                                 ".npm/_cacache",
                                                 ".nuget/packages",
                                                 ".pub-cache/hosted",
                                                 ".yarn/berry/cache",
                                                 "go/pkg/mod"};

// Each moves a folder from its usual place. A later one goes before an earlier.
constexpr std::pair<std::string_view, std::string_view> kCacheVariables[] = {{"XDG_CACHE_HOME", ".cache"},
                                                                             {"CARGO_HOME", ".cargo"},
                                                                             {"CCACHE_DIR", ".cache/ccache"},
                                                                             {"GOCACHE", ".cache/go-build"},
                                                                             {"GOPATH", "go"},
                                                                             {"GOMODCACHE", "go/pkg/mod"},
                                                                             {"GRADLE_USER_HOME", ".gradle"},
                                                                             {"NPM_CONFIG_CACHE", ".npm"},
                                                                             {"npm_config_cache", ".npm"},
                                                                             {"PIP_CACHE_DIR", ".cache/pip"},
                                                                             {"UV_CACHE_DIR", ".cache/uv"}};

}  // namespace

std::vector<sandbox::SharedCache> persons_caches(const Environment& environment, const Walls& walls) {
  std::vector<sandbox::SharedCache> caches;
  if (!walls.replaces_folders) return caches;
  caches.reserve(std::size(kArtefactFolders));
  for (const std::string_view folder : kArtefactFolders)
    caches.push_back({join_path(walls.home, folder), join_path(walls.home, folder)});
  for (const auto& [name, usual] : kCacheVariables) {
    const std::string_view chosen = environment.get(name);
    const std::string place = chosen.starts_with('/') ? join_path(walls.home, usual) : "";
    for (sandbox::SharedCache& cache : caches)
      if (is_within(cache.path, place))
        cache.source =
            absolute_path("/", concat(chosen.substr(0, chosen.find(':')), cache.path.substr(place.size())));
  }
  return caches;
}

void redirect_caches(Environment& environment, const Walls& walls) {
  const std::string& home = walls.replaces_folders ? walls.home : walls.private_home;
  const bool has_real_home = environment.get("HOME") != home;
  for (const auto& [name, usual] : kCacheVariables) {
    const std::string_view folder = environment.get(name);
    // One in the private /tmp can be written as it is, and has nothing of the person's to show.
    const bool is_usable =
        is_within_any(folder, walls.write) || (walls.is_private(folder) && !is_within(folder, home));
    if (folder.starts_with('/') ? !is_usable : has_real_home && folder.empty())
      environment.set(name, join_path(home, usual));
  }
}

}  // namespace gatesh
