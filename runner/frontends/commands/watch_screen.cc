#include "runner/frontends/commands/watch_screen.h"

#include "runner/frontends/report/words.h"
#include "runner/records/approvals/describe.h"

namespace gatesh::approvals {
namespace {

constexpr size_t kMostWatchedRecords = 200;
constexpr size_t kLongestWatchedCommand = 1000;
constexpr size_t kQuestionIndent = 11;

constexpr std::string_view kBold = "1";
constexpr std::string_view kFaint = "2";
constexpr std::string_view kReversed = "7";
constexpr std::string_view kRed = "31";
constexpr std::string_view kGreen = "32";
constexpr std::string_view kYellow = "33";

std::string in_style(std::string_view style, std::string_view text) {
  return concat("\x1b[", style, 'm', text, "\x1b[m");
}

// How many bytes fit. Any character of three bytes or more is taken for wide, so nothing runs off the edge.
size_t bytes_that_fit(std::string_view text, size_t columns) {
  size_t used = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    used += byte >= 0xe0 ? 2 : (byte & 0xc0) == 0x80 ? 0 : 1;
    if (used > columns) return at;
  }
  return text.size();
}

std::string cut_to(std::string_view text, size_t columns) {
  if (bytes_that_fit(text, columns) == text.size()) return std::string{text};
  return columns == 0 ? "" : concat(text.substr(0, bytes_that_fit(text, columns - 1)), "…");
}

Strings wrapped(std::string_view text, size_t columns) {
  Strings lines;
  for (std::string_view line : split(text, '\n'))
    for (size_t indent = 0; !line.empty(); indent = kQuestionIndent) {
      size_t end = bytes_that_fit(line, columns - indent);
      if (const size_t blank = line.substr(0, end).rfind(' ');
          end < line.size() && blank < end && blank > end / 2)
        end = blank + 1;
      lines.push_back(concat(std::string(indent, ' '), line.substr(0, end)));
      line.remove_prefix(end);
    }
  return lines;
}

std::string feed_line(const AuditRecord& record, size_t columns) {
  constexpr size_t kOutcomeColumns = 14;
  const bool has_failed = record.signal || record.exit_status.value_or(0) != 0;
  const std::string_view colour = record.verdict == Decision::deny  ? kRed
                                  : record.verdict == Decision::ask ? kYellow
                                  : has_failed                      ? kBold
                                                                    : kGreen;
  std::string outcome = report::outcome_of(record).substr(0, kOutcomeColumns - 1);
  outcome.resize(kOutcomeColumns, ' ');
  const std::string time = report::local_time(record.time, " %T  ");
  return concat(in_style(kFaint, time), in_style(colour, outcome),
                cut_to(printable(record.command), columns - time.size() - kOutcomeColumns));
}

std::string bar(std::string_view style, std::string_view text, size_t columns) {
  const std::string shown = cut_to(text, columns);
  const std::string padded = shown + std::string(columns, ' ');
  return in_style(style, padded.substr(0, std::max(shown.size(), bytes_that_fit(padded, columns))));
}

}  // namespace

void WatchScreen::add(AuditRecord record) {
  if (record.is_sequel) return;
  record.command.resize(std::min(record.command.size(), kLongestWatchedCommand));
  records_.push_back(std::move(record));
  if (records_.size() > kMostWatchedRecords) records_.pop_front();
}

void WatchScreen::set_questions(std::vector<Block> questions) {
  const auto is_on_show = [this](const Block& block) {
    return question() && block.id == question()->id && block.key == question()->key;
  };
  const size_t kept = std::ranges::find_if(questions, is_on_show) - questions.begin();
  questions_ = std::move(questions);
  if (kept < questions_.size())
    shown_ = kept;
  else
    show(questions_.size() - 1);
}

const Block* WatchScreen::question() const {
  return shown_ < questions_.size() ? &questions_[shown_] : nullptr;
}

void WatchScreen::show(size_t index) {
  shown_ = index;
  first_line_ = next_page_ = 0;
  has_shown_all_ = false;
}

std::optional<Answer> WatchScreen::press(std::string_view typed) {
  if (!question()) return std::nullopt;
  message_.clear();
  const std::string key = to_lower(trim(typed));
  const size_t count = questions_.size();
  if (typed == " ") first_line_ = next_page_;
  if (is_one_of(key, {"k", "\x1b[a", "\x1boa"})) show((shown_ + count - 1) % count);
  if (is_one_of(key, {"j", "\x1b[b", "\x1bob"})) show((shown_ + 1) % count);
  if (key == "n") return Answer::no;
  if (key != "y" && key != "a") return std::nullopt;
  if (has_shown_all_) return key == "y" ? Answer::once : Answer::always;
  message_ = "Read the rest of it first.";
  return std::nullopt;
}

Strings WatchScreen::draw_question(Size room) {
  const Block& block = *question();
  const Strings all = wrapped(describe_with_lasting(block), room.columns);
  if (first_line_ >= all.size()) first_line_ = 0;
  const size_t end = std::min(all.size(), first_line_ + room.rows - 1);
  next_page_ = end == all.size() ? 0 : end;
  has_shown_all_ |= end == all.size();
  std::string heading = concat(" May this run?  ", block.id, ", asked ", age_of(block.last), " ago");
  if (block.count > 1) heading += concat(", ", block.count, " times");
  if (questions_.size() > 1) heading += concat("  (", shown_ + 1, " of ", questions_.size(), ')');
  if (end < all.size()) heading += concat("  ", all.size() - end, " more lines");
  Strings lines{bar(concat(kYellow, ';', kReversed), heading, room.columns)};
  lines.insert(lines.end(), all.begin() + static_cast<long>(first_line_),
               all.begin() + static_cast<long>(end));
  return lines;
}

std::string WatchScreen::keys() const {
  if (!question()) return " Nothing waits for you.   q quit";
  std::string text = " ";
  if (has_shown_all_) text += concat("y allow once   ", question()->lasting.empty() ? "" : "a always   ");
  text += "r run now   n no   ";
  if (first_line_ > 0 || next_page_ > 0) text += "space more   ";
  return concat(text, questions_.size() > 1 ? "j/k others   " : "", "q quit");
}

Strings WatchScreen::draw(Size size) {
  constexpr Size kSmallest{8, 30};
  if (size.rows < kSmallest.rows || size.columns < kSmallest.columns) {
    Strings lines(size.rows);
    if (!lines.empty()) lines.front() = cut_to("The window is too small.", size.columns);
    return lines;
  }
  constexpr size_t kFrameRows = 3;
  const Strings panel = question() ? draw_question({size.rows - kFrameRows - 1, size.columns}) : Strings{};
  const size_t feed_rows = size.rows - kFrameRows - panel.size();
  Strings lines{bar(kReversed, " gatesh watch  " + printable(title_), size.columns)};
  for (size_t index = records_.size() - std::min(records_.size(), feed_rows); index < records_.size();
       ++index)
    lines.push_back(feed_line(records_[index], size.columns));
  lines.resize(1 + feed_rows);
  lines.insert(lines.end(), panel.begin(), panel.end());
  lines.push_back(in_style(kBold, cut_to(' ' + printable(message_), size.columns)));
  lines.push_back(bar(kReversed, keys(), size.columns));
  return lines;
}

}  // namespace gatesh::approvals
