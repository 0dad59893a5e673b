// The person's own ssh runs outside, so their keys, agent, known hosts and jump hosts all work as they do
// there.
#include "base/files.h"
#include "base/paths.h"
#include "classifier/grants/ssh_settings.h"
#include "runner/supervisor/sign_in/errands.h"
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

// A command's options are used only if they are the person's own.
Strings ssh_to_run(const Errand& errand, bool is_configured) {
  const Strings& words = errand.program.arguments();
  const Context& context = errand.context;
  if (is_configured && (words[3] == context.situation.persons_variable("GIT_SSH_COMMAND") ||
                        words[3] == git_setting(context, "core.sshcommand")))
    return {"sh", "-c", words[2], words[3]};
  return plain_ssh(context.places.home);
}

}  // namespace

std::optional<Result<int>> run_ssh_errand(const Errand& errand) {
  const Strings& words = errand.program.arguments();
  const bool is_configured = is_configured_command(words);
  if (words.empty() || (!is_configured && file_name(errand.program.path()) != "ssh")) return std::nullopt;
  const auto call =
      SshCall::parse(std::span{words}.subspan(is_configured ? 4 : 1), errand.context.places.home);
  if (!call) return std::nullopt;
  if (!call->is_covered_by(errand.sign_in)) {
    errand.explain(concat("ssh got no sign-in for `", call->host, ' ', join(call->command, " "),
                          "`: that is not a place that the command was granted."));
    return std::nullopt;
  }
  const grants::SshHost host = grants::find_ssh_host(call->host, errand.context.places.home);
  Traffic traffic{.host = host.name, .port = call->port != 0 ? call->port : host.port, .connections = 1};
  if (!errand.may_reach(traffic.host, traffic.port)) return kSshFailed;

  Situation situation = errand.context.situation;
  if (errand.program.environment().get("GIT_PROTOCOL") == "version=2")
    situation.withheld.set("GIT_PROTOCOL", "version=2");
  Strings command = ssh_to_run(errand, is_configured);
  std::ranges::move(call->arguments(), std::back_inserter(command));
  Result<int> status = run_in_place_of(errand, command, situation, traffic);
  errand.count(std::move(traffic));
  return status;
}

}  // namespace gatesh::sign_in
