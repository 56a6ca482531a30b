#include "workloads/catalogue.hpp"
namespace crosslane::workloads {
[[gnu::weak]] Workload copy_workload() {
  return {.name = "copy", .setup = [](Setup&) {}};
}
[[gnu::weak]] Workload scale_workload() {
  return {.name = "scale", .setup = [](Setup&) {}};
}
[[gnu::weak]] Workload add_workload() {
  return {.name = "add", .setup = [](Setup&) {}};
}
[[gnu::weak]] Workload triad_workload() {
  return {.name = "triad", .setup = [](Setup&) {}};
}
[[gnu::weak]] Workload dot_workload() {
  return {.name = "dot", .setup = [](Setup&) {}};
}
[[gnu::weak]] Workload base64_workload() {
  return {.name = "base64", .setup = [](Setup&) {}};
}
[[gnu::weak]] Workload reduce_workload() {
  return {.name = "reduce", .setup = [](Setup&) {}};
}
[[gnu::weak]] Workload scan_workload() {
  return {.name = "scan", .setup = [](Setup&) {}};
}
[[gnu::weak]] Workload sort_workload() {
  return {.name = "sort", .setup = [](Setup&) {}};
}
[[gnu::weak]] Workload histogram_workload() {
  return {.name = "histogram", .setup = [](Setup&) {}};
}
[[gnu::weak]] Workload random_workload() {
  return {.name = "random", .setup = [](Setup&) {}};
}
[[gnu::weak]] Workload nbody_workload() {
  return {.name = "nbody", .setup = [](Setup&) {}};
}
[[gnu::weak]] Workload gas_workload() {
  return {.name = "gas", .setup = [](Setup&) {}};
}
[[gnu::weak]] Workload gemm_workload() {
  return {.name = "gemm", .setup = [](Setup&) {}};
}
[[gnu::weak]] Workload jacobi_workload() {
  return {.name = "jacobi", .setup = [](Setup&) {}};
}
[[gnu::weak]] Workload gauss_seidel_workload() {
  return {.name = "gauss-seidel", .setup = [](Setup&) {}};
}
[[gnu::weak]] Workload lu_workload() {
  return {.name = "lu", .setup = [](Setup&) {}};
}
[[gnu::weak]] Workload heat_workload() {
  return {.name = "heat", .setup = [](Setup&) {}};
}
[[gnu::weak]] Workload primes_workload() {
  return {.name = "primes", .setup = [](Setup&) {}};
}
[[gnu::weak]] Workload convolve_workload() {
  return {.name = "convolve", .setup = [](Setup&) {}};
}
[[gnu::weak]] Workload denoise_workload() {
  return {.name = "denoise", .setup = [](Setup&) {}};
}
[[gnu::weak]] Workload gray_workload() {
  return {.name = "gray", .setup = [](Setup&) {}};
}
[[gnu::weak]] Workload edges_workload() {
  return {.name = "edges", .setup = [](Setup&) {}};
}
[[gnu::weak]] Workload rotate_workload() {
  return {.name = "rotate", .setup = [](Setup&) {}};
}
[[gnu::weak]] Workload equalize_workload() {
  return {.name = "equalize", .setup = [](Setup&) {}};
}
[[gnu::weak]] Workload fir_workload() {
  return {.name = "fir", .setup = [](Setup&) {}};
}
[[gnu::weak]] Workload fft_workload() {
  return {.name = "fft", .setup = [](Setup&) {}};
}
}  // namespace crosslane::workloads
