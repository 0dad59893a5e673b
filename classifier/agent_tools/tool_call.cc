#include "classifier/agent_tools/tool_call.h"

#include <optional>

#include "base/files.h"
#include "base/gate/zones.h"
#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "base/url.h"
#include "classifier/agent_tools/path_arguments.h"
#include "classifier/agent_tools/services.h"
#include "classifier/effects/destination.h"
#include "classifier/effects/disk.h"
#include "classifier/gate.h"

namespace gatesh::agent_tools {
namespace {

using effects::Access;
using effects::Action;
using effects::Effect;
using effects::Kind;
using How = FileUse::How;

// What the conversation has changed since, it knows too.
bool knows_contents(const ToolCall& call, const std::string& path, const Situation& situation) {
  const auto is_known = [&call](const std::string& version) { return has(call.known_versions, version); };
  const auto contents = read_file(situation.walls.file_meant_by(path), kLargestShownFile);
  return (contents && is_known(version_of(*contents))) ||
         (situation.history && std::ranges::any_of(situation.history(path).earlier_versions, is_known));
}

void add_file_effects(const FileUse& use, const ToolCall& call, const Situation& situation,
                      std::vector<Effect>& found) {
  const std::string path = resolve(use.path, situation);
  const auto info = entry_info(situation.walls.file_meant_by(path));
  const bool is_tree = info && S_ISDIR(info->st_mode);
  const auto add = [&](Kind kind, Action action, Access access) {
    found.push_back({.kind = kind,
                     .action = action,
                     .access = access,
                     .target = path,
                     .detail = std::string{call.holds_mask          ? kMaskedSecret
                                           : call.keeps_skill_inert ? kInertSkill
                                                                    : ""},
                     .recursive = is_tree});
  };
  switch (use.how) {
    case How::list: return add(Kind::read, Action::read, Access::list);
    case How::read: return add(Kind::read, Action::read, Access::show);
    case How::replace: return add(Kind::write, Action::edit, Access::replace);
    case How::remove: return add(Kind::remove, Action::remove, Access::none);
    case How::edit:
    case How::rewrite:
      if (!info) return add(Kind::write, Action::edit, Access::create);
      add(Kind::write, Action::edit,
          use.how == How::edit || knows_contents(call, path, situation) ? Access::edit : Access::replace);
      add(Kind::read, Action::read, Access::load);
  }
}

void add_fetch_effects(std::string_view url, const Situation& situation, std::vector<Effect>& found) {
  if (const std::string path = path_in_file_url(url); !path.empty())
    return add_file_effects({How::read, path}, {}, situation, found);
  const Url address = parse_address(url);
  found.push_back({.kind = Kind::fetch,
                   .action = Action::fetch,
                   .target = address.host,
                   .names = {address.host},
                   .place = effects::place_of_host(address.host),
                   .host = address.host,
                   .port = address.port,
                   .detail = concat("GET ", make_url(address.scheme, address.host), address.path)});
}

bool holds_secret(std::string_view text) {
  return std::ranges::any_of(find_secrets(text), &SecretFinding::has_known_shape);
}

bool sends_secret(const ToolCall& call) {
  return call.holds_withheld_secret || holds_secret(call.url) ||
         std::ranges::any_of(call.arguments, holds_secret, &Argument::value);
}

bool is_within_walls(const Effect& effect, const Walls& walls) {
  if (effect.kind == Kind::fetch) return false;
  if (!effect.target.starts_with('/')) return true;
  if (is_within_any(effect.target, walls.hidden)) return false;
  const zones::Zone zone = zones::zone_of(effect.target, walls);
  if (zone == zones::Zone::workspace) return effect.kind == Kind::read || !walls.is_protected(effect.target);
  return zone == zones::Zone::scratch ||
         (effect.kind == Kind::read && is_within_any(effect.target, walls.read));
}

bool has_use(const ToolCall& call, How how) { return std::ranges::count(call.files, how, &FileUse::how) > 0; }

}  // namespace

std::string resolve(std::string_view path, const Situation& situation) {
  const std::string written = expand_home(path, situation.walls.home);
  return effects::Disk{situation.walls}.resolve(
      {}, written.starts_with('/') ? written : join_path(situation.folder, written), true);
}

effects::Analysis analyze(const ToolCall& call, const Situation& situation, const Policy& policy) {
  ServiceUse use = describe_service(call, situation, policy);
  use.files.insert(use.files.end(), call.files.begin(), call.files.end());

  effects::Analysis analysis{.effects = std::move(use.effects), .tool = call.tool};
  for (const FileUse& file : use.files) add_file_effects(file, call, situation, analysis.effects);
  if (!call.url.empty()) add_fetch_effects(call.url, situation, analysis.effects);
  for (const std::string& url : call.addresses) add_fetch_effects(url, situation, analysis.effects);
  if (sends_secret(call))
    analysis.effects.push_back({.harm = effects::Harm::exfiltration,
                                .action = Action::upload,
                                .target = "a secret",
                                .place = effects::Place::remote,
                                .safer = "leave the secret out"});
  for (Effect& effect : analysis.effects) {
    effect.invocation = 0;
    effect.span = {};
  }

  Strings written = call.words();
  analysis.invocations.push_back({.program = call.tool,
                                  .written = written,
                                  .words = use.words.empty() ? written : use.words,
                                  .normal = written,
                                  .folder = situation.folder,
                                  // Like a builtin, a client's own tool is no more than its effects.
                                  .is_builtin = call.server.empty(),
                                  .program_known = use.is_known,
                                  .verb_known = use.is_known,
                                  .read_only = use.only_reads});
  return analysis;
}

Assessment judge(const ToolCall& call, const Situation& of_commands, const Policy& policy,
                 const Counsel& counsel) {
  // A command may do as it likes with a file in the sandbox's own home folder, but a tool would change the
  // person's. One that is known only by its arguments sees nothing of the sandbox at all.
  Situation situation = of_commands;
  const bool is_outside = !call.server.empty() || !call.arguments.empty();
  if (is_outside || std::ranges::any_of(call.files, &FileUse::changes)) situation.walls.private_home.clear();
  if (is_outside) situation.walls.private_tmp.clear();
  if (!call.is_masked && std::ranges::none_of(call.files, &FileUse::changes)) situation.masking = {};
  effects::Analysis analysis = analyze(call, situation, policy);
  const auto is_contained = [&](const Effect& effect) { return is_within_walls(effect, situation.walls); };
  std::optional<Policy> careful;
  if (policy.mode == Mode::bypass_permissions && !std::ranges::all_of(analysis.effects, is_contained))
    careful.emplace(policy).mode = Mode::automatic;
  const bool replaces_unread = has_use(call, How::rewrite) && !has_use(call, How::replace) &&
                               !has_use(call, How::remove) &&
                               std::ranges::any_of(analysis.effects, [&](const Effect& effect) {
                                 return effect.access == Access::replace && is_contained(effect);
                               });
  Assessment verdict = judge_effects(std::move(analysis), situation, careful ? *careful : policy, counsel);
  if (replaces_unread && verdict.category == Category::local_destruction)
    verdict.safer = "read all of it first and keep what matters, or choose another name";
  for (const FileUse& use : call.files)
    if (use.lines_shown > 0 && !call.is_masked)
      verdict.shown.push_back({resolve(use.path, situation), use.lines_shown});
  return verdict;
}

}  // namespace gatesh::agent_tools
