// All versions in one unit, since nvcc is slow to start.

#include "compare/peers/cuda/versions/convolve.cuh"
#include "compare/peers/cuda/versions/dot.cuh"
#include "compare/peers/cuda/versions/elementwise.cuh"
#include "compare/peers/cuda/versions/heat.cuh"
#include "compare/peers/cuda/versions/jacobi.cuh"
#include "compare/peers/cuda/versions/nbody.cuh"

namespace crosslane::peers::cuda {

template void launch_filter(cudaStream_t, std::uint8_t*, const std::uint8_t*, const FilterShape&);
template void launch_filter(cudaStream_t, std::uint16_t*, const std::uint16_t*, const FilterShape&);

template void launch_heat(cudaStream_t, float*, const float*, const GridShape&, float);
template void launch_heat(cudaStream_t, double*, const double*, const GridShape&, double);

template void launch_nbody(cudaStream_t, bool, void*, const void*, float, int);
template void launch_nbody(cudaStream_t, bool, void*, const void*, double, int);

template void launch_elementwise(cudaStream_t, Formula, float*, const float*, const float*, float,
                                 std::size_t);
template void launch_elementwise(cudaStream_t, Formula, double*, const double*, const double*,
                                 double, std::size_t);
template void launch_dot(cudaStream_t, float*, float*, int, const float*, const float*,
                         std::size_t);
template void launch_dot(cudaStream_t, double*, double*, int, const double*, const double*,
                         std::size_t);
template void launch_jacobi(cudaStream_t, const JacobiStep<float>&);
template void launch_jacobi(cudaStream_t, const JacobiStep<double>&);

}  // namespace crosslane::peers::cuda
