// One question's dealings with the stored blocks and their count. It changes no verdict. Where the state
// cannot be used, it adds a notice to the finding, and a block stands with no id.
#pragma once

#include <optional>
#include <string>

#include "runner/authority/assess.h"
#include "runner/records/approvals/block_list.h"

namespace gatesh {

class Docket {
 public:
  struct Approved {
    std::string id;
    approvals::Approval approval;
  };

  Docket(const Question& question, const Hearing& hearing, Finding& finding)
      : question_{question}, hearing_{hearing}, context_{hearing.context}, finding_{finding} {}

  // Uses up the person's approval of this very question, if it answers the finding. Lets others lapse.
  Status take_approval();
  [[nodiscard]] const std::optional<Approved>& approved() const { return approved_; }

  // Records and counts a block, and returns its id. An allow ends a run of blocks.
  Result<std::string> record_outcome();
  void end_run_of_blocks();

 private:
  using Block = approvals::Block;

  // Of the command that an approval would be for.
  [[nodiscard]] std::string key() const;
  Result<const query::Survey::Answer*> survey();
  void mention(const Status& status);
  void lapse(Block& block, std::string_view why);
  void mention_missed_approval(const approvals::BlockList& list, const Block& block);
  Status use_approvals(const std::vector<TrustedScript>& scripts);
  Result<Block> new_block();
  Status store(Block& block, const std::string& cause);
  Status count(const std::string& cause);

  const Question& question_;
  const Hearing& hearing_;
  const Context& context_;
  Finding& finding_;
  const std::string folder_ = context_.places.project_state();
  std::optional<query::Survey::Answer> survey_;
  std::optional<Approved> approved_;
};

}  // namespace gatesh
