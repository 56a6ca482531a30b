// Launches from a global's destructor and from the child of a fork work, or fail with a reason.

#include <crosslane/algorithms/axpy.hpp>

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <iostream>

#include "tests/core/common.hpp"
#include "tests/support/skip.hpp"

namespace core_tests {
namespace {

enum Ending : std::uint8_t { worked, refused, wrong, absent };

/// The exit code of a child that runs `work` and ends as programs do; minus the signal of a crash.
int in_child(const std::function<int()>& work) {
  std::cout.flush();
  const pid_t child = fork();
  if (child == 0) {
    alarm(300);
    std::exit(work());  // NOLINT(concurrency-mt-unsafe): destructors at exit are under test.
  }
  int status = 0;
  waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

struct Job {
  explicit Job(const std::string& name) : device(xl::Device::open(name, {.threads = 2})) {}

  /// A kernel that has not been compiled yet is `fresh`.
  [[nodiscard]] Ending run(bool fresh) const {
    try {
      ones.write(std::vector<float>(ones.size(), 1));
      sums.write(std::vector<float>(sums.size(), 1));
      xl::axpy(device.queue(), 2, ones, sums);
      device.launch(fresh ? xl::Kernel("fresh", add_up) : known, sums.size(), sums);
      return sums.read().back() == 3 * 64 ? worked : wrong;
    } catch (const xl::Error& error) {
      std::cout << error.what() << '\n';
      return refused;
    }
  }

  static void add_up(xl::InOut<float> x) {
    const xl::Group group(64);
    x[xl::item()] = group.reduce(x[xl::item()], std::plus<>{});
  }

  xl::Device device;
  xl::Buffer<float> ones = device.buffer<float>(device.info().simulated ? 64 : 1 << 18);
  xl::Buffer<float> sums = device.buffer<float>(ones.size());
  xl::Kernel<void(xl::InOut<float>)> known{"known", add_up};
};

/// Made before `main`, so it goes after all that the library and the drivers make.
struct Farewell {
  Farewell() = default;
  Farewell(const Farewell&) = delete;
  Farewell& operator=(const Farewell&) = delete;
  ~Farewell() {
    if (!job) return;
    const Ending ending = std::max(job->run(false), job->run(true));
    job.reset();
    std::cout.flush();
    _exit(ending);
  }

  std::optional<Job> job;
} farewell;

/// `scene` runs in a process of its own for each backend, in which a job has run once.
void check_on_each_backend(const std::function<int(const std::string&)>& scene) {
  for (const std::string name : {"openmp", "check", "opencl", "vulkan", "cuda", "hip", "kokkos"}) {
    const int ending = in_child([&]() -> int {
      try {
        farewell.job.emplace(name);
      } catch (const xl::Error& error) {
        xl::testing::skip(error.what());
        return absent;
      }
      if (farewell.job->run(false) != worked) _exit(wrong);
      return scene(name);
    });
    INFO(name, " ended with ", ending);
    const bool has_driver = name != "openmp" && name != "check";
    CHECK((ending == worked || (has_driver && (ending == refused || ending == absent))));
  }
}

TEST_CASE("process life: a launch from a global's destructor") {
  check_on_each_backend([](const std::string&) { return wrong; });
}

TEST_CASE("process life: a launch in the child of a fork, and in its parent afterwards") {
  check_on_each_backend([](const std::string&) {
    const int ending = in_child([] {
      const Ending inherited = farewell.job->run(true);
      farewell.job.reset();
      return Job("auto").run(false) == worked ? inherited : wrong;
    });
    const Ending afterwards = farewell.job->run(true);
    farewell.job.reset();
    return afterwards == worked ? ending : wrong;
  });
}

TEST_CASE("process life: more threads than the limits allow are refused") {
#ifdef __SANITIZE_ADDRESS__
  xl::testing::skip("the sanitizer needs more address space than the limit");
#else
  const int ending = in_child([] {
    const rlimit limit{std::size_t{2} << 30U, std::size_t{2} << 30U};
    setrlimit(RLIMIT_AS, &limit);
    try {
      (void)xl::Device::open("openmp", {.threads = 4000});
    } catch (const xl::OutOfMemoryError&) {
      return Job("openmp").run(false) == worked ? refused : wrong;
    }
    return worked;
  });
  CHECK_EQ(ending, refused);
#endif
}

}  // namespace
}  // namespace core_tests
