#include "runner/settings/step_settings.h"

#include "base/paths.h"

namespace gatesh::ci {
namespace {

// Later steps, which may run outside any sandbox, take their variables and PATH from these.
constexpr std::string_view kControlFiles[] = {"GITHUB_ENV", "GITHUB_PATH", "GITHUB_STATE",
                                              "BUILDKITE_ENV_FILE"};
// Docker's, which are as strong as root.
constexpr std::string_view kEnginePorts[] = {"localhost:2375", "localhost:2376"};

// Separated by commas or white space.
Strings words_in(std::string_view value) {
  std::string text{value};
  std::ranges::replace_if(text, [](char c) { return has(std::string_view{",\t\r\n"}, c); }, ' ');
  const auto words = split(text, ' ');
  return {words.begin(), words.end()};
}

// As if a file called `name` said `section: {key: values}`.
ConfigSource source_of(const std::string& name, const char* section, const char* key, const Strings& values) {
  const auto file = std::make_shared<const std::string>(name);
  Setting list{.shape = Setting::Shape::list, .key = key, .line = 1, .file = file};
  for (const std::string& value : values)
    list.children.push_back({.shape = Setting::Shape::text, .value = value, .line = 1, .file = file});
  Setting inner{
      .shape = Setting::Shape::section, .key = section, .children = {list}, .line = 1, .file = file};
  return {.path = name,
          .folder = "/",
          .root = {.shape = Setting::Shape::section, .children = {inner}, .file = file}};
}

Strings control_file_rules(const Environment& environment) {
  Strings rules;
  for (const std::string_view name : kControlFiles)
    if (const std::string_view path = environment.get(name); path.starts_with('/'))
      rules.push_back(concat("Edit(/", path, ')'));
  // The code of the job's other actions.
  if (const std::string_view temporary = environment.get("RUNNER_TEMP"); temporary.starts_with('/'))
    rules.push_back(concat("Edit(/", join_path(parent_path(temporary), "_actions"), "/**)"));
  return rules;
}

Result<std::vector<ConfigSource>> read_step_settings(const Places& places, const Environment& environment) {
  std::vector<ConfigSource> sources;
  const auto add = [&sources](const char* name, const char* section, const char* key, const Strings& values) {
    if (!values.empty()) sources.push_back(source_of(name, section, key, values));
  };
  if (const std::string_view policy = environment.get("GATESH_POLICY"); !policy.empty()) {
    TRY_ASSIGN(Setting root, parse_yaml_settings(policy, "GATESH_POLICY"));
    sources.push_back({.path = "GATESH_POLICY", .folder = places.workspace, .root = std::move(root)});
  }
  const Strings hosts = words_in(environment.get("GATESH_HOSTS"));
  add("GATESH_HOSTS", "network", "allow", hosts);
  add("GATESH_SERVICES", "network", "allow", words_in(environment.get("GATESH_SERVICES")));
  add("GATESH_SECRETS", "environment", "pass", words_in(environment.get("GATESH_SECRETS")));
  add("the runner's control files", "permissions", "deny", control_file_rules(environment));

  // With no list of the job's services, any server on a runner's loopback is taken for one.
  const bool is_on_runner = !places.job.empty() || environment.find("GITHUB_ACTIONS");
  if (is_on_runner && !environment.find("GATESH_SERVICES")) {
    add("the job's services", "network", "allow", {"localhost"});
    for (const std::string_view port : kEnginePorts)
      if (!has(hosts, port)) add("the job's services", "network", "deny", {std::string{port}});
  }
  return sources;
}

Status expect_outside_checkout(const std::string& path, const Places& places) {
  if (!path.starts_with('/') ||
      (!is_within(path, places.workspace) && !is_within(real_path(path), places.workspace)))
    return {};
  return Error{.cause = concat(path, " is in the checkout, which cannot set a job's policy"),
               .remedy = "put the settings in GATESH_POLICY, or in a file outside the checkout"};
}

}  // namespace

Status add_step_settings(std::vector<ConfigSource>& sources, const Places& places,
                         const Environment& environment, const std::string& profile) {
  TRY(expect_outside_checkout(profile, places));
  for (const ConfigSource& source : sources)
    if (source.layer == Layer::user) TRY(expect_outside_checkout(source.path, places));
  TRY_ASSIGN(const auto own, read_step_settings(places, environment));
  const auto checkouts =
      std::ranges::find_if(sources, [](const ConfigSource& source) { return source.layer > Layer::user; });
  sources.insert(checkouts, own.begin(), own.end());
  return {};
}

}  // namespace gatesh::ci
