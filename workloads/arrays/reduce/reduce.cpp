#include "workloads/arrays/reduce/reduce.hpp"

#include <crosslane/algorithms/reduce.hpp>

#include "workloads/arrays/reduce/overflow.hpp"
#include "workloads/arrays/reduce/reference.hpp"
#include "workloads/arrays/reduce/sequence.hpp"
#include "workloads/framework/hash.hpp"

CROSSLANE_STRUCT(crosslane::workloads::reduce::Extreme<float>, number, index);
CROSSLANE_STRUCT(crosslane::workloads::reduce::Extreme<double>, number, index);
CROSSLANE_STRUCT(crosslane::workloads::reduce::Extreme<std::uint64_t>, number, index);

namespace crosslane::workloads::reduce {
namespace {

template <class T>
Reduction<Extreme<T>(In<T>)> extreme_finder(const Device& device, bool least) {
  using Found = Value<Extreme<T>>;
  using Limits = std::numeric_limits<T>;
  constexpr T highest = Limits::has_infinity ? Limits::infinity() : Limits::max();
  constexpr T lowest = Limits::has_infinity ? -Limits::infinity() : 0;
  const auto holds_off = [least](const Found& earlier, const Found& later) {
    const Value<bool> as_good =
        least ? earlier.number <= later.number : earlier.number >= later.number;
    if constexpr (Limits::has_quiet_NaN) {
      return as_good | isnan(earlier.number);
    } else {
      return as_good;
    }
  };
  return {device,
          least ? "min" : "max",
          {least ? highest : lowest, std::numeric_limits<std::int64_t>::max()},
          [](const Index& i, const In<T>& x) { return Found(x[i], i); },
          [=](const Found& a, const Found& b) {
            const Value<bool> a_first = a.index < b.index;
            const Value<bool> a_stays = a_first & holds_off(a, b);
            return select(a_stays | !(a_first | holds_off(b, a)), a, b);
          }};
}

template <class T>
class ReduceRun final : public Run {
 public:
  ReduceRun(const Device& target, const Data<T>& data, Elements<T> elements)
      : Run(target),
        elements_(elements),
        data_(data),
        x_(input(data.x)),
        total_(output(data.sum)),
        extreme_(output(data.extreme)),
        sum_(target),
        find_(extreme_finder<T>(target, data.op == Operator::min)) {}

  void step() override {
    if (data_.op == Operator::sum) return sum_.enqueue(device().queue(), total_, x_);
    find_.enqueue(device().queue(), x_.size(), extreme_, x_);
  }

  Result result(io::Warnings& warnings) override {
    if (data_.op == Operator::sum) {
      if (!std::isfinite(data_.sum[0]) && all_finite(data_.x)) {
        warnings.push_back(overflow_warning<T>());
      }
      return {{{"elements", x_.size()}, {"value", elements_.field(data_.sum[0])}}};
    }
    const auto [value, index] = data_.extreme[0];
    return {{{"elements", x_.size()}, {"value", elements_.field(value)}, {"index", index}}};
  }

 private:
  Elements<T> elements_;
  Data<T> data_;
  Buffer<T> x_, total_;
  Buffer<Extreme<T>> extreme_;
  Sum<T> sum_;
  Reduction<Extreme<T>(In<T>)> find_;
};

template <class T>
class ReduceProblem final : public Problem {
 public:
  ReduceProblem(Elements<T> elements, const Request& request, io::Array& file,
                io::Warnings& warnings)
      : elements_(request.options.text("op") == "sum" ? elements : elements.ordered()),
        x_(take_sequence(elements_, request, file, warnings)) {
    const std::string& op = request.options.text("op");
    if (op == "sum") {
      data_ = {Operator::sum, x_, sum_, {}};
      if constexpr (std::is_integral_v<T>) {
        Whole sum = 0;
        for (const Word term : x_) sum += elements_.value_of(term);
        require_fit(elements_, sum, x_.size(), file.source);
      }
    } else if (x_.empty()) {
      throw UsageError((request.files.empty() ? "--size 0" : file.source) + ": no data, so no " +
                       op);
    } else {
      data_ = {op == "min" ? Operator::min : Operator::max, x_, {}, extreme_};
    }
  }

  [[nodiscard]] Facts facts() const override {
    return {std::to_string(x_.size()), elements_.name(),
            Cost::by_bandwidth(x_.size() * sizeof(T), x_.size())};
  }

  [[nodiscard]] std::uint64_t input_hash() const override {
    return Hasher().add_array(x_).add(data_.op).value();
  }

  std::unique_ptr<Run> start(const Device& device) override {
    return std::make_unique<ReduceRun<T>>(device, data_, elements_);
  }
  std::span<std::byte> step_output() override { return sums() ? sum_.bytes() : extreme_.bytes(); }
  void serial_step(Progress& progress) override { reduce_serially(data_, progress); }
  Verdict check(Rounding /*rounding*/) override { return check_reduced(data_); }
  std::any plain_data() override { return data_; }

  void write(const std::string& path, io::Warnings& warnings) const override {
    if (sums()) return write_sums(elements_, path, std::span(sum_), warnings);
    elements_.write(path, {&extreme_[0].number, 1}, {1});
  }

 private:
  [[nodiscard]] bool sums() const { return data_.op == Operator::sum; }

  Elements<T> elements_;
  HostArray<T> x_;
  HostArray<T> sum_{1};
  HostArray<Extreme<T>> extreme_{1};
  Data<T> data_;
};

}  // namespace

Workload reduce_workload() {
  return sequence_workload<ReduceProblem>(
      "reduce", "The sum, the least or the greatest of an array's elements",
      {"op", "OP", "sum", "What to find", {"sum", "min", "max"}}, true);
}

}  // namespace crosslane::workloads::reduce
