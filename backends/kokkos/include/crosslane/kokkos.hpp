#pragma once

// Crosslane's kernels in a Kokkos program. The program links Kokkos itself, in any version from 3.4
// on; the library need not have been built with it.

#include <crosslane/detail/kokkos_space.hpp>
#include <crosslane/error.hpp>
#include <crosslane/native.hpp>

#include <Kokkos_Core.hpp>

#include <optional>

namespace crosslane::detail {

template <class Space>
concept CudaSpace = requires(Space space) { space.cuda_stream(); };

template <class Space>
concept HipSpace = requires(Space space) { space.hip_stream(); };

template <class Space>
concept HostSpace = !CudaSpace<Space> && !HipSpace<Space> &&
                    bool{Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible};

struct KokkosWorker {
  const std::function<void()>* work;
  void operator()(int /*worker*/) const { (*work)(); }
};

template <class Space>
class KokkosSpaceOf final : public KokkosSpace {
 public:
  explicit KokkosSpaceOf(const Space& space)
      : space_(std::make_shared<std::optional<Space>>(space)) {
    version = KOKKOS_VERSION;
    name = Space::name();
    if constexpr (CudaSpace<Space>) {
      gpu_backend = "cuda";
      gpu_index = space.cuda_device();
      stream = space.cuda_stream();
    } else if constexpr (HipSpace<Space>) {
      gpu_backend = "hip";
      gpu_index = space.hip_device();
      stream = space.hip_stream();
    } else if constexpr (HostSpace<Space>) {
      threads = space.concurrency();
    } else {
      throw UnavailableError("Kokkos's space " + name + " is none of the host's, CUDA's or HIP's");
    }
    // Kokkos does not survive the end of an instance after its own.
    Kokkos::push_finalize_hook([held = std::weak_ptr(space_)] {
      if (const auto instance = held.lock()) instance->reset();
    });
  }

  [[nodiscard]] bool is_alive() const override { return space_->has_value(); }

  void at_finalize(std::function<void()> hook) override {
    Kokkos::push_finalize_hook(std::move(hook));
  }

  void* allocate(std::size_t bytes) override { return Memory().allocate("crosslane", bytes); }

  void deallocate(void* memory, std::size_t bytes) override {
    Kokkos::fence();
    Memory().deallocate("crosslane", memory, bytes);
  }

  void run(const std::string& label, int times, const std::function<void()>& work) override {
    if constexpr (HostSpace<Space>) {
      Kokkos::parallel_for(label, Kokkos::RangePolicy<Space>(**space_, 0, times),
                           KokkosWorker{&work});
      (*space_)->fence();
    }
  }

 private:
  using Memory = typename Space::memory_space;

  std::shared_ptr<std::optional<Space>> space_;
};

inline void require_initialized_kokkos() {
  if (Kokkos::is_initialized()) return;
  throw UsageError("open the kokkos device between Kokkos::initialize and Kokkos::finalize");
}

/// A View's extents and strides, with those along x first.
struct KokkosShape {
  std::array<std::int64_t, 3> extents{1, 1, 1};
  /// 0 along a dimension that has no second element.
  std::array<std::int64_t, 3> strides{};
  /// The elements from the first to the last.
  std::int64_t span = 1;
};

template <class KokkosView>
KokkosShape kokkos_shape(const KokkosView& view) {
  using Layout = typename KokkosView::array_layout;
  constexpr int rank = static_cast<int>(KokkosView::rank);
  constexpr bool is_strided = std::is_same_v<Layout, Kokkos::LayoutStride>;
  constexpr bool is_left = std::is_same_v<Layout, Kokkos::LayoutLeft>;
  static_assert(is_strided || is_left || std::is_same_v<Layout, Kokkos::LayoutRight>,
                "Only a View with LayoutLeft, LayoutRight or LayoutStride can be wrapped.");
  const bool first_is_x = is_strided ? view.stride(0) < view.stride(rank - 1) : is_left;
  KokkosShape shape;
  for (int d = 0; d < rank; ++d) {
    const int index = first_is_x ? d : rank - 1 - d;
    shape.extents[d] = static_cast<std::int64_t>(view.extent(index));
    if (shape.extents[d] < 2 || view.size() == 0) continue;
    shape.strides[d] = static_cast<std::int64_t>(view.stride(index));
    if (d == 0 && shape.strides[d] != 1) {
      throw UsageError("its neighbouring elements lie " + std::to_string(shape.strides[d]) +
                       " apart, not 1; copy it to a contiguous View with Kokkos::deep_copy");
    }
    if (shape.strides[d] == 0) throw UsageError("it repeats its elements, with a stride of 0");
    shape.span += (shape.extents[d] - 1) * shape.strides[d];
  }
  if (view.size() == 0) shape.span = 0;
  return shape;
}

/// The first `count` elements from a View's start.
template <class KokkosView, class T = typename KokkosView::non_const_value_type>
Buffer<T> kokkos_elements(const Device& device, const KokkosView& view, std::int64_t count) {
  using Memory = typename KokkosView::memory_space;
  constexpr bool host_can_read =
      Kokkos::SpaceAccessibility<Kokkos::DefaultHostExecutionSpace, Memory>::accessible;
  const DeviceInfo& info = device.info();
  if (host_can_read && info.shares_host_memory) {
    return device.wrap(std::span(view.data(), static_cast<std::size_t>(count)));
  }
  const bool takes_pointers =
      info.backend == "kokkos" || info.backend == "cuda" || info.backend == "hip";
  if (!takes_pointers || info.shares_host_memory || std::is_same_v<Memory, Kokkos::HostSpace>) {
    throw UsageError(std::string("it lies in Kokkos's memory space ") + Memory::name() +
                     ", which that device cannot reach; wrap a mirror of it");
  }
  return Native(info.backend, device).wrap<T>(view.data(), count);
}

}  // namespace crosslane::detail

namespace crosslane::kokkos {

/// The device of an execution space instance. Its launches are in order with Kokkos's own work on
/// that instance, and its buffers lie in that space's memory.
template <class Space>
  requires(Kokkos::is_execution_space<Space>::value)
[[nodiscard]] Device open(const Space& space, const DeviceOptions& options = {}) {
  detail::require_initialized_kokkos();
  const std::shared_ptr<detail::KokkosSpace> lent =
      std::make_shared<detail::KokkosSpaceOf<Space>>(space);
  return Native::open("kokkos", lent.get(), options).device();
}

/// The device of Kokkos's default execution space.
[[nodiscard]] inline Device open(const DeviceOptions& options = {}) {
  detail::require_initialized_kokkos();
  return kokkos::open(Kokkos::DefaultExecutionSpace(), options);
}

/// A view that is the Kokkos View's memory itself, and keeps it alive as a copy of the View would.
/// Its x is the index whose neighbours are adjacent: the first with LayoutLeft, and the last with
/// LayoutRight. Throws `UsageError` if there is no such index, or `device` cannot reach the memory.
template <class KokkosView, class T = typename KokkosView::non_const_value_type,
          int Rank = static_cast<int>(KokkosView::rank)>
[[nodiscard]] View<T, Rank> wrap(const Device& device, const KokkosView& view) {
  try {
    const detail::KokkosShape shape = detail::kokkos_shape(view);
    detail::RawView raw = detail::kokkos_elements(device, view, shape.span).raw();
    if (Rank > 1) {
      const auto [x, y, z] = shape.extents;
      raw = raw.reshaped({x, y, z}, shape.strides[1], shape.strides[2]);
    }
    const auto owners = std::make_shared<std::pair<KokkosView, std::shared_ptr<detail::Storage>>>(
        view, raw.storage);
    raw.storage = {owners, owners->second.get()};
    return View<T, Rank>(std::move(raw));
  } catch (const UsageError& error) {
    throw UsageError(device.info().id + " cannot wrap the View \"" + view.label() +
                     "\": " + error.what());
  }
}

}  // namespace crosslane::kokkos
