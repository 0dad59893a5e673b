// One command, as a child process that takes the same path as `gatesh -c` or `gatesh check`.
#pragma once

#include <memory>

#include "base/channel.h"
#include "runner/frontends/mcp/call.h"
#include "runner/frontends/mcp/output.h"
#include "runner/frontends/shell/invocation.h"

namespace gatesh::mcp {

// The gate's word, on a channel of its own: what a command prints can never pose as it.
struct GateReport {
  bool is_allowed = false;
  std::string verdict;  // JSON
  std::string block;    // the id, if one was recorded
  std::string key;      // what blocks that it meets while running are filed under
  void serialize(auto& archive) { archive(is_allowed, verdict, block, key); }
};

class Child {
 public:
  // `invocation` has its text and options. The server has one thread, so the child needs no exec.
  static Result<std::unique_ptr<Child>> start(CallArguments::Tool tool, const ShellInvocation& invocation,
                                              const std::string& folder);
  Child() = default;
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  // Its command's whole tree ends with it.
  ~Child();

  // Both are -1 once they have nothing more to give.
  [[nodiscard]] int output_fd() const { return output_pipe_.get(); }
  [[nodiscard]] int news_fd() const { return news_.fd(); }
  void read_output();
  void read_news();

  // SIGTERM now, and SIGKILL at the deadline.
  void stop();
  [[nodiscard]] Clock::time_point deadline() const { return deadline_; }
  void pass_time(Clock::time_point now);

  [[nodiscard]] const std::optional<GateReport>& report() const { return report_; }
  // 128 + N after signal N.
  [[nodiscard]] std::optional<int> exit_code() const { return exit_code_; }
  [[nodiscard]] Output& output() { return output_; }

 private:
  void reap();

  pid_t pid_ = -1;
  UniqueFd output_pipe_;
  Channel news_;
  Output output_;
  std::optional<uint64_t> timeout_;
  Clock::time_point deadline_ = Clock::time_point::max();
  std::optional<GateReport> report_;
  std::optional<int> exit_code_;
};

}  // namespace gatesh::mcp
