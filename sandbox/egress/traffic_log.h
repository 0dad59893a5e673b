// Counts one command's traffic. Safe to use from several threads.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <tuple>
#include <vector>

#include "base/traffic.h"

namespace gatesh::egress {

// Shared with the relay, since a connection can outlast its command.
struct Counters {
  std::atomic<uint64_t> connections = 0;
  std::atomic<uint64_t> sent = 0;
  std::atomic<uint64_t> received = 0;
};

class TrafficLog {
 public:
  // Past this many, further hosts are counted together under "*".
  static constexpr size_t kMostEntries = 1000;

  // Adds `traffic.connections` to the entry for its host, port and outcome.
  std::shared_ptr<Counters> count(Traffic traffic);

  // What has happened since the last call, in the order of first mention.
  [[nodiscard]] std::vector<Traffic> take_news();

 private:
  struct Entry {
    Traffic traffic;
    std::shared_ptr<Counters> counters = std::make_shared<Counters>();
    bool is_new = true;
  };

  std::mutex mutex_;
  std::vector<Entry> entries_;
  std::map<std::tuple<std::string, uint16_t, Traffic::Outcome>, size_t> index_;
};

}  // namespace gatesh::egress
