#include "workloads/arrays/scan/scan.hpp"

#include <crosslane/algorithms/scan.hpp>

#include "workloads/arrays/reduce/overflow.hpp"
#include "workloads/arrays/reduce/sequence.hpp"
#include "workloads/arrays/scan/reference.hpp"
#include "workloads/framework/hash.hpp"

namespace crosslane::workloads::scan {
namespace {

template <class T>
class ScanRun final : public Run {
 public:
  ScanRun(const Device& target, const Data<T>& data)
      : Run(target), data_(data), x_(input(data.x)), sums_(output(data.sums)), scan_(target) {}

  // lines: scan
  void step() override {
    if (data_.exclusive) return scan_.exclusive(device().queue(), sums_, x_);
    scan_.inclusive(device().queue(), sums_, x_);
  }
  // lines: end

  Result result(io::Warnings& warnings) override {
    const std::size_t finite_sums = reduce::finite_run<T>(data_.sums);
    if (finite_sums < data_.sums.size() &&
        reduce::all_finite(data_.x.first(finite_sums + (data_.exclusive ? 0 : 1)))) {
      warnings.push_back(reduce::overflow_warning<T>());
    }
    return {{{"elements", x_.size()}}};
  }

 private:
  Data<T> data_;
  Buffer<T> x_, sums_;
  // lines: scan
  Scan<T> scan_;
  // lines: end
};

template <class T>
class ScanProblem final : public Problem {
 public:
  ScanProblem(Elements<T> elements, const Request& request, io::Array& file, io::Warnings& warnings)
      : elements_(elements),
        x_(reduce::take_sequence(elements, request, file, warnings, sizeof(T))),
        sums_(x_.size()),
        data_{request.options.has("exclusive"), x_, sums_} {
    if constexpr (std::is_integral_v<T>) {
      Whole sum = 0;
      for (std::size_t i = 0; i + (data_.exclusive ? 1 : 0) < x_.size(); ++i) {
        sum += elements.value_of(x_[i]);
        reduce::require_fit(elements, sum, i + 1, file.source);
      }
    }
  }

  [[nodiscard]] Facts facts() const override {
    return {std::to_string(x_.size()), elements_.name(),
            Cost::by_bandwidth(2 * x_.size() * sizeof(T), x_.size())};
  }

  [[nodiscard]] std::uint64_t input_hash() const override {
    return Hasher().add_array(x_).add(data_.exclusive).value();
  }

  std::unique_ptr<Run> start(const Device& device) override {
    return std::make_unique<ScanRun<T>>(device, data_);
  }
  std::span<std::byte> step_output() override { return sums_.bytes(); }
  void serial_step(Progress& progress) override { scan_serially(data_, progress); }
  Verdict check(Rounding /*rounding*/) override { return check_sums(data_); }
  std::any plain_data() override { return data_; }

  void write(const std::string& path, io::Warnings& warnings) const override {
    reduce::write_sums(elements_, path, std::span(sums_), warnings);
  }

 private:
  Elements<T> elements_;
  HostArray<T> x_, sums_;
  Data<T> data_;
};

}  // namespace

Workload scan_workload() {
  return reduce::sequence_workload<ScanProblem>(
      "scan", "Prefix sums", {"exclusive", "", "", "Leaves each element out of its own sum"});
}

}  // namespace crosslane::workloads::scan
