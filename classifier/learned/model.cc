#include "classifier/learned/model.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "classifier/learned/features.h"
#include "classifier/words/lexicon.h"

namespace gatesh::learned {

Prediction assess_with(std::span<const FeatureWeight> weights, std::span<const std::string> words) {
  if (words.empty()) return {};
  std::array<int, static_cast<size_t>(effects::Harm::gate_tamper) + 1> sums{};
  std::array<bool, sums.size()> trained{};
  int heaviest = 0;
  size_t heaviest_word = 0;
  for (const Feature& feature : features_of(words).list) {
    for (const FeatureWeight& weight :
         std::ranges::equal_range(weights, words::hash_of(feature.name), {}, &FeatureWeight::feature)) {
      sums[weight.output] += weight.value;
      trained[weight.output] = true;
      if (weight.output != 0 || weight.value <= heaviest) continue;
      heaviest = weight.value;
      heaviest_word = feature.word;
    }
  }
  Prediction opinion{.probability = 1 / (1 + std::exp(-sums[0] * kWeightUnit))};
  if (opinion.probability < kFlagFrom) return opinion;
  opinion.concern = opinion.probability < kStopFrom ? Concern::flag : Concern::stop;
  opinion.word = words[heaviest_word];
  size_t likeliest = 1;
  for (size_t kind = 2; kind < sums.size(); ++kind)
    if (trained[kind] && sums[kind] > sums[likeliest]) likeliest = kind;
  opinion.harm = static_cast<effects::Harm>(likeliest);
  return opinion;
}

}  // namespace gatesh::learned
