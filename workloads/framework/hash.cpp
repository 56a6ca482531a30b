#include "workloads/framework/hash.hpp"

#include <array>
#include <cstring>
#include <vector>

#include <crosslane/compare/parallel.hpp>
#include <crosslane/compare/random.hpp>

namespace crosslane::workloads {
namespace {

using compare::for_each_piece;
using compare::scramble;

std::uint64_t hash_piece(std::span<const std::byte> bytes) {
  // Separate lanes let the multiplications overlap.
  using Lanes = std::array<std::uint64_t, 4>;
  Lanes lanes{1, 2, 3, 4};
  const auto absorb = [&](const std::byte* from, std::size_t count) {
    Lanes words{};
    std::memcpy(words.data(), from, count);
    for (std::size_t k = 0; k < lanes.size(); ++k) lanes[k] = scramble(lanes[k] + words[k]);
  };
  std::size_t at = 0;
  for (; at + sizeof(Lanes) < bytes.size(); at += sizeof(Lanes)) absorb(&bytes[at], sizeof(Lanes));
  absorb(&bytes[at], bytes.size() - at);
  std::uint64_t hash = 0;
  for (const std::uint64_t lane : lanes) hash = scramble(hash + lane);
  return hash;
}

}  // namespace

Hasher& Hasher::add_bytes(std::span<const std::byte> bytes) {
  constexpr std::size_t piece = std::size_t{1} << 20;
  std::vector<std::uint64_t> hashes((bytes.size() + piece - 1) / piece);
  for_each_piece(bytes.size(), piece, [&](std::size_t begin, std::size_t end) {
    hashes[begin / piece] = hash_piece(bytes.subspan(begin, end - begin));
  });
  state_ = scramble(state_ + bytes.size() + 1);
  for (const std::uint64_t hash : hashes) state_ = scramble(state_ + hash);
  return *this;
}

}  // namespace crosslane::workloads
