#include "runner/frontends/report/overwriting.h"

#include <unordered_map>

#include "base/paths.h"
#include "base/text.h"
#include "base/word_list.h"

namespace gatesh::report {
namespace {

constexpr WordList kFreshFiles{
    "*.log *.log.* *.out *.err *.lock *-lock.* *.sum *.pid *.swp *.tmp *.map *.min.* *.stamp .*cache "
    "*-wal *-journal *-shm coverage.* lcov.info junit*.xml"};
constexpr WordList kFreshFolders{"log logs tmp cache coverage htmlcov test-results generated *.egg-info"};

using WordCounts = std::unordered_map<std::string_view, size_t>;

WordCounts count_words(std::string_view lower_case) {
  const auto is_letter = [](char byte) {
    return (byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9') || (byte & 0x80) != 0;
  };
  WordCounts counts;
  for (size_t start = 0, end = 0; start < lower_case.size(); start = ++end) {
    while (end < lower_case.size() && is_letter(lower_case[end])) ++end;
    if (end > start) ++counts[lower_case.substr(start, end - start)];
  }
  return counts;
}

bool is_number_or_time(std::string_view text) {
  constexpr size_t kLongest = 40;
  return text.size() <= kLongest && text.find_first_not_of("0123456789 .:+-TZ\n") == std::string_view::npos;
}

// As a table is that keeps only its heading, whose words may well outweigh a few rows of numbers.
bool is_cut_short(std::string_view before, std::string_view after) {
  return before.starts_with(after) && 2 * split(after, '\n').size() <= split(before, '\n').size();
}

}  // namespace

bool is_written_afresh(std::string_view path) {
  if (kFreshFiles.matches(file_name(path))) return true;
  return !path.starts_with('/') && std::ranges::any_of(split(path, '/'), [](std::string_view name) {
    return kFreshFolders.matches(name);
  });
}

bool is_replaced(std::string_view before, std::string_view after, bool is_in_place) {
  constexpr size_t kLongestWeighed = 8;
  constexpr double kLittle = 1.0 / 3;
  if (has(before, '\0') ? is_in_place || !before.starts_with("SQLite format") : is_number_or_time(before))
    return false;
  if (is_cut_short(before, after)) return true;
  const std::string old_text = to_lower(before);
  const std::string new_text = to_lower(after);
  const WordCounts new_words = count_words(new_text);
  double all = 0;
  double left = 0;
  for (const auto& [word, count] : count_words(old_text)) {
    // A word that comes again and again is the file's form, such as a key, which other data has too.
    const double weight =
        static_cast<double>(std::min(word.size(), kLongestWeighed)) / static_cast<double>(count);
    all += weight;
    if (new_words.contains(word)) left += weight;
  }
  return left < all * kLittle;
}

}  // namespace gatesh::report
