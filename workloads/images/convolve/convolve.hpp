#pragma once

#include "workloads/framework/problem.hpp"
#include "workloads/images/convolve/mask.hpp"

namespace crosslane::workloads::convolve {

Workload convolve_workload();

/// A workload that lays a mask on an image, given the options from which `mask_of` makes the mask.
Workload filter_workload(std::string name, std::string summary, std::vector<Option> options,
                         Mask (*mask_of)(const Request&, io::Warnings&));

}  // namespace crosslane::workloads::convolve
