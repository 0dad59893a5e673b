#include "sandbox/undo/git_paths.h"

#include "base/paths.h"
#include "base/text.h"

namespace gatesh::undo {
namespace {

std::string_view first_name(std::string_view path) { return path.substr(0, path.find('/')); }

std::string_view past_first_name(std::string_view path) {
  return path.substr(std::min(first_name(path).size() + 1, path.size()));
}

// Goes into worktrees/NAME and modules/NAME, where the latter's name can have slashes.
std::string_view innermost(std::string_view inner) {
  const std::string_view kind = first_name(inner);
  if (!is_one_of(kind, {"worktrees", "modules"}) || past_first_name(inner).empty()) return inner;
  inner = past_first_name(past_first_name(inner));
  while (kind == "modules" && has(inner, '/') &&
         !is_one_of(first_name(inner), {"refs", "logs", "reftable", "objects", "worktrees", "modules",
                                        "hooks", "info", "lfs", "rebase-merge", "rebase-apply", "sequencer"}))
    inner = past_first_name(inner);
  return innermost(inner);
}

GitPath::Role role_of(std::string_view inner) {
  using enum GitPath::Role;
  const std::string_view first = first_name(inner);
  if (inner.ends_with(".lock")) return ordinary;
  if (is_one_of(first, {"HEAD", "refs", "packed-refs", "reftable"}) || inner == "logs/refs/stash")
    return refs;
  if (first == "logs") return reflog;
  if (inner == "index") return index;
  if (inner.starts_with("objects/info/") || contains(inner, "/multi-pack-index") || contains(inner, "/tmp"))
    return scratch;
  if (is_one_of(first, {"objects", "lfs"}) || inner.starts_with("sharedindex.")) return object;
  return is_one_of(inner, {"ORIG_HEAD", "FETCH_HEAD", "AUTO_MERGE", "COMMIT_EDITMSG", "info/refs", "gc.log",
                           "gc.pid"})
             ? scratch
             : ordinary;
}

}  // namespace

std::optional<GitPath> GitPath::of(std::string_view path, std::string_view named_otherwise) {
  size_t top = path.find("/.git/");
  if (top != std::string_view::npos)
    top += 5;
  else if (is_within(path, named_otherwise))
    top = named_otherwise.size();
  else if (path.ends_with(".git"))
    top = path.size();
  else if (contains(path, ".git/"))
    top = path.rfind(".git/") + 4;
  else
    return std::nullopt;
  const std::string_view inner = innermost(path.substr(std::min(top + 1, path.size())));
  return GitPath{path.substr(0, path.size() - (inner.empty() ? 0 : inner.size() + 1)), inner, role_of(inner)};
}

}  // namespace gatesh::undo
