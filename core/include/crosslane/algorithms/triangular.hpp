#pragma once

#include <crosslane/algorithms/detail/if_real.hpp>
#include <crosslane/algorithms/gemv.hpp>

namespace crosslane {

/// The half of a square matrix that counts, with its diagonal.
enum class Triangle : std::uint8_t { lower, upper };

/// A `unit` diagonal counts as ones, whatever is stored there.
enum class Diagonal : std::uint8_t { stored, unit };

/// Replaces x by the solution y of t * y = x, where t is a triangle of the square matrix `a`. The
/// rest of `a` may hold anything. A zero on the diagonal gives infinities or NaN.
template <class T, class = detail::IfReal<T>>
void solve_triangular(const Queue& queue, const View<T, 2>& a, const View<T>& x, Triangle triangle,
                      Diagonal diagonal = Diagonal::stored, Location where = Location::current());

}  // namespace crosslane
