// Whether a text names something, with no grammar and no parser: enough to tell the judge's claim that the
// person asked for a thing from one that is made up.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace gatesh::grants {

class Words {
 public:
  void add(std::string_view text);

  // By whole words, and by their letters and digits alone: "VS Code" names `.vscode`, and "a hook" `hooks`.
  [[nodiscard]] bool name(std::string_view thing) const;
  // Any of the text's words that is long enough to mean something.
  [[nodiscard]] bool name_part_of(std::string_view text) const;
  // Whether one of the words is how it begins, as "git" is of `.gitconfig`.
  [[nodiscard]] bool begin(std::string_view thing) const;
  // By its address, or by any of its names but the last.
  [[nodiscard]] bool name_host(std::string_view host) const;

 private:
  [[nodiscard]] bool hold(std::string_view letters) const;

  std::string letters_;
  std::vector<bool> is_edge_{true};  // for each place in those, and the end: whether a word starts or ends
};

// The names of files and folders that shell text spells out, byte for byte or by a pattern.
class SpelledNames {
 public:
  void add(std::string_view text);

  [[nodiscard]] bool include(const std::string& name) const;

 private:
  std::string text_;
  std::set<std::string> patterns_;
};

}  // namespace gatesh::grants
