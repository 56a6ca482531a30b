#include <crosslane/compare/random.hpp>

#include <algorithm>

namespace crosslane::compare {

std::vector<std::size_t> Random::sample(std::size_t count, std::size_t wanted) const {
  std::vector<std::size_t> indices;
  const std::size_t stretches = std::min(count, wanted);
  if (stretches == 0) return indices;
  const auto start_of = [&](std::size_t stretch) {
    return count / stretches * stretch + count % stretches * stretch / stretches;
  };
  indices.push_back(0);
  for (std::size_t k = 0; k < stretches; ++k) {
    indices.push_back(start_of(k) + bits(k) % (start_of(k + 1) - start_of(k)));
  }
  indices.push_back(count - 1);
  indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
  return indices;
}

}  // namespace crosslane::compare
