#include "compare/plain/kernels/declare.hpp"

namespace crosslane::plain {
namespace {

/// One of `count` indices at random, a little past `own`, as in a mesh that was numbered with care.
int index_near(std::int64_t own, int count, std::uint64_t bits) {
  return static_cast<int>((own + bits % 4096) % count);
}

void sparse_rows(Out<float> y, In<int> starts, In<int> columns, In<float> values, In<float> x) {
  const auto row = item();
  Var sum = 0.0F;
  for (const auto k : range(starts[row], starts[row + 1])) sum += values[k] * x[columns[k]];
  y[row] = sum;
}

void set_up_sparse_rows(Setup& setup) {
  constexpr int longest = 64;
  const int n = items_of(setup, longest).width;
  const Random lengths = random_for(setup, "starts"), places = random_for(setup, "columns");
  const auto starts = setup.blank<int>("starts", n + 1);
  for (int row = 0; row < n; ++row) {
    const double u = lengths.uniform(row);
    starts[row + 1] = starts[row] + 2 + static_cast<int>((longest - 1) * u * u * u * u);
  }
  const auto columns = setup.blank<int>("columns", starts[n]);
  for_each_index(n, [&](std::int64_t row) {
    for (int k = starts[row]; k < starts[row + 1]; ++k) {
      columns[k] = index_near(row, n, places.bits(k));
    }
  });
  const auto values = setup.input<float>("values", starts[n]);
  const auto x = setup.input<float>("x");
  const auto y = setup.output<float>("y");
  as_kernel(setup, Kernel{"sparse_rows", sparse_rows}, n, y, starts, columns, values, x);
  as_loop<loops::sparse_rows>(setup, {n}, y, starts, columns, values, x);
}

void mesh_gather(Out<float> means, In<int> corners, In<float> nodes) {
  const auto cell = item();
  Var sum = 0.0F;
  for (int c = 0; c < 4; ++c) sum += nodes[corners[4 * cell + c]];
  means[cell] = 0.25F * sum;
}

void set_up_mesh_gather(Setup& setup) {
  const int n = items_of(setup, 4).width;
  const Random random = random_for(setup, "corners");
  const auto corners = setup.blank<int>("corners", 4 * n);
  for_each_index(4 * n, [&](std::int64_t k) { corners[k] = index_near(k / 4, n, random.bits(k)); });
  const auto nodes = setup.input<float>("nodes");
  const auto means = setup.output<float>("means");
  as_kernel(setup, Kernel{"mesh_gather", mesh_gather}, n, means, corners, nodes);
  as_loop<loops::mesh_gather>(setup, {n}, means, corners, nodes);
}

void binary_search(Out<int> places, In<float> keys, In<float> table, Value<int> length,
                   Value<int> n) {
  const auto i = cast<int>(item());
  if_(i >= n, [&] { return_(); });
  const auto key = keys[i];
  Var low = 0;
  Var high = length;
  while_([&] { return low < high; },
         [&] {
           const auto middle = (low + high) / 2;
           if_(table[middle] < key, [&] { low = middle + 1; }).else_([&] { high = middle; });
         });
  places[i] = low;
}

void set_up_binary_search(Setup& setup) {
  const int n = items_of(setup).width;
  const int length = (n + 3) / 4;
  const auto keys = setup.input<float>("keys");
  const auto table = setup.input<float>("table", length);
  for (int k = 0; k < length; ++k) table[k] = (k + table[k]) / length;
  const auto places = setup.output<int>("places");
  as_kernel(setup, Kernel{"binary_search", binary_search}, in_blocks(n), places, keys, table,
            length, n);
  as_loop<loops::binary_search>(setup, {n}, places, keys, table, length);
}

void deposit(InOut<float> cells, In<float> positions, In<float> charges, Value<int> cell_count,
             Value<int> n) {
  const auto i = cast<int>(item());
  if_(i >= n, [&] { return_(); });
  Atomic(cells[cast<int>(positions[i] * cast<float>(cell_count))]).add(charges[i]);
}

void set_up_deposit(Setup& setup) {
  constexpr int cell_count = 512;
  const int n = items_of(setup).width;
  const auto positions = setup.input<float>("positions");
  // Sums of small whole numbers do not depend on their order.
  const auto charges = whole_numbers<float>(setup, "charges", n, 4);
  const auto cells = setup.in_place<float>("cells", cell_count);
  std::ranges::fill(cells, 0);
  as_kernel(setup, Kernel{"deposit", deposit}, in_blocks(n), cells, positions, charges, cell_count,
            n);
  as_loop<loops::deposit, Cores::one>(setup, {n}, cells, positions, charges, cell_count);
}

void byte_counts(InOut<int> counts, In<std::uint8_t> bytes) {
  Atomic(counts[bytes[item()]]).add(1);
}

void set_up_byte_counts(Setup& setup) {
  const int n = items_of(setup).width;
  const auto bytes = whole_numbers<std::uint8_t>(setup, "bytes", n, 256);
  const auto counts = setup.in_place<int>("counts", 256);
  std::ranges::fill(counts, 0);
  as_kernel(setup, Kernel{"byte_counts", byte_counts}, n, counts, bytes);
  as_loop<loops::byte_counts, Cores::one>(setup, {n}, counts, bytes);
}

}  // namespace

std::vector<Workload> irregular_workloads() {
  return {
      {"sparse-rows", set_up_sparse_rows, "A sparse product, with rows of 2 to 64 entries", "15e5"},
      {"mesh-gather", set_up_mesh_gather, "Each cell gathers its four nodes by index", "1e7"},
      {"binary-search", set_up_binary_search,
       "Each item looks for its key in a sorted table, as from CUDA", "4e6"},
      {"deposit", set_up_deposit, "Atomic adds of floats into 512 cells, as from CUDA", "4e6"},
      {"byte-counts", set_up_byte_counts, "A histogram by atomic adds of integers", "4e6"}};
}

}  // namespace crosslane::plain
