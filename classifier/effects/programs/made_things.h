// What a command makes behind a tool, and so may remove again: `createdb x && … && dropdb x`.
//
// A table's `makes` marks a call that fails if the thing exists. So on the way on which it has succeeded, and
// on no other, a later call with the same name and address removes nothing that was there before.
#pragma once

#include "classifier/effects/programs/table_match.h"

namespace gatesh::effects {

// Call after the rule's effects have been stated, from `first_effect` on.
void follow_made_thing(Call& call, const TableMatch& match, size_t first_effect);

// Follows success and failure apart after a call that makes something.
void split_on_making(States& states);

// After some calls, a name may mean another thing: `docker rename`, `kubectl config use-context`.
void forget_things_if_names_move(Call& call);

// Statements can leave a container's own server for another: `\connect`, `new Mongo(…)`.
void forget_servers_if_reconnecting(Call& call, std::string_view statements);

}  // namespace gatesh::effects
