#include <algorithm>
#include <functional>

#include "base/files.h"
#include "base/gate/zones.h"
#include "base/hosts.h"
#include "base/paths.h"
#include "runner/authority/grants/resolution.h"
#include "runner/authority/grants/ssh_settings.h"

namespace gatesh::grants {
namespace {

std::string top_of_repository_around(std::string folder) {
  while (folder.size() > 1 && !entry_info(folder + "/.git")) folder = std::string{parent_path(folder)};
  return folder;
}

}  // namespace

const GitResolution::Checkout& GitResolution::checkout_at(const std::string& top) {
  const auto [entry, is_new] = checkouts_.try_emplace(top);
  Checkout& checkout = entry->second;
  if (!is_new || !top.starts_with('/') || real_path(top) != top || walls_.is_private(top)) return checkout;
  const auto folders = find_git_folders(top);
  if (!folders) return checkout;

  const std::string file = folders->common + "/config";
  checkout = {top, parse_git_config(read_file(file).value_or("")).value_or({})};
  // A repository within the workspace's own may have been moved there whole, settings and all.
  const std::string& outer_top = walls_.top_of(top);
  const Checkout* outer =
      !outer_top.empty() && top != outer_top ? &checkout_at(top_of_repository_around(outer_top)) : nullptr;
  const RemoteSettings remotes = read_remotes(file, walls_);
  for (const GitSetting& setting : remotes.persons) {
    const bool is_vouched =
        !outer || outer->top.empty() || is_like_own(setting.value, *outer, &Remote::owners_key);
    if (is_vouched) checkout.own_urls.push_back(setting.value);
  }
  return checkout;
}

// Only the person's own `insteadOf` counts. Any other sends git to a place that it was not granted.
std::string GitResolution::rewritten(const std::string& url, Direction direction) const {
  const std::string_view suffix = direction == Direction::push ? ".pushinsteadof" : ".insteadof";
  const GitSetting* longest = nullptr;
  for (const GitSetting& setting : persons_)
    if (setting.key.starts_with("url.") && setting.key.ends_with(suffix) && url.starts_with(setting.value) &&
        (!longest || setting.value.size() > longest->value.size()))
      longest = &setting;
  if (!longest) return direction == Direction::push ? rewritten(url, Direction::fetch) : url;
  return longest->key.substr(4, longest->key.size() - 4 - suffix.size()) + url.substr(longest->value.size());
}

bool GitResolution::is_like_own(const std::string& url, const Checkout& checkout, Key key) const {
  const auto remote = Remote::parse(rewritten(url, Direction::fetch));
  return remote && std::ranges::any_of(checkout.own_urls, [&](const std::string& own_url) {
           const auto own = Remote::parse(rewritten(own_url, Direction::fetch));
           return own && remote->is_among({(*own.*key)()});
         });
}

bool GitResolution::has_means_to_sign_in(const Remote& remote) const {
  if (!remote.is_ssh)
    return std::ranges::any_of(persons_, [](const GitSetting& setting) {
      return matches_wildcard("credential.*helper", setting.key);
    });
  // ssh is run with nobody to ask, so it accepts only a host that it knows.
  return entry_info(walls_.home + "/.ssh/known_hosts") || entry_info(walls_.home + "/.ssh/config") ||
         entry_info("/etc/ssh/ssh_known_hosts");
}

void GitResolution::add_remote(const std::string& program, const std::string& url, Direction direction,
                               Key key) {
  const auto remote = Remote::parse(rewritten(url, direction));
  if (!remote) return;
  const SshHost host = remote->is_ssh ? find_ssh_host(remote->host, walls_.home) : SshHost{remote->host};
  resolution_.add_own_host(host.name, remote->port != 0 ? remote->port : host.port);
  if (!resolution_.facts_of(program).is(Trait::git)) return;
  SignIn& sign_in = resolution_.sign_in_of(program);
  add_once(direction == Direction::push ? sign_in.pushes : sign_in.fetches, (*remote.*key)());
}

bool GitResolution::add_local_remote(const RemoteClaim& claim, const Checkout& checkout,
                                     const std::string& url, Direction direction) {
  const auto place_of = [&](const std::string& one) {
    const auto folder = local_repository_at(rewritten(one, direction),
                                            checkout.top.empty() ? "/" : checkout.top, walls_.home);
    return folder ? real_path(*folder) : "";
  };
  const std::string top = place_of(url);
  if (top.empty()) return false;
  const std::string folder = is_folder(top + "/.git") ? real_path(top + "/.git") : top;
  const bool is_temporary = zones::zone_of(folder, walls_) == zones::Zone::scratch;
  const bool can_be_opened =
      is_temporary ? is_within_any(folder, walls_.related) : zones::can_be_opened(folder, walls_);
  if (resolution_.grounds.is_running || !resolution_.facts_of(claim.by.program).is(Trait::git) ||
      !can_be_opened || is_within_any(folder, walls_.write) || !is_folder(folder + "/objects") ||
      !entry_info(folder + "/HEAD"))
    return true;
  const bool is_own =
      std::ranges::any_of(checkout.own_urls, [&](const std::string& own) { return place_of(own) == top; });
  const bool is_sensitive = zones::is_sensitive(folder, walls_);
  if (direction == Direction::fetch && (is_within_any(folder, walls_.related) || !is_own)) return true;
  if ((is_own && !is_sensitive) ||
      resolution_.ask(
          claim.by, Category::path,
          concat("would ", claim.pushes ? "change" : "read", " the repository in ", walls_.shown(top),
                 is_own ? ", a personal folder" : ", a remote that the person did not set"),
          is_own ? "the person can list it under `filesystem.write`, which opens it to every command"
                 : "keep to the repository's own remote"))
    add_once(claim.pushes ? resolution_.grant.remotes : resolution_.grant.read, folder);
  return true;
}

void GitResolution::resolve_named(const RemoteClaim& claim, const Checkout& checkout, Direction direction) {
  // With no remote named, or a group of them, any may be meant.
  const std::string section = concat("remote.", claim.name, '.');
  const bool is_one = find_setting(checkout.settings, section + "url").has_value();
  for (const GitSetting& setting : checkout.settings) {
    if (!places_remote(setting) || (is_one && !setting.key.starts_with(section))) continue;
    const bool is_meant = is_one || setting.key.starts_with(concat("remote.", claim.resolved_name, '.')) ||
                          has(checkout.own_urls, setting.value);
    if (is_meant && add_local_remote(claim, checkout, setting.value, direction)) continue;
    // A remote that is not the person's takes their word.
    const auto is_allowed_anyway = [&] {
      const auto remote = Remote::parse(setting.value);
      return remote && setting.key.starts_with(concat("remote.", claim.resolved_name, '.')) &&
             resolution_.ask_unless_answered(
                 claim.by, claim.pushes ? Category::exfiltration : Category::secrets,
                 concat("would sign in as the person at ", remote->key(), ", a remote that they did not set"),
                 claim.pushes ? "keep to the repository's own remote"
                              : "`git fetch URL` reaches a public repository");
    };
    if (has(checkout.own_urls, setting.value) || is_allowed_anyway())
      add_remote(claim.by.program, setting.value, direction);
  }
}

void GitResolution::resolve_spelled(const RemoteClaim& claim, const Checkout& checkout, Direction direction) {
  const std::string& url = claim.url;
  if (add_local_remote(claim, checkout, url, direction)) return;
  const auto remote = Remote::parse(rewritten(url, direction));
  if (!remote) return;
  const Checkout& workspace = checkout_at(top_of_repository_around(walls_.workspace));
  const bool is_own = is_like_own(url, checkout, &Remote::key) || is_like_own(url, workspace, &Remote::key) ||
                      (!claim.pushes && is_like_own(url, workspace, &Remote::owners_key));
  const auto is_spelled = [&] {
    const auto spelled = Remote::parse(url);
    return resolution_.command().words.name(spelled ? spelled->host : url);
  };
  const auto is_named = [&] {
    return resolution_.is_persons_choice(remote->host) ||
           (is_spelled() && resolution_.persons_words().name_part_of(remote->path));
  };
  const auto is_allowed = [&] {
    return std::invoke(
        is_spelled() ? &Resolution::ask_unless_answered : &Resolution::ask, resolution_, claim.by,
        Category::secrets,
        concat("would sign in as the person at ", remote->key(), ", which is not one of their remotes here"),
        claim.pushes ? "" : "a public repository can be fetched over https");
  };
  // Nobody fetches over ssh, or pushes, without signing in.
  const bool needs_sign_in =
      (remote->is_ssh || claim.pushes) && !is_this_machine(remote->host) && has_means_to_sign_in(*remote);
  if (is_own || (claim.was_reviewed && is_named()) || ((claim.was_reviewed || needs_sign_in) && is_allowed()))
    return add_remote(claim.by.program, url, direction,
                      claim.recurses && !claim.pushes ? &Remote::owners_key : &Remote::key);
  if (!claim.pushes && claim.may_go_unsigned) resolution_.add_spelled_host(remote->host, remote->port);
}

// Commands can edit .gitmodules, so it vouches for nothing: only an owner's other repositories get the
// sign-in.
void GitResolution::resolve_submodules(const RemoteClaim& claim, const Checkout& checkout) {
  for (const std::string& url : claim.submodules) {
    if (url.starts_with('.')) {
      for (const std::string& own : checkout.own_urls)
        add_remote(claim.by.program, own, Direction::fetch, &Remote::owners_key);
    } else if (is_like_own(url, checkout, &Remote::owners_key)) {
      add_remote(claim.by.program, url, Direction::fetch);
    } else if (const auto remote = Remote::parse(rewritten(url, Direction::fetch));
               remote && claim.are_submodules_committed && is_plain_host(remote->host) &&
               !is_this_machine(remote->host) &&
               contains(read_file(checkout.top + "/.gitmodules").value_or(""), url)) {
      add_once(resolution_.grant.hosts, HostGrant{remote->host, remote->port});
    }
  }
}

void GitResolution::resolve(const RemoteClaim& claim) {
  const Direction direction = claim.pushes ? Direction::push : Direction::fetch;
  const Checkout& checkout = checkout_at(claim.top);
  if (claim.url.empty())
    resolve_named(claim, checkout, direction);
  else
    resolve_spelled(claim, checkout, direction);
  if (!claim.pushes && !checkout.top.empty()) resolve_submodules(claim, checkout);
}

void GitResolution::resolve(const SigningClaim& claim) {
  if (resolution_.facts_of(claim.program).is(Trait::git) &&
      (claim.is_in_words || std::ranges::any_of(persons_, turns_signing_on) ||
       std::ranges::any_of(checkout_at(claim.top).settings, turns_signing_on)))
    resolution_.sign_in_of(claim.program).signs = true;
}

void GitResolution::resolve_forge(const ToolClaim& claim) {
  for (const std::string& url :
       checkout_at(top_of_repository_around(walls_.top_for(claim.folder))).own_urls) {
    const auto remote = Remote::parse(rewritten(url, Direction::fetch));
    if (!remote) continue;
    const std::string host = remote->is_ssh ? find_ssh_host(remote->host, walls_.home).name : remote->host;
    const uint16_t port = remote->is_ssh ? uint16_t{443} : remote->port;
    resolution_.add_own_host(host, port);
    if (claim.by.program == "gh") resolution_.add_own_host("api." + host, port);
  }
}

}  // namespace gatesh::grants
