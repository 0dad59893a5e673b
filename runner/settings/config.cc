#include "runner/settings/config.h"

#include <array>

#include "base/files.h"
#include "base/gate/rule_syntax.h"
#include "base/paths.h"
#include "runner/settings/admission.h"
#include "runner/settings/denied_paths.h"
#include "runner/settings/model_settings.h"
#include "runner/settings/sources.h"
#include "runner/settings/step_settings.h"

namespace gatesh {
namespace {

using Names = std::initializer_list<std::string_view>;

const Names kModeChoices{"manual", "acceptEdits", "auto", "bypassPermissions"};
const Names kProfileChoices{"dev", "ci", "offline", "readonly"};
const Names kTopKeys{"mode",    "profile",     "permissions", "autoMode",   "filesystem",
                     "network", "environment", "limits",      "classifier", "tools",
                     "undo",    "lock",        "notify",      "audit"};
const Names kRuleListKeys{"deny", "ask", "allow"};
const Names kAutoModeKeys{"environment", "allow", "soft_deny", "hard_deny", "classifyAllShell"};

struct LimitField {
  std::string_view key;
  std::optional<uint64_t> Limits::* value;
};
constexpr std::array<LimitField, 4> kLimitFields{{{"memory", &Limits::memory},
                                                  {"processes", &Limits::processes},
                                                  {"fileSize", &Limits::file_size},
                                                  {"time", &Limits::time}}};

// Claude Code has keys that we do not know. One that is nearly ours is a slip that would drop rules.
Status expect_no_misspelling(const Setting& section, Names keys) {
  if (section.shape != Setting::Shape::section) TRY(section.entries());
  for (const Setting& entry : section.children)
    if (const auto likely = likely_spelling(entry.key, keys); likely && !entry.is_named(*likely))
      return entry.error("unknown key " + quoted_excerpt(entry.key), suggest(entry.key, keys));
  return {};
}

// It narrows the rules of its kind above it, in its own file only.
void apply_exception(const Rule& exception, std::vector<Rule>& earlier) {
  for (Rule& rule : earlier) {
    if (rule.kind != exception.kind || rule.origin.file != exception.origin.file) continue;
    for (PathPattern& pattern : rule.paths) pattern.negate(exception.paths.front());
  }
}

// Lays one file after another over the defaults.
class ConfigMerger {
 public:
  ConfigMerger(const Places& places, bool is_job) : places_{places}, admission_{places, is_job} {
    config_.is_job = is_job;
  }

  Status merge(const ConfigSource& source) {
    source_ = &source;
    config_.files.push_back(source.path);
    return source.is_claude_file ? merge_claude_file(source.root) : merge_own_file(source.root);
  }

  // It lets through more than any setting could, so any lock rules it out.
  Status choose_learning(std::string_view choice) {
    const Setting variable{
        .shape = Setting::Shape::text, .key = "GATESH_LEARN", .value = std::string{choice}};
    if (choice.empty() || choice == "0") return {};
    TRY_ASSIGN(config_.is_learning, choice == "1" ? Result{true} : variable.boolean());
    for (const std::string_view key : kTopKeys)
      if (const Origin* lock = admission_.lock_on(key); lock && config_.is_learning)
        return Error{.cause = concat("a learning run would loosen what ", lock->text(), " locks"),
                     .remedy = "unset GATESH_LEARN, or learn on a machine without that lock"};
    return {};
  }

  Result<Config> finish(const Overrides& overrides) && {
    TRY(apply_overrides(overrides));
    if (const Origin* lock = admission_.lock_on("filesystem")) config_.folders_lock = lock->text();
    derive_denied_paths(config_, readable_, places_.workspace);
    AutoMode& lists = config_.policy.auto_mode;
    lists.has_model = config_.model.has_value();
    lists.model_may_clear = config_.model && config_.model->may_clear;
    lists.model_is_slow = config_.model && config_.model->api == ModelSettings::Api::client;
    config_.set_aside = std::move(admission_.set_aside);
    return std::move(config_);
  }

 private:
  [[nodiscard]] bool is_repository() const { return source_->layer >= Layer::project; }
  [[nodiscard]] Origin origin_of(const Setting& setting) const {
    return {source_->layer, source_->path, setting.line};
  }
  [[nodiscard]] PathBase path_base() const { return {places_.home, places_.workspace}; }

  Result<bool> admits(std::string_view key, const Setting& entry, std::vector<TrustedScript> files = {}) {
    return admission_.admits(
        {std::string{key}, entry.value, origin_of(entry), SetAside::Why::untrusted, std::move(files)});
  }

  void set_aside(std::string_view key, const Setting& entry, SetAside::Why why) {
    admission_.set_aside.push_back({std::string{key}, entry.value, origin_of(entry), why});
  }

  Status merge_own_file(const Setting& root) {
    TRY(root.expect_keys(kTopKeys));
    TRY(merge_lock(root["lock"]));
    TRY(merge_mode(root["mode"]));
    TRY(merge_profile(root["profile"]));
    TRY(root["permissions"].expect_keys(kRuleListKeys));
    TRY(merge_permissions(root["permissions"]));
    TRY(merge_auto_mode(root["autoMode"]));
    TRY(merge_filesystem(root["filesystem"]));
    TRY(merge_network(root["network"]));
    TRY(merge_environment(root["environment"]));
    TRY(merge_limits(root["limits"]));
    TRY(merge_undo(root["undo"]));
    TRY(merge_tools(root["tools"]));
    TRY(merge_notify(root["notify"]));
    TRY(merge_audit(root["audit"]));
    return merge_classifier(root["classifier"]);
  }

  // A repeated key adds to the first, so that no deny rule is lost.
  Status merge_claude_file(const Setting& root) {
    TRY(expect_no_misspelling(root, {"permissions", "autoMode"}));
    for (const Setting& section : root.children) {
      if (section.is_named("autoMode")) TRY(merge_auto_mode(section));
      if (!section.is_named("permissions")) continue;
      TRY(expect_no_misspelling(section, kRuleListKeys));
      TRY(merge_permissions(section));
      TRY(merge_added_folders(section["additionalDirectories"]));
    }
    if (const Setting& only = root["allowManagedPermissionRulesOnly"];
        source_->layer == Layer::managed && only.boolean().value_or(false))
      admission_.lock("permissions", origin_of(only));
    return {};
  }

  Status merge_lock(const Setting& lock) {
    if (!lock) return {};
    if (source_->layer != Layer::managed) return lock.error("`lock` belongs in the managed configuration");
    if (const auto all = lock.boolean()) {
      if (*all) admission_.lock("*", origin_of(lock));
      return {};
    }
    TRY_ASSIGN(const auto sections, lock.list());
    for (const Setting& section : sections) {
      TRY_ASSIGN(const size_t index, section.choice(kTopKeys));
      admission_.lock(kTopKeys.begin()[index], origin_of(section));
    }
    return {};
  }

  Status merge_mode(const Setting& setting) {
    if (!setting) return {};
    TRY_ASSIGN(const size_t index, setting.choice(kModeChoices));
    const auto mode = static_cast<Mode>(index);
    // Not even a trusted repository loosens what the person has just switched to.
    if (is_mode_switched_ && mode > config_.policy.mode) return {};
    is_mode_switched_ |= source_->is_standing;
    TRY_ASSIGN(const bool holds, mode <= config_.policy.mode ? Result{true} : admits("mode", setting));
    if (holds) config_.policy.mode = mode;
    return {};
  }

  // A built-in name, a path from `folder`, or the name of a file in the person's `profiles` folder.
  [[nodiscard]] Result<std::string> find_profile(std::string_view name, const std::string& folder) const {
    if (has(kProfileChoices, to_lower(name))) return to_lower(name);
    if (has(name, '/') || name.ends_with(".yaml") || name.ends_with(".yml"))
      return absolute_path(folder, expand_home(name, places_.home));
    std::string own = concat(places_.config, "/profiles/", name, ".yaml");
    if (target_info(own)) return own;
    return Error{.cause = "there is no profile " + quoted_excerpt(name),
                 .remedy = suggest(name, kProfileChoices)};
  }

  // `offline` and `readonly` each open something that the other shuts, so only `dev` is looser than both.
  // Neither guards what `ci` does on a runner.
  [[nodiscard]] bool is_as_strict(const std::string& profile) const {
    return profile == config_.profile ||
           (config_.profile == "dev" && is_one_of(profile, {"offline", "readonly"}));
  }

  Status merge_profile(const Setting& setting) {
    TRY_ASSIGN(const std::string name, setting.text());
    if (trim(name).empty()) return {};
    const auto profile = find_profile(trim(name), source_->folder);
    if (!profile) return setting.error(profile.error().cause, profile.error().remedy);
    TRY_ASSIGN(const bool holds,
               is_as_strict(*profile) ? Result{true} : admits("profile", setting, vouch_for_bytes(*profile)));
    if (holds) config_.profile = *profile;
    return {};
  }

  [[nodiscard]] std::vector<TrustedScript> vouch_for_bytes(const std::string& path) const {
    if (!is_repository() || !path.starts_with('/')) return {};
    return {{std::string{relative_to(path, places_.workspace)},
             digest(read_file(path, kMaxSettingsBytes).value_or(""))}};
  }

  // Trust in a path must not pass to wherever a symlink later makes it lead.
  [[nodiscard]] std::vector<TrustedScript> vouch_for_place(const std::string& path) const {
    if (!is_repository()) return {};
    const std::string real = real_path(path);
    if (real == path) return {};
    return {{std::string{relative_to(real, places_.workspace)}, ""}};
  }

  Status merge_permissions(const Setting& section) {
    Policy& policy = config_.policy;
    for (const Setting& list : section.children) {
      if (list.is_named("deny")) TRY(merge_rules(list, policy.deny));
      if (list.is_named("ask")) TRY(merge_rules(list, policy.ask));
      if (list.is_named("allow")) TRY(merge_rules(list, policy.allow));
    }
    return {};
  }

  Status merge_rules(const Setting& list, std::vector<Rule>& merged) {
    const rules::RuleContext context{
        .restricts = &merged != &config_.policy.allow,
        .is_claude_file = source_->is_claude_file,
        .layer = source_->layer,
        .home = places_.home,
        .workspace = places_.workspace.empty() ? places_.folder : places_.workspace,
        .source_folder = source_->folder};
    TRY_ASSIGN(const auto entries, list.list());
    for (const Setting& entry : entries) {
      const bool is_text = entry.shape == Setting::Shape::text;
      if (is_text && trim(entry.value).empty()) continue;
      if (!context.is_claude_file) TRY(entry.text());
      auto parsed = is_text ? rules::parse_rule(entry.value, context)
                            : Error{.cause = "a rule is not text", .remedy = "write it as \"Tool(pattern)\""};
      if (!parsed && !context.is_claude_file) return entry.error(parsed.error().cause, parsed.error().remedy);
      // Claude Code carries on without it, so its author may never have noticed.
      if (!parsed)
        admission_.set_aside.push_back({"permissions." + to_lower(list.key),
                                        entry.value,
                                        origin_of(entry),
                                        SetAside::Why::malformed,
                                        {},
                                        parsed.error()});
      if (!parsed || !*parsed) continue;

      Rule& rule = **parsed;
      rule.origin = origin_of(entry);
      if (!rule.paths.empty() && rule.pattern.starts_with('!')) {
        apply_exception(rule, merged);
        continue;
      }
      rule.offers_loading = context.is_claude_file && &merged == &config_.policy.deny &&
                            rule.kind == Rule::Kind::read && source_->layer != Layer::managed &&
                            !config_.is_job;
      if (!context.restricts) {
        TRY_ASSIGN(const bool holds, admits(kAllowRulesKey, entry));
        if (!holds) continue;
        TRY_ASSIGN(rule.scripts, admission_.trusted_scripts(rule));
      }
      if (rule.kind == Rule::Kind::web_fetch && &merged != &config_.policy.ask) {
        const bool is_locked = source_->layer != Layer::managed && admission_.lock_on("network");
        if (context.restricts || !is_locked)
          (context.restricts ? config_.network.deny : config_.network.allow).push_back(rule.pattern);
        else
          continue;
      }
      merged.push_back(std::move(rule));
    }
    return {};
  }

  Status merge_auto_mode(const Setting& section) {
    if (section && is_repository()) set_aside("autoMode", section, SetAside::Why::never);
    if (!section || is_repository()) return {};
    TRY(source_->is_claude_file ? expect_no_misspelling(section, kAutoModeKeys)
                                : section.expect_keys(kAutoModeKeys));
    AutoMode& merged = config_.policy.auto_mode;
    TRY(merge_prose(section["environment"], merged.environment));
    TRY(merge_prose(section["allow"], merged.allow));
    TRY(merge_prose(section["soft_deny"], merged.soft_deny));
    TRY(merge_prose(section["hard_deny"], merged.hard_deny));
    TRY_ASSIGN(const bool classify_all, section["classifyAllShell"].boolean());
    merged.classify_all_shell = merged.classify_all_shell || classify_all;
    return {};
  }

  // The first file to set a list replaces the built-in one, and later files add to it.
  Status merge_prose(const Setting& list, ProseList& merged) {
    const AutoMode& all = config_.policy.auto_mode;
    const bool restricts = &merged == &all.soft_deny || &merged == &all.hard_deny;
    const bool is_locked = source_->layer != Layer::managed && admission_.lock_on("autoMode");
    TRY_ASSIGN(const auto entries, list.list());
    for (const Setting& entry : entries) {
      TRY(entry.text());
      std::string text{trim(entry.value)};
      if (text.empty()) continue;
      if (text.starts_with('$') && likely_spelling(text, Names{kDefaultsEntry})) {
        if (to_lower(text) != kDefaultsEntry)
          return entry.error("unknown entry " + quoted_excerpt(text), suggest(text, Names{kDefaultsEntry}));
        text = kDefaultsEntry;
      }
      if (is_locked && !restricts) {
        set_aside("autoMode." + list.key, entry, SetAside::Why::locked);
        continue;
      }
      if (!is_locked && merged.entries.front().origin.layer == Layer::built_in) merged.entries.clear();
      if (text != kDefaultsEntry || !merged.keeps_defaults())
        merged.entries.push_back({text, origin_of(entry)});
    }
    return {};
  }

  // Adds the entries of a list that are admitted.
  template <typename Parse>
  Status merge_loosening(std::string_view key, const Setting& list, Strings& merged, Parse parse) {
    TRY_ASSIGN(const auto entries, list.list());
    for (const Setting& entry : entries) {
      TRY_ASSIGN(std::string value, parse(entry));
      if (value.empty()) continue;
      const std::string path = value.substr(value.starts_with("unix:/") ? 5 : 0);
      TRY_ASSIGN(
          const bool holds,
          admits(key, entry, path.starts_with('/') ? vouch_for_place(path) : std::vector<TrustedScript>{}));
      if (holds) merged.push_back(std::move(value));
    }
    return {};
  }

  // Claude Code passes over an entry that names no folder, so it must not stop commands.
  Status merge_added_folders(const Setting& list) {
    constexpr std::string_view kKey = "permissions.additionalDirectories";
    if (list.shape != Setting::Shape::list) return {};
    if (source_->layer == Layer::managed || !admission_.lock_on("filesystem"))
      return merge_loosening(kKey, list, config_.added_folders, [this](const Setting& entry) {
        return Result{parse_path(entry, path_base()).value_or("")};
      });
    for (const Setting& entry : list.children) set_aside(kKey, entry, SetAside::Why::locked);
    return {};
  }

  Status merge_filesystem(const Setting& section) {
    if (!section) return {};
    TRY(parse_filesystem(section, path_base()));
    const auto parse = [this](const Setting& entry) { return parse_path(entry, path_base()); };
    Strings& read = config_.filesystem.read;
    TRY(merge_loosening("filesystem.read", section["read"], read, parse));
    while (readable_.size() < read.size()) readable_.push_back({read[readable_.size()], source_->layer});
    return merge_loosening("filesystem.write", section["write"], config_.filesystem.write, parse);
  }

  Status merge_network(const Setting& section) {
    if (!section) return {};
    TRY_ASSIGN(const NetworkSettings network, parse_network(section, path_base()));
    config_.network.deny.insert(config_.network.deny.end(), network.deny.begin(), network.deny.end());
    return merge_loosening("network.allow", section["allow"], config_.network.allow,
                           [this](const Setting& entry) { return parse_destination(entry, path_base()); });
  }

  Status merge_environment(const Setting& section) {
    TRY(parse_environment(section));
    return merge_loosening("environment.pass", section["pass"], config_.environment.pass,
                           parse_variable_name);
  }

  // A repository could otherwise fill the disk, or empty the store.
  Status merge_undo(const Setting& section) {
    if (section && is_repository()) set_aside("undo", section, SetAside::Why::never);
    if (!section || is_repository()) return {};
    TRY(section.expect_keys({"size", "age"}));
    // `age: 30` is meant as days as often as it is as seconds.
    for (const auto& [key, example] : {std::pair{"size", "4GiB"}, {"age", "30d"}})
      if (const Setting& entry = section[key];
          !entry.value.empty() && entry.value.find_first_not_of("0123456789. ") == std::string::npos)
        return entry.error(concat(quoted_excerpt(entry.value), " has no unit"),
                           concat("write it as ", example));
    TRY_ASSIGN(const bool holds, admits("undo", section));
    if (holds && section["size"]) {
      TRY_ASSIGN(config_.undo.size, parse_bytes(section["size"]));
    }
    if (holds && section["age"]) {
      TRY_ASSIGN(config_.undo.age, parse_milliseconds(section["age"]));
    }
    return {};
  }

  // Whether a limit loosens depends on the profile, so one that is not admitted still holds as a ceiling.
  Status merge_limits(const Setting& section) {
    if (!section) return {};
    TRY_ASSIGN(const Limits limits, parse_limits(section));
    for (const auto& [key, field] : kLimitFields) {
      if (!(limits.*field)) continue;
      const uint64_t value = *(limits.*field);
      const bool is_lower = value <= (config_.limits.*field).value_or(0);
      TRY_ASSIGN(const bool holds, is_lower ? Result{true} : admits(concat("limits.", key), section[key]));
      if (holds)
        config_.limits.*field = value;
      else
        config_.ceilings.*field = std::min(value, (config_.ceilings.*field).value_or(value));
    }
    return {};
  }

  // Files of tool tables. One may call a harmful verb harmless, so they count as loosening.
  Status merge_tools(const Setting& list) {
    TRY_ASSIGN(const auto entries, list.list());
    for (const Setting& entry : entries) {
      TRY_ASSIGN(const std::string path, parse_path(entry, {places_.home, source_->folder}));
      TRY_ASSIGN(const bool holds, admits("tools", entry, vouch_for_bytes(path)));
      if (!holds) continue;
      const auto text = read_file(path, kMaxSettingsBytes);
      if (!text) return entry.error(text.error().cause);
      TRY_ASSIGN(auto tables, tools::load_tables(*text, path));
      config_.policy.add_tables(std::move(tables));
      config_.files.push_back(path);
    }
    return {};
  }

  // Shell text, or a program and its arguments. It runs outside the sandbox.
  Status merge_notify(const Setting& setting) {
    if (setting && is_repository()) set_aside("notify", setting, SetAside::Why::never);
    if (!setting || is_repository()) return {};
    TRY_ASSIGN(Strings words, setting.texts());
    if (setting.shape == Setting::Shape::list)
      for (std::string& word : words) word = shell_quote(expand_home(word, places_.home));
    TRY_ASSIGN(const bool holds, admits("notify", setting));
    if (holds) config_.notify = join(words, " ");
    return {};
  }

  // Sockets add up, so no layer can turn off another's.
  Status merge_audit(const Setting& section) {
    if (section && is_repository()) set_aside("audit", section, SetAside::Why::never);
    if (!section || is_repository()) return {};
    TRY(section.expect_keys({"syslog"}));
    const Setting& syslog = section["syslog"];
    const auto is_on = syslog.boolean();
    if (is_on && !*is_on) return {};
    if (!is_on && !syslog.value.starts_with('/'))
      return syslog.error("`syslog` takes true, false or the path of a socket");
    TRY_ASSIGN(const bool holds, admits("audit.syslog", syslog));
    if (holds) add_once(config_.syslog, is_on ? std::string{kUsualSyslogSocket} : syslog.value);
    return {};
  }

  Status merge_classifier(const Setting& section) {
    if (section && is_repository()) set_aside("classifier", section, SetAside::Why::never);
    if (!section || is_repository()) return {};
    TRY_ASSIGN(auto model, parse_classifier(section));
    TRY_ASSIGN(const bool holds, model ? admits("classifier", section) : Result{false});
    if (holds) config_.model = std::move(model);
    return {};
  }

  [[nodiscard]] Status expect_unlocked(std::string_view key, const std::string& value) const {
    const Origin* lock = admission_.lock_on(key);
    if (!lock) return {};
    return Error{
        .cause = concat("--", key, ' ', printable(value), " would loosen what ", lock->text(), " locks"),
        .remedy = "leave the option out, or ask whoever manages this machine"};
  }

  Status apply_overrides(const Overrides& overrides) {
    if (!overrides.mode.empty()) {
      const Setting option{.shape = Setting::Shape::text, .key = "--mode", .value = overrides.mode};
      TRY_ASSIGN(const size_t index, option.choice(kModeChoices));
      if (static_cast<Mode>(index) > config_.policy.mode) TRY(expect_unlocked("mode", overrides.mode));
      config_.policy.mode = static_cast<Mode>(index);
    }
    if (!overrides.profile.empty()) {
      TRY_ASSIGN(std::string profile, find_profile(overrides.profile, places_.folder));
      if (!is_as_strict(profile)) TRY(expect_unlocked("profile", overrides.profile));
      config_.profile = std::move(profile);
    }
    return {};
  }

  const Places& places_;
  const ConfigSource* source_ = nullptr;
  Admission admission_;
  Config config_;
  std::vector<ListedPath> readable_;
  bool is_mode_switched_ = false;
};

}  // namespace

Limits Config::limits_over(const Limits& of_profile) const {
  Limits in_force = limits.or_else(of_profile);
  for (const auto& [key, field] : kLimitFields) {
    if (const auto ceiling = ceilings.*field)
      in_force.*field = std::min(*ceiling, (in_force.*field).value_or(*ceiling));
  }
  return in_force;
}

Strings describe_idle_rules(const Config& config) {
  Strings lines;
  for (const SetAside& entry : config.set_aside)
    if (entry.why == SetAside::Why::malformed && entry.key != kAllowRulesKey)
      lines.push_back(concat(entry.origin.text(), ": not in force: ", entry.fault.text()));
  for (const auto* list : {&config.policy.deny, &config.policy.ask})
    for (const Rule& rule : *list)
      if (!rule.flaw.empty())
        lines.push_back(concat(rule.origin.text(), ": the rule ", quoted_excerpt(rule.text), ' ', rule.flaw));
  const AutoMode& lists = config.policy.auto_mode;
  for (const Restriction& rule : lists.restrictions)
    if (rule.force != Restriction::Force::instruction && !rule.is_matched && rule.key_terms.empty() &&
        !lists.has_model)
      lines.push_back(
          concat(rule.origin.text(), ": the rule ", quoted_excerpt(rule.text),
                 " names nothing that a command could hold, so only a language model could enforce it"));
  return lines;
}

Result<Config> load_config(const Places& places, const Environment& environment, const Overrides& overrides,
                           const ManagedFolders& managed) {
  TRY_ASSIGN(auto sources, read_config_sources(places, environment, managed));
  if (overrides.is_job) TRY(ci::add_step_settings(sources, places, environment, overrides.profile));
  ConfigMerger merger{places, overrides.is_job};
  for (const ConfigSource& source : sources) TRY(merger.merge(source));
  if (overrides.is_job) TRY(merger.choose_learning(environment.get("GATESH_LEARN")));
  return std::move(merger).finish(overrides);
}

}  // namespace gatesh
