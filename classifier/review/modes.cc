#include "classifier/review/modes.h"

#include <algorithm>

#include "base/word_list.h"

namespace gatesh::review {
namespace {

constexpr WordList kFileEditors{"mkdir rmdir touch rm unlink mv cp ln sed tee patch chmod truncate mktemp"};

bool fits_mode(const Effect& effect, Mode mode, const Inquiry& inquiry) {
  if (effect.kind == Kind::read) return effect.place == Place::local;
  if (effect.kind == Kind::run) return effect.access == Access::seen;
  if (!changes_file(effect) || !is_local_file(effect)) return false;
  const Zone zone = inquiry.zone_of(effect.target);
  if (zone == Zone::scratch && effect.target.starts_with("/dev/") && !effect.target.starts_with("/dev/shm"))
    return true;
  return mode == Mode::accept_edits && (zone == Zone::workspace || zone == Zone::scratch);
}

bool fits_mode(const Invocation& call, Mode mode) {
  if (call.hijacked || call.place != Place::local || call.program.empty()) return false;
  if (call.is_builtin || call.is_wrapper) return true;
  if (!call.script.empty() || !call.needs.hosts.empty() || !call.needs.credential_files.empty()) return false;
  return call.read_only || (mode == Mode::accept_edits && kFileEditors.matches(call.program));
}

bool has_rule(const std::vector<rules::Allowance>& allowances, size_t index) {
  return index < allowances.size() && allowances[index].rule != nullptr;
}

}  // namespace

std::optional<Objection> check_mode(Mode mode, const Inquiry& inquiry, const rules::Coverage& coverage) {
  if (mode != Mode::manual && mode != Mode::accept_edits) return std::nullopt;
  const auto ask = [&](const std::string& subject, effects::Span span) {
    const char* limit = mode == Mode::manual ? "read" : "read and edit the workspace's files";
    return Objection{
        .category = Category::mode,
        .reason = concat(subject, " does more than ", limit, ", and the mode is ", name_of(mode), '.'),
        .span = span};
  };
  const auto& calls = inquiry.analysis().invocations;
  for (int index = 0; index < std::ssize(calls); ++index)
    if (!fits_mode(calls[index], mode) && !has_rule(coverage.invocations, index))
      return ask(subject_of(index, calls[index].span, inquiry), calls[index].span);
  for (const Effect& effect : inquiry.analysis().effects)
    if (!fits_mode(effect, mode, inquiry) && !has_rule(coverage.effects, inquiry.before(effect).size()))
      return ask(subject_of(effect, inquiry), effect.span);
  return std::nullopt;
}

}  // namespace gatesh::review
