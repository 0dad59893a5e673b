// Whether a text names something, with no grammar and no parser: enough to tell the judge's claim that the
// person asked for a thing from one that is made up.
#pragma once

#include <string>
#include <string_view>

namespace gatesh::grants {

class Words {
 public:
  void add(std::string_view text);

  // By its letters and digits alone, so that `git config` names `.gitconfig`, and "a hook" `hooks`.
  [[nodiscard]] bool name(std::string_view thing) const;
  // Any of the text's words that is long enough to mean something.
  [[nodiscard]] bool name_part_of(std::string_view text) const;
  // Whether one of the words is how it begins, as "git" is of `.gitconfig`.
  [[nodiscard]] bool begin(std::string_view thing) const;
  // By its address, or by any of its names but the last.
  [[nodiscard]] bool name_host(std::string_view host) const;

 private:
  std::string letters_;
  std::string spaced_;  // with a space around each word
};

}  // namespace gatesh::grants
