#include "runner/frontends/clients/tool_gate.h"

#include "base/files.h"
#include "base/paths.h"
#include "classifier/effects/destination.h"
#include "classifier/gate.h"
#include "runner/authority/explain.h"
#include "runner/authority/identity.h"
#include "runner/frontends/clients/known_versions.h"
#include "runner/frontends/clients/temporary_files.h"
#include "runner/frontends/clients/tool_walls.h"
#include "runner/frontends/shell/judged.h"
#include "runner/records/approvals/answer.h"
#include "runner/records/approvals/describe.h"
#include "runner/records/audit/log.h"
#include "runner/records/history/store.h"
#include "sandbox/undo/edits.h"

namespace gatesh::clients {
namespace {

using approvals::Settled;
using Kind = ToolDecision::Kind;

std::string offer_key(std::string_view command) { return digest(command, 32); }

Verdict judge_tool(const ToolCall& call, const Context& context, const Policy& policy) {
  Verdict verdict = agent_tools::judge(call, context.situation, policy);
  stand_in_for_walls(call, context, verdict);
  fit_to_context(verdict, context);
  return verdict;
}

std::string narrowest_rule(const ToolCall& call, const Situation& situation) {
  if (!call.server.empty()) return call.tool;
  if (!call.url.empty()) return concat("WebFetch(domain:", effects::parse_address(call.url).host, ')');
  if (call.files.size() != 1) return "";
  const std::string path = agent_tools::resolve(call.files[0].path, situation);
  if (path.find_first_of("*?[\\") != std::string::npos) return "";
  return concat(call.files[0].changes() ? "Edit(/" : "Read(/", path, ')');
}

Settled settle_tool(ToolCall call, const Context& context, approvals::Purpose purpose) {
  if (std::ranges::any_of(call.files, &FileUse::changes))
    call.known_versions = known_versions(context.places, context.conversation);
  const std::string text = call.text();
  const auto judge_under = [&](const Policy& policy) { return judge_tool(call, context, policy); };
  const Verdict verdict = judge_under(context.config.policy);
  Settled settled = approvals::settle(
      verdict, {text, context.situation, judge_under, call.input, narrowest_rule(call, context.situation)},
      context, purpose);
  // Falling back takes a command's grant away, and lets the walls do the rest.
  if (!verdict.grant.empty() && settled.verdict.grant.empty())
    tighten(settled.verdict, Decision::ask, "mode", "the call reaches outside the workspace.");
  return settled;
}

Settled settle_command(std::string_view command, const Context& context, approvals::Purpose purpose) {
  Verdict verdict = judge(command, context.situation, context.config.policy);
  fit_to_context(verdict, context);
  // The shell will consult the model, and once is enough for a command that is not blocked already.
  if (verdict.decision == Decision::allow) verdict.for_model = nullptr;
  return approvals::settle(std::move(verdict), {command, context.situation}, context, purpose);
}

// The block that this met before the person's last message, if it still waits for an answer.
std::optional<approvals::Block> block_replied_to(const approvals::JudgedText& question,
                                                 const Context& context) {
  const auto replied = read_conversation(context.places, context.conversation).value_or({}).replied_to;
  const auto found = replied.empty() ? replied.end() : replied.find(key_of(question));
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
bool is_for_person(const Settled& settled, bool has_replied) {
  return settled.verdict.decision == Decision::ask && !settled.id.empty() &&
         (has_replied || is_one_of(settled.verdict.category, {"rule", "mode"}));
}

ToolDecision ruling_on(const Settled& settled, Dialog dialog, bool has_replied) {
  const Verdict& verdict = settled.verdict;
  ToolDecision ruling;
  if (verdict.decision == Decision::allow) {
    ruling = {.kind = Kind::allow,
              .message = "gatesh: " + printable(verdict.reason),
              .was_approved = !settled.id.empty()};
  } else if (dialog == Dialog::available && is_for_person(settled, has_replied)) {
    ruling = {Kind::dialog, "gatesh: " + printable(verdict.reason)};
    if (const Strings opened = approvals::describe(verdict.grant); !opened.empty())
      ruling.message += concat(" A yes opens: ", printable(join(opened, ", ")), '.');
  } else {
    ruling.message = "gatesh: " + block_message(verdict, settled.id);
    if (verdict.decision == Decision::ask && !settled.id.empty())
      ruling.message += concat(" (or reply here with: approve ", settled.id, ')');
  }
  for (const std::string& notice : settled.notices) ruling.message += "\ngatesh: " + notice;
  return ruling;
}

Status log_call(AuditRecord record, const Settled& settled, const Context& context) {
  record.block = settled.id;
  return AuditLog{context.places.state}.append(record);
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
  const Settled settled = settle_tool(call, context, approvals::Purpose::run);
  const bool has_replied = settled.verdict.decision == Decision::ask && has_replied_to(settled.id, context);
  ToolDecision ruling = ruling_on(settled, dialog, has_replied);
  const AuditRecord record = record_of(call.text(), settled.verdict, context);
  if (ruling.kind != Kind::block) {
    TRY_ASSIGN(ruling.read_instead, line_up_files(call, context));
    TRY(keep_for_undo(call, record, context));
  }
  if (ruling.kind == Kind::allow)
    TRY(note_known_versions(context.places, context.conversation, settled.verdict.shown));
  TRY(log_call(record, settled, context));
  return ruling;
}

Status after_tool(const ToolCall& call, const Context& context) {
  const TemporaryFiles temporary{context};
  for (const FileUse& use : call.files) {
    if (!use.changes()) continue;
    const std::string path = agent_tools::resolve(use.path, context.situation);
    if (temporary.covers(path)) TRY(temporary.show_to_commands(path));
    if (use.how == FileUse::How::rewrite)
      TRY(note_known_versions(context.places, context.conversation, std::vector{ShownFile{path}}));
    const auto id = read_file(entry_link(path, context));
    if (id && ::unlink(entry_link(path, context).c_str()) == 0)
      TRY(undo::note_after_edit(undo_store(context), *id));
  }
  return {};
}

Result<ToolDecision> before_command(std::string_view command, const Context& context, Dialog dialog) {
  Settled settled = settle_command(command, context, approvals::Purpose::relay);
  const auto earlier =
      dialog == Dialog::none ? std::nullopt : block_replied_to({command, context.situation}, context);
  // It was stopped while it ran, by something that its text does not show.
  if (earlier && earlier->approval.verdicts.empty() && settled.verdict.decision == Decision::allow) {
    tighten(settled.verdict, Decision::ask, earlier->category, earlier->reason);
    settled.verdict.grant = earlier->approval.grant;
    settled.id = earlier->id;
  }
  const ToolDecision ruling = ruling_on(settled, dialog, earlier.has_value());
  // An offer that the person turned down must not stand for this call.
  if (ruling.kind == Kind::dialog || context.has_offers)
    TRY(change_conversation(context.places, context.conversation, [&](Conversation& conversation) {
      conversation.offers.erase(offer_key(command));
      if (ruling.kind == Kind::dialog) conversation.offers[offer_key(command)] = settled.id;
    }));
  if (ruling.kind != Kind::allow)
    TRY(log_call(record_of(command, settled.verdict, context), settled, context));
  else
    TRY(note_known_versions(context.places, context.conversation, settled.verdict.shown));
  return ruling;
}

bool would_allow(const ToolCall& call, const Context& context) {
  return settle_tool(call, context, approvals::Purpose::look).verdict.decision == Decision::allow;
}

bool would_allow(std::string_view command, const Context& context) {
  return settle_command(command, context, approvals::Purpose::look).verdict.decision == Decision::allow;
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
