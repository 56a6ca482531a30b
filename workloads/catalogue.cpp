#include "workloads/catalogue.hpp"

#include <crosslane/error.hpp>

#include "workloads/arrays/bandwidth/bandwidth.hpp"
#include "workloads/arrays/histogram/histogram.hpp"
#include "workloads/arrays/random/random_numbers.hpp"
#include "workloads/arrays/reduce/reduce.hpp"
#include "workloads/arrays/scan/scan.hpp"
#include "workloads/arrays/sort/sort.hpp"
#include "workloads/images/convolve/convolve.hpp"
#include "workloads/images/denoise/denoise.hpp"
#include "workloads/images/edges/edges.hpp"
#include "workloads/images/equalize/equalize.hpp"
#include "workloads/images/gray/gray.hpp"
#include "workloads/images/rotate/rotate.hpp"
#include "workloads/linear/gauss_seidel/gauss_seidel.hpp"
#include "workloads/linear/gemm/gemm.hpp"
#include "workloads/linear/jacobi/jacobi.hpp"
#include "workloads/linear/lu/lu.hpp"
#include "workloads/primes/primes.hpp"
#include "workloads/signals/fft/fft.hpp"
#include "workloads/signals/fir/fir.hpp"
#include "workloads/simulation/gas/gas.hpp"
#include "workloads/simulation/heat/heat.hpp"
#include "workloads/simulation/nbody/nbody.hpp"

namespace crosslane::workloads {

namespace base64 {
Workload base64_workload();
}

std::span<const Workload> catalogue() {
  static const std::vector<Workload> all{
      bandwidth::copy_workload(),         //
      bandwidth::scale_workload(),        //
      bandwidth::add_workload(),          //
      bandwidth::triad_workload(),        //
      bandwidth::dot_workload(),          //
      base64::base64_workload(),          //
      reduce::reduce_workload(),          //
      scan::scan_workload(),              //
      sort::sort_workload(),              //
      histogram::histogram_workload(),    //
      random_numbers::random_workload(),  //
      nbody::nbody_workload(),            //
      gas::gas_workload(),                //
      gemm::gemm_workload(),              //
      jacobi::jacobi_workload(),          //
      gauss_seidel::workload(),           //
      lu::lu_workload(),                  //
      heat::heat_workload(),              //
      primes::primes_workload(),          //
      convolve::convolve_workload(),      //
      denoise::denoise_workload(),        //
      gray::gray_workload(),              //
      edges::edges_workload(),            //
      rotate::rotate_workload(),          //
      equalize::equalize_workload(),      //
      fir::fir_workload(),                //
      fft::fft_workload(),                //
  };
  return all;
}

const Workload& find_workload(std::string_view name, std::span<const Workload> among) {
  std::string names;
  for (const Workload& workload : among) {
    if (workload.name == name) return workload;
    names += (names.empty() ? "" : ", ") + workload.name;
  }
  throw UsageError("there is no workload '" + std::string(name) + "'; there are " + names);
}

}  // namespace crosslane::workloads
