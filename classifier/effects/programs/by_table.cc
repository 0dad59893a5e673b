// States the effects that a tool's table gives a call.
#include "base/gate/zones.h"
#include "base/paths.h"
#include "base/url.h"
#include "classifier/effects/destination.h"
#include "classifier/effects/inside.h"
#include "classifier/effects/programs/bind_mounts.h"
#include "classifier/effects/programs/made_things.h"
#include "classifier/effects/programs/programs.h"
#include "classifier/effects/programs/table_match.h"
#include "classifier/effects/programs/unknown_flags.h"
#include "classifier/tools/catalog.h"

namespace gatesh::effects {
namespace {

using tools::Output;
using tools::Role;
using tools::VerbRule;

// The rules that apply, in order. The last is the one that settles the call, if `settled`.
struct Matches {
  TableMatch plain;  // with no rule
  std::vector<TableMatch> rules;
  bool settled = false;

  [[nodiscard]] const Arguments& arguments() const {
    return (rules.empty() ? plain : rules.back()).arguments();
  }
};

Matches find_matches(Call& call, const tools::Table& table) {
  constexpr int kMaxExtensions = 4;
  Matches found{.plain = {call, table, nullptr, 0}};
  const tools::Table* source = &table;
  for (int hops = 0; source != nullptr && hops < kMaxExtensions;
       ++hops, source = tools::find_built_in_table(source->extends)) {
    for (const VerbRule& rule : source->rules) {
      const Arguments& arguments = found.arguments();
      const auto verb_size = match_verb(rule, arguments.positional, table.ignore_case);
      if (!verb_size) continue;
      TableMatch match{call, table, &rule, *verb_size, found.rules};
      if (!match.conditions_hold()) continue;
      found.rules.push_back(std::move(match));
      found.settled = !rule.also;
      if (found.settled) return found;
    }
  }
  return found;
}

// How much is at stake in one reading of a call. A rule for any verb at all says nothing about that.
int gravity_of(const Matches& found) {
  const auto is_particular = [](const tools::Verb& verb) {
    return verb.back().find_first_not_of('*') != std::string::npos;
  };
  int gravity = 0;
  for (const TableMatch& match : found.rules) {
    const VerbRule& rule = match.rule();
    const bool is_harm = rule.harm != Harm::none && std::ranges::any_of(rule.verbs, is_particular);
    if (is_harm || !match.pick(Role::sql).empty())
      gravity = std::max(gravity, (is_harm ? 4 : 0) + static_cast<int>(match.whereabouts().place));
  }
  return gravity;
}

// Leaves the call with the reading of its unknown flags under which it does most harm.
Matches take_worst_reading(Call& call, const tools::Table& table, Values& kept) {
  constexpr size_t kWordsPerStep = 8;
  const auto states_harm = [](const VerbRule& rule) { return rule.harm != Harm::none; };
  Matches worst = find_matches(call, table);
  if (table.extends.empty() && table.common.credentials.empty() &&
      std::ranges::none_of(table.rules, states_harm))
    return worst;
  Words words = call.arguments;
  std::optional<int> gravity;
  offer_other_readings(words, worst.arguments(), table, [&](Values reading) {
    // Too many words and readings pass the walker's limit, on which nothing is allowed.
    if (!call.walker.spend(reading.size() / kWordsPerStep)) return false;
    if (!gravity) gravity = gravity_of(worst);
    call.arguments = reading;
    Matches other = find_matches(call, table);
    if (const int other_gravity = gravity_of(other); other_gravity > *gravity) {
      gravity = other_gravity;
      worst = std::move(other);
      words = kept = std::move(reading);
    }
    call.arguments = words;
    return true;
  });
  return worst;
}

// `npx @openai/codex` runs codex, and `npx @railway/cli` railway.
std::string program_of_package(std::string_view word) {
  const size_t slash = word.find('/');
  if (!word.starts_with('@') || slash == std::string_view::npos) return std::string{word};
  const std::string_view name = word.substr(slash + 1);
  return std::string{tools::matches("cli|cli@*", name) ? word.substr(1, slash - 1) : name};
}

class TableRun {
 public:
  TableRun(Call& call, const TableMatch& match, bool is_last)
      : call_{call}, match_{match}, is_last_{is_last} {}

  void apply() {
    std::optional<ChildProcess> elsewhere;
    if (const Values folders = pick(Role::folder); !folders.empty()) {
      elsewhere.emplace(call_);
      call_.change_folder(folders.back());
    }
    read_files();
    if (!call_.invocation.dry_run) {
      send_requests();
      state_the_act();
      run_statements();
      change_files();
    }
    run_code();
    if (is_last_) print();
  }

 private:
  // The table's own roles count once, with the last rule.
  [[nodiscard]] Values pick(Role role) const {
    const bool is_rules_own = std::ranges::any_of(
        match_.rule().bindings, [role](const tools::Binding& binding) { return binding.role == role; });
    return is_last_ || is_rules_own || role == Role::folder ? match_.pick(role) : Values{};
  }
  [[nodiscard]] Depth depth() const {
    return match_.setting(&VerbRule::recursive) ? Depth::recursive : Depth::single;
  }

  void read_files() {
    for (const Value& file : pick(Role::lists)) call_.read(file, Access::list, depth());
    for (const Value& file : pick(Role::reads))
      if (!holds_url(file.text)) loaded_.append(call_.read(file, Access::load, depth()));
    for (const Value& file : pick(Role::shows)) shown_.append(call_.read(file, Access::load, depth()));
  }

  void send_requests() {
    const Values texts = pick(Role::sends);
    const Values files = pick(Role::uploads);
    body_ = join_values(texts);
    for (const Value& file : files)
      body_.append(call_.read(
          file.is(".") && match_.has_role(Role::url) ? Value::of("-") : file.substr(0, file.text.find(';')),
          Access::load, Depth::recursive));
    const bool has_body = !texts.empty() || !files.empty();
    Values urls = pick(Role::url);
    // A stated harm speaks for the upload itself.
    if (urls.empty() && has_body && match_.setting(&VerbRule::harm) == Harm::none && !host().empty())
      urls.push_back(Value::of(concat("https://", host())));
    const Values methods = match_.pick(Role::method);
    const Value all_words = urls.empty() ? Value{} : join_values(call_.arguments);
    for (Value& url : urls) {
      if (!call_.walker.spend(all_words.marks.size() / 4)) return;
      url.add_marks(all_words);
      answer_.append(
          call_.request(url, methods.empty() ? "" : methods.back().text, has_body ? &body_ : nullptr));
    }
  }

  [[nodiscard]] std::string host() const {
    const Strings& hosts = call_.invocation.needs.hosts;
    return match_.whereabouts().host.empty() && !hosts.empty() ? hosts[0] : match_.whereabouts().host;
  }

  void describe_target(Effect& effect) const {
    const Values chosen = match_.pick(Role::target);
    const Words targets = match_.has_role(Role::target) ? Words{chosen} : match_.operands();
    effect.detail = call_.program();
    effect.names = {call_.program()};
    effect.target.clear();
    for (const Value& word : match_.verb()) {
      effect.detail += concat(" ", word.shown());
      effect.names.push_back(word.shown());
    }
    Value flowing = body_;
    for (const Value& word : call_.arguments) flowing.add_marks(word);
    for (const Value& word : targets) {
      // An operand can be a URL with a password in it.
      const std::string name =
          holds_url(word.text) && contains(word.text, "@") ? parse_address(word.text).host : word.shown();
      effect.target += concat(effect.target.empty() ? "" : " ", name);
      effect.names.push_back(name);
      if (!word.known) effect.certainty = Certainty::unknown;
      effect.from_unset |= word.from_unset;
    }
    if (!match_.has_role(Role::url))
      for (const Value& word : match_.pick(Role::scope)) effect.names.push_back(word.shown());
    effect.place = match_.whereabouts().place;
    effect.host = effect.harm == Harm::exfiltration || effect.harm == Harm::outward_message
                      ? host()
                      : match_.whereabouts().host;
    if (!effect.host.empty()) effect.names.push_back(effect.host);
    if (effect.kind == Kind::message || effect.kind == Kind::send) flowing.add_marks(call_.state().input);
    if (effect.kind != Kind::run) effect.sources = call_.walker.sources_of(flowing);
  }

  void state_the_act() {
    const VerbRule& rule = match_.rule();
    const auto action = is_last_ ? match_.setting(&VerbRule::action) : rule.action;
    if (!action) return;
    const Harm harm = rule.action ? rule.harm : match_.setting(&VerbRule::harm);
    const std::string& safer = match_.setting(&VerbRule::safer);
    const bool reveals = harm == Harm::secrets && *action == Action::reveal;
    Effect& effect =
        reveals ? call_.print_secret(concat(call_.program(), " ", join_values(match_.verb()).text), safer)
                : call_.harm(harm, *action, "", safer);
    // What a table calls stopping is settled by the table, not by the rules for signals.
    if (effect.kind == Kind::signal) effect.kind = Kind::change;
    describe_target(effect);
  }

  void run_statements() {
    Values statements = pick(Role::sql);
    for (const Value& file : pick(Role::sql_file)) statements.push_back(call_.read(file));
    if (statements.empty()) return;
    const Whereabouts& where = match_.whereabouts();
    Effect database{
        .names = {call_.program()}, .place = where.place, .host = where.host, .detail = call_.program()};
    for (const Value& word : match_.pick(Role::scope))
      if (!holds_url(word.text) && !contains(word.text, "=")) database.names.push_back(word.shown());
    if (holds_url(where.word.text))
      database.names.emplace_back(file_name(parse_address(where.word.text).path));
    if (!where.host.empty()) database.names.push_back(where.host);
    const bool is_file = where.place == Place::local && !holds_url(where.word.text) &&
                         where.word.text != ":memory:" &&
                         (tools::matches("sqlite*|duckdb|litecli", call_.program()) ||
                          call_.type_of(where.word) == Disk::Type::file);
    if (is_file) {
      const Value file = where.word.text.starts_with("file:")
                             ? where.word.substr(5, where.word.text.find('?') - 5)
                             : where.word;
      database.target = database.host = call_.path_of(file).text;
      loaded_.append(call_.read(file));
      // Outside the workspace, the file and its journal need a grant.
      const Situation& situation = call_.walker.situation;
      if (has(situation.walls.made, database.target) ||
          (file.known && database.target.starts_with('/') &&
           !zones::new_neighbour_for(database.target, situation).empty()))
        call_.write(file, Access::create);
    }
    const std::string& language = match_.setting(&VerbRule::language);
    for (const Value& given : statements) {
      const Value text = given.resolved();
      // What cannot be read, such as a dump that is piped in, may do anything to a shared database.
      if (!text.known && trim(text.text) == kGap && where.place >= Place::remote)
        describe_target(
            call_.harm(Harm::database, Action::change, "", "put the statements in the command or in a file"));
      else
        look_inside_statements(call_, language.empty() ? "sql" : language, text, database);
    }
  }

  void change_files() {
    constexpr std::pair<Role, Access> kWrites[] = {{Role::creates, Access::create},
                                                   {Role::appends, Access::append},
                                                   {Role::edits, Access::edit},
                                                   {Role::writes, Access::replace}};
    for (const auto& [role, access] : kWrites) {
      for (const Value& file : pick(role)) {
        if (file.is("-")) continue;
        call_.write(file, access, output(), depth());
        wrote_ |= role == Role::writes;
      }
    }
    for (const Value& file : pick(Role::deletes)) call_.remove(file, depth());
  }

  void run_code() {
    const std::string& language = match_.setting(&VerbRule::language);
    for (const Value& code : pick(Role::code)) call_.run_code(language, code);
    for (const Value& file : pick(Role::script))
      call_.run_file(language, file, words_from(match_.operands(), 1));
    if (Values tasks = pick(Role::task); !tasks.empty()) {
      const Words rest =
          words_from(match_.operands(),
                     !match_.operands().empty() && match_.operands()[0] == tasks[0] ? tasks.size() : 0);
      std::erase_if(tasks, [](const Value& task) { return task.empty(); });
      const Walker::Scope scope{call_.walker};
      call_.walker.context.in_text = false;
      const size_t before = call_.walker.invocations.size();
      const bool found = look_inside_tasks(call_, language, tasks, rest);
      // `yarn NAME` runs the program of that name only if there is no such script.
      if (call_.walker.invocations.size() > before) return;
      if (!found && !match_.has_role(Role::runs))
        call_.emit({.kind = Kind::run,
                    .action = Action::run,
                    .access = Access::opaque,
                    .target = join_values(tasks).text,
                    .certainty = Certainty::unknown,
                    .detail = call_.program()});
    }
    Values command = pick(Role::runs);
    if (!command.empty()) command[0].text = program_of_package(command[0].text);
    const Values text = pick(Role::shell);
    if (command.empty() && text.empty()) return;
    const BindMounts mounts{
        call_, match_.setting(&VerbRule::inside) == Place::container ? &match_.arguments() : nullptr};
    ChildProcess child{call_};
    // Runners load .env files and set variables of their own.
    call_.state().any_variable_may_be_set |= !match_.setting(&VerbRule::wrapper);
    if (const auto inside = match_.setting(&VerbRule::inside)) {
      const Whereabouts& where = match_.whereabouts();
      const bool is_own_cluster =
          *inside == Place::remote && where.place == Place::local && !where.word.empty();
      child.move_to(is_own_cluster ? Place::container : std::max(*inside, where.place), where.host);
    }
    if (!text.empty()) call_.run_shell(join_values(text));
    call_.run(words_from(command, !command.empty() && command[0].is("--") ? 1 : 0));
    mounts.bring_effects_home();
    ran_ = true;
  }

  const Value& output() {
    if (output_) return *output_;
    const auto kind = match_.setting(&VerbRule::output);
    const bool takes_input =
        kind == Output::input || kind == Output::lines || kind == Output::verbatim || kind == Output::decoded;
    Value data = shown_;
    if (takes_input) data.append(loaded_);
    if (takes_input && data.empty()) data = call_.take_input();
    if (!kind) {
      loaded_.append(call_.take_input());
      loaded_.add_marks(answer_);
      data.append(call_.derived_from(loaded_));
    } else if (kind == Output::lines) {
      data = some_lines_of(call_, data);
    } else if (kind == Output::verbatim) {
      data = call_.lines_of(data);
    } else if (kind == Output::summary) {
      data = call_.reworked({});
    } else if (kind == Output::names) {
      const Values folders = match_.pick(Role::lists);
      data = Value::under(folders.size() == 1 ? folders[0].text : ".");
      data.text += '\n';
    } else if (kind == Output::download) {
      data = answer_.empty() ? call_.walker.from_source({Source::Origin::download, host()}) : answer_;
    } else if (kind == Output::processes) {
      data = call_.walker.from_source({Source::Origin::processes, ""});
    } else {
      data = call_.reworked(data);
      if (kind == Output::decoded)
        data.add_marks(call_.walker.from_source({Source::Origin::decoded, call_.program()}));
    }
    return output_.emplace(std::move(data));
  }

  void print() {
    const auto kind = match_.setting(&VerbRule::output);
    if (kind == Output::environment) return call_.print_environment();
    const bool has_file_roles =
        std::ranges::any_of(std::array{Role::lists, Role::reads, Role::shows, Role::uploads, Role::url,
                                       Role::deletes, Role::writes, Role::sql, Role::script},
                            [this](Role role) { return match_.has_role(role); });
    if (ran_) return;
    if (!kind && !has_file_roles) return assume_little(call_);
    if (wrote_ && kind != Output::download) return;
    call_.print_verbatim(kind == Output::lines || kind == Output::verbatim ? output() : output().altered());
  }

  Call& call_;
  const TableMatch& match_;
  bool is_last_;
  Value loaded_;
  Value shown_;
  Value body_;
  Value answer_;
  std::optional<Value> output_;
  bool wrote_ = false;
  bool ran_ = false;
};

void add_needs(Call& call, const VerbRule& rule) {
  Needs& needs = call.invocation.needs;
  for (const std::string& host : rule.hosts) add_once(needs.hosts, host);
  if (!rule.registry.empty()) needs.registry = rule.registry;
  for (const std::string& credential : rule.credentials) {
    if (credential.starts_with('$'))
      add_once(needs.credential_variables, credential.substr(1));
    else
      add_once(needs.credential_files,
               absolute_path(call.state().folder, expand_home(credential, call.walker.situation.walls.home)));
  }
}

bool apply_reading(Call& call, const tools::Table& table, Matches found, bool only_if_matched) {
  const bool describes_all = table.rules.empty() && table.extends.empty();
  if (only_if_matched && !found.settled && !describes_all) {
    for (const TableMatch& match : found.rules) TableRun{call, match, false}.apply();
    return false;
  }
  if (!found.settled) found.rules.push_back(std::move(found.plain));
  const TableMatch& last = found.rules.back();

  Invocation& invocation = call.invocation;
  const Arguments& arguments = last.arguments();
  const bool only_asks = !call.arguments.empty() && arguments.positional.empty() &&
                         arguments.flags.size() == 1 && !arguments.flags[0].has_value &&
                         arguments.has("--version|--help|-h");
  // A rule that wraps a command knows best which flags are the tool's own.
  invocation.dry_run = only_asks || std::ranges::all_of(found.rules, &TableMatch::is_dry_run) ||
                       (last.is_dry_run() && !found.rules[0].has_role(Role::runs));
  invocation.verb_known = found.settled || describes_all || only_asks;
  invocation.read_only = last.setting(&VerbRule::read_only) || only_asks;
  invocation.is_wrapper = last.setting(&VerbRule::wrapper);
  if (!table.rules.empty() && !arguments.positions.empty() &&
      std::ranges::any_of(table.rules, [](const VerbRule& rule) { return !rule.verbs.empty(); }))
    invocation.normal.erase(
        invocation.normal.begin() + 1,
        invocation.normal.begin() + 1 + static_cast<std::ptrdiff_t>(arguments.positions[0]));
  const bool picks_context = call.program() == "kubectx" || has(invocation.normal, "use-context");
  if (picks_context && !arguments.positional.empty())
    call.state().choices.edit(kKubeContext) = arguments.positional.back().text;
  add_needs(call, table.common);
  for (const TableMatch& match : found.rules) add_needs(call, match.rule());

  const size_t first_effect = call.walker.effect_count();
  const size_t first_child = call.walker.invocations.size();
  for (const TableMatch& match : found.rules) TableRun{call, match, &match == &last}.apply();
  for (const TableMatch& match : found.rules) follow_made_thing(call, match, first_effect);
  // The walls do not stand between a signed-in tool and its service.
  if (!invocation.verb_known && !invocation.dry_run && !arguments.positional.empty() &&
      !table.common.credentials.empty() && table.common.place && last.whereabouts().place >= Place::remote &&
      call.walker.effect_count() == first_effect) {
    Effect& effect = call.harm(Harm::infrastructure, Action::change, "",
                               "add the verb to a tool table, if it is harmless");
    effect.detail = kUnknownVerb;
    effect.place = last.whereabouts().place;
    for (const Value& word : arguments.positional) effect.names.push_back(word.shown());
  }
  // `sort -o` and `curl -d` are not read-only, though their tables are.
  for (size_t i = first_effect; i < call.walker.effect_count(); ++i)
    if (const Kind kind = call.walker.effect_at(i).kind;
        kind != Kind::read && kind != Kind::fetch && kind != Kind::reveal)
      invocation.read_only = false;
  invocation.read_only &= first_child == call.walker.invocations.size();
  return true;
}

}  // namespace

Value some_lines_of(Call& call, const Value& data) {
  // Some of a listing's names are at most all of them.
  if (!data.known && data.text.ends_with(concat("/", kGap, "\n"))) return data;
  return call.lines_of(data);
}

bool apply_table(Call& call, const tools::Table& table, bool only_if_matched) {
  const Words written = call.arguments;
  Values reading;
  const bool is_applied =
      apply_reading(call, table, take_worst_reading(call, table, reading), only_if_matched);
  call.arguments = written;
  return is_applied;
}

}  // namespace gatesh::effects
