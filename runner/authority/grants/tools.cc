#include <algorithm>

#include "base/paths.h"
#include "base/project_hooks.h"
#include "base/url.h"
#include "runner/authority/grants/registries.h"
#include "runner/authority/grants/resolution.h"

namespace gatesh::grants {
namespace {

// Of what is claimed, only what the tool's table lists counts.
class ToolResolution {
 public:
  ToolResolution(const ToolClaim& claim, Resolution& resolution)
      : claim_{claim},
        resolution_{resolution},
        person_{resolution.grounds.person},
        facts_{resolution.facts_of(claim.by.program)},
        registry_{has(facts_.registries, claim.registry) ? claim.registry : ""} {}

  void resolve() {
    for (const std::string& host : claim_.hosts)
      if (const Url address = parse_address(host); has(facts_.hosts, host))
        add_once(resolution_.grant.hosts, HostGrant{address.host, address.port, true, true});
    WantedCredentials wanted = wanted_credentials();
    if (!registry_.empty() && !registry_kind(registry_).is_reached_by_others) {
      resolve_registry();
      wanted.registries = {registry_};
    }
    if (!claim_.signs_in || (registry_.empty() && facts_.is(Trait::signs_in_to_registry_only))) return;
    found_ = find_credentials(wanted, person_);
    for (const HostGrant& server : found_.servers) resolution_.add_own_host(server.host, server.port);
    if (found_.files.empty() && found_.variables.empty()) return;
    if (is_exposed())
      open_to_whole_command();
    else
      hand_over();
  }

 private:
  [[nodiscard]] WantedCredentials wanted_credentials() const {
    WantedCredentials wanted{
        .holds_secret = [](std::string_view text) { return without_secrets(text) != text; }};
    for (const std::string& path : claim_.credential_files) {
      const auto is_it = [&](const std::string& listed) {
        return absolute_path("/", expand_home(listed, person_.walls.home)) == path;
      };
      if (std::ranges::any_of(facts_.credential_files, is_it)) wanted.files.push_back(path);
    }
    for (const std::string& name : claim_.credential_variables)
      if (has(facts_.credential_variables, name)) wanted.variables.push_back(name);
    return wanted;
  }

  void resolve_registry() {
    add_once(resolution_.grant.registries, registry_);
    resolution_.grant.installs |= claim_.installs;
    declared_ = declared_registries(registry_, person_);
    for (const Strings& urls : {declared_, remembered_registries(registry_, declared_, person_.walls)})
      for (const std::string& url : urls) {
        Url address = parse_address(url);
        resolution_.add_own_host(std::move(address.host), address.port);
      }
    if (const std::string index = index_round_the_mirror();
        !index.empty() &&
        !resolution_.ask_unless_answered(
            claim_.by, Category::remote_code,
            concat("would install from ", index, " instead of the registry that is set up here"),
            "install from that registry, or tell the person what it lacks"))
      return;
    for (const HostClaim& spelled : claim_.spelled_hosts)
      resolution_.add_spelled_host(spelled.host, spelled.port);
  }

  // A mirror is where packages are vetted, and where private names cannot be taken by strangers.
  [[nodiscard]] std::string index_round_the_mirror() const {
    if (declared_.empty() && !claim_.leaves_projects_index) return "";
    const auto index = std::ranges::find_if(claim_.indexes, [this](const std::string& host) {
      const auto is_it = [&host](const std::string& url) { return parse_address(url).host == host; };
      return std::ranges::none_of(declared_, is_it) && !resolution_.is_persons_choice(host);
    });
    return index == claim_.indexes.end() ? "" : *index;
  }

  [[nodiscard]] bool is_exposed() const {
    const ProjectHooks hooks{claim_.by.program};
    return claim_.is_exposed || found_.needs_mounts || facts_.is(Trait::loads_project_code) ||
           hooks.are_found_from(claim_.folder) ||
           hooks.are_found_from(resolution_.grounds.situation.folder) ||
           hooks.are_found_from(person_.walls.home);
  }

  void hand_over() {
    SignIn& sign_in = resolution_.sign_in_of(claim_.by.program);
    for (const std::string& file : found_.files) add_once(sign_in.files, file);
    for (const std::string& name : found_.variables) add_once(sign_in.variables, name);
  }

  void open_to_whole_command() {
    // A public registry serves anyone.
    if (resolution_.grounds.is_running || (!registry_.empty() && declared_.empty() && !claim_.publishes))
      return;
    // It runs without them, until the person speaks of the tool.
    if (claim_.may_go_unsigned && !resolution_.claims.is_spelled_by_rule &&
        !resolution_.persons_words().name(claim_.by.program))
      return;
    Strings shown;
    for (const std::string& file : found_.files) shown.push_back(person_.walls.shown(file));
    for (const std::string& name : found_.variables) shown.push_back('$' + name);
    const std::string outcome = concat("needs ", join(shown, ", "),
                                       ", which cannot be kept from the other code that this command runs");
    const bool is_named = resolution_.command().words.name(claim_.by.program) ||
                          resolution_.persons_words().name(claim_.by.program);
    if (!(is_named ? resolution_.ask_unless_answered(claim_.by, Category::secrets, outcome)
                   : resolution_.ask(claim_.by, Category::secrets, outcome)))
      return;
    Grant& grant = resolution_.grant;
    for (const std::string& file : found_.files)
      add_once(has(found_.live_files, file) ? grant.write : grant.read, file);
    for (const std::string& name : found_.variables) add_once(grant.variables, name);
  }

  const ToolClaim& claim_;
  Resolution& resolution_;
  const Person& person_;
  const ToolFacts facts_;
  const std::string registry_;
  Strings declared_;
  Credentials found_;
};

}  // namespace

void resolve_tool(const ToolClaim& claim, Resolution& resolution) {
  ToolResolution{claim, resolution}.resolve();
}

}  // namespace gatesh::grants
