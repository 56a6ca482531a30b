#include "compare/measure/ceiling_probes.hpp"

#include <crosslane/algorithms/reduce.hpp>
#include <crosslane/crosslane.hpp>

#include <algorithm>
#include <functional>

#include "compare/measure/cache_flush.hpp"
#include "compare/results/statistics.hpp"
#include "compare/results/stopwatch.hpp"

namespace crosslane::tool {
namespace probes {

// Enough independent chains for two pipes of latency 6, and few enough for 16 vector registers.
constexpr int chains = 12;
constexpr int links = 32;
constexpr int multiply_adds_in_a_turn = chains * links + 2 * (chains - 1);

void fill_item(Out<float> out) { out[item()] = 1.0F; }

void copy_item(Out<float> out, In<float> a) { out[item()] = a[item()]; }

void triad_item(Out<float> out, In<float> a, In<float> b) {
  out[item()] = a[item()] + 3.0F * b[item()];
}

void negate_item(InOut<float> a) { a[item()] *= -1.0F; }

void update_item(InOut<float> a, In<float> b) { a[item()] += 3.0F * b[item()]; }

// No turn needs the one before, so a compiler may fill its vectors with items or with turns.
template <class T>
void multiply_add_item(Out<std::uint32_t> out, Value<T> factor, Value<T> term, Value<int> turns,
                       Fixed<bool> has_fma) {
  const auto fma = [&](const Value<T>& a, const Value<T>& b, const Value<T>& c) {
    return *has_fma ? crosslane::fma(a, b, c) : a * b + c;
  };
  const Value<int> first = cast<int>(item());
  Var<std::uint32_t> bits;
  for (const auto turn : range(turns)) {
    std::vector<Value<T>> sums{cast<T>(first + turn)};
    for (int chain = 1; chain < chains; ++chain) sums.push_back(fma(sums.back(), term, factor));
    for (int link = 0; link < links; ++link) {
      for (Value<T>& sum : sums) sum = fma(sum, factor, term);
    }
    for (int chain = 1; chain < chains; ++chain) sums[0] = fma(sums[0], factor, sums[chain]);
    bits ^= bit_cast<std::uint32_t>(cast<float>(sums[0]));
  }
  out[item()] = bits;
}

class Prober {
 public:
  Prober(const Device& device, bool thorough)
      : device_(device), seconds_for_each_(thorough ? 0.2 : 0.03), flush_(device) {}

  /// The best of several mixes of reading and writing, since memories differ in which they favour.
  /// A CPU reads a line before it writes to it, which costs nothing more only in an update in
  /// place.
  [[nodiscard]] double memory() const {
    // Even the fastest GPU then works for so long that its start and its tail count for little.
    const std::int64_t bytes = is_gpu() ? 2 * flush_.bytes() : flush_.bytes();
    const std::int64_t count = affordable(bytes) / sizeof(float);
    const std::array arrays{filled(count), filled(count), filled(count)};
    const Buffer<float>& out = arrays[0];
    const Buffer<float>& a = arrays[1];
    const Buffer<float>& b = arrays[2];
    const Kernel copy{"probe_copy", copy_item};
    const Kernel triad{"probe_triad", triad_item};
    const Kernel negate{"probe_negate", negate_item};
    const Kernel update{"probe_update", update_item};
    Dot<float> dot(device_);
    const double seconds_for_one_array =
        std::min({shortest([&] { device_.launch(copy, count, out, a); }) / 2,
                  shortest([&] { device_.launch(triad, count, out, a, b); }) / 3,
                  shortest([&] { device_.launch(negate, count, out); }) / 2,
                  shortest([&] { device_.launch(update, count, out, a); }) / 3,
                  shortest([&] { dot.enqueue(device_.queue(), out.slice(0, 1), a, b); }) / 2});
    return static_cast<double>(count * sizeof(float)) / seconds_for_one_array;
  }

  template <class T>
  [[nodiscard]] double arithmetic() const {
    constexpr double long_enough = 4e-3;
    constexpr int most_batches = 1024;
    // A multiple of any vector's lanes.
    constexpr int batch = 32;
    // Vulkan's own `fma` needs slow repairs, which a product that fast math fuses goes without.
    const bool has_fma = device_.info().backend != "vulkan";
    const Kernel kernel{"probe_multiply_add", multiply_add_item<T>,
                        has_fma ? KernelOptions{} : KernelOptions{Math::fast}};
    const std::int64_t items = device_.traits().compute_units * (is_gpu() ? 16'384 : 1'024);
    const Buffer<std::uint32_t> out = device_.buffer<std::uint32_t>(items);
    int turns = batch;
    const auto work = [&] { device_.launch(kernel, items, out, T{0.5}, T{0.25}, turns, has_fma); };
    work();
    const double one_batch = std::min(on_device(work), on_device(work));
    turns *= static_cast<int>(std::clamp<double>(long_enough / one_batch, 1, most_batches));
    return 2.0 * multiply_adds_in_a_turn * turns * static_cast<double>(items) / shortest(work);
  }

  void launches(Ceilings& ceilings) const {
    constexpr int batch = 100;
    const Buffer<float> one = filled(1);
    const auto launch = [&] { device_.launch(fill_, 1, one); };
    const auto launch_and_wait = [&](int count) {
      for (int i = 0; i < count; ++i) launch();
      device_.finish();
    };
    ceilings.launch_seconds = sample([&] { return on_device(launch); }).median();
    ceilings.launch_and_wait_seconds = on_host([&] { launch_and_wait(1); }).median();
    ceilings.queued_launch_seconds = on_host([&] { launch_and_wait(batch); }).median() / batch;
  }

  void transfers(Ceilings& ceilings) const {
    const std::int64_t count = affordable(std::int64_t{64} << 20) / sizeof(float);
    const Buffer<float> buffer = filled(count);
    const auto rate = [&](const std::function<void()>& copy) {
      const Samples times = on_host([&] {
        copy();
        device_.finish();
      });
      return static_cast<double>(count * sizeof(float)) / times.least();
    };
    workloads::HostArray<float> pageable(count);
    const Pinned<float> pinned = device_.pinned<float>(count);
    const Queue& queue = device_.queue();
    // Downloads come first, so that every page has been written before it is read.
    ceilings.pageable_download = rate([&] { queue.read(pageable, buffer); });
    ceilings.pageable_upload = rate([&] { queue.write(buffer, pageable); });
    ceilings.pinned_download = rate([&] { queue.read(pinned, buffer); });
    ceilings.pinned_upload = rate([&] { queue.write(buffer, pinned); });
  }

 private:
  [[nodiscard]] bool is_gpu() const { return device_.info().kind == DeviceKind::gpu; }

  [[nodiscard]] std::int64_t affordable(std::int64_t bytes) const {
    return std::min({bytes, device_.info().memory_bytes / 16, device_.info().max_buffer_bytes});
  }

  [[nodiscard]] Buffer<float> filled(std::int64_t count) const {
    Buffer<float> buffer = device_.buffer<float>(count);
    device_.launch(fill_, count, buffer);
    return buffer;
  }

  /// Throws away a first timing, which compiles and warms up.
  [[nodiscard]] Samples sample(const std::function<double()>& timing) const {
    constexpr int fewest = 5;
    constexpr int most = 200;
    timing();
    Samples samples;
    const Stopwatch watch;
    while (samples.count() < fewest ||
           (samples.count() < most && watch.seconds() < seconds_for_each_)) {
      samples.add(timing());
    }
    return samples;
  }

  /// Times `work` as a row's step is timed.
  [[nodiscard]] double on_device(const std::function<void()>& work) const {
    flush_.enqueue();
    const Event start = device_.queue().record();
    work();
    return device_.queue().record().seconds_since(start);
  }

  [[nodiscard]] double shortest(const std::function<void()>& work) const {
    return sample([&] { return on_device(work); }).least();
  }

  [[nodiscard]] Samples on_host(const std::function<void()>& work) const {
    return sample([&] { return seconds_for(work); });
  }

  Device device_;
  double seconds_for_each_;
  DeviceFlush flush_;
  Kernel<decltype(fill_item)> fill_{"probe_fill", fill_item};
};

}  // namespace probes

Ceilings measure_ceilings(const Device& device, bool thorough) {
  const probes::Prober prober(device, thorough);
  Ceilings ceilings{.memory = prober.memory(), .f32_operations = prober.arithmetic<float>()};
  if (device.traits().has_double) ceilings.f64_operations = prober.arithmetic<double>();
  // No device is slower in f32 than in f64, so other load has spoilt such a figure.
  if (ceilings.f32_operations < ceilings.f64_operations)
    ceilings.f32_operations = std::max(*ceilings.f32_operations, prober.arithmetic<float>());
  prober.launches(ceilings);
  if (thorough || !device.info().shares_host_memory) prober.transfers(ceilings);
  return ceilings;
}

}  // namespace crosslane::tool
