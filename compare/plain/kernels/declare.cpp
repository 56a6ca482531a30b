#include "compare/plain/kernels/declare.hpp"

#include <fmt/core.h>

#include "compare/peers/load_module.hpp"
#include "compare/plain/peers/call.hpp"

namespace crosslane::plain {
namespace {

struct PlainPeer {
  const char* name;
  const char* backend;
  /// What the build must find to make the module.
  const char* needs;
  bool has_stream;
};

constexpr std::array<PlainPeer, 2> peer_table{
    {{"plain-cuda", "cuda", "the CUDA Toolkit's nvcc", true},
     {"plain-openmp", "openmp", "OpenMP", false}}};

int rounded_up(int count, int multiple) { return (count + multiple - 1) / multiple * multiple; }

}  // namespace

std::vector<Peer> plain_peers() {
  std::vector<Peer> peers;
  peers.reserve(peer_table.size());
  for (const PlainPeer& peer : peer_table) peers.push_back({peer.name, peer.backend});
  return peers;
}

Items items_of(const Setup& setup, std::int64_t elements_each) {
  // Half of the range, so that sums of two indices fit as well.
  constexpr int most_elements = 1 << 30;
  const auto [x, y, z] = setup.extent();
  const double elements = 1.0 * x * y * z * elements_each;
  if (elements == 0) setup.refuse_sizes("a plain kernel needs at least one item");
  if (elements > most_elements) {
    setup.refuse_sizes(fmt::format(
        "plain loops index with int, so an array has at most {} elements", most_elements));
  }
  return {static_cast<int>(x), static_cast<int>(y), static_cast<int>(z)};
}

Extent in_blocks(int count) { return rounded_up(count, 256); }

Extent in_blocks(int width, int height, int depth) {
  return {rounded_up(width, 32), rounded_up(height, 8), depth};
}

Random random_for(const Setup& setup, std::string_view name) {
  std::uint64_t stream = 0;
  for (const char letter : name) stream = scramble(stream + letter);
  return {setup.seed(), stream};
}

void give_peers(Setup& setup, std::size_t loop, Items items, const BindArguments& bind) {
  const bool fast_math = setup.math() == Math::fast;
  for (const PlainPeer& peer : peer_table) {
    setup.peer(peer.name, [=](const Buffers& on) {
      const auto run = peers::load_module<PeerModule>(fmt::format("plain/{}", peer.backend),
                                                      "crosslane_plain_peer",
                                                      CROSSLANE_PLAIN_VERSION, peer.needs)
                           .run;
      const Native native(peer.backend, on.device());
      const std::shared_ptr<const void> arguments = bind(on, native);
      const Traits& device = on.device().info().traits;
      const Call call{.loop = loop,
                      .items = items,
                      .arguments = arguments.get(),
                      .fast_math = fast_math,
                      .threads = device.compute_units,
                      .vector_bytes = device.vector_bytes,
                      .stream = peer.has_stream ? native.queue(on.device().queue()) : nullptr};
      return [run, call, arguments] { run(call); };
    });
  }
}

}  // namespace crosslane::plain
