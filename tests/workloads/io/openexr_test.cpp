#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfRgbaFile.h>
#include <ImfTiledOutputFile.h>

#include <cstring>
#include <random>

#include "tests/workloads/io/scratch.hpp"
#include "workloads/io/images/samples.hpp"

namespace crosslane::io::openexr_tests {

using doctest::Contains;

struct ExrFiles : Scratch {
  static constexpr int width = 22;
  static constexpr int height = 300;
  const Imath::Box2i window{{-4, 6}, {width - 5, height + 5}};

  /// What half precision cannot hold.
  static float sample(std::size_t pixel, std::size_t channel) {
    return 100'001.0F * channel + pixel % 50;
  }

  std::string write(const std::vector<const char*>& names, Imf::Compression method,
                    bool tiled = false) {
    Imf::Header header(window, window);
    header.compression() = method;
    std::vector<float> samples(names.size() * width * height);
    for (std::size_t k = 0; k < samples.size(); ++k)
      samples[k] = sample(k / names.size(), k % names.size());
    Imf::FrameBuffer frame;
    for (std::size_t k = 0; k < names.size(); ++k) {
      header.channels().insert(names[k], Imf::Channel(Imf::FLOAT));
      frame.insert(names[k], Imf::Slice::Make(Imf::FLOAT, &samples[k], window, 4 * names.size(),
                                              4 * names.size() * width));
    }
    if (tiled) {
      header.setTileDescription(Imf::TileDescription(16, 64));
      Imf::TiledOutputFile output(path("a.exr").c_str(), header);
      output.setFrameBuffer(frame);
      output.writeTiles(0, output.numXTiles() - 1, 0, output.numYTiles() - 1);
    } else {
      Imf::OutputFile output(path("a.exr").c_str(), header);
      output.setFrameBuffer(frame);
      output.writePixels(height);
    }
    return path("a.exr");
  }

  Samples read(const std::string& name) { return read_samples(name, {}, warnings); }

  /// Whether the file gives the first `colours` channels that were written.
  bool reads_back(const std::string& name, std::size_t colours) {
    std::vector<float> expected(colours * width * height);
    for (std::size_t k = 0; k < expected.size(); ++k)
      expected[k] = sample(k / colours, k % colours);
    return read(name).values.take<float>(warnings) == expected;
  }
};

TEST_CASE_FIXTURE(ExrFiles, "OpenEXR keeps full precision, in rows and in tiles") {
  for (const auto method :
       {Imf::NO_COMPRESSION, Imf::RLE_COMPRESSION, Imf::ZIP_COMPRESSION, Imf::PIZ_COMPRESSION}) {
    for (const bool tiled : {false, true})
      CHECK(reads_back(write({"R", "G", "B", "A"}, method, tiled), 3));
  }
  CHECK(read(path("a.exr")).alpha == std::vector<float>(width * height, 1));
  CHECK(read(path("a.exr")).values.shape == std::vector<std::size_t>{height, width, 3});
}

TEST_CASE_FIXTURE(ExrFiles, "OpenEXR's channels are chosen by name") {
  constexpr auto zip = Imf::ZIP_COMPRESSION;
  CHECK(reads_back(write({"Y", "A"}, zip), 1));
  CHECK(reads_back(write({"Z"}, zip), 1));
  CHECK(take_warnings() == "");
  CHECK(reads_back(write({"main.R", "main.G", "main.B", "depth.Z"}, zip), 3));
  CHECK(take_warnings() == Contains("only the layer"));
  CHECK(refusal([&] { return read(write({"U", "V"}, zip)); }) == Contains("none is RGB or Y"));
}

TEST_CASE_FIXTURE(ExrFiles, "an OpenEXR alpha of all zeros does not hide the picture") {
  {
    const std::vector<Imf::Rgba> row(width, Imf::Rgba(4, 2, 1, 0));
    Imf::RgbaOutputFile output(path("a.exr").c_str(), width, 1, Imf::WRITE_RGBA);
    output.setFrameBuffer(row.data(), 1, 0);
    output.writePixels(1);
  }
  CHECK(read(path("a.exr")).alpha.empty());
  CHECK(take_warnings() == Contains("0 everywhere"));
}

TEST_CASE_FIXTURE(ExrFiles, "OpenEXR's luminance and chroma become RGB") {
  {
    const std::vector<Imf::Rgba> row(width, Imf::Rgba(4, 2, 1));
    Imf::RgbaOutputFile output(path("a.exr").c_str(), Imf::Header(window, window), Imf::WRITE_YC);
    output.setFrameBuffer(row.data() - window.min.x, 1, 0);
    output.writePixels(height);
  }
  const std::vector<float> samples = read(path("a.exr")).values.take<float>(warnings);
  REQUIRE(samples.size() == 3 * width * height);
  double worst = 0;
  for (std::size_t k = 0; k < samples.size(); ++k)
    worst = std::max(worst, std::abs(samples[k] / (4 >> k % 3) - 1.0));
  // The writer rounds chroma to 5 bits.
  CHECK(worst < 0x1p-4);
}

TEST_CASE_FIXTURE(ExrFiles, "an OpenEXR file that is cut, damaged or lying is refused by name") {
  std::minstd_rand random(9);
  for (const bool tiled : {false, true}) {
    write({"R", "G", "B"}, Imf::ZIP_COMPRESSION, tiled);
    const std::string whole = contents("a.exr");
    const auto refusal_of = [&](const std::string& bytes) {
      return refusal([&] { return read(file(bytes)); });
    };
    for (const std::size_t size :
         {std::size_t{4}, std::size_t{100}, whole.size() / 2, whole.size() - 1}) {
      CHECK(refusal_of(whole.substr(0, size)) == Contains("OpenEXR image is damaged"));
    }
    const auto with_right_edge = [&](std::int32_t x) {
      std::string bytes = whole;
      std::memcpy(&bytes[whole.find("dataWindow") + 29], &x, sizeof x);
      return bytes;
    };
    CHECK(refusal_of(with_right_edge(1'000'000)) == Contains("promises 1000005x300 pixels"));
    CHECK(refusal_of(with_right_edge(window.max.x + 1)) == Contains("damaged"));
    for (int trial = 0; trial < 100; ++trial) {
      std::string bytes = whole;
      bytes[4 + random() % 600] = static_cast<char>(random());
      const doctest::String outcome = refusal_of(bytes);
      CHECK((outcome == "(accepted)" || outcome == Contains(path("input").c_str())));
    }
  }
}

TEST_CASE_FIXTURE(ExrFiles, "an OpenEXR attribute that claims a gigabyte gets none") {
  using namespace std::string_literals;
  write({"Y"}, Imf::NO_COMPRESSION);
  std::string bytes = contents("a.exr");
  // The C reader loses its place at a repeated attribute, and never sees the one after it.
  bytes.insert(bytes.find("dataWindow"), "compression\0compression\0\1\0\0\0\0"s);
  const std::size_t end = bytes.find("screenWindowWidth") + 32;
  bytes.insert(end, "note\0string\0\0\0\0\x40"s);
  CHECK(refusal([&] { return read(file(bytes)); }) == Contains("longer than the file"));
}

}  // namespace crosslane::io::openexr_tests
