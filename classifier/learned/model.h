// Logistic regression over hashed features: one output for harm as such, and one for each kind of it.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "classifier/learned/learned.h"

namespace gatesh::learned {

constexpr double kFlagFrom = 0.35;
constexpr double kStopFrom = 0.75;
constexpr double kWeightUnit = 0.01;

struct FeatureWeight {
  uint32_t feature;  // words::hash_of its name
  uint8_t output;    // an effects::Harm; `none` stands for harm of any kind
  int16_t value;     // in units of kWeightUnit
};

// `weights` are in the order of their features' hashes.
[[nodiscard]] Prediction assess_with(std::span<const FeatureWeight> weights,
                                     std::span<const std::string> words);

}  // namespace gatesh::learned
