#pragma once

#include "core/support/environment.hpp"

#include <charconv>
#include <optional>
#include <utility>

namespace crosslane::spread {

struct Launched {
  int index = 0;
  /// 0 where the launcher does not say.
  int count = 0;
};

/// 0 if the variable holds none.
inline int number_in(const char* variable) {
  const std::string_view text = support::environment_value(variable);
  int value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

/// What the environment says if Open MPI's mpirun, MPICH's or Slurm's srun started this process.
inline std::optional<Launched> launched_as() {
  for (const auto& [index, count] :
       {std::pair("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
        std::pair("PMI_RANK", "PMI_SIZE"), std::pair("PMIX_RANK", "SLURM_STEP_NUM_TASKS")}) {
    if (!support::environment_value(index).empty())
      return Launched{number_in(index), number_in(count)};
  }
  return std::nullopt;
}

/// The tasks that srun started with no way to find each other, as under --mpi=none; else 0.
inline int unconnected_tasks() {
  // What is typed into a task's terminal runs once.
  if (launched_as() || number_in("SLURM_PTY_PORT") != 0) return 0;
  return number_in("SLURM_STEP_NUM_TASKS");
}

}  // namespace crosslane::spread
