#include "workloads/framework/host_array.hpp"

#include <sys/mman.h>
#include <crosslane/error.hpp>
#include <crosslane/host_memory.hpp>

#include <cstring>

#include <crosslane/compare/parallel.hpp>

namespace crosslane::workloads {

void require_host_memory(const Ranks& ranks, double bytes) {
  if (const std::string shortage = memory_shortage(bytes); !shortage.empty()) {
    throw OutOfMemoryError("the job " + shortage);
  }
  const double needed = bytes * ranks.count_on_node();
  if (const std::string shortage = memory_shortage(needed, {.of_process = false});
      !shortage.empty()) {
    throw OutOfMemoryError("with all ranks of this machine, the job " + shortage);
  }
  // No rank allocates before all have looked.
  static_cast<void>(ranks.gather(std::array{needed}));
}

std::shared_ptr<void> allocate_pages(std::size_t count, std::size_t element_bytes) {
  const double wanted = static_cast<double>(count) * static_cast<double>(element_bytes);
  if (const std::string shortage = memory_shortage(wanted); !shortage.empty()) {
    throw OutOfMemoryError("the job's next array " + shortage);
  }
  // An empty array has an address of its own too, by which it is known.
  const std::size_t bytes = std::max<std::size_t>(count * element_bytes, 1);
  void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw OutOfMemoryError(describe_exhausted_memory());
  std::shared_ptr<void> memory(pages, [bytes](void* start) { munmap(start, bytes); });
  madvise(pages, bytes, MADV_HUGEPAGE);
  // Touching the pages makes them count against the next request, and keeps faults out of timings.
  compare::for_each_piece(bytes, std::size_t{8} << 20, [&](std::size_t begin, std::size_t end) {
    std::memset(static_cast<char*>(pages) + begin, 0, end - begin);
  });
  return memory;
}

}  // namespace crosslane::workloads
