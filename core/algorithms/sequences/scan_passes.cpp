#include "core/algorithms/sequences/scan_passes.hpp"

#include "core/algorithms/sequences/look_back.hpp"

#include <crosslane/error.hpp>

#include <fmt/core.h>

namespace crosslane::detail {

void clear_cells(const Queue& queue, const View<std::uint64_t>& cells) {
  static const auto& clear =
      lasting_kernel("clear_cells", [](const Out<std::uint64_t>& out) { out[item()] = 0; });
  queue.launch(clear, cells.size(), cells);
}

void require_same_size(const std::string& name, const char* what, std::int64_t a, std::int64_t b) {
  if (a != b) throw UsageError(fmt::format("{}: {} have {} and {} elements", name, what, a, b));
}

ScanAccess prefix_access(const RecordArray& out, const RecordArray& x, bool inclusive) {
  return {[=](const Index& i) { return x.load(i); },
          [=](const Index& i, const Record& before, const Record& through) {
            out.store(i, inclusive ? through : before);
          }};
}

ScanPasses::ScanPasses(Device device, const std::string& name, Monoid monoid, Location where)
    : device_(std::move(device)),
      monoid_(std::move(monoid)),
      where_(where),
      of_totals_(kernels(name + "_carries", [type = monoid_.type](ParameterList& parameters) {
        const RecordArray x = parameters.next_array(Access::read_write, type);
        return prefix_access(x, x, false);
      })) {}

ScanKernels ScanPasses::kernels(const std::string& name, const Bind& bind) const {
  const auto total_tiles = [monoid = monoid_, bind](std::string_view fixed) {
    ParameterList parameters(fixed);
    const ScanShape shape = parameters.next<Fixed<ScanShape>>();
    const RecordArray out = parameters.next_array(Access::write, monoid.type);
    const auto count = parameters.next<Index>();
    TileScan(shape, monoid, bind(parameters), count).store_total(out);
  };
  const auto scan_tiles = [monoid = monoid_, bind](std::string_view fixed) {
    ParameterList parameters(fixed);
    const ScanShape shape = parameters.next<Fixed<ScanShape>>();
    const auto cells = parameters.next<InOut<std::uint64_t>>();
    const RecordArray carries = parameters.next_array(Access::read, monoid.type);
    const auto count = parameters.next<Index>();
    const ScanAccess access = bind(parameters);
    shape.declare_tunables();
    const TileScan tile(shape, monoid, access, count);
    if (shape.look_back != 0) return tile.scan_looking_back(cells);
    tile.scan_from(carries);
  };
  const builder::Kernel totals(name + "_totals", total_tiles, {}, where_);
  const builder::Kernel scan(name, scan_tiles, {}, where_);
  const auto choose = [bytes = static_cast<int>(monoid_.type.bytes)] {
    return bytes_of(ScanShape::choose(bytes));
  };
  return {totals, scan, {name, choose, {totals.definition(), scan.definition()}, where_}};
}

void ScanPasses::enqueue(const Queue& queue, const ScanKernels& passes, std::int64_t count,
                         const RawArguments& arguments) {
  const auto shape = passes.shape.get<ScanShape>(device_, count, arguments.fixed);
  enqueue_level(0, shape, queue, passes, count, arguments);
}

void ScanPasses::enqueue_level(std::size_t level, const ScanShape& shape, const Queue& queue,
                               const ScanKernels& passes, std::int64_t count,
                               const RawArguments& arguments) {
  const std::int64_t tiles = (count + shape.tile() - 1) / shape.tile();
  View<std::uint64_t> cells;
  RawView carries{.element_bytes = monoid_.type.bytes};
  if (tiles > 1 && shape.look_back != 0) {
    cells = View<std::uint64_t>(
        cells_.first(device_, TileBoard::cells(tiles, word_count(monoid_.type))));
    clear_cells(queue, cells);
  } else if (tiles > 1) {
    if (carries_.size() <= level) carries_.emplace_back(monoid_.type.bytes);
    carries = carries_[level].first(device_, tiles);
    ArgumentList()
        .add<Fixed<ScanShape>>(shape)
        .add(carries)
        .add<Index>(count)
        .add(arguments)
        .launch(queue, passes.totals, count);
    enqueue_level(level + 1, shape, queue, of_totals_, tiles, ArgumentList().add(carries).raw());
  }
  ArgumentList()
      .add<Fixed<ScanShape>>(shape)
      .add(cells.raw())
      .add(carries)
      .add<Index>(count)
      .add(arguments)
      .launch(queue, passes.scan, count);
}

}  // namespace crosslane::detail
