#include <crosslane/ranks.hpp>

#include "core/spread/messenger.hpp"
#include "core/spread/rows.hpp"
#include "core/support/environment.hpp"
#include "core/support/shared_library.hpp"

#include <crosslane/library.hpp>
#include <crosslane/printable.hpp>

#include <fmt/core.h>

#include <charconv>
#include <climits>
#include <cstdio>
#include <numeric>
#include <optional>

namespace crosslane {
namespace {

struct Launched {
  int index = 0;
  /// 0 where the launcher does not say.
  int count = 0;
};

/// 0 if the variable holds none.
int number_in(const char* variable) {
  const std::string_view text = support::environment_value(variable);
  int value = 0;
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

/// What the environment says if Open MPI's mpirun, MPICH's or Slurm's srun started this process.
std::optional<Launched> launched_as() {
  for (const auto& [index, count] :
       {std::pair("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
        std::pair("PMI_RANK", "PMI_SIZE"), std::pair("PMIX_RANK", "SLURM_STEP_NUM_TASKS")}) {
    if (!support::environment_value(index).empty())
      return Launched{number_in(index), number_in(count)};
  }
  return std::nullopt;
}

/// The tasks that srun started with no way to find each other, as under --mpi=none; else 0.
int unconnected_tasks() {
  // What is typed into a task's terminal runs once.
  if (launched_as() || number_in("SLURM_PTY_PORT") != 0) return 0;
  return number_in("SLURM_STEP_NUM_TASKS");
}

detail::Messenger* join_ranks() {
  if (const int tasks = unconnected_tasks(); tasks > 1) {
    throw UnavailableError(fmt::format(
        "srun started {} tasks without PMI, so each would do the whole job; use srun --mpi=pmix "
        "or mpirun, or for separate jobs unset SLURM_STEP_NUM_TASKS in each",
        tasks));
  }
  const std::optional<Launched> launched = launched_as();
  if (!launched || launched->count == 1) return nullptr;
  const std::string file = module_folder() + "/ranks/mpi.so";
  const support::SharedLibrary library(
      {file},
      "several ranks need Crosslane's MPI module, which is built where Open MPI is "
      "installed (libopenmpi-dev)");
  const char* (*module_version)() = nullptr;
  library.bind(module_version, "crosslane_module_version");
  if (module_version() != version()) {
    throw UnavailableError(fmt::format("{} belongs to Crosslane {}, not {}; install again", file,
                                       module_version(), version()));
  }
  detail::Messenger* (*new_messenger)() = nullptr;
  library.bind(new_messenger, "crosslane_new_messenger");
  detail::Messenger* const messenger = new_messenger();
  if (launched->count > 1 && messenger->place().count != launched->count) {
    throw UnavailableError(
        fmt::format("{} ranks were started, but MPI finds {}; use the mpirun of the MPI that "
                    "Crosslane was built with",
                    launched->count, messenger->place().count));
  }
  return messenger;
}

std::vector<std::int64_t> counts_of_all(detail::Messenger& messenger, std::int64_t own) {
  std::vector<std::int64_t> counts(messenger.place().count);
  messenger.gather(std::as_bytes(std::span(&own, 1)), std::as_writable_bytes(std::span(counts)),
                   std::vector<int>(counts.size(), 1), sizeof own);
  return counts;
}

}  // namespace

Ranks Ranks::world() {
  static detail::Messenger* const joined = join_ranks();
  Ranks ranks;
  ranks.messenger_ = joined;
  return ranks;
}

int Ranks::launched_index() { return launched_as().value_or(Launched{}).index; }

int Ranks::index() const { return messenger_ ? messenger_->place().index : 0; }
int Ranks::count() const { return messenger_ ? messenger_->place().count : 1; }
int Ranks::index_on_node() const { return messenger_ ? messenger_->place().index_on_node : 0; }
int Ranks::count_on_node() const { return messenger_ ? messenger_->place().count_on_node : 1; }

Rows Ranks::rows_of(std::int64_t rows) const {
  if (rows < 0) throw UsageError(fmt::format("a job cannot have {} rows", rows));
  return spread::even_part(rows, index(), count());
}

void Ranks::sum(std::span<double> values) const {
  if (messenger_) messenger_->sum(values);
}

void Ranks::abort(std::string_view message, int exit_code) const {
  std::fflush(nullptr);
  const std::string shown = printable(message);
  if (messenger_) messenger_->abort(shown, exit_code);
  fmt::print(stderr, "{}\n", shown);
  std::_Exit(exit_code);
}

void Ranks::gather_raw(std::span<const std::byte> own, std::size_t element_bytes,
                       const std::function<std::span<std::byte>(std::size_t)>& make_room) const {
  const std::size_t own_count = own.size() / element_bytes;
  if (!messenger_) {
    std::ranges::copy(own, make_room(own_count).begin());
    return;
  }
  const std::vector<std::int64_t> counts = counts_of_all(*messenger_, own_count);
  const std::int64_t total = std::reduce(counts.begin(), counts.end());
  if (total > INT_MAX) {
    throw UsageError(fmt::format("ranks gather at most {} elements, not {}", INT_MAX, total));
  }
  messenger_->gather(own, make_room(total), std::vector<int>(counts.begin(), counts.end()),
                     element_bytes);
}

void Ranks::collect_raw(std::span<const std::byte> own, std::size_t element_bytes,
                        const std::function<void(std::span<const std::byte>)>& take) const {
  if (!messenger_) return take(own);
  const std::vector<std::int64_t> sizes = counts_of_all(*messenger_, std::ssize(own));
  const std::size_t most = ((std::size_t{4} << 20U) / element_bytes + 1) * element_bytes;
  const auto for_each_piece = [&](std::size_t size, const auto& visit) {
    for (std::size_t at = 0; at < size; at += most) visit(at, std::min(most, size - at));
  };
  if (index() != 0) {
    return for_each_piece(own.size(), [&](std::size_t at, std::size_t size) {
      const detail::Messenger::Message piece{0, {const_cast<std::byte*>(&own[at]), size}};
      messenger_->start({}, {&piece, 1});
      messenger_->wait();
    });
  }
  take(own);
  std::vector<std::byte> bytes;
  for (int rank = 1; rank < count(); ++rank) {
    for_each_piece(sizes[rank], [&](std::size_t /*at*/, std::size_t size) {
      bytes.resize(size);
      const detail::Messenger::Message piece{rank, bytes};
      messenger_->start({&piece, 1}, {});
      messenger_->wait();
      take(bytes);
    });
  }
}

}  // namespace crosslane
