// The process outside a sandbox that holds it, and answers for everything in it. Each connection has a
// thread of its own, so a slow review or copy stalls no other command.
#pragma once

#include <list>
#include <memory>
#include <mutex>

#include <atomic>
#include "runner/authority/confined_judge.h"
#include "runner/records/audit/pending.h"
#include "runner/supervisor/harmless_programs.h"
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
  ConfinedJudge judge;
  ProgramNames program_names;
  HarmlessPrograms harmless_programs;

  std::mutex mutex;
  std::list<const Session*> sessions;
  std::atomic<int> starting = 0;  // admitted, and not yet among them

  ino_t socket_inode = 0;
  [[nodiscard]] std::string socket_path() const { return concat(set_up.folder, '/', set_up.socket); }
  // Whether its socket has gone, as with the state folder, so that no caller can find it any more.
  [[nodiscard]] bool is_cut_off() const;
  // If the error tells of a shortage, or of the state folder.
  [[nodiscard]] Error with_remedy(Error error) const;
};

// The whole life of the process.
Result<int> supervise();

// Those that the conversation's commands have left running, or are running now.
[[nodiscard]] std::vector<OwnProcess> processes_of(const std::string& conversation, Supervisor& supervisor);

}  // namespace gatesh
