// The short pass that the tests make, with any compiler: `seeded-fuzz NAME` gives a target its seeds and then
// the same few mutations of them each time. After a failure, NAME.input holds the input.
#include <map>
#include <random>

#include "base/files.h"
#include "base/paths.h"
#include "tests/fuzz/target.h"

namespace gatesh::fuzz {

#define TARGET(name) Target name##_target();
GATESH_FUZZ_TARGETS
#undef TARGET

namespace {

class Mutator {
 public:
  explicit Mutator(const Strings& seeds) : seeds_{seeds} {}

  std::string next() {
    std::string input = any_seed();
    for (size_t changes = 1 + below(3); changes > 0; --changes) change(input);
    return input;
  }

 private:
  // The standard fixes the engine's numbers, but not those of its distributions.
  size_t below(size_t limit) { return random_() % limit; }
  const std::string& any_seed() { return seeds_[below(seeds_.size())]; }

  void change(std::string& input) {
    const size_t at = below(input.size() + 1);
    const size_t length = 1 + below(12);
    const std::string& other = any_seed();
    const std::string piece = other.substr(below(other.size()), length);
    switch (below(6)) {
      case 0: input.erase(at, length); break;
      case 1: input.insert(at, piece); break;
      case 2: input.replace(at, piece.size(), piece); break;
      case 3: input.replace(at, 1, 1, static_cast<char>(below(256))); break;
      case 4: input.resize(at); break;
      default:
        for (size_t copies = below(100); copies > 0; --copies) input.insert(at, piece);
    }
  }

  const Strings& seeds_;
  std::mt19937 random_;
};

void make_pass(const std::string& name) {
#define TARGET(name) {#name, name##_target()},
  const Target target = std::map<std::string, Target>{GATESH_FUZZ_TARGETS}.at(name);
  const std::string path = join_path(*read_link("/proc/self/cwd"), name + ".input");
  const UniqueFd file = *open_file(path, O_WRONLY | O_CREAT);
  const auto run = [&](const std::string& input) {
    REQUIRE(::pwrite(file.get(), input.data(), input.size(), 0) >= 0 &&
            ::ftruncate(file.get(), std::ssize(input)) == 0);
    // With no spare byte at its end, so that the sanitizer sees a read past it.
    const std::vector<char> exact(input.begin(), input.end());
    target.run({exact.data(), exact.size()});
  };
  const Strings seeds = target.seeds();
  for (const std::string& seed : seeds) run(seed);
  Mutator mutator{seeds};
  for (int runs = 0; runs < target.quick_runs; ++runs) run(mutator.next());
  ::unlink(path.c_str());
}

}  // namespace
}  // namespace gatesh::fuzz

// NOLINTNEXTLINE(bugprone-exception-escape): an exception is a finding, and ends the pass as a crash does.
int main(int count, char** arguments) {
  REQUIRE(count == 2);
  gatesh::fuzz::make_pass(arguments[1]);
}
