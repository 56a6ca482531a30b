// A program with its own Kokkos. Kokkos starts and ends once, so the cases run in their order.

#include <crosslane/crosslane.hpp>
#include <crosslane/kokkos.hpp>

#include "tests/support/errors.hpp"

#include <chrono>
#include <cstdlib>
#include <optional>

namespace crosslane::testing {
namespace {

using Left = Kokkos::View<int***, Kokkos::LayoutLeft>;
using Right = Kokkos::View<int***, Kokkos::LayoutRight>;
using Line = Kokkos::View<int*>;
using Numbers = std::vector<int>;

void add_digits(InOut<int, 3> cells) {
  cells(item(0), item(1), item(2)) += cast<int>(100 * item(0) + 10 * item(1) + item(2));
}

void double_all(Out<int> to, In<int> from) { to[item()] = 2 * from[item()]; }

const Kernel digits{"digits", add_digits};
const Kernel twice{"twice", double_all};

template <class KokkosView>
auto on_host(const KokkosView& view) {
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
}

template <class KokkosView>
std::string refusal_of(const Device& device, const KokkosView& view) {
  return usage_error([&] { static_cast<void>(kokkos::wrap(device, view)); });
}

void add_digits_to(const Device& device, const View<int, 3>& cells) {
  device.launch(digits, cells.extent(), cells);
  device.finish();
}

void start() {
  if (Kokkos::is_initialized()) return;
  Kokkos::initialize();
  std::atexit([] {
    if (Kokkos::is_initialized()) Kokkos::finalize();
  });
}

struct Started {
  Device device = (start(), kokkos::open());
};

TEST_CASE("kokkos: nothing opens before the program has initialized Kokkos") {
  check_mentions(usage_error([] { static_cast<void>(kokkos::open()); }), "Kokkos::initialize");
  CHECK_THROWS_AS(Device::open("kokkos"), Error);
  CHECK_FALSE(Kokkos::is_initialized());
}

TEST_CASE_FIXTURE(Started, "kokkos: x is the index whose neighbours are adjacent") {
  const Left left("left", 5, 3, 2);
  const Right right("right", 2, 3, 5);
  add_digits_to(device, kokkos::wrap(device, left));
  add_digits_to(device, kokkos::wrap(device, right));
  const auto from_left = on_host(left);
  const auto from_right = on_host(right);
  for (int cell = 0; cell < 30; ++cell) {
    const int x = cell % 5;
    const int y = cell / 5 % 3;
    const int z = cell / 15;
    CHECK_EQ(from_left(x, y, z), 100 * x + 10 * y + z);
    CHECK_EQ(from_right(z, y, x), 100 * x + 10 * y + z);
  }
  CHECK(kokkos::wrap(device, Kokkos::subview(right, Kokkos::ALL, 1, Kokkos::ALL)).read() ==
        Numbers{10, 110, 210, 310, 410, 11, 111, 211, 311, 411});
}

TEST_CASE_FIXTURE(Started, "kokkos: a subview keeps its pitches, and its surroundings stay") {
  for (const int rows : {0, 1, 2}) {
    const Left whole("whole", 7, 4, 3);
    const auto part = Kokkos::subview(whole, std::pair(1, 6), std::pair(2, 2 + rows), Kokkos::ALL);
    add_digits_to(device, kokkos::wrap(device, part));
    const auto cells = on_host(whole);
    for (int cell = 0; cell < 84; ++cell) {
      const int x = cell % 7 - 1;
      const int y = cell / 7 % 4 - 2;
      const int z = cell / 28;
      const bool inside = x >= 0 && x < 5 && y >= 0 && y < rows;
      CHECK_EQ(cells(x + 1, y + 2, z), inside ? 100 * x + 10 * y + z : 0);
    }
  }
}

TEST_CASE_FIXTURE(Started, "kokkos: a wrapped View lives on, and one of const is only read") {
  Line line("line", 3);
  Kokkos::deep_copy(line, 21);
  const Buffer<int> wrapped = kokkos::wrap(device, Kokkos::View<const int*>(line));
  CHECK_EQ(line.use_count(), 2);
  line = {};
  const auto doubled = device.buffer<int>(3);
  device.launch(twice, 3, doubled, wrapped);
  CHECK(doubled.read() == Numbers{42, 42, 42});
  CHECK_THROWS_AS(device.launch(twice, 3, wrapped, doubled), UsageError);
  CHECK(kokkos::wrap(device, line).empty());
}

TEST_CASE_FIXTURE(Started, "kokkos: Views that kernels cannot take are refused by name") {
  const Right grid("grid", 2, 3, 5);
  check_mentions(refusal_of(device, Kokkos::subview(grid, 0, Kokkos::ALL, 0)),
                 "kokkos:0 cannot wrap the View \"grid\": its neighbouring elements lie 5 apart");
  using Strided = Kokkos::View<int**, Kokkos::LayoutStride>;
  check_mentions(refusal_of(device, Strided(grid.data(), Kokkos::LayoutStride(3, 1, 2, 2))),
                 "overlap");
  check_mentions(refusal_of(Device::for_target("opencl"), grid), "cannot reach");
  const Line line("line", 3);
  check_mentions(usage_error([&] {
                   device.launch(twice, 3, kokkos::wrap(device, line), kokkos::wrap(device, line));
                 }),
                 "overlap");
}

TEST_CASE_FIXTURE(Started, "kokkos: the interpreter and a host space take host Views") {
  const Kokkos::View<int*, Kokkos::HostSpace> to("to", 3);
  const Kokkos::View<int*, Kokkos::HostSpace> from("from", 4);
  const Device host = kokkos::open(Kokkos::DefaultHostExecutionSpace(), {.threads = 1});
  CHECK_EQ(host.traits().compute_units, 1);
  from(2) = 4;
  host.launch(twice, 3, kokkos::wrap(host, to), kokkos::wrap(host, from));
  CHECK_EQ(to(2), 8);
  const Device check = Device::open("check");
  CHECK_THROWS_AS(check.launch(twice, 4, kokkos::wrap(check, to), kokkos::wrap(check, from)),
                  FindingError);
}

TEST_CASE_FIXTURE(Started, "kokkos: its tools see the launches and the memory of a host space") {
  namespace tools = Kokkos::Tools::Experimental;
  static std::string seen;
  const Device host = kokkos::open(Kokkos::DefaultHostExecutionSpace());
  const auto from = host.buffer(Numbers{1});
  tools::set_begin_parallel_for_callback(
      [](const char* name, std::uint32_t, std::uint64_t*) { seen += name; });
  tools::set_allocate_data_callback(
      [](auto, const char* name, const void*, std::uint64_t) { seen += std::string(name) + " "; });
  host.launch(twice, 1, host.buffer<int>(1), from);
  tools::pause_tools();
  CHECK_EQ(seen, "crosslane twice");
}

TEST_CASE_FIXTURE(Started, "kokkos: its binaries are those of the backend with the same hardware") {
  const Device same = Device::open(device.info().kind == DeviceKind::cpu ? "openmp" : "auto");
  // A constant that no earlier run has left in the cache.
  const auto stamp = std::chrono::system_clock::now().time_since_epoch().count();
  const Kernel fresh{"fresh", [=](Out<std::int64_t> out) { out[item()] = stamp; }};
  for (const Device& each : {same, device}) each.launch(fresh, 1, each.buffer<std::int64_t>(1));
  CHECK_FALSE(same.compiled_kernels().at(0).from_cache);
  CHECK(device.compiled_kernels().at(0).from_cache);
}

TEST_CASE_FIXTURE(Started, "kokkos: the name opens the program's own Kokkos, or nothing") {
  std::optional<Device> named;
  try {
    named = Device::open("kokkos");
  } catch (const Error& error) {
    MESSAGE("Kokkos is static: ", std::string(error.what()));
    CHECK_FALSE(CROSSLANE_KOKKOS_IS_SHARED);
    return;
  }
  CHECK(CROSSLANE_KOKKOS_IS_SHARED);
  CHECK_EQ(named->info().driver, device.info().driver);
}

TEST_CASE("kokkos: buffers that outlive Kokkos give their memory back, and do no work") {
  const Device device = Started().device;
  const auto to = device.buffer<int>(1);
  const auto from = device.buffer(Numbers{1});
  static int freed = 0;
  Kokkos::Tools::Experimental::set_deallocate_data_callback(
      [](auto, const char* name, const void*, std::uint64_t) {
        if (std::string_view(name) == "crosslane") ++freed;
      });
  static_cast<void>(device.buffer<int>(1));
  CHECK_EQ(freed, 1);
  Kokkos::finalize();
  CHECK_EQ(freed, 3);
  check_mentions(usage_error([&] { static_cast<void>(from.read()); }), "Kokkos::finalize");
  check_mentions(usage_error([&] { device.launch(twice, 1, to, from); }), "Kokkos::finalize");
  CHECK_THROWS_AS(static_cast<void>(device.buffer<int>(1)), UsageError);
}

}  // namespace
}  // namespace crosslane::testing
