#include "runner/authority/docket.h"

#include <algorithm>

#include "base/state_file.h"
#include "runner/authority/explain.h"
#include "runner/authority/fall_back.h"
#include "runner/authority/holding.h"
#include "runner/authority/identity.h"
#include "runner/authority/lasting.h"
#include "runner/authority/notify.h"

namespace gatesh {

using approvals::Approval;
using approvals::ApprovedStart;
using approvals::BlockList;
using State = approvals::Block::State;

std::string Docket::key() const {
  return is_whole(question_)
             ? approvals::key_of(question_, hearing_.situation)
             : approvals::key_of(ShellCommand{hearing_.running->text}, hearing_.running->situation);
}

Result<const query::Survey::Answer*> Docket::survey() {
  if (!survey_ && std::holds_alternative<ToolUse>(question_)) survey_.emplace();
  if (!survey_) {
    const query::Survey asked{is_whole(question_) ? approvals::text_of(question_) : hearing_.running->text};
    TRY_ASSIGN(survey_, hearing_.judge.ask(
                            asked, is_whole(question_) ? hearing_.situation : hearing_.running->situation,
                            context_.config.policy, {.while_waiting = hearing_.while_waiting}));
  }
  return &*survey_;
}

void Docket::mention(const Status& status) {
  if (!status)
    finding_.notices.push_back("cannot keep track of approvals: " + printable(status.error().text()));
}

void Docket::lapse(Block& block, std::string_view why) {
  block.state = State::lapsed;
  finding_.notices.push_back(concat("approval ", block.id, " has lapsed, since ", printable(why), '.'));
}

Status Docket::take_approval() {
  if (!is_whole(question_) || finding_.verdict.decision == Decision::deny ||
      !BlockList::may_hold_approvals(folder_))
    return {};
  // Before the lock is taken, since the judge may be slow.
  const auto list = BlockList::read(folder_);
  const auto is_for_this = [own = key()](const Block& block) {
    return block.state == State::approved && block.key == own;
  };
  const bool is_expected = list && std::ranges::any_of(list->blocks, is_for_this);
  if (is_expected) TRY(survey());
  // If the last approval has lapsed, saving spares later commands this look.
  if (is_expected || !list || std::ranges::count(list->blocks, State::approved, &Block::state) == 0)
    mention(use_approvals(survey_ ? survey_->scripts : std::vector<TrustedScript>{}));
  return {};
}

Status Docket::use_approvals(const std::vector<TrustedScript>& scripts) {
  std::optional<FolderLock> lock;
  if (hearing_.purpose != Purpose::look) {
    TRY_ASSIGN(lock, FolderLock::take(folder_));
  }
  TRY_ASSIGN(BlockList list, BlockList::read(folder_));
  const std::string own_key = key();
  std::vector<Block*> fitting;
  Approval approval;
  bool has_changed = std::ranges::count(list.blocks, State::approved, &Block::state) == 0;
  for (Block& block : list.blocks) {
    if (block.state != State::approved || block.key != own_key || !survey_) continue;
    if (block.scripts == approvals::key_of(scripts)) {
      fitting.push_back(&block);
      approval.add(block.approval);
    } else {
      lapse(block, what_changed(block, scripts));
      has_changed = true;
    }
  }

  const bool is_answered =
      finding_.verdict.decision == Decision::allow || has(approval.verdicts, approvals::key_of(finding_));
  for (Block* block : fitting) {
    if (is_answered && hearing_.purpose == Purpose::run) block->state = State::used;
    if (!is_answered && !block->approval.verdicts.empty()) lapse(*block, what_changed(*block, finding_));
    has_changed |= block->state != State::approved;
  }
  const std::string id = fitting.empty() ? "" : fitting.back()->id;
  // Nothing runs on an approval that could be used again.
  if (has_changed && lock) TRY(list.save());
  if (is_answered && !id.empty()) approved_ = {id, std::move(approval)};
  return {};
}

Result<Docket::Block> Docket::new_block() {
  const Verdict& verdict = finding_.verdict;
  TRY_ASSIGN(const auto* surveyed, survey());
  AuditRecord record =
      make_audit_record(is_whole(question_) ? approvals::text_of(question_) : hearing_.running->text, verdict,
                        context_.secrets.values);
  Block block{.state = verdict.decision == Decision::deny ? State::denied : State::waiting,
              .workspace = context_.places.workspace,
              .folder = (is_whole(question_) ? hearing_.situation : hearing_.running->situation).folder,
              .conversation = context_.conversation,
              .command = std::move(record.command),
              .category = std::string{name_of(verdict.category)},
              .reason = std::move(record.reason),
              .safer = verdict.safer,
              .rule = std::move(record.rule),
              .rule_source = verdict.rule_source,
              .key = key(),
              .scripts = approvals::key_of(surveyed->scripts),
              .approval = is_whole(question_) ? Approval{} : hearing_.running->approval,
              .scripts_run = surveyed->scripts};

  if (const auto* refused = std::get_if<Refused>(&question_)) {
    const Approval needs{.grant = finding_.grant, .destroys_unkept = refused->needs.destroys_unkept};
    block.approval.add(needs);
    block.lasting = approvals::lasting_openings(needs, hearing_.situation.walls);
  } else if (const auto* program = std::get_if<ProgramStart>(&question_)) {
    ApprovedStart start = approvals::start_of(*program, verdict, hearing_.situation);
    // Its arguments differ from run to run, or there are many such calls: asking about each would never end.
    const auto is_alike = [&start](const ApprovedStart& approved) { return approved.is_like(start); };
    if (std::ranges::any_of(block.approval.starts, is_alike)) start.call.clear();
    start.shown = make_audit_record(approvals::text_of(question_), verdict, context_.secrets.values).command;
    block.approval.starts.push_back(std::move(start));
  } else {
    const bool is_of_harm = verdict.category != Category::mode;
    block.approval = {
        .verdicts = {approvals::key_of(finding_)}, .grant = finding_.grant, .destroys_unkept = is_of_harm};
    block.doings = approvals::doings_of(finding_);
    // The gate at exec knows the other calls by their words.
    for (const std::string& unsure : is_of_harm ? surveyed->unsure_programs : Strings{})
      add_once(block.approval.starts, ApprovedStart{unsure, block.category});
  }

  if (block.state != State::waiting) {
    block.approval = {};
  } else if (block.is_of(Category::registry)) {
    block.registries = finding_.grant.hosts;
    block.lasting = {};
  } else if (!std::holds_alternative<Refused>(question_)) {
    block.lasting = approvals::lasting_rules(question_, finding_, hearing_);
  }
  return block;
}

Result<std::string> Docket::record_outcome() {
  if (hearing_.purpose == Purpose::look) return std::string{};
  if (finding_.verdict.decision == Decision::allow) {
    end_run_of_blocks();
    return std::string{};
  }
  TRY_ASSIGN(Block block, new_block());
  const bool is_refusal = std::holds_alternative<Refused>(question_);
  // It has that already, or the profile would not open it for anyone.
  if (is_refusal && block.approval == hearing_.running->approval) return std::string{};
  // A refusal says nothing about the agent. One command's programs count once.
  const std::string harm = is_refusal ? "" : block.harm();
  mention(store(block, harm.empty() || is_whole(question_) ? harm : block.key));
  return block.id;
}

// The person has approved this text, and may wonder why that did not count.
void Docket::mention_missed_approval(const BlockList& list, const Block& block) {
  const auto last =
      std::ranges::find(list.blocks.rbegin(), list.blocks.rend(), block.command, &Block::command);
  if (last == list.blocks.rend()) return;
  if (last->state == State::approved && last->folder != block.folder)
    finding_.notices.push_back(
        concat("approval ", last->id, " is for this command in ", printable(last->folder), '.'));
  else if (last->state == State::lapsed && last->is_past_its_time())
    finding_.notices.push_back(concat("approval ", last->id, " has lapsed, since it was given more than ",
                                      approvals::kApprovalLastsMinutes, " minutes ago."));
}

// Counts `cause`, if there is one, towards falling back. The block gets its id once it is saved.
Status Docket::store(Block& block, const std::string& cause) {
  const bool can_be_approved = block.state == State::waiting;
  // Before the lock is taken, since the judge may be slow.
  const auto held =
      can_be_approved ? approvals::command_to_hold(block, question_, hearing_) : approvals::HeldCommand{};
  {
    TRY_ASSIGN(const FolderLock lock, FolderLock::take(folder_));
    // First, so that a list that cannot be kept does not stop the count.
    if (!cause.empty() && approvals::can_fall_back(context_)) mention(count(cause));
    TRY_ASSIGN(BlockList list, BlockList::read(folder_));
    if (can_be_approved) mention_missed_approval(list, block);
    Block added = list.add(block);
    TRY(list.save());
    block = std::move(added);
    const Status is_held = can_be_approved ? hold_command(folder_, block.id, held) : Status{};
    mention(is_held);
    finding_.is_queued = can_be_approved && block.can_wait() && is_held && held.obstacle.empty() &&
                         held.stakes.failure.empty();
  }
  return can_be_approved && block.count == 1 ? notify(block, context_) : Status{};
}

Status Docket::count(const std::string& cause) {
  approvals::Tally tally = approvals::read_tally(context_);
  if (tally.has_fallen_back()) return {};
  tally.count(cause);
  if (tally.has_fallen_back()) finding_.notices.push_back(fall_back_notice(tally, context_));
  return write_tally(folder_, tally);
}

void Docket::end_run_of_blocks() {
  if (!is_whole(question_) || hearing_.purpose == Purpose::look || !approvals::can_fall_back(context_))
    return;
  const auto has_run = [](const approvals::Tally& tally) {
    return !tally.in_a_row.empty() && !tally.has_fallen_back();
  };
  if (!has_run(approvals::read_tally(context_))) return;
  const auto lock = FolderLock::take(folder_);
  if (!lock) return mention(lock.error());
  approvals::Tally tally = approvals::read_tally(context_);
  if (!has_run(tally)) return;
  tally.in_a_row.clear();
  mention(write_tally(folder_, tally));
}

}  // namespace gatesh
