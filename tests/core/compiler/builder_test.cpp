// What the builder refuses, with the lines of a front end's own files.

#include <crosslane/builder.hpp>

#include "tests/core/common.hpp"

namespace core_tests {
namespace {

namespace builder = xl::builder;
using builder::Access;
using builder::apply;
using builder::Op;
using builder::Type;

const xl::Location here_in_py("kernel.py", 7);

/// The parameters of the kernel in hand.
struct Given {
  builder::Memory floats = builder::buffer_parameter(Access::read_write, 1, 4);
  builder::Memory matrix = builder::buffer_parameter(Access::read, 2, 4);
  builder::Value real = builder::scalar_parameter(Type::f32);
  builder::Value whole = builder::scalar_parameter(Type::i32);
  builder::Value index = builder::scalar_parameter(Type::i64);
};

std::string error_of_building(const std::function<void(const Given&)>& body) {
  const auto trace = [&](std::string_view /*fixed*/) { body(Given()); };
  return usage_error([&] { builder::outline({"faulty", trace}); });
}

#define CHECK_REFUSED(cause, ...)                                                   \
  CHECK_EQ(error_of_building([]([[maybe_unused]] const Given& p) { __VA_ARGS__; }), \
           "kernel.py:7: " cause)

TEST_CASE("builder errors: the types of values") {
  CHECK_REFUSED("add: every operand must be f32, not i32",
                apply(Op::add, {p.real, p.whole}, here_in_py));
  CHECK_REFUSED("add: the number of operands must be 2, not 1",
                apply(Op::add, {p.real}, here_in_py));
  CHECK_REFUSED("sqrt is not defined for i32", apply(Op::sqrt, {p.whole}, here_in_py));
  CHECK_REFUSED("select: the condition must be bool, not i32",
                apply(Op::select, {p.whole, p.real, p.real}, here_in_py));
  CHECK_REFUSED("convert needs the result's type; call builder::convert",
                apply(Op::convert, {p.real}, here_in_py));
  CHECK_REFUSED("bit_cast: a bit_cast must keep the size",
                builder::bit_cast(p.real, Type::i64, here_in_py));
  CHECK_REFUSED("write: the variable's value must be f32, not i32",
                write(declare(p.real), p.whole, here_in_py));
  CHECK_REFUSED("this value belongs to another kernel", declare(builder::Value{}, here_in_py));
  check_mentions(error_of_building(
                     [](const Given&) { constant(Type::i32, builder::literal(0.5), here_in_py); }),
                 "kernel.py:7: the number 0.5 does not fit");
}

TEST_CASE("builder errors: memory") {
  CHECK_REFUSED("an index must be i64, not f32",
                builder::load({p.floats, p.real}, Type::f32, here_in_py));
  CHECK_REFUSED("the memory has 2 axes, and the access one index",
                builder::load({p.matrix, p.index}, Type::f32, here_in_py));
  CHECK_REFUSED("elements of 4 bytes have no f64 at byte 0",
                builder::load({p.floats, p.index}, Type::f64, here_in_py));
  CHECK_REFUSED("store: the memory is read-only",
                builder::store({slice(p.matrix, p.index), p.index}, p.real, here_in_py));
  CHECK_REFUSED("a memory with one axis has no slices", slice(p.floats, p.index, here_in_py));
  CHECK_REFUSED("the memory has no axis 1", extent_of(slice(p.matrix, p.index), 1, here_in_py));
  CHECK_REFUSED("atomic min is not defined for f32",
                builder::atomic(builder::AtomicOp::min, {p.floats, p.index}, Type::f32, {p.real},
                                xl::Order::relaxed, xl::Scope::device, here_in_py));
  CHECK_REFUSED("a buffer has 1 to 3 axes, not 4",
                builder::buffer_parameter(Access::read, 4, 4, here_in_py));
  CHECK_REFUSED("a buffer parameter must come before all arrays and messages",
                builder::private_array(1, 4);
                builder::buffer_parameter(Access::read, 1, 4, here_in_py));
}

TEST_CASE("builder errors: control flow and groups") {
  CHECK_REFUSED("if: the condition must be bool, not i32", begin_if(p.whole, here_in_py));
  CHECK_REFUSED("for: every bound must be i32, not i64",
                begin_for(p.whole, p.index, p.whole, 0, here_in_py));
  CHECK_REFUSED("for: a loop counts in integers", begin_for(p.real, p.real, p.real, 0, here_in_py));
  CHECK_REFUSED("this branch or loop has no end, as when an exception leaves it",
                builder::begin_loop(here_in_py));
  CHECK_REFUSED("else_ must directly follow its if_", const auto loop = builder::begin_loop();
                end(loop); begin_else(loop, here_in_py));
  CHECK_REFUSED("this needs groups, and the kernel has declared none",
                builder::barrier(here_in_py));
  CHECK_REFUSED("stay", builder::begin_loop(); const builder::NoWayOut whole("stay");
                jump(builder::Jump::break_loop, here_in_py));
}

TEST_CASE("builder errors: a helper's line comes with its callers") {
  const std::string error = error_of_building([](const Given& p) {
    const builder::CalledFrom outer(here_in_py);
    const builder::CalledFrom inner({"helpers.py", 3});
    apply(Op::sqrt, {p.whole}, {"maths.py", 12});
  });
  CHECK_EQ(error,
           "maths.py:12: sqrt is not defined for i32 (called from helpers.py:3, called from "
           "kernel.py:7)");
}

TEST_CASE("builder: lines are no part of what a kernel is") {
  const auto device = xl::Device::open("check");
  std::uint32_t line = 0;
  const auto trace = [&](std::string_view /*fixed*/) {
    const builder::CalledFrom call({"kernel.py", ++line});
    const auto out = builder::buffer_parameter(Access::write, 1, 8);
    const auto own = builder::coordinate(builder::Coordinate::item, 0);
    builder::store({out, own}, own, {"helpers.py", line});
  };
  const builder::Kernel kernel("moving", trace);
  const auto out = device.buffer<std::int64_t>(2);
  for (int launch = 0; launch < 3; ++launch)
    builder::launch(device.queue(), kernel, 2, {{out.raw()}});
  CHECK_GE(line, 3);
  CHECK_EQ(device.compiled_kernels().size(), 1);
  CHECK_EQ(out.read()[1], 1);
}

}  // namespace
}  // namespace core_tests
