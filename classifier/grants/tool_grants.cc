// What a tool earns by its table: its service's hosts, its registry, and its own credentials.
#include "base/files.h"
#include "base/paths.h"
#include "base/process.h"
#include "classifier/effects/destination.h"
#include "classifier/evidence/word_list.h"
#include "classifier/grants/earning.h"
#include "classifier/grants/registries.h"

namespace gatesh::grants {
namespace {

using evidence::WordList;

// Variables with which the person points a tool at a server of their own, by one of the tool's credentials.
struct EndpointVariables {
  std::string_view credential;
  WordList names;
};
constexpr EndpointVariables kEndpointVariables[] = {
    {"GH_TOKEN", {"GH_HOST"}},
    {"GITLAB_TOKEN", {"GITLAB_HOST GITLAB_URI"}},
    {"AWS_ACCESS_KEY_ID", {"AWS_ENDPOINT_URL AWS_ENDPOINT_URL_S3"}},
    {"VAULT_TOKEN", {"VAULT_ADDR"}},
    {"NOMAD_TOKEN", {"NOMAD_ADDR"}},
    {"CONSUL_HTTP_TOKEN", {"CONSUL_HTTP_ADDR"}},
    {"ARGOCD_AUTH_TOKEN", {"ARGOCD_SERVER"}},
    {"DATABRICKS_TOKEN", {"DATABRICKS_HOST"}},
    {"HF_TOKEN", {"HF_ENDPOINT"}},
};

// These load the project's own code into the process that would hold the secret.
constexpr WordList kRunProjectCode{
    "mvn* gradle* sbt dotnet bundle* composer cdk aws-cdk cdktf serverless sls sst"};
// These keep databases in their folders, so they need the folder itself and not a copy of each file.
constexpr WordList kLiveStores{"*/.config/gcloud */.azure"};

class ToolEarning {
 public:
  ToolEarning(const Invocation& call, Earning& earning)
      : call_{call}, earning_{earning}, situation_{earning.situation()} {}

  void earn() {
    const effects::Needs& needs = call_.needs;
    for (const std::string& host : needs.hosts) {
      const effects::Address address = effects::parse_address(host);
      add_once(earning_.grant().hosts, HostGrant{address.host, address.port, true, true});
    }
    if (is_one_of(call_.program, {"gh", "glab", "hub", "tea", "gt"})) earn_for_forge(call_, earning_);
    // It is the daemon that reaches a container registry.
    if (!needs.registry.empty() && !is_one_of(needs.registry, {"docker", "system"})) earn_registry();
    // `npm run` has the table's credentials too, and no use for them.
    if (needs.registry.empty() &&
        WordList{"npm pnpm yarn* pip* uv poetry pdm hatch conda *mamba gem dotnet composer"}.matches(
            call_.program))
      return;
    if (runs_init_module()) return;
    for (const std::string& path : needs.credential_files) want_file(path);
    for (const std::string& name : needs.credential_variables) want_variable(name);
    hand_over();
  }

 private:
  void add_url(std::string_view url) {
    const effects::Address address = effects::parse_address(url);
    earning_.add_own_host(address.host, address.port);
  }

  void earn_registry() {
    const std::string& kind = call_.needs.registry;
    Grant& grant = earning_.grant();
    add_once(grant.registries, kind);
    grant.installs |= earning_.installs(call_);
    declared_ = declared_registries(kind, situation_);
    for (const std::string& url : declared_) add_url(url);
    for (const std::string& url : remembered_registries(kind, declared_, situation_.walls)) add_url(url);
    // `--index-url URL`, or a package given by its address.
    for (const std::string& word : call_.words)
      for (const std::string& url : urls_in(word)) {
        const effects::Address address = effects::parse_address(url);
        earning_.add_spelled_host(address.host, address.port);
      }
    const std::string netrc = situation_.walls.home + "/.netrc";
    if (declared_.empty() || !is_one_of(kind, {"pypi", "go", "conda"})) return;
    const std::string logins = read_file(netrc).value_or("");
    for (const std::string& url : declared_)
      if (contains(logins, effects::parse_address(url).host)) add_once(files_, netrc);
  }

  void want_file(const std::string& path) {
    bool holds_package_settings = false;
    for (const PackageSettings& settings : package_settings()) {
      if (!is_within(join_path(situation_.walls.home, settings.file), path)) continue;
      holds_package_settings = true;
      const std::string file = persons_file(settings, situation_);
      const std::string text = read_file(file, kMebibyte).value_or("");
      if (without_secrets(text) == text) continue;
      add_once(files_, file);
      needs_mounts_ |= settings.variable.empty();
      for (const std::string& entry : situation_.withheld.entries)
        if (contains(text, concat("${", variable_name(entry), '}')))
          want_variable(std::string{variable_name(entry)});
    }
    const std::string_view folder = situation_.persons_variable("XDG_CONFIG_HOME");
    const std::string usual = situation_.walls.home + "/.config";
    const std::string file = folder.starts_with('/') && is_within(path, usual)
                                 ? join_path(folder, relative_to(path, usual))
                                 : path;
    if (holds_package_settings || !target_info(file) ||
        is_within_any(real_path(file), situation_.walls.write))
      return;
    add_once(files_, file);
    needs_mounts_ |= kLiveStores.matches(file) || !is_within(file, situation_.walls.home);
    if (file.ends_with("/.kube/config")) follow_kubeconfig(file);
    if (file.ends_with("/gh")) follow_forge_hosts(file + "/hosts.yml");
    if (file.ends_with("/.aws")) follow_setting(file + "/config", "endpoint_url");
  }

  void want_variable(const std::string& name) {
    if (situation_.withheld.find(name)) add_once(variables_, name);
    for (const EndpointVariables& endpoints : kEndpointVariables)
      if (endpoints.credential == name)
        for (const std::string_view variable : split(endpoints.names.words, ' '))
          add_url(situation_.persons_variable(variable));
    if (!is_one_of(name, {"KUBECONFIG", "GOOGLE_APPLICATION_CREDENTIALS", "SOPS_AGE_KEY_FILE"})) return;
    for (const std::string_view path : split(situation_.persons_variable(name), ':')) {
      if (!path.starts_with('/')) continue;
      want_file(absolute_path("/", path));
      if (name == "KUBECONFIG" && has(files_, path)) follow_kubeconfig(std::string{path});
    }
  }

  // The values of `key: value` or `key = value`, at any depth.
  static Strings values_of(const std::string& file, std::string_view key) {
    Strings values;
    std::string text = read_file(file, 4 * kMebibyte).value_or("");
    std::erase_if(text, [](char c) { return c == '"' || c == '\'' || c == ','; });
    for (const std::string_view line : split(text, '\n')) {
      const size_t end = line.find_first_of(":=");
      if (end != std::string_view::npos && trim(line.substr(0, end)) == key)
        values.emplace_back(trim(line.substr(end + 1)));
    }
    return values;
  }

  void follow_setting(const std::string& file, std::string_view key) {
    for (const std::string& url : values_of(file, key)) add_url(url);
  }

  void follow_kubeconfig(const std::string& file) {
    follow_setting(file, "server");
    for (const std::string_view key : {"certificate-authority", "client-certificate", "client-key"})
      for (const std::string& path : values_of(file, key))
        if (const std::string full = absolute_path(parent_path(file), path);
            is_within(full, situation_.walls.home) && !has(files_, full) && full != file)
          want_file(full);
  }

  // Each key at the margin is a host that the person has signed in to.
  void follow_forge_hosts(const std::string& file) {
    const std::string text = read_file(file, kMebibyte).value_or("");
    for (const std::string_view line : split(text, '\n'))
      if (const std::string_view key = trim(line); line.starts_with(key) && key.ends_with(':'))
        add_url(key.substr(0, key.size() - 1));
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
    if (call_.hijacked || needs_mounts_ || kRunProjectCode.matches(call_.program) || loads_project_hooks())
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
    if (files_.empty() && variables_.empty()) return;
    if (!is_exposed()) {
      SignIn& sign_in = earning_.sign_in_of(call_.program);
      for (const std::string& file : files_) add_once(sign_in.files, file);
      for (const std::string& name : variables_) add_once(sign_in.variables, name);
      return;
    }
    // Nothing can be mounted for a command that is already running.
    if (!situation_.original.entries.empty()) return;
    // A public registry serves anyone.
    if (!call_.needs.registry.empty() && declared_.empty() && !earning_.publishes(call_)) return;
    Strings shown;
    for (const std::string& file : files_) shown.push_back(earning_.inquiry().show(file));
    for (const std::string& name : variables_) shown.push_back('$' + name);
    if (!earning_.ask(call_, "secrets",
                      concat("needs ", join(shown, ", "),
                             ", which cannot be kept from the other code that this command runs")))
      return;
    Grant& grant = earning_.grant();
    for (const std::string& file : files_)
      add_once(kLiveStores.matches(file) ? grant.write : grant.read, file);
    for (const std::string& name : variables_) add_once(grant.variables, name);
  }

  const Invocation& call_;
  Earning& earning_;
  const Situation& situation_;
  Strings declared_;
  Strings files_;
  Strings variables_;
  bool needs_mounts_ = false;
};

}  // namespace

void earn_for_tool(const Invocation& call, Earning& earning) {
  const effects::Needs& needs = call.needs;
  if (!needs.hosts.empty() || !needs.registry.empty() || !needs.credential_files.empty() ||
      !needs.credential_variables.empty())
    ToolEarning{call, earning}.earn();
}

}  // namespace gatesh::grants
