#include "runner/supervisor/remote_watch.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/url.h"
#include "runner/authority/grants/remotes.h"
#include "sandbox/guard/git_files.h"
#include "sandbox/kernel/mounts.h"

namespace gatesh {
namespace {

Strings remote_urls_in(const std::string& path) {
  Strings urls;
  for (GitSetting& setting : parse_git_config(sandbox::read_within(AT_FDCWD, path).value_or("")).value_or({}))
    if (grants::places_remote(setting)) urls.push_back(std::move(setting.value));
  return urls;
}

}  // namespace

Status RemoteWatch::note(const sandbox::FileCall& call) {
  if (call.action == sandbox::FileAction::read || file_name(call.path) != "config" ||
      sandbox::git_file_kind(call.path, confinement_) != sandbox::GitFile::settings)
    return {};
  if (!earlier_urls_.contains(call.path)) {
    earlier_urls_[call.path] = remote_urls_in(call.path);
    const bool is_workspaces = confinement_.git && parent_path(call.path) == confinement_.git->common;
    if (!is_workspaces && !entry_info(call.path)) new_files_.push_back(call.path);
  }
  return call.from.empty() ? Status{} : remember_news(call.path, call.from);
}

void RemoteWatch::look_again() {
  for (const auto& [file, urls] : earlier_urls_) (void)remember_news(file, file);
}

void RemoteWatch::vouch_for(const SignIn& sign_in) {
  for (const std::string& key : sign_in.fetches) add_once(vouched_, key);
}

Status RemoteWatch::remember_news(const std::string& file, const std::string& contents_at) const {
  Strings urls = remote_urls_in(contents_at);
  std::erase_if(urls, [&](const std::string& url) {
    const auto remote = grants::Remote::parse(url);
    return has(earlier_urls_.at(file), url) ||
           (remote && has(new_files_, file) && remote->is_among(vouched_));
  });
  return grants::remember_agents_remotes(file, urls, confinement_.walls);
}

}  // namespace gatesh
