// The random kernels' round trip is in tests/conformance, and malformed texts are in parse.ir.

#include "core/compiler/ir/text/text.hpp"

#include "core/compiler/ir/builder.hpp"
#include "core/compiler/ir/evaluate.hpp"

#include <crosslane/crosslane.hpp>

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <random>
#include <sstream>

#include "tests/support/errors.hpp"
#include "tests/support/same_ir.hpp"

namespace crosslane::ir {
namespace {

using testing::check_mentions;
using testing::usage_error;

std::string text_with_everything() {
  std::ostringstream text;
  text << std::ifstream(CROSSLANE_IR_CASES "/../../fuzz/seeds/ir/everything.ir").rdbuf();
  return text.str();
}

TEST_CASE("text: all that the IR holds prints as it was read") {
  const Function function = parse(text_with_everything(), "everything.ir");
  CHECK(print(function) == text_with_everything());
  CHECK(function.name == "every\"thing");
  CHECK(function.memories[0].axes == std::vector<Axis>{{{.slot = 10}}, {{3}, {.slot = 11}}});
  CHECK(explain(function.body[0].where, "why") == "helper.cuh:3: why (called from a b/old.cu:9)");
  CHECK(function.body[1].where == Location("a b/old.cu", 10));
  CHECK(function.body[2].alternatives == std::vector<std::uint32_t>{2, 3});
  CHECK(function.body[4].regions[0][0].regions[0][1].regions[0][0].target == 1);
  CHECK(print(function, Locations::hidden).find('@') == std::string::npos);
}

TEST_CASE("text: a file from Windows reads like any other, and its errors have the same lines") {
  std::string windows = "\xef\xbb\xbf";
  for (const char c : text_with_everything()) windows += c == '\n' ? " \r\n" : std::string(1, c);
  CHECK(print(parse(windows, "windows.ir")) == text_with_everything());
  check_mentions(usage_error([] { parse("kernel k\r\n\r\nbreak\r\n", "k.ir"); }), "k.ir:3: ");
  check_mentions(usage_error([] { parse("", "k.ir"); }), "k.ir:1: expected 'kernel'");
  check_mentions(usage_error([] { parse("\xff\xfek", "k.ir"); }), "the text is ASCII");
}

TEST_CASE("text: constants and tables of any bits, and names of any bytes, come back") {
  std::mt19937_64 dice(1);
  std::string bytes(256, '\0');
  for (std::size_t k = 0; k < bytes.size(); ++k) bytes[k] = static_cast<char>(k);
  for (const TypeRow& row : type_table.rows) {
    INFO(std::string(row.name));
    Builder builder({.name = bytes, .where = {bytes, 1, 2, {"", 3}}}, Builder::Mode::literal);
    std::string contents;
    for (int k = 0; k < 2000; ++k) {
      // Runs of zeros and of ones make -0, denormals, infinities and NaNs.
      const Bits run = ~Bits{0} >> (dice() % 64) << (dice() % bits_of(row.key));
      const Bits bits =
          normalize(row.key, std::array{dice(), run, ~run, dice() | run, dice() & ~run}[k % 5]);
      builder.declare(builder.leaf(Origin::constant, row.key, bits));
      contents.append(reinterpret_cast<const char*>(&bits), row.bytes);
    }
    const std::uint32_t table = builder.add_memory({.space = Space::constant,
                                                    .access = Access::read,
                                                    .bytes = std::ssize(contents),
                                                    .contents = contents});
    if (row.key != Type::boolean) builder.load(table, builder.integer(Type::i64, 0), row.key);
    CHECK(testing::survives_as_text(std::move(builder).finish()));
  }
}

/// What `action` writes to the standard error.
std::string errors_of(const std::function<void()>& action) {
  std::FILE* const file = std::tmpfile();
  const int saved = dup(STDERR_FILENO);
  dup2(fileno(file), STDERR_FILENO);
  CHECK_NOTHROW(action());
  dup2(saved, STDERR_FILENO);
  close(saved);
  std::string text(static_cast<std::size_t>(lseek(fileno(file), 0, SEEK_END)), '\0');
  REQUIRE(std::fseek(file, 0, SEEK_SET) == 0);
  text.resize(std::fread(text.data(), 1, text.size(), file));
  std::fclose(file);
  return text;
}

void launch_halving(const Device& device) {
  const Kernel halve{"halve", [](InOut<float> data) { data[item(0)] *= 0.5F; }};
  device.launch(halve, 4, device.buffer<float>(4));
  if (device.info().backend != "ir") return;
  const CompiledKernel kernel = device.compiled_kernels().at(0);
  CHECK(kernel.source_extension == ".ir");
  CHECK(parse(kernel.source, "halve.ir").name == "halve");
  check_mentions(kernel.source, "= multiply v");
  check_mentions(kernel.source, "text_test.cpp");
}

TEST_CASE("text: the target ir gives a kernel's text") {
  launch_halving(Device::for_target("ir"));
  check_mentions(usage_error([] { Device::for_target("ir", "sm_90"); }), "takes no architecture");
}

TEST_CASE("text: CROSSLANE_DUMP_IR shows each pass, whether or not the binary is cached") {
  const auto dump_of = [](const char* setting, const Device& device) {
    setenv("CROSSLANE_DUMP_IR", setting, 1);
    std::string dump = errors_of([&] { launch_halving(device); });
    unsetenv("CROSSLANE_DUMP_IR");
    return dump;
  };
  const std::string dump = dump_of("1", Device::for_target("glsl", {}, {.math = Math::exact}));
  for (const char* part : {"# before lower_exits\nkernel \"halve\"", "# after make_exact\nkernel",
                           "# after group_items\nkernel", "# after legalize_arrays"})
    check_mentions(dump, part);
  CHECK(dump.find("fuse_products") == std::string::npos);
  CHECK(dump_of("0", Device::for_target("glsl")).empty());
  for (int launch = 0; launch < 2; ++launch)
    check_mentions(dump_of("1", Device::open("openmp")), "# after narrow_indices");
}

}  // namespace
}  // namespace crosslane::ir
