#include "backends/vulkan/trials.hpp"

#include "core/compiler/ir/builder.hpp"
#include "core/runtime/services.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <limits>

namespace crosslane::vulkan {
namespace {

template <class T>
struct Trial {
  ir::Op op;
  std::array<T, 3> operands;
  T result;
  /// What a wrong result means.
  std::string_view lack;
  Fma fma = Fma::right;
};

template <class T>
std::vector<Trial<T>> trials() {
  using ir::Op;
  using Limits = std::numeric_limits<T>;
  constexpr T tiny = Limits::denorm_min();
  constexpr T step = Limits::epsilon();
  return {{Op::add, {tiny, tiny}, 2 * tiny, "keep denormal numbers"},
          {Op::multiply, {Limits::min(), 0.25}, Limits::min() / 4, "keep denormal numbers"},
          {Op::max, {tiny, 0}, tiny, "keep denormal numbers"},
          {Op::add, {1, step / 2}, 1, "round to even"},
          {Op::add, {1, 3 * step / 2}, 1 + 2 * step, "round to even"},
          {Op::multiply, {Limits::max(), 2}, Limits::infinity(), "have infinities"},
          {Op::multiply, {Limits::infinity(), 0}, Limits::quiet_NaN(), "have NaN"},
          {Op::multiply, {-1, 0}, -0.0, "have -0"},
          {Op::fma, {tiny, 1 / step, 0}, Limits::min(), "", Fma::flushes},
          {Op::fma, {Limits::min(), 0.25, 0}, Limits::min() / 4, "", Fma::flushes},
          {Op::fma, {1 + step, 1 - step, -1}, -step * step, "", Fma::rounds_twice}};
}

/// Replaces the first of each three numbers by the result of its trial.
template <class T>
ir::Function trial_kernel(const std::vector<Trial<T>>& list) {
  constexpr ir::Type type = detail::type_of<T>;
  const ir::Signature signature{
      .name = "trials", .group = ir::GroupShape{}, .memories = {ir::Memory{}}};
  ir::Builder builder(signature, ir::Builder::Mode::literal);
  for (std::size_t k = 0; k < list.size(); ++k) {
    const auto place = [&](std::size_t j) { return builder.integer(ir::Type::i64, 3 * k + j); };
    std::vector<ir::Id> operands(ir::op_table[list[k].op].arity);
    for (std::size_t j = 0; j < operands.size(); ++j) operands[j] = builder.load(0, place(j), type);
    builder.store(0, place(0), builder.compute(list[k].op, type, operands));
  }
  return std::move(builder).finish();
}

std::unique_ptr<backend::Program> load_trial(const ir::Function& kernel, backend::Device& device,
                                             const backend::Compiler& compiler) {
  const backend::Description& description = device.description();
  const passes::Request request{.traits = description.info.traits};
  const ir::Function lowered = compiler.lower(kernel, request);
  const std::string source = compiler.print(lowered, request);
  // A program whose own kernels are in the cache should not have to start shaderc.
  const std::string key =
      fmt::format("{}\n{}\n{}", description.loader(), description.architecture, source);
  return device.load(lowered,
                     runtime::cached_binary(key, [&] { return compiler.compile(source); }));
}

void run_in_place(backend::Program& program, backend::Device& device, backend::Queue& queue,
                  std::span<std::byte> data) {
  const std::int64_t bytes = std::ssize(data);
  const auto memory = device.allocate(ir::padded_bytes(bytes));
  const backend::BufferArgument buffer{.memory = memory.get(), .bytes = bytes};
  queue.copy({{.memory = memory.get()}, {.host = data.data()}, bytes});
  queue.launch(program, {.count = {1, 1, 1}, .buffers = {&buffer, 1}});
  queue.copy({{.host = data.data()}, {.memory = memory.get()}, bytes});
  queue.finish();
}

template <class T>
Arithmetic run_trials(backend::Device& device, backend::Queue& queue,
                      const backend::Compiler& compiler) {
  const std::vector<Trial<T>> list = trials<T>();
  std::vector<T> numbers;
  for (const Trial<T>& trial : list)
    numbers.insert(numbers.end(), trial.operands.begin(), trial.operands.end());
  run_in_place(*load_trial(trial_kernel(list), device, compiler), device, queue,
               std::as_writable_bytes(std::span(numbers)));
  const auto bits = [](T x) { return std::bit_cast<std::array<std::byte, sizeof(T)>>(x); };
  Arithmetic found;
  for (std::size_t k = 0; k < list.size(); ++k) {
    const T got = numbers[3 * k];
    const T right = list[k].result;
    if (std::isnan(right) ? std::isnan(got) : bits(got) == bits(right)) continue;
    if (found.lack.empty()) found.lack = list[k].lack;
    found.fma = std::max(found.fma, list[k].fma);
  }
  return found;
}

}  // namespace

Arithmetic try_arithmetic(ir::Type type, backend::Device& device, backend::Queue& queue,
                          const backend::Compiler& trusting) {
  return type == ir::Type::f32 ? run_trials<float>(device, queue, trusting)
                               : run_trials<double>(device, queue, trusting);
}

}  // namespace crosslane::vulkan
