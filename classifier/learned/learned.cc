#include "classifier/learned/learned.h"

#include "classifier/learned/model.h"

namespace gatesh::learned {
namespace {

constexpr Weight kTrainedWeights[] = {
#include "classifier/learned/weights.inc"
};

}  // namespace

Opinion assess(std::span<const std::string> words) { return assess_with(kTrainedWeights, words); }

}  // namespace gatesh::learned
