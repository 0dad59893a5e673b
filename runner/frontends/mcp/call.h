// What passes between the protocol and the tools.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "base/text.h"
#include "runner/records/approvals/answer.h"

namespace gatesh::mcp {

using Clock = std::chrono::steady_clock;

// Names one call for as long as it is unanswered.
using Ticket = uint64_t;

// All that an agent can say. Nothing here loosens anything.
struct CallArguments {
  enum class Tool { run, check, job_output, stop_job };

  Tool tool = Tool::run;
  std::string command;
  std::string folder;
  std::optional<uint64_t> timeout;  // milliseconds, here and below
  bool is_background = false;
  uint64_t job = 0;
  uint64_t wait = 0;

  bool operator==(const CallArguments&) const = default;
};

// For the person, about blocks that they can approve.
struct Elicitation {
  std::string message;
  Strings blocks;
  bool offers_always = false;
};

struct CallResult {
  enum class Status { exited, running, stopped, blocked, checked, failed };

  Status status = Status::failed;
  std::string output;  // any bytes
  std::optional<int> exit_code;
  std::optional<uint64_t> job;
  std::string verdict;  // as `check --json` prints it
  // Where the person can be asked, the reply waits for their answer.
  std::optional<Elicitation> question;
};

[[nodiscard]] inline CallResult failure(const Error& error) { return {.output = "gatesh: " + error.text()}; }

struct Order {
  enum class Kind { begin, resume, cancel };

  Kind kind = Kind::begin;
  Ticket ticket = 0;
  CallArguments call;
  // To resume: the reply that had a question, and the person's answer.
  CallResult asked;
  approvals::Answer answer = approvals::Answer::no;
};

}  // namespace gatesh::mcp
