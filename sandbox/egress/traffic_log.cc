#include "sandbox/egress/traffic_log.h"

#include <utility>

namespace gatesh::egress {

std::shared_ptr<Counters> TrafficLog::count(Traffic traffic) {
  const std::scoped_lock lock{mutex_};
  if (entries_.size() >= kMostEntries && !index_.contains({traffic.host, traffic.port, traffic.outcome}))
    traffic = {.host = "*", .outcome = traffic.outcome, .connections = traffic.connections};
  const auto [place, is_new] =
      index_.try_emplace({traffic.host, traffic.port, traffic.outcome}, entries_.size());
  if (is_new) entries_.push_back({traffic});
  const std::shared_ptr<Counters>& counters = entries_[place->second].counters;
  counters->connections += traffic.connections;
  counters->sent += traffic.sent;
  counters->received += traffic.received;
  return counters;
}

std::vector<Traffic> TrafficLog::take_news() {
  const std::scoped_lock lock{mutex_};
  std::vector<Traffic> news;
  for (auto& [traffic, counters, is_new] : entries_) {
    traffic.connections = counters->connections.exchange(0);
    traffic.sent = counters->sent.exchange(0);
    traffic.received = counters->received.exchange(0);
    if (std::exchange(is_new, false) || traffic.connections + traffic.sent + traffic.received > 0)
      news.push_back(traffic);
  }
  return news;
}

}  // namespace gatesh::egress
