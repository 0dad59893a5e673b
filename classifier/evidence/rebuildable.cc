#include "classifier/evidence/rebuildable.h"

#include <algorithm>
#include <array>

#include "base/files.h"
#include "base/paths.h"
#include "base/word_list.h"

namespace gatesh::evidence {
namespace {

constexpr WordList kToolFolders{
    "node_modules bower_components jspm_packages .pnpm-store .npm .next .nuxt .output .svelte-kit .astro "
    ".angular .turbo .parcel-cache .vite .vitest .expo .docusaurus .nx .nyc_output .sass-cache .cache "
    "storybook-static playwright-report .eslintcache __pycache__ .*_cache .*-cache .tox .nox "
    ".venv .hypothesis .eggs *.egg-info *.dist-info htmlcov .ipynb_checkpoints .pytype __pypackages__ "
    "site-packages .gradle "
    ".kotlin .dart_tool .terraform .terragrunt-cache .serverless .aws-sam cdk.out CMakeFiles cmake-build-* "
    ".ccls-cache .clangd autom4te.cache bazel-bin bazel-out bazel-testlogs buck-out zig-out .stack-work "
    "dist-newstyle elm-stuff _build "
    ".elixir_ls DerivedData .build *.dSYM .bloop .metals .jekyll-cache .benchmarks"};

constexpr WordList kOutputFolders{
    "build build-* build_* builds dist dist-* out output target bin obj lib libs esm cjs coverage "
    "coverage-* reports public site _site generated __generated__ gen codegen tmp temp .tmp .temp cache "
    "caches "
    "log logs venv .venv* venv* env Pods deps pkg artifacts release Release debug Debug TestResults "
    "test-results "
    "screenshots snapshots staticfiles .yarn .bundle .wrangler .vercel .netlify compiled bundle assets"};

// What a tool puts at the top of a folder that has its name, or holds its mark. A folder's name ends in a
// slash.
struct Layout {
  std::string_view name_or_mark;
  WordList entries;
};
constexpr Layout kLayouts[] = {
    {"pyvenv.cfg",
     {"pyvenv.cfg .gitignore .lock CACHEDIR.TAG .*.json bin/ etc/ include/ lib/ lib64/ man/ share/ log/ tmp/ "
      ".tmp/"}},
    {"node_modules", {"*/ .*"}},
    {"__pycache__", {"*.pyc *.pyc.* *.pyo *.nbi *.nbc"}},
    {"*.egg-info", {"PKG-INFO *.txt not-zip-safe zip-safe"}},
};

// With any contents. People write files of these names too, so each needs a second.
constexpr std::pair<std::string_view, std::string_view> kFolderMarks[] = {
    {"CACHEDIR.TAG", "."},        {"CMakeCache.txt", "CMakeFiles"}, {"build.ninja", ".ninja_log"},
    {"modules.txt", "../go.mod"}, {"autoload.php", "composer"},     {"conda-meta", "conda-meta/history"}};

constexpr WordList kToolFiles{
    "*.pyc *.pyo *.o *.obj *.a *.so *.so.* *.dylib *.dll *.class *.rlib *.beam *.hi *.gcda *.gcno *.profraw "
    "*.log *.log.* *.tmp *.temp *.pid *.swp *.swo *~ *.orig *.rej *.tsbuildinfo .DS_Store Thumbs.db "
    ".coverage "
    ".coverage.* coverage.xml coverage.out cover.out lcov.info junit.xml nohup.out .eslintcache "
    ".stylelintcache "
    ".phpunit.result.cache *.aux *.synctex.gz *.prof *.cpuprofile compile_commands.json CMakeCache.txt "
    "package-lock.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb poetry.lock uv.lock Cargo.lock "
    "Gemfile.lock "
    "composer.lock go.sum .terraform.lock.hcl tfplan *.tfplan"};

constexpr WordList kOutputFiles{
    "*.js *.mjs *.cjs *.map *.d.ts *.css *.html *.exe *.wasm *.jar *.war *.whl *.tgz *.out *.d *.lock "
    "*.cache "
    "*.pb.go *_pb2.py *_pb2_grpc.py *.gen.* *.generated.* *.g.dart *.mo *.min.* tags Makefile config.status"};

Rebuildable by_lists(std::string_view name, WordList always, WordList when_ignored) {
  if (always.matches(name)) return Rebuildable::yes;
  return when_ignored.matches(name) ? Rebuildable::if_ignored : Rebuildable::no;
}

bool holds_only(const std::string& folder, WordList entries) {
  return std::ranges::all_of(list_folder(folder).value_or({}), [&](const std::string& name) {
    const std::string path = join_path(folder, name);
    return entries.matches(name) || (entries.matches(name + '/') && (is_folder(path) || read_link(path)));
  });
}

bool is_compiled_program(const std::string& path) {
  const auto file = open_file(path, O_RDONLY | O_NONBLOCK | O_NOFOLLOW);
  std::array<char, 4> start{};
  return file && ::read(file->get(), start.data(), start.size()) == 4 &&
         std::string_view{start.data(), start.size()} == "\177ELF";
}

}  // namespace

Rebuildable rebuildable_folder_name(std::string_view name) {
  return by_lists(name, kToolFolders, kOutputFolders);
}

Rebuildable rebuildable_file_name(std::string_view name) { return by_lists(name, kToolFiles, kOutputFiles); }

Rebuildable rebuildable_folder(const std::string& path) {
  const auto is_there = [&path](std::string_view name) {
    return entry_info(join_path(path, name)).has_value();
  };
  for (const auto& [name_or_mark, entries] : kLayouts)
    if (matches_wildcard(name_or_mark, file_name(path)) ||
        (name_or_mark.ends_with(".cfg") && is_there(name_or_mark)))
      return holds_only(path, entries) ? Rebuildable::yes : Rebuildable::no;
  // A build made in the source folder leaves its marks among the sources.
  const bool is_marked =
      std::ranges::any_of(
          kFolderMarks, [&](const auto& marks) { return is_there(marks.first) && is_there(marks.second); }) &&
      !is_there("CMakeLists.txt") && !is_there(".git");
  const Rebuildable by_name = rebuildable_folder_name(file_name(path));
  if (!is_marked && by_name != Rebuildable::yes) return by_name;
  // As the caches of pytest, mypy and ruff do.
  const bool ignores_itself =
      contains('\n' + read_file(path + "/.gitignore", 4096).value_or("") + '\n', "\n*\n");
  return ignores_itself ? Rebuildable::yes : Rebuildable::unless_git_sees_it;
}

Rebuildable rebuildable_file(const std::string& path) {
  const Rebuildable by_name = rebuildable_file_name(file_name(path));
  return by_name != Rebuildable::yes && is_compiled_program(path) ? Rebuildable::yes : by_name;
}

}  // namespace gatesh::evidence
