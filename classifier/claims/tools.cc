#include "base/files.h"
#include "base/hosts.h"
#include "base/paths.h"
#include "base/process.h"
#include "base/project_hooks.h"
#include "base/url.h"
#include "base/word_list.h"
#include "classifier/claims/claimer.h"

namespace gatesh::claims {
namespace {

// `npm init` loads whatever `init-module` names, and needs no registry. `npm init NAME` is `npm exec`.
bool runs_init_module(const Invocation& call) {
  const Strings& words = call.normal;
  return call.program == "npm" && words.size() > 1 && is_one_of(words[1], {"init", "create"}) &&
         (words.size() == 2 || words[2].starts_with('-'));
}

bool loads_project_hooks(const Invocation& call, const Situation& situation) {
  const ProjectHooks hooks{call.program};
  if (!hooks.are_possible()) return false;
  const auto names_them = [&hooks](const std::string& text) { return hooks.are_named_in(text); };
  for (const Strings* list : {&call.words, &call.assignments, &situation.environment.entries})
    if (std::ranges::any_of(*list, names_them)) return true;
  // Any word may be the value of `--dir` or `--lockfile-dir`.
  const std::string& start = call.folder.empty() ? situation.walls.workspace : call.folder;
  return std::ranges::any_of(call.words, [&](const std::string& word) {
    const std::string path = absolute_path(start, word.substr(word.find('=') + 1));
    return is_folder(path) && hooks.are_found_from(path);
  });
}

bool is_exposed(const Invocation& call, Claimer& claimer) {
  const Situation& situation = claimer.inquiry().situation();
  if (call.hijacked || loads_project_hooks(call, situation)) return true;
  const Walls& walls = situation.walls;
  const std::string& name = call.words.front();
  if (contains(name, "/")) {
    const std::string path = absolute_path(call.folder, name);
    return is_within_any(path, walls.write) || walls.is_private(path);
  }
  const Invocation* parent = claimer.parent_of(call);
  if (parent && (parent->program.starts_with("python") || !parent->needs.registry.empty()) && call.in_text)
    return true;
  const std::string_view search_path = situation.environment.get("PATH");
  const auto found = find_trusted_program(name, search_path, {});
  return found && found != find_trusted_program(name, search_path, walls);
}

// The hosts that the call's flags and variables name as its registry.
Strings indexes_named(const Invocation& call) {
  constexpr WordList kSettings{
      "-i --index --*index-url --default-index --registry --source *_registry *_index_url uv_*index goproxy"};
  Strings hosts;
  for (const Strings* words : {&call.assignments, &call.words})
    for (size_t at = 0; at < words->size(); ++at) {
      const std::string& word = (*words)[at];
      if (!kSettings.matches(to_lower(variable_name(word)))) continue;
      for (const std::string& url :
           urls_in(has(word, '=') || at + 1 == words->size() ? word : (*words)[at + 1]))
        if (const std::string host = parse_address(url).host; !is_this_machine(host)) add_once(hosts, host);
    }
  return hosts;
}

bool leaves_projects_index(const Invocation& call, const Strings& indexes) {
  if (indexes.empty() || !is_one_of(call.needs.registry, {"npm", "pypi"})) return false;
  std::string settings;
  for (const std::string_view name :
       split(call.needs.registry == "npm" ? ".npmrc .yarnrc.yml" : "pip.conf uv.toml", ' '))
    settings += read_file(join_path(call.folder, name), kMebibyte).value_or("") + '\n';
  const auto sets_index = [](std::string_view line) {
    return WordList{"registry*://* npmRegistryServer*://* index-url*://* url*://*"}.matches(line);
  };
  return std::ranges::any_of(split(settings, '\n'), sets_index) &&
         !std::ranges::all_of(
             indexes, [&settings](const std::string& host) { return contains(settings, "//" + host); });
}

// As against a deployment, or an install from a registry that wants a sign-in.
bool only_looks(const Invocation& call, Claimer& claimer) {
  return call.needs.registry.empty() && call.verb_known &&
         claimer.facts_of(call).is(Trait::loads_project_code) &&
         std::ranges::none_of(claimer.inquiry().analysis().effects,
                              [](const Effect& effect) { return effect.harm != effects::Harm::none; });
}

}  // namespace

void claim_for_tool(const Invocation& call, Claimer& claimer) {
  const effects::Needs& needs = call.needs;
  if (needs.hosts.empty() && needs.registry.empty() && needs.credential_files.empty() &&
      needs.credential_variables.empty())
    return;
  ToolClaim claim{.by = claimer.claimant(call),
                  .folder = call.folder,
                  .hosts = needs.hosts,
                  .registry = needs.registry,
                  .credential_files = needs.credential_files,
                  .credential_variables = needs.credential_variables,
                  .indexes = claimer.installs(call) ? indexes_named(call) : Strings{},
                  .installs = claimer.installs(call),
                  .publishes = claimer.publishes(call),
                  .signs_in = !runs_init_module(call),
                  .may_go_unsigned = only_looks(call, claimer),
                  .is_exposed = is_exposed(call, claimer)};
  claim.leaves_projects_index = leaves_projects_index(call, claim.indexes);
  // `--index-url URL`, or a package given by its address.
  if (!needs.registry.empty() && !claimer.has_unseen_code())
    for (const std::string& word : call.words)
      for (const std::string& url : urls_in(word)) {
        Url address = parse_address(url);
        claim.spelled_hosts.push_back({std::move(address.host), address.port});
      }
  claimer.claims.emplace_back(std::move(claim));
}

}  // namespace gatesh::claims
