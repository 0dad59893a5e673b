// `gatesh log`: the audit trail, oldest first.
#include "runner/frontends/commands/log.h"

#include <array>
#include <chrono>
#include <cstdio>
#include <thread>

#include "base/files.h"
#include "base/gate/verdict.h"
#include "runner/frontends/commands/commands.h"
#include "runner/frontends/report/words.h"
#include "runner/frontends/undo/project.h"
#include "runner/records/approvals/block.h"
#include "runner/records/audit/pending.h"
#include "runner/settings/sections.h"

namespace gatesh {
namespace {

Result<int64_t> parse_since(const Setting& option) {
  if (const auto time = parse_audit_time(option.value)) return *time;
  if (contains(option.value, ":"))
    if (const auto moment = undo::parse_moment(option)) return *moment / undo::kMillisecond;
  const auto ago = parse_milliseconds(option);
  if (!ago)
    return Error{.cause = ago.error().cause,
                 .remedy =
                     "write an age such as 30m or 2d, a time of day such as 18:00, or a UTC time such as "
                     "2026-03-01T09:30"};
  return std::max<int64_t>(0, milliseconds_now() - static_cast<int64_t>(*ago));
}

std::string log_lines(const AuditRecord& record) {
  constexpr size_t kLongestShown = 400;
  const std::string time = report::local_time(record.time, "%F %T");
  const std::string ending = record.signal           ? concat("signal ", *record.signal)
                             : record.exit_status    ? concat("exit ", *record.exit_status)
                             : record.is_sequel      ? "its jobs"
                             : record.is_interrupted ? "cut off"
                                                     : "";
  const std::string duration = record.duration ? concat(*record.duration / 1000, " ms") : "";
  std::array<char, 128> head{};
  std::snprintf(head.data(), head.size(), "%s  %-5s  %-9s %9s  ", time.data(),
                std::string{name_of(record.verdict)}.c_str(), ending.c_str(), duration.c_str());
  std::string lines = concat(head.data(), printable(report::shortened(record.command, kLongestShown)), '\n');
  if (record.verdict == Decision::allow) return lines;
  return concat(lines, "    ", printable(concat('(', record.category, ") ", record.reason)), '\n');
}

Status print_new_entries(AuditReader& reader, bool as_json) {
  constexpr size_t kBatchBytes = 64 << 10;
  std::string batch;
  while (true) {
    TRY_ASSIGN(const auto entry, reader.next());
    if (entry) batch += as_json ? entry->line + '\n' : log_lines(entry->record);
    if (!entry || batch.size() >= kBatchBytes) TRY(write_output(std::exchange(batch, {})));
    if (!entry) return {};
  }
}

Result<int> show_log(const Arguments& arguments) {
  TRY_ASSIGN(const Places places, find_places(arguments));
  TRY_ASSIGN(AuditFilter filter, log_filter(arguments, places));
  PendingLog::recover(places.state);
  AuditReader reader{audit_log_path(places.state), std::move(filter)};
  if (arguments.has("lines")) {
    TRY_ASSIGN(const uint64_t count, arguments.setting("lines").number());
    TRY(reader.keep_last(count));
  } else if (arguments.has("follow")) {
    TRY(reader.keep_last(10));
  }

  TRY(print_new_entries(reader, arguments.has("json")));
  for (const std::string& warning : reader.warnings()) tell(printable(warning));
  while (arguments.has("follow")) {
    std::this_thread::sleep_for(std::chrono::milliseconds{100});
    TRY(print_new_entries(reader, arguments.has("json")));
  }
  return 0;
}

constexpr Option kLogOptions[] = {{"json", "", "the stored lines"},
                                  {"lines", "N", "the last N that match", 'n'},
                                  {"follow", "", "the last 10, then each new one", 'f'},
                                  {"here", "", "only this workspace"},
                                  {"workspace", "DIR", "only that workspace"},
                                  {"conversation", "ID", "only that conversation"},
                                  {"blocked", "", "only what was stopped"},
                                  {"verdict", "allow|ask|deny", "only that verdict"},
                                  {"category", "NAME", "only that kind of harm, such as git-loss"},
                                  kSinceOption,
                                  {"grep", "TEXT", "only commands that hold this text"}};

}  // namespace

Result<AuditFilter> log_filter(const Arguments& arguments, const Places& places) {
  AuditFilter filter{.only_blocked = arguments.has("blocked"),
                     .conversation = arguments.value("conversation"),
                     .category = arguments.value("category"),
                     .command_part = arguments.value("grep")};
  if (arguments.has("here") || arguments.has("workspace")) {
    if (places.workspace.empty())
      return Error{.cause = "there is no workspace here", .remedy = "leave out --here"};
    filter.workspace = places.workspace;
  }
  if (const auto likely = likely_spelling(filter.category, category_names());
      likely && !likely->empty() && *likely != filter.category)
    return Error{.cause = "there is no category " + quoted_excerpt(filter.category),
                 .remedy = concat("did you mean `", *likely, "`?")};
  if (arguments.has("verdict")) {
    TRY_ASSIGN(const size_t index, arguments.setting("verdict").choice({"allow", "ask", "deny"}));
    filter.verdict = static_cast<Decision>(index);
  }
  if (arguments.has("since")) {
    TRY_ASSIGN(filter.since, parse_since(arguments.setting("since")));
  }
  return filter;
}

Result<AuditFilter> workspace_filter(const Arguments& arguments, const Places& places) {
  TRY_ASSIGN(AuditFilter filter, log_filter(arguments, places));
  filter.workspace = arguments.has("all") ? "" : places.workspace;
  return filter;
}

std::string scope_of(const AuditFilter& filter) {
  return concat(filter.workspace.empty() ? "every workspace" : filter.workspace,
                filter.conversation.empty() ? "" : ", conversation ", filter.conversation);
}

constexpr Subcommand kLogCommand{.name = "log",
                                 .usage = "[--json] [-n N] [--follow] [--here] [--blocked] [--since AGE]",
                                 .summary = "every workspace's commands, oldest first",
                                 .options = kLogOptions,
                                 .refusal_inside = "the audit log cannot be read",
                                 .run = show_log};

}  // namespace gatesh
