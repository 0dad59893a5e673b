// A push, with what the command leaves to the repository's settings filled in.
#pragma once

#include "classifier/review/inquiry.h"

namespace gatesh::review {

struct Push {
  std::string branch;  // the one that is checked out
  std::string remote;
  std::string url;  // empty if unknown
  std::vector<effects::GitFacts::Update> updates;
};

[[nodiscard]] Push describe_push(const Effect& effect, Inquiry& inquiry);

}  // namespace gatesh::review
