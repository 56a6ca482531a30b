#include "workloads/linear/gemm/gemm.hpp"

#include <fmt/format.h>
#include <crosslane/algorithms/gemm.hpp>

#include <crosslane/compare/random.hpp>
#include "workloads/framework/hash.hpp"
#include "workloads/framework/host_array.hpp"
#include "workloads/framework/host_memory.hpp"
#include "workloads/io/arrays/sparse.hpp"
#include "workloads/linear/gemm/reference.hpp"

namespace crosslane::workloads::gemm {
namespace {

template <class T>
class ProductRun final : public Run {
 public:
  ProductRun(const Device& target, const Data<T>& data)
      : Run(target),
        data_(data),
        a_(input(data.a.values, data.a.columns, data.a.rows)),
        b_(input(data.b.values, data.b.columns, data.b.rows)),
        result_(output(data.result, data.columns(), data.rows())) {
    if (!data.c.empty()) c_ = input(data.c, data.columns(), data.rows());
  }

  void restore() override {
    if (!c_.empty()) device().queue().copy(result_, c_);
  }

  void step() override {
    crosslane::gemm(device().queue(), data_.alpha, a_, b_, data_.beta, result_,
                    {data_.a.transposed, data_.b.transposed});
  }

  void solve(Progress& /*progress*/) override {
    restore();
    step();
  }

  Result result(io::Warnings& /*warnings*/) override {
    return {.fields = {{"rows", data_.rows()}, {"columns", data_.columns()}}};
  }

 private:
  Data<T> data_;
  View<T, 2> a_, b_, result_, c_;
};

/// Of the product: A is `rows` by `terms`, and B is `terms` by `columns`, after transposing.
struct Shape {
  std::int64_t rows = 0, columns = 0, terms = 0;
};

Shape shape_of_size(std::string_view size) {
  Shape shape;
  if (std::ranges::count(size, 'x') == 2) {
    const std::size_t first = size.find('x');
    const std::size_t last = size.rfind('x');
    shape = {parse_count(size.substr(0, first)),
             parse_count(size.substr(first + 1, last - first - 1)),
             parse_count(size.substr(last + 1))};
  } else if (size.find('x') == std::string_view::npos) {
    shape.rows = shape.columns = shape.terms = parse_count(size);
  }
  const auto [least, most] = std::minmax({shape.rows, shape.columns, shape.terms});
  if (least >= 1 && most < std::int64_t{1} << 31) return shape;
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

std::optional<Shape> fitting_shape(const io::Array& a, const io::Array& b, Transposed transposed) {
  for (const bool as_written : {true, false}) {
    for (const auto& [rows, terms] : readings(a, transposed.a, as_written)) {
      for (const auto& [height, columns] : readings(b, transposed.b, as_written)) {
        if (terms == height) return Shape{rows, columns, terms};
      }
    }
  }
  return std::nullopt;
}

Shape shape_of_files(const std::vector<io::Array>& files, Transposed transposed) {
  for (const io::Array& array : files) {
    if (array.shape.size() > 2) {
      throw UsageError(fmt::format("{}: an array of {} is no matrix", array.source,
                                   io::describe_shape(array.shape)));
    }
    if (array.size() == 0) throw UsageError(array.source + ": no data");
  }
  const io::Array& a = files[0];
  const io::Array& b = files[1];
  if (const std::optional<Shape> shape = fitting_shape(a, b, transposed)) {
    const Sides product(shape->rows, shape->columns);
    if (files.size() < 3 || std::ranges::count(readings(files[2], false, false), product) > 0) {
      return *shape;
    }
    throw UsageError(fmt::format("{}: C has the shape {}, but the product is {}x{}{}",
                                 files[2].source, io::describe_shape(files[2].shape), shape->rows,
                                 shape->columns, files[2].shape_hint));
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
T coefficient(const Options& options, const char* name) {
  const T value = static_cast<T>(options.number(name));
  if (std::isfinite(value)) return value;
  throw UsageError(fmt::format("--{} is too large for {}", name, real_name<T>));
}

template <class T>
class ProductProblem final : public Problem {
 public:
  ProductProblem(const Request& request, std::vector<io::Array>& files, io::Warnings& warnings)
      : seed_(request.seed), generated_(files.empty()) {
    const Options& options = request.options;
    const Transposed transposed{options.has("transpose-a"), options.has("transpose-b")};
    const auto [rows, columns, terms] =
        generated_ ? shape_of_size(request.size) : shape_of_files(files, transposed);
    data_.alpha = coefficient<T>(options, "alpha");
    data_.beta = options.has("beta") ? coefficient<T>(options, "beta") : files.size() == 3;
    if (data_.beta != 0 && files.size() == 2) {
      throw UsageError("--beta scales a third matrix, C, and none is given");
    }
    const std::array counts{rows * terms, terms * columns, rows * columns};
    if (generated_) {
      require_host_memory((counts[0] + counts[1] + (data_.beta != 0 ? 2.0 : 1.0) * counts[2]) *
                          sizeof(T));
    }
    for (std::size_t k = 0; k < (data_.beta != 0 ? 3U : 2U); ++k) {
      inputs_[k] = generated_ ? HostArray<T>(counts[k]) : HostArray<T>(files[k].take<T>(warnings));
      if (generated_) Random(seed_, k).fill<T>(inputs_[k], -1, 1);
    }
    result_ = HostArray<T>(counts[2]);
    data_.a = factor(inputs_[0], rows, terms, transposed.a);
    data_.b = factor(inputs_[1], terms, columns, transposed.b);
    data_.c = inputs_[2];
    data_.result = result_;
  }

  [[nodiscard]] Facts facts() const override {
    const bool square = data_.rows() == data_.columns() && data_.rows() == data_.terms();
    const double operations = 2.0 * result_.size() * data_.terms();
    double numbers = result_.size();
    for (const HostArray<T>& input : inputs_) numbers += input.size();
    return {square ? std::to_string(data_.rows())
                   : fmt::format("{}x{}x{}", data_.rows(), data_.columns(), data_.terms()),
            real_name<T>, Cost{numbers * sizeof(T), operations, operations / 1e12, "TFLOP/s"}};
  }

  [[nodiscard]] std::uint64_t input_hash() const override {
    Hasher hasher;
    for (const HostArray<T>& input : inputs_) hasher.add_array(input);
    hasher.add(data_.terms()).add(data_.a.transposed).add(data_.b.transposed);
    return hasher.add(data_.alpha).add(data_.beta).value();
  }

  std::unique_ptr<Run> start(const Device& device) override {
    return std::make_unique<ProductRun<T>>(device, data_);
  }
  std::span<std::byte> step_output() override { return result_.bytes(); }
  void serial_step(Progress& progress) override { multiply_serially(data_, progress); }
  Verdict check(Rounding /*rounding*/) override { return check_product(data_, generated_, seed_); }
  std::any plain_data() override { return data_; }

  void write(const std::string& path, io::Warnings& /*warnings*/) const override {
    const std::size_t rows = data_.rows();
    io::write_array<T>(path, result_, {rows, result_.size() / rows});
  }

 private:
  static Factor<T> factor(std::span<const T> values, std::int64_t rows, std::int64_t columns,
                          bool transposed) {
    if (transposed) std::swap(rows, columns);
    return {values, rows, columns, transposed};
  }

  std::uint64_t seed_;
  bool generated_;
  std::array<HostArray<T>, 3> inputs_;
  HostArray<T> result_;
  Data<T> data_;
};

std::unique_ptr<Problem> load_product(const Request& request, io::Warnings& warnings) {
  if (request.files.size() == 1) throw UsageError("gemm needs a second matrix, B");
  std::vector<io::Array> files;
  files.reserve(request.files.size());
  for (const std::string& path : request.files) {
    files.push_back(io::as_dense(io::read_matrix(path, request.reading, warnings)));
  }
  const Precision precision = request.precision_for(std::ranges::all_of(files, &io::Array::is_f32));
  return make_problem<ProductProblem>(precision, request, files, warnings);
}

}  // namespace

Workload gemm_workload() {
  return {.name = "gemm",
          .summary = "Multiplies matrices: alpha A B + beta C",
          .files = "A B [C]",
          .most_files = 3,
          .size_meaning = "the order of the matrices, or MxNxK for A of MxK and B of KxN",
          .default_size = "1024",
          .options = {{"alpha", "X", "1", "The factor of the product"},
                      {"beta", "X", "", "The factor of C (default: 1 with a file C, else 0)"},
                      {"transpose-a", "", "", "Take the transpose of A"},
                      {"transpose-b", "", "", "Take the transpose of B"}},
          .check_output = io::check_array_output,
          .load = load_product,
          .in_short_set = false};
}

}  // namespace crosslane::workloads::gemm
