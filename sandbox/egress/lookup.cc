#include "sandbox/egress/lookup.h"

#include "base/files.h"
#include "base/process.h"

namespace gatesh::egress {
namespace {

constexpr size_t kMostRemembered = 4096;
constexpr std::chrono::seconds kRememberAnswer{30};
constexpr std::chrono::seconds kRememberFailure{1};
constexpr std::chrono::seconds kLongestLookup{30};

// Both a hosts file and getent's output have an address first on each line.
template <typename Test>
Addresses first_words_where(std::string_view text, const Test& is_wanted) {
  Addresses found;
  for (const std::string_view whole : split(text, '\n')) {
    std::string line = to_lower(whole.substr(0, whole.find('#')));
    std::ranges::replace_if(line, [](unsigned char c) { return std::isspace(c); }, ' ');
    const auto words = split(line, ' ');
    if (words.empty() || !is_wanted(std::span{words}.subspan(1))) continue;
    if (const auto address = Address::parse(words[0])) add_once(found, *address);
  }
  return found;
}

// A static program cannot load the machine's name service modules, which VPNs and mDNS rely on.
Result<Addresses> ask_getent(const std::string& name) {
  const auto getent = find_trusted_program("getent", "/usr/bin:/run/current-system/sw/bin", {});
  if (!getent) return Error{.cause = "names cannot be looked up without getent", .code = EHOSTUNREACH};
  const auto output =
      run_helper({.program = *getent, .arguments = {"ahosts", name}, .time_limit = kLongestLookup});
  if (!output) return Error{.cause = output.error().cause, .code = EHOSTUNREACH};
  Addresses found = first_words_where(output->text, [](auto /*rest*/) { return true; });
  if (found.empty())
    return Error{.cause = concat("this machine finds no address for ", name), .code = EHOSTUNREACH};
  return found;
}

}  // namespace

Addresses addresses_in_hosts(std::string_view hosts, std::string_view name) {
  return first_words_where(hosts, [name](auto names) { return has(names, name); });
}

Addresses Lookup::known_addresses(const std::string& name) {
  const std::string path = "/etc/hosts";
  const auto info = target_info(path);
  std::string stamp =
      info ? concat(info->st_ino, ' ', info->st_size, ' ', info->st_ctim.tv_sec, '.', info->st_ctim.tv_nsec)
           : "";
  const std::scoped_lock lock{mutex_};
  if (stamp != hosts_stamp_ || known_.size() >= kMostRemembered) {
    hosts_stamp_ = std::move(stamp);
    hosts_ = to_lower(read_file(path).value_or(""));
    known_.clear();
  }
  const auto [entry, is_new] = known_.try_emplace(name);
  if (is_new && contains(hosts_, name)) entry->second = addresses_in_hosts(hosts_, name);
  return entry->second;
}

Result<Addresses> Lookup::find(const std::string& name) {
  if (const auto literal = Address::parse(name)) return Addresses{*literal};
  if (Addresses known = known_addresses(name); !known.empty()) return known;

  std::unique_lock lock{mutex_};
  if (answers_.size() >= kMostRemembered) answers_.clear();
  const auto answer = answers_.try_emplace(name, std::make_shared<CallResponse>()).first->second;
  lock.unlock();

  const std::scoped_lock asking{answer->mutex};
  if (Clock::now() >= answer->expiry) {
    answer->addresses = ask_getent(name);
    answer->expiry = Clock::now() + (answer->addresses ? kRememberAnswer : kRememberFailure);
  }
  return answer->addresses;
}

}  // namespace gatesh::egress
