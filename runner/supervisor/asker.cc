#include "runner/supervisor/asker.h"

namespace gatesh {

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
  const std::string id = approvals::record_refusal(std::move(refused), running(), request_.context);
  return id.empty() ? "" : "\n  " + approvals::how_to_approve(id);
}

}  // namespace gatesh
