#include <algorithm>
#include <cmath>

#include "compare/cli/command_line.hpp"
#include "compare/report/html/page.hpp"
#include "compare/report/json/json.hpp"
#include "compare/report/text/difference_table.hpp"
#include "compare/results/difference.hpp"
#include "compare/results/split_list.hpp"
#include "core/compiler/ir/text/text.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/workloads/problems.hpp"
#include "workloads/catalogue.hpp"
#include "workloads/images/convolve/mask.hpp"
#include "workloads/io/input.hpp"
#include "workloads/signals/fir/reference.hpp"

namespace crosslane::fuzz {
namespace {

/// A value for an option that takes numbers or a file. No file of the fuzzer's choice is opened.
std::string numbers_or_file(const std::string& bytes) {
  const bool is_list = bytes.find_first_of("0123456789") == 0 && bytes.find('/') == bytes.npos;
  if (is_list) return bytes;
  // A sparse matrix of a few bytes may rightly fill the memory when it is expanded.
  std::string path = file_with(bytes);
  if (io::load_input(path).format != io::Format::text) throw UsageError("another format");
  return path;
}

workloads::Request request_with(const workloads::Workload& workload,
                                const workloads::Options::Values& options) {
  workloads::Request request;
  request.options = {workload.options, options};
  return request;
}

void mask(const std::string& bytes) {
  namespace convolve = workloads::convolve;
  io::Warnings warnings;
  const convolve::Mask read = convolve::read_mask(numbers_or_file(bytes), {}, warnings);
  for (const convolve::Mask& mask : {read, convolve::normalized(read)}) {
    expect(std::ssize(mask.weights) == std::int64_t{mask.width} * mask.height && mask.divisor > 0);
    expect(std::isfinite(mask.float_error(255)));
  }
}

void taps(const std::string& bytes) {
  const auto& fir = workloads::find_workload("fir", workloads::catalogue());
  workloads::Request request = request_with(fir, {{"taps", numbers_or_file(bytes)}});
  request.size = "9";
  request.precision = workloads::Precision::f64;
  io::Warnings warnings;
  const auto problem = load(fir, request, warnings);
  const auto taps = std::any_cast<workloads::fir::Data<double>>(problem->plain_data()).taps;
  expect(!taps.empty() && taps.size() <= 9);
  expect(std::ranges::all_of(taps, [](double tap) { return std::isfinite(tap); }));
}

void base64(const std::string& bytes) {
  const auto& workload = workloads::find_workload("base64", workloads::catalogue());
  workloads::Request request = request_with(workload, {{"decode", ""}});
  request.files = {file_with(bytes)};
  io::Warnings warnings;
  const auto problem = load(workload, request, warnings);
  compare::Progress unwatched;
  problem->serial_step(unwatched);
  expect(step_output(*problem).size() <= bytes.size() + 2);
}

/// A line is a word of the command.
void command_line(const std::string& bytes) {
  const tool::Settings settings =
      tool::parse_command_line(tool::split_list(bytes, '\n'), workloads::catalogue());
  for (const workloads::Workload* workload : settings.workloads) {
    const workloads::Request request = settings.request_for(*workload, {});
    accepts([&] { expect(workloads::parse_count(request.size) >= 0); });
    accepts([&] { expect(std::ranges::min(workloads::parse_sizes(request.size)) >= 0); });
    for (const auto& given : settings.workload_options) {
      const auto& name = given.first;
      if (!request.options.has(name)) continue;
      accepts([&] { expect(std::isfinite(request.options.number(name))); });
      accepts([&] { expect(request.options.integer(name, 1, 1 << 20) >= 1); });
    }
  }
}

/// A value of --size, --sweep or --vary, without the cost of a whole command line.
void sizes(const std::string& bytes) {
  const std::array is_read{
      accepts([&] { expect(workloads::parse_count(bytes) >= 0); }),
      accepts([&] { expect(std::ranges::min(workloads::parse_sizes(bytes)) >= 0); }),
      accepts([&] { expect(!tool::points_of({tool::parse_sweep(bytes)}).empty()); }),
      accepts([&] { expect(!tool::points_of({tool::parse_vary(bytes)}).empty()); })};
  if (std::ranges::count(is_read, true) == 0) throw UsageError("no size");
}

void comparison(const std::string& bytes) {
  const tool::SavedComparison saved = tool::parse_comparison(bytes, "saved.json");
  const tool::Difference difference = tool::difference_of(saved, saved, 0.03);
  expect(!tool::difference_table(difference).empty() && !tool::difference_json(difference).empty());
  std::vector runs{saved};
  if (bytes.size() % 2 == 0) runs.push_back(saved);
  expect(tool::page_of(runs).find("<script") == std::string::npos);
}

/// What is read prints as a text that is read alike.
void ir_text(const std::string& bytes) {
  const std::string text = ir::print(ir::parse(bytes, "given"));
  expect(accepts([&] { expect(ir::print(ir::parse(text, "printed")) == text); }));
}

}  // namespace

std::vector<Target> tool_targets() {
  return {{"mask", mask},     {"taps", taps},
          {"base64", base64}, {"command-line", command_line},
          {"sizes", sizes},   {"comparison", comparison},
          {"ir", ir_text}};
}

}  // namespace crosslane::fuzz
