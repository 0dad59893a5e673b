// Looks into code that is not shell. Each function states what it finds through the call.
#pragma once

#include <string_view>

#include "classifier/effects/call.h"

namespace gatesh::effects {

// A program's text, inline or from a file. `parameters` are its name and arguments. Returns false if the
// language is not understood.
bool look_inside_code(Call& call, std::string_view language, const Value& code, Words parameters);

// Targets of a task runner ("make", "npm", …) in the current folder; none means its default. `rest` holds the
// call's other positional words. Returns false if they could not be found.
bool look_inside_tasks(Call& call, std::string_view runner, Words tasks, Words rest);

// Statements ("sql", "mongo", "redis") for a database. `database` has its place, host and names, and for a
// database in a file, that file as its target: copy it for each effect.
void look_inside_statements(Call& call, std::string_view language, const Value& statements,
                            const Effect& database);

}  // namespace gatesh::effects
