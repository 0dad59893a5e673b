// Confines itself to one view, then forks keepers. They share its Landlock domain, which is what lets one
// command look at another's processes.

#include <sys/prctl.h>

#include "base/files.h"
#include "base/messages.h"
#include "sandbox/inside/processes.h"
#include "sandbox/kernel/namespaces.h"

namespace gatesh::sandbox {
namespace {

// Each step needs a power that the next one takes away.
Status confine_launcher(const Tier& tier, const Channel& supervisor, const std::string& stage,
                        const OpenView& view, std::span<const UniqueFd> ready_trees) {
  TRY(tier.enter(stage, view.mounts, ready_trees));
  // The streams that we came with lead to the machine's own /dev.
  TRY_ASSIGN(const UniqueFd null, open_file("/dev/null", O_RDWR));
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) ::dup2(null.get(), stream);
  // If the machine does run out of memory, a command should go before the person's own programs.
  if (const auto score = open_file("/proc/self/oom_score_adj", O_WRONLY))
    (void)write_all(score->get(), "500");
  // Without Landlock, grants need keeping apart some other way.
  const bool has_landlock = tier.uses_landlock();
  if (!has_landlock) TRY(enter_own_user_namespace());
  TRY(drop_capabilities(view.capabilities));
  if (has_landlock) TRY(enter_landlock_domain(view.landlock));
  TRY_ASSIGN(const UniqueFd root, open_file("/", O_PATH));
  return send(supervisor, Reply{}, {root.get()});
}

}  // namespace

void run_launcher(const Tier& tier, const std::string& stage, const OpenView& view,
                  std::vector<UniqueFd> descriptors) {
  ::prctl(PR_SET_NAME, "gatesh-launcher");
  Channel supervisor{std::move(descriptors.at(0))};
  const Status confined = confine_launcher(tier, supervisor, stage, view, std::span{descriptors}.subspan(1));
  if (!confined) give_up(supervisor, confined.error());
  descriptors.clear();

  while (auto request = receive<OpenSeat>(supervisor)) {
    const Channel keepers_end{std::move(request->descriptors.at(0))};
    const pid_t keeper = ::fork();
    if (keeper < 0) (void)send(keepers_end, Reply{system_error("fork")});
    if (keeper != 0) continue;
    supervisor.close();
    request->descriptors.resize(2);
    run_keeper(keepers_end, request->message, std::move(request->descriptors[1]));
  }
  ::_exit(0);
}

}  // namespace gatesh::sandbox
