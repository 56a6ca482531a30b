#include "workloads/arrays/bandwidth/kernels.hpp"

#include <crosslane/algorithms/reduce.hpp>
#include <crosslane/crosslane.hpp>

#include "workloads/arrays/reduce/overflow.hpp"

namespace crosslane::workloads::bandwidth {
namespace {

// lines: copy
template <class T>
void copy_item(Out<T> out, In<T> a) {
  const auto i = item();
  out[i] = a[i];
}

// lines: scale
template <class T>
void scale_item(Out<T> out, In<T> a, Value<T> constant) {
  const auto i = item();
  out[i] = constant * a[i];
}

// lines: add
template <class T>
void add_item(Out<T> out, In<T> a, In<T> b) {
  const auto i = item();
  out[i] = a[i] + b[i];
}
// lines: end

template <class T>
void add_constant_item(Out<T> out, In<T> a, Value<T> constant) {
  const auto i = item();
  out[i] = a[i] + constant;
}

// lines: triad
template <class T>
void triad_item(Out<T> out, In<T> a, In<T> b, Value<T> constant) {
  const auto i = item();
  out[i] = a[i] + constant * b[i];
}
// lines: end

template <class T>
class ArrayRun final : public Run {
 public:
  ArrayRun(const Device& target, const Data<T>& data)
      : Run(target), elements_(std::ssize(data.a)), launch_(bind(data)) {}

  void step() override { launch_(); }

  Result result(io::Warnings& /*warnings*/) override { return {{{"elements", elements_}}}; }

 private:
  std::function<void()> bind(const Data<T>& data) {
    const Buffer<T> a = input(data.a);
    const Buffer<T> b = input(data.b);
    const Buffer<T> out = output(data.out);
    switch (data.operation) {
      // lines: copy
      case Operation::copy: return launcher(Kernel{"copy", copy_item<T>}, out, a);
      // lines: scale
      case Operation::scale: return launcher(Kernel{"scale", scale_item<T>}, out, a, data.constant);
      // lines: add
      case Operation::add: return launcher(Kernel{"add", add_item<T>}, out, a, b);
      // lines: end
      case Operation::add_constant:
        return launcher(Kernel{"add_constant", add_constant_item<T>}, out, a, data.constant);
      // lines: triad
      default:
        return launcher(Kernel{"triad", triad_item<T>}, out, a, b, data.constant);
        // lines: end
    }
  }

  // lines: copy scale add triad
  template <class Signature, class... Arguments>
  std::function<void()> launcher(const Kernel<Signature>& kernel, const Arguments&... arguments) {
    return [=, this] { device().launch(kernel, elements_, arguments...); };
  }
  // lines: end

  std::int64_t elements_;
  std::function<void()> launch_;
};

template <class T>
class DotRun final : public Run {
 public:
  DotRun(const Device& target, const Data<T>& data)
      : Run(target),
        data_(data),
        a_(input(data.a)),
        b_(input(data.b)),
        out_(output(data.out)),
        dot_(target) {}

  // lines: dot
  void step() override { dot_.enqueue(device().queue(), out_, a_, b_); }
  // lines: end

  Result result(io::Warnings& warnings) override {
    if (!std::isfinite(data_.out[0]) && reduce::all_finite(data_.a) &&
        reduce::all_finite(data_.b)) {
      warnings.push_back(reduce::overflow_warning<T>());
    }
    return {{{"elements", a_.size()}, {"value", double{data_.out[0]}}}};
  }

 private:
  Data<T> data_;
  Buffer<T> a_, b_, out_;
  // lines: dot
  Dot<T> dot_;
  // lines: end
};

class WordCopyRun final : public Run {
 public:
  WordCopyRun(const Device& target, std::span<Word> to, std::span<const Word> from)
      : Run(target), to_(output(to)), from_(input(from)) {}

  void step() override { device().launch(copy_, to_.size(), to_, from_); }
  Result result(io::Warnings& /*warnings*/) override { return {{{"elements", to_.size()}}}; }

 private:
  Buffer<Word> to_, from_;
  Kernel<void(Out<Word>, In<Word>)> copy_{"copy", copy_item<Word>};
};

}  // namespace

std::unique_ptr<Run> start_copy(const Device& device, std::span<std::uint64_t> to,
                                std::span<const std::uint64_t> from) {
  return std::make_unique<WordCopyRun>(device, to, from);
}

template <class T>
std::unique_ptr<Run> start_run(const Device& device, const Data<T>& data) {
  if (data.operation == Operation::dot) return std::make_unique<DotRun<T>>(device, data);
  return std::make_unique<ArrayRun<T>>(device, data);
}

template std::unique_ptr<Run> start_run(const Device&, const Data<float>&);
template std::unique_ptr<Run> start_run(const Device&, const Data<double>&);

}  // namespace crosslane::workloads::bandwidth
