// Times the gate in process, in the current folder, on NUL-separated commands from standard input. Nothing
// is run. With --each it also prints every command's time in microseconds, and its decision.
#include <algorithm>
#include <chrono>
#include <cstdio>

#include "base/files.h"
#include "classifier/gate.h"
#include "runner/frontends/shell/load_context.h"
#include "runner/settings/context.h"

// NOLINTNEXTLINE(bugprone-exception-escape): a benchmark may end on an exception.
int main(int count, char** words) {
  using namespace gatesh;
  using Clock = std::chrono::steady_clock;
  const bool prints_each = count > 1 && std::string_view{words[1]} == "--each";
  const auto context = load_context(Environment::of_this_process(), {}, {});
  const auto input = read_all(STDIN_FILENO, 1024 * kMebibyte);
  if (!context || !input || input->empty()) {
    std::fprintf(stderr, "judge-each: %s\n",
                 context ? "no commands on standard input" : context.error().text().c_str());
    return 1;
  }

  std::vector<double> times;
  for (const std::string_view command : split(*input, '\0')) {
    const auto start = Clock::now();
    const Verdict verdict = judge(command, context->situation, context->config.policy);
    times.push_back(std::chrono::duration<double, std::micro>{Clock::now() - start}.count());
    if (prints_each)
      std::puts(concat(static_cast<long>(times.back()), ' ', name_of(verdict.decision), ' ',
                       printable(command.substr(0, 120)))
                    .c_str());
  }
  std::ranges::sort(times);
  const auto percentile = [&times](size_t percent) { return times[(times.size() - 1) * percent / 100]; };
  std::printf("%zu commands: median %.0f us, 95%% %.0f us, 99%% %.0f us, slowest %.0f us\n", times.size(),
              percentile(50), percentile(95), percentile(99), times.back());
}
