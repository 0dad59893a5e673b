// The person's own ssh runs outside, so their keys, agent, known hosts and jump hosts all work as they do
// there.
#include "base/files.h"
#include "base/paths.h"
#include "runner/authority/grants/ssh_settings.h"
#include "runner/authority/sign_in/configured.h"
#include "runner/supervisor/sign_in/credential_broker.h"
#include "runner/supervisor/sign_in/ssh_call.h"

namespace gatesh::sign_in {
namespace {

constexpr int kSshFailed = 255;

// ssh looks in the account's home folder. When HOME names another, that one is the person's.
Strings plain_ssh(const std::string& home) {
  Strings words{"ssh"};
  if (real_path(home_from_passwd() + "/.") == home) return words;
  const auto settings = read_file(home + "/.ssh/config");
  words.insert(words.end(), {"-F", settings ? home + "/.ssh/config" : "none"});
  if (!settings || !contains(to_lower(*settings), "userknownhostsfile"))
    words.insert(words.end(), {"-o", concat("UserKnownHostsFile=\"", home, "/.ssh/known_hosts\"")});
  for (const char* type : {"ed25519", "ecdsa", "rsa"})
    if (const std::string key = concat(home, "/.ssh/id_", type); entry_info(key))
      words.insert(words.end(), {"-i", key});
  return words;
}

// git gives a configured command to a shell: sh -c 'COMMAND "$@"' COMMAND ARGUMENT…
bool is_configured_command(const Strings& words) {
  return words.size() > 5 && words[1] == "-c" && words[2] == words[3] + " \"$@\"" &&
         file_name(words[3].substr(0, words[3].find(' '))) == "ssh";
}

// The setting in which the person chose this command. Empty if a sandboxed command chose it.
std::string_view persons_setting_for(const std::string& command, const Context& context) {
  if (command == context.person().variable("GIT_SSH_COMMAND")) return "GIT_SSH_COMMAND";
  return command == git_setting(context, "core.sshcommand") ? "core.sshCommand" : "";
}

}  // namespace

std::optional<Result<int>> run_brokered_ssh(const BrokeredCall& call) {
  const Strings& words = call.program.arguments();
  const bool is_configured = is_configured_command(words);
  if (words.empty() || (!is_configured && file_name(call.program.path()) != "ssh")) return std::nullopt;
  const std::string_view setting = is_configured ? persons_setting_for(words[3], call.context) : "";
  Strings arguments;
  if (is_configured && setting.empty()) {
    const auto chosen = split(words[3], ' ');
    arguments = Strings(chosen.begin() + 1, chosen.end());
  }
  arguments.insert(arguments.end(), words.begin() + (is_configured ? 4 : 1), words.end());
  const auto ssh = SshCall::parse(arguments, call.context.places.home);
  if (!ssh) {
    call.explain("ssh got no credentials: " + ssh.error().cause + '.');
    return std::nullopt;
  }
  if (!ssh->is_covered_by(call.sign_in)) {
    call.explain(concat("ssh got no credentials for `", ssh->host, ' ', join(ssh->command, " "),
                        "`: that is not a place that the command was granted."));
    return std::nullopt;
  }
  const grants::SshHost host = grants::find_ssh_host(ssh->host, call.context.places.home);
  Traffic traffic{.host = host.name, .port = ssh->port != 0 ? ssh->port : host.port, .connections = 1};
  if (!call.may_reach(traffic.host, traffic.port)) return kSshFailed;

  Environment withheld = call.context.secrets.withheld;
  const Person person{call.context.situation.walls, call.context.person().environment, withheld};
  if (call.program.environment().get("GIT_PROTOCOL") == "version=2")
    withheld.set("GIT_PROTOCOL", "version=2");
  if (!setting.empty())
    if (const Status sound = check_configured(setting, words[3], person); !sound)
      return Result<int>{sound.error()};
  Strings command =
      setting.empty() ? plain_ssh(call.context.places.home) : Strings{"sh", "-c", words[2], words[3]};
  std::ranges::move(ssh->arguments(), std::back_inserter(command));
  Result<int> status = run_in_place_of(call, command, person, traffic);
  call.count(std::move(traffic));
  return status;
}

}  // namespace gatesh::sign_in
