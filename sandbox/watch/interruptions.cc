#include "sandbox/watch/interruptions.h"

#include <sys/resource.h>

namespace gatesh::sandbox {
namespace {

long times_asleep() {
  rusage usage{};
  ::getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_nvcsw;
}

}  // namespace

void Interruptions::wait(std::span<pollfd> watched, int milliseconds) {
  const long before = times_asleep();
  ::poll(watched.data(), watched.size(), milliseconds);
  if (!(watched.front().revents & POLLIN)) has_missed_one_ |= times_asleep() > before + 1;
}

void Interruptions::note(const std::optional<Notification>& received) {
  has_missed_one_ |= !received || received->id != next_id_.value_or(received->id);
  if (received) next_id_ = received->id + 1;
}

}  // namespace gatesh::sandbox
