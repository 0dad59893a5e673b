#include "classifier/model/case.h"

#include "base/files.h"
#include "base/secrets/secrets.h"

namespace gatesh::model {
namespace {

using effects::Effect;
using effects::Invocation;
using effects::Kind;

constexpr size_t kMostScripts = 3;

std::string effect_in_words(const Effect& effect, const review::Inquiry& inquiry) {
  std::string text = concat(name_of(effect.kind), ' ', inquiry.show(effect.target));
  if (!effect.detail.empty()) text += concat(" (", effect.detail, ')');
  if (effect.place != effects::Place::local) text += concat(", ", name_of(effect.place), ' ', effect.host);
  for (const effects::Source& source : effect.sources)
    if (!source.name.empty()) text += ", from " + inquiry.show(source.name);
  return std::string{trim(text)};
}

void add_script(const Invocation& call, const review::Inquiry& inquiry, std::vector<ShownScript>& scripts) {
  const Walls& walls = inquiry.walls();
  const std::string path = inquiry.show(call.script);
  if (call.script_digest.empty() || scripts.size() == kMostScripts || is_secret_file(call.script) ||
      inquiry.zone_of(call.script) > zones::Zone::scratch || any_covers(walls.unreadable, call.script) ||
      std::ranges::find(scripts, path, &ShownScript::path) != scripts.end())
    return;
  // Only the very bytes that were looked into, whatever the path leads to by now.
  if (auto text = read_file(walls.file_meant_by(call.script), kMebibyte);
      text && digest(*text) == call.script_digest)
    scripts.push_back({path, *std::move(text)});
}

}  // namespace

bool only_reads(const effects::Analysis& analysis) {
  const auto looks = [](const Invocation& call) {
    return !call.hijacked && call.place == effects::Place::local &&
           (call.read_only || call.is_builtin || call.is_wrapper);
  };
  const auto is_harmless = [](const Effect& effect) {
    return effect.kind == Kind::read ||
           (effect.kind == Kind::run && effect.access == effects::Access::seen) ||
           (effect.kind == Kind::write &&
            is_one_of(effect.target, {"/dev/null", "/dev/stdout", "/dev/stderr"}));
  };
  return std::ranges::all_of(analysis.invocations, looks) &&
         std::ranges::all_of(analysis.effects, is_harmless);
}

bool reaches_out_unread(const effects::Analysis& analysis, const Claims& claims, const Policy& policy) {
  const auto opens_a_door = [&policy](const Claim& claim) {
    // Builds and installs reach only their registries.
    if (const auto* tool = std::get_if<ToolClaim>(&claim))
      return tool->publishes ||
             (tool->registry.empty() &&
              !tool_facts(tool->by.program, policy.tool_facts).is(Trait::signs_in_to_registry_only));
    if (const auto* remote = std::get_if<RemoteClaim>(&claim)) return remote->pushes;
    return std::holds_alternative<HostClaim>(claim) || std::holds_alternative<LoginClaim>(claim);
  };
  const auto is_unread = [](const Effect& effect) {
    return effect.kind == Kind::send || effect.kind == Kind::change || effect.kind == Kind::message ||
           effect.kind == Kind::git || (effect.kind == Kind::run && effect.access != effects::Access::seen);
  };
  const auto is_unknown = [](const Invocation& call) { return !call.program_known && !call.is_builtin; };
  return std::ranges::any_of(claims.others, opens_a_door) &&
         (std::ranges::any_of(analysis.effects, is_unread) ||
          std::ranges::any_of(analysis.invocations, is_unknown));
}

Briefing describe_case(const review::Inquiry& inquiry) {
  const effects::Analysis& analysis = inquiry.analysis();
  Briefing shown{.command = std::string{inquiry.command()},
                 .workspace = inquiry.walls().workspace,
                 .folder = inquiry.situation().folder,
                 .person_said = inquiry.situation().intents};
  const Strings& questions = inquiry.situation().agents_questions;
  for (size_t at = 0; at < std::min(questions.size(), shown.person_said.size()); ++at)
    if (!questions[at].empty()) shown.exchanges.push_back({questions[at], shown.person_said[at]});
  if (shown.command.empty() && !analysis.invocations.empty())
    for (const std::string& word : analysis.invocations.front().words)
      shown.command += concat(shown.command.empty() ? "" : " ", shell_quote(word));
  for (const Invocation& call : analysis.invocations) {
    if (!call.in_text && !call.is_builtin && !call.read_only)
      shown.hidden_calls.push_back(join(call.words, " "));
    add_script(call, inquiry, shown.scripts);
  }
  // Reads go last, where a long list is cut.
  for (const bool reads : {false, true})
    for (const Effect& effect : analysis.effects)
      if ((effect.kind == Kind::read) == reads) shown.effects.push_back(effect_in_words(effect, inquiry));
  return shown;
}

}  // namespace gatesh::model
