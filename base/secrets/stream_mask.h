// Masks known secrets in a stream, however its writes divide them.
#pragma once

#include <bitset>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/secrets/known.h"

namespace gatesh {

class StreamMask {
 public:
  explicit StreamMask(const KnownSecrets& secrets) { add(secrets); }
  void add(const KnownSecrets& secrets);

  // Each returns what can be passed on, which lasts until the next call or the end of `bytes`.
  // Holds back an ending that could be the start of a secret.
  [[nodiscard]] std::string_view pass(std::string_view bytes);
  // What is held back, unless it is longer than this. Should a secret follow on it, the rest is masked.
  [[nodiscard]] std::string_view release(size_t longest = SIZE_MAX);

  [[nodiscard]] bool has_masked() const { return has_masked_; }

  // How much of a secret a program could learn by watching what is held back. The rest is not compared.
  static constexpr size_t kComparedStart = 4;

 private:
  struct Pattern {
    std::string text;
    size_t begin;  // of the value in it
    size_t end;
  };
  struct Place {
    size_t pattern;
    size_t offset;
  };
  using Range = std::pair<size_t, size_t>;

  [[nodiscard]] std::vector<Range> find_values(std::string_view bytes) const;
  [[nodiscard]] size_t start_of_unfinished(std::string_view bytes) const;
  [[nodiscard]] std::string_view mask_up_to(std::string_view bytes, size_t end);

  std::vector<Pattern> patterns_;
  // Only four bytes in each stride are looked at, so each pattern is listed under that many of its pieces.
  size_t stride_ = 1;
  std::bitset<1 << 16> sieve_;
  std::multimap<uint32_t, Place> pieces_;

  std::string held_;
  size_t done_ = 0;            // how much of that has been passed on already
  bool ends_in_mask_ = false;  // what has been passed on
  std::string joined_;
  std::string masked_;
  bool has_masked_ = false;
};

}  // namespace gatesh
