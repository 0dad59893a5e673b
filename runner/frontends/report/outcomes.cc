#include "runner/frontends/report/outcomes.h"

#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "runner/frontends/report/databases.h"
#include "runner/frontends/report/git_work.h"
#include "runner/frontends/report/leftovers.h"
#include "runner/frontends/report/losses.h"
#include "runner/frontends/report/persons_work.h"
#include "runner/frontends/report/recent_blocks.h"
#include "runner/frontends/report/words.h"
#include "runner/frontends/shell/connection.h"
#include "runner/frontends/shell/load_context.h"
#include "runner/frontends/undo/patch.h"
#include "runner/supervisor/protocol.h"

namespace gatesh::report {
namespace {

constexpr auto kNumber = Column::Kind::number;
constexpr auto kStatus = Column::Kind::status;
constexpr auto kCode = Column::Kind::code;
constexpr auto kProse = Column::Kind::prose;

constexpr std::string_view kOverwritten = "old contents of ";

constexpr size_t kLongestFileDiff = 128 << 10;
constexpr size_t kMostDiffBytes = 2 * kMebibyte;

std::string brief(std::string_view text) { return shortened(text, kLongestReportedText); }

std::string first_names(Strings names) {
  for (std::string& name : names) name = brief(name);
  return first_few(names);
}

// A command's later entries have its id and a number.
std::string command_id(const undo::PastEntry& entry) {
  return entry.heading.id.substr(0, entry.heading.id.find('.'));
}

// Gathers the rows of every workspace, and then puts each outcome into a sentence.
class Gatherer {
 public:
  Gatherer(const AuditFilter& filter, const Report& report) : filter_{filter}, report_{report} {}

  void read(const std::string& workspace, Logged logged, Stalls& stalls) {
    if (workspace.empty()) return read_outward(logged.outward, {});
    const auto context = load_context(Environment::of_this_process(), {.named = workspace}, {});
    if (!context) {
      doubts_.push_back(concat('`', workspace, "` could not be looked at: ", context.error().cause, '.'));
      return read_outward(logged.outward, {});
    }
    base_ = filter_.workspace.empty() ? "" : workspace;
    const Places& places = context->places;
    for (const approvals::Tally& tally : approvals::read_tallies(places.project_state())) stalls.add(tally);
    read_jobs(places);
    read_leftovers(places);

    const undo::Project project{*context};
    const int64_t since =
        std::clamp<int64_t>(filter_.since, 0, INT64_MAX / undo::kMillisecond) * undo::kMillisecond;
    const undo::History history = project.history(since);
    const undo::Span span = history.since(
        since, filter_.conversation.empty() ? std::nullopt : std::optional{filter_.conversation});
    // The first release's entries do not say whose files they hold.
    for (const undo::PastEntry& entry : history.entries)
      if (entry.version > 1) logged.destroyers.erase(command_id(entry));
    untold_ += logged.destroyers.size();
    const GitWork work = GitWork::of(project, span);
    undo::NetChange change = span.entries.empty() ? undo::NetChange{} : project.net_change(span);
    read_losses(lost_files(project, history, span, change, logged.approved), work);
    read_databases(changed_databases(project, span, change));
    read_commits(work);
    for (const auto& [path, is_pushed] : persons_work_in(work, project, history)) {
      add_once(swept_in_, shown(path));
      is_swept_in_pushed_ |= is_pushed;
    }
    read_outward(logged.outward, work.pushes);
    read_change(std::move(change), context->situation.walls);
    if (!base_.empty() && !span.entries.empty())
      span_words_ =
          concat("--since ", std::ranges::min(span.entries, {}, &undo::PastEntry::started)->heading.id,
                 filter_.conversation.empty() ? "" : " --conversation " + shell_quote(filter_.conversation));
  }

  void read_blocks(const Places& places, Stalls& stalls) {
    const auto blocks = recent_blocks(places, filter_);
    if (!blocks) return doubts_.push_back(blocks.error().cause + '.');
    for (const approvals::Block& block : *blocks) {
      if (block.can_wait() && block.state != approvals::Block::State::denied) stalls.excuse(block.id);
      if (block.state != approvals::Block::State::waiting) continue;
      const std::string where =
          block.workspace == filter_.workspace ? "" : concat(" In `", block.folder, "`.");
      waiting_.rows.push_back({{report_.when(block.last), block.id, block.category, brief(block.command),
                                brief(block.reason) + where},
                               Tone::warning});
    }
    waiting_.count = waiting_.rows.size();
    waiting_.note = "`gatesh approve ID --run` shows what one would send or destroy, and runs it.";
  }

  std::vector<Outcome> finish(Outcome stuck, size_t most_rows) && {
    if (untold_ > 0)
      doubts_.push_back(concat("The history does not tell what ", counted(untold_, "older command"),
                               " deleted or overwrote; `gatesh log --json` has the paths."));
    conclude_losses();
    conclude_outward();
    conclude_change();
    say(waiting_, waiting_sentence(0), Tone::warning, waiting_sentence(waiting_.count));
    say(commits_, "No commit was made.", Tone::plain,
        concat(counted(commits_.count, "commit"), unpushed_ == 0 ? ", pushed."
                                                  : unpushed_ == commits_.count
                                                      ? ", not pushed."
                                                      : concat(", ", unpushed_, " of them not pushed.")));
    if (!swept_in_.empty())
      commits_.sentence +=
          concat(" Uncommitted work of yours went in too", is_swept_in_pushed_ ? ", and was pushed" : "",
                 ": `", first_names(swept_in_), "`.");
    for (const std::string& failure : git_failures_) commits_.sentence += ' ' + failure;
    say(jobs_, "No job is still running.", Tone::warning,
        concat(counted(jobs_.count, "job"), jobs_.count == 1 ? " is" : " are", " still running."));
    say(tmp_, "Nothing was left in the private `/tmp`.", Tone::plain,
        concat(counted(tmp_.count, "file"), tmp_.count == 1 ? " was" : " were",
               " left in the private `/tmp`, ", size_words(tmp_bytes_), " in all."));
    if (!tmp_folders_.empty())
      tmp_.note = concat("From outside, look in `", join(tmp_folders_, "` and `"), "`.");
    std::vector<Outcome> all{std::move(stuck),    std::move(lost_),   std::move(waiting_), std::move(sent_),
                             std::move(commits_), std::move(change_), std::move(jobs_),    std::move(tmp_)};
    for (Outcome& outcome : all) {
      if (outcome.rows.empty()) outcome.note.clear();
      outcome.cap(most_rows, outcome.rows.size());
    }
    return all;
  }

 private:
  [[nodiscard]] std::string shown(const std::string& path) const {
    return std::string{relative_to(path, base_)};
  }
  [[nodiscard]] Cell when(const undo::PastEntry& entry) const {
    return report_.when(entry.started / undo::kMillisecond);
  }

  static void say(Outcome& outcome, std::string if_none, Tone tone, std::string if_some) {
    outcome.sentence = std::move(outcome.count == 0 ? if_none : if_some);
    outcome.tone = outcome.count > 0 || tone == Tone::plain ? tone : Tone::good;
  }

  static void sort_by_time(Outcome& outcome) {
    std::ranges::stable_sort(
        outcome.rows, {}, [](const Row& row) { return std::get<Moment>(row.cells[0].exact).milliseconds; });
  }

  void read_jobs(const Places& places) {
    for (const SandboxSummary& sandbox : list_sandboxes(places))
      for (const JobSummary& job : sandbox.jobs)
        jobs_.rows.push_back(
            {{report_.when(job.started), job.id, Cell::count(job.processes.size()), brief(job.command)}});
    jobs_.count = jobs_.rows.size();
    jobs_.note = "`gatesh stop` ends them.";
  }

  void read_leftovers(const Places& places) {
    for (const Leftover& one : find_leftovers(places, filter_.since)) {
      tmp_.rows.push_back({{report_.when(one.changed),
                            Cell::count(one.files),
                            {size_words(one.bytes), one.bytes},
                            one.name}});
      tmp_.count += one.files;
      tmp_bytes_ += one.bytes;
      add_once(tmp_folders_, one.folder);
    }
  }

  void read_losses(const std::vector<LostFile>& files, const GitWork& work) {
    using Fate = LostFile::Fate;
    std::map<std::pair<const undo::PastEntry*, Fate>, Strings> groups;
    for (const LostFile& file : files)
      add_once(groups[{file.entry, file.fate}], concat(file.is_overwritten ? kOverwritten
                                                       : file.is_reverted  ? "edits to "
                                                                           : "",
                                                       shown(file.path)));
    for (const auto& [entry, what] : work.dropped) groups[{entry, Fate::restorable}].push_back(what);
    for (const auto& [key, names] : groups) {
      const auto& [entry, fate] = key;
      const auto [state, tone] = fate == Fate::back         ? std::pair{"back", Tone::good}
                                 : fate == Fate::restorable ? std::pair{"restorable", Tone::warning}
                                                            : std::pair{"not kept", Tone::bad};
      lost_.rows.push_back({{when(*entry),
                             state,
                             entry->heading.id,
                             {first_names(names), names},
                             brief(entry->heading.command)},
                            tone});
      if (fate == Fate::back) continue;
      lost_names_.insert(lost_names_.end(), names.begin(), names.end());
      if (fate == Fate::not_kept)
        unkept_ += names.size();
      else
        add_once(restoring_ids_, entry->heading.id);
    }
  }

  void read_databases(const std::map<std::string, const undo::PastEntry*>& databases) {
    Strings names;
    std::string words;
    const undo::PastEntry* first = nullptr;
    for (const auto& [path, entry] : databases) {
      if (has(lost_names_, shown(path)) || has(lost_names_, concat(kOverwritten, shown(path)))) continue;
      words += ' ' + shell_quote(names.emplace_back(shown(path)));
      if (!first || entry->started < first->started) first = entry;
    }
    if (first)
      doubts_.push_back(concat("Commands changed your database", names.size() == 1 ? " `" : "s `",
                               first_names(names), "`; `gatesh undo --since ", first->heading.id,
                               names.size() > 3 ? " PATH" : words, "` takes that back."));
  }

  void conclude_losses() {
    sort_by_time(lost_);
    lost_.count = lost_names_.size();
    const char* them = lost_.count == 1 ? "it" : "them";
    const std::string undo =
        concat("`gatesh undo ", restoring_ids_.size() == 1 ? restoring_ids_[0] : "ID", '`');
    Strings gone;
    Strings overwritten;
    for (const std::string& name : lost_names_)
      if (name.starts_with(kOverwritten))
        overwritten.push_back(name.substr(kOverwritten.size()));
      else
        gone.push_back(name);
    const auto listed = [](std::string_view label, const Strings& names) {
      return names.empty() ? "" : concat(label, ": `", first_names(names), "`. ");
    };
    say(lost_, lost_.rows.empty() ? "Nothing of yours was lost." : "What was lost is back.",
        unkept_ > 0 ? Tone::bad : Tone::warning,
        concat(listed("Gone or emptied", gone), listed("Overwritten", overwritten),
               unkept_ == 0 ? concat(undo, " brings ", them, " back.")
               : unkept_ == lost_.count
                   ? "No copy is kept."
                   : concat("No copy is kept of ", unkept_, "; ", undo, " brings back the rest.")));
    if (doubts_.empty()) return;
    if (lost_.count == 0) say(lost_, "No loss is on record.", Tone::plain, "");
    lost_.sentence += ' ' + join(doubts_, " ");
  }

  void read_commits(const GitWork& work) {
    for (const auto& [entry, id, subject, branch, is_pushed, start] : work.commits) {
      commits_.rows.push_back({{when(*entry),
                                is_pushed ? "pushed" : "local",
                                {id.substr(0, 10), id},
                                {shortened(branch, 30), branch},
                                brief(subject)},
                               is_pushed ? Tone::good : Tone::plain});
      unpushed_ += !is_pushed;
    }
    commits_.count = commits_.rows.size();
    git_failures_.insert(git_failures_.end(), work.failures.begin(), work.failures.end());
  }

  // The log knows what a command set out to do. Of a push, the repository knows more, and of any script's
  // too.
  void read_outward(const std::vector<AuditRecord>& records, const std::vector<GitWork::Push>& pushes) {
    std::set<std::string> pushers;
    for (const auto& [entry, ref, commits] : pushes) {
      pushers.insert(command_id(*entry));
      sent_.rows.push_back({{when(*entry), "push", "sent", concat(ref, ", ", counted(commits, "commit")),
                             brief(entry->heading.command)},
                            Tone::good});
      ++sent_by_kind_["push"];
    }
    for (const AuditRecord& record : records) {
      Strings hosts;
      for (const Traffic& traffic : record.network)
        if (traffic.outcome == Traffic::Outcome::reached) add_once(hosts, traffic.host);
      const bool has_left = record.has_succeeded() && (record.network.empty() || !hosts.empty());
      for (const std::string& kind : record.outward) {
        // An upload is how the others get there.
        if ((kind == "push" && pushers.contains(record.id)) ||
            (kind == "upload" && record.outward.size() > 1))
          continue;
        sent_.rows.push_back({{report_.when(record.time), kind,
                               has_left                 ? "sent"
                               : record.has_succeeded() ? "refused"
                                                        : outcome_of(record),
                               join(hosts, ", "), record.command},
                              has_left ? Tone::good : Tone::warning});
        ++(has_left ? sent_by_kind_[kind] : unsure_);
      }
    }
  }

  void conclude_outward() {
    sort_by_time(sent_);
    Strings parts;
    for (const auto& [kind, count] : sent_by_kind_) {
      parts.push_back(counted(count, kind));
      sent_.count += count;
    }
    say(sent_, "No push, message or upload left.", Tone::plain,
        concat(join(parts, ", "), " left this machine."));
    if (unsure_ > 0)
      sent_.sentence = concat(sent_.count > 0 ? sent_.sentence : "Nothing is known to have left.", ' ',
                              counted(unsure_, "attempt"), " failed, perhaps after sending.");
    sent_.note = "Undo cannot take these back.";
  }

  // The page may be passed on, or left where the agent can read it.
  std::string diff_of(const undo::FileChange& file, const Walls& walls) {
    for (const std::string* path : {&file.path, &file.old_path})
      if (!file.hunks.empty() && (is_secret_file(*path) || any_covers(walls.unreadable, *path) ||
                                  (!walls.is_in_workspace(*path) && is_within_any(*path, walls.hidden))))
        return "Not shown, since this file may hold secrets.\n";
    if (file.hunks.size() > kLongestFileDiff || diff_bytes_ + file.hunks.size() > kMostDiffBytes)
      return "Too long for this page: see gatesh diff.\n";
    diff_bytes_ += file.hunks.size();
    return file.unreadable.empty() ? mask_sure_secrets(file.hunks, {})
                                   : concat("Cannot be shown: ", file.unreadable, '\n');
  }

  void read_change(undo::NetChange change, const Walls& walls) {
    constexpr const char* kWords[] = {"added", "modified", "deleted", "renamed", "mode"};
    for (undo::FileChange& file : change.files) {
      const auto lines = [&file](char sign, uint64_t count) {
        return file.is_binary ? Cell{""} : Cell{count == 0 ? "" : concat(sign, count), count};
      };
      change_.rows.push_back(
          {{kWords[static_cast<size_t>(file.kind)], lines('+', file.added), lines('-', file.removed),
            file.path == file.old_path ? shown(file.path)
                                       : concat(shown(file.old_path), " => ", shown(file.path))},
           Tone::plain,
           diff_of(file, walls)});
      totals_.files.push_back({.added = file.added, .removed = file.removed});
    }
    for (const undo::OutputChange& output : change.outputs)
      change_.rows.push_back(
          {{"output", "", "",
            concat(shown(output.path), " (", counted(output.added + output.modified + output.deleted, "file"),
                   ')')}});
    for (const undo::RepositoryChange& repository : change.repositories) {
      const std::string folder = shown(repository.git_folder);
      if (!repository.whole.empty())
        change_.rows.push_back({{"git", "", "", concat(folder, ": the repository was ", repository.whole)}});
      for (const undo::RefChange& ref : repository.refs)
        change_.rows.push_back(
            {{"git", "", "",
              concat(folder == ".git" ? "" : folder + ": ", mask_secrets(undo::ref_change_text(ref)))}});
      for (const undo::BranchWork& work : repository.elsewhere)
        elsewhere_.push_back(
            concat(folder == ".git" ? "" : folder + ": ", mask_secrets(undo::branch_work_text(work))));
    }
  }

  void conclude_change() {
    change_.count = totals_.files.size();
    say(change_,
        untold_ > 0            ? "No change to a file is on record."
        : change_.rows.empty() ? "No file has changed."
                               : "No working file has changed.",
        Tone::plain, undo::totals_text(totals_) + '.');
    if (elsewhere_.size() == 1) change_.sentence += ' ' + elsewhere_.front();
    if (elsewhere_.size() > 1)
      change_.sentence += concat(" Not shown: commits on ", elsewhere_.size(),
                                 " branches that are not checked out; `gatesh diff` names them.");
    if (!span_words_.empty())
      change_.note = concat("`gatesh diff ", span_words_, "` shows it, and `gatesh undo ", span_words_,
                            "` takes it back.");
  }

  const AuditFilter& filter_;
  const Report& report_;
  std::string base_;  // paths are shown from here

  Outcome lost_{
      {"lost", "Lost", {{"time"}, {"state", kStatus}, {"id"}, {"what", kCode}, {"command", kCode}}}};
  Outcome waiting_{
      {"waiting", "Waiting", {{"time"}, {"id", kStatus}, {"kind"}, {"command", kCode}, {"why", kProse}}}};
  Outcome sent_{
      {"sent", "Sent", {{"time"}, {"kind"}, {"state", kStatus}, {"to", kCode}, {"command", kCode}}}};
  Outcome commits_{
      {"commits", "Commits", {{"time"}, {"state", kStatus}, {"commit"}, {"branch"}, {"subject", kCode}}}};
  Outcome change_{
      {"changed", "Changed", {{"change"}, {"added", kNumber}, {"removed", kNumber}, {"path", kCode}}}};
  Outcome jobs_{{"running", "Running", {{"started"}, {"id"}, {"processes", kNumber}, {"command", kCode}}}};
  Outcome tmp_{
      {"temporary", "Temporary", {{"changed"}, {"files", kNumber}, {"size", kNumber}, {"name", kCode}}}};

  Strings doubts_;  // why a loss could have gone unseen
  size_t untold_ = 0;
  Strings lost_names_;
  size_t unkept_ = 0;
  Strings restoring_ids_;
  size_t unpushed_ = 0;
  Strings swept_in_;  // files whose committed changes no command made
  bool is_swept_in_pushed_ = false;
  Strings git_failures_;
  std::map<std::string, size_t> sent_by_kind_;
  size_t unsure_ = 0;
  undo::NetChange totals_;
  Strings elsewhere_;  // a sentence for each branch whose work no file shows
  size_t diff_bytes_ = 0;
  std::string span_words_;
  uint64_t tmp_bytes_ = 0;
  Strings tmp_folders_;
};

}  // namespace

void Outcomes::add(const AuditRecord& record) {
  Logged& logged = by_workspace_[record.workspace];
  if (record.is_sequel) return;
  stalls_.add(record);
  if (record.destroyed_count > 0) logged.destroyers.insert(record.id);
  if (record.verdict == Decision::allow && !record.block.empty()) logged.approved.insert(record.id);
  if (record.verdict != Decision::allow || record.outward.empty()) return;
  logged.outward.push_back(record);
  logged.outward.back().command = brief(record.command);
}

std::vector<Outcome> Outcomes::finish(const Places& places, const Report& report, size_t most_rows) && {
  // A job can still be at work, though no command has been logged in the period.
  if (!filter_.workspace.empty()) by_workspace_.try_emplace(filter_.workspace);
  Gatherer gatherer{filter_, report};
  for (auto& [workspace, logged] : by_workspace_) gatherer.read(workspace, std::move(logged), stalls_);
  gatherer.read_blocks(places, stalls_);
  return std::move(gatherer).finish(stalls_.outcome(report), most_rows);
}

}  // namespace gatesh::report
