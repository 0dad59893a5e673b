// Landlock says again what the mounts say about writing, and so also covers what they cannot: files
// reached through an inherited descriptor, sockets of outside programs, and other domains' processes.
#pragma once

#include <cstdint>

#include "base/fd.h"
#include "base/result.h"
#include "base/text.h"

namespace gatesh::sandbox {

struct LandlockRules {
  Strings write;
  // Where sockets that another domain listens on may be reached.
  Strings sockets;
  // With no mounts to hide the rest, reading needs rules too. What can be written can be read.
  Strings read;
  Strings list;  // folders' names alone
  bool confines_reading = false;

  void serialize(auto& archive) { archive(write, sockets, read, list, confines_reading); }
};

// The running kernel's Landlock version; 0 for none.
[[nodiscard]] int landlock_version();

// The right to link and rename between folders, from version 2. Every domain refuses that unless a rule gives
// it.
constexpr uint64_t kLandlockRefer = 1ULL << 13;

// Version 1 refuses every rename between folders, which no build survives.
constexpr int kOldestUsableLandlock = 2;
// Before version 3, any file could be emptied.
constexpr int kOldestSufficientLandlock = 3;

// Puts this process, and all that it starts, in a new domain.
Status enter_landlock_domain(const LandlockRules& rules);

// Rules under which folders can be listed, and nothing else can be done but to use `sink`, a device.
Result<UniqueFd> make_read_only_ruleset(const std::string& sink);
// A file, or all beneath a folder.
Status allow_reading(int ruleset, int place);
// Takes no_new_privs.
Status enforce_ruleset(int ruleset);

// From now on, this one thread can make Unix sockets only beneath the folder.
Status confine_sockets_of_thread(int folder);

}  // namespace gatesh::sandbox
