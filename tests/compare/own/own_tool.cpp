// A user's program, which knows only the public headers.

#include <crosslane/compare.hpp>
#include <crosslane/crosslane.hpp>
#include <crosslane/native.hpp>

#include <cstdlib>

#ifdef CL_TARGET_OPENCL_VERSION
#include <CL/cl.h>
#endif

namespace xl = crosslane;
using xl::compare::Buffers;
using xl::compare::Setup;

struct Item {
  float weight;
  std::int16_t count;
};
CROSSLANE_STRUCT(Item, weight, count);

struct Reading {
  std::int64_t time;
  float level;
};
CROSSLANE_STRUCT(Reading, time, level);

namespace {

const xl::Kernel weigh{"weigh", [](xl::Out<float> weights, xl::In<Item> items) {
                         weights[xl::item()] = items[xl::item()].weight;
                       }};

const xl::Kernel tally{"tally", [](xl::Out<float> scaled, xl::InOut<Item> items,
                                   xl::In<float> weights, xl::Value<float> factor) {
                         const auto i = xl::item();
                         scaled[i] = factor * weights[i];
                         items[i].count = -items[i].count;
                       }};

/// Two launches with memory between them, a struct that is changed in place, and two outputs.
void set_up_stock(Setup& setup) {
  const auto items = setup.in_place<Item>("items");
  const auto scaled = setup.output<float>("scaled");
  const auto factor = static_cast<float>(setup.number("factor"));
  const std::int64_t size = items.size() - (setup.has("skip-last") ? 1 : 0);
  if (setup.has("loose")) setup.tolerance(scaled, 0.01);
  setup.cost({.operations = 1000, .rate_of_operations = true});
  setup.step([=](const Buffers& on) {
    return [=, weights = on.device().buffer<float>(size)] {
      on.device().launch(weigh, size, weights, on[items]);
      on.device().launch(tally, size, on[scaled], on[items], weights, factor);
    };
  });
  const auto serially = [size = items.size()](float* to, Item* from, float by, int sign) {
    for (std::int64_t i = 0; i < size; ++i) {
      to[i] = by * from[i].weight;
      from[i].count *= sign;
    }
  };
  setup.reference([=] { serially(scaled.data(), items.data(), 2, -1); });
  const auto by_hand = [=](int sign) {
    return [=](const Buffers& on) {
      const xl::Native host("check", on.device());
      serially(host.pointer(on[scaled]), host.pointer(on[items]), 2, sign);
    };
  };
  setup.peer("right", by_hand(-1));
  setup.peer("forgetful", by_hand(1));
  setup.peer("idle", [](const Buffers&) {});
}

#ifdef CL_TARGET_OPENCL_VERSION
auto invert_in_opencl(const Buffers& on, xl::compare::Array<std::uint8_t> pixels) {
  const xl::Native opencl("opencl", on.device());
  auto* queue = static_cast<cl_command_queue>(opencl.queue(on.device().queue()));
  cl_context context = nullptr;
  clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, nullptr);
  const char* source = "kernel void invert(global uchar* p) { p[get_global_id(0)] ^= 255; }";
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  clBuildProgram(program, 0, nullptr, "", nullptr, nullptr);
  const std::shared_ptr<_cl_kernel> kernel(clCreateKernel(program, "invert", nullptr),
                                           clReleaseKernel);
  clReleaseProgram(program);
  const void* memory = opencl.view(on[pixels]).handle;
  clSetKernelArg(kernel.get(), 0, sizeof(cl_mem), &memory);
  return [=, size = static_cast<std::size_t>(pixels.size())] {
    clEnqueueNDRangeKernel(queue, kernel.get(), 1, nullptr, &size, nullptr, 0, nullptr, nullptr);
  };
}
#endif

void set_up_invert(Setup& setup) {
  const auto pixels = setup.in_place<std::uint8_t>("pixels");
  const std::int64_t times = setup.integer("times", 1, 1 << 30);
  const xl::Kernel invert{setup.text("kernel-name"), [](xl::InOut<std::uint8_t> samples) {
                            samples[xl::item()] = samples[xl::item()] ^ std::uint8_t{255};
                          }};
  setup.step([=, aside = setup.has("aside")](const Buffers& on) {
    const xl::Queue queue = aside ? on.device().new_queue() : on.device().queue();
    for (std::int64_t k = 0; k < times; ++k) queue.launch(invert, pixels.size(), on[pixels]);
  });
  setup.reference([=] {
    for (std::uint8_t& pixel : pixels) pixel ^= 255 * (times % 2);
  });
#ifdef CL_TARGET_OPENCL_VERSION
  setup.peer("raw", [=](const Buffers& on) { return invert_in_opencl(on, pixels); });
#endif
}

void set_up_delay(Setup& setup) {
  static const xl::Kernel delay{
      "delay",
      [](xl::InOut<Reading> readings, xl::Out<std::int64_t> times, xl::Value<std::int64_t> by) {
        const auto i = xl::item();
        const xl::Value<std::int64_t> time = readings[i].time + by;
        readings[i].time = time;
        times[i] = time;
      }};
  const auto readings = setup.in_place<Reading>("readings");
  const auto times = setup.output<std::int64_t>("times");
  const std::int64_t by = setup.integer("by", INT64_MIN, INT64_MAX);
  setup.step([=](const Buffers& on) {
    on.device().launch(delay, readings.size(), on[readings], on[times], by);
  });
  setup.reference([=] {
    for (std::int64_t i = 0; i < readings.size(); ++i) times[i] = readings[i].time += by;
  });
}

/// On zeros in place of results it would never end, and never launch its last kernel.
void set_up_settle(Setup& setup) {
  const auto flags = setup.output<int>("flags");
  setup.step([=](const Buffers& on) {
    const auto raise = [](xl::Out<int> to) { to[xl::item()] = 1; };
    do {
      on.device().launch(xl::Kernel{"raise", raise}, flags.size(), on[flags]);
    } while (on[flags].read()[0] == 0);
    on.device().launch(xl::Kernel{"afterthought", raise}, flags.size(), on[flags]);
  });
  setup.reference([=] { std::ranges::fill(flags, 1); });
}

void set_up_ink(Setup& setup) {
  // `ink` has one more cell on each side than `next`.
  static const xl::Kernel blur{"blur", [](xl::Out<float> next, xl::In<float> ink) {
                                 const auto i = xl::item();
                                 next[i] = 0.25F * ink[i] + 0.5F * ink[i + 1] + 0.25F * ink[i + 2];
                               }};
  const auto ink = setup.input<float>("ink");
  const auto next = setup.output<float>("next");
  setup.repeat(setup.integer("steps", 0, 1000), ink, next);
  setup.step(
      [=](const Buffers& on) { on.device().launch(blur, on.rows().size(), on[next], on[ink]); });
  setup.reference([=] {
    const auto at = [&](std::int64_t i) { return i >= 0 && i < ink.size() ? ink[i] : 0; };
    for (std::int64_t i = 0; i < ink.size(); ++i) next[i] = (at(i - 1) + at(i + 1)) / 4 + at(i) / 2;
  });
}

/// Padded rows of elements of 12 bytes, an array that is changed in place, and one that all share.
void set_up_shift(Setup& setup) {
  using Triple = xl::Vec<std::int32_t, 3>;
  static const xl::Kernel shift{
      "shift", [](xl::InOut<Triple, 2> sums, xl::In<Triple, 2> cells, xl::In<Triple> offset) {
        const auto x = xl::item(0);
        const auto y = xl::item(1);
        const xl::Value<Triple> above = cells(x, y);
        const xl::Value<Triple> sum = sums(x, y);
        const xl::Value<Triple> more = offset[0];
        sums(x, y) = sum + above + more;
      }};
  const auto cells = setup.input<Triple>("cells");
  const auto sums = setup.in_place<Triple>("sums");
  const auto offset = setup.copy_of("offset", std::array{Triple{100, 200, 300}});
  setup.pad_rows(4);
  setup.step([=](const Buffers& on) {
    const auto own = on.in_rows(sums, sums.width());
    on.device().launch(shift, own.extent(), own, on.in_rows(cells, cells.width()), on[offset]);
  });
  setup.reference([=] {
    for (std::int64_t i = 0; i < sums.size(); ++i) {
      const Triple above = i < 2 * sums.width() ? Triple{} : cells[i - 2 * sums.width()];
      sums[i] = {sums[i].x + above.x + 100, sums[i].y + above.y + 200, sums[i].z + above.z + 300};
    }
  });
}

void set_up_dim(Setup& setup) {
  const auto light = setup.in_place<xl::half>("light");
  const auto coarse = setup.output<xl::bfloat16>("coarse");
  const auto factor = static_cast<float>(setup.number("factor"));
  const xl::Kernel dim{"dim",
                       [](xl::Out<xl::bfloat16> out, xl::InOut<xl::half> x, xl::Value<float> by) {
                         out[xl::item()] = x[xl::item()];
                         x[xl::item()] *= by;
                       }};
  setup.step([=](const Buffers& on) {
    on.device().launch(dim, light.size(), on[coarse], on[light], factor);
  });
  setup.reference([=] {
    std::ranges::copy(light, coarse.begin());
    for (xl::half& x : light) x *= 0.5F;
  });
}

void set_up_badly(Setup& setup) {
  const std::string mistake = setup.text("mistake");
  const auto x = setup.input<float>("x");
  if (mistake != "no-output") setup.output<float>(mistake == "same-name" ? "x" : "y");
  if (mistake == "negative") setup.output<float>("z", -1);
  if (mistake == "option") static_cast<void>(setup.has("unknown"));
  if (mistake == "peer") setup.peer("unknown", [](const Buffers&) {});
  if (mistake == "repeat") setup.repeat(2, x, x);
  if (mistake == "stranger") {
    setup.step(
        [other = std::vector<float>(3)](const Buffers& on) { static_cast<void>(on[other]); });
  } else if (mistake == "part") {
    setup.step([=](const Buffers& on) { static_cast<void>(on[std::span(x).first(1)]); });
  } else if (mistake == "rows") {
    setup.step([=](const Buffers& on) { static_cast<void>(on.in_rows(x, 2)); });
  } else if (mistake != "no-step")
    setup.step([](const Buffers&) {});
  if (mistake != "no-reference") setup.reference([] {});
}

}  // namespace

int main(int argc, char** argv) {
  const xl::compare::Workload stock{
      .name = "stock",
      .setup = set_up_stock,
      .size = "70",
      .files = {"items"},
      .options = {{"factor", "F", "2"}, {"skip-last"}, {"loose"}},
      .peers = {{"right", "check"}, {"forgetful", "check"}, {"idle", "check"}, {"none", "check"}}};
  const xl::compare::Workload invert{
      .name = "invert",
      .setup = set_up_invert,
      .size = "9x7",
      .files = {"pixels"},
      .options = {{"times", "N", "1"}, {"kernel-name", "NAME", "invert"}, {"aside"}},
      .peers = {{"raw", "opencl"}}};
  const xl::compare::Workload delay{.name = "delay",
                                    .setup = set_up_delay,
                                    .size = "3",
                                    .files = {"readings"},
                                    .options = {{"by", "T", "1"}}};
  const xl::compare::Workload ink{.name = "ink",
                                  .setup = set_up_ink,
                                  .size = "200",
                                  .files = {"ink"},
                                  .options = {{"steps", "N", "1"}},
                                  .halo = 1};
  const xl::compare::Workload shift{
      .name = "shift", .setup = set_up_shift, .size = "5x90", .halo = 2};
  const xl::compare::Workload dim{.name = "dim",
                                  .setup = set_up_dim,
                                  .size = "70",
                                  .files = {"light"},
                                  .options = {{"factor", "F", "0.5"}}};
  const xl::compare::Workload settle{.name = "settle", .setup = set_up_settle, .size = "3"};
  // It has the name of a shipped workload, and nothing else in common with that.
  xl::compare::Workload careless{
      .name = "triad", .setup = set_up_badly, .size = "3", .options = {{"mistake", "M"}}};
  if (const char* option = std::getenv("EXTRA_OPTION")) careless.options.push_back({option});
  return xl::compare::main(argc, argv, {stock, invert, delay, ink, shift, dim, settle, careless});
}
