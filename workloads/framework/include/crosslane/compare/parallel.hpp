#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include <crosslane/compare/verdict.hpp>

namespace crosslane::compare {

/// Calls `body(begin, end)` for consecutive pieces of [0, count) that are `piece` long, on all the
/// host's cores. For generating, hashing and checking, never for what is timed. `body` must not
/// throw.
void for_each_piece(std::size_t count, std::size_t piece,
                    const std::function<void(std::size_t, std::size_t)>& body);

/// The worst of `error_at(i)` over [0, count), computed like `for_each_piece`.
template <class ErrorAt>
Verdict worst_error(std::size_t count, std::size_t piece, double bound, ErrorAt error_at) {
  std::vector<Verdict> parts(count / piece + 1);
  for_each_piece(count, piece, [&](std::size_t begin, std::size_t end) {
    Verdict part;
    for (std::size_t i = begin; i < end; ++i) part.include(error_at(i));
    parts[begin / piece] = part;
  });
  Verdict verdict{.bound = bound};
  for (const Verdict& part : parts) verdict.include(part.error);
  return verdict;
}

}  // namespace crosslane::compare
