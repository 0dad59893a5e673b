// Stand-in addresses. Each name that a program asks about gets an address that means only that name, so
// `connect` can be ruled on by name and nothing has to be looked up first. Safe to use from several threads.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "sandbox/egress/address.h"

namespace gatesh::egress {

// The sandbox's own addresses. A stand-in differs from one of them in its last two bytes.
constexpr Address kSandbox4 = Address::v4(198, 19, 0, 1);
constexpr Address kSandbox6{{0xfd, 0x67, 0x61, 0x74, 0x65, 0x73, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}};

class StandInNames {
 public:
  // Once all are taken, those of names that were never kept are used again.
  [[nodiscard]] std::optional<Address> address_of(const std::string& name, int family);
  [[nodiscard]] std::optional<std::string> name_at(const Address& address) const;

  // A program has reached this name, and may remember its address for good.
  void keep(const std::string& name);

 private:
  struct Slot {
    std::string name;
    bool is_kept = false;
  };

  std::optional<size_t> free_slot();

  mutable std::mutex mutex_;
  std::vector<Slot> slots_;
  std::map<std::string, size_t> slot_of_;
  size_t last_reused_ = 0;
};

}  // namespace gatesh::egress
