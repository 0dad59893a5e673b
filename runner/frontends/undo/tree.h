// The files as they would be with some steps taken back. It starts as the disk, which is read as it is
// needed.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "runner/frontends/undo/version.h"

namespace gatesh::undo {

// What one entry did to a git folder's refs, or to its index. `after` is missing if it was killed in time.
struct GitMove {
  const PastEntry* entry = nullptr;
  const Step* before = nullptr;  // missing for an index that was not there
  const Step* after = nullptr;
};

struct Node {
  // The part that the steps change.
  struct State {
    Version version;
    Area area = Area::working;
    const PastEntry* checked_by = nullptr;  // the last whose result it was compared with
    bool is_foreign = false;                // it is not as that one left it
    bool is_quiet = false;                  // git's bookkeeping: not worth a word
    std::string why_left;                   // if a step on it was not taken back
    const PastEntry* left_by = nullptr;
    const Step* folder_step = nullptr;  // the earliest, for a folder's times
    bool keeps_times = false;           // somebody has changed the folder since
    std::vector<GitMove> ref_moves;     // of a git folder; newest first
    std::vector<GitMove> index_moves;
  };
  State then;
  Version now;
  std::string origin;         // where `now` is; empty for nothing
  bool is_present = false;    // something will be here once the renames so far are done
  bool is_disturbed = false;  // by one of them
  bool is_listed = false;
  std::map<std::string, std::unique_ptr<Node>, std::less<>> children;

  [[nodiscard]] bool differs() const {
    return then.version.mode != now.mode || !(!now || then.version.is_on_disk());
  }
};

// Lets the owner into folders that a command has shut, until it is dropped or cleared.
class OpenedFolders {
 public:
  OpenedFolders() = default;
  OpenedFolders(const OpenedFolders&) = delete;
  OpenedFolders& operator=(const OpenedFolders&) = delete;
  ~OpenedFolders() { clear(); }

  // With the mode that it had.
  [[nodiscard]] Version look(const std::string& path);
  void clear();

 private:
  std::map<std::string, uint32_t, std::greater<>> modes_;  // the deepest first
};

class Tree {
 public:
  // One rename that undo has to make on the disk.
  struct Rename {
    std::string from;
    std::string to;
    const Node* moved = nullptr;
    std::unique_ptr<Node> displaced;  // all of it is to go
    const Step* step = nullptr;
  };

  explicit Tree(OpenedFolders& opened);

  // Each path has a node, if only for nothing.
  Node& at(std::string_view path);
  void list(Node& folder);
  // With all that is in it.
  void erase(Node& node);
  // Makes the folders above the path. Returns what is in the way, unless `replaces`.
  Node* make_folders_above(std::string_view path, Area area, bool replaces);
  // To where there is nothing, in a folder.
  void move(const std::string& from, const std::string& to, const Step& step);

  // The nodes that have been looked at, each before those in it.
  void visit(const std::function<void(const std::string& path, Node& node)>& visitor);

  [[nodiscard]] Node& root() { return *root_; }
  [[nodiscard]] const std::vector<Rename>& renames() const { return renames_; }

 private:
  std::unique_ptr<Node>& child(Node& folder, std::string_view name);
  void graft(Node& from, Node& to);

  OpenedFolders* opened_;
  std::unique_ptr<Node> root_ = std::make_unique<Node>();
  std::vector<Rename> renames_;
};

// Follows no symlink.
Status set_mode(const DirEntry& file, uint32_t mode);

}  // namespace gatesh::undo
