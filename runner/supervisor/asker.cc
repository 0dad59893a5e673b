#include "runner/supervisor/asker.h"

#include "base/paths.h"
#include "classifier/gate.h"
#include "runner/approvals/describe.h"
#include "runner/judged.h"

namespace gatesh {
namespace {

// A script must not be the way round what the gate denies to a command, such as editing gatesh's settings.
bool may_be_opened(const std::string& path, const Context& context) {
  Policy policy = context.config.policy;
  policy.mode = Mode::automatic;
  const Verdict verdict = judge("echo >> " + shell_quote(path), context.situation, policy);
  const bool is_in_workspace = is_within(path, context.places.workspace);
  return verdict.decision != Decision::deny && (is_in_workspace || has(verdict.grant.write, path));
}

}  // namespace

void Asker::begin_line(std::string text, const Situation& situation, approvals::Leave leave) {
  line_ = {std::move(text), situation, std::move(leave)};
}

approvals::Running Asker::running() const {
  if (line_) return {{line_->text, line_->situation}, line_->leave};
  return {{request_.text, request_.context.situation}, request_.leave};
}

std::string Asker::offer(approvals::Refused refused) const {
  // A live shell's mounts are fixed when it starts.
  if (request_.is_live && (!line_ || !refused.needs.grant.write.empty())) return {};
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
  for (const auto& [why, path, detail] : refusals) {
    if (why == Why::read_rule || why == Why::edit_rule || why == Why::undelivered ||
        why == Why::changed_meanwhile || !may_be_opened(path, request_.context))
      continue;
    refused.needs.grant.write.push_back(path);
    shown.push_back(concat(relative_to(path, request_.context.places.workspace),
                           why == Why::git_setting ? concat(" (setting `", detail, "`)") : ""));
  }
  if (shown.empty()) return {};
  refused.reason = concat("the sandbox refused a change to ", join(shown, ", "), '.');
  return offer(std::move(refused));
}

}  // namespace gatesh
