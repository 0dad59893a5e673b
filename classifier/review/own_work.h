// What this conversation made is the agent's to discard.
#pragma once

#include <string>

#include "classifier/review/inquiry.h"

namespace gatesh::review {

// Nothing in the file is anybody else's uncommitted work: the conversation made it, or changed it from what
// HEAD has.
[[nodiscard]] bool is_agents_own_work(const std::string& path, Inquiry& inquiry);

// Whether the command commits or stashes, and takes in nothing but the agent's own work.
[[nodiscard]] bool saves_only_own_work(Inquiry& inquiry);

// Whether each was written while such a command ran.
[[nodiscard]] bool are_own_commits(const Strings& ids, evidence::Repository& repository,
                                   const Inquiry& inquiry);

// Whether `pkill` would find the pattern among the conversation's jobs.
[[nodiscard]] bool names_own_job(const std::string& pattern, const Inquiry& inquiry);

// Whether the call reaches a database server that the conversation started on data of its own.
[[nodiscard]] bool reaches_own_database(const Invocation& call, const Inquiry& inquiry);

}  // namespace gatesh::review
