#include "core/algorithms/ordered_bits.hpp"
#include "core/algorithms/sequences/scan_passes.hpp"
#include "core/algorithms/sequences/sort_passes.hpp"

#include <crosslane/algorithms/sort.hpp>

#include <fmt/core.h>

namespace crosslane::detail {
namespace {

/// A sort only moves numbers, so exact math has no NaN to make canonical.
constexpr KernelOptions keep_bits{.math = Math::standard, .trace_once = true};

/// The parameters with which both kernels of a pass begin.
template <Access access>
struct PassParameters {
  explicit PassParameters(ParameterList& parameters)
      : shape(parameters.next<Fixed<SortShape>>()),
        tables{parameters.next<Argument<std::int64_t, 1, access>>(),
               parameters.next<Argument<int, 1, access>>(), parameters.next<Value<int>>()},
        shift(parameters.next<Value<int>>()),
        mask(parameters.next<Word>()) {}

  SortShape shape;
  TileTables<access> tables;
  Value<int> shift;
  Word mask;
};

SortKeys describe_keys(const RecordArray& keys, const Value<int>& shift, const Word& mask) {
  SortKeys described{keys.size(), [=](const Index& i) { return to_words(keys.load(i)); }};
  with_number_type(keys.type().fields.front().type, [&]<class Key>(Key) {
    using Limits = std::numeric_limits<Key>;
    described.digit = [=](const Words& key) {
      const auto bits = ordered_bits(from_scalars<Key>(from_words(keys.type(), key)));
      return cast<std::uint32_t>(bits >> shift) & mask & (digit_values - 1);
    };
    described.last =
        to_words(scalars_of<Key>(Limits::has_quiet_NaN ? Limits::quiet_NaN() : Limits::max()));
  });
  return described;
}

SortColumn describe_column(const RecordArray& to, const RecordArray& from) {
  return {word_count(from.type()), [=](const Index& i) { return to_words(from.load(i)); },
          [=](const Index& i, const Words& x) { to.store(i, from_words(to.type(), x)); }};
}

void count_kernel(std::string_view fixed, const RecordType& key) {
  ParameterList parameters(fixed);
  const PassParameters<Access::write> pass(parameters);
  const RecordArray keys = parameters.next_array(Access::read, key);
  count_digits(pass.shape, describe_keys(keys, pass.shift, pass.mask), pass.tables);
}

/// Its arrays are the moved keys, the keys, all the moved values, and all the values.
void move_kernel(std::string_view fixed, std::span<const RecordType> types) {
  ParameterList parameters(fixed);
  const PassParameters<Access::read> pass(parameters);
  const RecordArray moved_keys = parameters.next_array(Access::write, types.front());
  const RecordArray keys = parameters.next_array(Access::read, types.front());
  std::vector<RecordArray> moved_values;
  for (const RecordType& type : types.subspan(1)) {
    moved_values.push_back(parameters.next_array(Access::write, type));
  }
  std::vector<SortColumn> columns{describe_column(moved_keys, keys)};
  for (const RecordArray& moved : moved_values) {
    columns.push_back(describe_column(moved, parameters.next_array(Access::read, moved.type())));
  }
  move_by_digit(pass.shape, describe_keys(keys, pass.shift, pass.mask), pass.tables, columns);
}

/// The table of stretches has a row for each, and is scanned column after column.
ScanAccess stretch_access(ParameterList& parameters) {
  const RecordArray counts = parameters.next_array(Access::read_write, record_type<std::int64_t>());
  const auto rows = parameters.next<Word>();
  const auto cell = [=](const Index& i) {
    const Word position = cast<std::uint32_t>(i);
    return Index(position % rows) * digit_values + position / rows;
  };
  return {
      [=](const Index& i) { return counts.load(cell(i)); },
      [=](const Index& i, const Record& before, const Record&) { counts.store(cell(i), before); }};
}

/// The way of one array through the passes: to and fro between `sorted` and scratch memory.
class SortRoute {
 public:
  SortRoute(const Device& device, Scratch& scratch, RawView sorted, RawView unsorted, int passes)
      : sorted_(std::move(sorted)),
        unsorted_(std::move(unsorted)),
        passes_(passes),
        starts_in_scratch_(passes % 2 == 0 || same_view(sorted_, unsorted_)) {
    if (passes > (starts_in_scratch_ ? 0 : 1)) scratch_ = scratch.first(device, sorted_.size());
  }

  [[nodiscard]] const RawView& source(int pass) const {
    return pass == 0 ? unsorted_ : target(pass - 1);
  }

  [[nodiscard]] const RawView& target(int pass) const {
    return (pass % 2 == 0) == starts_in_scratch_ ? scratch_ : sorted_;
  }

  void finish(const Queue& queue) const {
    // A copy goes by the views' own sizes of element.
    using Any = View<std::uint8_t>;
    if (!same_view(source(passes_), sorted_)) queue.copy(Any(sorted_), Any(source(passes_)));
  }

 private:
  RawView sorted_, unsorted_, scratch_;
  int passes_;
  bool starts_in_scratch_;
};

class RadixSort final : public AnySort {
 public:
  RadixSort(const Device& device, const std::vector<RecordType>& types, Location where)
      : device_(device),
        count_(
            "sort_counts",
            [key = types.front()](std::string_view fixed) { count_kernel(fixed, key); }, keep_bits,
            where),
        move_(
            "sort", [types](std::string_view fixed) { move_kernel(fixed, types); }, keep_bits,
            where),
        shape_("sort", [types] { return choose_shape(types); },
               {count_.definition(), move_.definition()}, {}),
        scan_(device, "sort_starts", monoid_of<std::int64_t>(0, std::plus<>{}), where),
        scan_kernels_(scan_.kernels("sort_starts", stretch_access)) {
    for (const RecordType& type : types) copies_.emplace_back(type.bytes);
  }

  void enqueue(const Queue& queue, std::span<const RawView> sorted,
               std::span<const RawView> unsorted, BitRange bits) override {
    const RawView& keys = unsorted.front();
    for (const auto views : {sorted, unsorted}) {
      for (const RawView& view : views) {
        require_same_size("sort", "the keys and another array", keys.size(), view.size());
      }
    }
    const int key_bits = 8 * static_cast<int>(keys.element_bytes);
    if (bits.begin < 0 || bits.begin > bits.end || bits.end > key_bits) {
      throw UsageError(fmt::format("sort: the bits from {} to {} are no range within the key's {}",
                                   bits.begin, bits.end, key_bits));
    }
    if (keys.size() == 0) return;
    const int passes = (bits.end - bits.begin + digit_bits - 1) / digit_bits;
    std::vector<SortRoute> routes;
    routes.reserve(sorted.size());
    for (std::size_t k = 0; k < sorted.size(); ++k) {
      routes.emplace_back(device_, copies_[k], sorted[k], unsorted[k], passes);
    }
    run(queue, passes, bits, routes);
    for (const SortRoute& route : routes) route.finish(queue);
  }

 private:
  static std::string choose_shape(const std::vector<RecordType>& types) {
    int words = 0;
    for (const RecordType& type : types) words += word_count(type);
    return bytes_of(SortShape::choose(words));
  }

  void run(const Queue& queue, int passes, BitRange bits, std::span<const SortRoute> routes) {
    const SortRoute& keys = routes.front();
    const std::int64_t count = keys.source(0).size();
    const auto shape = shape_.get<SortShape>(device_, count);
    const std::int64_t tile_count = (count - 1) / shape.tile() + 1;
    // Long stretches keep the scan short, as long as they leave every unit enough groups.
    const std::int64_t enough_groups = std::int64_t{8} * device_.traits().compute_units;
    const std::int64_t stretch = std::min<std::int64_t>((tile_count - 1) / enough_groups + 1, 16);
    const std::int64_t stretch_count = (tile_count - 1) / stretch + 1;
    const RawView stretches = stretches_.first(device_, stretch_count * digit_values);
    const RawView tiles = tiles_.first(device_, tile_count * digit_values);

    int shift = bits.begin;
    for (int pass = 0; pass < passes; ++pass) {
      const int width = (bits.end - shift) / (passes - pass);
      ArgumentList arguments;
      arguments.add<Fixed<SortShape>>(shape).add(stretches).add(tiles).add<Value<int>>(stretch);
      arguments.add<Value<int>>(shift).add<Word>((1U << width) - 1);
      ArgumentList(arguments).add(keys.source(pass)).launch(queue, count_, Groups{stretch_count});
      scan_.enqueue(queue, scan_kernels_, stretches.size(),
                    ArgumentList().add(stretches).add<Word>(stretch_count).raw());
      arguments.add(keys.target(pass)).add(keys.source(pass));
      for (const SortRoute& values : routes.subspan(1)) arguments.add(values.target(pass));
      for (const SortRoute& values : routes.subspan(1)) arguments.add(values.source(pass));
      arguments.launch(queue, move_, count);
      shift += width;
    }
  }

  Device device_;
  builder::Kernel count_, move_;
  SharedChoice shape_;
  ScanPasses scan_;
  ScanKernels scan_kernels_;
  /// The host's side of `TileTables`.
  Scratch stretches_{sizeof(std::int64_t)}, tiles_{sizeof(int)};
  std::vector<Scratch> copies_;
};

}  // namespace

std::unique_ptr<AnySort> AnySort::make(const Device& device, const std::vector<RecordType>& types,
                                       Location where) {
  return std::make_unique<RadixSort>(device, types, where);
}

}  // namespace crosslane::detail
