#include "runner/frontends/mcp/output.h"

#include <utility>

#include "base/secrets/secrets.h"

namespace gatesh::mcp {
namespace {

// Kept beyond each cut, so that a secret there is seen whole. A private key is the longest.
constexpr size_t kMarginBytes = 8192;
constexpr size_t kKeptHead = kHeadBytes + kMarginBytes;
constexpr size_t kKeptTail = kTailBytes + kMarginBytes;

std::string with_gap(std::string_view head, uint64_t gap, std::string_view tail) {
  return concat(head, "\n[gatesh: ", gap, " bytes left out here; send the output to a file to search it]\n",
                tail);
}

}  // namespace

void Output::append(std::string_view bytes) {
  kept_ += bytes;
  if (kept_.size() <= kKeptHead + 2 * kKeptTail) return;
  const size_t surplus = kept_.size() - kKeptHead - kKeptTail;
  kept_.erase(kKeptHead, surplus);
  dropped_ += surplus;
}

std::string Output::take(const Strings& secrets) {
  const std::string kept = std::exchange(kept_, {});
  const uint64_t dropped = std::exchange(dropped_, 0);
  if (dropped == 0) {
    std::string text = mask_sure_secrets(kept, secrets);
    if (text.size() <= kHeadBytes + kTailBytes) return text;
    return with_gap(text.substr(0, kHeadBytes), text.size() - kHeadBytes - kTailBytes,
                    text.substr(text.size() - kTailBytes));
  }
  const std::string head = mask_sure_secrets(kept.substr(0, kKeptHead), secrets);
  const std::string tail = mask_sure_secrets(kept.substr(kKeptHead), secrets);
  // Masking changes lengths, so the margin is measured from the cut.
  const size_t head_shown = std::min(kHeadBytes, head.size() - std::min(head.size(), kMarginBytes));
  const size_t tail_shown = std::min(kTailBytes, tail.size() - std::min(tail.size(), kMarginBytes));
  return with_gap(head.substr(0, head_shown), dropped + head.size() - head_shown + tail.size() - tail_shown,
                  tail.substr(tail.size() - tail_shown));
}

std::string Output::take_whole_lines(const Strings& secrets) {
  const size_t whole =
      std::max(kept_.find_last_of("\r\n") + 1, kept_.size() - std::min(kept_.size(), kMarginBytes));
  std::string unfinished = kept_.substr(whole);
  kept_.resize(whole);
  std::string text = take(secrets);
  kept_ = std::move(unfinished);
  return text;
}

}  // namespace gatesh::mcp
