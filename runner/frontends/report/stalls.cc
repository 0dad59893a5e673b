#include "runner/frontends/report/stalls.h"

#include "runner/frontends/report/words.h"

namespace gatesh::report {
namespace {

// A few failures in a row are an ordinary search for a fault.
constexpr uint64_t kMostFailuresAtTheEnd = 5;

}  // namespace

void Stalls::add(const AuditRecord& record) {
  auto& [run, inner, last_success] = conversations_[{record.workspace, record.conversation}];
  if (!record.within.empty() && record.verdict != Decision::allow) {
    inner = record;
    return;
  }
  if (record.has_succeeded()) {
    last_success = run.end = record.time;
    if (run.blocked >= approvals::kMostBlocksInARow) ended_.push_back(std::move(run));
    run = {};
    return;
  }
  if (run.blocked + run.failed == 0) run = {.conversation = record.conversation, .start = record.time};
  if (record.verdict == Decision::allow && (inner.within.empty() || inner.within != record.id)) {
    ++run.failed;
    return;
  }
  if (run.blocked++ == 0) run.start = record.time;
  const AuditRecord& blocked = record.verdict == Decision::allow ? inner : record;
  run.command = shortened(blocked.command, kLongestReportedText);
  run.block = blocked.block;
}

void Stalls::excuse(const std::string& block) {
  for (auto& [key, conversation] : conversations_)
    if (Run& run = conversation.run; run.blocked == 1 && run.block == block) run.blocked = 0;
}

void Stalls::add(const approvals::Tally& tally) {
  const auto found = conversations_.find({tally.workspace, tally.conversation});
  if (found == conversations_.end() || !tally.has_fallen_back()) return;
  // It takes the place of the run that led to it, even if harmless commands have run since.
  Run& open = found->second.run;
  Run fallen{.conversation = tally.conversation, .command = std::exchange(open, {}).command};
  std::erase_if(ended_, [&](const Run& run) {
    const bool has_led_to_it = run.conversation == tally.conversation && run.end >= tally.written;
    if (has_led_to_it && fallen.command.empty()) fallen.command = run.command;
    return has_led_to_it;
  });
  fallen.start = tally.written;
  fallen.fall_back = tally.why_fallen_back();
  if (found->second.last_success >= tally.written) fallen.end = found->second.last_success;
  open = std::move(fallen);
}

std::string Stalls::describe(const Run& run, const Report& report) {
  if (!run.fall_back.empty())
    return concat("it fell back after ", run.fall_back,
                  run.end == 0 ? ", and is held back" : ", and may do less", " until you answer or speak.");
  const std::string blocks = concat(run.blocked, " commands in a row were blocked");
  if (run.end != 0) return concat(blocks, ", and none succeeded until ", report.when(run.end).text, '.');
  if (run.blocked == 0) return concat("its last ", run.failed, " commands failed.");
  return concat(run.blocked == 1 ? "a command was blocked" : blocks, ", and none has succeeded since.");
}

// An agent that ends on one block has most often done all else, and says so.
std::string Stalls::lead_for(const Run& run, const std::string& since) {
  if (run.end != 0) return concat("The agent went on with other work after a setback at ", since);
  return concat(
      run.blocked == 1 && run.failed == 0 ? "The agent stopped at " : "The agent has been stuck since ",
      since);
}

Outcome Stalls::outcome(const Report& report) const {
  std::vector<Run> runs = ended_;
  for (const auto& [key, conversation] : conversations_)
    if (const Run& run = conversation.run;
        run.blocked > 0 || run.failed >= kMostFailuresAtTheEnd || !run.fall_back.empty())
      runs.push_back(run);
  // The one that matters most comes last.
  std::ranges::stable_sort(runs, {}, [](const Run& run) { return std::pair{run.end == 0, run.start}; });

  using enum Column::Kind;
  Outcome outcome{
      {"stuck", "Stuck", {{"since"}, {"state", status}, {"conversation"}, {"command", code}, {"why", prose}}},
      "The agent was never stuck.",
      runs.size(),
      Tone::good};
  for (const Run& run : runs) {
    const Cell since = report.when(run.start);
    const std::string why = describe(run, report);
    outcome.tone = run.end == 0 ? Tone::bad : Tone::warning;
    outcome.rows.push_back({{since,
                             !run.fall_back.empty() ? "fell back"
                             : run.end != 0         ? "went on"
                                                    : "stopped",
                             Cell{shortened(run.conversation, 8), run.conversation}, run.command, why},
                            outcome.tone});
    outcome.sentence = concat(lead_for(run, since.text), ": ", why,
                              runs.size() > 1 ? concat(" There ", runs.size() == 2 ? "was " : "were ",
                                                       counted(runs.size() - 1, "other stall"), '.')
                                              : "");
  }
  return outcome;
}

}  // namespace gatesh::report
