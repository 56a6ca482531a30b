// Kernels that break the rules of the language: each is refused with its name, line and cause.

#include "tests/core/common.hpp"

namespace core_tests {
namespace {

using Cells = const xl::InOut<int>&;
using KernelBody = std::function<void(Cells)>;

std::string blamed_line;

/// The error must name the line after this call.
void blame_next(xl::Location where = xl::Location::current()) { blamed_line = next_line(where); }

std::string error_of(const KernelBody& body) {
  const auto device = xl::Device::open("check:32");
  const xl::Kernel kernel("faulty", [&](xl::InOut<int> x) { body(x); });
  return usage_error([&] { device.launch(kernel, 64, device.buffer(std::vector<int>(64))); });
}

void check_refused(const std::string& cause, const KernelBody& body) {
  blamed_line = __FILE__;
  const std::string error = error_of(body);
  check_mentions(
      error, "kernel \"faulty\" on " + xl::Device::open("check").info().id + ": " + blamed_line);
  check_mentions(error, cause);
}

TEST_CASE("kernel errors: names stay in their region and their kernel") {
  check_refused("outside its region", [](Cells x) {
    std::optional<xl::Value<int>> leaked;
    xl::if_(x[0] > 0, [&] { leaked.emplace(x[1] + 1); });
    blame_next();
    x[2] = *leaked;
  });
  check_refused("outside its region", [](Cells x) {
    std::optional<xl::Var<int>> leaked;
    for (auto k : xl::range(3)) leaked.emplace(k);
    blame_next();
    x[2] = *leaked + 1;
  });
  check_refused("outside its region", [](Cells x) {
    std::optional<xl::Private<int>> leaked;
    xl::if_(x[0] > 0, [&] { leaked.emplace(4); });
    blame_next();
    (*leaked)[0] = 1;
  });
  check_refused("xl::Var", [](Cells x) {
    xl::Value<int> sum = 0;
    blame_next();
    for (auto k : xl::range(3)) sum += x[k];
  });
  check_refused("xl::Var", [](Cells x) {
    xl::Value<int> value = 0;
    blame_next();
    xl::if_(x[0] > 0, [&] { value = 5; });
  });
  std::optional<xl::Value<int>> foreign;
  error_of([&](Cells x) { foreign.emplace(x[0]); });
  check_refused("another kernel", [&](Cells x) {
    blame_next();
    x[0] = *foreign;
  });
}

TEST_CASE("kernel errors: misplaced jumps and branches") {
  check_refused("host break", [](Cells x) {
    blame_next();
    for (auto k : xl::range(3)) {
      x[k] = 1;
      break;
    }
    x[5] = 1;
  });
  check_refused("host break or return", [](Cells x) {
    blame_next();
    for (auto k : xl::range(3)) {
      x[k] = 1;
      return;
    }
  });
  check_refused("xl::break_", [](Cells) {
    blame_next();
    xl::break_();
  });
  check_refused("xl::continue_", [](Cells x) {
    blame_next();
    xl::if_(x[0] > 0, [] { xl::continue_(); });
  });
  check_refused("else_", [](Cells x) {
    const xl::Branch branch = xl::if_(x[0] > 0, [] {});
    x[1] = 1;
    blame_next();
    xl::Branch(branch).else_([] {});
  });
  check_refused("step", [](Cells x) {
    blame_next();
    for (auto k : xl::range(0, 3, 0)) x[k] = 1;
  });
}

TEST_CASE("kernel errors: every item must reach a barrier") {
  check_refused("group-uniform", [](Cells) {
    const xl::Group group(64);
    blame_next();
    xl::if_(group.item() < 5, [&] { group.barrier(); });
  });
  check_refused("group-uniform", [](Cells) {
    const xl::Group group(64);
    blame_next();
    for ([[maybe_unused]] auto k : xl::range(group.item())) group.barrier();
  });
  for (const auto jump : {xl::break_, xl::continue_}) {
    check_refused("group-uniform", [&](Cells) {
      const xl::Group group(64);
      for (auto k : xl::range(3)) {
        xl::if_(group.item() == k, [&] { jump({}); });
        blame_next();
        group.barrier();
      }
    });
  }
  check_refused("group-uniform", [](Cells) {
    const xl::Group group(64);
    for (auto k : xl::range(3)) {
      blame_next();
      group.barrier();
      xl::if_(group.item() == k, [] { xl::break_(); });
    }
  });
  check_refused("return", [](Cells) {
    const xl::Group group(64);
    blame_next();
    xl::if_(group.item() == 0, [] { xl::return_(); });
    group.barrier();
  });
  check_refused("return", [](Cells) {
    const xl::Group group(64);
    for (auto k : xl::range(3)) {
      group.barrier();
      blame_next();
      xl::if_(group.item() == k, [] { xl::return_(); });
    }
  });
  check_refused("group-uniform", [](Cells x) {
    const xl::Group group(64);
    blame_next();
    xl::if_(group.item() < 5, [&] { x[0] = group.reduce(x[1], std::plus<>{}); });
  });
  check_refused("group-uniform", [](Cells x) {
    const xl::Group group(64);
    blame_next();
    xl::if_(group.item() < 5, [&] { x[0] = group.subgroup().shuffle(x[1], 0); });
  });
}

TEST_CASE("kernel errors: what counts as uniform") {
  using Condition = xl::Value<int> (*)(Cells, const xl::Group&);
  const auto barrier_under = [](Condition condition) {
    return error_of([&](Cells x) {
      const xl::Group group(64);
      xl::if_(condition(x, group) > 0, [&] { group.barrier(); });
    });
  };
  const std::array<Condition, 5> varying{
      [](Cells x, const xl::Group& group) -> xl::Value<int> { return x[group.item()]; },
      [](Cells x, const xl::Group&) { return xl::Atomic(x[0]).add(1); },
      [](Cells, const xl::Group& group) { return group.subgroup().shuffle(group.item(), 0); },
      [](Cells, const xl::Group& group) -> xl::Value<int> {
        const xl::Private<int> mine(1);
        mine[0] = group.item();
        return mine[0];
      },
      [](Cells, const xl::Group& group) -> xl::Value<int> {
        xl::Var flag = 0;
        xl::if_(group.item() == 0, [&] { flag = 1; });
        return flag;
      }};
  for (const Condition condition : varying)
    check_mentions(barrier_under(condition), "group-uniform");
  const std::array<Condition, 2> uniform{
      [](Cells x, const xl::Group& group) -> xl::Value<int> { return x[group.index()] + 1; },
      [](Cells, const xl::Group& group) { return group.reduce(group.item(), std::plus<>{}); }};
  for (const Condition condition : uniform)
    check_mentions(barrier_under(condition), "nothing was thrown");
}

TEST_CASE("kernel errors: groups and arrays") {
  check_refused("xl::Group", [](Cells) {
    blame_next();
    const xl::Shared<int> shared(4);
  });
  check_refused("one xl::Group", [](Cells) {
    const xl::Group first(8);
    blame_next();
    const xl::Group second(8);
  });
  check_refused("outside all branches", [](Cells x) {
    blame_next();
    xl::if_(x[0] > 0, [] { const xl::Group group(8); });
  });
  for (const xl::GroupSize size : {xl::GroupSize{0}, {-4, -4}, {64, 64}, {65536, 65536}}) {
    check_refused("group size", [&](Cells) {
      blame_next();
      const xl::Group group(size);
    });
  }
  check_refused("shared memory", [](Cells x) {
    const xl::Group group(8);
    const xl::Shared<int> shared(xl::traits().max_shared_bytes / 4 + 1);
    shared[group.item()] = 1;
    x[0] = shared[group.item()];
  });
  check_refused("subgroup width", [](Cells x) {
    const xl::Group group(xl::traits().subgroup_width + 1);
    blame_next();
    x[0] = group.subgroup().shuffle(group.item(), 0);
  });
  check_refused("-1 elements", [](Cells) {
    blame_next();
    const xl::Private<int> mine(-1);
  });
  check_refused("dimension", [](Cells x) {
    blame_next();
    x[xl::item(3)] = 1;
  });
}

TEST_CASE("kernel errors: numbers and formats that do not fit") {
  check_refused("256 does not fit", [](Cells x) {
    blame_next();
    x[0] = xl::cast<std::uint8_t>(x[1]) + 256;
  });
  check_refused("-1 does not fit", [](Cells x) {
    blame_next();
    xl::if_(xl::cast<unsigned>(x[1]) > -1, [] {});
  });
  check_refused("does not fit", [](Cells x) {
    blame_next();
    x[0] = 3'000'000'000;
  });
  for (const char* format : {"{} {}", "{", "{:s}"}) {
    check_refused("format", [&](Cells x) {
      blame_next();
      xl::print(format, x[0]);
    });
  }
}

TEST_CASE("kernel errors: the interpreter names an access out of bounds") {
  check_refused("64", [](Cells x) {
    blame_next();
    x[xl::item() + 1] = 1;
  });
  check_refused("-1", [](Cells x) {
    blame_next();
    const xl::Value<int> before = x[xl::item() - 1];
    x[xl::item()] = before;
  });
  check_refused("63", [](Cells) {
    const xl::Group group(64);
    const xl::Shared<int> shared(63);
    blame_next();
    shared[group.item()] = 1;
  });
}

TEST_CASE("kernel errors: items and memory exist only inside a kernel") {
  const std::string line = next_line();
  const std::string error = usage_error([] { xl::item(); });
  check_mentions(error, line);
  check_mentions(error, "only inside a kernel");
  CHECK_THROWS_AS(xl::Private<int>(1), xl::UsageError);
  CHECK_THROWS_AS(xl::traits(), xl::UsageError);
  CHECK_THROWS_AS(xl::tunable("tile", 1), xl::UsageError);
}

TEST_CASE("kernel errors: a user's exception passes through, and the next launch traces anew") {
  const auto device = xl::Device::open("check");
  bool fail = true;
  const xl::Kernel kernel("throwing", [&](xl::Out<int> x) {
    for (auto k : xl::range(2)) {
      if (fail) throw std::out_of_range("mine");
      x[k] = 7;
    }
  });
  const auto x = device.buffer<int>(2);
  CHECK_THROWS_WITH_AS(device.launch(kernel, 1, x), "mine", std::out_of_range);
  fail = false;
  device.launch(kernel, 1, x);
  CHECK_EQ(x.read()[1], 7);
}

TEST_CASE("kernel errors: a huge trace gets a warning that names the loop") {
  for (const int turns : {100, 101'000}) {
    const Warnings warnings;
    error_of([&](Cells x) {
      xl::if_(xl::item() < 0, [&] {
        xl::Value<int> sum = x[0];
        blame_next();
        for (int k = 0; k < turns; ++k) sum = sum * sum;
        x[0] = sum;
      });
    });
    REQUIRE_EQ(warnings.texts.size(), turns == 100 ? 0 : 1);
    for (const std::string& text : warnings.texts) {
      check_mentions(text, "faulty");
      check_mentions(text, blamed_line.substr(0, blamed_line.size() - 1));
    }
  }
}

TEST_CASE("kernel errors: a runaway host loop is stopped, and named") {
  check_refused("limit of 500000 statements", [](Cells x) {
    xl::Value<int> sum = x[0];
    blame_next();
    for (int k = 0; k < 100'000'000; ++k) sum = sum * 3 + 1;
  });
}

}  // namespace
}  // namespace core_tests
