// `print` and `check`.

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "tests/conformance/common.hpp"
#include "tests/support/errors.hpp"

namespace conformance {
namespace {

/// Sends standard output to a temporary file while it lives.
class CapturedOutput {
 public:
  CapturedOutput() {
    if (file_ == nullptr) throw std::runtime_error("cannot create a temporary file");
    redirect(fileno(file_));
  }
  CapturedOutput(const CapturedOutput&) = delete;
  CapturedOutput& operator=(const CapturedOutput&) = delete;
  ~CapturedOutput() {
    redirect(original_);
    close(original_);
    std::fclose(file_);
  }

  /// Sorted, since items print in no order.
  std::vector<std::string> lines() {
    std::fflush(stdout);
    std::fseek(file_, 0, SEEK_SET);
    std::vector<std::string> result;
    for (std::array<char, 256> line{}; std::fgets(line.data(), line.size(), file_) != nullptr;) {
      result.emplace_back(line.data());
    }
    std::sort(result.begin(), result.end());
    return result;
  }

 private:
  static void redirect(int descriptor) {
    std::fflush(stdout);
    dup2(descriptor, STDOUT_FILENO);
  }

  std::FILE* file_ = std::tmpfile();
  int original_ = dup(STDOUT_FILENO);
};

TEST_CASE("debug: print writes a line for each item that gets there") {
  const xl::Kernel kernel("speak", [](xl::Value<float> x, xl::Value<std::uint64_t> big) {
    const auto i = xl::item();
    xl::if_(i % 16 == 1, [&] { xl::print("item {}: {} {}", i, xl::cast<std::int8_t>(-i), i > 1); });
    xl::if_(i == 0, [&] {
      xl::print("numbers {} {}", x, big);
      xl::print("text 100%d %s \"é\" \\n */ {{}}");
    });
  });
  const std::vector<std::string> expected{"item 17: -17 true\n", "item 1: -1 false\n",
                                          "numbers -0.375 18446744073709551615\n",
                                          "text 100%d %s \"é\" \\n */ {}\n"};
  for_each_device([&](const xl::Device& device) {
    std::vector<std::string> lines;
    {
      CapturedOutput output;
      device.launch(kernel, 33, -0.375F, UINT64_MAX);
      lines = output.lines();
    }
    CHECK_EQ(lines.size(), expected.size());
    for (std::size_t k = 0; k < std::min(lines.size(), expected.size()); ++k)
      CHECK_EQ(lines[k], expected[k]);
  });
}

TEST_CASE("debug: a failed check names its line and values, and the device goes on") {
  xl::Location line;
  const xl::Kernel kernel("bounded", [&](xl::InOut<int> x, xl::Value<int> forbidden) {
    const auto i = xl::item();
    line = xl::Location::current(), xl::check(x[i] != forbidden, "x[{}] is {}", i, x[i]);
    x[i] += 1;
  });
  for_each_device([&](const xl::Device& device) {
    const auto x = device.buffer(counting<int>(70, 100));
    const std::string error = xl::testing::usage_error([&] { device.launch(kernel, 70, x, 141); });
    xl::testing::check_mentions(error, "x[41] is 141");
    xl::testing::check_mentions(error, "kernel \"bounded\" on " + device.info().id);
    xl::testing::check_mentions(error, xl::testing::file_and_line(line));

    // The value is in the buffer, but at no item of this launch.
    device.launch(kernel, 69, x, 170);
    CHECK_SAME(x.read(), tabulate<int>(70, [](auto i) { return i + (i < 69 ? 102 : 101); }));
  });
}

}  // namespace
}  // namespace conformance
