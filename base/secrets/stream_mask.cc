#include "base/secrets/stream_mask.h"

#include <cstring>

#include "base/secrets/secrets.h"
#include "base/text.h"

namespace gatesh {
namespace {

constexpr size_t kPieceBytes = sizeof(uint32_t);
constexpr size_t kLongestStride = 16;
constexpr std::string_view kBlanks = " \t\r\n";

uint32_t piece_at(const char* bytes) {
  uint32_t piece = 0;
  std::memcpy(&piece, bytes, sizeof piece);
  return piece;
}

size_t mesh_of(uint32_t piece) { return (piece * 2654435761U) >> 16; }

}  // namespace

void StreamMask::add(const KnownSecrets& secrets) {
  for (const auto& [value, before, after] : secrets)
    if (std::string text = before + value + after;
        text.size() >= kPieceBytes && std::ranges::find(patterns_, text, &Pattern::text) == patterns_.end())
      patterns_.push_back({std::move(text), before.size(), before.size() + value.size()});
  stride_ = kLongestStride;
  for (const Pattern& pattern : patterns_) stride_ = std::min(stride_, pattern.text.size() - kPieceBytes + 1);
  pieces_.clear();
  for (size_t index = 0; index < patterns_.size(); ++index) {
    const std::string& text = patterns_[index].text;
    // Its last pieces, since many secrets begin alike.
    for (size_t offset = text.size() - kPieceBytes + 1 - stride_; offset + kPieceBytes <= text.size();
         ++offset) {
      sieve_.set(mesh_of(piece_at(&text[offset])));
      pieces_.emplace(piece_at(&text[offset]), Place{index, offset});
    }
  }
}

std::vector<StreamMask::Range> StreamMask::find_values(std::string_view bytes) const {
  std::vector<Range> found;
  for (size_t at = 0; at + kPieceBytes <= bytes.size(); at += stride_) {
    const uint32_t piece = piece_at(bytes.data() + at);
    if (!sieve_[mesh_of(piece)]) continue;
    for (auto [entry, last] = pieces_.equal_range(piece); entry != last; ++entry) {
      const auto [index, offset] = entry->second;
      if (const Pattern& pattern = patterns_[index];
          offset <= at && bytes.substr(at - offset).starts_with(pattern.text))
        found.emplace_back(at - offset + pattern.begin, at - offset + pattern.end);
    }
  }
  std::ranges::sort(found);
  return found;
}

size_t StreamMask::start_of_unfinished(std::string_view bytes) const {
  size_t first = bytes.size();
  for (const Pattern& pattern : patterns_) {
    const std::string_view text = pattern.text;
    const size_t earliest = bytes.size() - std::min(bytes.size(), text.size() - 1);
    const std::string_view stops = text.find_first_of(kBlanks) == std::string_view::npos ? kBlanks : "\n";
    for (size_t at = earliest + (bytes.substr(earliest).find_last_of(stops) + 1); at < first; ++at)
      if (bytes[at] == text[0] && text.starts_with(bytes.substr(at, kComparedStart))) first = at;
  }
  return first;
}

std::string_view StreamMask::mask_up_to(std::string_view bytes, size_t end) {
  const size_t start = done_;
  masked_.clear();
  for (const auto& [begin, stop] : find_values(bytes)) {
    if (begin >= end || stop <= done_) continue;
    if (begin > done_) masked_ += bytes.substr(done_, begin - done_);
    if (begin >= done_ || !ends_in_mask_) masked_ += kMaskedSecret;
    done_ = stop;
    ends_in_mask_ = has_masked_ = true;
  }
  const bool is_unchanged = done_ == start;
  const std::string_view rest = bytes.substr(done_, end - std::min(end, done_));
  done_ += rest.size();
  ends_in_mask_ &= rest.empty();
  return is_unchanged ? rest : masked_.append(rest);
}

std::string_view StreamMask::pass(std::string_view bytes) {
  if (!held_.empty()) bytes = joined_.assign(held_).append(bytes);
  const size_t unfinished = start_of_unfinished(bytes);
  const std::string_view passed = mask_up_to(bytes, unfinished);
  held_ = bytes.substr(unfinished);
  done_ -= unfinished;
  return passed;
}

std::string_view StreamMask::release(size_t longest) {
  return held_.size() > longest ? std::string_view{} : mask_up_to(held_, held_.size());
}

}  // namespace gatesh
