// The one error style: a value, or a cause with its remedy.
#pragma once

#include <cerrno>
#include <exception>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

namespace gatesh {

struct Error {
  std::string cause;
  std::string remedy;
  int code = 0;  // errno, where a system call failed

  // "cause; remedy", for one line of output.
  [[nodiscard]] std::string text() const;
  void serialize(auto& archive) { archive(cause, remedy, code); }
};

// "what: No such file or directory".
[[nodiscard]] Error system_error(std::string_view what, int code = errno);

template <typename T>
class [[nodiscard]] Result {
 public:
  Result() = default;
  Result(T value) : state_{std::in_place_index<0>, std::move(value)} {}
  Result(Error error) : state_{std::in_place_index<1>, std::move(error)} {}

  explicit operator bool() const { return state_.index() == 0; }
  T& operator*() & { return std::get<0>(state_); }
  const T& operator*() const& { return std::get<0>(state_); }
  T&& operator*() && { return std::get<0>(std::move(state_)); }
  T* operator->() { return &std::get<0>(state_); }
  const T* operator->() const { return &std::get<0>(state_); }
  [[nodiscard]] const Error& error() const { return std::get<1>(state_); }
  [[nodiscard]] T value_or(T fallback) && { return *this ? std::move(**this) : std::move(fallback); }

 private:
  std::variant<T, Error> state_;
};

// `return {};` is success.
using Status = Result<std::monostate>;

// Turns an exception, which only a fault or a lack of memory throws, into an error.
template <typename Work>
auto guarded(const Work& work) -> decltype(work()) {
  try {
    return work();
  } catch (const std::exception& problem) {
    return Error{.cause = std::string{"internal error: "} + problem.what()};
  }
}

// For system calls that return -1 and set errno.
[[nodiscard]] inline Status checked(long returned, std::string_view what) {
  if (returned < 0) return system_error(what);
  return {};
}

}  // namespace gatesh

#define GATESH_JOIN_(a, b) a##b
#define GATESH_JOIN(a, b) GATESH_JOIN_(a, b)

// Returns the expression's error, if it has one.
#define TRY(...)                                                     \
  do {                                                               \
    if (auto tried_ = (__VA_ARGS__); !tried_) return tried_.error(); \
  } while (false)

// TRY_ASSIGN(auto text, read_file(path)); takes the value or returns the error.
// NOLINTBEGIN(bugprone-macro-parentheses): the target may be a declaration.
#define TRY_ASSIGN(target, ...)                                                     \
  auto GATESH_JOIN(tried_, __LINE__) = (__VA_ARGS__);                               \
  if (!GATESH_JOIN(tried_, __LINE__)) return GATESH_JOIN(tried_, __LINE__).error(); \
  target = *std::move(GATESH_JOIN(tried_, __LINE__))
// NOLINTEND(bugprone-macro-parentheses)
