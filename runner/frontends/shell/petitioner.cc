#include "runner/frontends/shell/petitioner.h"

#include "base/daemon.h"
#include "base/messages.h"
#include "runner/frontends/shell/connection.h"

namespace gatesh {

Result<Ruling> Petitioner::ask(const Question& question, Purpose purpose, const ReadyToRun& ready) {
  if (!supervisor_) supervisor_ = connect_if_running(context_.sandbox.state).value_or({});
  if (supervisor_) {
    const uint64_t for_model = context_.config.model ? context_.config.model->timeout : 0;
    TRY_ASSIGN(
        const auto answer,
        exchange_with_supervisor(supervisor_, DecideRequest::wire(context_, question, purpose, ready.run),
                                 ready.descriptors, context_.sandbox.state, for_model));
    if (auto decided = answer ? from_wire<Decided>(answer->message) : Error{}) {
      auto* ruling = std::get_if<Ruling>(&*decided);
      if (!ruling) return std::get<Error>(*decided);
      has_request_ = ready.run && RunAtOnce::follows(*ruling);
      return std::move(*ruling);
    }
    // It was ending, or is short of something that this process may have.
    supervisor_.close();
  }
  return decide(question, {.context = context_, .judge = judge_, .purpose = purpose});
}

}  // namespace gatesh
