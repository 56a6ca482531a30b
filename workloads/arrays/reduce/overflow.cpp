#include "workloads/arrays/reduce/overflow.hpp"

#include <fmt/format.h>
#include <crosslane/error.hpp>

#include "workloads/io/output_file.hpp"

namespace crosslane::workloads::reduce {

void require_fit(const Elements<Word>& elements, Whole sum, std::size_t terms,
                 const std::string& source) {
  if (elements.widest().holds(sum)) return;
  throw UsageError(fmt::format(
      "{}: the sum of {} numbers is {}, which overflows {}; --precision f64 gives it rounded",
      source, terms, sum, elements.widest().name()));
}

void write_sums(const Elements<Word>& elements, const std::string& path, std::span<const Word> sums,
                io::Warnings& warnings) {
  const bool fit =
      std::ranges::all_of(sums, [&](Word sum) { return elements.holds(elements.value_of(sum)); });
  (fit ? elements : elements.widest()).write(path, sums, {sums.size()});
  if (fit || io::extension_of(path) != ".npy") return;
  warnings.push_back(fmt::format("{}: a sum would overflow {}, so the file holds {}", path,
                                 elements.name(), elements.widest().name()));
}

}  // namespace crosslane::workloads::reduce
