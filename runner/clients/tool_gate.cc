#include "runner/clients/tool_gate.h"

#include "base/files.h"
#include "base/paths.h"
#include "classifier/effects/destination.h"
#include "classifier/gate.h"
#include "classifier/review/inquiry.h"
#include "runner/approvals/answer.h"
#include "runner/approvals/describe.h"
#include "runner/audit/log.h"
#include "runner/clients/temporary_files.h"
#include "runner/explain.h"
#include "runner/judged.h"
#include "sandbox/guard/git_files.h"

namespace gatesh::clients {
namespace {

using approvals::Settled;
using Kind = Ruling::Kind;

std::string offer_key(std::string_view command) { return digest(command, 32); }

void tighten(Verdict& verdict, Decision decision, std::string category, std::string reason,
             std::string safer = "") {
  if (decision <= verdict.decision) return;
  verdict.decision = decision;
  verdict.stage = Stage::rule;
  verdict.category = std::move(category);
  verdict.reason = std::move(reason);
  verdict.safer = std::move(safer);
  verdict.rule = verdict.rule_source = "";
}

bool has_person_named(const std::string& path, const Situation& situation) {
  return std::ranges::any_of(situation.intents,
                             [&path](const std::string& said) { return contains(said, path); });
}

// Whether the tool would get another program's temporary file, there being none of the sandbox's own.
bool reads_foreign_file(const std::string& path, const Context& context) {
  const TemporaryFiles temporary{context};
  return temporary.covers(path) && !entry_info(context.situation.walls.outside_path(path)) &&
         entry_info(path) && temporary.is_foreign(path);
}

// What the sandbox would have refused a command, the gate alone must refuse a tool.
void stand_in_for_walls(const FileUse& use, const Context& context, Verdict& verdict) {
  const Walls& walls = context.situation.walls;
  const std::string path = agent_tools::resolve(use.path, context.situation);
  const std::string written = absolute_path(context.situation.folder, expand_home(use.path, walls.home));
  const TemporaryFiles temporary{context};
  if (!use.changes()) {
    if (reads_foreign_file(path, context) && !has_person_named(path, context.situation))
      tighten(verdict, Decision::ask, "secrets", path + " is another program's temporary file.");
    // The machine's side of the path may be a link that commands cannot see.
    if (const std::string real = real_path(written); real != path && reads_foreign_file(path, context))
      tighten(verdict, Decision::ask, "secrets", concat(path, " is a link to ", real, '.'), "name that file");
    return;
  }
  if (temporary.covers(path) && temporary.is_foreign(path))
    tighten(verdict, Decision::deny, "local-destruction",
            concat(path, " is, or lies in, something that another program keeps in /tmp."),
            "choose another name");
  else if (real_path(written) != path)
    tighten(verdict, Decision::deny, "local-destruction",
            concat(written, " leads through a link that only the tool or only commands can see."),
            "name " + path);
  else if (context.is_read_only && !temporary.covers(path))
    tighten(verdict, Decision::deny, "profile",
            concat("the profile ", context.config.profile, " changes no files."));
  else if (sandbox::git_file_kind(path, {.walls = walls, .git = context.places.git}) !=
           sandbox::GitFile::other)
    tighten(verdict, Decision::ask, "persistence", path + " decides what git runs outside the sandbox.",
            "use `git config`");
}

void stand_in_for_egress(const std::string& url, const Context& context, Verdict& verdict) {
  const effects::Address address = effects::parse_address(url);
  const auto is_in = [&address](const Strings& list) {
    return std::ranges::any_of(list, [&address](const std::string& entry) {
      return matches_wildcard(entry, address.host) ||
             matches_wildcard(entry, concat(address.host, ':', address.port));
    });
  };
  if (is_in(context.config.network.deny))
    tighten(verdict, Decision::deny, "rule", concat("`network.deny` lists ", address.host, '.'));
  else if (context.egress == Egress::none ||
           (context.egress == Egress::listed && !is_in(context.config.network.allow)))
    tighten(verdict, Decision::deny, "profile",
            concat("the profile ", context.config.profile, " does not reach ", address.host, '.'));
}

Verdict judge_tool(const ToolCall& call, const Context& context, const Policy& policy) {
  Verdict verdict = agent_tools::judge(call, context.situation, policy);
  for (const FileUse& use : call.files) stand_in_for_walls(use, context, verdict);
  if (!call.url.empty()) stand_in_for_egress(call.url, context, verdict);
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

// A rule or a mode that asks is the person's wish to be asked. Any other block goes to the agent, until the
// person has had the chance to read of it and has replied.
bool is_for_person(const Settled& settled, const Context& context) {
  if (settled.verdict.decision != Decision::ask || settled.id.empty()) return false;
  if (is_one_of(settled.verdict.category, {"rule", "mode"})) return true;
  const auto block = approvals::find_block(context.places, settled.id);
  const auto conversation = read_conversation(context.places, context.conversation);
  return block && conversation && conversation->spoke >= block->first;
}

Ruling ruling_on(const Settled& settled, const Context& context, Dialog dialog) {
  const Verdict& verdict = settled.verdict;
  Ruling ruling;
  if (verdict.decision == Decision::allow) {
    ruling = {Kind::allow, "gatesh: " + printable(verdict.reason)};
  } else if (dialog == Dialog::available && is_for_person(settled, context)) {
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
  TRY_ASSIGN(const AuditLog log, AuditLog::open(context.places.state));
  return log.append(record);
}

// Returns where a lone file is to be read instead, if anywhere.
Result<std::string> line_up_files(const ToolCall& call, const Context& context) {
  const Walls& walls = context.situation.walls;
  const TemporaryFiles temporary{context};
  std::string instead;
  for (const FileUse& use : call.files) {
    const std::string path = agent_tools::resolve(use.path, context.situation);
    const std::string inside = walls.outside_path(path);
    if (use.changes()) {
      if (temporary.covers(path)) TRY(temporary.show_to_tool(path, true));
    } else if (reads_foreign_file(path, context)) {
      std::ignore = temporary.show_to_commands(path);
    } else if (temporary.covers(path)) {
      const bool is_copied =
          !temporary.is_foreign(path) && !is_folder(inside) && temporary.show_to_tool(path, false);
      if (!is_copied) instead = inside;
    } else if (review::is_only_in_sandbox(path, walls)) {
      instead = inside;
    }
    const std::string written = absolute_path(context.situation.folder, expand_home(use.path, walls.home));
    if (instead.empty() && real_path(written) != path && !reads_foreign_file(path, context)) instead = path;
  }
  if (!instead.empty() && real_path(instead) != instead)
    return Error{.cause = "the path leads through a link that a command has just made"};
  return call.files.size() == 1 ? instead : "";
}

}  // namespace

Result<Context> load_hook_context(const Environment& environment, const std::string& folder,
                                  const std::string& conversation) {
  // The agent may stand in a folder that has gone, or that only commands can see.
  std::string entered = folder;
  while (!entered.empty() && ::chdir(entered.c_str()) != 0 && entered != "/" && entered.starts_with('/'))
    entered = std::string{parent_path(entered)};
  TRY_ASSIGN(Context context, load_context(environment, {.conversation = conversation}, {}));
  TRY(remember_workspace(context.places, conversation));
  context.situation.arguments = {"bash"};
  return context;
}

Result<Ruling> before_tool(const ToolCall& call, const Context& context, Dialog dialog) {
  const std::string text = call.text();
  const auto judge_under = [&](const Policy& policy) { return judge_tool(call, context, policy); };
  const Verdict verdict = judge_under(context.config.policy);
  Settled settled = approvals::settle(
      verdict, {text, context.situation, judge_under, call.input, narrowest_rule(call, context.situation)},
      context);
  // Falling back takes a command's grant away, and lets the walls do the rest.
  if (!verdict.grant.empty() && settled.verdict.grant.empty())
    tighten(settled.verdict, Decision::ask, "mode", "the call reaches outside the workspace.");

  Ruling ruling = ruling_on(settled, context, dialog);
  const AuditRecord record = record_of(text, settled.verdict, context);
  if (ruling.kind != Kind::block) {
    TRY_ASSIGN(ruling.read_instead, line_up_files(call, context));
  }
  TRY(log_call(record, settled, context));
  return ruling;
}

Status after_tool(const ToolCall& call, const Context& context) {
  const TemporaryFiles temporary{context};
  for (const FileUse& use : call.files)
    if (const std::string path = agent_tools::resolve(use.path, context.situation);
        use.changes() && temporary.covers(path))
      TRY(temporary.show_to_commands(path));
  return {};
}

Result<Ruling> before_command(std::string_view command, const Context& context, Dialog dialog) {
  Verdict verdict = judge(command, context.situation, context.config.policy);
  fit_to_context(verdict, context);
  const Settled settled =
      approvals::settle(std::move(verdict), {command, context.situation}, context, approvals::Purpose::relay);
  const Ruling ruling = ruling_on(settled, context, dialog);
  // An offer that the person turned down must not stand for this call.
  if (ruling.kind == Kind::dialog || context.has_offers)
    TRY(change_conversation(context.places, context.conversation, [&](Conversation& conversation) {
      conversation.offers.erase(offer_key(command));
      if (ruling.kind == Kind::dialog) conversation.offers[offer_key(command)] = settled.id;
    }));
  if (ruling.kind != Kind::allow)
    TRY(log_call(record_of(command, settled.verdict, context), settled, context));
  return ruling;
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
