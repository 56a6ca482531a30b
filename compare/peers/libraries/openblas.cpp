#include <cblas.h>

#include <algorithm>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "compare/peers/libraries/openblas_matrices.hpp"

// Only a build with kernels for several CPUs has these.
extern "C" [[gnu::weak]] void gotoblas_dynamic_quit();
extern "C" [[gnu::weak]] void gotoblas_dynamic_init();

namespace crosslane::peers {
namespace {

/// OpenBLAS knows a CPU by its model number, and takes one newer than itself for a Pentium 4. That
/// would make it several times slower, so it chooses again, by what the CPU can do.
void choose_fitting_kernels() {
#ifdef __x86_64__
  const auto is_weak = [] { return std::string_view(openblas_get_corename()) == "Prescott"; };
  constexpr const char* choice = "OPENBLAS_CORETYPE";
  if (!is_weak() || !__builtin_cpu_supports("avx2") || std::getenv(choice) != nullptr) return;
  if (gotoblas_dynamic_quit != nullptr && gotoblas_dynamic_init != nullptr) {
    setenv(choice, __builtin_cpu_supports("avx512vl") ? "SkylakeX" : "Haswell", 0);
    gotoblas_dynamic_quit();
    gotoblas_dynamic_init();
  }
  require(!is_weak(), "this OpenBLAS has only its slowest kernels for this CPU");
#endif
}

float blas_dot(int count, const float* a, const float* b) { return cblas_sdot(count, a, 1, b, 1); }
double blas_dot(int count, const double* a, const double* b) {
  return cblas_ddot(count, a, 1, b, 1);
}

void blas_gemv(int order, const float* a, const float* x, float* y) {
  cblas_sgemv(CblasRowMajor, CblasNoTrans, order, order, 1, a, order, x, 1, 0, y, 1);
}
void blas_gemv(int order, const double* a, const double* x, double* y) {
  cblas_dgemv(CblasRowMajor, CblasNoTrans, order, order, 1, a, order, x, 1, 0, y, 1);
}

// OpenBLAS has no threaded sdot, so each thread calls it on a part of the arrays.
template <class T>
void bind_openblas(HostPeer& peer, const Arrays<T>& data, int threads) {
  openblas_set_num_threads(1);
  peer.step = [=] {
    constexpr std::size_t part = std::size_t{1} << 16;
    const std::size_t count = data.a.size();
    compare::Wider<T> sum = 0;
#pragma omp parallel for schedule(static) reduction(+ : sum) num_threads(threads)
    for (std::size_t first = 0; first < count; first += part) {
      sum +=
          blas_dot(static_cast<int>(std::min(part, count - first)), &data.a[first], &data.b[first]);
    }
    data.out[0] = static_cast<T>(sum);
  };
}

template <class T>
void bind_openblas(HostPeer& peer, const System<T>& data, int /*threads*/) {
  require(data.is_dense(), "OpenBLAS has no sparse product");
  const int order = narrow_count(data.x.size());
  // Some versions multiply the old contents by zero, which a poisoned output would not survive.
  const auto product = std::make_shared<std::vector<T>>(order);
  peer.step = [=] { blas_gemv(order, data.values.data(), data.x.data(), product->data()); };
  peer.epilogue = [=] {
    std::ranges::copy(*product, data.next.begin());
    finish_step(data);
  };
  peer.admit(product_alone);
}

std::unique_ptr<Contestant> start_openblas(const Assignment& assignment) {
  choose_fitting_kernels();
  auto peer = std::make_unique<HostPeer>(assignment);
  openblas_set_num_threads(assignment.device.traits.compute_units);
  if (bind_matrices(*peer, assignment.data)) return peer;
  visit_data<Arrays<float>, Arrays<double>, System<float>, System<double>>(
      assignment.data, [&](const auto& data) {
        bind_openblas(*peer, data, assignment.device.traits.compute_units);
      });
  return peer;
}

}  // namespace
}  // namespace crosslane::peers

const crosslane::peers::Module crosslane_peer{CROSSLANE_PEER_VERSION,
                                              crosslane::peers::start_openblas};
