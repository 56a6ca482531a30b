// A program with its own CUDA memory and stream runs a kernel, then cuBLAS, then another kernel.
// Nothing is copied and the host does not wait in between.

#include <crosslane/crosslane.hpp>
#include <crosslane/native.hpp>

#include <cublas_v2.h>
#include <cuda_runtime_api.h>

#include <iostream>

namespace xl = crosslane;

namespace {

constexpr int order = 3;

/// Both libraries report success as zero.
void require(int status, const std::string& call) {
  if (status != 0) throw xl::DeviceError(call + " failed with status " + std::to_string(status));
}

/// Squares a matrix of 1 to 9, which it keeps in `memory`, and sums each row of the square.
std::vector<float> row_sums_of_square(const xl::Native& cuda, void* memory, cudaStream_t stream,
                                      cublasHandle_t blas) {
  const xl::Kernel count{"count",
                         [](xl::Out<float> a) { a[xl::item()] = xl::cast<float>(xl::item() + 1); }};
  const xl::Kernel sum_rows{"sum_rows", [](xl::Out<float> sums, xl::In<float, 2> matrix) {
                              xl::Var sum = 0.0F;
                              for (auto k : xl::range(matrix.width())) sum += matrix(k, xl::item());
                              sums[xl::item()] = sum;
                            }};
  const xl::Queue queue = cuda.wrap_queue(stream);
  const auto a = cuda.wrap<float>(memory, std::int64_t{order} * order);
  const auto square = cuda.device().buffer<float>(a.size());
  const auto sums = cuda.device().buffer<float>(order);
  const float one = 1;
  const float zero = 0;

  queue.launch(count, a.size(), a);
  require(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, order, order, order, &one, cuda.pointer(a),
                      order, cuda.pointer(a), order, &zero, cuda.pointer(square), order),
          "cublasSgemm");
  queue.launch(sum_rows, order, sums, square.as_2d(order, order));
  return sums.read();
}

}  // namespace

int main() {
  try {
    const xl::Native cuda("cuda", xl::Device::open("cuda"));
    void* memory = nullptr;
    cudaStream_t stream = nullptr;
    cublasHandle_t blas = nullptr;
    require(cudaSetDevice(cuda.device().info().index), "cudaSetDevice");
    require(cudaMalloc(&memory, sizeof(float) * order * order), "cudaMalloc");
    require(cudaStreamCreate(&stream), "cudaStreamCreate");
    require(cublasCreate(&blas), "cublasCreate");
    require(cublasSetStream(blas, stream), "cublasSetStream");

    std::cout << cuda.device().info().id << ":";
    for (const float sum : row_sums_of_square(cuda, memory, stream, blas)) std::cout << ' ' << sum;
    std::cout << '\n';

    require(cublasDestroy(blas), "cublasDestroy");
    require(cudaStreamDestroy(stream), "cudaStreamDestroy");
    require(cudaFree(memory), "cudaFree");
  } catch (const xl::Error& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
