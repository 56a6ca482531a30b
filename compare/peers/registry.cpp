#include "compare/peers/registry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "compare/peers/load_module.hpp"
#include "compare/results/split_list.hpp"

namespace crosslane::peers {
namespace {

constexpr std::string_view module_version =
#include "peer_version.inc"
    ;

struct Registration {
  std::string_view name;
  std::string_view backend;
  std::string_view workloads;
  /// What the build must find to make the module.
  std::string_view needs;
  /// The module's name, where it is not the peer's.
  std::string_view file = name;
};

constexpr std::string_view by_hand = "copy,scale,add,triad,dot,nbody,jacobi,heat,convolve,denoise";

constexpr std::string_view in_kokkos = "triad,dot,scan,nbody,jacobi,convolve,denoise";

constexpr std::string_view needs_primesieve = "primesieve (libprimesieve-dev)";

constexpr auto registrations = std::to_array<Registration>({
    {"cuda", "cuda", by_hand, "the CUDA Toolkit's nvcc"},
    {"cublas", "cuda", "copy,dot,jacobi", "nvcc and cuBLAS"},
    {"npp", "cuda", "convolve,denoise,gray,rotate", "nvcc and NPP"},
    {"cub", "cuda", "reduce,scan,sort", "the CUDA Toolkit's nvcc"},
    {"cub", "cuda", "histogram,equalize", "the CUDA Toolkit's nvcc"},
    {"std", "openmp", "reduce,scan,sort", "the C++ standard library"},
    {"opencl", "opencl", "copy,scale,add,triad,dot,nbody,jacobi,convolve,denoise",
     "the OpenCL headers and ICD loader"},
    {"openmp", "openmp", by_hand, "OpenMP"},
    {"openblas", "openmp", "dot,jacobi", "OpenBLAS (libopenblas-openmp-dev)"},
    {"opencv", "openmp", "convolve,denoise,gray,rotate", "OpenCV (libopencv-imgproc-dev)"},
    {"cublas", "cuda", "gemm,gauss-seidel", "nvcc and cuBLAS"},
    {"openblas", "openmp", "gemm,gauss-seidel,lu", "OpenBLAS (libopenblas-openmp-dev)"},
    {"cuda", "cuda", "gauss-seidel", "the CUDA Toolkit's nvcc"},
    {"openmp", "openmp", "gauss-seidel", "OpenMP"},
    {"kokkos", "cuda", in_kokkos, "a Kokkos for CUDA", "kokkos-cuda"},
    {"kokkos", "openmp", in_kokkos, "a Kokkos whose default space is a CPU's", "kokkos-openmp"},
    {"primesieve", "cuda", "primes", needs_primesieve},
    {"primesieve", "hip", "primes", needs_primesieve},
    {"primesieve", "kokkos", "primes", needs_primesieve},
    {"primesieve", "opencl", "primes", needs_primesieve},
    {"primesieve", "openmp", "primes", needs_primesieve},
    {"primesieve", "vulkan", "primes", needs_primesieve},
});

}  // namespace

std::vector<std::string> peers_for(std::string_view workload, std::string_view backend) {
  std::vector<std::string> names;
  for (const Registration& peer : registrations) {
    if (peer.backend != backend) continue;
    if (std::ranges::count(tool::split_list(peer.workloads), workload) > 0) {
      names.emplace_back(peer.name);
    }
  }
  return names;
}

std::string version_stem(const std::string& workload, const std::string& peer) {
  const bool is_elementwise =
      std::ranges::count(std::array{"copy", "scale", "add", "triad"}, workload) > 0;
  const std::string name = workload == "denoise" ? "convolve" : workload;
  return fmt::format("compare/peers/{}/versions/{}", peer, is_elementwise ? "elementwise" : name);
}

std::unique_ptr<Contestant> start_peer(const std::string& name, const Assignment& assignment) {
  const auto* peer = std::ranges::find_if(registrations, [&](const Registration& row) {
    return row.name == name && row.backend == assignment.device.backend;
  });
  if (peer == registrations.end()) throw UsageError("there is no peer '" + name + "'");
  return load_module<Module>(fmt::format("peers/{}", peer->file), "crosslane_peer", module_version,
                             peer->needs)
      .start(assignment);
}

}  // namespace crosslane::peers
