// What gatesh-judge does with one request. main.cc is the process around it.
#pragma once

#include <functional>
#include <string>

#include "base/gate/queries.h"

namespace gatesh::judging {

// Sends a reply that is not the last, and returns the bytes of its Answer.
using AskBack = std::function<std::string(const query::Reply& question)>;

// The bytes of the query's Answer.
[[nodiscard]] std::string answer(query::Request request, const AskBack& ask_back);

// The answers that take more than a call.
[[nodiscard]] query::Survey::Answer answer(const query::Survey& survey, const Situation& situation,
                                           const Policy& policy);
[[nodiscard]] Stakes answer(const query::FindStakes& asked, const Situation& situation, const Policy& policy);
[[nodiscard]] Strings answer(const query::SuggestRules& wanted, const Situation& situation,
                             const Policy& policy);
[[nodiscard]] Strings answer(const query::UnseenWalls& failed, const Situation& situation,
                             const Policy& policy);
[[nodiscard]] Strings answer(const query::SamplePackages& wanted, const Situation& situation,
                             const Policy& policy);

}  // namespace gatesh::judging
