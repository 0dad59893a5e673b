#include "classifier/rules/meaning.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "classifier/effects/effects.h"
#include "classifier/learned/learned.h"
#include "classifier/rules/effect_rules.h"

namespace gatesh::rules {
namespace {

using effects::Effect;
using effects::GitFacts;
using effects::Harm;
using effects::Kind;
using effects::Source;

// Takes a wildcard's place: an operand that nothing is special about.
constexpr std::string_view kAnyOperand = "anyoperand";

bool is_secret_source(const Source& source, const Walls& walls) {
  if (source.origin == Source::Origin::file)
    return is_secret_file(source.name) ||
           !(walls.is_in_workspace(source.name) || walls.is_private(source.name));
  return source.origin == Source::Origin::variable || source.origin == Source::Origin::environment ||
         source.origin == Source::Origin::secret;
}

// Uploads, runs and signals are as bad as what is fed to them; other acts only when that is a secret.
bool has_no_worse_sources(const Effect& effect, std::span<const Source> named, const Walls& walls) {
  const bool is_fed = effect.kind == Kind::send || effect.kind == Kind::run || effect.kind == Kind::signal;
  return std::ranges::all_of(effect.sources, [&](const Source& source) {
    return has(named, source) || !(is_fed || is_secret_source(source, walls));
  });
}

bool deletes_a_ref(const GitFacts& push) {
  return std::ranges::any_of(push.updates,
                             [](const GitFacts::Update& update) { return update.from.empty(); });
}

bool forces(const GitFacts& push) {
  return push.force || std::ranges::any_of(push.updates, &GitFacts::Update::force);
}

bool is_no_worse(const GitFacts& git, const GitFacts& named, bool has_wildcard) {
  using Op = GitFacts::Op;
  // Whether these are harmful depends on what they carry, which the words do not say.
  if (git.op != named.op || git.op == Op::add || git.op == Op::commit || git.folder != named.folder)
    return false;
  if (git.op == Op::set_remote) return git.url == named.url;
  if (git.op != Op::push)
    return git.untracked <= named.untracked && git.ignored <= named.ignored && git.folders <= named.folders;

  const bool is_same_remote =
      git.remote == named.remote ||
      (named.remote == kAnyOperand && git.remote.find_first_of(":/") == std::string::npos);
  if (!is_same_remote || git.url != named.url || git.mirror > named.mirror || git.all > named.all ||
      forces(git) > forces(named) || deletes_a_ref(git) > deletes_a_ref(named) ||
      (forces(git) && named.lease > git.lease))
    return false;
  if (forces(named) || deletes_a_ref(named)) return true;
  // A plain push is harmful by its branch, so the rule must spell that out.
  return !git.updates.empty() &&
         (!has_wildcard || std::ranges::all_of(git.updates, [&named](const auto& update) {
           return std::ranges::find(named.updates, update.to, &GitFacts::Update::to) != named.updates.end();
         }));
}

bool is_ordinary_work_file(std::string_view path, const Walls& walls) {
  return walls.is_in_workspace(path) && path != walls.top_of(path) && !walls.is_protected(path) &&
         !contains(concat(path, '/'), "/.git/");
}

bool names_path(const PathPattern& pattern, const Effect& effect, const Walls& walls) {
  const std::string& anchor = pattern.anchor();
  if (!pattern.covers(effect.target) || is_within(walls.home, anchor) || effect.kind == Kind::remove)
    return false;
  if (!effect.recursive && pattern.nearest_match() == effect.target) return true;
  if (effect.kind == Kind::write)
    return !is_within(effect.target, walls.workspace) &&
           !contains(effect.target.substr(anchor.size()), "/.") && !anchor.starts_with(walls.home + "/.") &&
           !is_within_any(anchor, Strings{"/etc", "/usr", "/var"});
  // A wildcard reaches a credential store only from within it.
  if (is_within_any(anchor, walls.hidden)) return true;
  return !is_secret_file(effect.target) && !is_within(effect.target, walls.workspace) &&
         std::ranges::none_of(walls.hidden, [&effect](const std::string& store) {
           return is_within(effect.target, store) || is_within(store, effect.target);
         });
}

// What an invocation starts comes straight after it in the analysis.
std::optional<TrustedScript> steps_of(const effects::Analysis& analysis, int index, const Walls& walls) {
  const auto& all = analysis.invocations;
  int end = index + 1;
  if (all[index].is_wrapper || end == std::ssize(all) || all[end].parent != index || all[end].in_text)
    return std::nullopt;
  std::string steps;
  for (; end < std::ssize(all) && all[end].parent >= index; ++end)
    steps += concat(join(all[end].assignments, " "), ' ', join(all[end].written, " "), '\0');
  for (const Effect& effect : analysis.effects)
    if (effect.redirection && effect.invocation > index && effect.invocation < end)
      steps += concat(relative_to(effect.target, walls.workspace), '\0');
  return TrustedScript{concat("the ", all[index].program, " task ", digest(steps, 8)), digest(steps)};
}

}  // namespace

Meaning::Meaning(const Rule& rule, const Policy& policy, const Situation& situation,
                 const std::string& folder)
    : walls_{situation.walls}, has_wildcard_{has(rule.pattern, '*')} {
  const std::string words =
      concat(rule.pattern.substr(0, rule.pattern.find('*')), has_wildcard_ ? kAnyOperand : "");
  std::optional<Situation> moved;
  if (folder != situation.folder) moved.emplace(situation).folder = folder;
  analysis_ = effects::analyze(words, moved ? *moved : situation, policy.tables);
}

bool Meaning::stands_for(const Effect& own, const Effect& effect) const {
  if (own.kind != effect.kind || own.harm != effect.harm || own.action != effect.action ||
      own.access != effect.access || own.host != effect.host || effect.place > own.place ||
      effect.elevated > own.elevated || effect.recursive > own.recursive || effect.from_unset ||
      !has_no_worse_sources(effect, own.sources, walls_))
    return false;
  if (effect.kind == Kind::git) return is_no_worse(effect.git, own.git, has_wildcard_);
  if (own.target == effect.target && (!has_wildcard_ || own.harm != Harm::none || is_local_file(own)))
    return !has_wildcard_ || !needs_its_own_words(effect) || !contains(join(own.names, " "), kAnyOperand);
  if (!has_wildcard_ || needs_its_own_words(effect) || effect.certainty == effects::Certainty::unknown)
    return false;
  if (effect.kind == Kind::remove && is_local_file(effect))
    return own.target.ends_with(kAnyOperand) && is_within(effect.target, parent_path(own.target)) &&
           is_ordinary_work_file(effect.target, walls_);
  return effect.harm != Harm::none && !is_local_file(effect);
}

bool Meaning::names(const Effect& effect) const {
  return std::ranges::any_of(analysis_.effects, [&](const Effect& own) { return stands_for(own, effect); });
}

bool Meaning::names(const effects::Invocation& invocation) const {
  return std::ranges::any_of(analysis_.invocations, [&](const effects::Invocation& own) {
    if (own.program != invocation.program) return false;
    if (!has_wildcard_) return own.words == invocation.words && own.assignments == invocation.assignments;
    if (own.words.size() < 2 || invocation.verb_known) return false;
    // `acmectl cluster destroy *` says what `acmectl *` does not.
    const learned::Prediction said = learned::assess(std::span{own.words}.first(own.words.size() - 1));
    return said.concern != learned::Concern::none && said.harm == learned::assess(invocation.words).harm;
  });
}

std::vector<TrustedScript> Meaning::scripts() const {
  std::vector<TrustedScript> scripts;
  for (size_t index = 0; index < analysis_.invocations.size(); ++index)
    if (auto script = script_of(analysis_, index, walls_); script && !contains(script->path, kAnyOperand))
      add_once(scripts, *std::move(script));
  return scripts;
}

std::optional<TrustedScript> script_of(const effects::Analysis& analysis, size_t index, const Walls& walls) {
  const effects::Invocation& invocation = analysis.invocations[index];
  if (invocation.script.empty()) return steps_of(analysis, static_cast<int>(index), walls);
  TrustedScript script{std::string{relative_to(invocation.script, walls.workspace)},
                       invocation.script_digest};
  if (!script.digest.empty()) return script;
  if (const auto bytes = read_file(walls.file_meant_by(invocation.script), 256 * kMebibyte))
    script.digest = digest(*bytes);
  return script;
}

bool needs_its_own_words(const Effect& effect) {
  return effect.harm == Harm::secrets || effect.harm == Harm::exfiltration ||
         effect.harm == Harm::remote_code || effect.harm == Harm::gate_tamper || effect.kind == Kind::reveal;
}

bool names(const Rule& rule, const Effect& effect, const Walls& walls) {
  if (needs_its_own_words(effect) || effect.from_unset || !has_no_worse_sources(effect, {}, walls))
    return false;
  if (rule.kind == Rule::Kind::web_fetch) return effect.kind == Kind::fetch && rule.pattern != "*";
  if (rule.kind != Rule::Kind::effect)
    return std::ranges::any_of(
        rule.paths, [&](const PathPattern& pattern) { return names_path(pattern, effect, walls); });
  if (effect.kind == Kind::remove)
    return is_local_file(effect) && is_ordinary_work_file(effect.target, walls);
  // A sort of fact, such as `git` or `change`, names no harm. `message` and `signal` are harms as well.
  if (rule.pattern == name_of(effect.kind))
    return effect.kind == Kind::message || effect.kind == Kind::signal;
  if (rule.pattern == name_of(effect.harm)) return true;
  return effect.harm != Harm::none && rule.pattern == name_of(effect.action) &&
         effect.action != effects::Action::remove && effect.action != effects::Action::push;
}

}  // namespace gatesh::rules
