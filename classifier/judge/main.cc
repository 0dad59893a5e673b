// gatesh-judge: answers one request after another on its standard input, which is a socket. Whoever starts it
// has confined it already, so nothing here is relied on for that.
#include <malloc.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/exit_status.h"
#include "base/installation.h"
#include "base/messages.h"
#include "classifier/judge/answer.h"

namespace gatesh::judging {
namespace {

// The asker gives up long before. This ends a judge that is stuck and whose asker has gone.
constexpr unsigned kSecondsToGiveUp = 60;

std::string exchange(const Channel& asker, const query::Reply& reply) {
  ::alarm(0);
  auto next = send(asker, reply) ? asker.receive_bytes() : Error{};
  if (!next) ::_exit(0);
  ::alarm(kSecondsToGiveUp);
  return std::move(next->message);
}

Result<int> serve() {
  const Channel asker{UniqueFd{STDIN_FILENO}};
  const AskBack ask_back = std::bind_front(exchange, std::cref(asker));
  auto first = asker.receive_bytes();
  if (!first) return Error{.cause = concat(kJudgeName, " is started by gatesh itself")};
  ::alarm(kSecondsToGiveUp);
  for (std::string bytes = std::move(first->message);;) {
    TRY_ASSIGN(query::Request request, from_wire<query::Request>(bytes));
    bytes = exchange(asker, query::Answered{answer(std::move(request), ask_back)});
  }
}

}  // namespace
}  // namespace gatesh::judging

int main() {
  using namespace gatesh;
  ::prctl(PR_SET_NAME, kJudgeName);
  // Memory that is freed is used again, instead of being given back and faulted in anew.
  for (const int threshold : {M_TRIM_THRESHOLD, M_MMAP_THRESHOLD}) ::mallopt(threshold, 4 << 20);
  ::_exit(exit_status(guarded(judging::serve)));
}
