#include "workloads/framework/divided_work.hpp"

#include <crosslane/crosslane.hpp>

#include "workloads/framework/device_arrays.hpp"

namespace crosslane::workloads {
namespace {

using Byte = std::uint8_t;
using Spreads = std::vector<SpreadArray<Byte>>;

/// The elements from the start of one row along x to the next, on a device.
std::int64_t pitch_of(const Division& division) {
  const std::int64_t multiple = division.dimensions == 1 ? 1 : division.row_multiple;
  return (division.with_rows(1).x + multiple - 1) / multiple * multiple;
}

/// An input is seen with its halos; what a step writes has only the part's own rows.
class PartArrays final : public detail::Placement {
 public:
  PartArrays(const Description& problem, const Spreads& arrays, const Part& part)
      : problem_(problem), arrays_(arrays), part_(part) {}

  [[nodiscard]] const Device& device() const override { return part_.device(); }
  [[nodiscard]] Rows rows() const override { return part_.rows(); }

  detail::RawView view(std::span<const std::byte> host, std::size_t element_bytes,
                       std::optional<std::int64_t> columns) override {
    const std::size_t number = problem_.find(host.data());
    const HostData& array = problem_.arrays[number];
    array.require_whole(host, element_bytes, columns);
    if (array.role == detail::ArrayRole::scratch) {
      throw UsageError("the step of a workload with a halo has no buffer for scratch");
    }
    const SpreadArray<Byte>& rows = arrays_[number];
    detail::RawView view = (array.is_input() ? part_.seen(rows) : part_.own(rows)).raw();
    if (!columns) return view;
    const bool is_padded = array.whole && *columns == array.extent.x && array.dimensions > 1;
    const std::int64_t pitch = is_padded ? pitch_of(*problem_.division) : *columns;
    return view.reshaped({*columns, view.size() / pitch}, pitch, 0);
  }

 private:
  const Description& problem_;
  const Spreads& arrays_;
  const Part& part_;
};

void clear(const Device& device, const AnyView& elements) {
  static const Kernel kernel{"clear", [](Out<Byte> bytes) { bytes[item()] = 0; }};
  detail::RawView bytes = elements.raw();
  const auto size = static_cast<std::int64_t>(std::exchange(bytes.element_bytes, 1));
  bytes.offset *= size;
  bytes.extents[0] *= size;
  device.launch(kernel, bytes.size(), Buffer<Byte>(bytes));
}

class DividedWork final : public compare::Work {
 public:
  DividedWork(const Description& problem, Spread spread)
      : problem_(problem), division_(*problem.division), spread_(std::move(spread)) {
    double bytes = 0;
    for (const HostData& array : problem.arrays) {
      arrays_.push_back(spread_.untyped(layout_of(array)));
      if (array.whole) bytes += array.bytes.size();
    }
    const bool on_cpu = spread_.team().lead().info().kind == DeviceKind::cpu;
    require_host_memory(spread_.team().ranks(), on_cpu ? bytes : 0);
    if (division_.row_multiple == 1) return;
    each_divided(
        true, [](const HostData&) { return true; },
        [](const Part& part, const AnyView& own, const HostData&) { clear(part.device(), own); });
  }

  void upload() override {
    spread_.upload();
    send(&HostData::is_read);
  }

  void poison() override {
    send([](const HostData& array) { return array.role == detail::ArrayRole::output; });
  }

  void restore() override {
    send([](const HostData& array) { return array.role == detail::ArrayRole::in_place; });
  }

  void download() override {
    each_divided(false, &HostData::is_result,
                 [&](const Part& part, const AnyView& own, const HostData& array) {
                   part.device().queue().read(on_host(array.span(), array, part),
                                              without_padding(own));
                 });
  }

  void step() override {
    Spread::Written written;
    for (std::size_t i = 0; i < arrays_.size(); ++i) {
      if (problem_.arrays[i].is_result()) written.emplace_back(arrays_[i]);
    }
    spread_.balance();
    spread_.launch(written, [&](const Part& part) {
      problem_.versions.at("").launches(
          compare::Buffers(std::make_shared<PartArrays>(problem_, arrays_, part)));
    });
  }

  void solve(compare::Progress& progress) override {
    spread_.expect_steps(division_.steps);
    // The host waits only now and then, so that the device does not idle between short steps.
    const auto [x, y, z] = division_.extent;
    const std::int64_t batch = std::clamp<std::int64_t>((1 << 30) / (x * y * z + 1), 1, 256);
    for (std::int64_t taken = 1; taken <= division_.steps; ++taken) {
      step();
      swap();
      if (taken % batch != 0) continue;
      spread_.team().lead().queue().finish();
      progress.report(taken, division_.steps);
    }
    // The latest values are in the input's place, even after no step.
    swap();
  }

 private:
  [[nodiscard]] detail::ArrayLayout layout_of(const HostData& array) const {
    detail::ArrayLayout layout{.element_bytes = array.layout.bytes};
    if (array.whole) {
      const bool becomes_input =
          division_.swapped && &problem_.arrays[division_.swapped->second] == &array;
      layout.length = pitch_of(division_) * division_.with_rows(1).y;
      layout.halo = array.is_input() || becomes_input ? division_.halo : 0;
    } else {
      layout.role = detail::ArrayLayout::Role::shared;
      layout.length = array.is_input() ? array.size() : 0;
      layout.is_input = true;
      layout.host = std::as_bytes(array.start().first(layout.length * array.layout.bytes));
    }
    return layout;
  }

  void swap() {
    if (!division_.swapped) return;
    std::swap(arrays_[division_.swapped->first], arrays_[division_.swapped->second]);
  }

  void each_divided(bool writes, const std::function<bool(const HostData&)>& is_wanted,
                    const std::function<void(const Part&, const AnyView&, const HostData&)>& use) {
    for (std::size_t i = 0; i < arrays_.size(); ++i) {
      const HostData& array = problem_.arrays[i];
      if (!array.whole || !is_wanted(array)) continue;
      spread_.visit(writes ? Spread::Written{arrays_[i]} : Spread::Written{},
                    [&](const Part& part) { use(part, part.own(arrays_[i]), array); });
    }
  }

  void send(const std::function<bool(const HostData&)>& is_wanted) {
    each_divided(true, is_wanted, [&](const Part& part, const AnyView& own, const HostData& array) {
      part.device().queue().write(without_padding(own), on_host(array.start(), array, part));
    });
  }

  [[nodiscard]] AnyView without_padding(const AnyView& own) const {
    const std::int64_t width = division_.with_rows(1).x;
    const std::int64_t pitch = pitch_of(division_);
    return width == pitch ? own : AnyView(own.as_2d(width, own.size() / pitch, pitch).raw());
  }

  template <class Element>
  [[nodiscard]] std::span<Element> on_host(std::span<Element> of_rank, const HostData& array,
                                           const Part& part) const {
    const Extent row = division_.with_rows(1);
    const std::size_t bytes = row.x * row.y * array.layout.bytes;
    return of_rank.subspan((part.rows().first - spread_.rows().first) * bytes,
                           part.rows().size() * bytes);
  }

  const Description& problem_;
  const Division& division_;
  Spread spread_;
  Spreads arrays_;
};

}  // namespace

std::shared_ptr<compare::Work> divide_work(const Description& problem, const Spread& spread) {
  return std::make_shared<DividedWork>(problem, spread);
}

}  // namespace crosslane::workloads
