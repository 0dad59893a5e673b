#include "runner/authority/privacy.h"

#include <algorithm>
#include <chrono>

#include "base/files.h"
#include "base/process.h"
#include "runner/authority/grants/remotes.h"
#include "runner/settings/cache_slot.h"

namespace gatesh {
namespace {

// For all remotes together. The judge's own time for evidence runs meanwhile.
constexpr std::chrono::milliseconds kTimeForForge{1500};

bool is_private_on_forge(const std::string& url, std::chrono::milliseconds time_limit, const Person& person) {
  const auto remote = grants::Remote::parse(url);
  if (!remote || (!contains(remote->host, "github") && !contains(remote->host, "gitlab"))) return false;
  const bool is_github = contains(remote->host, "github");
  const auto program = find_trusted_program(is_github ? "gh" : "glab", person.variable("PATH"), person.walls);
  if (!program) return false;
  // A token in a variable would go to any host, so it is passed on for its own forge alone.
  Strings passed{"HOME",        "XDG_CONFIG_HOME", "DBUS_SESSION_BUS_ADDRESS",
                 "HTTPS_PROXY", "https_proxy",     "NO_PROXY"};
  if (remote->host == "github.com") passed.insert(passed.end(), {"GH_TOKEN", "GITHUB_TOKEN"});
  if (remote->host == "gitlab.com") passed.emplace_back("GITLAB_TOKEN");
  const std::string address = concat("https://", remote->host, '/', remote->path);
  HelperCall call{.program = *program,
                  .arguments = is_github ? Strings{"repo", "view", address, "--json", "visibility"}
                                         : Strings{"repo", "view", address, "--output", "json"},
                  .time_limit = time_limit,
                  .output_limit = kMebibyte};
  for (const std::string& name : passed)
    if (const std::string_view value = person.variable(name); !value.empty())
      call.environment.set(name, value);
  const auto output = run_helper(call);
  if (!output || output->status != 0) return false;
  std::string reply = to_lower(output->text);
  std::erase(reply, ' ');
  return !contains(reply, R"("visibility":"public")") &&
         (contains(reply, R"("visibility":"private")") || contains(reply, R"("visibility":"internal")"));
}

}  // namespace

bool are_remotes_private(const Context& context) {
  if (!context.places.git) return false;
  const Person person = context.person();
  const auto remotes = grants::read_remotes(context.places.git->common + "/config", person.walls);
  // A remote that a command added is no place to send the person's sign-in.
  if (remotes.persons.empty() || !remotes.agents.empty()) return false;
  Strings urls;
  for (const GitSetting& setting : remotes.persons) add_once(urls, setting.value);

  const std::string slot = context.places.project_state() + "/privacy.cache";
  const std::string source = digest(join(urls, "\n"));
  const auto written = entry_info(slot);
  const auto now = std::chrono::system_clock::now();
  if (written && now - std::chrono::system_clock::from_time_t(written->st_mtime) < std::chrono::days{1})
    if (const auto known = read_cache_slot(slot, source)) return *known == "private";
  const bool is_private = std::ranges::all_of(urls, [&](const std::string& url) {
    return is_private_on_forge(url, kTimeForForge / std::ssize(urls), person);
  });
  write_cache_slot(slot, source, is_private ? "private" : "public");
  return is_private;
}

}  // namespace gatesh
