// An ordered map whose copies share what they have in common, since a state is copied at every branch.
// A copy costs nothing, a change costs the tree's height, and a comparison as much as the two maps differ.
//
// It is a treap. A key's rank comes from its hash, so maps with the same keys have the same shape.
#pragma once

#include <sys/auxv.h>

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace gatesh::effects {

template <typename Item>
class SharedMap {
 public:
  [[nodiscard]] size_t size() const { return size_; }

  [[nodiscard]] const Item* find(std::string_view key) const {
    for (const Node* node = root_.get(); node != nullptr;) {
      const int order = key.compare(node->key());
      if (order == 0) return &node->entry->item;
      node = (order < 0 ? node->left : node->right).get();
    }
    return nullptr;
  }

  [[nodiscard]] bool has_prefix(std::string_view prefix) const {
    const Node* node = root_.get();
    while (node != nullptr && !node->key().starts_with(prefix))
      node = (prefix < node->key() ? node->left : node->right).get();
    return node != nullptr;
  }

  // Adds the key if it is missing. The reference lasts until this map is copied.
  Item& edit(std::string_view key) {
    const size_t rank = rank_of(key);
    Link& link = own_path_to(key, rank);
    if (!link || link->key() != key) {
      auto [left, right] = split(link, key);
      link = std::make_shared<Node>(Node{std::make_shared<Entry>(Entry{std::string{key}, {}}), rank,
                                         std::move(left), std::move(right)});
      ++size_;
    }
    return owned(owned(link).entry).item;
  }

  void erase(std::string_view key) {
    if (find(key) == nullptr) return;
    Link& link = own_path_to(key, rank_of(key));
    link = joined(link->left, link->right);
    --size_;
  }

  // Calls `visit(key, item)`, in order, for the keys that start with `prefix`.
  void each(std::string_view prefix, auto visit) const { each_under(root_, prefix, visit); }

  // Calls `visit(key, mine, theirs)` wherever the maps differ, with null for an item that one lacks.
  void each_difference(const SharedMap& other, auto visit) const { compare(root_, other.root_, visit); }

  bool operator==(const SharedMap& other) const { return size_ == other.size_ && same(root_, other.root_); }

 private:
  struct Entry {
    std::string key;
    Item item;

    bool operator==(const Entry&) const = default;
  };
  struct Node;
  using Link = std::shared_ptr<Node>;
  struct Node {
    std::shared_ptr<Entry> entry;
    size_t rank = 0;
    Link left;
    Link right;

    [[nodiscard]] std::string_view key() const { return entry->key; }
    [[nodiscard]] auto precedence() const { return std::pair{rank, key()}; }
  };

  // Scrambled by an address that differs from run to run, so that no list of names makes a tall tree.
  static size_t rank_of(std::string_view key) {
    static const size_t scramble = ::getauxval(AT_RANDOM) | 1;
    return std::hash<std::string_view>{}(key)*scramble;
  }

  template <typename Part>
  static Part& owned(std::shared_ptr<Part>& part) {
    if (part.use_count() != 1) part = std::make_shared<Part>(*part);
    return *part;
  }

  // The link where the key is, or belongs. No other map shares the nodes above it.
  Link& own_path_to(std::string_view key, size_t rank) {
    Link* link = &root_;
    while (*link && (*link)->precedence() > std::pair{rank, key}) {
      Node& node = owned(*link);
      link = key < node.key() ? &node.left : &node.right;
    }
    return *link;
  }

  // What comes before and after a key that the tree lacks.
  static std::pair<Link, Link> split(const Link& tree, std::string_view key) {
    if (!tree) return {};
    const bool comes_before = tree->key() < key;
    std::pair<Link, Link> halves = split(comes_before ? tree->right : tree->left, key);
    Link top = std::make_shared<Node>(*tree);
    Link& half = comes_before ? halves.first : halves.second;
    (comes_before ? top->right : top->left) = std::move(half);
    half = std::move(top);
    return halves;
  }

  static Link joined(const Link& left, const Link& right) {
    if (!left || !right) return left ? left : right;
    const bool left_is_top = left->precedence() > right->precedence();
    Link top = std::make_shared<Node>(left_is_top ? *left : *right);
    if (left_is_top)
      top->right = joined(left->right, right);
    else
      top->left = joined(left, right->left);
    return top;
  }

  static void each_under(const Link& tree, std::string_view prefix, auto& visit) {
    if (!tree) return;
    const int order = tree->key().substr(0, prefix.size()).compare(prefix);
    if (order >= 0) each_under(tree->left, prefix, visit);
    if (order == 0) visit(tree->entry->key, std::as_const(tree->entry->item));
    if (order <= 0) each_under(tree->right, prefix, visit);
  }

  static bool same_entry(const Node& one, const Node& other) {
    return one.entry == other.entry || *one.entry == *other.entry;
  }

  static bool same(const Link& one, const Link& other) {
    return one == other || (one && other && same_entry(*one, *other) && same(one->left, other->left) &&
                            same(one->right, other->right));
  }

  static void compare(const Link& mine, const Link& theirs, auto& visit) {
    if (mine == theirs) return;
    // The higher of the two tops is either in both trees' top node, or missing from the other tree.
    const bool is_mine = mine && (!theirs || mine->precedence() >= theirs->precedence());
    const bool is_theirs = theirs && (!mine || theirs->precedence() >= mine->precedence());
    const std::string& key = (is_mine ? mine : theirs)->entry->key;
    const auto [my_left, my_right] = is_mine ? std::pair{mine->left, mine->right} : split(mine, key);
    const auto [their_left, their_right] =
        is_theirs ? std::pair{theirs->left, theirs->right} : split(theirs, key);
    compare(my_left, their_left, visit);
    if (!is_mine || !is_theirs || !same_entry(*mine, *theirs))
      visit(key, is_mine ? &std::as_const(mine->entry->item) : nullptr,
            is_theirs ? &std::as_const(theirs->entry->item) : nullptr);
    compare(my_right, their_right, visit);
  }

  Link root_;
  size_t size_ = 0;
};

}  // namespace gatesh::effects
