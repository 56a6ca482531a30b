#include <cstdint>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

#include "tests/workloads/io/scratch.hpp"
#include "workloads/io/images/codecs.hpp"
#include "workloads/io/images/image.hpp"

namespace crosslane::io {
namespace {

using doctest::Contains;
using Levels = std::vector<int>;

Levels samples_of(const Image& image) {
  return std::visit([](const auto& all) { return Levels(all.begin(), all.end()); }, image.samples);
}

Image noise_image(std::size_t channels, std::uint32_t max_value) {
  Image image{37, 21, channels, max_value};
  allocate_samples("noise", image);
  std::minstd_rand random(max_value);
  const auto fill = [&](auto& samples) {
    for (auto& sample : samples) sample = random() % (max_value + 1);
  };
  std::visit(fill, image.samples);
  return image;
}

struct ImageFiles : Scratch {
  Image image(std::string_view bytes) { return read_image(file(bytes), warnings); }
  Image through(std::string_view name, const Image& original) {
    write_image(path(name), original, warnings);
    return read_image(path(name), warnings);
  }
  doctest::String error(std::string_view bytes) {
    return refusal([&] { return image(bytes); });
  }
};

TEST_CASE_FIXTURE(ImageFiles, "lossless formats give back every sample") {
  for (const std::uint32_t max_value : {255, 65535}) {
    for (std::size_t channels = 1; channels <= 4; ++channels) {
      const Image original = noise_image(channels, max_value);
      for (const char* name : {"a.png", "a.pam", original.has_alpha() ? "a.PNG" : "a.pnm"}) {
        const Image back = through(name, original);
        CHECK(back.width == original.width);
        CHECK(back.channels == channels);
        CHECK(back.max_value == max_value);
        CHECK(back.samples == original.samples);
      }
    }
  }
  CHECK(take_warnings() == "");
}

TEST_CASE_FIXTURE(ImageFiles, "an image is fitted to the format, with a warning for each loss") {
  const Image levels = image("P2 3 1 1000 0 500 1000");
  CHECK(through("a.pgm", levels).max_value == 1000);
  CHECK(samples_of(through("a.png", levels)) == Levels{0, 32768, 65535});
  CHECK(samples_of(through("a.ppm", image("P2 1 1 255 7"))) == Levels{7, 7, 7});
  CHECK(take_warnings() == "");
  CHECK(samples_of(through("a.pgm", image("P3 1 1 255 100 0 0"))) == Levels{30});
  CHECK(take_warnings() == Contains("colour"));
  CHECK(through("a.jpg", noise_image(4, 65535)).channels == 3);
  CHECK(warnings.size() == 2);
  CHECK(refusal([&] { check_image_output(path("a.gif")); }) == Contains(".png .jpg"));
}

TEST_CASE_FIXTURE(ImageFiles, "JPEG stays close to the original") {
  for (const std::size_t channels : {1, 3}) {
    const Levels original = samples_of(noise_image(channels, 255));
    const Levels back = samples_of(through("a.jpeg", noise_image(channels, 255)));
    REQUIRE(back.size() == original.size());
    std::size_t distance = 0;
    for (std::size_t i = 0; i < back.size(); ++i) distance += std::abs(back[i] - original[i]);
    CHECK(distance < 6 * back.size());
  }
}

TEST_CASE_FIXTURE(ImageFiles, "every kind of PNM") {
  CHECK(samples_of(image("P1\n3 1\n01 1")) == Levels{255, 0, 0});
  CHECK(samples_of(image("P2\n# note\n3 1\n255\n9 18 90\n")) == Levels{9, 18, 90});
  CHECK(samples_of(image("\xEF\xBB\xBFP3\r\n1 1\r\n15\r\n1 2 3\r\n")) == Levels{1, 2, 3});
  CHECK(samples_of(image("P4 2 2\n\x80\x40")) == Levels{0, 255, 255, 0});
  CHECK(samples_of(image("P5 2 1 255\n\n#")) == Levels{'\n', '#'});
  CHECK(samples_of(image("P5 1 1 255\r\nA")) == Levels{'A'});
  CHECK(samples_of(image("P5 1 1 65535\n\x01\x02")) == Levels{0x0102});
  CHECK(take_warnings() == "");
  CHECK(error("P2\n2 1\n255\n1 256") == Contains("line 4: a sample is \"256\""));
  CHECK(error("P2 3 1 255 10 20") == Contains("promises 3 samples, but the file holds 2"));
  CHECK(error("P5 1 1 9\nA") == Contains("above the maximum"));
  CHECK(error("P5 0 1 255\n") == Contains("the width"));
  CHECK(error("P6 2000000000 2000000000 255\nabc") == Contains("the header promises"));
  CHECK(error("1,2,3") == Contains("not a PNG"));
}

TEST_CASE_FIXTURE(ImageFiles, "a cut or overstated image is refused") {
  const std::string png = encode_png("", noise_image(3, 255));
  std::string jpeg = encode_jpeg("", noise_image(3, 255));
  for (const std::string& whole : {png, jpeg}) {
    for (std::size_t length = 4; length < whole.size() - 40; length += 97) {
      CHECK(error(whole.substr(0, length)) == Contains("input: "));
    }
  }
  const Image flat{4000, 4000, 1, 255, std::vector<std::uint8_t>(16'000'000)};
  CHECK(error(encode_png("", flat).substr(0, 100)) == Contains("promises 4000x4000"));
  jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, "\xF0\x01\xF0\x01");
  CHECK(error(jpeg) == Contains("promises 61441x61441"));
}

TEST_CASE_FIXTURE(ImageFiles, "EXIF orientations") {
  const Image stored = image("P2 3 2 255  1 2 3  4 5 6");
  const std::vector<Levels> upright{{1, 2, 3, 4, 5, 6}, {3, 2, 1, 6, 5, 4}, {6, 5, 4, 3, 2, 1},
                                    {4, 5, 6, 1, 2, 3}, {1, 4, 2, 5, 3, 6}, {4, 1, 5, 2, 6, 3},
                                    {6, 3, 5, 2, 4, 1}, {3, 6, 2, 5, 1, 4}};
  for (int orientation = 1; orientation <= 8; ++orientation) {
    Image turned = stored;
    turn_upright(turned, std::get<0>(turned.samples), orientation);
    CHECK(samples_of(turned) == upright[orientation - 1]);
  }
  const std::string exif("Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0", 28);
  for (std::size_t length = 0; length <= exif.size(); ++length) {
    CHECK(exif_orientation(exif.substr(0, length)) == (length < 26 ? 1 : 6));
  }
  const std::string marker = std::string("\xFF\xE1\0\x1E", 4) + exif;
  CHECK(image(encode_jpeg("", stored).insert(2, marker)).width == 2);
}

TEST_CASE_FIXTURE(Scratch, "the planes of a PAM image are never taken for what they are not") {
  const auto read = [&](int depth, const std::string& lines) {
    const std::string header = "P7\nWIDTH 1\nHEIGHT 1\nDEPTH " + std::to_string(depth) + "\n";
    return refusal([&] {
      return read_image(file(header + lines + "ENDHDR\n" + std::string(depth, 'a')), warnings);
    });
  };
  CHECK(read(4, "MAXVAL 255\nTUPLTYPE CMYK\n") == Contains("CMYK"));
  CHECK(read(5, "MAXVAL 255\nTUPLTYPE CMYK_ALPHA\n") == Contains("CMYK_ALPHA"));
  CHECK(read(3, "MAXVAL 255\nTUPLTYPE YCbCr\n") == Contains("YCbCr"));
  CHECK(read(4, "MAXVAL 255\nTUPLTYPE RGB\n") == Contains("DEPTH 4"));
  CHECK(read(3, "TUPLTYPE RGB\n") == Contains("MAXVAL"));
  CHECK(read(4, "MAXVAL 255\nTUPLTYPE RGB_ALPHA \r\n") == "(accepted)");
  CHECK(read(3, "MAXVAL 255\n") == "(accepted)");
  CHECK(read(1, "MAXVAL 255\nTUPLTYPE ELEVATION MAXVAL 3\n") == "(accepted)");
  const std::string padded = "P7\nWIDTH 1\nHEIGHT 1\nDEPTH 1\nMAXVAL 255\nENDHDR \na";
  CHECK(samples_of(read_image(file(padded), warnings)) == Levels{'a'});
}

TEST_CASE_FIXTURE(Scratch, "the frames of an animated PNG are not dropped in silence") {
  const std::string frames(
      "\0\0\0\x08"
      "acTL\0\0\0\x02\0\0\0\0\xf3\x8d\x93\x70",
      20);
  constexpr std::size_t after_header = 33;
  const Image still = noise_image(3, 255);
  CHECK(read_image(file(encode_png("", still).insert(after_header, frames)), warnings).samples ==
        still.samples);
  CHECK(take_warnings() == Contains("animated"));
}

TEST_CASE_FIXTURE(Scratch, "the corpus's images") {
  const std::string folder = corpus_file("");
  if (folder.empty()) return;
  const auto read = [&](const char* name) { return read_image(folder + name, warnings); };
  CHECK(read("png/basi2c08.png").samples == read("png/basn2c08.png").samples);
  CHECK(read("png/basi0g01.png").samples == read("png/basn0g01.png").samples);
  CHECK(read("png/basn3p04.png").channels == 3);
  CHECK(read("png/tbbn3p08.png").channels == 4);
  CHECK(read("png/tbrn2c08.png").channels == 4);
  CHECK(read("png/basn6a16.png").is_16_bit());
  CHECK(read("jpeg/tower_progressive.jpg").width == 512);
  CHECK(read("jpeg/tower_grayscale.jpg").channels == 1);
  CHECK(read("jpeg/Landscape_6.jpg").width == 1800);
  CHECK(take_warnings() == "");
}

}  // namespace
}  // namespace crosslane::io
