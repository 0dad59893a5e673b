// What all the commands of one sandbox share of its network. It lasts as long as the process.
#pragma once

#include "sandbox/egress/lookup.h"
#include "sandbox/egress/names.h"
#include "sandbox/egress/publisher.h"

namespace gatesh::egress {

struct Network {
  // Opens the resolver's sockets, and starts no thread.
  Status open(SocketSource source);
  // Without namespaces there is no inside: see socket_broker.h.
  Status open_on_shared_machine();

  SocketSource inside;
  uint64_t cookie = 0;  // tells its sockets from those of a namespace that a command made
  Loop loop;
  Relay relay{loop};
  Publisher publisher{loop, relay, inside};
  StandInNames names;
  Lookup lookup;

  // Without namespaces: the Unix sockets that commands have bound, and which file each was.
  std::mutex own_sockets_mutex;
  std::map<std::string, std::string> own_sockets;
};

}  // namespace gatesh::egress
