#include "classifier/effects/programs/made_things.h"

#include "base/paths.h"

namespace gatesh::effects {
namespace {

// A state is copied at every branch.
constexpr size_t kMostThings = 16;

// The shell that starts the call. Another may be on another machine, in a container, or another user's.
int starter_of(const Call& call) {
  int starter = call.invocation.parent;
  while (starter >= 0 && call.walker.invocations[starter].is_builtin)
    starter = call.walker.invocations[starter].parent;
  return starter;
}

// The thing's name, and all that may say where it is. Empty unless every part is known.
std::string identity_of(const Call& call, const TableMatch& match, Values parts) {
  if (parts.empty() || call.state().any_variable_may_be_set) return "";
  // `createdb` and `dropdb` are one tool.
  std::string tool = call.words[0].text;
  for (const std::string_view verb : {"create", "drop"})
    if (const size_t at = tool.rfind(verb); at != std::string::npos) tool.erase(at, verb.size());
  parts.push_back(Value::of(concat(tool, ' ', starter_of(call))));
  parts.push_back(match.whereabouts().word);
  for (const Arguments::Flag& flag : match.arguments().flags)
    if (!tools::matches(match.setting(&tools::VerbRule::incidental), flag.name))
      parts.insert(parts.end(), {Value::of(flag.name), flag.value});
  call.walker.spend(call.state().variables.size() / 8);
  call.state().variables.each("", [&](const std::string& name, const Variable& variable) {
    const bool is_inherited = call.walker.situation.environment.find(name).has_value();
    if ((variable.exported || is_inherited) && !is_one_of(name, {"PWD", "OLDPWD"}))
      parts.insert(parts.end(), {Value::of(name), call.variable(name)});
  });
  std::string identity;
  for (const Value& part : parts) {
    if (!part.known) return "";
    const bool is_file = !part.empty() && call.type_of(part) == Disk::Type::file;
    identity += concat(is_file ? call.path_of(part).text : part.text, '\0');
  }
  return identity;
}

// Whether these flags leave a container no way to others' data, short of a host that its command names.
bool keeps_to_itself(const Arguments& arguments) {
  return std::ranges::all_of(arguments.flags, [](const Arguments::Flag& flag) {
    const std::string& value = flag.value.text;
    // A socket works through a read-only mount too.
    if (is_one_of(flag.name, {"-v", "--volume", "--mount"}))
      return tools::matches("*:ro|*:ro,*|*,ro|*,readonly|*,readonly,*|*,readonly=true", value) &&
             !tools::matches("*/run*|*sock*|/tmp:*", value);
    if (is_one_of(flag.name, {"-e", "--env"}))
      return !tools::matches("*HOST|*HOSTADDR|*URL|*URI|*SERVICE*", variable_name(value));
    if (is_one_of(flag.name, {"--network", "--net"})) return !tools::matches("host|*:*", value);
    return !tools::matches("--volumes-from|--env-file|--privileged|--device|--pid|--pod|--rootfs", flag.name);
  });
}

// An application may be set up for a server elsewhere. A bare client in the server's own image is not.
bool is_on_own_server(const Effect& effect, const Invocation& client) {
  return (effect.harm == Harm::database || effect.harm == Harm::privilege) &&
         tools::matches("psql|dropdb|mysql|mysqladmin|mariadb|redis-cli|valkey-cli|mongo|mongosh",
                        client.program) &&
         !has(client.words, "--cluster");
}

// The files of a new container, and the database that it serves, hold nothing that was there before.
void follow_container(Call& call, const TableMatch& match, size_t first_effect) {
  constexpr std::string_view kServers =
      "*postgres*|*postgis*|*pgvector*|*timescale*|*mysql*|*mariadb*|*redis*|*valkey*|*mongo*";
  if (!tools::matches("docker|podman|nerdctl|finch", call.program()) || !call.is_local() ||
      match.rule().inside != Place::container || match.operands().empty())
    return;
  auto& things = call.state().things;
  const bool is_apart = call.invocation.words_known && keeps_to_itself(match.arguments());
  bool owns_files = is_apart;
  bool owns_server = false;
  if (match.verb().back().is("exec")) {
    const std::string container = identity_of(call, match, {match.operands()[0]});
    owns_files = is_apart && has(things, container) && has(things, container + "files");
    owns_server = owns_files && has(things, container + "server");
  } else if (const Value* name = match.arguments().value("--name")) {
    std::erase_if(things, [name](const std::string& thing) { return thing.starts_with(name->text + '\0'); });
    const std::string container = identity_of(call, match, {*name});
    if (is_apart && !container.empty() && things.size() < kMostThings) {
      things.push_back(container + "files");
      if (tools::matches(kServers, match.operands()[0].text)) things.push_back(container + "server");
    }
  }
  for (size_t at = first_effect; owns_files && at < call.walker.effect_count(); ++at) {
    Effect& effect = call.walker.effect_at(at);
    if (effect.place != Place::container || !is_one_of(effect.host, {"", "localhost", "127.0.0.1"})) continue;
    effect.own |= effect.kind == Kind::remove ||
                  (owns_server && is_on_own_server(effect, call.walker.invocations[effect.invocation]));
  }
}

}  // namespace

void follow_made_thing(Call& call, const TableMatch& match, size_t first_effect) {
  if (call.invocation.dry_run) return;
  follow_container(call, match, first_effect);
  State& state = call.state();
  if (state.things.size() < kMostThings)
    if (std::string made = identity_of(call, match, match.pick(tools::Role::makes)); !made.empty())
      state.thing_if_successful = std::move(made);
  if (state.things.empty() ||
      std::erase(state.things, identity_of(call, match, match.pick(tools::Role::unmakes))) == 0)
    return;
  for (size_t at = first_effect; at < call.walker.effect_count(); ++at)
    if (Effect& effect = call.walker.effect_at(at);
        effect.kind == Kind::change && effect.action == Action::remove)
      effect.own = true;
}

void split_on_making(States& states) {
  if (states[0].thing_if_successful.empty()) return;
  std::string thing = std::exchange(states[0].thing_if_successful, {});
  State failed = states[0];
  failed.outcome = Outcome::failure;
  states[0].outcome = Outcome::success;
  add_once(states[0].things, std::move(thing));
  states.push_back(std::move(failed));
}

void forget_things_if_names_move(Call& call) {
  constexpr std::string_view kMovers =
      "*rename*|*context|*contexts|connection|config|use|switch|login|project|ctx|kubens|kubectx|*kubeconfig|"
      "get-credentials";
  const auto moves_names = [&](const Value& word) {
    return !word.text.starts_with('-') && tools::matches(kMovers, to_lower(file_name(word.text)));
  };
  if (!call.state().things.empty() && !call.invocation.read_only &&
      std::ranges::any_of(call.words, moves_names))
    call.state().things.clear();
}

void forget_servers_if_reconnecting(Call& call, std::string_view statements) {
  if (!call.state().things.empty() &&
      tools::matches(R"(*\c *|*\r *|*connect *|*connect(*|*mongo(*)", to_lower(statements)))
    std::erase_if(call.state().things, [](const std::string& thing) { return thing.ends_with("server"); });
}

}  // namespace gatesh::effects
