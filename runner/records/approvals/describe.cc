#include "runner/records/approvals/describe.h"

#include "base/files.h"

namespace gatesh::approvals {
namespace {

// Each line behind a bar, so that none can pose as ours, and with no gap to push others out of sight.
std::string command_lines(std::string_view command) {
  constexpr size_t kLongestGap = 40;
  const auto lines = split(command, '\n');
  std::string text;
  for (const std::string_view line : lines) {
    std::string shown{line};
    for (size_t gap = 0; (gap = shown.find(std::string(kLongestGap, ' '), gap)) != std::string::npos;) {
      const size_t length = std::min(shown.find_first_not_of(' ', gap), shown.size()) - gap;
      shown.replace(gap, length, concat(" [", length, " spaces] "));
    }
    text += labelled_line(text.empty() ? "command" : "", concat(lines.size() > 1 ? "| " : "", shown));
  }
  return text;
}

}  // namespace

std::string labelled_line(std::string_view label, std::string_view text) {
  constexpr size_t kLabelColumns = 9;
  return concat("  ", label, std::string(kLabelColumns - std::min(label.size(), kLabelColumns - 1), ' '),
                printable(text), '\n');
}

std::string describe(const Block& block) {
  std::string text = command_lines(block.command) + labelled_line("in", block.folder) +
                     labelled_line("stopped", concat('(', block.category, ") ", block.reason));
  for (const std::string& opened : describe(block.approval.grant)) text += labelled_line("opens", opened);
  for (const HostGrant& host : block.registries)
    text += labelled_line("keeps", destination_of(host) + " as a package registry, for every workspace");
  for (const ApprovedStart& start : block.approval.starts)
    text += labelled_line("starts", start.call.empty()
                                        ? concat(start.program, ", with any arguments (", start.category, ')')
                                        : start.shown);
  return text;
}

std::string describe_with_lasting(const Block& block) {
  std::string text = describe(block);
  for (const std::string& setting : describe(block.lasting)) text += labelled_line("always", setting);
  if (!block.lasting.empty()) text += labelled_line("", cost_of(block.lasting));
  return text;
}

Strings describe(const Lasting& lasting) {
  Strings lines;
  for (const LastingRule& rule : lasting.allow) {
    std::string line = "permissions.allow: " + rule.text;
    for (const TrustedScript& script : rule.scripts) line += concat(", while ", script.path, " is unchanged");
    lines.push_back(printable(line));
  }
  for (const std::string& host : lasting.hosts) lines.push_back("network.allow: " + printable(host));
  for (const std::string& path : lasting.write) lines.push_back("filesystem.write: " + printable(path));
  for (const std::string& path : lasting.read) lines.push_back("filesystem.read: " + printable(path));
  return lines;
}

std::string cost_of(const Lasting& lasting) {
  Strings costs;
  if (!lasting.allow.empty())
    costs.emplace_back("such calls are no longer checked for what they would lose or send");
  if (!lasting.hosts.empty()) costs.emplace_back("every command, and what it installs, can send data there");
  if (!lasting.write.empty()) costs.emplace_back("every command can change what is there");
  if (!lasting.read.empty()) costs.emplace_back("every program can read it");
  return costs.empty() ? "" : "The price: " + join(costs, "; ") + '.';
}

std::string why_not_lasting(const Block& block) {
  if (!block.rule.empty())
    return printable(
        concat("the rule ", block.rule, " decides until it is taken out of ", block.rule_source));
  if (block.state == Block::State::denied)
    return "no setting lets an agent do this, but you can do it yourself";
  if (block.is_of(Category::registry)) return "approving it once is remembered for every workspace";
  if (!block.approval.grant.write.empty())
    return "to allow this for good, list the folder under `filesystem.write`";
  return "no rule is narrow enough to allow this for good";
}

Strings describe(const Grant& grant) {
  Strings phrases;
  for (const std::string& path : grant.read) phrases.push_back("read " + printable(path));
  for (const std::string& path : grant.load) phrases.push_back("may load, not show, " + printable(path));
  for (const std::string& path : grant.write) phrases.push_back("write " + printable(path));
  for (const std::string& path : grant.remotes) phrases.push_back("push to " + printable(path));
  for (const HostGrant& host : grant.hosts) phrases.push_back("host " + printable(destination_of(host)));
  for (const std::string& name : grant.variables) phrases.push_back("variable " + printable(name));
  for (const std::string& kind : grant.registries)
    phrases.push_back(concat("your ", printable(kind), " registry"));
  for (const SignIn& one : grant.sign_ins) {
    const auto list = [&](std::string_view what, const Strings& items) {
      for (const std::string& item : items)
        phrases.push_back(printable(concat(what, item, ", for ", one.program, " alone")));
    };
    list("read ", one.files);
    list("variable ", one.variables);
    list("credentials to fetch ", one.fetches);
    list("credentials to push to ", one.pushes);
    list("credentials for ", one.logins);
    if (one.signs) list("", {"the signing key"});
    if (one.uses_engine) list("", {"the container engine's socket"});
  }
  return phrases;
}

std::string destination_of(const HostGrant& host) {
  if (host.port == 0) return host.host;
  return concat(has(host.host, ':') ? concat('[', host.host, ']') : host.host, ':', host.port);
}

std::string age_of(int64_t milliseconds) {
  const int64_t seconds = std::max<int64_t>(0, milliseconds_now() - milliseconds) / 1000;
  if (seconds < 120) return concat(seconds, 's');
  if (seconds < 7200) return concat(seconds / 60, 'm');
  return seconds < int64_t{48} * 3600 ? concat(seconds / 3600, 'h') : concat(seconds / 86400, 'd');
}

}  // namespace gatesh::approvals
