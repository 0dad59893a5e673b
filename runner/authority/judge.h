// The trusted side of gatesh-judge. Whatever comes from it is bytes that somebody else may have chosen.
#pragma once

#include <functional>
#include <string>

#include "base/gate/queries.h"
#include "base/wire.h"

namespace gatesh {

class Judge {
 public:
  // Answers the judge's own questions. Each may be left empty.
  struct Witness {
    std::function<FileHistory(const std::string& path)> history;
    std::function<bool(const std::string& path)> is_made_by_command;
    std::function<std::vector<OwnProcess>()> jobs;
    std::function<bool(const std::vector<FileVersion>& versions)> are_persons_versions;
    std::function<bool()> are_remotes_private;
    std::function<std::optional<std::string>(uint64_t index)> copy;
    model::Advise adviser;
    // Called now and then during a long wait. False if nobody needs the answer any more.
    std::function<bool()> while_waiting;

    // The bytes of the Answer.
    [[nodiscard]] std::string answer(const query::Reply& question) const;
  };

  Judge() = default;
  Judge(const Judge&) = delete;
  Judge& operator=(const Judge&) = delete;
  virtual ~Judge() = default;

  // From any thread.
  template <typename Query>
  Result<typename Query::Answer> ask(Query asked, const Situation& situation, const Policy& policy,
                                     const Witness& witness = {}) {
    TRY_ASSIGN(const std::string bytes,
               exchange(to_wire(query::Any{std::move(asked)}, situation, policy), situation.walls, witness));
    auto answer = from_wire<typename Query::Answer>(bytes);
    if (!answer) return Error{.cause = "gatesh-judge gave an answer that makes no sense"};
    return answer;
  }

 private:
  // A query::Request in, and the bytes of its Answer out.
  virtual Result<std::string> exchange(std::string_view request, const Walls& walls,
                                       const Witness& witness) = 0;
};

}  // namespace gatesh
