#include "runner/frontends/shell/petitioner.h"

#include "base/daemon.h"
#include "base/messages.h"
#include "runner/frontends/shell/connection.h"

namespace gatesh {

Result<Ruling> Petitioner::ask(const Question& question, Purpose purpose, const ReadyToRun& ready) {
  if (!supervisor_) supervisor_ = connect_if_running(context_.sandbox.state).value_or({});
  if (supervisor_) {
    std::optional<HeldSignals> signals;
    if (ready.run) {
      TRY_ASSIGN(signals, HeldSignals::hold());
    }
    const auto answer = exchange_with_supervisor(
        supervisor_, DecideRequest::wire(context_, question, purpose, ready.run), ready.descriptors,
        context_.sandbox.state,
        {context_.config.model ? context_.config.model->timeout : 0, signals ? &*signals : nullptr});
    auto decided = answer && *answer ? from_wire<Decided>((*answer)->message) : Error{};
    auto* ruling = decided ? std::get_if<Ruling>(&*decided) : nullptr;
    has_request_ = ready.run && ruling && RunAtOnce::follows(*ruling);
    if (signals && !has_request_) signals->release();
    if (!answer) return answer.error();
    if (ruling) return std::move(*ruling);
    if (decided) return std::get<Error>(*decided);
    // It was ending, or is short of something that this process may have.
    supervisor_.close();
  }
  return decide(question, {.context = context_, .judge = judge_, .purpose = purpose});
}

}  // namespace gatesh
