#include "runner/authority/settle.h"

#include "base/gate/rule_syntax.h"
#include "base/paths.h"
#include "base/state_file.h"
#include "classifier/effects/effects.h"
#include "classifier/model/advice.h"
#include "classifier/running.h"
#include "runner/authority/identity.h"
#include "runner/authority/lasting.h"
#include "runner/authority/model.h"
#include "runner/authority/notify.h"
#include "runner/frontends/shell/judged.h"
#include "runner/records/approvals/block_list.h"
#include "runner/records/approvals/tally.h"

namespace gatesh::approvals {
namespace {

using State = Block::State;

constexpr std::string_view kFallBackCategory = "mode";

// `manual`, but with no allow rule that `auto` had set aside.
Policy fallen_back_policy(Policy policy) {
  policy.mode = Mode::manual;
  std::erase_if(policy.allow, [&policy](const Rule& rule) {
    return rules::is_broad(rule, policy.tool_facts) ||
           (rule.kind == Rule::Kind::bash && policy.auto_mode.classify_all_shell);
  });
  return policy;
}

std::string fall_back_notice(const Tally& tally, const Context& context) {
  return concat("after ", tally.why_fallen_back(),
                is_unattended(context) ? ", nothing outside the workspace is opened"
                                       : ", the mode has dropped from auto to manual",
                " until the person answers or speaks again.");
}

// One question's dealings with the state.
class Settlement {
 public:
  Settlement(Verdict verdict, const JudgedText& question, const Context& context,
             Purpose purpose = Purpose::run)
      : question_{question}, context_{context}, purpose_{purpose}, settled_{std::move(verdict)} {
    settled_.notices = std::move(settled_.verdict.notices);
  }

  Settled settle_whole() && {
    const Tally tally = can_fall_back(context_) ? read_tally(context_) : Tally{};
    if (tally.has_fallen_back() && decision() == Decision::allow) fall_back(tally);
    if (decision() != Decision::deny && BlockList::may_hold_approvals(folder_)) mention(use_approvals());
    if (purpose_ == Purpose::look) return std::move(settled_);
    if (decision() != Decision::allow)
      mention(record_whole());
    else if (!tally.in_a_row.empty() && !tally.has_fallen_back())
      mention(end_run_of_blocks());
    let_learning_run_through();
    return std::move(settled_);
  }

  Settled settle_start(const Strings& words, const Situation& situation, const JudgeUnder& judge_under,
                       const Approval& approval) && {
    Verdict& verdict = settled_.verdict;
    if (decision() == Decision::allow) {
      if (!verdict.grant.empty() && approval == Approval{} && is_unattended(context_) &&
          has_fallen_back(context_))
        verdict.grant = {};
      return std::move(settled_);
    }
    ApprovedStart start{std::string{file_name(words.front())}, verdict.category,
                        digest(call_key(situation.folder, words), 32)};
    const auto is_alike = [&start](const ApprovedStart& approved) {
      return approved.program == start.program && approved.category == start.category;
    };
    const auto covers = [&](const ApprovedStart& approved) {
      return is_alike(approved) && (approved.call.empty() || approved.call == start.call);
    };
    if (decision() == Decision::ask && std::ranges::any_of(approval.starts, covers)) {
      verdict.decision = Decision::allow;
      return std::move(settled_);
    }
    // Its arguments differ from run to run, or there are many such calls: asking about each would never end.
    if (std::ranges::any_of(approval.starts, is_alike)) start.call.clear();
    start.shown = record_of(command_line(words), verdict, context_).command;
    Block block = new_block(approval);
    block.approval.starts.push_back(std::move(start));
    mention(record(std::move(block), key_of(question_), [&] {
      return lasting_rules(verdict, effects::analyze_argv(words, situation, context_.config.policy.tables),
                           {"", situation}, judge_under, context_);
    }));
    let_learning_run_through();
    return std::move(settled_);
  }

  std::string settle_refusal(const Approval& needs, const Approval& approval) && {
    Block block = new_block(approval);
    block.approval.add(needs);
    if (block.category == kRegistryCategory) block.registries = needs.grant.hosts;
    mention(record(std::move(block), {}, [&] { return lasting_openings(needs, question_.situation.walls); }));
    return settled_.id;
  }

 private:
  [[nodiscard]] Decision decision() const { return settled_.verdict.decision; }

  void mention(const Status& status) {
    if (!status)
      settled_.notices.push_back("cannot keep track of approvals: " + printable(status.error().text()));
  }

  const effects::Analysis& analysis() {
    if (!analysis_)
      analysis_ = question_.judge_tool
                      ? effects::Analysis{}
                      : effects::analyze(question_.text, question_.situation, context_.config.policy.tables);
    return *analysis_;
  }

  const std::vector<TrustedScript>& scripts() {
    if (!scripts_) scripts_ = scripts_of(analysis(), question_.situation.walls);
    return *scripts_;
  }

  [[nodiscard]] Verdict judge_under(const Policy& policy) const {
    Verdict verdict = question_.judge_tool ? question_.judge_tool(policy)
                                           : judge(question_.text, question_.situation, policy);
    fit_to_context(verdict, context_);
    return verdict;
  }

  void fall_back(const Tally& tally) {
    Verdict& verdict = settled_.verdict;
    const std::string notice = fall_back_notice(tally, context_);
    if (!is_unattended(context_)) {
      Verdict stricter = judge_under(fallen_back_policy(context_.config.policy));
      if (stricter.decision == Decision::allow) return;
      stricter.grant = std::move(verdict.grant);
      verdict = std::move(stricter);
    } else if (!verdict.grant.write.empty()) {
      // Without its grant the write would land in the sandbox's own home folder, and seem to succeed.
      verdict.decision = Decision::ask;
      verdict.stage = Stage::rule;
      verdict.category = kFallBackCategory;
      verdict.reason = concat("the command would write to ", verdict.grant.write.front(), '.');
    } else if (std::exchange(verdict.grant, {}).empty()) {
      return;
    }
    is_fall_back_ = true;
    settled_.notices.push_back(notice);
  }

  Status use_approvals() {
    std::optional<FolderLock> lock;
    if (purpose_ != Purpose::look) {
      TRY_ASSIGN(lock, FolderLock::take(folder_));
    }
    TRY_ASSIGN(BlockList list, BlockList::read(folder_));
    const std::string key = key_of(question_);
    const std::string asked = decision() == Decision::ask ? key_of(settled_.verdict) : "";
    std::vector<Block*> fitting;
    Approval approval;
    // If the last approval has lapsed, saving spares later commands this look.
    bool has_changed = std::ranges::count(list.blocks, State::approved, &Block::state) == 0;
    for (Block& block : list.blocks) {
      if (block.state != State::approved || block.key != key) continue;
      if (block.scripts == key_of(scripts())) {
        fitting.push_back(&block);
        approval.add(block.approval);
      } else {
        lapse(block, what_changed(block, scripts()));
        has_changed = true;
      }
    }
    const bool is_answered = asked.empty() || has(approval.verdicts, asked);
    for (Block* block : fitting) {
      if (is_answered && purpose_ == Purpose::run) block->state = State::used;
      if (!is_answered && !block->approval.verdicts.empty())
        lapse(*block, what_changed(*block, settled_.verdict));
      has_changed |= block->state != State::approved;
    }
    const std::string id = fitting.empty() ? "" : fitting.back()->id;
    // Nothing runs on an approval that could be used again.
    if (has_changed && lock) TRY(list.save());
    if (is_answered && !id.empty()) let_through(id, std::move(approval));
    return {};
  }

  // The block stays on record, which is what the policy is learned from.
  void let_learning_run_through() {
    Verdict& verdict = settled_.verdict;
    if (!context_.config.is_learning || decision() != Decision::ask) return;
    verdict.decision = Decision::allow;
    verdict.reason =
        concat("a learning run let through what would be blocked (", verdict.category, "): ", verdict.reason);
    settled_.approval.destroys_unkept = true;
    settled_.notices.push_back(printable(verdict.reason));
  }

  void lapse(Block& block, std::string_view why) {
    block.state = State::lapsed;
    settled_.notices.push_back(concat("approval ", block.id, " has lapsed, since ", printable(why), '.'));
  }

  // The person has approved this text, and may wonder why that did not count.
  void mention_missed_approval(const BlockList& list, const Block& block) {
    const auto last =
        std::ranges::find(list.blocks.rbegin(), list.blocks.rend(), block.command, &Block::command);
    if (last == list.blocks.rend()) return;
    if (last->state == State::approved && last->folder != block.folder)
      settled_.notices.push_back(
          concat("approval ", last->id, " is for this command in ", printable(last->folder), '.'));
    else if (last->state == State::lapsed && last->is_past_its_time())
      settled_.notices.push_back(concat("approval ", last->id, " has lapsed, since it was given more than ",
                                        kApprovalLastsMinutes, " minutes ago."));
  }

  void let_through(const std::string& id, Approval approval) {
    Verdict& verdict = settled_.verdict;
    verdict.steps.push_back({"person", "approved " + id});
    verdict.reason = decision() == Decision::ask
                         ? concat("the person approved it (", id, "): ", verdict.reason)
                         : concat("the person approved what it needs (", id, ").");
    verdict.decision = Decision::allow;
    verdict.stage = Stage::rule;
    verdict.category.clear();
    verdict.safer.clear();
    add_to_grant(verdict.grant, context_.narrowed(approval.grant));
    if (is_fall_back_) settled_.notices.clear();
    settled_.id = id;
    settled_.approval = std::move(approval);
  }

  Block new_block(const Approval& carried) {
    const Verdict& verdict = settled_.verdict;
    AuditRecord record = record_of(question_.text, verdict, context_);
    return {.state = decision() == Decision::deny ? State::denied : State::waiting,
            .workspace = context_.places.workspace,
            .folder = question_.situation.folder,
            .conversation = context_.conversation,
            .command = std::move(record.command),
            .category = verdict.category,
            .reason = std::move(record.reason),
            .safer = verdict.safer,
            .rule = std::move(record.rule),
            .rule_source = verdict.rule_source,
            .key = key_of(question_),
            .scripts = key_of(scripts()),
            .approval = carried,
            .scripts_run = scripts()};
  }

  Status record_whole() {
    const Verdict& verdict = settled_.verdict;
    Block block = new_block({.verdicts = {key_of(verdict)},
                             .grant = verdict.grant,
                             .destroys_unkept = verdict.category != kFallBackCategory});
    block.doings = doings_of(verdict);
    // The gate at exec knows the other calls by their words.
    for (const effects::Invocation& call : analysis().invocations)
      if ((!call.words_known || call.folder.empty() || is_fed_arguments(call)) && !call.program.empty() &&
          !call.is_builtin && !call.is_wrapper && !call.read_only && verdict.category != kFallBackCategory)
        add_once(block.approval.starts, ApprovedStart{call.program, verdict.category});
    if (block.category == kRegistryCategory) block.registries = verdict.grant.hosts;
    // An outage says nothing about the agent.
    const std::string cause = block.category == model::kUnavailableCategory ? "" : block.cause();
    return record(std::move(block), cause, [&] {
      const auto judge_again = [this](const Policy& policy) {
        return judge_under(is_fall_back_ ? fallen_back_policy(policy) : policy);
      };
      return lasting_rules(verdict, analysis(), question_, judge_again, context_);
    });
  }

  bool is_fed_arguments(const effects::Invocation& call) {
    return call.parent >= 0 &&
           tool_facts(analysis().invocations[call.parent].program, context_.config.policy.tool_facts)
               .is(Trait::adds_arguments);
  }

  // Counts `cause`, if there is one, towards falling back.
  Status record(Block block, const std::string& cause, const std::function<Lasting()>& find_lasting) {
    const bool can_be_approved = block.state == State::waiting;
    if (!can_be_approved) block.approval = {};
    // Before the lock is taken, since this asks the gate again.
    if (can_be_approved && block.category != kRegistryCategory) block.lasting = find_lasting();
    {
      TRY_ASSIGN(const FolderLock lock, FolderLock::take(folder_));
      // First, so that a list that cannot be kept does not stop the count.
      if (!cause.empty() && can_fall_back(context_)) mention(count(cause));
      TRY_ASSIGN(BlockList list, BlockList::read(folder_));
      if (can_be_approved) mention_missed_approval(list, block);
      block = list.add(std::move(block));
      TRY(list.save());
      settled_.id = block.id;
    }
    return can_be_approved && block.count == 1 ? notify(block, context_) : Status{};
  }

  Status count(const std::string& cause) {
    Tally tally = read_tally(context_);
    if (tally.has_fallen_back()) return {};
    tally.count(cause);
    if (tally.has_fallen_back()) settled_.notices.push_back(fall_back_notice(tally, context_));
    return write_tally(folder_, tally);
  }

  Status end_run_of_blocks() {
    TRY_ASSIGN(const FolderLock lock, FolderLock::take(folder_));
    Tally tally = read_tally(context_);
    if (tally.has_fallen_back()) return {};
    tally.in_a_row.clear();
    return write_tally(folder_, tally);
  }

  const JudgedText& question_;
  const Context& context_;
  const Purpose purpose_;
  const std::string folder_ = context_.places.project_state();
  Settled settled_;
  std::optional<effects::Analysis> analysis_;
  std::optional<std::vector<TrustedScript>> scripts_;
  bool is_fall_back_ = false;
};

}  // namespace

Settled settle(Verdict verdict, const JudgedText& question, const Context& context, Purpose purpose) {
  consult_model(verdict, context);
  return Settlement{std::move(verdict), question, context, purpose}.settle_whole();
}

Settled settle_start(Verdict verdict, const Strings& words, const Situation& situation,
                     const JudgeUnder& judge_under, const Running& running, const Context& context) {
  consult_model(verdict, context);
  if (verdict.decision == Decision::allow && verdict.grant.empty()) return {std::move(verdict)};
  return Settlement{std::move(verdict), running.question, context}.settle_start(words, situation, judge_under,
                                                                                running.approval);
}

std::string record_refusal(Refused refused, const Running& running, const Context& context) {
  refused.needs.grant = context.narrowed(std::move(refused.needs.grant));
  Approval with_needs = running.approval;
  with_needs.add(refused.needs);
  if (with_needs == running.approval) return {};
  Verdict verdict{.category = std::move(refused.category), .reason = std::move(refused.reason)};
  return Settlement{std::move(verdict), running.question, context}.settle_refusal(refused.needs,
                                                                                  running.approval);
}

std::string how_to_approve(std::string_view id) {
  return concat("If the person wants this, they can run: gatesh approve ", id);
}

}  // namespace gatesh::approvals
