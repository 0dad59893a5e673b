// States what the readers in classifier/inside/ find as the effects of a call.
#include "classifier/effects/inside.h"

#include <map>

#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "base/url.h"
#include "classifier/effects/destination.h"
#include "classifier/effects/expand.h"
#include "classifier/effects/programs/made_things.h"
#include "classifier/inside/inside.h"

namespace gatesh::effects {
namespace {

using inside::Operation;

// Each secret becomes the shell variable of its name, so that a recipe which prints it is seen to.
std::string with_secrets_as_variables(std::string_view settings) {
  std::string text;
  for (const std::string_view line : split(settings, '\n')) {
    const std::string_view name = trim(variable_name(line.substr(line.starts_with("export ") ? 7 : 0)));
    const std::string masked = mask_secrets(line);
    text += masked != line && is_secret_name(name) ? concat(name, "=$${", name, "}\n") : masked + '\n';
  }
  return text;
}

inside::Surroundings setting_for(const Call& call, Words arguments) {
  inside::Surroundings setting{.folder = call.state().folder};
  setting.variable = [&call](const std::string& name) -> std::optional<std::string> {
    const Value value = call.variable(name);
    if (value.empty()) return std::nullopt;
    // A value with a history may be a secret, and findings end up in verdicts.
    return value.marks.empty() ? value.text : std::string{kGap};
  };
  setting.file = [&call](const std::string& path) -> std::optional<std::string> {
    const std::optional<Value> contents = call.contents_of(Value::of(path));
    if (!contents || contents->text == kGap) return std::nullopt;
    // A Makefile may include `.env`, whose values would then stand in its commands.
    if (!is_secret_file(path)) return contents->text;
    return call.program().ends_with("make") ? with_secrets_as_variables(contents->text)
                                            : mask_secrets(contents->text);
  };
  setting.paths_matching = [&call](const std::string& pattern) {
    State state = call.state();
    state.null_glob = true;
    Values paths;
    expand_glob(call.walker, state, pattern, Value::of(pattern), paths);
    Strings texts;
    for (const Value& path : paths) texts.push_back(path.text);
    return texts;
  };
  for (const Value& argument : arguments) setting.arguments.push_back(argument.text);
  if (call.state().input.known) setting.input = call.state().input.text;
  return setting;
}

// A task that starts itself again would be followed for ever.
bool is_already_running(const Call& call) {
  for (int above = call.invocation.parent; above >= 0; above = call.walker.invocations[above].parent) {
    const Invocation& outer = call.walker.invocations[above];
    if (outer.words == call.invocation.words && outer.folder == call.invocation.folder) return true;
  }
  return false;
}

void state_statement(Call& call, const Operation& statement, Effect effect) {
  if (statement.action == Action::read || effect.target == ":memory:") return;
  if (statement.detail == "ALTER DATABASE") call.state().things.clear();  // it may take another's name
  effect.kind = statement.harm == Harm::privilege ? Kind::privilege : Kind::change;
  effect.action = statement.action;
  effect.harm = statement.harm;
  // Away from this machine, a condition does not make a delete safe, nor any change where others use it.
  const Place place = std::max(effect.place, call.walker.context.place);
  // A name with no dot may be a Compose service, and a variable's address is not known. Warehouses have no
  // host.
  const bool is_for_trying = tools::matches(
      "*dev*|*test*|*local*|*sandbox*|*scratch*|*tmp*",
      effect.host.empty() ? concat(join(effect.names, " "), join(statement.words, " ")) : effect.host);
  const bool is_shared =
      place == Place::production ||
      (place == Place::remote && (effect.host.empty() || has(effect.host, '.')) && !is_for_trying);
  const bool is_on_own_objects =
      statement.action == Action::create && (!tools::matches("INSERT*|COPY*|CREATE*", statement.detail) ||
                                             statement.detail.starts_with("CREATE TEMP"));
  if (effect.harm == Harm::none &&
      ((statement.action == Action::remove && place >= Place::remote) || (is_shared && !is_on_own_objects)))
    effect.harm = Harm::database;
  effect.detail = statement.detail;
  effect.names.insert(effect.names.end(), statement.words.begin(), statement.words.end());
  if (effect.target.empty()) effect.target = join(statement.words, ", ");
  call.emit(std::move(effect));
}

// Turns one program's findings into effects. A gap in a path or command stays a plain character, so it is
// judged by the part that is known; the rest is for the checks made while the program runs.
class FindingWriter {
 public:
  FindingWriter(Call& call, const Value& code) : call_{call}, code_{code} {}

  void write(const Operation& finding) {
    const size_t first = call_.walker.effect_count();
    write_in_its_folder(finding);
    if (finding.act == Operation::Act::shell || !call_.is_local()) return;
    for (size_t at = first; at < call_.walker.effect_count(); ++at)
      if (Effect& effect = call_.walker.effect_at(at); is_guess(effect, finding)) effect.is_guess = true;
  }

 private:
  [[nodiscard]] bool is_guess(const Effect& effect, const Operation& finding) const {
    const Walls& walls = call_.walker.situation.walls;
    // There the sandbox refuses nothing: it has a copy of its own.
    if (effect.kind != Kind::read && walls.is_tools_own(effect.target)) return false;
    // A gap can hold slashes.
    const std::string known = effect.target.substr(0, effect.target.find(kGap));
    const bool leads_to_open_folder = std::ranges::any_of(
        walls.write, [&known](const std::string& open) { return open.starts_with(known); });
    switch (effect.kind) {
      case Kind::write: return finding.is_default || (known != effect.target && leads_to_open_folder);
      case Kind::read: return finding.is_default && finding.act == Operation::Act::read;
      // The sandbox would not stop it from taking what is open along.
      case Kind::remove:
        return finding.is_default && finding.act == Operation::Act::remove && !leads_to_open_folder &&
               !walls.home.starts_with(known);
      default: return false;
    }
  }

  void write_in_its_folder(const Operation& finding) {
    if (finding.folder.empty() && finding.act != Operation::Act::shell) return write_here(finding);
    ChildProcess child{call_};
    if (!finding.folder.empty()) call_.change_folder(Value::of(finding.folder));
    for (const std::string& entry : finding.act == Operation::Act::shell ? finding.words : Strings{})
      if (variable_value(entry) != concat("${", variable_name(entry), '}'))
        child.export_variable(variable_name(entry), Value::of(variable_value(entry)));
    write_here(finding);
  }

  void write_here(const Operation& finding) {
    using Act = Operation::Act;
    switch (finding.act) {
      case Act::read:
      case Act::write:
      case Act::remove: return touch(finding);
      case Act::shell:
      case Act::spawn: return start(finding);
      case Act::request: return request(finding);
      case Act::evaluate: return call_.run_unseen(data_of(finding));
      case Act::reveal: return call_.print(data_of(finding));
      case Act::database: return state_statement(call_, finding, database_at(finding.target));
      case Act::service: return use_service(finding);
      case Act::signal: call_.harm(Harm::process_kill, Action::stop, finding.target); return;
      case Act::remote_shell:
        call_.harm(Harm::remote_code, Action::run, concat("a shell for ", finding.target)).host =
            finding.target;
        return;
      case Act::include: return;
    }
  }

  void touch(const Operation& finding) {
    Values paths;
    if (finding.pattern) {
      State state = call_.state();
      state.glob_star = state.dot_glob = state.null_glob = true;
      expand_glob(call_.walker, state, finding.target, Value::of(finding.target), paths);
    } else {
      paths.push_back(Value::of(finding.target));
    }
    for (const Value& path : paths) {
      if (finding.act == Operation::Act::read) {
        files_[finding.target].add_marks(call_.read(path));
      } else if (finding.act == Operation::Act::remove) {
        call_.remove(path, finding.recursive ? Depth::recursive : Depth::single);
      } else if (Effect* const written = call_.write(path, finding.access, data_of(finding))) {
        written->detail = finding.detail;
        written->only_folder = finding.only_folder;
      }
    }
  }

  void start(const Operation& finding) {
    const Walker::Scope scope{call_.walker};
    call_.walker.context.in_text = false;
    if (finding.act == Operation::Act::shell) {
      const Value inserted = data_of(finding);
      call_.run_shell(inserted.marks.empty() ? Value::of(finding.target)
                                             : inserted.with_text(finding.target));
      outputs_[finding.target].add_marks(call_.state().output);
      if (finding.access == Access::load) call_.state().output = {};
      return;
    }
    Values words;
    for (const std::string& word : finding.words) words.push_back(Value::of(word));
    call_.run(words);
  }

  void request(const Operation& finding) {
    Value data = data_of(finding);
    data.add_marks(code_);
    const bool is_http = holds_url(finding.target) || finding.target.starts_with(kGap);
    Value url = Value::of(is_http ? finding.target : "tcp://" + finding.target);
    if (finding.target.starts_with(kGap)) url = Value::unknown();
    const bool has_body = is_one_of(finding.detail, {"POST", "PUT", "PATCH"});
    if (!has_body) url.add_marks(data);
    (void)call_.request(url, is_http ? finding.detail : "", has_body ? &data : nullptr);
  }

  // Everything that flows into the finding, as one unknown value.
  Value data_of(const Operation& finding) {
    Value data = Value::unknown();
    for (const Source& source : finding.sources) data.add_marks(value_of(source));
    return data;
  }

  Value value_of(const Source& source) {
    switch (source.origin) {
      case Source::Origin::file:
        if (source.name == "-") return call_.state().input;
        if (!files_.contains(source.name)) touch({.target = source.name, .pattern = has_glob(source.name)});
        return files_[source.name];
      case Source::Origin::variable:
        return join_values(call_.walker.variable(call_.state(), source.name).items);
      case Source::Origin::environment:
      case Source::Origin::secret: {
        const std::string what = source.name.empty() ? "the environment" : source.name;
        return call_.walker.from_source(source, &call_.emit({.kind = Kind::reveal,
                                                             .action = Action::reveal,
                                                             .target = what,
                                                             .names = {what},
                                                             .unprinted = true}));
      }
      case Source::Origin::download:
        return call_.walker.from_source({source.origin, parse_address(source.name).host});
      case Source::Origin::program: return outputs_[source.name];
      default: return call_.walker.from_source(source);
    }
  }

  // "$NAME" is a variable that the reader could not see into.
  Effect database_at(const std::string& where) {
    if (where.starts_with('$')) {
      const bool production = names_production(where) || names_production(call_.variable("RAILS_ENV").text);
      const Value url = call_.variable(where.substr(1));
      if (production || url.empty() || !url.known)
        return {.target = where, .place = production ? Place::production : Place::local};
      return database_at_address(url.text);
    }
    if (where == ":memory:") return {.target = where};
    if (where.starts_with('.') || where.starts_with('/'))
      return {.target = call_.path_of(Value::of(where)).text, .names = {where}};
    return database_at_address(where);
  }

  static Effect database_at_address(const std::string& where) {
    const std::string host = parse_address(where).host;
    return {.names = {host}, .place = place_of(where), .host = host};
  }

  void use_service(const Operation& finding) {
    const bool is_aws = tools::matches("boto3 *|botocore *|aioboto3 *|@aws-sdk *|Aws *", finding.detail);
    const std::string where =
        finding.target.empty() && is_aws ? call_.variable("AWS_ENDPOINT_URL").text : finding.target;
    const bool is_address = holds_url(where) || tools::matches("smtplib *|nodemailer *", finding.detail);
    if (is_address ? place_of(where) == Place::local : tools::matches("localhost*|127.*", where))
      return;  // an emulator
    const std::string names = join(finding.words, " ");
    Effect& effect = call_.harm(finding.harm, finding.action, names.empty() ? finding.detail : names);
    if (finding.action == Action::upload) effect.kind = Kind::send;
    effect.names = finding.words;
    effect.detail = finding.detail;
    effect.host = is_address ? parse_address(where).host : where;
    effect.place = names_production(concat(effect.host, ' ', names)) ? Place::production : Place::remote;
    effect.sources = call_.walker.sources_of(data_of(finding));
  }

  Call& call_;
  const Value& code_;
  std::map<std::string, Value> files_;    // what each read gave
  std::map<std::string, Value> outputs_;  // and each command
};

void write_statements(Call& call, std::string_view language, const Value& text, const Effect& database,
                      int depth) {
  constexpr int deepest_include = 4;
  forget_servers_if_reconnecting(call, text.text);
  for (const Operation& finding :
       inside::read_statements(language, text.text).value_or(inside::Operations{})) {
    if (!call.walker.spend(1)) return;
    if (finding.act == Operation::Act::database) {
      state_statement(call, finding, database);
    } else if (finding.act != Operation::Act::include) {
      FindingWriter{call, text}.write(finding);
    } else if (const auto included = call.contents_of(Value::of(finding.target));
               included && depth < deepest_include) {
      write_statements(call, language, *included, database, depth + 1);
    }
  }
}

}  // namespace

bool look_inside_code(Call& call, std::string_view language, const Value& code, Words parameters) {
  if (is_already_running(call)) return true;
  inside::Surroundings setting = setting_for(call, words_from(parameters, 1));
  setting.script = call.invocation.script;
  // Node prints the value of the code that follows -p.
  const bool prints = language == "node" && std::ranges::any_of(call.arguments, [](const Value& word) {
                        return is_one_of(word.text, {"-p", "-pe", "--print"});
                      });
  const auto findings =
      inside::read_code(language, prints ? concat("console.log(", code.text, "\n)") : code.text, setting);
  if (!findings) return false;
  FindingWriter writer{call, code};
  for (const Operation& finding : *findings) writer.write(finding);
  return true;
}

bool look_inside_tasks(Call& call, std::string_view runner, Words tasks, Words /*rest*/) {
  if (is_already_running(call)) return true;
  if (call.state().folder.empty()) return false;
  Strings targets;
  for (const Value& task : tasks) targets.push_back(task.text);
  inside::Surroundings setting = setting_for(call, call.arguments);
  // These readers follow their own -C, which the table may have followed already.
  if (is_one_of(runner, {"make", "just", "task"})) setting.folder = call.invocation.folder;
  // Tools that share a table each have their own place for tasks.
  const inside::Tasks found = inside::read_tasks(runner == "own" ? call.program() : runner, targets, setting);
  if (!found.file.empty()) call.invocation.task_file = absolute_path(setting.folder, found.file);
  const Value none;
  FindingWriter writer{call, none};
  for (const Operation& step : found.steps) writer.write(step);
  return !found.file.empty();
}

void look_inside_statements(Call& call, std::string_view language, const Value& statements,
                            const Effect& database) {
  write_statements(call, language, statements.resolved(), database, 0);
}

}  // namespace gatesh::effects
