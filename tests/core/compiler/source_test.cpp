// What generated source must and must not hold. None of it needs the hardware.

#include "tests/core/common.hpp"

namespace core_tests {
namespace {

std::string triad_source(const char* backend, int offset, float a = 3) {
  const xl::Kernel triad(
      "triad", [](xl::Out<float> z, xl::In<float> x, xl::In<float> y, xl::Value<float> factor) {
        z[xl::item()] = x[xl::item()] + factor * y[xl::item()];
      });
  const auto device = xl::Device::for_target(backend);
  const auto buffer = [&] { return device.buffer<float>(4099).slice(offset, 4096); };
  device.launch(triad, 4096, buffer(), buffer(), buffer(), a);
  return device.compiled_kernels().at(0).source;
}

TEST_CASE("source: a triad on a GPU moves 16 bytes at a time, where that is aligned") {
  check_mentions(triad_source("cuda", 0), "float4");
  CHECK_EQ(triad_source("cuda", 1).find("float4"), std::string::npos);
}

TEST_CASE("source: halves on a GPU move 16 bytes at a time, and the hardware converts them") {
  const xl::Kernel update("update", [](xl::InOut<xl::half> y, xl::In<xl::bfloat16> x) {
    y[xl::item()] += x[xl::item()];
  });
  const auto device = xl::Device::for_target("cuda");
  device.launch(update, 4096, device.buffer<xl::half>(4096), device.buffer<xl::bfloat16>(4096));
  const std::string source = device.compiled_kernels().at(0).source;
  for (const char* part : {"= *(uint4*)", "= *(const uint4*)", "= make_uint4(", "cvt.rn.f16.f32"})
    check_mentions(source, part);
  CHECK_EQ(triad_source("cuda", 0).find("f16"), std::string::npos);
}

TEST_CASE("source: it does not depend on the arguments") {
  for (const char* backend : {"cuda", "hip", "opencl", "openmp", "glsl"}) {
    CHECK_EQ(triad_source(backend, 0, 3), triad_source(backend, 0, 1234));
  }
}

TEST_CASE("source: float code holds no double") {
  const xl::Kernel kernel("single", [](xl::InOut<float> y, xl::InOut<std::int64_t> n) {
    const auto i = xl::item();
    const xl::Value<float> x = y[i] * 0.1 + 1e-3;
    const auto library = xl::exp(x) + xl::log(x) + xl::sin(x) + xl::pow(x, 1.5) + xl::fmod(x, 0.3);
    const auto plain = xl::sqrt(x) / xl::rsqrt(x) + xl::round(x) + xl::min(x, 2.5) + xl::abs(x);
    y[i] = xl::select(xl::isfinite(x), library + plain, xl::cast<float>(n[i]));
    n[i] = xl::cast<std::int64_t>(xl::fast::exp(x));
    xl::Atomic(y[0]).add(0.5);
    xl::print("{}", x);
  });
  for (const char* backend : {"cuda", "hip", "opencl", "openmp", "glsl"}) {
    const auto device = xl::Device::for_target(backend);
    device.launch(kernel, 8, device.buffer<float>(8), device.buffer<std::int64_t>(8));
    const std::string source = device.compiled_kernels().at(0).source;
    INFO(source);
    CHECK_FALSE(source.empty());
    CHECK_EQ(source.find("double"), std::string::npos);
  }
}

}  // namespace
}  // namespace core_tests
