#include "sandbox/egress/names.h"

namespace gatesh::egress {
namespace {

constexpr size_t kFirstStandIn = 2;
constexpr size_t kStandIns = 0xffff - kFirstStandIn;

}  // namespace

std::optional<size_t> StandInNames::free_slot() {
  if (slots_.size() < kStandIns) {
    slots_.emplace_back();
    return slots_.size() - 1;
  }
  for (size_t tried = 0; tried < kStandIns; ++tried) {
    last_reused_ = (last_reused_ + 1) % kStandIns;
    if (slots_[last_reused_].is_kept) continue;
    slot_of_.erase(slots_[last_reused_].name);
    return last_reused_;
  }
  return std::nullopt;
}

std::optional<Address> StandInNames::address_of(const std::string& name, int family) {
  const std::scoped_lock lock{mutex_};
  if (!slot_of_.contains(name)) {
    const auto slot = free_slot();
    if (!slot) return std::nullopt;
    slots_[*slot].name = name;
    slot_of_[name] = *slot;
  }
  const size_t number = slot_of_[name] + kFirstStandIn;
  Address address = family == kSandbox4.family() ? kSandbox4 : kSandbox6;
  address.bytes[14] = number >> 8;
  address.bytes[15] = number & 0xff;
  return address;
}

std::optional<std::string> StandInNames::name_at(const Address& address) const {
  if (!Range{address.is_v4() ? kSandbox4 : kSandbox6, 112}.holds(address)) return std::nullopt;
  const size_t slot = (size_t{address.bytes[14]} << 8 | address.bytes[15]) - kFirstStandIn;
  const std::scoped_lock lock{mutex_};
  if (slot >= slots_.size()) return std::nullopt;
  return slots_[slot].name;
}

void StandInNames::keep(const std::string& name) {
  const std::scoped_lock lock{mutex_};
  if (const auto found = slot_of_.find(name); found != slot_of_.end()) slots_[found->second].is_kept = true;
}

}  // namespace gatesh::egress
