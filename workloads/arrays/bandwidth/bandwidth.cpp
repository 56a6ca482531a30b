#include "workloads/arrays/bandwidth/bandwidth.hpp"

#include <fmt/format.h>
#include <crosslane/error.hpp>

#include <crosslane/compare/random.hpp>
#include "workloads/arrays/bandwidth/kernels.hpp"
#include "workloads/arrays/bandwidth/reference.hpp"
#include "workloads/framework/elements.hpp"
#include "workloads/framework/hash.hpp"
#include "workloads/framework/host_memory.hpp"

namespace crosslane::workloads::bandwidth {
namespace {

std::size_t input_count(Operation operation) {
  const bool two =
      operation == Operation::add || operation == Operation::triad || operation == Operation::dot;
  return two ? 2 : 1;
}

int operations_per_element(Operation operation) {
  if (operation == Operation::copy) return 0;
  return operation == Operation::triad || operation == Operation::dot ? 2 : 1;
}

bool takes_constant(Operation operation) {
  return operation == Operation::scale || operation == Operation::add_constant ||
         operation == Operation::triad;
}

template <class T>
class ArrayProblem final : public Problem {
 public:
  ArrayProblem(Operation operation, const Request& request, std::vector<io::Array>& files,
               io::Warnings& warnings)
      : operation_(operation) {
    if (takes_constant(operation)) constant_ = static_cast<T>(request.options.number("constant"));
    if (!std::isfinite(constant_)) {
      throw UsageError("--constant is too large for f32; use --precision f64");
    }
    shape_ = files.empty() ? std::vector{static_cast<std::size_t>(parse_count(request.size))}
                           : files[0].shape;
    if (files.empty()) require_host_memory(1.0 * shape_[0] * array_count() * sizeof(T));
    for (std::size_t k = 0; k < input_count(operation); ++k) {
      if (files.empty()) {
        inputs_[k] = HostArray<T>(shape_[0]);
        Random(request.seed, k).fill<T>(inputs_[k], -1, 1);
      } else {
        inputs_[k] = HostArray<T>(files[k].take<T>(warnings));
      }
    }
    out_ = HostArray<T>(operation == Operation::dot ? 1 : inputs_[0].size());
  }

  [[nodiscard]] Facts facts() const override {
    const double elements = inputs_[0].size();
    const double bytes = elements * array_count() * sizeof(T);
    return {io::describe_shape(shape_), real_name<T>,
            Cost::by_bandwidth(bytes, elements * operations_per_element(operation_))};
  }

  [[nodiscard]] std::uint64_t input_hash() const override {
    return Hasher().add_array(inputs_[0]).add_array(inputs_[1]).add(constant_).value();
  }

  std::unique_ptr<Run> start(const Device& device) override { return start_run(device, data()); }
  std::span<std::byte> step_output() override { return out_.bytes(); }
  void serial_step(Progress& progress) override { compute_serially(data(), progress); }
  Verdict check(Rounding /*rounding*/) override { return check_output(data()); }
  std::any plain_data() override { return data(); }

  void write(const std::string& path, io::Warnings& /*warnings*/) const override {
    io::write_array<T>(path, out_,
                       operation_ == Operation::dot ? std::vector{out_.size()} : shape_);
  }

 private:
  [[nodiscard]] std::size_t array_count() const {
    return input_count(operation_) + (operation_ == Operation::dot ? 0 : 1);
  }
  Data<T> data() { return {operation_, inputs_[0], inputs_[1], constant_, out_}; }

  Operation operation_;
  T constant_ = 0;
  std::vector<std::size_t> shape_;
  std::array<HostArray<T>, 2> inputs_;
  HostArray<T> out_;
};

class IntegerCopy final : public Problem {
 public:
  IntegerCopy(Elements<Word> elements, io::Array& file, io::Warnings& warnings)
      : elements_(elements),
        shape_(file.shape),
        in_(elements.take(file, warnings)),
        out_(in_.size()) {}

  [[nodiscard]] Facts facts() const override {
    return {io::describe_shape(shape_), elements_.name(),
            Cost::by_bandwidth(2.0 * in_.size() * sizeof(Word), 0)};
  }

  [[nodiscard]] std::uint64_t input_hash() const override {
    return Hasher().add_array(in_).value();
  }

  std::unique_ptr<Run> start(const Device& device) override {
    return start_copy(device, out_, in_);
  }
  std::span<std::byte> step_output() override { return out_.bytes(); }
  void serial_step(Progress& /*progress*/) override { std::ranges::copy(in_, out_.begin()); }
  Verdict check(Rounding /*rounding*/) override {
    return {.error = std::ranges::equal(in_, out_) ? 0.0 : 1.0};
  }

  void write(const std::string& path, io::Warnings& /*warnings*/) const override {
    elements_.write(path, out_, shape_);
  }

 private:
  Elements<Word> elements_;
  std::vector<std::size_t> shape_;
  HostArray<Word> in_, out_;
};

void require_same_shape(const io::Array& a, const io::Array& b) {
  const bool may_turn = (a.may_turn() && b.is_vector()) || (b.may_turn() && a.is_vector());
  if (a.shape == b.shape || (may_turn && a.size() == b.size())) return;
  throw UsageError(fmt::format("the shapes differ: {} is {} and {} is {}{}", a.source,
                               io::describe_shape(a.shape), b.source, io::describe_shape(b.shape),
                               a.shape_hint.empty() ? b.shape_hint : a.shape_hint));
}

std::unique_ptr<Problem> load_arrays(Operation operation, const Request& request,
                                     io::Warnings& warnings) {
  if (!request.files.empty() && request.files.size() < input_count(operation)) {
    throw UsageError(fmt::format("{} needs a second file{}", request.files[0],
                                 operation == Operation::add ? " or --constant" : " beside it"));
  }
  std::vector<io::Array> files;
  bool all_f32 = true;
  for (const std::string& path : request.files) {
    files.push_back(io::read_array(path, request.reading, warnings));
    all_f32 = all_f32 && files.back().is_f32();
  }
  if (files.size() == 2) require_same_shape(files[0], files[1]);
  if (operation == Operation::copy && !files.empty()) {
    if (const auto integers = Elements<Word>::of(request, files[0])) {
      return std::make_unique<IntegerCopy>(*integers, files[0], warnings);
    }
  }
  return make_problem<ArrayProblem>(request.precision_for(all_f32), operation, request, files,
                                    warnings);
}

Workload array_workload(Operation operation, std::string name, std::string summary) {
  Workload workload{.name = std::move(name),
                    .summary = std::move(summary),
                    .files = input_count(operation) == 2 ? "A B" : "A",
                    .most_files = input_count(operation),
                    .size_meaning = "elements",
                    .default_size = "16M",
                    .check_output = io::check_array_output,
                    .load = [operation](const Request& request, io::Warnings& warnings) {
                      return load_arrays(operation, request, warnings);
                    }};
  if (takes_constant(operation)) workload.options = {{"constant", "C", "3", "The factor C"}};
  return workload;
}

}  // namespace

Workload copy_workload() { return array_workload(Operation::copy, "copy", "A copy of an array"); }

Workload scale_workload() {
  return array_workload(Operation::scale, "scale", "An array times a constant: C * A");
}

Workload triad_workload() {
  return array_workload(Operation::triad, "triad", "The classic test of bandwidth: A + C * B");
}

Workload dot_workload() {
  return array_workload(Operation::dot, "dot", "The dot product of two arrays");
}

Workload add_workload() {
  Workload workload =
      array_workload(Operation::add, "add", "The sum of two arrays, or of one and a constant");
  workload.files = "A [B]";
  workload.options = {{"constant", "C", "", "Adds C to each element of A, in place of B"}};
  workload.load = [](const Request& request, io::Warnings& warnings) {
    if (!request.options.has("constant")) return load_arrays(Operation::add, request, warnings);
    if (request.files.size() > 1) throw UsageError("give a second file or --constant, not both");
    return load_arrays(Operation::add_constant, request, warnings);
  };
  return workload;
}

}  // namespace crosslane::workloads::bandwidth
