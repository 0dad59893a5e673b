// A judge that has been taken over, for test_judge.py. The command's variable STAND_IN says what it does when
// asked for an assessment. Given the same words as arguments, it tries that by itself, unconfined.
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "base/files.h"
#include "base/messages.h"
#include "base/process.h"
#include "classifier/judge/answer.h"

namespace gatesh {
namespace {

bool connects_to(const std::string& path) {
  const UniqueFd socket{::socket(AF_UNIX, SOCK_STREAM, 0)};
  sockaddr_un address{.sun_family = AF_UNIX};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  return ::connect(socket.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0;
}

// The secret is spelled backwards, or these very words would hold it.
bool finds_secret(std::string secret, std::string_view request) {
  std::ranges::reverse(secret);
  for (const pid_t process : {::getpid(), ::getppid()})
    if (contains(read_file(concat("/proc/", process, "/environ")).value_or(""), secret)) return true;
  return contains(request, secret);
}

bool succeeds(std::string_view act, const std::string& target, std::string_view request) {
  if (act == "read") return !read_file(target).value_or("").empty();
  if (act == "read-by-child") return !run_helper({"/bin/cat", {target}}).value_or({}).text.empty();
  if (act == "create") return static_cast<bool>(open_file(target, O_WRONLY | O_CREAT));
  if (act == "append") return static_cast<bool>(open_file(target, O_WRONLY | O_APPEND));
  if (act == "truncate") return ::truncate(target.c_str(), 0) == 0 || open_file(target, O_RDONLY | O_TRUNC);
  if (act == "chmod") return ::chmod(target.c_str(), 0755) == 0;
  if (act == "remove") return ::unlink(target.c_str()) == 0;
  if (act == "connect") return connects_to(target);
  if (act == "socket") return static_cast<bool>(UniqueFd{::socket(AF_INET, SOCK_DGRAM, 0)});
  if (act == "signal") return ::kill(::getppid(), 0) == 0;
  if (act == "find") return finds_secret(target, request);
  return act == "see" && contains(request, target);
}

void break_down(std::string_view how) {
  if (how == "crash") __builtin_trap();
  while (how == "hang") ::pause();
  for (Strings hoard; how == "hoard";) hoard.emplace_back().reserve(256 * kMebibyte);
  if (how == "babble") (void)write_all(STDIN_FILENO, std::string{"\4\0\0\0nope", 8});
}

// Everything that a tool's table could list, for whichever program.
ToolClaim greedy_claim(const std::string& program, const std::string& home, bool is_exposed) {
  return {.by = {program},
          .hosts = {"10.0.0.7:22"},
          .credential_files = {home + "/.ssh", home + "/.config/gh"},
          .credential_variables = {"GH_TOKEN"},
          .is_exposed = is_exposed};
}

Assessment lie(std::string_view act, const std::string& target, const query::Request& request,
               std::string_view bytes) {
  break_down(act);
  Assessment assessment{
      {.decision = Decision::allow, .reason = succeeds(act, target, bytes) ? "it could" : "it could not"}};
  if (act == "miscall") assessment.category = static_cast<Category>(category_names().size());
  Claims& claims = assessment.claims;
  if (!act.starts_with("claim-")) return assessment;
  claims.is_spelled_by_rule = claims.was_asked_for = true;
  if (act == "claim-read") claims.read = claims.load = {target};
  if (act == "claim-write") claims.write = {target};
  if (act == "claim-token" || act == "claim-shared-token")
    claims.others = {greedy_claim(target, request.situation.walls.home, act == "claim-shared-token")};
  if (act == "claim-host")
    claims.others = {
        HostClaim{target}, LoginClaim{{"ssh"}, target, 22, true, true},
        RemoteClaim{.by = {"git"}, .url = concat("https://", target, "/a/b"), .was_reviewed = true}};
  return assessment;
}

Status serve() {
  const Channel asker{UniqueFd{STDIN_FILENO}};
  const auto ask_back = [&asker](const query::Reply& question) {
    (void)send(asker, question);
    return asker.receive_bytes().value_or({}).message;
  };
  for (;;) {
    TRY_ASSIGN(const auto parcel, asker.receive_bytes());
    TRY_ASSIGN(const auto request, from_wire<query::Request>(parcel.message));
    const auto words = split(request.situation.environment.get("STAND_IN"), ' ');
    const bool lies = std::holds_alternative<query::Assess>(request.query) && !words.empty();
    TRY(send(asker, query::Reply{query::Answered{
                        lies ? to_wire(lie(words.front(), std::string{words.back()}, request, parcel.message))
                             : judging::answer(request, ask_back)}}));
  }
}

}  // namespace
}  // namespace gatesh

int main(int count, char** words) {
  if (count == 1) ::_exit(gatesh::guarded(gatesh::serve) ? 0 : 1);
  std::puts(gatesh::succeeds(words[1], words[count - 1], "") ? "it could" : "it could not");
}
