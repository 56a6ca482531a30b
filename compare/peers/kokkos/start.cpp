#include "compare/peers/kokkos/start.hpp"

#include <limits>

#include "compare/peers/kokkos/stage.hpp"
#include "compare/peers/kokkos/versions/convolve.hpp"
#include "compare/peers/kokkos/versions/dot.hpp"
#include "compare/peers/kokkos/versions/elementwise.hpp"
#include "compare/peers/kokkos/versions/jacobi.hpp"
#include "compare/peers/kokkos/versions/nbody.hpp"
#include "compare/peers/kokkos/versions/scan.hpp"
#include "compare/peers/sequences.hpp"

namespace crosslane::peers::kokkos {
namespace CROSSLANE_PEER_MATH {

template <class T>
void bind_step(Stage& stage, const Arrays<T>& data) {
  const Array<const T> a = stage.input(data.a);
  const Array<const T> b = stage.input(data.b);
  if (data.operation == Operation::triad) {
    const Array<T> out = stage.output(data.out);
    return stage.set_step([=](const Space& space) { triad<T>(space, out, a, b, data.constant); });
  }
  require(data.operation == Operation::dot, "the peer has no such formula");
  const auto total = std::make_shared<Total<T>>(std::numeric_limits<T>::quiet_NaN());
  const Kokkos::View<Total<T>, Space> out(stage.output(std::span(total.get(), 1)).data());
  stage.set_step([=](const Space& space) { dot<T>(space, out, a, b); });
  stage.peer->epilogue = [=] { data.out[0] = static_cast<T>(*total); };
}

template <class T>
void bind_step(Stage& stage, const Prefixes<T>& data) {
  const Array<const T> x = stage.input(data.x);
  const Array<T> sums = stage.output(data.sums);
  stage.set_step([=](const Space& space) { scan<T>(space, sums, x, data.exclusive); });
}

template <class T>
void bind_step(Stage& stage, const Bodies<T>& data) {
  const int count = narrow_count(data.bodies.size());
  const Array<const Quad<T>> bodies(
      reinterpret_cast<const Quad<T>*>(stage.input(data.bodies).data()), count);
  const Array<Quad<T>> pulls(reinterpret_cast<Quad<T>*>(stage.output(data.accelerations).data()),
                             count);
  stage.set_step(
      [=](const Space& space) { nbody<T>(space, pulls, bodies, data.softening_squared); });
}

template <class T>
void bind_step(Stage& stage, const System<T>& data) {
  narrow_count(data.x.size());
  const JacobiStep<T> step{stage.output(data.next),    stage.input(data.values),
                           stage.input(data.diagonal), stage.input(data.b),
                           stage.input(data.x),        stage.input(data.row_starts),
                           stage.input(data.columns)};
  stage.set_step([=](const Space& space) { jacobi(space, step); });
}

template <class Sample>
void bind_step(Stage& stage, const Filter<Sample>& data) {
  const int samples = narrow_count(data.image.size());
  const FilterShape shape{.width = static_cast<int>(data.width),
                          .height = static_cast<int>(data.height),
                          .channels = data.channels,
                          .mask_width = data.mask_width,
                          .mask_height = data.mask_height,
                          .border = data.border,
                          .white = static_cast<float>(data.max_value)};
  require(tile_fits(shape), "the mask is too large for the peer's tiles");
  const Array<const Sample> image = stage.input(data.image);
  const Array<const float> weights = stage.input(data.weights);
  const Array<Sample> filtered = stage.output(data.filtered);
  const Array<Sample> scratch("between passes", data.passes > 1 ? samples : 0);
  Kokkos::fence();
  stage.set_step([=](const Space& space) {
    const auto pass = [&](const Sample* from, Sample* to) {
      filter<11>(space, Array<Sample>(to, samples), Array<const Sample>(from, samples), weights,
                 data.weights.data(), shape);
    };
    for_each_pass(data.passes, image.data(), scratch.data(), filtered.data(), pass);
  });
  stage.peer->admit(float_weights);
}

/// Puts the version and the execution space in front of what the peer admits.
void name_kokkos(Peer& peer) {
  static std::string note;
  note = "Kokkos " + std::to_string(KOKKOS_VERSION / 10000) + "." +
         std::to_string(KOKKOS_VERSION / 100 % 100) + ", space " + Space::name() +
         (Space().concurrency() == 1 ? ": one thread" : "") +
         (peer.note().empty() ? "" : "; " + peer.note());
  peer.admit({note.c_str(), peer.rounding()});
}

}  // namespace CROSSLANE_PEER_MATH

template <>
std::unique_ptr<Contestant> start_in<Math::CROSSLANE_PEER_MATH>(const Assignment& assignment) {
  initialize_for(assignment.device);
  Stage stage(assignment);
  visit_any_data<Prefixes<float>, Prefixes<double>>(
      assignment.data, [&](const auto& data) { CROSSLANE_PEER_MATH::bind_step(stage, data); });
  CROSSLANE_PEER_MATH::name_kokkos(*stage.peer);
  return std::move(stage.peer);
}

}  // namespace crosslane::peers::kokkos
