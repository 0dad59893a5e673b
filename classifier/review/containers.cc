#include "classifier/review/containers.h"

#include <algorithm>

#include "base/paths.h"
#include "base/word_list.h"
#include "classifier/review/checks.h"
#include "classifier/words/pieces.h"

namespace gatesh::review {
namespace {

constexpr WordList kEngineClients{"docker podman nerdctl finch"};
// Stands for the ids that the engine prints, which the gate never sees.
constexpr std::string_view kAnyContainerId = "(id)";

std::string value_of_flag(const Invocation& call, std::initializer_list<std::string_view> flags) {
  for (size_t at = 1; at < call.words.size(); ++at) {
    if (!is_one_of(variable_name(call.words[at]), flags)) continue;
    if (has(call.words[at], '=')) return std::string{variable_value(call.words[at])};
    if (at + 1 < call.words.size()) return call.words[at + 1];
  }
  return "";
}

bool has_piece(std::string_view name, WordList list) {
  return std::ranges::any_of(words::pieces_of(name),
                             [list](const std::string& piece) { return list.matches(piece); });
}

bool is_container_among(const std::string& name, const Strings& patterns) {
  const bool is_id = name.size() >= 4 && name.find_first_not_of("0123456789abcdef") == std::string::npos;
  return (is_id && has(patterns, kAnyContainerId)) ||
         std::ranges::any_of(patterns,
                             [&name](const std::string& pattern) { return matches_wildcard(pattern, name); });
}

Strings containers_started_by(std::span<const Invocation> calls) {
  constexpr size_t kMostNames = 32;
  constexpr size_t kLongestName = 128;
  Strings names;
  for (const Invocation& call : calls) {
    if (call.place != Place::local || call.dry_run || call.normal.size() < 2 || names.size() >= kMostNames)
      continue;
    const std::string& verb = call.normal[call.normal[1] == "container" && call.normal.size() > 2 ? 2 : 1];
    if (kEngineClients.matches(call.program) && is_one_of(verb, {"run", "create"})) {
      const std::string name = value_of_flag(call, {"--name"});
      if (!name.empty() && name.size() < kLongestName && !has(name, '*')) add_once(names, name);
      if (verb == "create" || has_word(call, {"-d", "-dit", "-itd", "-dp", "--detach"}))
        add_once(names, kAnyContainerId);
    } else if (call.program.ends_with("-compose") && verb == "up") {
      const std::string project = value_of_flag(call, {"-p", "--project-name"});
      add_once(names,
               to_lower(project.empty() ? file_name(call.folder) : project).substr(0, kLongestName) + "-*");
    }
  }
  return names;
}

}  // namespace

Strings containers_started(const effects::Analysis& analysis) {
  return containers_started_by(analysis.invocations);
}

Checked excuse_own_containers(const Effect& effect, Inquiry& inquiry) {
  const Invocation& call = inquiry.call_of(effect);
  if (effect.harm != Harm::process_kill || effect.place != Place::local ||
      !kEngineClients.matches(call.program) || effect.target.empty() ||
      has_source(effect, Source::Origin::processes))
    return nothing_found();
  if (!call.in_text || inquiry.analysis().starter != effects::Analysis::Starter::none)
    return found("a script clears away the containers that it names");
  // An id that was noted down, or picked out by a filter.
  if (effect.certainty != Certainty::exact) return found("it picks out one job's containers");
  const Deeds& deeds = inquiry.situation().deeds;
  // What is removed to make way for a new container is not that container.
  const Strings started = containers_started_by(inquiry.calls_before(effect));
  const bool is_mild = !has_word(call, {"kill", "-f", "--force", "-v", "-fv", "-vf", "--volumes"});
  const auto is_own = [&](std::string_view word) {
    const std::string name{word};
    if (is_container_among(name, started) || is_container_among(name, deeds.containers)) return true;
    if (has_piece(name, {"prod production prd live"})) return false;
    // With no record of the conversation, nothing says whose it is, and a stopped one can be started again.
    return has_piece(name, {"test tests testing tmp temp scratch e2e ci smoke throwaway"}) ||
           (!deeds.are_kept && is_mild && effect.action == Action::stop);
  };
  return std::ranges::all_of(split(effect.target, ' '), is_own)
             ? found("the containers are the agent's own, or throwaway")
             : nothing_found();
}

}  // namespace gatesh::review
