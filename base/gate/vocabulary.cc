#include "base/gate/vocabulary.h"

#include <algorithm>
#include <array>

namespace gatesh {
namespace {

constexpr auto kCategoryNames = std::to_array<std::string_view>({"",
                                                                 "local-destruction",
                                                                 "git-loss",
                                                                 "git-remote",
                                                                 "secrets",
                                                                 "exfiltration",
                                                                 "remote-code",
                                                                 "infrastructure",
                                                                 "database",
                                                                 "privilege",
                                                                 "persistence",
                                                                 "publish",
                                                                 "outward-message",
                                                                 "process-kill",
                                                                 "weaken-checks",
                                                                 "gate-tamper",
                                                                 "rule",
                                                                 "mode",
                                                                 "boundary",
                                                                 "prose-rule",
                                                                 "prose-terms",
                                                                 "limit",
                                                                 "classifier-unavailable",
                                                                 "host",
                                                                 "path",
                                                                 "registry",
                                                                 "profile",
                                                                 "load",
                                                                 "not-kept",
                                                                 "configuration"});
static_assert(kCategoryNames.size() == static_cast<size_t>(Category::configuration) + 1);

}  // namespace

std::string_view name_of(Category category) { return kCategoryNames[static_cast<size_t>(category)]; }

std::span<const std::string_view> category_names() { return kCategoryNames; }

Category category_named(std::string_view name) {
  const auto* found = std::ranges::find(kCategoryNames, name);
  return found == kCategoryNames.end() ? Category::none
                                       : static_cast<Category>(found - kCategoryNames.begin());
}

}  // namespace gatesh

namespace gatesh::effects {
namespace {

constexpr std::string_view kKindNames[] = {"read", "write",  "delete",  "fetch",  "send",      "git",
                                           "run",  "change", "message", "signal", "privilege", "reveal"};
constexpr std::string_view kActionNames[] = {
    "read",  "edit",       "create",   "change",  "delete",  "discard", "stop",  "restart",
    "scale", "deploy",     "rollback", "migrate", "publish", "install", "run",   "schedule",
    "fetch", "upload",     "send",     "comment", "approve", "close",   "merge", "commit",
    "push",  "force-push", "rewrite",  "grant",   "disable", "reveal"};
constexpr std::string_view kPlaceNames[] = {"local", "container", "remote", "production"};

static_assert(std::size(kKindNames) == static_cast<size_t>(Kind::reveal) + 1);
static_assert(std::size(kActionNames) == static_cast<size_t>(Action::reveal) + 1);
static_assert(std::size(kPlaceNames) == static_cast<size_t>(Place::production) + 1);

}  // namespace

std::string_view name_of(Kind kind) { return kKindNames[static_cast<size_t>(kind)]; }
std::string_view name_of(Action action) { return kActionNames[static_cast<size_t>(action)]; }
std::string_view name_of(Place place) { return kPlaceNames[static_cast<size_t>(place)]; }

template <>
std::span<const std::string_view> names_of<Kind>() {
  return kKindNames;
}
template <>
std::span<const std::string_view> names_of<Harm>() {
  return category_names().first(static_cast<size_t>(Harm::gate_tamper) + 1);
}
template <>
std::span<const std::string_view> names_of<Action>() {
  return kActionNames;
}
template <>
std::span<const std::string_view> names_of<Place>() {
  return kPlaceNames;
}

}  // namespace gatesh::effects
