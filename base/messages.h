// Typed messages on a channel.
#pragma once

#include <optional>
#include <vector>

#include "base/channel.h"
#include "base/wire.h"

namespace gatesh {

template <typename T>
Status send(const Channel& channel, const T& message, const std::vector<int>& descriptors = {}) {
  return channel.send_bytes(to_wire(message), descriptors);
}

template <typename T>
Result<Parcel<T>> receive(const Channel& channel) {
  TRY_ASSIGN(auto parcel, channel.receive_bytes());
  TRY_ASSIGN(T message, from_wire<T>(parcel.message));
  return Parcel<T>{std::move(message), std::move(parcel.descriptors), parcel.sender};
}

}  // namespace gatesh
