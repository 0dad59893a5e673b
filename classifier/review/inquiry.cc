#include "classifier/review/inquiry.h"

#include <algorithm>

#include "base/files.h"
#include "base/grant.h"
#include "base/paths.h"

namespace gatesh::review {

std::span<const Effect> Inquiry::before(const Effect& effect) const {
  return {analysis_.effects.data(), &effect};
}

std::span<const Effect* const> Inquiry::before(const Effect& effect, Kind kind) const {
  if (by_kind_.empty())
    for (const Effect& each : analysis_.effects) by_kind_[each.kind].push_back(&each);
  const std::vector<const Effect*>& all = by_kind_[kind];
  return {all.begin(), std::ranges::lower_bound(all, &effect)};
}

std::span<const Effect* const> Inquiry::moves_before(const Effect& effect) const {
  if (!moves_) {
    moves_.emplace();
    for (const Effect& each : analysis_.effects)
      if (each.kind == Kind::remove && each.access == Access::move) moves_->push_back(&each);
  }
  return {moves_->begin(), std::ranges::lower_bound(*moves_, &effect)};
}

std::span<const Effect> Inquiry::after(const Effect& effect) const {
  return std::span{analysis_.effects}.subspan(before(effect).size() + 1);
}

std::span<const Invocation> Inquiry::calls_before(const Effect& effect) const {
  return std::span{analysis_.invocations}.first(std::max(effect.invocation, 0));
}

const Invocation& Inquiry::call_of(const Effect& effect) const {
  static const Invocation none;
  return effect.invocation < 0 ? none : analysis_.invocations[effect.invocation];
}

bool Inquiry::call_has_word(const Effect& effect, std::initializer_list<std::string_view> words) const {
  const Strings& all = call_of(effect).words;
  const auto [entry, is_new] = sorted_words_.try_emplace(effect.invocation, all.begin(), all.end());
  std::vector<std::string_view>& sorted = entry->second;
  if (is_new) std::ranges::sort(sorted);
  return std::ranges::any_of(
      words, [&sorted](std::string_view word) { return std::ranges::binary_search(sorted, word); });
}

bool Inquiry::descends_from(int invocation, int ancestor) const {
  while (invocation > ancestor) invocation = analysis_.invocations[invocation].parent;
  return invocation == ancestor;
}

evidence::Repository* Inquiry::repository_of(const Effect& effect) {
  // Where the folder is known only at run time, the current one is the likeliest.
  const std::string& folder = effect.git.folder.empty() ? situation_.folder : effect.git.folder;
  if (call_of(effect).place != Place::local) return nullptr;
  return repositories_.containing(
      walls().is_private(folder) && zone_of(folder) == Zone::scratch ? walls().outside_path(folder) : folder);
}

// A worktree in /tmp has files of its own, but its branches, stashes and settings are the real repository's.
bool Inquiry::is_in_throwaway_repository(const Effect& effect) {
  if (effect.git.folder.empty() || zone_of(effect.git.folder) != Zone::scratch) return false;
  if (effect.git.op == GitOp::discard || effect.git.op == GitOp::clean) return true;
  const evidence::Repository* repository = repository_of(effect);
  return !repository || zone_of(repository->folders().common) != Zone::workspace;
}

std::string Inquiry::show(const Strings& paths) const {
  Strings names;
  for (const std::string& path : paths) names.push_back(show(path));
  return first_few(names);
}

bool is_local_file(const Effect& effect) {
  return (effect.kind == Kind::read || changes_file(effect)) && effect.place == Place::local &&
         effect.certainty != Certainty::unknown && effect.target.starts_with('/');
}

bool changes_repository(const Effect& effect) {
  return effect.git.op != GitOp::none && effect.git.op != GitOp::fetch && effect.git.op != GitOp::push;
}

bool is_only_in_sandbox(const std::string& path, const Walls& walls) {
  // The sandbox has start-up files of its own, but whoever names one means the person's.
  return walls.is_private(path) && !entry_info(path) && entry_info(walls.outside_path(path)) &&
         !walls.has_placeholder_at(path) && !zones::is_startup_path(path, walls);
}

std::string new_neighbour_of(const Effect& effect, const Inquiry& inquiry) {
  // A client's own tool has no sandbox to keep it from what has appeared there meanwhile.
  if (!changes_file(effect) || !is_local_file(effect) || effect.from_unset || effect.elevated ||
      inquiry.command().empty() || inquiry.zone_of(effect.target) <= Zone::scratch)
    return {};
  std::string top = zones::new_neighbour_for(effect.target, inquiry.situation());
  const auto makes_it = [&](const Effect* one) {
    const Invocation& call = inquiry.call_of(*one);
    // zip and rsync make what they would otherwise change. A filter cannot.
    const bool needs_it = one->access == Access::edit && !contains(top, kGap) &&
                          is_one_of(call.program, {"sed", "perl", "ruby", "awk", "gawk"});
    return one->kind == Kind::write && one->access != Access::attributes && is_within(one->target, top) &&
           !needs_it;
  };
  // `rsync --delete` removes before it writes.
  const std::span<const Effect> later = inquiry.after(effect);
  if (!later.empty() && later[0].invocation == effect.invocation && !top.empty() && makes_it(later.data()))
    return top;
  return !top.empty() &&
                 (makes_it(&effect) || std::ranges::any_of(inquiry.before(effect, Kind::write), makes_it))
             ? top
             : "";
}

bool may_write_mask(const Effect& effect, const Inquiry& inquiry) {
  return effect.kind == Kind::write && is_local_file(effect) && effect.access != Access::attributes &&
         (effect.detail == kMaskedSecret || inquiry.spells_mask());
}

bool is_elevation(const Effect& effect, const Inquiry& inquiry) {
  return effect.kind == Kind::privilege &&
         is_one_of(inquiry.call_of(effect).program, {"sudo", "doas", "su", "pkexec"});
}

bool is_copy(const Effect& effect, const Inquiry& inquiry) {
  return has_source(effect, Source::Origin::file) &&
         is_one_of(inquiry.call_of(effect).program, {"cp", "mv", "cat"});
}

bool has_source(const Effect& effect, Source::Origin origin) {
  return std::ranges::any_of(effect.sources,
                             [origin](const Source& source) { return source.origin == origin; });
}

bool is_git(const Invocation& call, std::initializer_list<std::string_view> verbs) {
  return call.program == "git" && call.normal.size() > 1 && is_one_of(call.normal[1], verbs) && !call.dry_run;
}

bool has_word(const Invocation& call, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(call.words, [words](const std::string& word) { return is_one_of(word, words); });
}

Strings git_operands(const Invocation& call) {
  Strings operands;
  for (size_t at = 2; at < call.normal.size(); ++at)
    if (!call.normal[at].starts_with('-')) operands.push_back(call.normal[at]);
  return operands;
}

std::string counted(size_t count, std::string_view one, std::string_view many) {
  return concat(count, ' ', count == 1 ? one : many);
}

}  // namespace gatesh::review
