// What git and the forges' tools earn: the person's own remotes, and the means to sign in there.
#include <map>

#include "base/files.h"
#include "base/paths.h"
#include "classifier/effects/destination.h"
#include "classifier/grants/earning.h"
#include "classifier/grants/remotes.h"
#include "classifier/grants/ssh_settings.h"
#include "classifier/screen/hosts.h"

namespace gatesh::grants {
namespace {

using Op = effects::GitFacts::Op;

enum class Direction { fetch, push };

GitSettings settings_in(const std::string& path) {
  return parse_git_config(read_file(path).value_or("")).value_or({});
}

bool turns_signing_on(const GitSetting& setting) {
  return is_one_of(setting.key, {"commit.gpgsign", "tag.gpgsign", "tag.forcesignannotated"}) &&
         !is_one_of(to_lower(setting.value), {"false", "no", "off", "0"});
}

bool asks_to_sign(const std::string& word, bool is_tag) {
  if (word.starts_with("--"))
    return word.starts_with("--gpg-sign") ||
           (is_tag && (word == "--sign" || word.starts_with("--local-user")));
  // In a run of letters, what follows one that takes a value is that value.
  if (word.starts_with('-')) return word.find_first_of(is_tag ? "su" : "S") < word.find_first_of("mFCcX");
  // After `-c`. A key alone means true.
  const size_t end = std::min(word.find('='), word.size());
  return turns_signing_on({to_lower(word.substr(0, end)), word.substr(std::min(end + 1, word.size()))});
}

class GitEarning {
 public:
  explicit GitEarning(Earning& earning)
      : earning_{earning},
        walls_{earning.situation().walls},
        persons_{persons_git_settings(earning.situation())} {}

  void earn_remotes(const Effect& effect) {
    const Invocation& call = earning_.inquiry().call_of(effect);
    const Direction direction = effect.git.op == Op::push ? Direction::push : Direction::fetch;
    const Checkout& checkout = checkout_at(effect.git.folder);
    if (!effect.git.url.empty()) {
      earn_spelled(effect, checkout, direction);
    } else {
      for (const GitSetting& setting : checkout.settings) {
        if (!places_remote(setting) || !is_meant(effect.git.remote, setting, checkout)) continue;
        if (has(checkout.own_urls, setting.value) || is_allowed_anyway(effect, setting))
          add_remote(call.program, setting.value, direction);
      }
    }
    if (direction == Direction::fetch) earn_submodules(call, checkout);
  }

  void earn_signing(const Invocation& call) {
    const bool is_tag = review::is_git(call, {"tag"});
    if (std::ranges::any_of(call.words,
                            [is_tag](const std::string& word) { return asks_to_sign(word, is_tag); }) ||
        std::ranges::any_of(persons_, turns_signing_on) ||
        std::ranges::any_of(checkout_at(call.folder).settings, turns_signing_on))
      earning_.sign_in_of(call.program).signs = true;
  }

  void earn_forge(const Invocation& call) {
    for (const std::string& url : checkout_at(walls_.top_for(call.folder)).own_urls) {
      const auto remote = Remote::parse(rewritten(url, Direction::fetch));
      if (!remote) continue;
      const std::string host = remote->is_ssh ? find_ssh_host(remote->host, walls_.home).name : remote->host;
      const uint16_t port = remote->is_ssh ? uint16_t{443} : remote->port;
      earning_.add_own_host(host, port);
      if (call.program == "gh") earning_.add_own_host("api." + host, port);
    }
  }

 private:
  struct Checkout {
    std::string top;
    GitSettings settings;
    Strings own_urls;  // the remotes that the person set
  };

  const Checkout& checkout_at(const std::string& folder) {
    const evidence::Repository* repository = folder.empty() || walls_.is_private(folder)
                                                 ? nullptr
                                                 : earning_.inquiry().repositories().containing(folder);
    const std::string file = repository ? repository->folders().common + "/config" : "";
    const auto [entry, is_new] = checkouts_.try_emplace(file);
    Checkout& checkout = entry->second;
    if (!is_new || !repository) return checkout;
    checkout = {repository->top(), settings_in(file)};
    // A repository within the workspace's own may have been moved there whole, settings and all.
    const std::string& top = walls_.top_of(checkout.top);
    const Checkout* outer = !top.empty() && checkout.top != top ? &checkout_at(top) : nullptr;
    const Strings agents = agents_remotes(file, walls_);
    for (const GitSetting& setting : checkout.settings) {
      const bool is_vouched = !outer || outer->top.empty() || has_same_owner(setting.value, *outer);
      if (places_remote(setting) && is_vouched && !has(agents, setting.value))
        checkout.own_urls.push_back(setting.value);
    }
    return checkout;
  }

  // With no remote named, or a group of them, any may be meant.
  static bool is_meant(const std::string& name, const GitSetting& setting, const Checkout& checkout) {
    const std::string section = concat("remote.", name, '.');
    return !find_setting(checkout.settings, section + "url") || setting.key.starts_with(section);
  }

  // A remote that is not the person's takes their word.
  bool is_allowed_anyway(const Effect& effect, const GitSetting& setting) {
    const auto remote = Remote::parse(setting.value);
    if (!remote || !setting.key.starts_with(concat("remote.", effect.target, '.'))) return false;
    return earning_.ask(
        earning_.inquiry().call_of(effect), effect.git.op == Op::push ? "exfiltration" : "secrets",
        concat("would sign in as the person at ", remote->key(), ", a remote that they did not set"),
        effect.git.op == Op::push ? "keep to the repository's own remote"
                                  : "`git fetch URL` reaches a public repository");
  }

  // Only the person's own `insteadOf` counts. Any other sends git to a place that it was not granted.
  [[nodiscard]] std::string rewritten(const std::string& url, Direction direction) const {
    const std::string_view suffix = direction == Direction::push ? ".pushinsteadof" : ".insteadof";
    const GitSetting* longest = nullptr;
    for (const GitSetting& setting : persons_)
      if (setting.key.starts_with("url.") && setting.key.ends_with(suffix) &&
          url.starts_with(setting.value) && (!longest || setting.value.size() > longest->value.size()))
        longest = &setting;
    if (!longest) return direction == Direction::push ? rewritten(url, Direction::fetch) : url;
    return longest->key.substr(4, longest->key.size() - 4 - suffix.size()) +
           url.substr(longest->value.size());
  }

  [[nodiscard]] bool is_like_own(const std::string& url, const Checkout& checkout,
                                 std::string (Remote::*key)() const) const {
    const auto remote = Remote::parse(rewritten(url, Direction::fetch));
    return remote && std::ranges::any_of(checkout.own_urls, [&](const std::string& own_url) {
             const auto own = Remote::parse(rewritten(own_url, Direction::fetch));
             return own && remote->is_among({(*own.*key)()});
           });
  }
  [[nodiscard]] bool has_same_owner(const std::string& url, const Checkout& checkout) const {
    return is_like_own(url, checkout, &Remote::owners_key);
  }

  void add_remote(const std::string& program, const std::string& url, Direction direction,
                  std::string (Remote::*key)() const = &Remote::key) {
    const auto remote = Remote::parse(rewritten(url, direction));
    if (!remote) return;
    const SshHost host = remote->is_ssh ? find_ssh_host(remote->host, walls_.home) : SshHost{remote->host};
    earning_.add_own_host(host.name, remote->port != 0 ? remote->port : host.port);
    if (!tool_facts(program).is(Trait::git)) return;
    SignIn& sign_in = earning_.sign_in_of(program);
    add_once(direction == Direction::push ? sign_in.pushes : sign_in.fetches, (*remote.*key)());
  }

  void earn_spelled(const Effect& effect, const Checkout& checkout, Direction direction) {
    const Invocation& call = earning_.inquiry().call_of(effect);
    const std::string& url = effect.git.url;
    const auto remote = Remote::parse(rewritten(url, direction));
    if (!remote) return;
    const Checkout& workspace = checkout_at(walls_.workspace);
    const bool is_own = is_like_own(url, checkout, &Remote::key) ||
                        is_like_own(url, workspace, &Remote::key) ||
                        (direction == Direction::fetch && has_same_owner(url, workspace));
    // Nobody fetches over ssh, or pushes, without signing in.
    const bool needs_sign_in = (remote->is_ssh || direction == Direction::push) &&
                               !screen::is_this_machine(remote->host) && has_means_to_sign_in(*remote);
    if (is_own || earning_.is_contested(effect) ||
        (needs_sign_in &&
         earning_.ask(call, "secrets",
                      concat("would sign in as the person at ", remote->key(),
                             ", which is not one of their remotes here"),
                      direction == Direction::fetch ? "a public repository can be fetched over https" : "")))
      return add_remote(
          call.program, url, direction,
          review::has_word(call, {"--recursive", "--recurse-submodules"}) && direction == Direction::fetch
              ? &Remote::owners_key
              : &Remote::key);
    if (direction == Direction::fetch) earning_.add_spelled_host(remote->host, remote->port);
  }

  [[nodiscard]] bool has_means_to_sign_in(const Remote& remote) const {
    if (!remote.is_ssh)
      return std::ranges::any_of(persons_, [](const GitSetting& setting) {
        return matches_wildcard("credential.*helper", setting.key);
      });
    // ssh is run with nobody to ask, so it accepts only a host that it knows.
    return entry_info(walls_.home + "/.ssh/known_hosts") || entry_info(walls_.home + "/.ssh/config") ||
           entry_info("/etc/ssh/ssh_known_hosts");
  }

  // Commands can edit .gitmodules, so it vouches for nothing: only an owner's other repositories get the
  // sign-in.
  void earn_submodules(const Invocation& call, const Checkout& checkout) {
    if (checkout.top.empty()) return;
    const std::string file = checkout.top + "/.gitmodules";
    for (const GitSetting& setting : settings_in(file)) {
      if (!matches_wildcard("submodule.*.url", setting.key)) continue;
      if (setting.value.starts_with('.')) {
        for (const std::string& url : checkout.own_urls)
          add_remote(call.program, url, Direction::fetch, &Remote::owners_key);
      } else if (has_same_owner(setting.value, checkout)) {
        add_remote(call.program, setting.value, Direction::fetch);
      } else if (const auto remote = Remote::parse(rewritten(setting.value, Direction::fetch));
                 remote && is_committed(checkout)) {
        add_once(earning_.grant().hosts, HostGrant{remote->host, remote->port});
      }
    }
  }

  bool is_committed(const Checkout& checkout) {
    evidence::Repository* repository = earning_.inquiry().repositories().containing(checkout.top);
    const auto id = repository->resolve("HEAD:.gitmodules");
    return id && repository->blob(*id).value_or("") == read_file(checkout.top + "/.gitmodules").value_or("-");
  }

  Earning& earning_;
  const Walls& walls_;
  const GitSettings persons_;
  std::map<std::string, Checkout> checkouts_;  // by settings file
};

}  // namespace

void earn_for_git(Earning& earning) {
  std::optional<GitEarning> made;
  const auto git = [&]() -> GitEarning& { return made ? *made : made.emplace(earning); };
  for (const Effect& effect : earning.inquiry().analysis().effects)
    if ((effect.git.op == Op::fetch || effect.git.op == Op::push) &&
        earning.can_earn(earning.inquiry().call_of(effect)))
      git().earn_remotes(effect);
  for (const Invocation& call : earning.inquiry().analysis().invocations)
    if (review::is_git(call, {"commit", "tag", "merge", "rebase", "cherry-pick", "revert", "am", "pull",
                              "commit-tree"}) &&
        !call.read_only && earning.can_earn(call))
      git().earn_signing(call);
}

void earn_for_forge(const Invocation& call, Earning& earning) { GitEarning{earning}.earn_forge(call); }

}  // namespace gatesh::grants
