// The two stages, with their retries, the verdict cache and the pause after an outage.
#pragma once

#include <map>
#include <mutex>
#include <string>

#include "classifier/model/service/backend.h"

namespace gatesh::model {

class Adviser {
 public:
  // Returns within the settings' timeout. Safe on several threads at once.
  [[nodiscard]] Advice advise(const Consultation& consultation);

 private:
  struct Outage {
    std::string cause;
    Clock::time_point next_try;
  };

  std::mutex mutex_;
  std::map<std::string, Opinion> opinions_;  // by a digest of the model and all that it was shown
  std::map<std::string, Outage> outages_;    // by a digest of the model and its key
};

}  // namespace gatesh::model
