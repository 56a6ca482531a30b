#include <unistd.h>
#include <crosslane/crosslane.hpp>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "compare/settings.hpp"
#include "compare/tool.hpp"
#include "workloads/io/arrays/array.hpp"

namespace crosslane::workloads {
namespace {

using Ones = std::array<float, 64>;

void write_one(Out<float> out, Fixed<bool> drifts) {
  const bool is_off = *drifts && traits().subgroup_width == 8;
  out[item()] = is_off ? std::nextafter(1.0F, 2.0F) : 1.0F;
}

/// The default way dawdles, way 1 is quick, and the others are bad.
void write_one_way(Out<float> out) {
  const Group group(1);
  const int way = tunable("way", 0, {1, 2, 3, 4, 5});
  if (way == 2) std::raise(SIGSEGV);
  if (way == 3) pause();
  constraint(way != 5, "there are five ways");
  for (const auto turn : range(Value<int>(way == 0 ? 100 : 0))) out[item()] = cast<float>(turn);
  if (way != 4) out[item()] = 1;
}

class FaultyRun final : public Run {
 public:
  FaultyRun(const Device& target, std::string fault, const std::vector<std::string>& names,
            Ones& ones)
      : Run(target), fault_(std::move(fault)), ones_(output(ones)) {
    for (const std::string& name : names) {
      const auto number = static_cast<float>(named_.size());
      named_.emplace_back(name, [number](Out<float> out) { out[item()] = number; });
    }
  }

  void step() override {
    ++steps_;
    if (fault_ == "by-tunable") return device().launch(tunable_kernel_, ones_.size(), ones_);
    if (fault_ == "crash") std::raise(SIGSEGV);
    if (fault_ == "killed") std::raise(SIGKILL);
    if (fault_ == "no-memory") throw OutOfMemoryError("the device's memory ran out");
    if (fault_ == "throw") throw DeviceError("the device fell over");
    if (fault_ == "hang" && steps_ > 1) pause();
    if (fault_ == "wait") {
      std::fputs("waiting\n", stderr);
      pause();
    }
    if (fault_ == "chatter") std::puts("a driver's chatter");
    if (fault_ == "overrun") device().launch(kernel_, ones_.size() + 1, ones_, false);
    device().launch(kernel_, ones_.size() - (fault_ == "skip-last" ? 1 : 0), ones_,
                    fault_ == "drift");
    if (fault_ == "exit") std::exit(0);
    for (const auto& named : named_) device().launch(named, ones_.size(), ones_);
  }

  Result result(io::Warnings& /*warnings*/) override {
    if (fault_ != "no-answer") return {};
    return {.failure = "there is no answer", .has_output = false};
  }

 private:
  std::string fault_;
  Buffer<float> ones_;
  std::vector<Kernel<void(Out<float>)>> named_;
  Kernel<decltype(write_one)> kernel_{"write_one", write_one};
  Kernel<decltype(write_one_way)> tunable_kernel_{"one_way", write_one_way};
  int steps_ = 0;
};

class FaultyProblem final : public Problem {
 public:
  // The output starts out right, so only poison can show a skipped element.
  explicit FaultyProblem(const Request& request)
      : fault_(request.options.text("fault")), size_(request.size) {
    if (request.options.has("kernels")) names_ = tool::split_list(request.options.text("kernels"));
    ones_.fill(1);
  }

  [[nodiscard]] Facts facts() const override {
    return {size_, "f32", Cost::by_bandwidth(sizeof(ones_), 0)};
  }
  [[nodiscard]] std::uint64_t input_hash() const override {
    return fault_ == "unstable-input" ? getpid() : 1;
  }
  std::unique_ptr<Run> start(const Device& device) override {
    return std::make_unique<FaultyRun>(device, fault_, names_, ones_);
  }
  std::span<std::byte> step_output() override { return std::as_writable_bytes(std::span(ones_)); }

  void serial_step(Progress& progress) override {
    for (std::int64_t done = 1; fault_ == "slow-serial"; ++done)
      progress.report(static_cast<double>(done), 1e15);
    ones_.fill(1);
  }

  Verdict check(Rounding /*rounding*/) override {
    Verdict verdict{.bound = 1e-6};
    for (const float value : ones_) verdict.include(std::abs(value - 1));
    return verdict;
  }

  void write(const std::string& path, io::Warnings& /*warnings*/) const override {
    io::write_array<float>(path, ones_, {ones_.size()});
  }

 private:
  std::string fault_;
  std::vector<std::string> names_;
  /// Only a label.
  std::string size_;
  Ones ones_{};
};

void fail_to_load(const std::string& fault) {
  if (fault == "crash") std::raise(SIGSEGV);
  if (fault == "hang") pause();
  if (fault == "no-memory") throw std::bad_alloc();
}

}  // namespace
}  // namespace crosslane::workloads

int main(int argc, char** argv) {
  namespace workloads = crosslane::workloads;
  const workloads::Workload faulty{
      .name = "faulty",
      .default_size = "64",
      .options = {{"fault", "F", "none", "What goes wrong"},
                  {"kernels", "NAME,...", "", "Further kernels to launch"},
                  {"loading-on-16", "F", "none",
                   "What goes wrong while the input loads for check:16"}},
      .check_output = crosslane::io::check_array_output,
      .load = [&](const workloads::Request& request, crosslane::io::Warnings&) {
        // A worker's device is among its arguments.
        if (std::count(argv, argv + argc, std::string_view("check:16")) > 0) {
          workloads::fail_to_load(request.options.text("loading-on-16"));
        }
        return std::make_unique<workloads::FaultyProblem>(request);
      }};
  return crosslane::tool::run_tool({argv + 1, argv + argc}, {&faulty, 1});
}
