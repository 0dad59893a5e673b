#include "runner/supervisor/asker.h"

#include "base/files.h"
#include "base/paths.h"
#include "classifier/gate.h"
#include "runner/frontends/shell/judged.h"
#include "runner/records/approvals/describe.h"
#include "runner/settings/denied_paths.h"

namespace gatesh {
namespace {

// A script must not be the way round what the gate denies to a command, such as editing gatesh's settings.
bool may_be_opened(const std::string& path, const Context& context) {
  Policy policy = context.config.policy;
  policy.mode = Mode::automatic;
  const Verdict verdict = judge("echo >> " + shell_quote(path), context.situation, policy);
  const bool is_in_workspace = context.situation.walls.is_in_workspace(path);
  return verdict.decision != Decision::deny && (is_in_workspace || has(verdict.grant.write, path));
}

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

}  // namespace

void Asker::begin_line(std::string text, const Situation& situation, approvals::Approval approval) {
  line_ = {std::move(text), situation, std::move(approval)};
}

approvals::Running Asker::running() const {
  if (line_) return {{line_->text, line_->situation}, line_->approval};
  return {{request_.text, request_.context.situation}, request_.approval};
}

std::string Asker::offer(approvals::Refused refused) const {
  // A live shell's mounts are fixed when it starts.
  if (request_.is_live && (!line_ || !refused.needs.grant.write.empty() || !refused.needs.grant.load.empty()))
    return {};
  const Verdict verdict{.stage = Stage::rule,
                        .category = refused.category,
                        .reason = refused.reason,
                        .grant = refused.needs.grant};
  AuditRecord record = record_of(running().question.text, verdict, request_.context);
  record.within = request_.record.id;
  record.block = approvals::record_refusal(std::move(refused), running(), request_.context);
  if (record.block.empty()) return {};
  (void)audit_.append(record);
  return " " + approvals::how_to_approve(record.block);
}

std::string Asker::offer_host(const HostGrant& host) const {
  return offer({"host",
                concat("the sandbox refused a connection to ", approvals::destination_of(host), '.'),
                {.grant = {.hosts = {host}}}});
}

std::string Asker::offer_paths(std::span<const sandbox::Refusal> refusals) const {
  using Why = sandbox::Refusal::Why;
  approvals::Refused refused{.category = "path"};
  Strings shown;
  Strings loaded;
  for (const sandbox::Refusal& refusal : refusals) {
    const auto& [why, path, detail] = refusal;
    if (why == Why::read_rule && may_be_loaded(refusal, request_.context)) {
      refused.needs.grant.load.push_back(path);
      loaded.emplace_back(relative_to(path, request_.context.places.workspace));
    }
    if (why == Why::read_rule || why == Why::edit_rule || why == Why::undelivered ||
        why == Why::changed_meanwhile || why == Why::locks_out || !may_be_opened(path, request_.context))
      continue;
    refused.needs.grant.write.push_back(path);
    shown.push_back(concat(relative_to(path, request_.context.places.workspace),
                           why == Why::git_setting ? concat(" (setting `", detail, "`)") : ""));
  }
  Strings deeds;
  if (!shown.empty()) deeds.push_back("a change to " + join(shown, ", "));
  if (!loaded.empty()) deeds.push_back("to let a program load " + join(loaded, ", "));
  if (deeds.empty()) return {};
  refused.reason = concat("the sandbox refused ", join(deeds, " and "), '.');
  const std::string offered = offer(std::move(refused));
  return offered.empty() || loaded.empty() ? offered
                                           : concat(" With approval, programs may load, not show, ",
                                                    printable(join(loaded, ", ")), '.', offered);
}

}  // namespace gatesh
