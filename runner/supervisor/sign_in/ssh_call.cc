#include "runner/supervisor/sign_in/ssh_call.h"

#include <charconv>

#include "base/paths.h"
#include "base/url.h"
#include "base/word_list.h"
#include "runner/authority/grants/remotes.h"

namespace gatesh::sign_in {
namespace {

// ssh puts these into the commands that its settings name, so they must not mean anything to a shell.
bool is_plain_word(std::string_view word, std::string_view punctuation) {
  return !word.starts_with('-') && std::ranges::all_of(word, [punctuation](unsigned char c) {
    return std::isalnum(c) || has(punctuation, static_cast<char>(c));
  });
}

constexpr WordList kPassedOn{
    "connecttimeout=* connectionattempts=* serveraliveinterval=* serveralivecountmax=* tcpkeepalive=* "
    "compression=* loglevel=* addressfamily=* identitiesonly=* preferredauthentications=* "
    "passwordauthentication=* stricthostkeychecking=yes controlmaster=no controlpath=none remotecommand=none "
    "requesttty=no"};
// arguments() sets these itself, and the person's settings say which hosts are known.
constexpr WordList kSettledAlready{
    "batchmode=* clearallforwardings=yes forwardagent=no forwardx11=no permitlocalcommand=no "
    "sendenv=git_protocol protocol=2 stricthostkeychecking=* userknownhostsfile=/dev/null"};

// False for one that is not understood.
bool take_option(char letter, std::string_view value, const std::string& home, SshCall& call) {
  if (letter == 'o') {
    const size_t end = std::min(value.find_first_of("= "), value.size());
    const std::string name = to_lower(value.substr(0, end));
    value = trim(value.substr(std::min(end + 1, value.size())));
    const std::string setting = concat(name, '=', to_lower(value));
    if (kPassedOn.matches(setting)) {
      call.options.insert(call.options.end(), {"-o", concat(name, '=', value)});
      return is_plain_word(value, ",-");
    }
    if (kSettledAlready.matches(setting)) return true;
    letter = name == "port" ? 'p' : name == "user" ? 'l' : name == "identityfile" ? 'i' : letter;
  }
  if (letter == 'p') return std::from_chars(value.begin(), value.end(), call.port).ec == std::errc{};
  if (letter == 'l') call.user = value;
  if (const std::string key = absolute_path("/", expand_home(value, home));
      letter == 'i' && is_within(key, home + "/.ssh")) {
    call.options.insert(call.options.end(), {"-i", key});
    return true;
  }
  return letter == 'l';
}

Error not_passed_on(std::string_view option) {
  return {.cause = concat('`', option,
                          "` is not passed on to the person's ssh. They can set it in ~/.ssh/config")};
}

}  // namespace

Result<SshCall> SshCall::parse(std::span<const std::string> words, const std::string& home) {
  SshCall call;
  size_t next = 0;
  for (bool has_options = true; next < words.size(); ++next) {
    const std::string& word = words[next];
    if (has_options && word == "--") {
      has_options = false;
    } else if (has_options && word.starts_with('-')) {
      for (size_t at = 1; at < word.size(); ++at) {
        const char letter = word[at];
        if (has(std::string_view{"46CnqsT"}, letter)) {
          call.options.push_back({'-', letter});
        } else if (has(std::string_view{"ilop"}, letter) &&
                   (at + 1 < word.size() || next + 1 < words.size())) {
          const std::string value = at + 1 < word.size() ? word.substr(at + 1) : words[++next];
          if (!take_option(letter, value, home, call)) return not_passed_on(concat('-', letter, ' ', value));
          break;
        } else if (!has(std::string_view{"atvx"}, letter)) {
          return not_passed_on(concat('-', letter));
        }
      }
    } else if (call.host.empty()) {
      const size_t at = word.rfind('@');
      if (at != std::string::npos) call.user = word.substr(0, at);
      call.host = word.substr(at + 1);
    } else {
      break;
    }
  }
  call.command.assign(words.begin() + static_cast<long>(next), words.end());
  if (call.host.empty() || !is_plain_word(call.host, ".-_:") || !is_plain_word(call.user, ".-_@+"))
    return Error{.cause = "its host or user is not a plain name"};
  return call;
}

bool SshCall::is_covered_by(const SignIn& sign_in) const {
  if (has(sign_in.logins, to_lower(host))) return true;
  if (command.size() != 1 || has(options, "-s")) return false;
  // git-upload-pack 'PATH'
  const std::string_view text = command.front();
  const size_t open = text.find(" '");
  if (open == std::string_view::npos || open + 3 > text.size() || !text.ends_with('\'')) return false;
  const std::string_view service = text.substr(0, open);
  const std::string_view path = text.substr(open + 2, text.size() - open - 3);
  const auto remote = grants::Remote::parse(concat(make_url("ssh", host, port), '/', path));
  if (!remote || !is_plain_word(path, ".-_/~+@ ")) return false;
  if (is_one_of(service, {"git-upload-pack", "git-receive-pack"}) && remote->is_among(sign_in.pushes))
    return true;
  return service == "git-upload-pack" && remote->is_among(sign_in.fetches);
}

Strings SshCall::arguments() const {
  Strings words = options;
  for (const char* setting : {"BatchMode=yes", "ClearAllForwardings=yes", "ForwardAgent=no", "ForwardX11=no",
                              "PermitLocalCommand=no", "EscapeChar=none", "SendEnv=GIT_PROTOCOL"})
    words.insert(words.end(), {"-o", setting});
  if (port != 0) words.insert(words.end(), {"-p", concat(port)});
  if (!user.empty()) words.insert(words.end(), {"-l", user});
  words.insert(words.end(), {"--", host});
  words.insert(words.end(), command.begin(), command.end());
  return words;
}

}  // namespace gatesh::sign_in
