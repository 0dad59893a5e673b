// Reads a project as its first night would meet it. Nothing of it is run.
#include "base/dotenv.h"
#include "base/gate/zones.h"
#include "base/hosts.h"
#include "base/paths.h"
#include "base/settings_file.h"
#include "base/url.h"
#include "base/word_list.h"
#include "runner/authority/grants/remotes.h"
#include "runner/frontends/doctor/findings.h"
#include "runner/records/history/confined_git.h"
#include "runner/settings/denied_paths.h"
#include "runner/settings/git_settings.h"
#include "runner/settings/profile/added_walls.h"
#include "runner/settings/profile/survey.h"
#include "sandbox/egress/policy.h"
#include "sandbox/view/shut_folders.h"

namespace gatesh::doctor {
namespace {

constexpr WordList kComposeFiles{"compose.y*ml compose.*.y*ml docker-compose*.y*ml"};
constexpr std::string_view kEngineSocket = "unix:/var/run/docker.sock";
constexpr std::pair<std::string_view, std::string_view> kUsualPorts[] = {
    {"postgres", "5432"}, {"mysql", "3306"}, {"redis", "6379"}, {"mongodb", "27017"}, {"amqp", "5672"}};

class ProjectRehearsal {
 public:
  explicit ProjectRehearsal(const Context& context) : context_{context}, walls_{context.situation.walls} {}

  std::vector<Need> run() && {
    for (const std::string& file : survey_workspace(walls_, context_.places).dotenv_files) read_dotenv(file);
    for (const std::string& entry : context_.situation.environment.entries)
      if (has(context_.secrets.values, variable_value(entry)))
        need_service_at(variable_value(entry), concat('$', variable_name(entry)));
    Strings names = list_folder(walls_.workspace).value_or({});
    std::ranges::sort(names);
    for (const std::string& name : names) {
      if (kComposeFiles.matches(name)) read_compose_file(name);
      if (kComposeFiles.matches(name) || name == "Dockerfile") need_engine(name);
    }
    need_variables();
    if (context_.places.git) read_git_settings();
    return std::move(needs_);
  }

 private:
  void add(Need need) {
    const auto is_same = [&need](const Need& other) {
      return other.value == need.value && other.key == need.key;
    };
    if (need.key.empty() || std::ranges::none_of(needs_, is_same)) needs_.push_back(std::move(need));
  }

  void need_port(std::string_view port, const std::string& source) {
    const Url address = parse_address(concat("localhost:", port));
    const egress::HostPolicy policy{context_.config.network.allow, context_.config.network.deny};
    if (address.port != 0 &&
        policy.objection_to({"localhost", egress::Address::parse("127.0.0.1"), address.port}))
      add({concat(source, " names a service on port ", address.port,
                  ", which commands reach only if they started it"),
           "network.allow", concat("localhost:", address.port), "every command can use that service"});
  }

  void need_service_at(std::string_view value, const std::string& source) {
    const Url address = parse_address(value);
    if (address.scheme.empty() || !is_loopback(address.host)) return;
    if (address.port != 0) return need_port(std::to_string(address.port), source);
    for (const auto& [scheme, port] : kUsualPorts)
      if (address.scheme.starts_with(scheme)) need_port(port, source);
  }

  void read_dotenv(const std::string& file) {
    const std::string name = walls_.shown(file);
    const std::string text = read_file(file, kMebibyte).value_or("");
    const std::vector<DotenvEntry> entries = parse_dotenv(text);
    for (const auto& [variable, value] : entries) {
      need_service_at(value, name);
      if (!variable.ends_with("HOST") || !is_loopback(value)) continue;
      const std::string beside = concat(variable.substr(0, variable.size() - 4), "PORT");
      if (const auto port = std::ranges::find(entries, beside, &DotenvEntry::name); port != entries.end())
        need_port(port->value, name);
    }
    const Rule* rule = find_denial(context_.config.policy, Rule::Kind::read, file);
    if (!rule || !any_covers(walls_.unreadable, file)) return;
    const std::string what = concat("programs cannot load ", name, ", since `", rule->text, "` denies it");
    add(rule->offers_loading
            ? Need{what, "filesystem.read", file, "programs can load it, though the agent cannot print it"}
            : Need{concat(what, "; only ", rule->origin.text(), " can change that")});
  }

  // A port is `OUTSIDE:INSIDE`, perhaps after an address, or a map.
  void read_compose_file(const std::string& name) {
    const Setting root = read_settings(join_path(walls_.workspace, name)).value_or({});
    for (const Setting& service : root["services"].children)
      for (const Setting& port : service["ports"].children) {
        std::string_view outside = port.children.empty()
                                       ? std::string_view{port.value}.substr(0, port.value.rfind(':'))
                                       : std::string_view{port["published"].value};
        if (port.children.empty() && !has(port.value, ':')) continue;
        if (outside.ends_with('}')) outside.remove_suffix(1);  // `${PORT:-5432}`
        need_port(outside.substr(outside.find_last_not_of("0123456789") + 1), name);
      }
  }

  void need_engine(const std::string& name) {
    if (!context_.sandbox.has_engine)
      add({concat("the project has a ", name, ", and commands cannot reach Docker"), "network.allow",
           std::string{kEngineSocket},
           "a container can do all that root can; only the gate stands before that"});
  }

  void need_variables() {
    Strings names;
    for (const std::string& entry : context_.secrets.placeholders.entries)
      names.emplace_back(variable_name(entry));
    for (std::string& name : undo::find_committed_words(names, context_))
      add({concat("the project's files name $", name, ", which is withheld"), "environment.pass", name,
           "every command, and what it installs, has that secret"});
  }

  void read_git_settings() {
    const std::string file = context_.places.git->common + "/config";
    GitSettings settings = read_persons_git(context_.person()).settings;
    std::ranges::move(parse_git_config(read_file(file).value_or("")).value_or({}),
                      std::back_inserter(settings));
    const auto hooks = find_setting(settings, "core.hookspath");
    if (hooks)
      need_to_read("git's hooks are in", absolute_path(walls_.workspace, expand_home(*hooks, walls_.home)));
    if (const auto ignored = find_setting(settings, "core.excludesfile"))
      need_to_read("what git ignores is listed in",
                   absolute_path(walls_.workspace, expand_home(*ignored, walls_.home)));
    if (!hooks && is_folder(walls_.workspace + "/.husky"))
      add({"husky's hooks are not switched on, and commands cannot do that; run `npx husky` yourself"});
    if (!hooks && entry_info(walls_.workspace + "/.pre-commit-config.yaml") &&
        !entry_info(context_.places.git->common + "/hooks/pre-commit"))
      add(
          {"pre-commit's hook is not installed, and commands cannot do that; run `pre-commit install` "
           "yourself"});

    const Strings agents = grants::read_remotes(file, walls_).agents;
    for (const GitSetting& setting : settings) {
      if (!grants::places_remote(setting)) continue;
      const auto folder = local_repository_at(setting.value, walls_.workspace, walls_.home);
      if (has(agents, setting.value))
        add({concat("a command set `", without_user(setting.key), "`, so a push there will ask")});
      else if (folder && zones::is_sensitive(*folder, walls_))
        add({concat("the remote in ", walls_.shown(*folder),
                    " is in a personal folder, so each use will ask"),
             "filesystem.write", *folder, "every command can change that repository, its hooks too"});
      else if (const auto remote = grants::Remote::parse(setting.value);
               remote && remote->is_ssh && !entry_info(walls_.home + "/.ssh/known_hosts") &&
               !entry_info("/etc/ssh/ssh_known_hosts"))
        add({concat("ssh knows no host, and cannot ask about ", remote->host,
                    "; run `git fetch` yourself once")});
    }
  }

  void need_to_read(std::string_view what, const std::string& path) {
    const auto is_shown = [&path](const Strings& open) { return is_within_any(path, open); };
    if (entry_info(path) && !is_shown(walls_.write) && !is_shown(walls_.read) && !is_shown(walls_.related))
      add({concat(what, ' ', walls_.shown(path), ", which is hidden from commands"), "filesystem.read", path,
           "every command can read it"});
  }

  const Context& context_;
  const Walls& walls_;
  std::vector<Need> needs_;
};

}  // namespace

Project rehearse_project(const Context& context) {
  constexpr size_t kMostStranded = 20;
  const Walls& walls = context.situation.walls;
  Project project{.private_home = walls.private_home};
  if (!walls.workspace.empty()) project.needs = ProjectRehearsal{context}.run();
  if (const std::string missing = describe_missing_writable({"/"}, context); !missing.empty())
    project.needs.push_back({missing + "; make that yourself"});
  for (const std::string& path : sandbox::find_stranded_files(walls, kMostStranded))
    project.stranded.emplace_back(relative_to(path, walls.home));
  return project;
}

}  // namespace gatesh::doctor
