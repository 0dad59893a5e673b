#include "runner/frontends/clients/tool_gate.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "classifier/agent_tools/tool_call.h"
#include "runner/authority/explain.h"
#include "runner/authority/identity.h"
#include "runner/frontends/clients/known_versions.h"
#include "runner/frontends/clients/masked_copy.h"
#include "runner/frontends/clients/temporary_files.h"
#include "runner/frontends/clients/tool_walls.h"
#include "runner/frontends/shell/load_context.h"
#include "runner/frontends/shell/petitioner.h"
#include "runner/records/approvals/answer.h"
#include "runner/records/approvals/describe.h"
#include "runner/records/audit/log.h"
#include "runner/records/history/store.h"
#include "runner/settings/profile/survey.h"
#include "sandbox/undo/edits.h"

namespace gatesh::clients {
namespace {

using Kind = ToolDecision::Kind;

std::string offer_key(std::string_view command) { return digest(command, 32); }

Result<Ruling> ruling_on_tool(ToolCall call, bool is_masked, const Context& context, Purpose purpose) {
  if (std::ranges::any_of(call.files, &FileUse::changes))
    call.known_versions = known_versions(context.places, context.conversation);
  call.holds_mask = contains(call.input, kMaskedSecret);
  call.is_masked = is_masked;
  std::optional<Objection> of_walls = objection_of_walls(call, context);
  return Petitioner{context}.ask(ToolUse{std::move(call), std::move(of_walls)}, purpose);
}

// The block that this met before the person's last message, if it still waits for an answer.
std::optional<approvals::Block> block_replied_to(const ShellCommand& command, const Context& context) {
  const auto replied = read_conversation(context.places, context.conversation).value_or({}).replied_to;
  const auto found =
      replied.empty() ? replied.end() : replied.find(approvals::key_of(command, context.situation));
  if (found == replied.end()) return std::nullopt;
  auto block = approvals::find_block(context.places, found->second);
  return block && block->state == approvals::Block::State::waiting ? std::optional{*std::move(block)}
                                                                   : std::nullopt;
}

bool has_replied_to(const std::string& id, const Context& context) {
  return std::ranges::any_of(read_conversation(context.places, context.conversation).value_or({}).replied_to,
                             [&id](const auto& entry) { return entry.second == id; });
}

// A rule or a mode that asks is the person's wish to be asked. Any other block goes to the agent, until the
// person has had the chance to read of it and has replied.
bool is_for_person(const Verdict& verdict, const std::string& id, bool has_replied) {
  return verdict.decision == Decision::ask && !id.empty() &&
         (has_replied || verdict.category == Category::rule || verdict.category == Category::mode);
}

ToolDecision decision_on(const Verdict& verdict, const Grant& grant, const std::string& id, Dialog dialog,
                         bool has_replied) {
  if (verdict.decision == Decision::allow)
    return {
        .kind = Kind::allow, .message = "gatesh: " + printable(verdict.reason), .was_approved = !id.empty()};
  if (dialog == Dialog::available && is_for_person(verdict, id, has_replied)) {
    const Strings opened = approvals::describe(grant);
    return {Kind::dialog,
            concat("gatesh: ", printable(verdict.reason),
                   opened.empty() ? "" : concat(" A yes opens: ", printable(join(opened, ", ")), '.'))};
  }
  const bool can_be_approved = verdict.decision == Decision::ask && !id.empty();
  return {Kind::block, concat("gatesh: ", block_message(verdict, id),
                              can_be_approved ? concat(" (or reply here with: approve ", id, ')') : "")};
}

ToolDecision decision_on(const Ruling& ruling, Dialog dialog, bool has_replied) {
  ToolDecision decision = decision_on(ruling.verdict(), ruling.grant(), ruling.id(), dialog, has_replied);
  if (decision.kind == Kind::block) decision.message += queue_note(ruling);
  for (const std::string& notice : ruling.notices()) decision.message += "\ngatesh: " + notice;
  return decision;
}

// Leads from a file that a tool is changing to its undo entry.
std::string entry_link(const std::string& path, const Context& context) {
  return concat(context.places.conversation_state(context.conversation), "/editing-", digest(path, 32));
}

Status keep_for_undo(const ToolCall& call, const AuditRecord& record, const Context& context) {
  int kept = 0;
  for (const FileUse& use : call.files) {
    const std::string path = agent_tools::resolve(use.path, context.situation);
    if (!use.changes() || TemporaryFiles{context}.covers(path)) continue;
    const std::string id = ++kept == 1 ? record.id : concat(record.id, '.', kept);
    if (const Status saved =
            undo::keep_before_edit(undo_store(context), undo_heading(id, record.command, context), path);
        !saved)
      return Error{.cause = concat("cannot keep ", path, " for undo: ", saved.error().cause),
                   .remedy = saved.error().remedy};
    TRY(replace_file(entry_link(path, context), id));
    const sandbox::FileCall edit{.action = sandbox::FileAction::write, .path = path, .open_flags = O_WRONLY};
    if (hard_links_in(context).reaches_other_names(edit)) TRY(sandbox::break_hard_link(edit));
  }
  return {};
}

// The agent may stand in a folder that has gone, or that only commands can see.
void enter_nearest(std::string folder) {
  while (folder.starts_with('/') && ::chdir(folder.c_str()) != 0 && folder != "/")
    folder = std::string{parent_path(folder)};
}

}  // namespace

Result<Places> enter_hook_folder(const Environment& environment, const std::string& folder,
                                 const std::string& conversation) {
  enter_nearest(folder);
  TRY_ASSIGN(Places places, find_places(environment, {.conversation = conversation}));
  TRY(remember_workspace(places, conversation));
  return places;
}

Result<Context> load_hook_context(const Environment& environment, const std::string& folder,
                                  const std::string& conversation) {
  enter_nearest(folder);
  TRY_ASSIGN(Context context, load_context(environment, {.conversation = conversation}, {}));
  TRY(remember_workspace(context.places, conversation));
  context.situation.arguments = {"bash"};
  return context;
}

Result<ToolDecision> before_tool(const ToolCall& call, const Context& context, Dialog dialog) {
  const std::optional<std::string> masked = masked_contents(call, context);
  TRY_ASSIGN(const Ruling ruling, ruling_on_tool(call, masked.has_value(), context, Purpose::run));
  const bool has_replied = ruling.verdict().decision == Decision::ask && has_replied_to(ruling.id(), context);
  ToolDecision decision = decision_on(ruling, dialog, has_replied);
  const AuditRecord record = record_of(call.text(), ruling, context);
  if (decision.kind != Kind::block) {
    TRY_ASSIGN(decision.read_instead,
               masked ? write_masked_copy(call, *masked, context) : line_up_files(call, context));
    TRY(keep_for_undo(call, record, context));
  }
  if (decision.kind == Kind::allow)
    TRY(note_known_versions(context.places, context.conversation, ruling.shown()));
  TRY(AuditLog{context.places.state}.append(record));
  return decision;
}

Status after_tool(const ToolCall& call, const Context& context) {
  const TemporaryFiles temporary{context};
  for (const FileUse& use : call.files) {
    if (!use.changes()) continue;
    const std::string path = agent_tools::resolve(use.path, context.situation);
    if (temporary.covers(path)) TRY(temporary.show_to_commands(path));
    if (is_surveyed_name(file_name(path))) forget_survey(context.places);
    if (use.how == FileUse::How::rewrite)
      TRY(note_known_versions(context.places, context.conversation, std::vector{ShownFile{path}}));
    const auto id = read_file(entry_link(path, context));
    if (id && ::unlink(entry_link(path, context).c_str()) == 0)
      TRY(undo::note_after_edit(undo_store(context), *id));
  }
  return {};
}

Result<ToolDecision> before_command(std::string_view text, const Context& context, Dialog dialog) {
  const ShellCommand command{std::string{text}};
  TRY_ASSIGN(const Ruling ruling, Petitioner{context}.ask(command, Purpose::relay));
  const auto earlier = dialog == Dialog::none ? std::nullopt : block_replied_to(command, context);
  ToolDecision decision = decision_on(ruling, dialog, earlier.has_value());
  std::optional<AuditRecord> record;
  if (!ruling.allows()) {
    record = record_of(text, ruling, context);
  } else if (earlier && earlier->approval.verdicts.empty()) {
    // It was stopped while it ran, by something that its text does not show. That block is put to the person.
    const Verdict stopped{
        .stage = Stage::rule, .category = category_named(earlier->category), .reason = earlier->reason};
    decision = decision_on(stopped, earlier->approval.grant, earlier->id, dialog, true);
    record = record_of(text, stopped, context);
    record->block = earlier->id;
    record->grant = earlier->approval.grant;
  }
  // An offer that the person turned down must not stand for this call.
  if (decision.kind == Kind::dialog || context.has_offers)
    TRY(change_conversation(context.places, context.conversation, [&](Conversation& conversation) {
      conversation.offers.erase(offer_key(text));
      if (decision.kind == Kind::dialog) conversation.offers[offer_key(text)] = record->block;
    }));
  TRY(record ? AuditLog{context.places.state}.append(*record)
             : note_known_versions(context.places, context.conversation, ruling.shown()));
  return decision;
}

bool would_allow(const ToolCall& call, const Context& context) {
  return ruling_on_tool(call, false, context, Purpose::look).value_or({}).allows();
}

bool would_allow(std::string_view command, const Context& context) {
  return Petitioner{context}.ask(ShellCommand{std::string{command}}, Purpose::look).value_or({}).allows();
}

Status accept_offer(std::string_view command, const Context& context) {
  if (!context.has_offers) return {};
  std::string id;
  TRY(change_conversation(context.places, context.conversation, [&](Conversation& conversation) {
    if (const auto offer = conversation.offers.extract(offer_key(command))) id = offer.mapped();
  }));
  // If the block has gone meanwhile, the command is simply judged as any other.
  if (!id.empty()) std::ignore = approvals::answer(context.places, id, approvals::Answer::once);
  return {};
}

}  // namespace gatesh::clients
