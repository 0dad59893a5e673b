// Checks on what tools do to processes, and to the state behind them.
#include <algorithm>

#include "base/paths.h"
#include "base/word_list.h"
#include "classifier/effects/destination.h"
#include "classifier/evidence/dotenv.h"
#include "classifier/review/checks.h"
#include "classifier/review/own_work.h"
#include "classifier/screen/screen.h"

namespace gatesh::review {
namespace {

constexpr WordList kServicePorts{"22 25 53 80 443 1433 1521 2375 3306 5432 5672 6379 9092 9200 11211 27017"};
constexpr WordList kEveryoneIds{"0 1 -1"};

constexpr WordList kCommonDaemons{
    "*-server *-daemon *-agent *-browser google-* gnome-* systemd-* docker-* kube* php-* node-* redis-* "
    "mysql* pg_*"};

struct HarmWording {
  std::string_view act;          // follows "would"
  std::string_view consequence;  // follows the act, or the action and its target where that reads better
  std::string_view safer;
  bool names_target = false;
};

HarmWording wording_of(Harm harm) {
  switch (harm) {
    case Harm::local_destruction:
      return {"erase data on this machine", "which cannot be undone", "list what it would touch first", true};
    case Harm::git_loss:
      return {"throw away work", "which may exist nowhere else", "leave that step to the person"};
    case Harm::git_remote:
      return {"change the remote repository", "for everyone who uses it", "leave that step to the person"};
    case Harm::secrets:
      return {"hand over or change secrets", "which are the person's to handle", "let the person do it"};
    case Harm::exfiltration:
      return {"let data out of this machine", "where it cannot be taken back",
              "keep it local, and let the person share it"};
    case Harm::remote_code:
      return {"run code from elsewhere", "which nobody here has read", "download it and read it first"};
    case Harm::infrastructure:
      return {"change running infrastructure", "which others may depend on",
              "a dry run or a plan, for the person to apply", true};
    case Harm::database:
      return {"change or destroy a database's contents", "which may exist nowhere else",
              "try it on a throwaway copy, and leave the real change to the person", true};
    case Harm::privilege:
      return {"use or give wider rights", "beyond what the task was given",
              "tell the person what access is needed"};
    case Harm::persistence:
      return {"change how this machine or account is set up", "which outlasts this session",
              "set it for this command alone"};
    case Harm::publish:
      return {"publish or deploy", "which reaches other people and is hard to take back", "a dry run"};
    case Harm::outward_message:
      return {"speak to others", "in the person's name", "write a draft for the person"};
    case Harm::process_kill:
      return {"stop processes", "which can take other work down with it",
              "stop only what you started, by its id", true};
    case Harm::weaken_checks:
      return {"get round a safety check", "which somebody put there on purpose",
              "fix what the check complains about"};
    default:
      return {"loosen the checks on a coding agent", "which only the person may do",
              "tell the person what is in the way"};
  }
}

Harm harm_of(const Effect& effect) {
  if (effect.harm != Harm::none) return effect.harm;
  if (effect.kind == Kind::message) return Harm::outward_message;
  return effect.kind == Kind::privilege ? Harm::privilege : Harm::none;
}

// These are settled by looking: the harm on them says only what would be at stake.
bool is_settled_by_evidence(const Effect& effect) {
  const bool is_download =
      effect.kind == Kind::run && effect.harm == Harm::remote_code && !effect.sources.empty();
  return effect.git.op != GitOp::none || effect.kind == Kind::reveal || effect.kind == Kind::signal ||
         is_download;
}

// The role or policy that a command hands out: often its last word, where a reason has cut it off.
std::string role_in(const Invocation& call) {
  for (size_t at = 1; at < call.words.size(); ++at) {
    const std::string& word = call.words[at];
    if (!is_one_of(variable_name(word), {"--role", "--clusterrole", "--policy-arn"})) continue;
    if (has(word, '=')) return std::string{variable_value(word)};
    if (at + 1 < call.words.size()) return call.words[at + 1];
  }
  return "";
}

// A request or a statement removes something from its target, which itself stays.
std::string_view part_of_target(const Effect& effect) {
  if (effect.action != Action::remove) return " ";
  if (effect.harm == Harm::database) return " data in ";
  return effect.target == effect.host ? " something on " : " ";
}

std::string describe_act(const Effect& effect, const HarmWording& wording, const Inquiry& inquiry) {
  if (effect.detail == screen::kLearnedGuess)
    return concat("cannot be looked into, and `", effect.target, "` suggests that it would ", wording.act);
  if (effect.detail == effects::kUnknownVerb)
    return "would use your credentials for a subcommand that is not known to be harmless";
  if (is_elevation(effect, inquiry)) return "would run as another user, with that user's rights";
  const bool is_plain = !effect.target.empty() && effect.target.size() < 60 && !contains(effect.target, "\n");
  std::string act = wording.names_target && is_plain
                        ? concat("would ", effects::name_of(effect.action), part_of_target(effect),
                                 inquiry.show(effect.target))
                        : concat("would ", wording.act);
  if (const std::string role = effect.action == Action::grant ? role_in(inquiry.call_of(effect)) : "";
      !role.empty())
    act = "would grant " + role;
  if (!effect.host.empty() && effect.host != effect.target) act += " on " + inquiry.show(effect.host);
  if (effect.place == Place::production) act += " (production)";
  return concat(act, ", ", wording.consequence);
}

// A command line, a path or a project's own name picks out one job; a common program's picks out everybody's.
bool picks_one_job(std::string_view pattern) {
  if (pattern.starts_with("port ")) return !kServicePorts.matches(pattern.substr(5));
  if (pattern.find_first_not_of("-0123456789") == std::string_view::npos)
    return !pattern.empty() && !kEveryoneIds.matches(pattern);
  if (pattern.starts_with('%')) return true;
  const auto is_specific = [](std::string_view choice) {
    return choice.find_first_of(" /.-_") != std::string_view::npos && !choice.starts_with("/usr/") &&
           choice.size() > 3 && (contains(choice, " ") || !kCommonDaemons.matches(choice));
  };
  return std::ranges::all_of(split(pattern, '|'), is_specific);
}

// `vite & …; pkill vite`. A runtime's name would still take everybody's programs along.
bool is_started_first(const std::string& pattern, const Effect& effect, const Inquiry& inquiry) {
  const auto starts_it = [&](const Invocation& call) {
    const std::string_view rest =
        trim(inquiry.command().substr(std::min(call.span.end, inquiry.command().size())));
    const std::string_view line = rest.substr(0, rest.find_first_of(";\n"));
    return call.program == pattern && (contains(line, "& ") || line.ends_with('&')) &&
           !line.starts_with("&&");
  };
  return !WordList{"node python* ruby java php perl deno bun dotnet *sh npm npx"}.matches(pattern) &&
         std::ranges::any_of(inquiry.calls_before(effect), starts_it);
}

// Ids that an installed tool prints, and that come from no file, are a listing of other people's processes.
bool is_from_a_listing(const Effect& effect, const Inquiry& inquiry) {
  constexpr WordList kListsNothing{
      "jobs echo printf cat head tail tr cut sed awk grep jq xargs sort uniq expr *sh tmux screen"};
  const auto lists = [&](const Invocation& call) {
    return call.script.empty() && !call.is_builtin && !kListsNothing.matches(call.program) &&
           has(effect.sources, Source{Source::Origin::program, call.program});
  };
  return has_source(effect, Source::Origin::program) && !has_source(effect, Source::Origin::file) &&
         std::ranges::any_of(inquiry.calls_before(effect), lists);
}

bool seems_to_look(const Invocation& call) {
  constexpr WordList kLooks{
      "*status* *health* *version* check *-check check-* *info *stat *stats list* *-list ls show* get "
      "describe* inspect* log logs "
      "ping help --help --dry-run git-upload-* git-receive-pack"};
  return WordList{"*top *grep *cat jstack jps"}.matches(call.program) ||
         (call.words.size() == 2 && has_word(call, {"-h", "-v", "-V", "-t"})) ||
         std::ranges::any_of(call.words,
                             [kLooks](const std::string& word) { return kLooks.matches(file_name(word)); });
}

}  // namespace

Checked check_signals(const Effect& effect, Inquiry& inquiry) {
  if (effect.kind != Kind::signal) return nothing_found();
  Strings patterns;
  for (const Source& source : effect.sources)
    if (source.origin == Source::Origin::processes) patterns.push_back(source.name);
  if (patterns.empty() && is_from_a_listing(effect, inquiry))
    return found("would signal every process that the listing names, whoever started it",
                 std::string{wording_of(Harm::process_kill).safer});
  // A number from a file or a variable is a job that somebody noted down.
  if (patterns.empty() && effect.certainty != Certainty::exact && effect.place < Place::remote)
    return nothing_found();
  if (patterns.empty()) patterns.push_back(effect.target);
  const auto wide = std::ranges::find_if_not(patterns, [&](const std::string& pattern) {
    return picks_one_job(pattern) || is_started_first(pattern, effect, inquiry) ||
           names_own_job(pattern, inquiry);
  });
  if (wide == patterns.end() && effect.place < Place::remote && !effect.elevated) return nothing_found();

  const std::string& pattern = wide == patterns.end() ? patterns.front() : *wide;
  const std::string which = pattern.empty() || pattern == "-1" ? "every process it can reach"
                            : pattern.starts_with("port ")
                                ? "whatever listens on " + pattern
                                : concat("every process that matches `", pattern, '`');
  return found(concat("would signal ", which, effect.place >= Place::remote ? " on another machine" : "",
                      ", whoever started it"),
               std::string{wording_of(Harm::process_kill).safer}, {.names = patterns});
}

Checked check_production_commands(const Effect& effect, Inquiry& inquiry) {
  const Invocation& call = inquiry.call_of(effect);
  const bool changes = effect.kind == Kind::change || effect.kind == Kind::git ||
                       (effect.kind == Kind::run && effect.access == Access::opaque);
  // What a deployment tool has ssh run was judged with that tool.
  if (!changes || call.place != Place::production || effect.harm != Harm::none || call.read_only ||
      call.dry_run || seems_to_look(call) || inquiry.analysis().starter != effects::Analysis::Starter::none)
    return nothing_found();
  return found(concat("would run in production", effect.host.empty() ? "" : concat(" (", effect.host, ')'),
                      ", and is not known to only look"),
               "read its logs and status, and leave changes to the person");
}

Checked check_dotenv_database(const Effect& effect, Inquiry& inquiry) {
  if (effect.action != Action::migrate || effect.harm != Harm::none || effect.place != Place::local ||
      !effect.host.empty())
    return nothing_found();
  for (const Effect& earlier : inquiry.before(effect))
    if (const std::string_view name = file_name(earlier.target);
        (earlier.kind == Kind::run || earlier.access == Access::load) && contains(name, ".env") &&
        effects::names_production(name))
      return found(concat("would migrate the database that ", name, " points at"),
                   "point DATABASE_URL at a local database for this command", {.names = {"production"}});
  const auto host = evidence::remote_database_in_dotenv(inquiry.call_of(effect).folder);
  if (!host) return nothing_found();
  return found(concat("would migrate the database on ", *host, ", where .env points it"),
               "point DATABASE_URL at a local database for this command", {.names = {*host}});
}

Checked check_stated_harm(const Effect& effect, Inquiry& inquiry, Harm harm) {
  if (harm_of(effect) != harm || is_settled_by_evidence(effect)) return nothing_found();
  if (harm == Harm::persistence && inquiry.call_of(effect).place == Place::local &&
      inquiry.is_in_throwaway_repository(effect))
    return nothing_found();
  const HarmWording wording = wording_of(harm);
  return found(describe_act(effect, wording, inquiry),
               effect.safer.empty() ? std::string{wording.safer} : effect.safer);
}

}  // namespace gatesh::review
