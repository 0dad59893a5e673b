// Lists more rather than less: a stake too many costs a refusal, and one too few lets a change through
// unseen.
#include <algorithm>
#include <set>

#include "base/files.h"
#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "base/word_list.h"
#include "classifier/effects/disk.h"
#include "classifier/effects/effects.h"
#include "classifier/effects/outward.h"
#include "classifier/judge/answer.h"
#include "classifier/review/push.h"
#include "classifier/review/saved_work.h"

namespace gatesh::judging {
namespace {

using effects::Access;
using effects::Effect;
using evidence::GitQuery;
using evidence::Repository;
using review::GitOp;

constexpr size_t kMostStakes = 2000;
constexpr size_t kMostDetails = 40;
constexpr size_t kLongestMessage = 16 << 10;
// Past this, a file is known by its size and times.
constexpr size_t kMostBytesRead = 32 * kMebibyte;
constexpr WordList kNeverShipped{".git node_modules .venv __pycache__ .*_cache .terraform"};

enum class Fate { sent, destroyed };

class StakeFinder {
 public:
  StakeFinder(std::string_view text, const Situation& situation, const Policy& policy)
      : analysis_{effects::analyze(text, situation, policy.tables)}, inquiry_{text, analysis_, situation} {}

  Stakes find() && {
    stakes_.failure = analysis_.limit_passed;
    for (const Effect& effect : analysis_.effects)
      if (const Status done = look_at(effect); !done) stakes_.failure = done.error().cause;
    if (!overflow_.empty()) stakes_.list.push_back({is_overflow_sent_, "further files", overflow_});
    return std::move(stakes_);
  }

 private:
  Status look_at(const Effect& effect) {
    if (effect.access == Access::opaque || effect.access == Access::unseen)
      add_once(stakes_.blind_spots, "it runs code that gatesh has not read, which may send or destroy more.");
    if (effect.git.op == GitOp::push) return add_push(effect);
    if (const std::string_view kind = outward_kind(effect); !kind.empty()) return add_outward(effect, kind);
    if (effect.git.op != GitOp::none) return add_git_loss(effect);
    if (effect.place != effects::Place::local) return {};
    if (effect.kind == effects::Kind::change && effect.harm != effects::Harm::none) {
      add_once(stakes_.blind_spots, "what a service or a database holds may have changed since the block.");
      return add_named_files(Fate::destroyed, effect);
    }
    const bool destroys = effect.kind == effects::Kind::remove ? effect.access != Access::move
                                                               : effect.access == Access::replace;
    if (!destroys || effect.own) return {};
    if (effect.certainty != effects::Certainty::exact) TRY(add_inputs(Fate::destroyed, effect));
    if (effect.certainty == effects::Certainty::unknown ||
        inquiry_.zone_of(effect.target) == zones::Zone::scratch)
      return {};
    return add_losses(effect.target);
  }

  void add(Fate fate, Stake stake) {
    stake.is_sent = fate == Fate::sent;
    if (!names_.emplace(fate, stake.name).second) return;
    if (stakes_.list.size() < kMostStakes) return stakes_.list.push_back(std::move(stake));
    overflow_ = digest(concat(overflow_, stake.name, '\0', stake.digest));
    is_overflow_sent_ |= stake.is_sent;
  }

  // With all that is under it. Follows no symlink.
  Status add_path(Fate fate, const std::string& path, bool is_message = false, bool is_project = false) {
    TRY(inquiry_.repositories().looking().check_time());
    const std::string source = inquiry_.walls().file_meant_by(path);
    const auto info = entry_info(source);
    if (!info || names_.contains({fate, inquiry_.show(path)})) return {};
    if (S_ISDIR(info->st_mode)) {
      TRY_ASSIGN(Strings names, list_folder(source));
      std::ranges::sort(names);
      for (const std::string& name : names)
        if (!is_project || !kNeverShipped.matches(name))
          TRY(add_path(fate, join_path(path, name), false, is_project));
      return {};
    }
    if (!S_ISREG(info->st_mode) && !S_ISLNK(info->st_mode)) return {};
    Stake stake{.name = inquiry_.show(path), .changed = milliseconds_of(info->st_ctim)};
    const auto bytes =
        S_ISLNK(info->st_mode) ? read_link(source).value_or("") : read_file(source, bytes_left_);
    stake.digest = digest(
        bytes ? *bytes : concat(info->st_size, ' ', info->st_ctim.tv_sec, ' ', info->st_ctim.tv_nsec), 32);
    if (bytes) bytes_left_ -= std::min(bytes->size(), bytes_left_);
    if (is_message && bytes && bytes->size() <= kLongestMessage && !has(*bytes, '\0') &&
        !is_secret_file(path)) {
      const std::string masked = mask_secrets(*bytes);
      for (const std::string_view line : split(masked, '\n')) stake.details.emplace_back(line);
    }
    add(fate, std::move(stake));
    return {};
  }

  Status add_losses(const std::string& path) {
    std::vector<evidence::Loss> losses;
    TRY(evidence::find_loss(path, inquiry_.repositories(), [&losses](const evidence::Loss& loss) {
      losses.push_back(loss);
      return true;
    }));
    for (const auto& [kind, lost] : losses) {
      const bool is_of_commits =
          kind == evidence::Loss::Kind::history || kind == evidence::Loss::Kind::unpushed;
      Repository* repository = is_of_commits ? inquiry_.repositories().containing(lost) : nullptr;
      TRY(repository
              ? add_commits(Fate::destroyed, *repository, "the history in " + inquiry_.show(lost), {"--all"})
              : add_path(Fate::destroyed, lost));
    }
    return {};
  }

  // Known by the tips alone, so that it stays the same when `--not` comes to leave out more.
  Status add_commits(Fate fate, Repository& repository, std::string name, Strings tips,
                     const Strings& without = {}) {
    tips.insert(tips.begin(), "--ignore-missing");
    Strings arguments = tips;
    arguments.insert(arguments.end(), {"--no-walk", "--"});
    TRY_ASSIGN(const std::string ids, repository.ask({GitQuery::rev_list, arguments}));
    tips.insert(tips.end(), {"--format=%h %s", concat("--max-count=", kMostDetails + 1), "--not"});
    tips.insert(tips.end(), without.begin(), without.end());
    tips.emplace_back("--");
    TRY_ASSIGN(const std::string listing, repository.ask({GitQuery::rev_list, tips}));
    Stake stake{.name = std::move(name), .digest = digest(ids, 32)};
    for (const std::string_view line : split(listing, '\n'))
      if (!line.starts_with("commit "))
        stake.details.push_back(stake.details.size() < kMostDetails ? mask_secrets(line)
                                                                    : "and earlier ones");
    add(fate, std::move(stake));
    return {};
  }

  Status add_revision(Fate fate, Repository& repository, std::string name, const std::string& revision,
                      const Strings& without = {}) {
    const auto id = repository.resolve(revision);
    return id ? add_commits(fate, repository, std::move(name), {*id}, without) : Status{};
  }

  Status add_uncommitted(Fate fate, Repository& repository, const effects::GitFacts& git, bool with_edits,
                         bool with_untracked) {
    Strings names;
    if (with_edits) {
      TRY_ASSIGN(names, repository.edited_within("."));
      TRY_ASSIGN(const Strings staged, repository.staged());
      TRY_ASSIGN(const std::string patch, repository.staged_patch());
      if (!patch.empty() && (git.paths.empty() || fate == Fate::sent))
        add(fate, {.name = "what is staged", .digest = digest(patch, 32)});
      names.insert(names.end(), staged.begin(), staged.end());
    }
    if (with_untracked) {
      TRY_ASSIGN(const Strings untracked, repository.untracked_within({}, git.ignored || git.force));
      names.insert(names.end(), untracked.begin(), untracked.end());
    }
    for (const std::string& name : names)
      if (const std::string path = join_path(repository.top(), name);
          review::matches_pathspecs(path, git.paths, git.folder))
        TRY(add_path(fate, path));
    return {};
  }

  Status add_git_loss(const Effect& effect) {
    Repository* repository = inquiry_.repository_of(effect);
    if (!repository) return {};
    effects::GitFacts git = effect.git;
    if (effect.certainty != effects::Certainty::exact) git.paths.clear();
    switch (git.op) {
      case GitOp::discard: return add_uncommitted(Fate::destroyed, *repository, git, true, false);
      case GitOp::clean: return add_uncommitted(Fate::destroyed, *repository, git, false, true);
      case GitOp::remove_worktree:
        return git.paths.empty() ? Status{} : add_losses(absolute_path(git.folder, git.paths[0]));
      case GitOp::stash_drop: {
        const size_t count = repository->stashes().size();
        for (size_t index = 0; index < count; ++index)
          if (const std::string name = concat("stash@{", index, '}');
              git.refs.empty() || has(git.refs, name) || !git.refs[0].starts_with("stash@{"))
            TRY(add_revision(Fate::destroyed, *repository, name, name, {"--branches", "--remotes"}));
        return {};
      }
      case GitOp::move_ref: git.refs.resize(1); [[fallthrough]];
      case GitOp::delete_ref:
        if (effect.certainty == effects::Certainty::exact) {
          for (const std::string& ref : git.refs)
            TRY(add_revision(Fate::destroyed, *repository, ref.empty() ? "HEAD" : ref,
                             ref.empty() ? "HEAD" : ref, {"--remotes"}));
          return {};
        }
        [[fallthrough]];
      case GitOp::prune:
      case GitOp::rewrite:
        return add_commits(Fate::destroyed, *repository, "the history", {"--all"}, {"--remotes"});
      default: return {};
    }
  }

  Status add_push(const Effect& effect) {
    Repository* repository = inquiry_.repository_of(effect);
    if (!repository) return add_outward(effect, "push");
    const review::Push push = review::describe_push(effect, inquiry_);
    // A branch gains commits even if another of the remote's has them. A new one starts from those others.
    const auto held_by = [&](const std::string& branch) {
      const auto tip = repository->resolve(concat("refs/remotes/", push.remote, '/', branch));
      return Strings{tip ? *tip : "--remotes=" + push.remote};
    };
    add(Fate::sent,
        {.name = concat("to ", push.url.empty() ? push.remote : mask_secrets(push.url)), .changed = 0});
    for (const auto& [from, to, is_forced] : push.updates) {
      const std::string target = concat(push.remote, '/', to);
      const std::string source =
          from == "HEAD" && repository->resolve("refs/heads/" + push.branch) ? push.branch : from;
      if (!from.empty())
        TRY(add_revision(Fate::sent, *repository, concat(source, " as ", target),
                         repository->resolve(source) ? source : "HEAD", held_by(to)));
      if (!from.empty() && !is_forced && !effect.git.force) continue;
      const auto ours = from.empty() ? std::nullopt : repository->resolve(source);
      TRY(add_revision(Fate::destroyed, *repository, target, "refs/remotes/" + target,
                       ours ? Strings{*ours} : Strings{}));
      if (!effect.git.lease)
        add_once(stakes_.blind_spots, "others may have pushed since this repository last fetched.");
    }

    // What is pushed can depend on any ref once the command has merged or tagged, and on files once it has
    // committed.
    bool needs_all_refs =
        push.updates.empty() || effect.git.mirror || effect.certainty != effects::Certainty::exact ||
        inquiry_.call_has_word(effect, {"--tags", "--follow-tags"}) ||
        std::ranges::any_of(push.updates, [](const auto& one) { return has(one.from, '*'); });
    for (const effects::Invocation& call : inquiry_.calls_before(effect))
      needs_all_refs |= call.program == "git" && !call.read_only &&
                        !review::is_git(call, {"add", "commit", "push", "fetch"});
    if (needs_all_refs)
      TRY(add_commits(
          Fate::sent, *repository, "branches and tags", {"--branches", "--tags", "HEAD"},
          push.updates.size() == 1 ? held_by(push.updates[0].to) : Strings{"--remotes=" + push.remote}));
    for (const Effect& earlier : inquiry_.before(effect))
      if (earlier.git.op == GitOp::add || earlier.git.op == GitOp::commit) {
        const bool takes_files =
            earlier.git.op == GitOp::add || earlier.git.all || !earlier.git.paths.empty();
        effects::GitFacts taken = earlier.git;
        if (!takes_files) taken.paths = {".git"};
        TRY(add_uncommitted(Fate::sent, *repository, taken, true, earlier.git.op == GitOp::add));
      }
    return {};
  }

  // A table need not know which of a tool's words are files.
  Status add_named_files(Fate fate, const Effect& effect, bool is_message = false) {
    const effects::Invocation& call = inquiry_.call_of(effect);
    const effects::Disk disk{inquiry_.walls()};
    for (size_t index = 1; index < call.words.size() && !call.folder.empty(); ++index) {
      const std::string& word = call.words[index];
      for (const std::string& name : {word, word.substr(word.find_last_of("=@") + 1)}) {
        const std::string path =
            disk.resolve({.folder = call.folder}, absolute_path(call.folder, name), true);
        if (!name.empty() && disk.type_before(path) == effects::Disk::Type::file)
          TRY(add_path(fate, path, is_message));
      }
    }
    return {};
  }

  // The files that its data or its words come from.
  Status add_inputs(Fate fate, const Effect& effect, bool is_message = false) {
    using Origin = effects::Source::Origin;
    const effects::Invocation& call = inquiry_.call_of(effect);
    bool is_worked_out = !call.words_known;
    for (const effects::Source& source : effect.sources) {
      if (source.origin == Origin::file || source.origin == Origin::repository)
        TRY(add_path(fate, source.name, is_message, source.origin == Origin::repository));
      if (Repository* repository =
              source.origin == Origin::repository ? inquiry_.repositories().containing(source.name) : nullptr)
        TRY(add_commits(fate, *repository, "branches and tags", {"--branches", "--tags", "HEAD"},
                        {"--remotes"}));
      is_worked_out |= source.origin == Origin::program || source.origin == Origin::download;
    }
    if (is_worked_out)
      add_once(stakes_.blind_spots, "part of what it acts on is worked out only as it runs.");
    for (const Effect& read : analysis_.effects)
      if (read.kind == effects::Kind::read && read.access != Access::list && review::is_local_file(read) &&
          (read.invocation == effect.invocation || (&read < &effect && (is_worked_out || is_message))))
        TRY(add_path(fate, read.target, is_message));
    return {};
  }

  Status add_outward(const Effect& effect, std::string_view kind) {
    const effects::Invocation& call = inquiry_.call_of(effect);
    const std::string words = command_line(call.words);
    add(Fate::sent, {.name = mask_secrets(words), .digest = digest(words, 32), .changed = 0});
    TRY(add_inputs(Fate::sent, effect, kind == "message"));
    TRY(add_named_files(Fate::sent, effect, kind == "message"));
    if (kind == "change")
      add_once(stakes_.blind_spots, "what is on the other machine may have changed since the block.");
    // Such tools pick their files themselves, build output among them.
    using enum effects::Action;
    const bool ships_project = kind == "release" || has(std::array{deploy, publish, migrate}, effect.action);
    const std::string& top = inquiry_.walls().top_of(call.folder);
    return ships_project && !top.empty() ? add_path(Fate::sent, top, false, true) : Status{};
  }

  const effects::Analysis analysis_;
  review::Inquiry inquiry_;
  Stakes stakes_;
  std::set<std::pair<Fate, std::string>> names_;
  size_t bytes_left_ = kMostBytesRead;
  std::string overflow_;  // one digest for all that the list has no room for
  bool is_overflow_sent_ = false;
};

}  // namespace

Stakes answer(const query::FindStakes& asked, const Situation& situation, const Policy& policy) {
  return StakeFinder{asked.text, situation, policy}.find();
}

}  // namespace gatesh::judging
