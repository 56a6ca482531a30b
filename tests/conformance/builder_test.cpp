// The builder as a front end uses it: types come from the arguments, and lines from "kernel.py".

#include <crosslane/builder.hpp>

#include "tests/conformance/common.hpp"
#include "tests/support/errors.hpp"

namespace conformance {
namespace {

namespace builder = xl::builder;
using builder::Access;
using builder::Op;
using builder::Type;

xl::Location py(std::uint32_t line) { return {std::string("kernel") + ".py", line}; }

builder::Value index_constant(std::int64_t number) {
  return builder::constant(Type::i64, builder::literal(number));
}

builder::Value own_item(int dimension = 0) {
  return builder::coordinate(builder::Coordinate::item, dimension);
}

//  1 def row_sums(out, m, scale):
//  2     row = m[index()]
//  3     total = 0
//  4     for k in range(len(row)):
//  5         if row[k] < 0:
//  6             break
//  7         else: total += row[k]
//  8     out[index()] = total * scale
void trace_row_sums(std::string_view types) {
  const auto type = static_cast<Type>(types[0]);
  const auto out = builder::buffer_parameter(Access::write, 1, builder::size_of(type), py(1));
  const auto m = builder::buffer_parameter(Access::read, 2, builder::size_of(type), py(1));
  const auto scale = builder::scalar_parameter(type, py(1));
  const auto row = builder::slice(m, own_item(), py(2));
  const auto zero = builder::constant(type, builder::literal(0), py(3));
  const auto total = builder::declare(zero, py(3));
  const auto [loop, k] = builder::begin_for(index_constant(0), builder::extent_of(row, 0),
                                            index_constant(1), 0, py(4));
  const auto term = builder::load({row, k}, type, py(5));
  const auto negative = builder::begin_if(builder::apply(Op::less, {term, zero}, py(5)), py(5));
  builder::jump(builder::Jump::break_loop, py(6));
  builder::end(negative);
  const auto otherwise = builder::begin_else(negative, py(7));
  builder::write(total, builder::apply(Op::add, {builder::read(total), term}, py(7)), py(7));
  builder::end(otherwise);
  builder::end(loop);
  const auto scaled = builder::apply(Op::multiply, {builder::read(total), scale}, py(8));
  builder::store({out, own_item()}, scaled, py(8));
}

const builder::Kernel row_sums("row_sums", trace_row_sums, {}, py(1));

template <class T>
builder::Arguments row_sums_arguments(const xl::Device& device) {
  const std::vector<T> rows{1, 2, 3, 99, 4, -1, 6, 99};
  return {{builder::allocate(device, 2, sizeof(T)), device.buffer(rows).as_2d(3, 2, 4).raw()},
          {builder::literal(T{-2})},
          {static_cast<char>(builder::literal(T{}).type)}};
}

template <class T>
void check_row_sums(const xl::Device& device) {
  const builder::Arguments arguments = row_sums_arguments<T>(device);
  builder::launch(device.queue(), row_sums, 2, arguments);
  CHECK_SAME(xl::View<T>(arguments.buffers[0]).read(), {-12, -8});
}

TEST_CASE("builder: one kernel takes its types from each launch") {
  for_each_device([](const xl::Device& device) {
    check_row_sums<float>(device);
    check_row_sums<std::int16_t>(device);
    // The second and fourth launches trace again.
    for (int launch = 0; launch < 3; ++launch) check_row_sums<float>(device);
  });
}

TEST_CASE("builder: groups, arrays, fields and atomics") {
  const auto trace = [](std::string_view /*fixed*/) {
    const auto sums = builder::buffer_parameter(Access::read_write, 1, 8);
    builder::declare_groups({64, 1, 1}, {64, 1, 1});
    const std::array<int, 2> weights{1, 100};
    const auto table = builder::table(std::as_bytes(std::span(weights)), sizeof(int));
    const auto shared = builder::shared_array(64, sizeof(int));
    const auto own = builder::convert(builder::local_id(), Type::i64);
    builder::store({shared, own}, builder::local_id());
    builder::barrier();
    const auto mirrored =
        builder::load({shared, builder::apply(Op::subtract, {index_constant(63), own})}, Type::i32);
    const auto group = builder::coordinate(builder::Coordinate::group, 0);
    const auto weight = builder::load({table, group}, Type::i32);
    builder::atomic(builder::AtomicOp::add, {sums, group, 4}, Type::i32,
                    {builder::apply(Op::multiply, {mirrored, weight})}, xl::Order::relaxed,
                    xl::Scope::device);
  };
  const builder::Kernel kernel("weighed", trace);
  for_each_device([&](const xl::Device& device) {
    const auto sums = device.buffer(std::vector<xl::Vec<int, 2>>(2));
    builder::launch(device.queue(), kernel, xl::Groups{2}, {{sums.raw()}});
    CHECK_SAME(sums.read(), {{0, 2016}, {0, 201600}});
  });
}

TEST_CASE("builder: arguments that do not suit the parameters name both lines") {
  using Change = std::function<void(builder::Arguments&)>;
  const std::vector<std::pair<Change, std::string>> faults{
      {[](auto& given) { given.buffers.pop_back(); },
       "the launch gives 1 buffer and 1 scalar, but the kernel at kernel.py:1 takes 2 buffers and "
       "1 scalar"},
      {[](auto& given) { given.scalars.push_back(builder::literal(1)); },
       "the launch gives 2 buffers and 2 scalars"},
      {[](auto& given) { given.scalars[0] = builder::literal(0.5); },
       "scalar argument 1 is f64, but its parameter at kernel.py:1 is f32"},
      {[](auto& given) { given.buffers[1].element_bytes = 2; },
       "buffer argument 2 has elements of 2 bytes, but its parameter at kernel.py:1 has elements "
       "of 4"},
      {[](auto& given) { std::swap(given.buffers[0], given.buffers[1]); },
       "buffer argument 1 has 2 axes, but its parameter at kernel.py:1 has 1"}};
  for_each_device([&](const xl::Device& device) {
    for (const auto& [change, cause] : faults) {
      builder::Arguments arguments = row_sums_arguments<float>(device);
      change(arguments);
      const auto launch = [&] {
        builder::launch(device.queue(), row_sums, {2, 1, 1, py(20)}, arguments);
      };
      xl::testing::check_mentions(xl::testing::usage_error(launch), ": kernel.py:20: " + cause);
    }
  });
}

TEST_CASE("builder: an access out of bounds names the front end's line") {
  for_each_device([](const xl::Device& device) {
    builder::Arguments arguments = row_sums_arguments<float>(device);
    arguments.buffers[0] = builder::allocate(device, 1, sizeof(float));
    xl::testing::check_mentions(
        xl::testing::usage_error([&] { builder::launch(device.queue(), row_sums, 2, arguments); }),
        ": kernel.py:8: out of bounds");
  });
}

}  // namespace
}  // namespace conformance
