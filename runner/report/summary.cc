#include "runner/report/summary.h"

#include "runner/report/words.h"

namespace gatesh::report {
namespace {

using ColumnKind = Column::Kind;

constexpr size_t kLongestReportedText = 600;
constexpr int64_t kMostStretches = 60;

// All that a row needs of it.
AuditRecord trimmed(AuditRecord record) {
  record.command = shortened(record.command, kLongestReportedText);
  record.reason = shortened(record.reason, kLongestReportedText);
  record.grant = {};
  record.network = {};
  return record;
}

Tone tone_of(const AuditRecord& record) {
  if (record.verdict != Decision::allow) return record.verdict == Decision::deny ? Tone::bad : Tone::warning;
  return record.signal || record.exit_status.value_or(0) != 0 ? Tone::plain : Tone::good;
}

}  // namespace

void Summary::add(const AuditRecord& record, const std::optional<Loss>& loss) {
  for (const Traffic& traffic : record.network) add_traffic(traffic);
  if (record.is_sequel) return;
  first_ = std::min(first_, record.time);
  last_ = std::max(last_, record.time);
  const bool is_blocked = record.verdict != Decision::allow;
  endings_.emplace_back(record.time, is_blocked                      ? Ending::blocked
                                     : tone_of(record) == Tone::good ? Ending::succeeded
                                                                     : Ending::failed);
  recent_.push_back(trimmed(record));
  if (recent_.size() > most_rows_) recent_.pop_front();
  if (loss) {
    ++losing_commands_;
    lost_files_ += loss->count;
    losses_.emplace_back(recent_.back(), *loss);
    if (losses_.size() > most_rows_) losses_.pop_front();
  }
  if (is_blocked) return add_block(recent_.back());
  if (record.block.empty()) return;
  ++approved_;
  if (const auto found = cause_of_block_.find(record.block); found != cause_of_block_.end())
    found->second->approved = record.block;
}

void Summary::add_traffic(const Traffic& traffic) {
  const auto [entry, is_new] = traffic_.try_emplace({traffic.outcome, traffic.destination()}, traffic);
  if (is_new) return;
  entry->second.connections += traffic.connections;
  entry->second.sent += traffic.sent;
  entry->second.received += traffic.received;
}

void Summary::add_block(const AuditRecord& record) {
  Cause& cause = causes_[concat(record.workspace, '\0', record.category, '\0', record.reason)];
  cause = {record, cause.count + 1};
  if (!record.block.empty()) cause_of_block_[record.block] = &cause;
}

std::string Summary::when(int64_t time) const {
  return local_time(time, local_time(first_, "%F") == local_time(last_, "%F") ? "%T" : "%F %T");
}

uint64_t Summary::count_of(Ending ending) const {
  return std::ranges::count(endings_, ending, &std::pair<int64_t, Ending>::second);
}

std::vector<Stretch> Summary::activity() const {
  if (endings_.empty()) return {};
  const int64_t length = (last_ - first_) / kMostStretches + 1;
  std::vector<Stretch> stretches(kMostStretches);
  for (int64_t index = 0; index < kMostStretches; ++index)
    stretches[index].start = when(first_ + index * length);
  for (const auto& [time, ending] : endings_) {
    Stretch& stretch = stretches[(time - first_) / length];
    ++(ending == Ending::succeeded ? stretch.ran
       : ending == Ending::failed  ? stretch.failed
                                   : stretch.blocked);
  }
  return stretches;
}

// Keeps the last rows.
void Summary::cap(Section& section) const {
  if (section.rows.size() <= most_rows_) return;
  const size_t excess = section.rows.size() - most_rows_;
  section.rows.erase(section.rows.begin(), section.rows.begin() + static_cast<long>(excess));
  section.note = concat(excess, " more are left out; `--rows` shows more.");
}

Section Summary::blocks() const {
  Section section{"Blocked",
                  causes_.empty() ? "Nothing was blocked." : "",
                  {{"last"},
                   {"outcome", ColumnKind::status},
                   {"times", ColumnKind::number},
                   {"kind"},
                   {"command", ColumnKind::code},
                   {"why", ColumnKind::prose}}};
  std::vector<const Cause*> causes;
  causes.reserve(causes_.size());
  for (const auto& [key, cause] : causes_) causes.push_back(&cause);
  std::ranges::stable_sort(causes, {}, [](const Cause* cause) { return cause->latest.time; });
  for (const Cause* cause : causes) {
    const AuditRecord& record = cause->latest;
    section.rows.push_back(
        {{when(record.time), cause->approved.empty() ? outcome_of(record) : "approved " + cause->approved,
          concat(cause->count), record.category, record.command, record.reason},
         cause->approved.empty() ? tone_of(record) : Tone::good});
  }
  cap(section);
  return section;
}

Section Summary::files() const {
  constexpr std::pair<const char*, Tone> kFates[] = {{"restorable", Tone::good},
                                                     {"in part", Tone::warning},
                                                     {"undone", Tone::plain},
                                                     {"not kept", Tone::bad}};
  Section section{
      "Files destroyed",
      losses_.empty() ? "No file was deleted, overwritten or moved." : "`gatesh undo ID` brings them back.",
      {{"time"},
       {"state", ColumnKind::status},
       {"id"},
       {"command", ColumnKind::code},
       {"files", ColumnKind::code}}};
  if (losing_commands_ > losses_.size())
    section.note += concat(" These are the last ", losses_.size(), " of ", losing_commands_, " commands.");
  for (const auto& [record, loss] : losses_) {
    const auto& [state, tone] = kFates[static_cast<size_t>(loss.fate)];
    const std::string more =
        loss.count > loss.paths.size() ? concat(" and ", loss.count - loss.paths.size(), " more") : "";
    section.rows.push_back({{when(record.time), state, record.id, record.command,
                             shortened(join(loss.paths, ", "), kLongestReportedText) + more},
                            tone});
  }
  return section;
}

Section Summary::hosts() const {
  using Outcome = Traffic::Outcome;
  Section section{"Hosts",
                  traffic_.empty() ? "No connection left the sandbox." : "",
                  {{"outcome", ColumnKind::status},
                   {"connections", ColumnKind::number},
                   {"sent", ColumnKind::number},
                   {"received", ColumnKind::number},
                   {"host", ColumnKind::code}}};
  // Those that were sent the most come last, where the cap spares them.
  std::vector<Traffic> all;
  all.reserve(traffic_.size());
  for (const auto& [key, traffic] : traffic_) all.push_back(traffic);
  std::ranges::stable_sort(all, {}, &Traffic::sent);
  for (const Traffic& traffic : all) {
    const bool is_refused = traffic.outcome >= Outcome::unlisted && traffic.outcome <= Outcome::wrong_name;
    const std::string_view name = name_of(traffic.outcome);
    section.rows.push_back(
        {{is_refused ? concat("refused (", name, ')') : std::string{name}, concat(traffic.connections),
          size_words(traffic.sent), size_words(traffic.received), traffic.destination()},
         is_refused                            ? Tone::warning
         : traffic.outcome == Outcome::reached ? Tone::good
                                               : Tone::plain});
  }
  cap(section);
  return section;
}

Section Summary::timeline() const {
  Section section{"Timeline",
                  endings_.size() > recent_.size() ? concat("These are the last ", recent_.size(), " of ",
                                                            endings_.size(), "; `gatesh log` has them all.")
                                                   : "",
                  {{"time"},
                   {"outcome", ColumnKind::status},
                   {"took", ColumnKind::number},
                   {"command", ColumnKind::code}}};
  // A command is logged when it ends.
  std::vector<AuditRecord> records{recent_.begin(), recent_.end()};
  std::ranges::stable_sort(records, {}, &AuditRecord::time);
  for (const AuditRecord& record : records)
    section.rows.push_back({{when(record.time), outcome_of(record),
                             record.duration ? duration_words(*record.duration) : "", record.command},
                            tone_of(record)});
  return section;
}

Report Summary::finish(std::string scope) const {
  Report report{.scope = std::move(scope), .period = "No commands are on record."};
  const auto reached = static_cast<uint64_t>(std::ranges::count_if(
      traffic_, [](const auto& entry) { return entry.second.outcome == Traffic::Outcome::reached; }));
  report.figures = {{count_of(Ending::succeeded) + count_of(Ending::failed), "ran", Tone::good},
                    {count_of(Ending::failed), "of them failed"},
                    {count_of(Ending::blocked), "blocked", Tone::warning},
                    {approved_, "approved", Tone::good},
                    {reached, reached == 1 ? "host reached" : "hosts reached"},
                    {lost_files_, lost_files_ == 1 ? "file destroyed" : "files destroyed"}};
  if (endings_.empty()) return report;
  report.period = concat(local_time(first_, "%F %T"), " to ", when(last_), local_time(last_, " %Z"));
  report.activity = activity();
  report.sections = {blocks(), files(), hosts(), timeline()};
  return report;
}

}  // namespace gatesh::report
