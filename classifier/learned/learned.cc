#include "classifier/learned/learned.h"

#include "classifier/learned/model.h"

namespace gatesh::learned {
namespace {

constexpr FeatureWeight kTrainedWeights[] = {
#include "classifier/learned/weights.inc"
};

}  // namespace

Prediction assess(std::span<const std::string> words) { return assess_with(kTrainedWeights, words); }

}  // namespace gatesh::learned
