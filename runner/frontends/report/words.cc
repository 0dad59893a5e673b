#include "runner/frontends/report/words.h"

#include <array>
#include <ctime>

namespace gatesh::report {
namespace {

std::string with_tenths(uint64_t value, uint64_t unit) {
  return concat(value / unit, '.', value % unit * 10 / unit);
}

}  // namespace

std::string counted(uint64_t count, std::string_view noun) {
  return concat(count, ' ', noun, count == 1 ? "" : noun.ends_with("sh") ? "es" : "s");
}

std::string local_time(int64_t milliseconds, const char* format) {
  const time_t seconds = milliseconds / 1000;
  std::tm local{};
  std::array<char, 64> text{};
  if (::localtime_r(&seconds, &local)) std::strftime(text.data(), text.size(), format, &local);
  return text.data();
}

std::string outcome_of(const AuditRecord& record) {
  if (record.verdict == Decision::deny) return "denied";
  if (record.verdict == Decision::ask) return printable(trim("blocked " + record.block));
  if (record.is_interrupted) return "cut off";
  if (record.signal) return concat("signal ", *record.signal);
  if (record.exit_status.value_or(0) != 0) return concat("exit ", *record.exit_status);
  return record.block.empty() ? "ran" : "approved " + printable(record.block);
}

std::string duration_words(uint64_t microseconds) {
  constexpr uint64_t kSecond = 1'000'000;
  if (microseconds < kSecond) return concat(microseconds / 1000, " ms");
  if (microseconds < 120 * kSecond) return with_tenths(microseconds, kSecond) + " s";
  if (microseconds < 7200 * kSecond) return concat(microseconds / (60 * kSecond), " min");
  return with_tenths(microseconds, 3600 * kSecond) + " h";
}

std::string size_words(uint64_t bytes) {
  if (bytes < 1000) return concat(bytes, " B");
  uint64_t unit = 1000;
  for (const char* name : {" kB", " MB", " GB"}) {
    if (bytes < unit * 1000) return with_tenths(bytes, unit) + name;
    unit *= 1000;
  }
  return with_tenths(bytes, unit) + " TB";
}

std::vector<Piece> pieces_of(std::string_view prose) {
  if (std::ranges::count(prose, '`') % 2 != 0) return {{prose}};
  std::vector<Piece> pieces;
  for (bool is_code = false; !prose.empty(); is_code = !is_code) {
    pieces.push_back({prose.substr(0, prose.find('`')), is_code});
    prose.remove_prefix(std::min(prose.size(), pieces.back().text.size() + 1));
  }
  return pieces;
}

std::string shortened(std::string_view text, size_t most_bytes) {
  if (text.size() <= most_bytes) return std::string{text};
  while (most_bytes > 0 && (text[most_bytes] & 0xc0) == 0x80) --most_bytes;
  return concat(text.substr(0, most_bytes), "…");
}

}  // namespace gatesh::report
