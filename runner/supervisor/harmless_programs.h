// Which programs can start without being judged. The judge is asked once about each name, so that most of
// what a build starts never reaches it.
#pragma once

#include <map>
#include <mutex>
#include <string>

#include "runner/authority/question.h"

namespace gatesh {

class HarmlessPrograms {
 public:
  // From any thread. False if the judge cannot say.
  [[nodiscard]] bool include(const std::string& program, const Hearing& hearing);

 private:
  std::mutex mutex_;
  std::map<std::string, bool> answers_;
};

}  // namespace gatesh
