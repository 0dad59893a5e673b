// One visitor for a variant, made of a lambda for each alternative.
#pragma once

namespace gatesh {

template <typename... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};

template <typename... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace gatesh
