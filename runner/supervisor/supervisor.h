// The process outside a sandbox that holds it, and answers for everything in it. Each connection has a
// thread of its own, so a slow review or copy stalls no other command.
#pragma once

#include <list>
#include <memory>
#include <mutex>

#include "runner/audit/pending.h"
#include "runner/supervisor/program_names.h"
#include "runner/supervisor/protocol.h"
#include "sandbox/sandbox.h"

namespace gatesh {

class Session;
namespace egress {
struct Network;
}

// What the commands of one sandbox share.
struct Supervisor {
  SupervisorSetUp set_up;
  std::unique_ptr<sandbox::Sandbox> sandbox;
  egress::Network* network = nullptr;
  std::unique_ptr<PendingLog> audit;
  ProgramNames program_names;

  std::mutex mutex;
  std::list<const Session*> sessions;
};

// The whole life of the process.
Result<int> supervise();

}  // namespace gatesh
