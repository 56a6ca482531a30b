#include "workloads/arrays/random/random_numbers.hpp"

#include "workloads/arrays/random/kernels.hpp"
#include "workloads/arrays/random/reference.hpp"
#include "workloads/framework/hash.hpp"
#include "workloads/framework/host_array.hpp"
#include "workloads/io/arrays/array.hpp"

namespace crosslane::workloads::random_numbers {
namespace {

template <class T>
class StreamProblem final : public Problem {
 public:
  explicit StreamProblem(const Request& request)
      : count_(parse_count(request.size)),
        numbers_((count_ + per_block - 1) / per_block * per_block),
        data_{request.seed, request.options.text("distribution") == "normal", numbers_} {}

  [[nodiscard]] Facts facts() const override {
    const double count = count_;
    // A round has two wide products and four exclusive ors.
    return {std::to_string(count_),
            Real<T> ? real_name<T> : "u32",
            {count * sizeof(T), 60 * count / per_block, count / 1e9, "G numbers/s"}};
  }

  [[nodiscard]] std::uint64_t input_hash() const override {
    return Hasher()
        .add(data_.seed)
        .add(count_)
        .add(data_.is_normal)
        .add(Real<T>)
        .add(sizeof(T))
        .value();
  }

  std::unique_ptr<Run> start(const Device& device) override {
    return start_drawing(device, data_, count_);
  }
  std::span<std::byte> step_output() override { return numbers_.bytes(); }
  void serial_step(Progress& progress) override { draw_serially(data_, progress); }
  Verdict check(Rounding /*rounding*/) override { return check_drawn(data_); }
  std::any plain_data() override { return data_; }

  void write(const std::string& path, io::Warnings& /*warnings*/) const override {
    io::write_array<T>(path, data_.numbers.first(count_), {count_});
  }

 private:
  static constexpr std::size_t per_block = Data<T>::per_block;

  std::size_t count_;
  HostArray<T> numbers_;
  Data<T> data_;
};

std::unique_ptr<Problem> load_stream(const Request& request, io::Warnings& /*warnings*/) {
  if (request.options.text("distribution") == "bits") {
    return std::make_unique<StreamProblem<std::uint32_t>>(request);
  }
  return make_problem<StreamProblem>(request.precision_for(true), request);
}

}  // namespace

Workload random_workload() {
  return {.name = "random",
          .summary = "Philox4x32-10 random numbers, the same on every device",
          .size_meaning = "numbers",
          .default_size = "16M",
          .options = {{"distribution",
                       "D",
                       "uniform",
                       "In [0, 1), of mean 0 and variance 1, or words of 32 bits",
                       {"uniform", "normal", "bits"}}},
          .check_output = io::check_array_output,
          .load = load_stream,
          .in_short_set = false};
}

}  // namespace crosslane::workloads::random_numbers
