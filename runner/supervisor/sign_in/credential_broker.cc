#include "runner/supervisor/sign_in/credential_broker.h"

#include <sys/syscall.h>

#include "base/files.h"
#include "base/paths.h"
#include "runner/authority/grants/remotes.h"
#include "runner/authority/sign_in/configured.h"
#include "runner/authority/sign_in/outside.h"
#include "sandbox/kernel/descriptors.h"
#include "sandbox/kernel/mounts.h"
#include "sandbox/view/private_folders.h"

namespace gatesh::sign_in {
namespace {

// The repository's own settings count: commands cannot write the ones that name a program.
Strings git_words(const Context& context, std::initializer_list<std::string> rest) {
  Strings words{"git"};
  if (context.places.git) words.push_back("--git-dir=" + context.places.git->own);
  words.insert(words.end(), rest);
  return words;
}

// All that `git credential fill` may start.
Status check_credential_programs(const Context& context) {
  const Person person = context.person();
  const std::string listed =
      ask_outside(
          git_words(context, {"config", "-z", "--get-regexp", R"(^(credential\..*helper|core\.askpass)$)"}),
          person)
          .value_or("");
  for (const std::string_view entry : split(listed, '\0'))
    if (const size_t end = entry.find('\n'); end != std::string_view::npos)
      TRY(check_configured(entry.substr(0, end), entry.substr(end + 1), person));
  for (const char* name : {"GIT_ASKPASS", "SSH_ASKPASS"})
    TRY(check_configured(name, person.variable(name), person));
  return {};
}

Result<std::string> find_signer(const Context& context, const std::string& setting, const char* usual) {
  const std::string signer = git_setting(context, setting);
  TRY(check_configured(setting, signer, context.person()));
  return signer.empty() ? std::string{usual} : signer;
}

Result<int> fill_credential(const BrokeredCall& call) {
  TRY_ASSIGN(const UniqueFd input, sandbox::borrow_stream(call.program.pid(), STDIN_FILENO));
  TRY_ASSIGN(const UniqueFd output, sandbox::borrow_stream(call.program.pid(), STDOUT_FILENO));
  ::fcntl(input.get(), F_SETFL, 0);
  TRY_ASSIGN(const std::string asked, read_all(input.get(), kMebibyte));
  Environment fields;
  for (const std::string_view line : split(asked, '\n'))
    if (is_one_of(variable_name(line), {"protocol", "host", "path", "username"}))
      fields.set(variable_name(line), variable_value(line));
  // After a redirect, git asks about another host.
  const auto remote = grants::Remote::parse(concat(fields.get("protocol"), "://", fields.get("host"), '/'));
  const auto is_there = [&remote](const std::string& key) { return key.starts_with(remote->key()); };
  if (!remote || (std::ranges::none_of(call.sign_in.fetches, is_there) &&
                  std::ranges::none_of(call.sign_in.pushes, is_there)))
    return 0;
  TRY(check_credential_programs(call.context));
  const auto answer = ask_outside(git_words(call.context, {"credential", "fill"}), call.context.person(),
                                  join(fields.entries, "\n") + "\n\n");
  if (!answer) {
    call.explain(concat("the person's git has no credentials stored for ", fields.get("host"),
                        ". They can sign in there once, outside."));
    return 0;
  }
  TRY(write_all(output.get(), *answer));
  return 0;
}

// git names the key by a path, or by a file of its own in which it has put the public half.
Result<std::string> signing_key_file(const Context& context) {
  std::string key = git_setting(context, "user.signingkey");
  if (key.starts_with("key::")) key.erase(0, 5);
  if (key.starts_with('/') || key.starts_with('~')) return expand_home(key, context.places.home);
  if (!contains(key, " ")) return Error{.cause = "the person's git settings have no `user.signingkey`"};
  const std::string path = concat(context.sandbox.state, "/signing-key.pub");
  TRY(replace_file(path, key + '\n'));
  return path;
}

// ssh-keygen -Y sign -n git -f KEY FILE, which leaves FILE.sig.
Result<int> sign_with_ssh(const BrokeredCall& call) {
  const Walls& walls = call.context.situation.walls;
  const std::string& path = call.program.arguments().back();
  if (!is_one_of(parent_path(path), {"/tmp", walls.private_tmp}))
    return Error{.cause = "git's TMPDIR must be /tmp to sign"};
  TRY_ASSIGN(const UniqueFd file,
             sandbox::open_within(open_file(walls.private_tmp, O_PATH).value_or({}).get(),
                                  std::string{file_name(path)}, O_RDONLY | O_NONBLOCK));
  TRY_ASSIGN(std::string payload, read_all(file.get(), 16 * kMebibyte));
  TRY_ASSIGN(const std::string key, signing_key_file(call.context));
  TRY_ASSIGN(const std::string signer, find_signer(call.context, "gpg.ssh.program", "ssh-keygen"));
  TRY_ASSIGN(const std::string signature, ask_outside({signer, "-Y", "sign", "-n", "git", "-f", key},
                                                      call.context.person(), std::move(payload)));
  TRY(sandbox::write_private_file(walls.private_tmp, concat('/', file_name(path), ".sig"), signature));
  return 0;
}

// gpg --status-fd=2 -bsau KEY, as a filter.
Result<int> sign_with_gpg(const BrokeredCall& call) {
  TRY_ASSIGN(const std::string signer, find_signer(call.context, "gpg.program", "gpg"));
  const std::string key = git_setting(call.context, "user.signingkey");
  // With no key chosen, git names the committer.
  const std::string& asked = call.program.arguments().back();
  Traffic uncounted;
  return run_in_place_of(
      call, {signer, "--status-fd=2", "-bsau", key.empty() || !asked.ends_with('>') ? asked : key},
      call.context.person(), uncounted);
}

}  // namespace

std::string git_setting(const Context& context, const std::string& key) {
  return std::string{
      trim(ask_outside(git_words(context, {"config", "--get", key}), context.person()).value_or(""))};
}

Result<int> run_in_place_of(const BrokeredCall& call, const Strings& words, const Person& person,
                            Traffic& traffic) {
  std::array<UniqueFd, 3> streams;
  for (int number = 0; number < std::ssize(streams); ++number) {
    auto stream = sandbox::borrow_stream(call.program.pid(), number);
    // In a container, a pipe that another user made cannot be opened again. Messages can be done without.
    if (!stream && number == STDERR_FILENO) stream = open_file("/dev/null", O_WRONLY);
    TRY_ASSIGN(streams[number], std::move(stream));
  }
  const UniqueFd process{::syscall(SYS_pidfd_open, call.program.pid(), 0)};
  return run_outside(words, person, streams, process.get(), traffic);
}

std::optional<Result<int>> run_brokered(const BrokeredCall& call) {
  const Strings& words = call.program.arguments();
  if (call.is_for_transport && words.size() > 2 && words[2] == concat(kCredentialHelper, " get"))
    return fill_credential(call);
  if (call.sign_in.signs && words.size() > 7 && words[1] == "-Y" && words[2] == "sign")
    return sign_with_ssh(call);
  if (call.sign_in.signs && words.size() == 4 && words[2] == "-bsau") return sign_with_gpg(call);
  return run_brokered_ssh(call);
}

}  // namespace gatesh::sign_in
