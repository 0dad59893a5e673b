// A file that configures gatesh, loaded and then applied to a command. The first byte picks the file.
#include "base/files.h"
#include "base/paths.h"
#include "runner/settings/profile/walls.h"
#include "tests/fuzz/target.h"
#include "tests/fuzz/world.h"

namespace gatesh::fuzz {
namespace {

constexpr std::string_view kSettingsFiles[] = {
    "managed/config.yaml", "atlas/.gatesh.yaml", ".claude/settings.json", "atlas/.claude/settings.json",
    "profile.yaml",        "tables.yaml",        "atlas/CLAUDE.md"};

Strings settings_seeds() {
  const std::string own = R"x(mode: acceptEdits # note
profile: offline
permissions:
  deny: &rules
    - Read(./secrets/**)
    - "Bash(rm -rf *)"
  ask: *rules
  allow: Bash(./check.sh)
filesystem: {read: ["~/data"], write: [$HOME/out/**]}
network: {allow: ["*.example.com:443", "[::1]:80", 10.0.0.0/8, "unix:~/a.sock"], deny: [example.org]}
environment: {pass: [AWS_*]}
limits: {memory: 1.5GiB, processes: 64, fileSize: 2G, time: 5m}
undo: {size: 1GB, age: 7d}
autoMode:
  soft_deny: [$defaults, Never push to main.]
  hard_deny: >
    Do not delete
    lib.
classifier: {model: {api: openai, url: "https://model.example.com", name: m, timeout: 5s}}
notify: [echo, hi]
audit: {syslog: true}
)x";
  const std::string claude = R"x({"permissions": {"deny": ["Edit(/lib/**)"], "allow": ["Bash(git:*)", 1]},
  /* note */ "autoMode": {"environment": ["Our hosts are *.example.com"], "classifyAllShell": true}})x";
  return {
      concat('A', own, "lock: [mode, network]\n"),
      'B' + own,
      'C' + claude,
      'D' + claude,
      "Eextends: ci\nworkspace: read\nhidden: [~/.cache, a/*]\nprotect: [db]\negress: listed\ndrop: [X_*]\n",
      R"(Fname: acmectl
values: [--cluster, -o|--output]
where: [--cluster, $ACME_CLUSTER]
credentials: [~/.acme/token]
rules:
  - {verb: "* list|get-*", read_only: true}
  - {verb: "** destroy", unless: --dry-run, does: infrastructure delete}
  - {verb: shell, runs: 2.., inside: remote}
---
name: other
extends: resource-verbs
)",
      "G# Rules\n- **Never** run `git push` without asking.\n- Do not delete files in lib/, except logs.\n"};
}

std::string outline_of(const Setting& setting) {
  std::string text = concat(setting.line, setting.key, '=', trim(setting.value), '(');
  for (const Setting& child : setting.children) text += outline_of(child);
  return text + ')';
}

void compare_with_windows_copy(std::string_view text, std::string_view file) {
  const auto parse = file.ends_with(".json") ? parse_json_settings : parse_yaml_settings;
  const auto clean = parse(text, "");
  if (!clean || !is_inert(text) || std::ranges::any_of(text, [](char c) { return c & 0x80; })) return;
  std::string saved = "\xEF\xBB\xBF";
  for (const char c : text) saved += c == '\n' ? "\r\n" : concat(c);
  const auto again = parse(saved, "");
  REQUIRE(again && outline_of(*again) == outline_of(*clean));
}

void check_nothing_is_loosened(const Config& config) {
  const Config& usual = world().context.config;
  REQUIRE(config.policy.mode <= Mode::automatic && is_one_of(config.profile, {"dev", "offline", "readonly"}));
  REQUIRE(config.policy.allow.size() == usual.policy.allow.size() && config.policy.tables.empty());
  REQUIRE(config.filesystem.read.empty() && config.filesystem.write.empty() &&
          config.environment.pass.empty());
  REQUIRE(config.network.allow == usual.network.allow && !config.model && config.notify.empty());
}

Status load_and_judge(std::string_view file, std::string_view text) {
  const auto& [project, environment, usual] = world();
  const Places& places = usual.places;
  TRY_ASSIGN(Config config,
             load_config(places, environment, {}, {project.path("managed"), project.path("none")}));
  if (file.starts_with("atlas/")) check_nothing_is_loosened(config);
  if (file == "tables.yaml") {
    TRY_ASSIGN(config.policy.tables, tools::load_tables(text, project.path(file)));
  }
  TRY_ASSIGN(const Profile profile,
             load_profile(file == "profile.yaml" ? project.path(file) : "dev", places.home));
  Situation situation = usual.situation;
  situation.walls = build_walls(profile, config, places, environment);
  std::ignore = judge("acmectl --cluster a b destroy; acmectl shell c ls; touch lib/a; curl example.com",
                      situation, config.policy);
  return {};
}

void load_file(std::string_view input) {
  const std::string_view file = take_choice(input, kSettingsFiles);
  const std::string path = world().project.path(file);
  REQUIRE(replace_file(path, input));
  // The error says where the mistake is.
  if (const Status loaded = load_and_judge(file, input); !loaded)
    REQUIRE(loaded.error().cause.starts_with(path) && is_inert(loaded.error().text()));
  REQUIRE(::unlink(path.c_str()) == 0);
  if (!file.ends_with(".md")) compare_with_windows_copy(input, file);
}

}  // namespace

Target settings_target() { return {settings_seeds, load_file, 300}; }

}  // namespace gatesh::fuzz
