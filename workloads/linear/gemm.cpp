#include <crosslane/crosslane.hpp>

#include <fmt/core.h>
#include <crosslane/algorithms/gemm.hpp>

#include "workloads/catalogue.hpp"
#include "workloads/framework/files.hpp"
#include "workloads/linear/data.hpp"

namespace crosslane::workloads {
namespace gemm {

template <class T>
class Product final : public Work {
 public:
  Product(const Buffers& on, const Data<T>& data)
      : queue_(on.device().queue()),
        data_(data),
        a_(on.in_rows(data.a.values, data.a.columns)),
        b_(on.in_rows(data.b.values, data.b.columns)),
        c_(on.in_rows(data.c, data.columns())),
        result_(on.in_rows(data.result, data.columns())) {}

  void restore() override {
    if (!c_.empty()) queue_.copy(result_, c_);
  }

  void step() override {
    crosslane::gemm(queue_, data_.alpha, a_, b_, data_.beta, result_,
                    {data_.a.transposed, data_.b.transposed});
  }

 private:
  Queue queue_;
  Data<T> data_;
  View<T, 2> a_, b_, c_, result_;
};

/// Of the factor as it enters the product.
template <class T>
T entry_of(const Factor<T>& factor, std::int64_t row, std::int64_t column) {
  if (factor.transposed) std::swap(row, column);
  return factor.values[row * factor.columns + column];
}

template <class T>
void multiply_row(const Data<T>& data, std::int64_t row) {
  const std::int64_t columns = data.columns();
  const std::int64_t terms = data.terms();
  const std::span<T> sums = data.result.subspan(row * columns, columns);
  std::ranges::fill(sums, 0);
  // Either way, the inner loop runs along a stored row of B.
  for (std::int64_t line = 0; line < data.b.rows; ++line) {
    const std::span<const T> b = data.b.values.subspan(line * data.b.columns, data.b.columns);
    if (data.b.transposed) {
      T sum = 0;
      for (std::int64_t k = 0; k < terms; ++k) sum += entry_of(data.a, row, k) * b[k];
      sums[line] = sum;
    } else {
      const T factor = entry_of(data.a, row, line);
      for (std::int64_t j = 0; j < columns; ++j) sums[j] += factor * b[j];
    }
  }
  for (std::int64_t j = 0; j < columns; ++j) {
    sums[j] *= data.alpha;
    if (!data.c.empty()) sums[j] += data.beta * data.c[row * columns + j];
  }
}

template <class T>
double element_error(const Data<T>& data, std::int64_t index) {
  const std::int64_t row = index / data.columns();
  const std::int64_t column = index % data.columns();
  Wider<T> sum = 0;
  Wider<T> magnitude = 0;
  for (std::int64_t k = 0; k < data.terms(); ++k) {
    const Wider<T> term = Wider<T>{entry_of(data.a, row, k)} * entry_of(data.b, k, column);
    sum += term;
    magnitude += std::abs(term);
  }
  const Wider<T> kept = data.c.empty() ? 0 : Wider<T>{data.beta} * data.c[index];
  return relative_error(data.result[index], data.alpha * sum + kept,
                        std::abs(data.alpha) * magnitude + std::abs(kept));
}

/// Of the product: A is `rows` by `terms`, and B is `terms` by `columns`, after transposing.
struct Sizes {
  std::int64_t rows = 0, columns = 0, terms = 0;
};

Sizes generated_sizes(std::vector<std::int64_t> sizes) {
  if (sizes.size() == 1) sizes.resize(3, sizes.front());
  const auto [least, most] = std::ranges::minmax(sizes);
  if (sizes.size() == 3 && least >= 1 && most < std::int64_t{1} << 31) {
    return {sizes[0], sizes[1], sizes[2]};
  }
  throw UsageError("--size must be N, or MxNxK for A of MxK and B of KxN, from 1 to 2147483647");
}

using Sides = std::pair<std::int64_t, std::int64_t>;

/// The rows and columns that a file may stand for: a vector is a row or a column.
std::vector<Sides> readings(const io::Array& array, bool turned, bool as_written) {
  if (array.may_turn() && (array.shape.size() == 1 || !as_written)) {
    return {Sides(1, array.size()), Sides(array.size(), 1)};
  }
  return {turned ? Sides(array.columns(), array.rows()) : Sides(array.rows(), array.columns())};
}

std::optional<Sizes> fitting_sizes(const io::Array& a, const io::Array& b, Transposed transposed) {
  for (const bool as_written : {true, false}) {
    for (const auto& [rows, terms] : readings(a, transposed.a, as_written)) {
      for (const auto& [height, columns] : readings(b, transposed.b, as_written)) {
        if (terms == height) return Sizes{rows, columns, terms};
      }
    }
  }
  return std::nullopt;
}

Sizes sizes_of(const std::vector<io::Array>& files, Transposed transposed) {
  for (const io::Array& array : files) {
    if (array.shape.size() > 2) {
      throw UsageError(fmt::format("{}: an array of {} is no matrix", array.source,
                                   io::describe_shape(array.shape)));
    }
    if (array.size() == 0) throw UsageError(array.source + ": no data");
  }
  const io::Array& a = files[0];
  const io::Array& b = files[1];
  if (const std::optional<Sizes> sizes = fitting_sizes(a, b, transposed)) {
    const Sides product(sizes->rows, sizes->columns);
    if (files.size() < 3 || std::ranges::count(readings(files[2], false, false), product) > 0) {
      return *sizes;
    }
    throw UsageError(fmt::format("{}: C has the shape {}, but the product is {}x{}{}",
                                 files[2].source, io::describe_shape(files[2].shape), sizes->rows,
                                 sizes->columns, files[2].shape_hint));
  }
  const auto describe = [](const io::Array& array, bool turned) {
    return fmt::format("{} ({}{})", array.source, io::describe_shape(array.shape),
                       turned ? ", transposed" : "");
  };
  throw UsageError(fmt::format("{} must have as many columns as {} has rows{}",
                               describe(a, transposed.a), describe(b, transposed.b),
                               a.shape_hint.empty() ? b.shape_hint : a.shape_hint));
}

template <class T>
T coefficient(const Setup& setup, const char* name) {
  const T value = static_cast<T>(setup.number(name));
  if (std::isfinite(value)) return value;
  throw UsageError(fmt::format("--{} is too large for f32", name));
}

template <class T>
void set_up_in(Setup& setup, std::vector<io::Array>& files) {
  const Transposed transposed{setup.has("transpose-a"), setup.has("transpose-b")};
  const bool generated = files.empty();
  const auto [rows, columns, terms] =
      generated ? generated_sizes(setup.sizes()) : sizes_of(files, transposed);
  Data<T> data{.alpha = coefficient<T>(setup, "alpha"),
               .beta = setup.has("beta") ? coefficient<T>(setup, "beta") : files.size() == 3};
  if (data.beta != 0 && files.size() == 2) {
    throw UsageError("--beta scales a third matrix, C, and none is given");
  }
  const double numbers =
      (data.beta != 0 ? 2.0 : 1.0) * rows * columns + 1.0 * (rows + columns) * terms;
  if (generated) setup.require_memory(numbers * sizeof(T));

  setup.generate_between(-1, 1);
  const auto factor = [&](int k, std::int64_t height, std::int64_t width, bool turned) {
    const std::string name(1, "ABC"[k]);
    if (turned) std::swap(height, width);
    const Array values = generated ? setup.input<T>(name, height * width)
                                   : setup.copy_of(name, files[k].take<T>(setup.warnings()));
    return Factor<T>{values, height, width, turned};
  };
  data.a = factor(0, rows, terms, transposed.a);
  data.b = factor(1, terms, columns, transposed.b);
  if (data.beta != 0) data.c = factor(2, rows, columns, false).values;
  data.result = setup.output<T>("result", rows * columns);

  const double operations = 2.0 * rows * columns * terms;
  setup.cost({.operations = operations, .amount = operations / 1e12, .unit = "TFLOP/s"});
  const bool square = rows == columns && rows == terms;
  setup.label({square ? std::to_string(rows) : fmt::format("{}x{}x{}", rows, columns, terms)});
  setup.step<Product<T>>(data);
  setup.plain_data(data);
  setup.reference([=](Progress& progress) {
    progress.each(data.rows(), data.b.values.size(),
                  [&](std::int64_t row) { multiply_row(data, row); });
  });
  // A running sum of k terms rounds k times. With random signs its partial sums grow only as the
  // root of their count, and the roundings add up to about u / 2 of the magnitudes, whatever k is.
  const double roundings = generated ? 32 : std::max(32.0, terms + 3.0);
  setup.check([=, seed = setup.seed()] {
    return sampled_error(seed, data.result.size(), (1 << 25) / (data.terms() + 1) + 1,
                         roundings * unit_roundoff<T>,
                         [&](std::size_t index) { return element_error(data, index); });
  });

  setup.field("rows", rows);
  setup.field("columns", columns);
  setup.write([=](const std::string& path, Warnings&) {
    const std::size_t height = data.rows();
    io::write_array<T>(path, data.result, {height, data.result.size() / height});
  });
}

void set_up(Setup& setup) {
  std::vector<io::Array> files;
  for (const char* name : {"A", "B", "C"}) {
    const std::string path = setup.file(name);
    if (!path.empty()) files.push_back(io::as_dense(read_own_rows(setup, path)));
  }
  const bool in_double = setup.wants_double(std::ranges::all_of(files, &io::Array::is_f32));
  (in_double ? set_up_in<double> : set_up_in<float>)(setup, files);
}

}  // namespace gemm

Workload gemm_workload() {
  return {.name = "gemm",
          .setup = gemm::set_up,
          .summary = "Multiplies matrices: alpha A B + beta C",
          .size = "1024",
          .files = {"A", "B", "[C]"},
          .options = {{"alpha", "X", "1", "The factor of the product"},
                      {"beta", "X", "", "The factor of C (default: 1 with a file C, else 0)"},
                      {"transpose-a", "", "", "Take the transpose of A"},
                      {"transpose-b", "", "", "Take the transpose of B"}},
          .size_meaning = "the order of the matrices, or MxNxK for A of MxK and B of KxN",
          .check_output = io::check_array_output,
          .by_default = false};
}

}  // namespace crosslane::workloads
