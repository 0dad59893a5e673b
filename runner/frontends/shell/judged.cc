#include "runner/frontends/shell/judged.h"

#include "runner/authority/grants/remotes.h"
#include "runner/frontends/clients/tool_gate.h"
#include "runner/frontends/shell/prompt.h"

namespace gatesh {
namespace {

Status ask_person(const ShellCommand& command, const Context& context, Petitioner& petitioner,
                  Judged& judged) {
  const auto is_approved = approvals::ask_on_terminal(context.places, judged.ruling.id());
  if (!is_approved) {
    judged.notices.push_back(printable(is_approved.error().text()));
  } else if (*is_approved) {
    TRY_ASSIGN(judged.ruling, petitioner.ask(command, Purpose::run));
    judged.notices = judged.ruling.notices();
  } else {
    judged.notices = {"the person said no."};
  }
  return {};
}

}  // namespace

Result<Judged> judge_invocation(const ShellInvocation& invocation, Context& context, Purpose purpose,
                                const ReadyToRun& ready, Channel supervisor) {
  Judged judged;
  TRY_ASSIGN(judged.script, read_script(invocation, context));
  const std::string& text = judged.script.text;
  ShellCommand command{text};
  if (!invocation.start_up_file.empty())
    command = {.text = concat("source ", shell_quote(invocation.start_up_file), '\n', text),
               .is_shown = false};
  // A live shell has no text yet: each of its lines is decided by itself.
  if (invocation.is_live() && command.text.empty()) purpose = Purpose::look;
  if (purpose == Purpose::run) TRY(clients::accept_offer(text, context));

  Petitioner petitioner{context, std::move(supervisor)};
  if (invocation.unwrapped && invocation.unwrapped->unknown) {
    const clients::UnknownSteps& unknown = *invocation.unwrapped->unknown;
    const ShellCommand steps{.text = unknown.judged,
                             .source = ShellCommand::Source::clients_wrapper,
                             .is_shown = false,
                             .is_agents = !unknown.is_clients_own};
    TRY_ASSIGN(Ruling ruling, petitioner.ask(steps, purpose));
    if (!ruling.allows()) return Judged{std::move(judged.script), ruling, ruling.notices()};
    judged.steps = std::move(ruling);
  }
  TRY_ASSIGN(judged.ruling, petitioner.ask(command, purpose, ready));
  judged.notices = judged.ruling.notices();

  const auto asks = [&judged] { return judged.ruling.verdict().decision == Decision::ask; };
  if (invocation.asks_on_terminal && !context.config.is_job && asks() && !judged.ruling.id().empty())
    TRY(ask_person(command, context, petitioner, judged));
  if (asks() && context.places.git && contains(text, "git"))
    if (const Status sound =
            grants::check_record_of_remotes(context.places.git->common + "/config", context.situation.walls);
        !sound)
      judged.notices.push_back(printable(sound.error().text()));
  judged.supervisor = petitioner.take_supervisor();
  return judged;
}

}  // namespace gatesh
