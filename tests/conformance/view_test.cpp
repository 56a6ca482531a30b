// Offset, pitched, strided and huge views. The whole allocation is compared, so that the elements
// around a view guard it.

#include "tests/conformance/common.hpp"

namespace conformance {
namespace {

template <class T>
void check_offset_views(const xl::Device& device) {
  const xl::Kernel kernel("offset", [](xl::InOut<T> y, xl::In<T> x) {
    const auto i = xl::item();
    y[i] += x[i] + x[i + 1];
  });
  constexpr int total = 1200;
  const auto x = tabulate<T>(total, [](auto i) { return i % 61; });
  const auto x_buffer = device.buffer(x);
  for (const int count : {1, 3, 16, 63, 1029}) {
    for (const auto& [to, from] : {std::pair{0, 0}, {64, 16}, {1, 0}, {3, 5}}) {
      INFO("bytes: ", sizeof(T), ", count: ", count, ", offsets: ", to + 0, " and ", from + 0);
      auto y = tabulate<T>(total, [](auto i) { return i % 7; });
      const auto y_buffer = device.buffer(y);
      device.launch(kernel, count, y_buffer.slice(to, count), x_buffer.slice(from, count + 1));
      for (int i = 0; i < count; ++i) y[to + i] += x[from + i] + x[from + i + 1];
      CHECK_SAME(y_buffer.read(), y);
    }
  }
}

TEST_CASE("views: any offset and length touches its own elements alone") {
  for_each_device([](const xl::Device& device) {
    check_offset_views<std::uint8_t>(device);
    check_offset_views<float>(device);
  });
}

template <class T>
void check_fills(const xl::Device& device, T background, T value) {
  INFO("bytes: ", sizeof(T));
  const auto all = device.buffer<T>(2000);
  const auto check = [&](const auto& view, int first, int pitch, int plane_pitch) {
    all.fill(background);
    device.queue().fill(view, value);
    std::vector<T> expected(all.size(), background);
    for (std::int64_t row = 0; row < view.height() * view.depth(); ++row) {
      const auto start = first + row % view.height() * pitch + row / view.height() * plane_pitch;
      std::fill_n(expected.begin() + start, view.width(), value);
    }
    CHECK_SAME(all.read(), expected);
  };
  check(all.slice(3, 1029), 3, 0, 0);
  check(all.slice(5, 0), 5, 0, 0);
  check(all.as_2d(37, 11), 0, 37, 0);
  check(all.as_2d(37, 11, 40).block(1, 2, {35, 8}), 81, 40, 0);
  check(all.as_3d({5, 4, 3}, 5, 21), 0, 5, 21);
}

TEST_CASE("views: fill sets a view's elements, and leaves the gaps between its rows") {
  for_each_device([](const xl::Device& device) {
    check_fills<std::int8_t>(device, 1, -2);
    check_fills<double>(device, 0, -0.1);
    check_fills<xl::Vec<float, 3>>(device, {}, {1, 2, 3});
  });
}

TEST_CASE("views: fill keeps a NaN's bits under exact math, and refuses what it may not write") {
  const auto device = xl::Device::open("check", {.math = xl::Math::exact});
  const auto x = device.buffer<float>(1);
  x.fill(std::bit_cast<float>(0xffc0'1234U));
  CHECK_EQ(std::bit_cast<std::uint32_t>(x.read()[0]), 0xffc0'1234U);
  CHECK_THROWS_WITH_AS(xl::Device::open("check").queue().fill(x, 0),
                       doctest::Contains("belongs to another device"), xl::UsageError);
  CHECK_NOTHROW(xl::Buffer<int>().fill(1));
}

TEST_CASE("views: load_or and store_if hold each index against its own axis") {
  const xl::Kernel kernel(
      "guarded", [](xl::Out<int, 3> seen, xl::Out<int, 2> flat_copy, xl::Out<int, 3> copy,
                    xl::In<int, 2> flat, xl::In<int, 3> box) {
        const auto x = xl::item(0) - 1, y = xl::item(1) - 1, z = xl::item(2) - 1;
        seen(x + 1, y + 1, z + 1) = 1000 * flat.load_or(x, y, -1) + box.load_or(x, y, z, -2);
        copy.store_if(x, y, z, box.load_or(x, y, z, 7));
        xl::if_(z == 0, [&] { flat_copy.store_if(x, y, flat.load_or(x, y, 7)); });
      });
  constexpr int width = 19, height = 3, depth = 2, pitch = 21, plane = 4 * pitch;
  const auto expected = tabulate<int>((width + 2) * (height + 2) * (depth + 2), [](auto i) {
    const auto x = i % (width + 2) - 1, y = i / (width + 2) % (height + 2) - 1;
    const auto z = i / (width + 2) / (height + 2) - 1;
    if (x < 0 || x >= width || y < 0 || y >= height) return std::int64_t{-1002};
    return 1000 * (x + y * pitch) + (z < 0 || z >= depth ? -2 : x + y * pitch + z * plane);
  });
  const auto copied = [](int planes) {
    return tabulate<int>(depth * plane, [=](auto i) {
      return i % pitch < width && i % plane < height * pitch && i < planes * plane ? i : -5;
    });
  };
  for_each_device([&](const xl::Device& device) {
    const auto in = device.buffer(counting<int>(depth * plane));
    const auto seen = device.buffer<int>(std::ssize(expected));
    const auto flat_copy = device.buffer(copied(0)), copy = device.buffer(copied(0));
    const xl::Extent box{width, height, depth}, around{width + 2, height + 2, depth + 2};
    device.launch(kernel, around, seen.as_3d(around), flat_copy.as_2d(width, height, pitch),
                  copy.as_3d(box, pitch, plane), in.as_2d(width, height, pitch),
                  in.as_3d(box, pitch, plane));
    CHECK_SAME(seen.read(), expected);
    CHECK_SAME(flat_copy.read(), copied(1));
    CHECK_SAME(copy.read(), copied(depth));
  });
}

TEST_CASE("views: strided, reversed, gathered and conditional accesses") {
  constexpr int count = 131;
  const xl::Kernel kernel("patterns", [](xl::InOut<std::int16_t, 2> out, xl::In<std::int16_t> in,
                                         xl::Value<int> stride) {
    const auto i = xl::item();
    const auto last = xl::extent() - 1;
    out(i, 0) = in[last - i];
    out(last - i, 1) = in[3 * i + 2];
    out(2 * i + 1, 2) = in[2 * i] - in[2 * i + 1];
    out(i * stride, 3) = in[i * i % in.size()];
    out(i, 4) = in[i / 2] + in[7];
    xl::if_(i % 3 == 1, [&] { out(i, 5) = in[i]; });
    // Consecutive items have consecutive indices, but for the one at which
    // the byte wraps.
    out(i, 6) = in[xl::cast<std::uint8_t>(i) + 250];
    out(i, 7) = in[(i * 0x1'0000'0000 + 5) >> 32];
  });
  constexpr int width = 3 * count;
  const auto in = tabulate<std::int16_t>(width, [](auto i) { return i * i % 1009; });
  std::vector<std::int16_t> expected(8 * width, -1);
  for (int i = 0; i < count; ++i) {
    expected[i] = in[count - 1 - i];
    expected[width + count - 1 - i] = in[3 * i + 2];
    expected[2 * width + 2 * i + 1] = in[2 * i] - in[2 * i + 1];
    expected[3 * width + 3 * i] = in[i * i % width];
    expected[4 * width + i] = in[i / 2] + in[7];
    if (i % 3 == 1) expected[5 * width + i] = in[i];
    expected[6 * width + i] = in[(i + 250) % 256];
    expected[7 * width + i] = in[i];
  }
  for_each_device([&](const xl::Device& device) {
    const auto out = device.buffer(std::vector<std::int16_t>(8 * width, -1));
    device.launch(kernel, count, out.as_2d(width, 8), device.buffer(in), 3);
    CHECK_SAME(out.read(), expected);
  });
}

TEST_CASE("views: an element keeps the value that it had when it was read") {
  const xl::Kernel kernel("swap", [](xl::InOut<int> x, xl::Value<int> zero) {
    const auto i = 2 * xl::item();
    const auto first = x[i];
    x[i] = x[i + 1];
    x[i + 1] = first;
    // The same element by another name, which only the run can tell.
    x[i + zero] += 100;
    x[i + 1] += x[i];
  });
  for_each_device([&](const xl::Device& device) {
    const auto x = device.buffer(counting<int>(70));
    device.launch(kernel, 35, x, 0);
    CHECK_SAME(x.read(),
               tabulate<int>(70, [](auto i) { return i % 2 == 0 ? i + 101 : 2 * i + 99; }));
  });
}

/// A box at `origin` in an allocation with the given pitches.
struct Box {
  xl::Extent origin, size;
  int row_pitch, plane_pitch;

  [[nodiscard]] xl::View<int, 3> of(const xl::Buffer<int>& buffer) const {
    const xl::Extent whole{origin.x + size.x, origin.y + size.y, origin.z + size.z};
    return buffer.as_3d(whole, row_pitch, plane_pitch).block(origin.x, origin.y, origin.z, size);
  }

  /// Where element `i` of the box, counted row after row, lies in the allocation.
  [[nodiscard]] std::int64_t place(std::int64_t i) const {
    return origin.x + i % size.x + (origin.y + i / size.x % size.y) * row_pitch +
           (origin.z + i / (size.x * size.y)) * plane_pitch;
  }
};

constexpr int box_room = 1500;

std::vector<Box> sample_boxes() {
  return {{{0, 0, 0}, {18, 5, 2}, 32, 256},
          {{0, 0, 0}, {18, 5, 2}, 18, 90},
          {{3, 2, 1}, {18, 5, 2}, 23, 170},
          {{4, 0, 2}, {18, 5, 2}, 24, 125}};
}

/// Checks that `transfer` puts 0, 1, 2 and so on into each of the boxes, and nothing around it.
void check_box_transfer(
    const xl::Device& device,
    const std::function<void(const xl::View<int, 3>&, const xl::View<int, 3>&)>& transfer) {
  const auto boxes = sample_boxes();
  for (std::size_t b = 0; b < boxes.size(); ++b) {
    INFO("box: ", b);
    const Box& to = boxes[b];
    const Box& from = boxes[b == 0 ? 0 : b % 3 + 1];
    std::vector<int> source(box_room, -2);
    std::vector<int> expected(box_room, -1);
    const auto target = device.buffer(expected);
    for (int i = 0; i < to.of(target).size(); ++i)
      source[from.place(i)] = expected[to.place(i)] = i;
    transfer(to.of(target), from.of(device.buffer(source)));
    CHECK_SAME(target.read(), expected);
  }
}

TEST_CASE("views: kernels, copies, reads and writes keep to a box with pitches") {
  const xl::Kernel kernel("boxes", [](xl::Out<int, 3> to, xl::In<int, 3> from) {
    const auto x = xl::item(0);
    const auto y = xl::item(1);
    const auto z = xl::item(2);
    to(x, y, z) = from.row(y, z)[x] + xl::cast<int>(to.width() * to.height() * to.depth() - 180);
  });
  for_each_device([&](const xl::Device& device) {
    check_box_transfer(device, [&](const auto& to, const auto& from) {
      device.launch(kernel, to.extent(), to, from);
    });
    check_box_transfer(device,
                       [&](const auto& to, const auto& from) { device.queue().copy(to, from); });
    check_box_transfer(device, [&](const auto& to, const auto& from) {
      CHECK_SAME(from.read(), counting<int>(180));
      to.write(counting<int>(180));
    });
  });
}

TEST_CASE("views: a row ends where its view does, and two halves of a buffer are two arguments") {
  const xl::Kernel kernel("rows", [](xl::Out<int, 2> to, xl::In<int, 2> from) {
    const auto x = xl::item(0);
    const auto y = xl::item(1);
    to.row(y).store_if(x, from.row(y).load_or(x + 1, -5));
  });
  for_each_device([&](const xl::Device& device) {
    auto expected = counting<int>(80);
    const auto buffer = device.buffer(expected);
    const auto image = buffer.as_2d(9, 8, 10);
    device.launch(kernel, {9, 3}, image.block(1, 0, {6, 3}), image.block(2, 4, {6, 3}));
    for (int i = 0; i < 18; ++i) {
      expected[i / 6 * 10 + 1 + i % 6] = i % 6 == 5 ? -5 : (4 + i / 6) * 10 + 3 + i % 6;
    }
    CHECK_SAME(buffer.read(), expected);
  });
}

TEST_CASE("views: offsets beyond 32 bits reach the right element") {
  const xl::Kernel kernel("far", [](xl::Out<std::uint16_t> out, xl::Value<std::int64_t> stride) {
    out[xl::item() * stride] = xl::cast<std::uint16_t>(xl::item() + 1);
  });
  // Only a few pages of the 4 GiB are ever touched.
  constexpr std::int64_t stride = (std::int64_t{1} << 29) + 1;
  constexpr std::int64_t count = 4 * stride + 1;
  for_each_device([&](const xl::Device& device) {
    const xl::DeviceInfo& info = device.info();
    if (info.simulated) return;
    const bool room = info.max_buffer_bytes >= 2 * count && info.memory_bytes >= 4 * count;
    if (!has(device, room, "the memory for a buffer above 4 GiB")) return;
    const auto out = device.buffer<std::uint16_t>(count);
    device.launch(kernel, 5, out, stride);
    for (int i = 0; i < 5; ++i) CHECK_EQ(out.slice(i * stride, 1).read()[0], i + 1);
    device.launch(kernel, 1, out.slice(4 * stride, 1), 0);
    CHECK_EQ(out.slice(4 * stride, 1).read()[0], 1);
  });
}

}  // namespace
}  // namespace conformance
