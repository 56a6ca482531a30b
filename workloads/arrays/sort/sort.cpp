#include "workloads/arrays/sort/sort.hpp"

#include <crosslane/algorithms/sort.hpp>

#include "workloads/arrays/reduce/sequence.hpp"
#include "workloads/arrays/sort/reference.hpp"
#include "workloads/framework/hash.hpp"

namespace crosslane::workloads::sort {
namespace {

template <class T>
class KeyRun final : public Run {
 public:
  KeyRun(const Device& target, const Data<T>& data, BitRange bits)
      : Run(target), bits_(bits), x_(input(data.x)), sorted_(output(data.sorted)), sort_(target) {}

  void step() override { sort_.enqueue(device().queue(), sorted_, x_, bits_); }
  Result result(io::Warnings& /*warnings*/) override { return {{{"elements", x_.size()}}}; }

 private:
  BitRange bits_;
  Buffer<T> x_, sorted_;
  Sort<T> sort_;
};

void count_up_item(Out<std::uint64_t> indices) { indices[item()] = cast<std::uint64_t>(item()); }

template <class T>
class IndexRun final : public Run {
 public:
  IndexRun(const Device& target, const Data<T>& data, BitRange bits)
      : Run(target),
        bits_(bits),
        x_(input(data.x)),
        sorted_(target.buffer<T>(x_.size())),
        indices_(output(data.indices)),
        sort_(target) {}

  void step() override {
    device().launch(count_up_, indices_.size(), indices_);
    sort_.enqueue(device().queue(), sorted_, indices_, x_, indices_, bits_);
  }
  Result result(io::Warnings& /*warnings*/) override { return {{{"elements", x_.size()}}}; }

 private:
  BitRange bits_;
  Buffer<T> x_, sorted_;
  Buffer<std::uint64_t> indices_;
  Kernel<void(Out<std::uint64_t>)> count_up_{"count_up", count_up_item};
  Sort<T, std::uint64_t> sort_;
};

template <class T>
class SortProblem final : public Problem {
 public:
  SortProblem(Elements<T> elements, const Request& request, io::Array& file, io::Warnings& warnings)
      : elements_(elements.ordered()),
        wants_indices_(request.options.has("indices")),
        x_(reduce::take_sequence(elements_, request, file, warnings,
                                 wants_indices_ ? sizeof(std::uint64_t) : sizeof(T))),
        sorted_(wants_indices_ ? 0 : x_.size()),
        indices_(wants_indices_ ? x_.size() : 0) {}

  [[nodiscard]] Facts facts() const override {
    const double keys = x_.size();
    const double bytes = keys * (sizeof(T) + (wants_indices_ ? sizeof(std::uint64_t) : sizeof(T)));
    return {std::to_string(x_.size()), elements_.name(), {bytes, 0, keys / 1e9, "G keys/s"}};
  }

  [[nodiscard]] std::uint64_t input_hash() const override {
    return Hasher().add_array(x_).add(wants_indices_).value();
  }

  std::unique_ptr<Run> start(const Device& device) override {
    BitRange bits{0, 8 * sizeof(T)};
    if constexpr (std::is_integral_v<T>) bits.end = elements_.bits;
    if (wants_indices_) return std::make_unique<IndexRun<T>>(device, data(), bits);
    return std::make_unique<KeyRun<T>>(device, data(), bits);
  }
  std::span<std::byte> step_output() override {
    return wants_indices_ ? indices_.bytes() : sorted_.bytes();
  }
  void serial_step(Progress& progress) override { sort_serially(data(), progress); }
  Verdict check(Rounding /*rounding*/) override { return check_order(data()); }
  std::any plain_data() override { return data(); }

  void write(const std::string& path, io::Warnings& /*warnings*/) const override {
    if (wants_indices_) return io::write_array<std::uint64_t>(path, indices_, {x_.size()});
    elements_.write(path, sorted_, {x_.size()});
  }

 private:
  Data<T> data() { return {wants_indices_, x_, sorted_, indices_}; }

  Elements<T> elements_;
  bool wants_indices_;
  HostArray<T> x_, sorted_;
  HostArray<std::uint64_t> indices_;
};

}  // namespace

Workload sort_workload() {
  Workload workload = reduce::sequence_workload<SortProblem>(
      "sort", "A stable sort into ascending order",
      {"indices", "", "", "Gives where each sorted element came from, counting from 0"});
  workload.default_size = "1M";
  return workload;
}

}  // namespace crosslane::workloads::sort
