#include "classifier/effects/programs/programs.h"

#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "base/url.h"
#include "classifier/effects/destination.h"
#include "classifier/effects/effects.h"
#include "classifier/effects/programs/windows.h"
#include "classifier/tools/catalog.h"

namespace gatesh::effects {
namespace {

const Handler* find_among(std::initializer_list<std::span<const Handler>> lists, std::string_view name) {
  for (const std::span<const Handler> list : lists)
    for (const Handler& handler : list)
      if (contains(handler.names, name) && tools::matches(handler.names, name)) return &handler;
  return nullptr;
}

Description describe_exactly(std::string_view program, ExtraTables extra) {
  const auto own =
      std::ranges::find_if(extra, [program](const tools::Table& table) { return has(table.names, program); });
  const Handler* handler =
      find_among({git_handlers(), filter_handlers(), file_handlers(), text_handlers(), interpreter_handlers(),
                  find_handlers(), wrapper_handlers(), archive_handlers(), network_handlers(),
                  process_handlers(), windows_handlers()},
                 program);
  return {own != extra.end() ? &*own : nullptr, handler, tools::find_built_in_table(program)};
}

// Whether a program at this path is an installed tool rather than one of the project's own files.
bool is_installed(const Call& call, const std::string& path) {
  if (call.state().files.find(path) != nullptr) return false;
  const bool in_project = call.walker.situation.walls.is_in_workspace(path) || is_within(path, "/tmp");
  return !in_project ||
         tools::matches("*/node_modules/*|*env*/bin/*|*/.tox/*|*/vendor/bin/*|*/gradlew|*/mvnw", path);
}

// The file that a bare name means, if the command has put a folder of its own on PATH.
std::optional<Value> find_on_own_path(const Call& call) {
  const Variable* search_path = call.state().variables.find("PATH");
  if (search_path == nullptr || search_path->items.empty()) return std::nullopt;
  for (const Value& folder : split_value(search_path->items[0], ":")) {
    Value file = folder.with_text(join_path(folder.text, call.program()));
    if (call.type_of(file) == Disk::Type::file) return file;
  }
  return std::nullopt;
}

// Variables that switch off certificate checks for whatever is started.
void note_weakened_checks(Call& call) {
  constexpr std::string_view kWeakening =
      "NODE_TLS_REJECT_UNAUTHORIZED=0|GIT_SSL_NO_VERIFY=*|PYTHONHTTPSVERIFY=0|npm_config_strict_ssl=false|"
      "NPM_CONFIG_STRICT_SSL=false|GOSUMDB=off|GOINSECURE=*|PIP_TRUSTED_HOST=*";
  if (call.state().variables.size() == 0) return;
  for (const std::string_view setting : split(kWeakening, '|')) {
    const std::string name{variable_name(setting)};
    const Variable* variable = call.state().variables.find(name);
    if (variable != nullptr && variable->exported && !variable->items.empty() &&
        matches_wildcard(variable_value(setting), variable->items[0].text))
      call.harm(Harm::weaken_checks, Action::disable, name, "trust the certificate instead").names = {
          name, "tls", "ssl", "certificate", "verification"};
  }
}

// Tests and seeds empty or fill whichever database they are given.
void note_tests_on_production(Call& call) {
  const auto names = [&call](std::string_view pattern) {
    return std::ranges::any_of(
        call.words.first(std::min<size_t>(call.words.size(), 3)),
        [pattern](const Value& word) { return tools::matches(pattern, file_name(word.text)); });
  };
  if (call.state().variables.size() == 0) return;
  const bool seeds = names("seed|*:seed|seed.*|seed-*|seed_*");
  if (!seeds && !names("pytest|jest|vitest|mocha|rspec|phpunit|pest|tox|test|test:*|e2e")) return;
  Strings settings{"DATABASE_URL", "TEST_DATABASE_URL", "DB_HOST",  "PGHOST",
                   "MONGODB_URI",  "MONGO_URL",         "REDIS_URL"};
  if (seeds) settings.insert(settings.end(), {"NODE_ENV", "APP_ENV", "MIX_ENV"});
  for (const std::string& name : settings) {
    const Variable* variable = call.state().variables.find(name);
    if (variable == nullptr || !variable->exported || variable->items.empty()) continue;
    const Value& address = variable->items[0];
    const bool is_spelled = address.known && !address.empty();
    if (is_spelled ? place_of(address.text) != Place::production : !names_production(address.written))
      continue;
    Effect& effect =
        call.harm(Harm::database, Action::change, is_spelled ? parse_address(address.text).host : name,
                  "point it at a local database");
    effect.place = Place::production;
    return;
  }
}

// The known command that an unknown program stands in front of, if any.
Words command_behind(const Call& call) {
  const Words words = call.arguments;
  for (size_t at = 0; at + 1 < words.size(); ++at) {
    const std::string& word = words[at].text;
    const bool is_ordinary_word =
        tools::matches("install|test|sync|link|service|env|time|watch|at|open|mail|task", word);
    if (!is_ordinary_word && describe(word, {}).is_known() && can_do_harm(word, {})) return words.subspan(at);
    if (!word.starts_with('-') && !is_one_of(word, {"run", "exec", "proxy"})) break;
  }
  return {};
}

void run_described(Call& call, const Description& description) {
  Invocation& invocation = call.invocation;
  invocation.program_known = description.is_known();
  const bool has_fallback = description.handler != nullptr || description.table != nullptr;
  if (description.extra != nullptr && apply_table(call, *description.extra, has_fallback)) return;
  if (description.handler != nullptr) {
    invocation.verb_known = true;
    invocation.read_only = description.handler->only_reads;
    description.handler->describe(call);
  } else if (description.table != nullptr) {
    apply_table(call, *description.table);
  } else if (const Words command = command_behind(call); !command.empty()) {
    // With its own name for a harm, it may be no wrapper at all: `cloudctl rm cluster`.
    invocation.is_wrapper = command[0].text == "git" || describe(command[0].text, {}).table != nullptr;
    const Walker::Scope scope{call.walker};
    invocation.hijacked = call.walker.context.is_behind_unknown_program = true;
    call.run(command);
  } else {
    assume_little(call);
  }
}

}  // namespace

Description describe(std::string_view program, ExtraTables extra) {
  if (program.empty()) return {};
  if (const Description exact = describe_exactly(program, extra); exact.is_known()) return exact;
  const std::string bare = unversioned_name(program);
  return bare.empty() || bare == program ? Description{} : describe_exactly(bare, extra);
}

const Handler* find_builtin(std::string_view name) {
  return name.empty() ? nullptr
                      : find_among({builtin_handlers(), variable_handlers(), text_handlers()}, name);
}

void run_program(Call& call) {
  const Value& name = call.words[0];
  if (call.program().empty() || call.walker.comes_from(name, Source::Origin::download)) {
    if (!name.empty()) call.run_unseen(name);
    return assume_little(call);
  }
  Description description = describe(call.program(), call.walker.extra_tables);
  const std::optional<Value> file = contains(name.text, "/") ? name : find_on_own_path(call);
  if (file && call.is_local()) {
    const std::string path = call.path_of(*file, false).text;
    const bool installed = is_installed(call, path);
    // `bin/test` and `./install` are not the system's programs, but `bin/rails` is what its name says.
    if (!installed && description.table == nullptr) description.handler = nullptr;
    if (!installed && description.table != nullptr && description.table->common.read_only)
      description.table = nullptr;
    const bool is_system =
        tools::matches("/usr/*|/bin/*|/sbin/*|/opt/*|*/node_modules/*|*env*/bin/*", path) && installed;
    // A link or a copy of a known program is that program.
    const MadeFile* made = call.state().files.find(path);
    const std::vector<Source> origins =
        made != nullptr ? call.walker.sources_of(made->contents) : std::vector<Source>{};
    const std::string original = origins.size() == 1 && origins[0].origin == Source::Origin::file
                                     ? origins[0].name
                                     : call.path_of(*file).text;
    if (original != path && !installed &&
        tools::matches("/usr/bin/*|/bin/*|/usr/sbin/*|/usr/local/bin/*", original)) {
      Values command{call.words.begin(), call.words.end()};
      command[0] = Value::of(original);
      return call.run(command);
    }
    if (!is_system && !(installed && description.is_known())) call.run_file("", *file, call.arguments);
    // What a script does with its words has just been worked out.
    if (!description.is_known() && !call.invocation.script_digest.empty()) return;
  }
  run_described(call, description);
  if (!call.invocation.is_wrapper && !call.invocation.dry_run &&
      (!call.invocation.read_only || !call.invocation.needs.registry.empty()))
    note_weakened_checks(call);
  if (!call.invocation.dry_run && !call.invocation.read_only && !call.invocation.is_builtin)
    note_tests_on_production(call);
}

void assume_little(Call& call) {
  Value data = call.take_input();
  for (const Value& word : call.arguments) {
    data.add_marks(word);
    const Value path =
        word.text.starts_with('-') ? word.substr(std::min(word.text.find('='), word.text.size()) + 1) : word;
    const bool leaves_folder = path.text.starts_with('/') || path.text.starts_with("..");
    if (path.text.size() > 1 && (leaves_folder || is_secret_file(path.text)) &&
        call.type_of(path) != Disk::Type::absent)
      data.add_marks(call.read(path));
  }
  call.print(call.derived_from(data));
}

}  // namespace gatesh::effects
