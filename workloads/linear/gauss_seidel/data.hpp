#pragma once

#include "workloads/linear/systems/data.hpp"

namespace crosslane::workloads::gauss_seidel {

/// One sweep as peers see it: each row meets the new components of the rows before it.
template <class T>
struct Data {
  linear_systems::Data<T> step;
  /// False where the rows take their turns by colour.
  bool in_order = true;
};

}  // namespace crosslane::workloads::gauss_seidel
