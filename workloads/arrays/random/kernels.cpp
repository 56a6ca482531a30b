#include "workloads/arrays/random/kernels.hpp"

#include <fmt/format.h>
#include <crosslane/algorithms/random.hpp>

namespace crosslane::workloads::random_numbers {
namespace {

template <class T>
void draw(Out<T> numbers, Value<std::uint64_t> seed, [[maybe_unused]] Fixed<bool> is_normal) {
  const Philox random(seed);
  Philox::Block<T> block;
  if constexpr (Real<T>) {
    block = *is_normal ? random.normal<T>(item()) : random.uniform<T>(item());
  } else {
    block = random.bits(item());
  }
  for (std::size_t k = 0; k < block.size(); ++k) numbers[item() * block.size() + k] = block[k];
}

template <class T>
class Drawing final : public Run {
 public:
  Drawing(const Device& target, const Data<T>& data, std::int64_t count)
      : Run(target),
        // Only exact math gives a logarithm and a sine the same bits everywhere.
        draw_("random", draw<T>, data.is_normal ? KernelOptions{Math::exact} : KernelOptions{}),
        data_(data),
        count_(count),
        numbers_(output(data.numbers)) {}

  void step() override {
    device().launch(draw_, data_.numbers.size() / data_.per_block, numbers_, data_.seed,
                    data_.is_normal);
  }

  Result result(io::Warnings& /*warnings*/) override {
    std::string first;
    for (const T number : data_.numbers.first(std::min<std::int64_t>(count_, 4))) {
      if (!first.empty()) first += ' ';
      first += fmt::format(fmt::runtime(Real<T> ? "{}" : "{:08x}"), number);
    }
    return {{{"count", count_}, {"first", first}}};
  }

 private:
  Kernel<decltype(draw<T>)> draw_;
  Data<T> data_;
  std::int64_t count_;
  Buffer<T> numbers_;
};

}  // namespace

template <class T>
std::unique_ptr<Run> start_drawing(const Device& device, const Data<T>& data, std::int64_t count) {
  return std::make_unique<Drawing<T>>(device, data, count);
}

template std::unique_ptr<Run> start_drawing(const Device&, const Data<std::uint32_t>&,
                                            std::int64_t);
template std::unique_ptr<Run> start_drawing(const Device&, const Data<float>&, std::int64_t);
template std::unique_ptr<Run> start_drawing(const Device&, const Data<double>&, std::int64_t);

}  // namespace crosslane::workloads::random_numbers
