// Finds a name's real addresses, outside the sandbox. Safe to use from several threads.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "sandbox/egress/sockets.h"

namespace gatesh::egress {

using Addresses = std::vector<Address>;

// What the text of a hosts file gives for a clean name.
[[nodiscard]] Addresses addresses_in_hosts(std::string_view hosts, std::string_view name);

class Lookup {
 public:
  // From /etc/hosts alone, so nobody learns of the name.
  [[nodiscard]] Addresses known_addresses(const std::string& name);

  // Asks the machine's resolver, and may take seconds. Only for a name that is allowed.
  Result<Addresses> find(const std::string& name);

 private:
  struct CallResponse {
    std::mutex mutex;  // held while asking, so that a burst of connections asks once
    Clock::time_point expiry;
    Result<Addresses> addresses;
  };

  std::mutex mutex_;
  std::string hosts_stamp_;
  std::string hosts_;
  std::map<std::string, Addresses> known_;
  std::map<std::string, std::shared_ptr<CallResponse>> answers_;
};

}  // namespace gatesh::egress
