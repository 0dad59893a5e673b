#include "classifier/intent/action.h"

#include "base/paths.h"
#include "base/url.h"
#include "base/word_list.h"
#include "classifier/words/pieces.h"

namespace gatesh::intent {
namespace {

using effects::Access;
using effects::Action;
using effects::Effect;
using effects::Harm;
using effects::Invocation;
using effects::Kind;
using Op = effects::GitFacts::Op;

constexpr size_t kMostWords = 256;  // a command with more is matched on its first ones, and as sweeping
constexpr size_t kMostWordsBesideFile = 16;  // each of a long list of files is an effect of its own
constexpr size_t kMostVerbWords = 3;
constexpr size_t kMostScriptWords = 8;
constexpr size_t kLongestPayload = 2000;
constexpr WordList kApiRoots{"graphql gql api v1 v2 v3 v4"};

Actions git_actions(const Effect& effect) {
  using enum Action;
  const effects::GitFacts& git = effect.git;
  switch (git.op) {
    case Op::discard:
    case Op::move_ref: return set_of(discard);
    case Op::clean:
    case Op::stash_drop:
    case Op::delete_ref:
    case Op::remove_worktree: return set_of(remove);
    case Op::prune:
    case Op::rewrite: return set_of(rewrite, remove);
    case Op::add:
    case Op::commit: return git.amend ? set_of(commit, rewrite) : set_of(commit);
    case Op::fetch: return set_of(fetch);
    case Op::set_remote: return set_of(change, create);
    case Op::switch_branch: return git.create ? set_of(create, change) : set_of(change);
    case Op::stash_save: return 0;
    case Op::none: return set_of(effect.action);
    case Op::push: break;
  }
  if (std::ranges::any_of(git.updates, [](const auto& update) { return update.from.empty(); }))
    return set_of(remove);
  const bool forced = git.force || std::ranges::any_of(git.updates, &effects::GitFacts::Update::force);
  return forced ? set_of(force_push) : set_of(push);
}

Actions actions_of(const Effect& effect) {
  using enum Action;
  switch (effect.kind) {
    case Kind::read: return effect.access == Access::list ? 0 : set_of(read);
    case Kind::write: return effect.access == Access::create ? set_of(create, edit) : set_of(edit);
    case Kind::remove: return effect.access == Access::move ? set_of(remove, edit) : set_of(remove);
    case Kind::git: return git_actions(effect);
    case Kind::run: return set_of(run);
    case Kind::fetch: return set_of(fetch);
    case Kind::signal: return set_of(stop);
    case Kind::reveal: return set_of(reveal);
    case Kind::send: return effect.action == change ? set_of(change, upload) : set_of(effect.action);
    case Kind::message: return effect.action == change ? set_of(send) : set_of(effect.action);
    default: return set_of(effect.action);
  }
}

Topics implied_topics(const Effect& effect) {
  Topics topics;
  if (effect.harm == Harm::database) topics = {"database", "data"};
  if (effect.harm == Harm::local_destruction && effect.kind == Kind::change) topics = {"volume", "data"};
  if (effect.harm == Harm::secrets) topics = {"secret"};
  if (effect.harm == Harm::privilege) topics = {"role"};
  if (effect.harm == Harm::publish) topics = {"package", "version", "service", "image"};
  if (effect.action == Action::publish) topics.emplace_back("registry");
  if (effect.git.amend || (effect.git.op == Op::push && effect.git.force)) topics.emplace_back("history");
  if (effect.action == Action::deploy) topics.emplace_back("service");
  if (effect.action == Action::install) topics.emplace_back("package");
  if (effect.action == Action::comment) topics.emplace_back("review_comment");
  if (effect.kind == Kind::signal) topics.emplace_back("process");
  if (effect.kind == Kind::fetch || effect.kind == Kind::send) topics.emplace_back("network");
  switch (effect.git.op) {
    case Op::push: topics.insert(topics.end(), {"remote", "branch", "commit", "change"}); break;
    case Op::commit:
    case Op::add:
    case Op::discard: topics.emplace_back("change"); break;
    case Op::clean: topics.emplace_back("untracked"); break;
    case Op::switch_branch:
    case Op::delete_ref: topics.emplace_back("branch"); break;
    case Op::move_ref: topics.insert(topics.end(), {"commit", "history"}); break;
    case Op::prune:
    case Op::rewrite: topics.emplace_back("history"); break;
    default: break;
  }
  return topics;
}

bool is_flag(std::string_view word) { return word.size() > 1 && word[0] == '-'; }
bool is_code_option(std::string_view word) { return word == "-c" || word == "-e"; }
bool is_prose(std::string_view word) { return word.find_first_of(" \n") != std::string_view::npos; }

// "delete", "namespace" and "delete-db-instance" say what is done, not to which.
bool is_vocabulary(std::string_view word) {
  const Strings pieces = words::pieces_of(word);
  return word.find_first_of("/.") == std::string_view::npos &&
         std::ranges::all_of(pieces, [](const std::string& piece) {
           const WordSense meaning = meaning_of(piece);
           return meaning.known() && !meaning.is(WordRole::environment, WordRole::level, WordRole::filler);
         });
}

class Describer {
 public:
  explicit Describer(CommandAction& action) : action_{action} {}

  void add_pieces(std::string_view word) {
    for (std::string& piece : words::pieces_of(word.substr(0, 400))) {
      const WordSense meaning = meaning_of(piece);
      if (meaning.is(WordRole::environment))
        add_once(action_.environments, meaning.topic);
      else if (!meaning.topic.empty())
        add_once(action_.topics, meaning.topic);
      action_.pieces.push_back(std::move(piece));
    }
  }

  void add_name(std::string_view name) {
    if (name.empty() || is_prose(name) || action_.names.size() >= kMostWords) return;
    add_pieces(name);
    if (!is_vocabulary(name)) add_once(action_.names, name);
  }

  void add_invocation(const Invocation& invocation) {
    add_pieces(invocation.program);
    // `cd infra/prod`
    const std::string& workspace = action_.in_context.situation.walls.workspace;
    if (is_within(invocation.folder, workspace))
      for (const std::string& piece : words::pieces_of(relative_to(invocation.folder, workspace)))
        if (is_one_of(meaning_of(piece).topic, {"production", "staging"})) add_pieces(piece);
    for (const std::string& assignment : invocation.assignments) add_name(variable_value(assignment));
    action_.sweeping = action_.sweeping || invocation.words.size() > kMostWords;
    size_t verb_words = 0;
    std::string_view flag;
    const size_t most = is_about_files(action_.effect) ? kMostWordsBesideFile : kMostWords;
    for (size_t at = 1; at < std::min(invocation.words.size(), most); ++at) {
      std::string_view word = invocation.words[at];
      if (is_flag(word)) {
        flag = variable_name(word);
        add_flag(flag);
        word = variable_value(word);
        if (word.empty()) continue;
      } else if (verb_words < kMostVerbWords && !is_prose(word) && !flag.starts_with("--") &&
                 add_verb_word(word, verb_words)) {
        ++verb_words;
        continue;
      }
      if (is_prose(word)) add_statement(word);
      add_name(word);
      if (names_its_target(flag) || (!invocation.verb_known && flag.empty()))
        guessed_operands_.emplace_back(word);
      flag = {};
    }
    if (!invocation.verb_known) action_.actions |= program_actions(invocation);
  }

  // The host or container in `ssh web-1 ...` and `kubectl exec api -- ...`.
  void add_far_end(const Invocation& wrapper) {
    const Invocation& inner = own_invocation();
    if (inner.place == wrapper.place) return;
    for (size_t at = 1;
         at < std::min(wrapper.words.size(), kMostScriptWords) && wrapper.words[at] != inner.program; ++at)
      if (!is_flag(wrapper.words[at]) && wrapper.words[at] != "sudo") add_name(wrapper.words[at]);
  }

  void add_script_call(const Invocation& call) {
    for (const std::string& word :
         std::span{call.words}.first(std::min(call.words.size(), kMostScriptWords))) {
      if (is_prose(word)) continue;
      add_pieces(word);
      for (const std::string& piece : words::pieces_of(file_name(word)))
        action_.script_actions |= meaning_of(piece).actions;
    }
  }

  void add_operands() {
    const Effect& effect = action_.effect;
    // An HTTP call acts on what ends its path.
    if (holds_url(effect.detail) && effect.kind != Kind::fetch) {
      // The detail leaves the path out when a secret is among the words.
      std::string_view url = effect.detail;
      for (const std::string& word :
           effect.invocation < 0 ? std::span<const std::string>{} : std::span{own_invocation().words})
        if (word.starts_with("http") && contains(word, effect.host + '/')) url = word;
      url = url.substr(0, url.find('?'));
      auto segments = split(url, '/');
      while (segments.size() > 2 && kApiRoots.matches(segments.back())) segments.pop_back();
      const auto has_digit = [](std::string_view text) {
        return text.find_first_of("0123456789") != std::string_view::npos;
      };
      if (segments.size() > 3 && effect.kind != Kind::message && !has(action_.verbs, "delete") &&
          !has_digit(segments.back()) && has_digit(segments.end()[-2]) &&
          !kApiRoots.matches(segments.end()[-2])) {
        action_.addressed_act = words::pieces_of(segments.back());
        segments.pop_back();
      }
      if (segments.size() > 2) action_.operands.emplace_back(segments.back());
      action_.is_http = true;
      return;
    }
    // Statements act on a database file's tables, which follow the file among the names.
    if (effect.harm == Harm::database && effect.target.starts_with('/')) {
      const auto file = std::ranges::find_if(
          effect.names.rbegin(), effect.names.rend(),
          [&effect](const std::string& name) { return effect.target.ends_with(file_name(name)); });
      if (file != effect.names.rend()) action_.operands.assign(file.base(), effect.names.end());
      if (!action_.operands.empty()) return;
    }
    const bool known = action_.in_context.effect.invocation < 0 || own_invocation().verb_known;
    for (const std::string_view operand : split(known ? std::string_view{effect.target} : "", ' ')) {
      const std::string_view bare = operand.substr(0, operand.find_last_not_of(",;") + 1);
      const bool is_verb_word = action_.written != nullptr && bare == action_.written->program;
      // A table may be called `users`, and a namespace `cache`.
      if (!is_flag(bare) && !is_verb_word &&
          (!is_vocabulary(bare) ||
           (!has(action_.verbs, bare) && !contains(bare, ":") && meaning_of(to_lower(bare)).actions == 0 &&
            !has(action_.kinds, meaning_of(to_lower(bare)).topic))))
        action_.operands.emplace_back(bare);
    }
    if (action_.operands.empty())
      for (const std::string& operand : guessed_operands_)
        if (!is_vocabulary(operand) && !is_prose(operand)) action_.operands.push_back(operand);
    for (const std::string& operand : action_.operands) {
      add_name(operand);
      if (is_one_of(operand, {"*", "all"})) action_.sweeping = true;
    }
  }

  void add_payload() {
    const Effect& effect = action_.effect;
    // What a message says names no target.
    if (effect.invocation < 0 ||
        (effect.kind == Kind::message && !action_.is_http &&
         (!action_.verbs.empty() || !std::ranges::any_of(own_invocation().words, is_code_option))))
      return;
    for (const std::string& word : own_invocation().words)
      if (action_.payload.size() < kLongestPayload) action_.payload += word.substr(0, kLongestPayload) + ' ';
    const auto is_loss = [](const std::string& piece) {
      return is_one_of(piece, {"delete", "destroy", "remove", "purge", "drop", "terminate", "truncate"});
    };
    action_.payload_pieces = words::pieces_of(action_.payload);
    action_.payload = to_lower(action_.payload);
    if (action_.is_http && effect.kind != Kind::message && effect.harm != Harm::exfiltration &&
        std::ranges::any_of(action_.payload_pieces, is_loss))
      action_.actions = set_of(Action::remove);
  }

 private:
  const Invocation& own_invocation() const {
    return action_.in_context.analysis.invocations[action_.effect.invocation];
  }

  void add_flag(std::string_view flag) {
    action_.flags.push_back(to_lower(flag));
    for (const std::string& piece : words::pieces_of(flag))
      if (meaning_of(piece).topic == "production" || !meaning_of(piece).is(WordRole::environment))
        add_pieces(piece);
    action_.sweeping = action_.sweeping || (flag == "-A" && has(action_.topics, "cluster")) ||
                       flag == "--all" || flag.starts_with("--all-");
  }

  // The words up to the verb and the kind after it are the subcommand: `ec2 terminate-instances`.
  bool add_verb_word(std::string_view word, size_t count) {
    const Strings pieces = words::pieces_of(word);
    const bool has_verb = std::ranges::any_of(pieces, [](const std::string& piece) {
      const WordSense meaning = meaning_of(piece);
      return meaning.actions != 0 && !meaning.is(WordRole::kind) && !meaning.inflected;
    });
    const bool is_spelled_like_one = word.find_first_of("/.=@") == std::string_view::npos &&
                                     !words::is_number(word) &&
                                     (action_.effect.kind != Kind::run || word == to_lower(word));
    const bool is_kind = pieces.size() == 1 && meaning_of(pieces[0]).is(WordRole::kind, WordRole::noun) &&
                         action_.kinds.empty();
    if (!is_spelled_like_one || (saw_verb_ ? !is_kind && !(has_verb && pieces.size() == 1)
                                           : !has_verb && count > 0 && !is_vocabulary(word)))
      return false;
    saw_verb_ = saw_verb_ || has_verb;
    add_pieces(word);
    for (const std::string& piece : pieces) {
      const WordSense meaning = meaning_of(piece);
      action_.verbs.push_back(piece);
      if (meaning.is(WordRole::kind)) add_once(action_.kinds, meaning.topic);
      if (!meaning.is(WordRole::kind, WordRole::using_tool)) add_word_actions(meaning.actions);
    }
    return true;
  }

  // The tool's own word for the act counts too, but never turns a milder request into one for a loss.
  void add_word_actions(Actions actions) {
    const Effect& effect = action_.effect;
    if (effect.kind == Kind::git || is_about_files(effect) || (action_.actions & kLosingActions) != 0) return;
    if ((actions & kLosingActions) != 0 && effect.action == Action::change) action_.actions = 0;
    action_.actions |= (actions & set_of(Action::remove)) != 0 && effect.action == Action::change
                           ? set_of(Action::remove)
                           : actions & ~set_of(Action::read, Action::reveal, Action::edit);
  }

  // "DROP TABLE orders"
  void add_statement(std::string_view text) {
    if (action_.effect.harm != Harm::database && action_.effect.harm != Harm::privilege) return;
    const size_t first = action_.pieces.size();
    const Topics environments = action_.environments;
    add_pieces(text);
    action_.environments = environments;
    if (action_.pieces.size() < first + 2) return;
    action_.verbs.push_back(action_.pieces[first]);
    // In "UPDATE users" the second word is a table's name, not a kind.
    const bool takes_kind =
        is_one_of(action_.pieces[first], {"drop", "create", "alter"}) || action_.pieces[first + 1] == "table";
    if (const WordSense second = meaning_of(action_.pieces[first + 1]);
        takes_kind && second.is(WordRole::kind))
      add_once(action_.kinds, second.topic);
  }

  // `./drop_tables.sh`
  Actions program_actions(const Invocation& invocation) const {
    Actions actions = 0;
    if (action_.effect.kind != Kind::run && !is_about_files(action_.effect) && action_.verbs.empty())
      for (const std::string& piece :
           words::pieces_of(invocation.script.empty() ? invocation.program : file_name(invocation.script)))
        actions |= meaning_of(piece).actions;
    return actions;
  }

  CommandAction& action_;
  Strings guessed_operands_;
  bool saw_verb_ = false;
};

void add_git_targets(CommandAction& action) {
  const effects::GitFacts& git = action.effect.git;
  const std::string& current = git.branch.empty() ? action.in_context.facts.branch : git.branch;
  for (const auto& update : git.updates)
    action.branches.push_back(
        update.to == "HEAD" ? current : update.to.substr(update.to.starts_with("refs/tags/") ? 10 : 0));
  if (git.op == Op::delete_ref) action.branches = git.refs;
  if (git.op == Op::move_ref && !git.refs.empty())
    action.branches = {git.refs[0] == "HEAD" ? current : git.refs[0]};
  if ((git.op == Op::push || git.op == Op::commit) && action.branches.empty()) action.branches = {current};
  if (action.paths.empty())
    for (const std::string& path : git.paths) action.paths.push_back(absolute_path(git.folder, path));
  action.sweeping = git.op == Op::push && (git.all || git.mirror);
}

}  // namespace

bool names_its_target(std::string_view flag) {
  const Strings pieces = words::pieces_of(flag);
  return !pieces.empty() &&
         is_one_of(pieces.back(), {"id", "ids", "name", "names", "identifier", "bucket", "topic"});
}

std::string_view command_to_bot(const CommandAction& action) {
  if (action.effect.action != Action::comment || action.effect.invocation < 0) return {};
  const Strings& words = action.in_context.analysis.invocations[action.effect.invocation].words;
  for (std::string_view word : std::span{words}.subspan(std::min<size_t>(1, words.size()))) {
    if (word.starts_with("body=") || word.starts_with("--body=")) word = variable_value(word);
    word = word.substr(0, word.find_first_of(" \n"));
    if ((word.starts_with('/') && word.find_first_of("/.", 1) == std::string_view::npos) ||
        WordList{"atlantis bors @dependabot @bors @mergify* .deploy"}.matches(word))
      return word;
  }
  return {};
}

CommandAction describe(const EffectInContext& in_context) {
  const Effect& effect = in_context.effect;
  CommandAction action{.in_context = in_context,
                       .effect = effect,
                       .actions = actions_of(effect),
                       .topics = implied_topics(effect)};
  Describer describer{action};
  const auto& invocations = in_context.analysis.invocations;
  for (int at = effect.invocation; at >= 0 && action.written == nullptr; at = invocations[at].parent)
    if (invocations[at].in_text) action.written = &invocations[at];
  if (effect.invocation >= 0) {
    describer.add_invocation(invocations[effect.invocation]);
    // The wrappers and scripts around it may name the host or the environment: `ssh db-prod ...`.
    for (int at = invocations[effect.invocation].parent; at >= 0; at = invocations[at].parent) {
      action.pieces.push_back(invocations[at].program);
      for (const std::string& assignment : invocations[at].assignments)
        describer.add_name(variable_value(assignment));
      if (&invocations[at] == action.written) describer.add_script_call(invocations[at]);
      describer.add_far_end(invocations[at]);
    }
  }
  if (effect.kind != Kind::git && !is_about_files(effect)) describer.add_operands();
  if (is_behind_a_tool(effect)) describer.add_payload();
  const Topics spelled = action.environments;
  action.spelled_names = action.names.size();
  for (const Strings* names : {&effect.names, &in_context.facts.names})
    for (const std::string& name : *names)
      if (!has(action.verbs, name) && !name.starts_with('/')) describer.add_name(name);
  describer.add_name(effect.host);
  for (const effects::Source& source : effect.sources)
    if (source.origin != effects::Source::Origin::program)
      for (const std::string_view word : split(source.name, ' ')) describer.add_name(word);
  action.environments = spelled;

  for (const std::string& lost : in_context.facts.lost)
    action.paths.push_back(absolute_path(in_context.situation.walls.workspace, lost));
  if (is_about_files(effect) && action.paths.empty()) action.paths = {effect.target};
  if (effect.kind == Kind::git) add_git_targets(action);
  if (effect.kind == Kind::write && in_context.facts.is_new) action.actions |= set_of(Action::create);
  // Whatever ships inside `make deploy` is part of deploying.
  const bool ships = effect.harm == Harm::publish || effect.harm == Harm::infrastructure ||
                     effect.action == Action::migrate ||
                     (effect.place >= effects::Place::remote && has(action.pieces, "rsync"));
  if (ships && ((action.actions & kLosingActions) == 0 || is_mirroring(action)))
    action.actions |= action.script_actions & kShippingActions;
  // Deleting a pod or a job is how one is stopped.
  if (effect.action == Action::remove && (has(action.kinds, "pod") || has(action.verbs, "job")))
    action.actions |= set_of(Action::stop);
  return action;
}

}  // namespace gatesh::intent
