// What is absent from the sandbox gives a program no refusal to report, so its failure is explained from its
// text.
#include "classifier/judge/answer.h"

#include "base/files.h"
#include "base/paths.h"
#include "classifier/effects/effects.h"

namespace gatesh::judging {
namespace {

constexpr size_t kMostNotes = 3;
constexpr size_t kMostScripts = 8;

bool mentions(std::string_view text, std::string_view name) {
  const auto joins = [text](size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) || text[at] == '_');
  };
  for (size_t at = 0; (at = text.find(name, at)) != std::string_view::npos; ++at)
    if (!joins(at - 1) && !joins(at + name.size()) && text.substr(at + name.size(), 1) != "=") return true;
  return false;
}

// What could have read a variable. `grep TOKEN` names one, and reads none.
std::string code_of(const Walls& walls, const effects::Analysis& analysis) {
  std::string code;
  size_t scripts = 0;
  for (const effects::Invocation& call : analysis.invocations) {
    const bool takes_text = call.read_only && call.program != "printenv";
    for (const std::string& word : call.written)
      if (!takes_text || contains(word, "$")) code += word + '\n';
    if (!call.script.empty() && ++scripts <= kMostScripts)
      code += read_file(walls.file_meant_by(call.script), kMebibyte).value_or("") + '\n';
  }
  return code;
}

bool is_hidden(const std::string& path, const Walls& walls, const Grant& grant) {
  const bool is_shown = is_within_any(path, walls.write) || is_within_any(path, walls.related) ||
                        (is_within_any(path, walls.read) && !is_within_any(path, walls.hidden));
  if (is_shown || is_within_any(path, grant.read) || is_within_any(path, grant.write) ||
      is_within(walls.home, path) || is_within(path, "/proc") || is_within(path, "/dev") ||
      !path.starts_with('/'))
    return false;
  return entry_info(path) &&
         (!walls.is_private(path) || !entry_info(walls.outside_path(path)) || walls.has_placeholder_at(path));
}

}  // namespace

Strings answer(const query::UnseenWalls& failed, const Situation& situation, const Policy& policy) {
  const effects::Analysis analysis = effects::analyze(failed.text, situation, policy.tables);
  Strings notes;
  for (const effects::Invocation& call : analysis.invocations)
    if (call.place == effects::Place::local && is_one_of(call.program, {"sudo", "doas", "su", "pkexec"}))
      add_once(notes, concat('`', call.program, "` cannot work in the sandbox. The person can run `",
                             join(call.written, " "), "` in a terminal of their own, in ", call.folder, '.'));

  const std::string code = situation.withheld.entries.empty() ? "" : code_of(situation.walls, analysis);
  for (const std::string& entry : situation.withheld.entries)
    if (const std::string_view name = variable_name(entry);
        mentions(code, name) && !has(failed.grant.variables, name))
      add_once(notes, concat('$', name,
                             " is withheld from commands. The person can list it under `environment.pass` in "
                             "gatesh's config.yaml; every command, and what it installs, can then read it."));

  for (const effects::Effect& effect : analysis.effects)
    if (effect.kind == effects::Kind::read && effect.place == effects::Place::local &&
        notes.size() < kMostNotes && is_hidden(effect.target, situation.walls, failed.grant))
      add_once(notes, concat(effect.target,
                             " exists, but is hidden from commands. The person can list it under "
                             "`filesystem.read` in gatesh's config.yaml; every command can then read it."));

  notes.resize(std::min(notes.size(), kMostNotes));
  return notes;
}

}  // namespace gatesh::judging
