#include "runner/supervisor/asker.h"

#include "base/files.h"
#include "base/paths.h"
#include "runner/authority/explain.h"
#include "runner/authority/old_versions.h"
#include "runner/records/approvals/describe.h"
#include "runner/settings/denied_paths.h"

namespace gatesh {
namespace {

bool may_be_loaded(const sandbox::Refusal& refusal, const Context& context) {
  const bool would_show =
      is_one_of(refusal.detail, {"cat", "tac", "head",    "tail",   "less", "more", "grep", "rg",
                                 "ag",  "sed", "awk",     "gawk",   "mawk", "cut",  "sort", "nl",
                                 "od",  "xxd", "strings", "base64", "diff", "jq",   "git"});
  const Rule* rule = find_denial(context.config.policy, Rule::Kind::read, refusal.path);
  const auto file = entry_info(refusal.path);
  return !refusal.detail.empty() && !would_show && rule && rule->offers_loading &&
         is_within(refusal.path, context.places.workspace) && file && S_ISREG(file->st_mode);
}

Running running_by(const Ruling& ruling, std::string text, const Situation& situation) {
  return {std::move(text),
          situation,
          ruling.approval(),
          ruling.grant(),
          {ruling.calls().begin(), ruling.calls().end()},
          {ruling.settled_calls().begin(), ruling.settled_calls().end()}};
}

}  // namespace

void Asker::begin_line(std::string text, const Situation& situation, const Ruling& ruling) {
  line_ = running_by(ruling, std::move(text), situation);
}

const Running& Asker::running() const {
  if (!line_ && !command_) command_ = running_by(request_.ruling, request_.text, request_.context.situation);
  return line_ ? *line_ : *command_;
}

Hearing Asker::hearing(const Situation& situation) const {
  return {.context = request_.context,
          .judge = supervisor_.judge,
          .situation = situation,
          .running = &running(),
          .jobs = [this] { return processes_of(request_.context.conversation, supervisor_); },
          .while_waiting = while_waiting_};
}

std::vector<bool> Asker::are_in_git(const std::vector<OldVersion>& versions) const {
  return gatesh::are_in_git(versions, request_.context.situation.walls, supervisor_.judge);
}

std::string Asker::offer(const Refused& refused) const {
  // A live shell's mounts are fixed when it starts.
  if (request_.is_live && (!line_ || !refused.needs.grant.write.empty() || !refused.needs.grant.load.empty()))
    return {};
  const Result<Ruling> ruling = decide(refused, hearing(running().situation));
  if (!ruling || ruling->id().empty()) return {};
  AuditRecord record = record_of(running().text, *ruling, request_.context);
  record.within = request_.record.id;
  (void)supervisor_.audit->append(record);
  return " " + how_to_approve(ruling->id());
}

std::string Asker::offer_host(const HostGrant& host) const {
  return offer({Category::host,
                concat("the sandbox refused a connection to ", approvals::destination_of(host), '.'),
                {.grant = {.hosts = {host}}}});
}

std::string Asker::offer_paths(std::span<const sandbox::Refusal> refusals) const {
  using Why = sandbox::Refusal::Why;
  Refused refused{.category = Category::path};
  Strings shown;
  Strings loaded;
  for (const sandbox::Refusal& refusal : refusals) {
    const auto& [why, path, detail] = refusal;
    if (why == Why::read_rule && may_be_loaded(refusal, request_.context)) {
      refused.needs.grant.load.push_back(path);
      loaded.emplace_back(relative_to(path, request_.context.places.workspace));
    }
    if (why == Why::read_rule || why == Why::edit_rule || why == Why::undelivered ||
        why == Why::changed_meanwhile || why == Why::locks_out ||
        !may_offer_write(path, hearing(request_.context.situation)))
      continue;
    refused.needs.grant.write.push_back(path);
    shown.push_back(concat(relative_to(path, request_.context.places.workspace),
                           why == Why::git_setting ? concat(" (setting `", detail, "`)") : ""));
  }
  Strings attempts;
  if (!shown.empty()) attempts.push_back("a change to " + join(shown, ", "));
  if (!loaded.empty()) attempts.push_back("to let a program load " + join(loaded, ", "));
  if (attempts.empty()) return {};
  refused.reason = concat("the sandbox refused ", join(attempts, " and "), '.');
  const std::string offered = offer(refused);
  return offered.empty() || loaded.empty() ? offered
                                           : concat(" With approval, programs may load, not show, ",
                                                    printable(join(loaded, ", ")), '.', offered);
}

}  // namespace gatesh
