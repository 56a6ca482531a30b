// The counts of slow accesses and branches.

#include "tests/backends/check/common.hpp"

namespace check_tests {
namespace {

/// The counts of the marked line, after 128 items.
xl::LineCounts counts_of(const Body& body, const char* device_name = "check") {
  const auto device = xl::Device::open(device_name);
  marked_lines.clear();
  launch(device, body, device.buffer(std::vector<int>(8192)), 128);
  for (const xl::LineCounts& counts : device.line_counts()) {
    CHECK_EQ(counts.kernel, "planted");
    if (counts.file + ":" + std::to_string(counts.line) == marked_lines.at(0)) return counts;
  }
  FAIL("the marked line has no counts");
  return {};
}

TEST_CASE("counts: strides are uncoalesced, unless the line fills them") {
  for (const int stride : {1, 2, 32}) {
    const xl::LineCounts counts = counts_of([=](Cells x) {
      mark_next();
      x[xl::item() * stride + 1] = x[0];
    });
    CHECK_EQ(counts.global_accesses, 8);
    CHECK_EQ(counts.uncoalesced, stride == 1 ? 0 : 4);
  }
  const xl::LineCounts wide = counts_of([](Cells x) {
    mark_next();
    for (int k = 0; k < 4; ++k) x[xl::item() * 4 + k] = k;
  });
  CHECK_EQ(wide.global_accesses, 4);
  CHECK_EQ(wide.uncoalesced, 0);
}

TEST_CASE("counts: a stencil's loads are bundled by their addresses, in any order") {
  const auto sum_of = [](const std::vector<int>& offsets) {
    return counts_of([=](Cells x) {
      xl::Value<int> sum = 0;
      mark_next();
      for (const int offset : offsets) sum = sum + x[xl::item() * 4 + offset];
      x[4096 + xl::item()] = sum;
    });
  };
  const xl::LineCounts two_rows = sum_of({0, 1024, 1, 1025, 2, 1026, 3, 1027});
  CHECK_EQ(two_rows.global_accesses, 8);
  CHECK_EQ(two_rows.uncoalesced, 0);
  // The fifth is in the sectors of the other four, or in a row by itself.
  CHECK_EQ(sum_of({0, 1, 2, 3, 4}).uncoalesced, 0);
  CHECK_EQ(sum_of({0, 1, 2, 3, 1024}).uncoalesced, 4);
}

TEST_CASE("counts: short gaps are no fault if other lines, branches or turns fill them") {
  const xl::LineCounts by_lines = counts_of([](Cells x) {
    mark_next();
    const xl::Value<int> real = x[xl::item() * 2];
    x[4096 + xl::item()] = real + x[xl::item() * 2 + 1];
  });
  CHECK_EQ(by_lines.uncoalesced, 0);
  const xl::LineCounts by_branches = counts_of([](Cells x) {
    for (int k = 0; k < 4; ++k) {
      mark_next();
      xl::if_(xl::item() * 4 + k < 500, [&] { x[xl::item() * 4 + k] = 1; });
    }
  });
  CHECK_EQ(by_branches.global_accesses, 16);
  CHECK_EQ(by_branches.uncoalesced, 0);
  for (const int stride : {4, 8}) {
    for (const int used : {stride / 2, stride}) {
      const xl::LineCounts by_turns = counts_of([=](Cells x) {
        mark_next();
        for (const auto k : xl::range(xl::Value<int>(used))) x[xl::item() * stride + k] = 1;
      });
      CHECK_EQ(by_turns.uncoalesced, used == stride ? 0 : 4 * used);
    }
  }
}

TEST_CASE("counts: the library's own branches and shared arrays are not held against the user") {
  const xl::LineCounts counts = counts_of([](Cells x) {
    const xl::Group group(64);
    mark_next();
    x[xl::item()] = group.inclusive_scan(group.item(), std::plus<>{});
  });
  CHECK_EQ(counts.global_accesses, 4);
  CHECK_EQ(counts.branches + counts.shared_accesses, 0);
}

TEST_CASE("counts: a long run for each item is uncoalesced, although all of it is used") {
  const xl::LineCounts counts = counts_of([](Cells x) {
    xl::Value<int> sum = 0;
    mark_next();
    for (int k = 0; k < 32; ++k) sum = sum + x[xl::item() * 32 + k];
    x[4096 + xl::item()] = sum;
  });
  CHECK_EQ(counts.global_accesses, 32);
  CHECK_EQ(counts.uncoalesced, 32);
}

TEST_CASE("counts: a tile's column conflicts, unless its rows are padded") {
  for (const char* name : {"check:32", "check:64"}) {
    for (const int pitch : {1, 2, 32, 33}) {
      const Body column = [=](Cells) {
        const xl::Group group(64);
        const xl::Shared<int> tile(64 * pitch);
        mark_next();
        tile[group.item() * pitch] = 1;
      };
      const xl::LineCounts counts = counts_of(column, name);
      CHECK_EQ(counts.shared_accesses, 128 / xl::Device::open(name).traits().subgroup_width);
      CHECK_EQ(counts.bank_conflicts, pitch % 2 == 0 ? counts.shared_accesses : 0);
    }
  }
}

TEST_CASE("counts: a branch diverges only within a subgroup") {
  const Body halves = [](Cells x) {
    mark_next();
    xl::if_(xl::item() % 64 < 32, [&] { x[xl::item()] = 1; });
  };
  CHECK_EQ(counts_of(halves).branches, 4);
  CHECK_EQ(counts_of(halves).divergent, 0);
  CHECK_EQ(counts_of(halves, "check:64").divergent, 2);
  const xl::LineCounts loop = counts_of([](Cells x) {
    mark_next();
    for (const auto k : xl::range(xl::item() % 2)) x[xl::item() + k] = 1;
  });
  CHECK_EQ(loop.branches, 8);
  CHECK_EQ(loop.divergent, 4);
}

TEST_CASE("counts: launches add up, and a lenient device counts nothing") {
  for (const bool is_lenient : {false, true}) {
    const auto device = xl::Device::open(is_lenient ? "check:32:lenient" : "check:32");
    const auto cells = device.buffer<int>(32);
    for (int k = 0; k < 3; ++k) launch(device, [](Cells x) { x[xl::item()] = 1; }, cells, 32);
    const std::vector<xl::LineCounts> lines = device.line_counts();
    REQUIRE_EQ(lines.size(), is_lenient ? 0 : 1);
    if (!is_lenient) CHECK_EQ(lines[0].global_accesses, 3);
  }
}

}  // namespace
}  // namespace check_tests
