#include "classifier/effects/programs/unknown_flags.h"

namespace gatesh::effects {
namespace {

bool is_tested_for(const std::string& flag, const tools::VerbRule& rule) {
  const auto names_it = [&flag](const tools::Condition& condition) {
    return condition.test == tools::Condition::Test::flag && tools::matches(condition.selector.name, flag);
  };
  return std::ranges::any_of(rule.when, names_it) || std::ranges::any_of(rule.unless, names_it) ||
         std::ranges::any_of(rule.dry_run, names_it);
}

}  // namespace

void offer_other_readings(Words words, const Arguments& as_read, const tools::Table& table,
                          const std::function<bool(Values)>& take) {
  constexpr size_t kMostCombined = 6;
  constexpr size_t kMostDoubtful = 64;
  std::vector<size_t> doubtful;
  for (const size_t at :
       std::span{as_read.positions}.first(std::min(as_read.dashes, as_read.positions.size()))) {
    const std::string& flag = at == 0 ? "" : words[at - 1].text;
    if (flag.size() > 1 && flag[0] == '-' && !has(flag, '=') && !is_tested_for(flag, table.common) &&
        doubtful.size() < kMostDoubtful)
      doubtful.push_back(at);
  }
  // Past a few, each by itself, and the first so many.
  std::vector<uint64_t> choices;
  for (uint64_t choice = 1; choice < uint64_t{1} << std::min(doubtful.size(), kMostCombined); ++choice)
    choices.push_back(choice);
  for (size_t index = kMostCombined; index < doubtful.size(); ++index)
    choices.insert(choices.end(), {uint64_t{1} << index, (uint64_t{2} << index) - 1});

  for (const uint64_t choice : choices) {
    Values reading{words.begin(), words.end()};
    for (size_t index = doubtful.size(); index-- > 0;)
      if ((choice >> index & 1) != 0)
        reading.erase(reading.begin() + static_cast<std::ptrdiff_t>(doubtful[index]));
    if (!take(std::move(reading))) return;
  }
}

}  // namespace gatesh::effects
