#include "runner/frontends/report/summary.h"

#include "runner/frontends/report/words.h"

namespace gatesh::report {
namespace {

using ColumnKind = Column::Kind;

constexpr int64_t kMostStretches = 60;
constexpr size_t kMostMoments = 4096;

// All that a row needs of it.
AuditRecord trimmed(AuditRecord record) {
  for (std::string* text : {&record.command, &record.reason})
    if (text->size() > kLongestReportedText) *text = shortened(*text, kLongestReportedText);
  record.grant = {};
  record.network = {};
  return record;
}

Tone tone_of(const AuditRecord& record) {
  if (record.verdict != Decision::allow) return record.verdict == Decision::deny ? Tone::bad : Tone::warning;
  return record.has_succeeded() ? Tone::good : Tone::plain;
}

}  // namespace

void Summary::add(AuditRecord whole) {
  for (const Traffic& traffic : whole.network) add_traffic(traffic);
  if (whole.is_sequel) return;
  if (recent_.size() == most_rows_) recent_.pop_front();
  const AuditRecord& record = recent_.emplace_back(trimmed(std::move(whole)));
  add_moment(record);
  if (record.verdict != Decision::allow) return add_block(record);
  if (record.block.empty()) return;
  ++approved_;
  if (const auto found = cause_of_block_.find(record.block); found != cause_of_block_.end())
    if (const auto cause = causes_.find(found->second); cause != causes_.end())
      cause->second.approved = record.block;
}

void Summary::add_moment(const AuditRecord& record) {
  first_ = std::min(first_, record.time);
  last_ = std::max(last_, record.time);
  Counts one;
  ++(record.verdict != Decision::allow ? one.blocked
     : tone_of(record) == Tone::good   ? one.succeeded
                                       : one.failed);
  all_ += one;
  moments_[record.time / moment_length_ * moment_length_] += one;
  if (moments_.size() <= kMostMoments) return;
  moment_length_ *= 2;
  for (const auto& [time, counts] : std::exchange(moments_, {}))
    moments_[time / moment_length_ * moment_length_] += counts;
}

void Summary::add_traffic(const Traffic& traffic) {
  const auto [entry, is_new] = traffic_.try_emplace({traffic.outcome, traffic.destination()}, traffic);
  if (is_new) return;
  entry->second.connections += traffic.connections;
  entry->second.sent += traffic.sent;
  entry->second.received += traffic.received;
}

void Summary::add_block(const AuditRecord& record) {
  const size_t key =
      std::hash<std::string>{}(concat(record.workspace, '\0', record.category, '\0', record.reason));
  ++times_by_cause_[key];
  causes_[key] = {record};
  if (!record.block.empty()) cause_of_block_[record.block] = key;
  if (causes_.size() / 2 <= most_rows_) return;
  // Of those that can no longer get a row, only the count is kept.
  std::vector<size_t> keys = causes_by_time();
  keys.resize(keys.size() - most_rows_);
  for (const size_t old : keys) causes_.erase(old);
  std::erase_if(cause_of_block_, [this](const auto& entry) { return !causes_.contains(entry.second); });
}

std::vector<size_t> Summary::causes_by_time() const {
  std::vector<size_t> keys;
  keys.reserve(causes_.size());
  for (const auto& [key, cause] : causes_) keys.push_back(key);
  std::ranges::stable_sort(keys, {}, [this](size_t key) { return causes_.at(key).latest.time; });
  return keys;
}

std::vector<Stretch> Summary::activity(const Report& report) const {
  if (moments_.empty()) return {};
  const int64_t length = (last_ - first_) / kMostStretches + 1;
  std::vector<Stretch> stretches(kMostStretches);
  for (int64_t index = 0; index < kMostStretches; ++index)
    stretches[index].start = report.when(first_ + index * length).text;
  for (const auto& [time, counts] : moments_) {
    Stretch& stretch = stretches[(std::clamp(time, first_, last_) - first_) / length];
    stretch.ran += counts.succeeded;
    stretch.failed += counts.failed;
    stretch.blocked += counts.blocked;
  }
  return stretches;
}

Section Summary::blocks(const Report& report) const {
  Section section{"blocked",
                  "Blocked",
                  {{"last"},
                   {"outcome", ColumnKind::status},
                   {"times", ColumnKind::number},
                   {"kind"},
                   {"command", ColumnKind::code},
                   {"why", ColumnKind::prose}}};
  if (causes_.empty()) section.note = "Nothing was blocked.";
  for (const size_t key : causes_by_time()) {
    const auto& [record, approved] = causes_.at(key);
    section.rows.push_back(
        {{report.when(record.time), approved.empty() ? outcome_of(record) : "approved " + approved,
          Cell::count(times_by_cause_.at(key)), record.category, record.command, record.reason},
         approved.empty() ? tone_of(record) : Tone::good});
  }
  section.cap(most_rows_, times_by_cause_.size());
  return section;
}

Section Summary::hosts() const {
  using enum Traffic::Outcome;
  Section section{"hosts",
                  "Hosts",
                  {{"outcome", ColumnKind::status},
                   {"connections", ColumnKind::number},
                   {"sent", ColumnKind::number},
                   {"received", ColumnKind::number},
                   {"host", ColumnKind::code}}};
  if (traffic_.empty()) section.note = "No connection left the sandbox.";
  // Those that were sent the most come last, where the cap spares them.
  std::vector<Traffic> all;
  all.reserve(traffic_.size());
  for (const auto& [key, traffic] : traffic_) all.push_back(traffic);
  std::ranges::stable_sort(all, {}, &Traffic::sent);
  for (const Traffic& traffic : all) {
    const bool is_refused = traffic.outcome >= unlisted && traffic.outcome <= wrong_name;
    const std::string name{name_of(traffic.outcome)};
    const bool is_server = traffic.outcome == published || traffic.outcome == unpublished;
    if (is_server) section.note = "A server is one that a command started. No other machine could reach it.";
    section.rows.push_back(
        {{is_server ? Cell{traffic.outcome == published ? "local server" : "server (inside only)", name}
                    : Cell{is_refused ? concat("refused (", name, ')') : name},
          Cell::count(traffic.connections),
          {size_words(traffic.sent), traffic.sent},
          {size_words(traffic.received), traffic.received},
          traffic.destination()},
         is_refused                   ? Tone::warning
         : traffic.outcome == reached ? Tone::good
                                      : Tone::plain});
  }
  section.cap(most_rows_, all.size());
  return section;
}

Section Summary::timeline(const Report& report) const {
  Section section{"timeline",
                  "Timeline",
                  {{"time"},
                   {"outcome", ColumnKind::status},
                   {"took", ColumnKind::number},
                   {"command", ColumnKind::code}}};
  section.left_out = all_.total() - recent_.size();
  if (section.left_out > 0)
    section.note =
        concat("These are the last ", recent_.size(), " of ", all_.total(), "; `gatesh log` has them all.");
  // A command is logged when it ends.
  std::vector<AuditRecord> records{recent_.begin(), recent_.end()};
  std::ranges::stable_sort(records, {}, &AuditRecord::time);
  for (const AuditRecord& record : records)
    section.rows.push_back(
        {{report.when(record.time), outcome_of(record),
          record.duration ? Cell{duration_words(*record.duration), *record.duration} : "", record.command},
         tone_of(record)});
  return section;
}

Report Summary::finish(std::string scope) const {
  Report report{.scope = std::move(scope), .period = "No commands are on record."};
  const auto reached = static_cast<uint64_t>(std::ranges::count_if(
      traffic_, [](const auto& entry) { return entry.second.outcome == Traffic::Outcome::reached; }));
  report.figures = {{"ran", all_.succeeded + all_.failed, "ran", Tone::good},
                    {"failed", all_.failed, "of them failed"},
                    {"blocked", all_.blocked, "blocked", Tone::warning},
                    {"approved", approved_, "approved", Tone::good},
                    {"hosts", reached, reached == 1 ? "host reached" : "hosts reached"}};
  if (!moments_.empty()) {
    report.first = first_;
    report.last = last_;
    report.period =
        concat(local_time(first_, "%F %T"), " to ", report.when(last_).text, local_time(last_, " %Z"));
  }
  report.activity = activity(report);
  report.sections = {blocks(report), hosts(), timeline(report)};
  return report;
}

void leave_out_waiting_blocks(Report& report) {
  const auto waiting = std::ranges::find(report.outcomes, "waiting", &Section::key);
  const auto blocked = std::ranges::find(report.sections, "blocked", &Section::key);
  if (waiting == report.outcomes.end() || blocked == report.sections.end()) return;
  const auto waits = [&waiting](const Row& row) {
    return std::ranges::any_of(waiting->rows, [&row](const Row& one) {
      return row.cells[1].text == "blocked " + one.cells[1].text;
    });
  };
  // Only here is it told how often a block was met.
  const size_t count =
      std::erase_if(blocked->rows, [&](const Row& row) { return waits(row) && row.cells[2].text == "1"; });
  for (Row& row : blocked->rows)
    if (waits(row)) row.cells.back() = "See Waiting.";
  if (count > 0)
    blocked->note =
        concat(counted(count, blocked->rows.empty() ? "block" : "other block"), count == 1 ? " is" : " are",
               " under Waiting.", blocked->note.empty() ? "" : " ", blocked->note);
}

}  // namespace gatesh::report
