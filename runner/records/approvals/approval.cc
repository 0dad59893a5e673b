#include "runner/records/approvals/approval.h"

namespace gatesh::approvals {
namespace {

template <typename List>
void add_each_once(List& list, const List& more) {
  for (const auto& item : more) add_once(list, item);
}

}  // namespace

void Approval::add(const Approval& more) {
  add_each_once(verdicts, more.verdicts);
  add_each_once(starts, more.starts);
  add_to_grant(grant, more.grant);
  destroys_unkept |= more.destroys_unkept;
}

void add_to_grant(Grant& grant, const Grant& more) {
  add_each_once(grant.read, more.read);
  add_each_once(grant.load, more.load);
  add_each_once(grant.write, more.write);
  add_each_once(grant.remotes, more.remotes);
  add_each_once(grant.hosts, more.hosts);
  add_each_once(grant.variables, more.variables);
}

}  // namespace gatesh::approvals
