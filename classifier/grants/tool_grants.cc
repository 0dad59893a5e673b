// What a tool earns by its table: its service's hosts, its registry, and its own credentials.
#include "base/files.h"
#include "base/paths.h"
#include "base/process.h"
#include "base/url.h"
#include "classifier/effects/destination.h"
#include "classifier/grants/earning.h"
#include "classifier/grants/registries.h"

namespace gatesh::grants {
namespace {

class ToolEarning {
 public:
  ToolEarning(const Invocation& call, Earning& earning)
      : call_{call}, earning_{earning}, situation_{earning.situation()}, facts_{tool_facts(call.program)} {}

  void earn() {
    const effects::Needs& needs = call_.needs;
    for (const std::string& host : needs.hosts) {
      const Url address = parse_address(host);
      add_once(earning_.grant().hosts, HostGrant{address.host, address.port, true, true});
    }
    if (facts_.is(Trait::forge_client)) earn_for_forge(call_, earning_);
    WantedCredentials wanted{needs.credential_files, needs.credential_variables};
    if (!needs.registry.empty() && !registry_kind(needs.registry).is_reached_by_others) {
      earn_registry();
      wanted.registries = {needs.registry};
    }
    if ((needs.registry.empty() && facts_.is(Trait::signs_in_to_registry_only)) || runs_init_module()) return;
    wanted.holds_secret = [](std::string_view text) { return without_secrets(text) != text; };
    found_ = find_credentials(wanted, person_of(situation_));
    for (const HostGrant& server : found_.servers) earning_.add_own_host(server.host, server.port);
    hand_over();
  }

 private:
  void add_url(std::string_view url) {
    const Url address = parse_address(url);
    earning_.add_own_host(address.host, address.port);
  }

  void earn_registry() {
    const std::string& kind = call_.needs.registry;
    Grant& grant = earning_.grant();
    add_once(grant.registries, kind);
    grant.installs |= earning_.installs(call_);
    declared_ = declared_registries(kind, person_of(situation_));
    for (const std::string& url : declared_) add_url(url);
    for (const std::string& url : remembered_registries(kind, declared_, situation_.walls)) add_url(url);
    // `--index-url URL`, or a package given by its address.
    for (const std::string& word : call_.words)
      for (const std::string& url : urls_in(word)) {
        const Url address = parse_address(url);
        earning_.add_spelled_host(address.host, address.port);
      }
  }

  // `npm init` loads whatever `init-module` names, and needs no registry. `npm init NAME` is `npm exec`.
  [[nodiscard]] bool runs_init_module() const {
    const Strings& words = call_.normal;
    return call_.program == "npm" && words.size() > 1 && is_one_of(words[1], {"init", "create"}) &&
           (words.size() == 2 || words[2].starts_with('-'));
  }

  // pnpm's hooks and Yarn's plug-ins run within the package manager's own process.
  [[nodiscard]] bool loads_project_hooks() const {
    const bool is_pnpm = is_one_of(call_.program, {"pnpm", "pnpx"});
    if (!is_pnpm && !call_.program.starts_with("yarn")) return false;
    const auto names_hooks = [is_pnpm](const std::string& text) {
      const std::string lowered = to_lower(text);
      return is_pnpm ? contains(lowered, "pnpmfile") || contains(lowered, "configdependencies")
                     : contains(lowered, "plugins:") || lowered.starts_with("yarn_plugins=");
    };
    for (const Strings* list : {&call_.words, &call_.assignments, &situation_.environment.entries})
      if (std::ranges::any_of(*list, names_hooks)) return true;
    // Any word may be the value of `--dir` or `--lockfile-dir`.
    const std::string& start = call_.folder.empty() ? situation_.walls.workspace : call_.folder;
    Strings folders{start, situation_.walls.home};
    for (const std::string& word : call_.words)
      if (std::string path = absolute_path(start, word.substr(word.find('=') + 1)); is_folder(path))
        add_once(folders, std::move(path));
    for (std::string folder : folders)
      for (; folder.size() > 1; folder = std::string{parent_path(folder)}) {
        if (is_pnpm && (entry_info(folder + "/.pnpmfile.cjs") || entry_info(folder + "/.pnpmfile.mjs")))
          return true;
        for (const char* name : {".npmrc", "pnpm-workspace.yaml", "package.json", ".yarnrc.yml"})
          if (names_hooks(read_file(join_path(folder, name)).value_or(""))) return true;
      }
    return false;
  }

  // Whether commands could have written the program, or what it loads.
  [[nodiscard]] bool is_exposed() const {
    if (call_.hijacked || found_.needs_mounts || facts_.is(Trait::loads_project_code) ||
        loads_project_hooks())
      return true;
    const Walls& walls = situation_.walls;
    const std::string& name = call_.words.front();
    if (contains(name, "/")) {
      const std::string path = absolute_path(call_.folder, name);
      return is_within_any(path, walls.write) || walls.is_private(path);
    }
    const std::string_view search_path = situation_.environment.get("PATH");
    const Invocation* parent = earning_.parent_of(call_);
    if (parent && (parent->program.starts_with("python") || !parent->needs.registry.empty()) && call_.in_text)
      return true;
    const auto found = find_trusted_program(name, search_path, {});
    return found && found != find_trusted_program(name, search_path, walls);
  }

  void hand_over() {
    if (found_.files.empty() && found_.variables.empty()) return;
    if (!is_exposed()) {
      SignIn& sign_in = earning_.sign_in_of(call_.program);
      for (const std::string& file : found_.files) add_once(sign_in.files, file);
      for (const std::string& name : found_.variables) add_once(sign_in.variables, name);
      return;
    }
    // Nothing can be mounted for a command that is already running.
    if (!situation_.original.entries.empty()) return;
    // A public registry serves anyone.
    if (!call_.needs.registry.empty() && declared_.empty() && !earning_.publishes(call_)) return;
    Strings shown;
    for (const std::string& file : found_.files) shown.push_back(earning_.inquiry().show(file));
    for (const std::string& name : found_.variables) shown.push_back('$' + name);
    if (!earning_.ask(call_, "secrets",
                      concat("needs ", join(shown, ", "),
                             ", which cannot be kept from the other code that this command runs")))
      return;
    Grant& grant = earning_.grant();
    for (const std::string& file : found_.files)
      add_once(has(found_.live_files, file) ? grant.write : grant.read, file);
    for (const std::string& name : found_.variables) add_once(grant.variables, name);
  }

  const Invocation& call_;
  Earning& earning_;
  const Situation& situation_;
  ToolFacts facts_;
  Strings declared_;
  Credentials found_;
};

}  // namespace

void earn_for_tool(const Invocation& call, Earning& earning) {
  const effects::Needs& needs = call.needs;
  if (!needs.hosts.empty() || !needs.registry.empty() || !needs.credential_files.empty() ||
      !needs.credential_variables.empty())
    ToolEarning{call, earning}.earn();
}

}  // namespace gatesh::grants
