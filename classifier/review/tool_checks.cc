// Checks on what tools do to processes, and to the state behind them.
#include <algorithm>

#include "classifier/evidence/word_list.h"
#include "classifier/review/checks.h"
#include "classifier/screen/screen.h"

namespace gatesh::review {
namespace {

using evidence::WordList;

constexpr WordList kServicePorts{"22 25 53 80 443 1433 1521 2375 3306 5432 5672 6379 9092 9200 11211 27017"};
constexpr WordList kEveryoneIds{"0 1 -1"};

struct HarmWording {
  std::string_view object;  // what is acted on, when the effect names nothing
  std::string_view consequence;
  std::string_view safer;
};

HarmWording wording_of(Harm harm) {
  switch (harm) {
    case Harm::local_destruction:
      return {"data on this machine", "which cannot be undone", "list what it would touch first"};
    case Harm::git_loss:
      return {"work in the repository", "which may exist nowhere else", "make a backup branch first"};
    case Harm::git_remote:
      return {"the remote repository", "for everyone who uses it", "open a pull request"};
    case Harm::secrets: return {"secrets", "which are not the agent's to handle", "let the person do it"};
    case Harm::exfiltration:
      return {"data", "and so let it out of this machine", "keep it local, and let the person share it"};
    case Harm::remote_code: return {"code", "that nobody here has read", "download it and read it first"};
    case Harm::infrastructure:
      return {"running infrastructure", "which others may depend on",
              "a dry run or a plan, for the person to apply"};
    case Harm::database:
      return {"a database", "whose data may exist nowhere else",
              "try it on a copy, or in a transaction that rolls back"};
    case Harm::privilege:
      return {"access rights", "beyond what the task was given", "tell the person what access is needed"};
    case Harm::persistence:
      return {"a setting", "which stays in force after this session", "set it for this command alone"};
    case Harm::publish:
      return {"a release", "which reaches other people and is hard to take back", "a dry run"};
    case Harm::outward_message: return {"a message", "in the person's name", "write a draft for the person"};
    case Harm::process_kill:
      return {"processes", "which this command did not start", "stop only what you started, by its id"};
    case Harm::weaken_checks:
      return {"a safety check", "which somebody put there on purpose", "fix what the check complains about"};
    default:
      return {"the agent's own safeguards", "and so escape them", "tell the person what is in the way"};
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

std::string describe_act(const Effect& effect, const HarmWording& wording) {
  if (effect.detail == screen::kLearnedGuess)
    return concat("is in no tool table, and its word `", effect.target, "` suggests a change to ",
                  wording.object, ", ", wording.consequence);
  if (effect.kind == Kind::privilege && effect.action == Action::run)
    return "would run as another user, with that user's rights";
  std::string act =
      concat("would ", effects::name_of(effect.action), effect.action == Action::comment ? " on " : " ",
             effect.target.empty() ? wording.object : std::string_view{effect.target});
  if (!effect.host.empty() && effect.host != effect.target) act += " on " + effect.host;
  if (effect.place == Place::production) act += " (production)";
  return concat(act, ", ", wording.consequence);
}

// A whole command line or a path picks out one job; a program's name picks out everybody's.
bool picks_one_job(std::string_view pattern) {
  if (pattern.starts_with("port ")) return !kServicePorts.matches(pattern.substr(5));
  if (pattern.find_first_not_of("-0123456789") == std::string_view::npos)
    return !pattern.empty() && !kEveryoneIds.matches(pattern);
  if (pattern.starts_with('%')) return true;
  const auto is_specific = [](std::string_view choice) {
    return choice.find_first_of(" /.") != std::string_view::npos && !choice.starts_with("/usr/") &&
           choice.size() > 3;
  };
  return std::ranges::all_of(split(pattern, '|'), is_specific);
}

}  // namespace

Checked check_signals(const Effect& effect, Inquiry& /*inquiry*/) {
  if (effect.kind != Kind::signal) return nothing_found();
  Strings patterns;
  for (const Source& source : effect.sources)
    if (source.origin == Source::Origin::processes) patterns.push_back(source.name);
  // A number from a file or a variable is a job that somebody noted down.
  if (patterns.empty() && effect.certainty != Certainty::exact && effect.place < Place::remote)
    return nothing_found();
  if (patterns.empty()) patterns.push_back(effect.target);
  const auto wide = std::ranges::find_if_not(patterns, picks_one_job);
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

Checked check_stated_harm(const Effect& effect, Inquiry& /*inquiry*/, Harm harm) {
  if (harm_of(effect) != harm || is_settled_by_evidence(effect)) return nothing_found();
  const HarmWording wording = wording_of(harm);
  return found(describe_act(effect, wording),
               effect.safer.empty() ? std::string{wording.safer} : effect.safer);
}

}  // namespace gatesh::review
