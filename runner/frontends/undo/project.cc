#include "runner/frontends/undo/project.h"

#include "base/paths.h"
#include "runner/frontends/report/git_work.h"
#include "runner/frontends/report/words.h"
#include "runner/frontends/undo/repositories.h"
#include "runner/records/audit/log.h"
#include "runner/records/audit/reader.h"
#include "runner/records/history/store.h"
#include "runner/settings/sections.h"

namespace gatesh::undo {
namespace {

std::optional<int64_t> parse_local_time(const std::string& text) {
  const time_t present = ::time(nullptr);
  for (const std::string_view format :
       {"%H:%M", "%H:%M:%S", "%F", "%F %H:%M", "%F %H:%M:%S", "%FT%H:%M", "%FT%H:%M:%S"}) {
    tm fields{};
    ::localtime_r(&present, &fields);
    fields.tm_hour = fields.tm_min = fields.tm_sec = 0;
    const char* end = ::strptime(text.c_str(), std::string{format}.c_str(), &fields);
    if (!end || *end != '\0') continue;
    fields.tm_isdst = -1;
    if (tm today = fields; format.starts_with("%H") && ::mktime(&today) > present) --fields.tm_mday;
    return nanoseconds_of({::mktime(&fields), 0});
  }
  return std::nullopt;
}

// Oldest first.
std::vector<AuditRecord> commands_run(const Places& places, AuditFilter filter) {
  filter.verdict = Decision::allow;
  filter.workspace = places.workspace;
  AuditReader reader{audit_log_path(places.state), std::move(filter)};
  std::vector<AuditRecord> records;
  while (auto next = reader.next().value_or({})) records.push_back(std::move(next->record));
  return records;
}

// Where a command sent something in the person's name. A fetch or an install changes nothing there.
std::string place_changed_by(const AuditRecord& record) {
  const auto may_change = [](const SignIn& one) {
    return !one.pushes.empty() || !one.logins.empty() || (one.program != "git" && one.program != "ssh");
  };
  if (record.block.empty() &&
      (record.grant.installs || std::ranges::none_of(record.grant.sign_ins, may_change)))
    return "";
  Strings hosts;
  for (const Traffic& traffic : record.network)
    if (traffic.outcome == Traffic::Outcome::reached && traffic.sent > 0) add_once(hosts, traffic.host);
  return join(hosts, ", ");
}

bool may_move_remote_refs(const PastEntry* entry) {
  return std::ranges::any_of(entry->steps, [](const Step& step) {
    return contains(step.path, "/refs/remotes/") || contains(step.path, "/reftable/");
  });
}

// Also to a remote on this machine, or by a program that git was only a part of.
bool has_pushed(const PastEntry& entry) {
  return has(split(entry.heading.command, ' '), "push") && !contains(entry.heading.command, "stash push") &&
         may_move_remote_refs(&entry);
}

Status write_copy(const std::string& path, const Version& version, const std::string& origin) {
  TRY(make_folders(std::string{parent_path(path)}, 0777));
  if (S_ISLNK(version.mode)) {
    TRY_ASSIGN(const std::string text, version.read(origin, 0));
    return checked(::symlink(text.c_str(), path.c_str()), path);
  }
  TRY_ASSIGN(const UniqueFd file, open_file(path, O_RDWR | O_CREAT | O_EXCL, version.mode & 0777));
  Status written = version.write_to(file.get(), origin);
  if (!written) ::unlink(path.c_str());
  return written;
}

}  // namespace

Result<int64_t> parse_moment(const Setting& when) {
  if (const auto local = parse_local_time(when.value)) return *local;
  if (const auto utc = when.value.ends_with('Z') ? parse_audit_time(when.value) : std::nullopt)
    return std::min(*utc, INT64_MAX / kMillisecond) * kMillisecond;
  const auto age =
      when.value.find_first_not_of("0123456789.") == std::string::npos ? Error{} : parse_milliseconds(when);
  if (!age)
    return when.error(concat(quoted_excerpt(when.value), " is no age, time or id of a command here"),
                      "write it as 2h, 18:00 or 2026-03-01T18:00, or see gatesh undo --list");
  return now() - static_cast<int64_t>(std::min<uint64_t>(*age, now() / kMillisecond)) * kMillisecond;
}

Project::Project(const Context& context)
    : context_{context},
      git_{find_trusted_program("git", context.situation.environment.get("PATH"), context.situation.walls)
               .value_or("")} {}

History Project::history(int64_t since) const {
  return History::read(context_.places, context_.config.undo, since);
}

Result<int64_t> Project::parse_when(const Setting& when) const {
  Result<int64_t> moment = parse_moment(when);
  if (moment && (when.value.size() < kShortestSureId ||
                 when.value.find_first_not_of("0123456789abcdef") != std::string::npos))
    return moment;
  const History all = history();
  const Result<const PastEntry*> entry = all.named(when.value);
  if (entry) return (*entry)->started;
  if (entry.error().code != ENOENT) return entry.error();
  // One that changed nothing has no entry.
  const std::vector<AuditRecord> logged = commands_run(context_.places, {.id = when.value});
  return logged.empty() ? moment : logged.front().time * kMillisecond;
}

PlanOptions Project::plan_options(bool is_forced) const {
  const Places& places = context_.places;
  return {is_forced, places.workspace, places.git ? places.git->common : ""};
}

NetChange Project::net_change(const Span& span, const NetChangeOptions& options) const {
  return undo::net_change(span, plan_options(!options.is_preview || options.is_forced), git_, options);
}

std::vector<Change> Project::take_back(const Span& span, Heading own, bool is_forced) const {
  const PlanOptions options = plan_options(is_forced);
  const Store store = undo_store(context_);
  own.is_undo = true;
  own.workspace = options.workspace;
  Strings whole;
  for (const PastEntry* entry : span.entries)
    if (span.paths.empty() && entry->started >= span.since) whole.push_back(entry->heading.id);
  own.undoes = join(whole, " ");
  Plan plan = plan_undo(span, options);
  Restorer restorer{
      {store,
       std::move(own),
       {.roots = {"/"}, .git_folder = options.git_folder, .is_guarded = guarded_paths(context_)}}};
  restorer.restore_files(plan);
  restore_repositories(plan, options, git_, store, restorer);
  return restorer.finish(span);
}

Result<std::vector<Change>> Project::copy_into(const Span& span, const std::string& folder) const {
  TRY(make_folders(folder, 0777));
  TRY_ASSIGN(const Strings present, list_folder(folder));
  if (!present.empty()) return Error{.cause = folder + " is not empty", .remedy = "name a new folder"};
  Plan plan = plan_undo(span, plan_options(true));
  std::set<std::string> changed;
  std::vector<Change> changes;
  plan.tree.visit([&](const std::string& path, const Node& node) {
    if (!node.then.why_left.empty())
      changes.push_back({Change::Kind::left, path, node.then.why_left, node.then.area});
    if (node.differs() && !node.then.is_quiet) changed.emplace(database_of(path));
  });
  for (const std::string& name : changed)
    for (const std::string& path : {name, name + "-wal", name + "-journal"}) {
      const Node& node = plan.tree.at(path);
      if (!S_ISREG(node.then.version.mode) && !S_ISLNK(node.then.version.mode)) continue;
      const std::string copy = absolute_path(folder, "./" + shown(path));
      const Status done = write_copy(copy, node.then.version, node.origin);
      changes.push_back({done ? Change::Kind::copied : Change::Kind::failed, copy,
                         done ? "" : done.error().text(), node.then.area});
    }
  if (changes.empty())
    return Error{.cause = "there is no old file to write: undo would bring none back",
                 .remedy = "see gatesh undo --list"};
  return changes;
}

Strings Project::beyond_undo(const Span& span, bool is_whole_period) const {
  constexpr size_t kLongestCommand = 80;
  const auto quoted = [](const std::string& command) {
    return concat('`', report::shortened(command, kLongestCommand), '`');
  };
  // A command is logged under the time that it was given, which can be well before its first change.
  const AuditFilter filter =
      is_whole_period || span.entries.empty()
          ? AuditFilter{.conversation = span.conversation, .since = span.since / kMillisecond}
          : AuditFilter{.id = span.entries.front()->heading.id};
  std::map<std::string, Strings> pushed;  // refs, by command
  if (std::ranges::any_of(span.entries, may_move_remote_refs))
    for (const auto& push : report::GitWork::of(*this, span).pushes)
      pushed[push.entry->heading.id].push_back(push.ref);
  const auto push_by = [&pushed](const std::string& id) {
    return pushed.contains(id) ? "the push to " + first_few(pushed.at(id)) : "the push";
  };
  Strings lines;
  std::set<std::string> told;
  for (const AuditRecord& record : commands_run(context_.places, filter))
    if (const std::string place = place_changed_by(record); !place.empty() && told.insert(record.id).second)
      lines.push_back(
          concat(pushed.contains(record.id) ? push_by(record.id) + ", and whatever else " : "whatever ",
                 quoted(record.command), " did at ", place));
  for (const PastEntry* entry : span.entries)
    if (!told.contains(entry->heading.id) && (pushed.contains(entry->heading.id) || has_pushed(*entry)))
      lines.push_back(concat(push_by(entry->heading.id), " by ", quoted(entry->heading.command)));
  return lines;
}

std::string Project::shown(const std::string& path) const {
  return std::string{relative_to(path, context_.places.workspace)};
}

std::string Project::path_of(const std::string& written) const {
  const std::string path = absolute_path(context_.places.folder, written);
  // A command may have put a symlink where a folder of the workspace was.
  return is_within(path, context_.places.workspace) || path == "/"
             ? path
             : join_path(real_path(parent_path(path)), file_name(path));
}

}  // namespace gatesh::undo
