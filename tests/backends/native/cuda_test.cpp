#include <cuda_runtime_api.h>

#include <numeric>
#include <thread>

#include "tests/backends/native/common.hpp"
#include "tests/support/skip.hpp"

namespace crosslane::testing {
namespace {

/// A program's own memory on the device, holding 0, 1, 2 and so on.
std::shared_ptr<float> counting_on_gpu(const Native& cuda, std::size_t count) {
  Floats values(count);
  std::iota(values.begin(), values.end(), 0.0F);
  void* memory = nullptr;
  REQUIRE(cudaSetDevice(cuda.device().info().index) == cudaSuccess);
  REQUIRE(cudaMalloc(&memory, count * sizeof(float)) == cudaSuccess);
  REQUIRE(cudaMemcpy(memory, values.data(), count * sizeof(float), cudaMemcpyDefault) ==
          cudaSuccess);
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  return {static_cast<float*>(memory), cudaFree};
}

Floats read_on_stream(void* stream, const float* from, std::size_t count) {
  Floats values(count);
  REQUIRE(cudaMemcpyAsync(values.data(), from, count * sizeof(float), cudaMemcpyDefault,
                          static_cast<cudaStream_t>(stream)) == cudaSuccess);
  REQUIRE(cudaStreamSynchronize(static_cast<cudaStream_t>(stream)) == cudaSuccess);
  return values;
}

TEST_CASE("kernels work on a program's CUDA memory and stream, and leave both to it") {
  for_each_native("cuda", [](const Native& cuda) {
    const auto memory = counting_on_gpu(cuda, 16);
    cudaStream_t stream = nullptr;
    REQUIRE(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) == cudaSuccess);
    {
      const Queue queue = cuda.wrap_queue(stream);
      CHECK(cuda.queue(queue) == stream);
      // Neither pointer is a multiple of 16 bytes, so a wide access would fault.
      queue.launch(twice, 5, cuda.wrap<float>(memory.get() + 9, 5),
                   cuda.wrap<float>(memory.get() + 1, 5));
      CHECK(read_on_stream(stream, memory.get() + 8, 7) == Floats{8, 2, 4, 6, 8, 10, 14});
    }
    CHECK(read_on_stream(stream, memory.get(), 2) == Floats{0, 1});
    CHECK(cudaStreamDestroy(stream) == cudaSuccess);
    CHECK_NOTHROW(cuda.device().finish());
  });
}

TEST_CASE("the CUDA runtime works on our buffers and queues, and we on its default stream") {
  for_each_native("cuda", [](const Native& cuda) {
    const Device& device = cuda.device();
    const auto memory = counting_on_gpu(cuda, 8);
    const auto own = device.buffer<float>(8);
    device.launch(twice, 8, own, cuda.wrap<float>(memory.get(), 8));
    CHECK(read_on_stream(cuda.queue(device.queue()), cuda.pointer(own.slice(6, 2)), 2) ==
          Floats{12, 14});
    const Queue default_stream = cuda.wrap_queue(nullptr);
    default_stream.launch(twice, 8, cuda.wrap<float>(memory.get(), 8), own);
    CHECK(read_on_stream(nullptr, memory.get() + 7, 1) == Floats{28});
    check_overlap(device, own, cuda.wrap<float>(cuda.pointer(own) + 7, 1));
    check_overlap(device, cuda.wrap<float>(memory.get(), 5), cuda.wrap<float>(memory.get() + 4, 4));
  });
}

TEST_CASE("a device opens on a program's CUDA stream, from any thread") {
  for_each_native("cuda", [](const Native& first) {
    const auto memory = counting_on_gpu(first, 8);
    cudaStream_t stream = nullptr;
    REQUIRE(cudaStreamCreate(&stream) == cudaSuccess);
    std::thread([&] {
      CHECK(Native::open("cuda", nullptr).device().info().index == 0);
      const Native cuda = Native::open("cuda", stream);
      CHECK(cuda.device().info().id == first.device().info().id);
      CHECK(cuda.queue(cuda.device().queue()) == stream);
      cuda.device().launch(twice, 4, cuda.wrap<float>(memory.get(), 4),
                           cuda.wrap<float>(memory.get() + 4, 4));
    }).join();
    CHECK(read_on_stream(stream, memory.get() + 2, 3) == Floats{12, 14, 4});
    CHECK(cudaStreamDestroy(stream) == cudaSuccess);
  });
}

TEST_CASE("managed, pinned and pooled CUDA memory can be wrapped") {
  for_each_native("cuda", [](const Native& cuda) {
    const auto check_usable = [&](void* memory) {
      const auto wrapped = cuda.wrap<float>(memory, 4);
      cuda.device().launch(twice, 4, wrapped, cuda.device().buffer(Floats{1, 2, 3, 4}));
      CHECK(wrapped.read() == Floats{2, 4, 6, 8});
    };
    void* memory = nullptr;
    REQUIRE(cudaSetDevice(cuda.device().info().index) == cudaSuccess);
    REQUIRE(cudaMallocManaged(&memory, 16) == cudaSuccess);
    check_usable(memory);
    CHECK(cudaFree(memory) == cudaSuccess);
    REQUIRE(cudaMallocHost(&memory, 16) == cudaSuccess);
    check_usable(memory);
    CHECK(cudaFreeHost(memory) == cudaSuccess);
    if (cudaMallocAsync(&memory, 16, nullptr) != cudaSuccess) {
      skip("the device has no memory pools");
      return;
    }
    REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
    check_usable(memory);
    CHECK(cudaFreeAsync(memory, nullptr) == cudaSuccess);
  });
}

TEST_CASE("CUDA handles that a device cannot use are refused with the reason") {
  for_each_native("cuda", [](const Native& cuda) {
    const auto memory = counting_on_gpu(cuda, 8);
    const float* constant = memory.get();
    Floats host(4);
    check_refused([&] { return cuda.wrap<float>(host.data(), 4); }, "CUDA does not know");
    check_refused([&] { return cuda.wrap<float>(memory.get(), 1 << 28); }, "were asked for");
    check_refused([&] { return cuda.wrap<double>(memory.get() + 1, 1); }, "multiple of 8");
    check_refused([&] { cuda.wrap<float>(constant, 4).write(host); }, "const");
    check_refused([&] { return cuda.wrap_queue(cudaStreamPerThread); }, "each thread");
  });
}

}  // namespace
}  // namespace crosslane::testing
