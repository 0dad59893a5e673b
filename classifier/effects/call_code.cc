// A call that starts other code: commands, shell text, scripts.
#include "base/paths.h"
#include "classifier/effects/call.h"
#include "classifier/effects/inside.h"

namespace gatesh::effects {
namespace {

bool is_foreign(const Walker& walker, const Value& code) {
  return walker.comes_from(code, Source::Origin::download) ||
         walker.comes_from(code, Source::Origin::decoded);
}

Effect& emit_run(Call& call, Access access, std::string target, const Value& code) {
  const bool foreign = is_foreign(call.walker, code);
  Effect effect{.kind = Kind::run,
                .harm = foreign ? Harm::remote_code : Harm::none,
                .action = Action::run,
                .access = access,
                .target = std::move(target),
                .detail = call.program(),
                .sources = call.walker.sources_of(code)};
  for (const Source& source : effect.sources)
    if (source.origin == Source::Origin::download) effect.names.push_back(effect.host = source.name);
  if (foreign) effect.safer = "save it to a file and read it first";
  return call.emit(std::move(effect));
}

// The address in R's `source("https://…")`, Julia's `include(download("https://…"))` and their like. This is
// all that is read of a language that cannot be looked inside.
std::optional<Value> address_of_loaded_code(const Value& code) {
  constexpr std::string_view kLoaders[] = {"source(", "source_url(", "include(", "include_string(",
                                           "eval(",   "loadstring(", "dofile("};
  for (const std::string_view line : split(code.text, '\n'))
    for (const std::string_view statement : split(line, ';'))
      for (const std::string_view loader : kLoaders) {
        const size_t call = statement.find(loader);
        const size_t scheme = statement.find("://", call);
        if (scheme == std::string_view::npos || contains(statement.substr(0, scheme), "#")) continue;
        const size_t begin = statement.find_last_of("\"' ", scheme) + 1;
        return Value::of(
            std::string{statement.substr(begin, statement.find_first_of("\"' ", scheme) - begin)});
      }
  return std::nullopt;
}

// Whether the code could be read.
bool look_inside(Call& call, std::string_view language, const Value& code, Words parameters) {
  if (look_inside_code(call, language, code, parameters)) return true;
  if (const std::optional<Value> address = address_of_loaded_code(code))
    call.run_unseen(call.request(*address));
  return false;
}

// "shell" for a script with no `#!` line, which is how bash treats it; empty for a binary.
std::string language_of(std::string_view text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  if (text.find('\0') != std::string_view::npos || line.starts_with("\177ELF")) return "";
  if (!line.starts_with("#!")) return "shell";
  for (const std::string_view word : split(trim(line.substr(2)), ' ')) {
    const std::string_view name = file_name(word);
    if (name == "env" || name.starts_with('-') || contains(name, "=")) continue;
    if (tools::matches("sh|bash|dash|zsh|ksh|ash|mksh", name)) return "shell";
    if (tools::matches("python*|pypy*|uv", name)) return "python";
    return tools::matches("node|nodejs|bun|deno|tsx|ts-node|npx", name) ? "node" : std::string{name};
  }
  return "";
}

// Leaves the state as a new shell would find it.
void start_new_shell(Call& call, Words parameters) {
  State& state = call.state();
  call.walker.spend((state.variables.size() + state.definitions.size()) / 8);
  SharedMap{state.variables}.each("", [&state](const std::string& name, const Variable& variable) {
    if (!variable.exported && !variable.items.empty()) state.variables.erase(name);
  });
  SharedMap{state.definitions}.each("", [&state](const std::string& name, const Definition& definition) {
    if (!definition.exported) state.definitions.erase(name);
  });
  state.parameters.assign(parameters.begin(), parameters.end());
  if (state.parameters.empty()) state.parameters.push_back(Value::of("sh"));
  state.traps.clear();
  state.exit_on_error = state.exit_on_unset = state.export_all = state.no_glob = false;
}

// Runs a shell script from the disk. False if it proves too intricate to follow to its end.
bool follow_script(Call& call, const Value& text, Words parameters) {
  Walker& walker = call.walker;
  const std::string& digest = call.invocation.script_digest;
  if (has(walker.scripts_given_up, digest)) return false;
  const Walker::Progress start = walker.begin_script();
  call.run_shell(text, parameters);
  // A script that starts itself again is given up on as a whole.
  for (int above = call.invocation.parent; above >= 0; above = walker.invocations[above].parent)
    if (walker.invocations[above].script_digest == digest) return true;
  if (!walker.give_up_on_script(digest, start)) return true;
  call.state().outcome = Outcome::either;
  return false;
}

}  // namespace

void Call::run(Words command) {
  const ChildProcess child{*this};
  walker.run_words({command.begin(), command.end()}, {}, Walker::Lookup::programs_only, states);
}

void Call::run_shell(const Value& written, Words parameters) {
  const Value text = written.resolved();
  if (!text.known || is_foreign(walker, text)) run_unseen(text);
  if (text.text == kGap && !text.known) return print(derived_from(text));
  const ChildProcess child{*this};
  if (!written.known && text.known) walker.context.in_text = false;
  walker.context.status_is_tested = false;
  const Value start_up = variable("BASH_ENV");
  start_new_shell(*this, parameters);
  if (!start_up.empty() && state().variables.find("BASH_ENV") != nullptr) {
    state().variables.erase("BASH_ENV");
    walker.run_words({Value::of("source"), start_up}, {}, Walker::Lookup::skip_functions, states);
  }
  walker.run_text(text, states);
  walker.finish_shell(states);
}

void Call::run_code(std::string_view language, const Value& written, Words parameters) {
  if (language == "shell") return run_shell(written, parameters);
  const Value code = written.resolved();
  const bool is_unseen = !code.known || is_foreign(walker, code);
  if (is_unseen) run_unseen(code);
  if (code.text != kGap && !look_inside(*this, language, code, parameters) && !is_unseen)
    emit_run(*this, Access::opaque, concat(language, " code"), code).certainty = Certainty::unknown;
  print(derived_from(take_input()));
}

std::optional<Value> Call::open_script(const Value& word) {
  const Path path = path_of(word);
  if (word.is("-") || path.text.starts_with("/dev/") || path.text.starts_with("/proc/")) return read(word);
  std::optional<Value> text = contents_of(word);
  Value history = text.value_or(Value{});
  history.add_marks(word);
  // A file unpacked from a download is as foreign as the download.
  for (std::string_view folder = parent_path(path.text); !text && folder.size() > 1;
       folder = parent_path(folder))
    if (const MadeFile* made = state().files.find(folder)) history.add_marks(made->contents);
  const bool is_readable = text && text->text != kGap;
  Effect& effect = emit_run(*this,
                            is_readable                                  ? Access::seen
                            : text || path.certainty != Certainty::exact ? Access::unseen
                                                                         : Access::opaque,
                            path.text, history);
  effect.certainty = path.certainty;
  effect.own = state().files.find(path.text) != nullptr;
  effect.names.push_back(word.shown());
  if (path.certainty == Certainty::exact && is_local()) invocation.script = path.text;
  if (!is_readable) return std::nullopt;
  invocation.script_digest = digest(text->text);
  return text;
}

void Call::run_file(std::string_view given_language, const Value& word, Words parameters) {
  const size_t before = walker.effect_count();
  const std::optional<Value> text = open_script(word);
  const std::string language =
      given_language.empty() && text ? language_of(text->text) : std::string{given_language};
  const Walker::Scope scope{walker};
  walker.context.in_text = false;
  Values all{word};
  all.insert(all.end(), parameters.begin(), parameters.end());
  // A pipe or a descriptor has no effect of its own.
  if (text && (walker.effect_count() == before || (language == "shell" && walker.effect_at(before).own)))
    return run_code(language, *text, all);
  const bool is_read =
      text && !language.empty() &&
      (language == "shell" ? follow_script(*this, *text, all) : look_inside(*this, language, *text, all));
  if (text && !is_read) walker.effect_at(before).access = Access::opaque;
  if (is_read && language == "shell") return;
  print(derived_from(take_input()));
}

void Call::run_unseen(const Value& code) {
  emit_run(*this, Access::unseen, code.shown().substr(0, 200), code).certainty = Certainty::unknown;
}

}  // namespace gatesh::effects
