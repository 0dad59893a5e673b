#include "runner/authority/explain.h"

#include <nlohmann/json.hpp>

#include "base/json_text.h"
#include "base/text.h"
#include "runner/records/approvals/describe.h"
#include "runner/records/audit/record.h"

namespace gatesh {
namespace {

constexpr size_t kContextBytes = 60;

bool continues_character(char byte) { return (byte & 0xc0) == 0x80; }

size_t columns_of(std::string_view text) {
  return text.size() - std::ranges::count_if(text, continues_character);
}

std::string underlined(std::string_view command, size_t begin, size_t end) {
  const size_t line_start = begin == 0 ? 0 : command.rfind('\n', begin - 1) + 1;
  const size_t line_end = std::min(command.find('\n', begin), command.size());
  end = std::min({end, line_end, begin + 4 * kContextBytes});
  size_t first = std::max(line_start, begin - std::min(begin, kContextBytes));
  size_t last = std::min(line_end, end + kContextBytes);
  while (first < begin && continues_character(command[first])) ++first;
  while (last < line_end && continues_character(command[last])) ++last;

  std::string before = first > line_start ? "…" : "";
  if (contains(command, "\n"))
    before = concat("line ", std::ranges::count(command.substr(0, begin), '\n') + 1, ": ", before);
  before += printable(command.substr(first, begin - first));
  const std::string part = printable(command.substr(begin, end - begin));
  return concat("  ", before, part, printable(command.substr(end, last - end)), last < line_end ? "…" : "",
                "\n  ", std::string(columns_of(before), ' '),
                std::string(std::max<size_t>(columns_of(part), 1), '^'), '\n');
}

std::string headline(const Verdict& verdict) {
  std::string text =
      verdict.category == Category::none ? ": " : concat(" (", name_of(verdict.category), "): ");
  text += verdict.reason;
  if (!verdict.rule.empty() && !contains(verdict.reason, verdict.rule_source))
    text += contains(verdict.reason, verdict.rule)
                ? concat(" The rule is in ", verdict.rule_source, '.')
                : concat(" Rule: `", verdict.rule, "` in ", verdict.rule_source, '.');
  return printable(text);
}

std::string sentence(std::string_view text) { return concat(text, text.ends_with('.') ? "" : "."); }

}  // namespace

std::string block_message(const Verdict& verdict, std::string_view id, Stopped stopped) {
  std::string text = concat("blocked", headline(verdict),
                            stopped == Stopped::whole_command
                                ? " Nothing ran.\n  "
                                : " That program did not start, but what came before it ran.\n  ");
  if (!verdict.safer.empty()) text += concat("Safer: ", printable(sentence(verdict.safer)), ' ');
  if (verdict.decision == Decision::deny) return text + "Asking will not change this.";
  return text + (id.empty() ? "Ask the person if this is needed." : how_to_approve(id));
}

std::string queue_note(const Ruling& ruling) {
  if (!ruling.is_queued()) return {};
  return concat("\n  It is queued for the person, who can run it later with: gatesh approve ", ruling.id(),
                " --run\n  Carry on with the rest of your work. If you change what it would send, give it "
                "again at the end.");
}

std::string explain(const Verdict& verdict, const Grant& grant, std::string_view command) {
  std::string text =
      concat(name_of(verdict.decision), verdict.reason.empty() ? "" : headline(verdict), "\n\n");
  if (verdict.decision != Decision::allow && verdict.begin < std::min(verdict.end, command.size()))
    text += underlined(command, verdict.begin, verdict.end) + '\n';
  for (const Step& step : verdict.steps) text += approvals::labelled_line(step.stage, step.outcome);
  for (const std::string& opened : approvals::describe(grant))
    text += approvals::labelled_line("grant", opened);
  if (!verdict.safer.empty()) text += approvals::labelled_line("safer", verdict.safer);
  return text;
}

std::string to_json(const Verdict& verdict, const Grant& grant) {
  using Json = nlohmann::ordered_json;
  Json answer{{"decision", name_of(verdict.decision)},
              {"stage", name_of(verdict.stage)},
              {"category", verdict.category == Category::none ? Json{} : Json(name_of(verdict.category))},
              {"reason", verdict.reason},
              {"effects", Json::array()},
              {"grant", Json::parse(to_json(grant))}};
  for (const EffectSummary& effect : verdict.effects)
    answer["effects"].push_back({{"kind", effect.kind}, {"target", effect.target}});
  if (!verdict.safer.empty()) answer["safer"] = verdict.safer;
  if (!verdict.rule.empty()) answer["rule"] = {{"text", verdict.rule}, {"file", verdict.rule_source}};
  if (verdict.begin < verdict.end) answer["span"] = {verdict.begin, verdict.end};
  return json_text(answer);
}

std::string how_to_approve(std::string_view id) {
  return concat("If the person wants this, they can run: gatesh approve ", id);
}

AuditRecord record_of(std::string_view command, const Verdict& verdict, const Context& context) {
  AuditRecord record = make_audit_record(command, verdict, context.secrets.values);
  record.workspace = context.places.workspace;
  record.folder = context.places.folder;
  record.conversation = context.conversation;
  record.syslog = context.config.syslog;
  return record;
}

AuditRecord record_of(std::string_view command, const Ruling& ruling, const Context& context) {
  AuditRecord record = record_of(command, ruling.verdict(), context);
  record.block = ruling.id();
  record.grant = ruling.grant();
  return record;
}

}  // namespace gatesh
