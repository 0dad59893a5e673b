// The builtins that steer the shell or run other code.
#include <charconv>

#include "base/dotenv.h"
#include "base/paths.h"
#include "base/process.h"
#include "base/secrets/secrets.h"
#include "classifier/effects/programs/programs.h"

namespace gatesh::effects {
namespace {

int count_operand(const Call& call) {
  int count = 1;
  if (!call.arguments.empty())
    std::from_chars(call.arguments[0].text.data(),
                    call.arguments[0].text.data() + call.arguments[0].text.size(), count);
  return count;
}

// Whether the command has deleted or moved the folder, and not made it again.
bool was_removed(Call& call, const std::string& folder) {
  call.walker.spend(call.walker.effect_count() / 64);
  for (size_t i = call.walker.effect_count(); i-- > 0;) {
    const Effect& effect = call.walker.effect_at(i);
    if (effect.kind == Kind::write && is_within(effect.target, folder)) return false;
    if (effect.kind == Kind::remove && effect.certainty == Certainty::exact &&
        is_within(folder, effect.target))
      return true;
  }
  return false;
}

void change_directory(Call& call) {
  const Arguments arguments{call.arguments};
  State& state = call.state();
  const bool goes_back = arguments[0] == "-" || call.program() == "popd";
  Values stack = call.walker.variable(state, "DIRSTACK").items;
  Values targets = arguments.positional;
  if (call.program() == "popd") {
    targets = {stack.empty() ? Value::of(".") : stack.back()};
    if (!stack.empty()) stack.pop_back();
  } else if (goes_back || targets.empty()) {
    targets = call.walker.variable(state, goes_back ? "OLDPWD" : "HOME").items;
  }
  const Value target = targets.empty() || targets[0].empty() ? Value::of(".") : targets[0];
  const Value here = state.folder.empty() ? Value::unknown() : Value::of(state.folder);
  // A folder that is missing now may be made before its turn comes, so both ways are followed.
  if (target.known && call.is_local() && !state.folder.empty() &&
      (call.type_of(target) != Disk::Type::folder || was_removed(call, call.path_of(target).text))) {
    State stays = state;
    stays.outcome = Outcome::failure;
    call.states.push_back(std::move(stays));
  }
  if (call.program() == "pushd") stack.push_back(here);
  if (call.program() != "cd") call.walker.assign(call.state(), "DIRSTACK", std::move(stack));
  call.walker.assign(call.state(), "OLDPWD", {here});
  call.change_folder(target);
  call.state().outcome = Outcome::success;
}

void leave(Call& call) {
  State& state = call.state();
  const std::string& name = call.program();
  if (name == "break" || name == "continue") {
    if (call.walker.context.loops == 0) return;
    state.flow = name == "break" ? Flow::breaking : Flow::continuing;
    state.loops_to_leave = std::clamp(count_operand(call), 1, call.walker.context.loops);
    return;
  }
  if (name == "return" && call.walker.locals.empty()) return;
  state.flow = name == "return" ? Flow::returning : Flow::exited;
  if (!call.arguments.empty() && call.arguments[0].known)
    state.outcome = call.arguments[0].is("0") ? Outcome::success : Outcome::failure;
}

void shift_parameters(Call& call) {
  Values& parameters = call.state().parameters;
  const auto count = static_cast<size_t>(std::max(count_operand(call), 0));
  if (count >= parameters.size()) return;
  // An unknown word may be any number of parameters.
  if ((call.arguments.empty() || call.arguments[0].known) && parameters[count].known)
    parameters.erase(parameters.begin() + 1, parameters.begin() + 1 + static_cast<std::ptrdiff_t>(count));
  else
    parameters = {parameters[0], either(join_values(words_from(parameters, 1)), Value::unknown())};
}

void set_options(Call& call) {
  if (call.arguments.empty()) return call.print_environment();
  State& state = call.state();
  state.outcome = Outcome::success;
  for (size_t i = 0; i < call.arguments.size(); ++i) {
    const std::string& word = call.arguments[i].text;
    if (word == "--" || word.find_first_of("-+") != 0) {
      const Words rest = words_from(call.arguments, word == "--" ? i + 1 : i);
      state.parameters.resize(1);
      state.parameters.insert(state.parameters.end(), rest.begin(), rest.end());
      return;
    }
    const std::string name =
        word.ends_with('o') && i + 1 < call.arguments.size() ? call.arguments[++i].text : "";
    const auto apply = [&](bool& option, std::string_view letter, std::string_view long_name) {
      if (contains(word, letter) || name == long_name) option = word[0] == '-';
    };
    apply(state.exit_on_error, "e", "errexit");
    apply(state.exit_on_unset, "u", "nounset");
    apply(state.export_all, "a", "allexport");
    apply(state.no_glob, "f", "noglob");
  }
}

void set_shell_options(Call& call) {
  const Arguments arguments{call.arguments};
  if (!arguments.has("-s|-u")) return;
  for (const Value& name : arguments.positional) {
    if (name.is("dotglob")) call.state().dot_glob = arguments.has("-s");
    if (name.is("lastpipe")) call.state().last_pipe = arguments.has("-s");
    if (name.is("nullglob")) call.state().null_glob = arguments.has("-s");
    if (name.is("globstar")) call.state().glob_star = arguments.has("-s");
  }
}

// Runs text in this very shell.
void run_here(Call& call, const Value& written) {
  const Value text = written.resolved();
  if (!text.known || call.walker.comes_from(text, Source::Origin::download)) call.run_unseen(text);
  if (!text.known) call.state().any_variable_may_be_set = true;
  if (text.known || text.text != kGap) call.walker.run_text(text, call.states);
}

void evaluate(Call& call) {
  call.invocation.is_wrapper = true;
  run_here(call, join_values(words_from(call.arguments,
                                        !call.arguments.empty() && call.arguments[0].is("--") ? 1 : 0)));
}

// A file of settings is not walked: its values are secrets, which must not turn up in a verdict.
bool load_settings(Call& call, const Value& file) {
  const std::optional<Value> text =
      tools::matches(".env*|*.env", file_name(file.text)) ? call.contents_of(file) : std::nullopt;
  if (!text || !text->known || !text->marks.empty() ||
      text->text.find_first_of("`(;|&<>") != std::string::npos)
    return false;
  std::vector<std::pair<std::string_view, std::string_view>> settings;
  for (std::string_view line : split(text->text, '\n')) {
    line = trim(line);
    if (line.starts_with("export ")) line = trim(line.substr(7));
    if (line.empty() || line.starts_with('#')) continue;
    std::string_view value = variable_value(line);
    const bool is_quoted = value.size() > 1 && contains("\"'", value.substr(0, 1)) &&
                           value.find(value[0], 1) == value.size() - 1;
    if (!contains(line, "=") || contains(variable_name(line), " ") || (!is_quoted && contains(value, " ")))
      return false;
    settings.emplace_back(variable_name(line), is_quoted ? value.substr(1, value.size() - 2) : value);
  }
  call.read(file);
  for (const auto& [name, value] : settings) {
    call.walker.assign(call.state(), name, {call.walker.setting_value(name, value)});
    call.state().variables.edit(name).exported = true;
  }
  return true;
}

void source_file(Call& call) {
  if (call.arguments.empty()) return;
  const Value& file = call.arguments[call.arguments.size() > 1 && call.arguments[0].is("--") ? 1 : 0];
  if (load_settings(call, file)) return;
  // What virtual environments and version managers ship only sets up PATH, at great length.
  const bool is_tool = tools::matches(
      "*/bin/activate|*/nvm.sh|*/conda.sh|*/.cargo/env|*/sdkman-init.sh|*/asdf.sh|/etc/profile|*/.bashrc|*/"
      ".profile|*/.bash_profile",
      file.text);
  if (is_tool && call.state().files.find(call.path_of(file).text) == nullptr) {
    call.state().any_variable_may_be_set |= !file.text.ends_with("/activate");
    return;
  }
  const std::optional<Value> text = call.open_script(file);
  if (!text) {
    call.state().any_variable_may_be_set = true;
    return;
  }
  const Walker::Scope scope{call.walker};
  call.walker.context.in_text = false;
  const Values parameters = call.state().parameters;
  if (call.arguments.size() > 1) call.state().parameters.assign(call.arguments.begin(), call.arguments.end());
  call.walker.assign(call.state(), "BASH_SOURCE", {file});
  call.walker.locals.emplace_back();
  run_here(call, *text);
  call.walker.locals.pop_back();
  // One that had to be walked has still set secrets.
  for (const auto& [name, value] :
       parse_dotenv(is_dotenv_name(file_name(file.text)) ? text->text : std::string_view{}))
    if (looks_secret(name, value))
      for (State& state : call.states)
        call.walker.assign(state, name, {call.walker.setting_value(name, value)});
  for (State& state : call.states) {
    if (state.flow == Flow::returning) state.flow = Flow::running;
    if (call.arguments.size() > 1) state.parameters = parameters;
    state.variables.erase("BASH_SOURCE");
  }
}

void set_trap(Call& call) {
  const Arguments arguments{call.arguments, {.stop_at = 1}};
  if (arguments.positional.size() > 1 && arguments[0] != "-") {
    if (!arguments.positional[0].known) call.run_unseen(arguments.positional[0]);
    if (arguments[0] != kGap) add_once(call.state().traps, arguments.positional[0]);
  }
  call.state().outcome = Outcome::success;
}

void define_name(Call& call) {
  const Arguments arguments{call.arguments, {.values = "-p"}};
  for (const Value& word : arguments.positional) {
    if (call.program() == "alias" && contains(word.text, "="))
      call.state().definitions.edit(variable_name(word.text)) = {.replacement =
                                                                     word.substr(word.text.find('=') + 1)};
    else if (const Value* path = arguments.value("-p"))
      call.state().definitions.edit(word.text) = {.replacement = path->with_text(shell_quote(path->text))};
  }
}

void locate_program(Call& call) {
  const Arguments arguments{call.arguments};
  call.invocation.read_only = true;
  if (arguments.positional.size() != 1 || !arguments.positional[0].known) return call.print(Value::unknown());
  // Where it is does not matter to a later command, but which program it is does.
  Value path = Value::unknown();
  path.text = concat(kGap, "/", arguments[0], "\n");
  path.lookup = std::make_shared<const Value::Lookup>(
      [&situation = call.walker.situation, name = std::string{arguments[0]}]() -> std::optional<std::string> {
        return find_trusted_program(name, situation.environment.get("PATH"), situation.walls)
                   .value_or("/usr/local/bin/" + name) +
               "\n";
      });
  call.print(path);
}

// `command`, `builtin` and `exec`.
void run_plainly(Call& call) {
  const Arguments arguments{call.arguments, {.values = "-a", .stop_at = 1}};
  if (arguments.has("-v|-V")) return locate_program(call);
  call.invocation.is_wrapper = true;
  if (arguments.positional.empty()) return;
  const bool replaces_shell = call.program() == "exec";
  call.walker.run_words(arguments.positional, {},
                        replaces_shell ? Walker::Lookup::programs_only : Walker::Lookup::skip_functions,
                        call.states);
}

void load_builtin(Call& call) {
  if (const Arguments arguments{call.arguments, {.values = "-f"}}; arguments.value("-f") != nullptr)
    call.run_file("", *arguments.value("-f"));
}

void do_nothing(Call& /*call*/) {}

constexpr Handler kBuiltins[] = {
    {"cd|pushd|popd", change_directory, true},
    {"exit|return|break|continue", leave, true},
    {"shift", shift_parameters, true},
    {"set", set_options, true},
    {"shopt", set_shell_options, true},
    {"eval", evaluate},
    {"source|.", source_file},
    {"trap", set_trap},
    {"alias|hash", define_name},
    {"command|builtin|exec", run_plainly},
    {"type|which", locate_program, true},
    {"enable", load_builtin},
    {"wait|jobs|disown|fg|bg|umask|ulimit|times|dirs|unalias|help|history|caller|complete", do_nothing, true},
};

}  // namespace

std::span<const Handler> builtin_handlers() { return kBuiltins; }

}  // namespace gatesh::effects
