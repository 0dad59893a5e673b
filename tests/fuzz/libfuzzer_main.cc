// Hands the target GATESH_FUZZ_TARGET to libFuzzer. Its seeds are added to the corpus, if the last argument
// names one.
#include <cstdint>

#include "base/files.h"
#include "tests/fuzz/target.h"

namespace gatesh::fuzz {
Target GATESH_FUZZ_TARGET();
}

namespace {

const gatesh::fuzz::Target& chosen_target() {
  static const gatesh::fuzz::Target target = gatesh::fuzz::GATESH_FUZZ_TARGET();
  return target;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter): libFuzzer's interface.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  using namespace gatesh;
  const std::string corpus = (*arguments)[*count - 1];
  for (const std::string& seed : chosen_target().seeds())
    if (is_folder(corpus)) REQUIRE(replace_file(concat(corpus, "/seed-", digest(seed, 16)), seed));
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  chosen_target().run({reinterpret_cast<const char*>(data), size});
  return 0;
}
// NOLINTEND(readability-identifier-naming,readability-non-const-parameter)
