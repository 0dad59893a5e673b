// What `gatesh watch` shows, and what its keys mean. It touches no terminal and no file.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "runner/records/approvals/answer.h"
#include "runner/records/audit/record.h"

namespace gatesh::approvals {

class WatchScreen {
 public:
  struct Size {
    size_t rows = 24;
    size_t columns = 80;
  };

  explicit WatchScreen(std::string title) : title_{std::move(title)} {}

  void add(AuditRecord record);
  // Oldest first. The one on show stays on show, so that a key never answers a newcomer.
  void set_questions(std::vector<Block> questions);
  void set_message(std::string message) { message_ = std::move(message); }

  // Null if none waits.
  [[nodiscard]] const Block* question() const;

  // `typed` is all that one read gave, so pasted text is no key. Returns the answer to question(), if it is
  // one.
  std::optional<Answer> press(std::string_view typed);

  // Exactly `size.rows` lines that fit, with colours.
  [[nodiscard]] Strings draw(Size size);

 private:
  void show(size_t index);
  [[nodiscard]] Strings draw_question(Size room);
  [[nodiscard]] std::string keys() const;

  std::string title_;
  std::deque<AuditRecord> records_;
  std::vector<Block> questions_;
  size_t shown_ = 0;
  // A long question is shown a page at a time, and can be approved once its last has been.
  size_t first_line_ = 0;
  size_t next_page_ = 0;
  bool has_shown_all_ = false;
  std::string message_;
};

}  // namespace gatesh::approvals
