#include <algorithm>
#include <cmath>

#include "tests/workloads/io/scratch.hpp"
#include "workloads/io/images/image.hpp"
#include "workloads/io/images/samples.hpp"

namespace crosslane::io::hdr_tests {

using doctest::Contains;
using Floats = std::vector<float>;
using Shape = std::vector<std::size_t>;
using namespace std::string_literals;

struct HdrFiles : Scratch {
  Array read(const std::string& bytes) { return read_samples(file(bytes), {}, warnings).values; }
  Floats floats(const std::string& bytes) { return read(bytes).take<float>(warnings); }
  doctest::String refusal_of(const std::string& bytes) {
    return refusal([&] { return read(bytes); });
  }

  /// The red samples of a Radiance file.
  Floats reds(const std::string& resolution, const std::string& pixels) {
    const Floats all =
        floats("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n" + resolution + "\n" + pixels);
    Floats red;
    for (std::size_t k = 0; k < all.size(); k += 3) red.push_back(all[k]);
    return red;
  }
};

/// Radiance pixels with these red values.
std::string red_pixels(std::initializer_list<char> values) {
  std::string bytes;
  for (const char value : values) bytes += {value, 0, 0, '\x88'};
  return bytes;
}

TEST_CASE_FIXTURE(HdrFiles, "Radiance files are read in every orientation and encoding") {
  const std::string six = red_pixels({1, 2, 3, 4, 5, 6});
  CHECK(reds("-Y 2 +X 3", six) == Floats{1, 2, 3, 4, 5, 6});
  CHECK(reds("+Y 2 +X 3", six) == Floats{4, 5, 6, 1, 2, 3});
  CHECK(reds("-Y 2 -X 3", six) == Floats{3, 2, 1, 6, 5, 4});
  CHECK(reds("+X 3 +Y 2", six) == Floats{2, 4, 6, 1, 3, 5});
  CHECK(reds("-Y 1 +X 8",
             "\2\2\0\x08"
             "\x86\7\2\3\4"
             "\x88\0"
             "\x88\0"
             "\x88\x89"s) == Floats{14, 14, 14, 14, 14, 14, 6, 8});
  CHECK(reds("-Y 1 +X 259", red_pixels({9}) + "\1\1\1\2\1\1\1\1") == Floats(259, 9));
  CHECK(floats("#?RGBE\r\nEXPOSURE=2\r\n\r\n-Y 1 +X 2\r\n\x80\x40\x20\x81\5\5\5\0"s) ==
        Floats{1, 0.5, 0.25, 0, 0, 0});
  for (const float part : floats("#?ray\nFORMAT=32-bit_rle_xyze\n\n-Y 1 +X 1\n\x80\x80\x80\x81")) {
    CHECK(part == doctest::Approx(1).epsilon(1e-5));
  }
}

TEST_CASE_FIXTURE(HdrFiles, "a damaged Radiance file is refused with its place") {
  const std::string start = "#?RADIANCE\n\n";
  CHECK(refusal_of("#?RADIANCE\nGAMMA=1\n") == Contains("line 3: the file ends within its header"));
  CHECK(refusal_of("#?RADIANCE\nFORMAT=ascii\n\n") == Contains("line 2: the format is"));
  CHECK(refusal_of(start + "-Y 1 -Y 1\n") == Contains("no resolution"));
  CHECK(refusal_of(start + "-Y 0 +X 1\n") == Contains("line 3: the height is"));
  CHECK(refusal_of(start + "-Y 1 +X 4294967297\n") == Contains("the width is"));
  CHECK(refusal_of(start + "-Y 2000000000 +X 2000000000\n" + red_pixels({1})) ==
        Contains("scanline 1 of 2000000000: the file ends"));
  CHECK(refusal_of(start + "-Y 1 +X 8\n\2\2\0\x09"s) == Contains("it has 9 pixels"));
  CHECK(refusal_of(start + "-Y 1 +X 8\n\2\2\0\x08\x89\1"s) == Contains("goes past its end"));
  CHECK(refusal_of(start + "-Y 1 +X 2\n" + red_pixels({1}) + "\1\1\1\2") ==
        Contains("past its end"));
}

TEST_CASE_FIXTURE(HdrFiles, "PFM is read from the bottom up, in either byte order") {
  // The first byte of the pixels is a line end.
  const std::string little = "\n\0\x80\x3F\0\0\0\x40"s;
  const Floats expected{2, 1 + 10 * 0x1p-23F};
  for (const char* header : {"Pf\n1 2\n-1.0\n", "Pf\r\n1 2\r\n-1\r\n", "Pf\n# made\n1\n2\n-4 "}) {
    CHECK(floats(header + little) == expected);
  }
  CHECK(floats("Pf\n1 2\n1\n\x3F\x80\0\n\x40\0\0\0"s) == expected);
  CHECK(read("PF\n2 1\n-1\n" + little + little + little).shape == Shape{1, 2, 3});
  CHECK(take_warnings() == "");
  CHECK(floats("Pf\n1 2\n-1\n" + little + "more") == expected);
  CHECK(take_warnings() == Contains("is ignored"));

  CHECK(refusal_of("PF\n1 2\n-1\n" + little) == Contains("promises 1x2 pixels"));
  CHECK(refusal_of("PF\n2147483647 2147483647\n-1\n") == Contains("more than a file"));
  CHECK(refusal_of("Pf\n1 2\n0\n" + little) == Contains("line 3: the scale"));
  CHECK(refusal_of("Pf\n-1 2\n1\n" + little) == Contains("line 2: the width"));
  CHECK(floats("PF\n1\n2\n3\n") == Floats{1, 2, 3});
}

TEST_CASE_FIXTURE(HdrFiles, "readers of other data say what an HDR file is") {
  const std::string name = file("Pf\n1 1\n1\n\0\0\0\0"s);
  CHECK(refusal([&] { return read_image(name, warnings); }) == Contains("run equalize"));
  CHECK(refusal([&] { return read_array(name, {}, warnings); }) == Contains("is an image"));
#ifndef CROSSLANE_HAS_OPENEXR
  CHECK(refusal_of("\x76\x2F\x31\x01") == Contains("libopenexr-dev"));
#endif
}

TEST_CASE_FIXTURE(
    HdrFiles, "the corpus's HDR images are those that OpenCV and OpenEXR's Python module read") {
  struct Known {
    const char* name;
    Shape shape;
    /// Of the finite samples, each times its index modulo 1009.
    double weighted_sum;
  };
  const std::vector<Known> files{
      {"reference_le.pfm", {2, 3, 3}, 66900},
      {"bottles.hdr", {684, 912, 3}, 174075345.7493},
      {"image1.hdr", {85, 128, 3}, 7142835.144423},
#ifdef CROSSLANE_HAS_OPENEXR
      {"Garden.exr", {493, 874}, 72573744.42627},
      {"Carrots.exr", {400, 600, 3}, 42007717.39986},
      {"BrightRingsNanInf.exr", {800, 800, 3}, 26683491589.63},
#endif
  };
  for (const Known& known : files) {
    const std::string name = corpus_file("hdr/"s + known.name);
    if (name.empty()) return;
    CAPTURE(name);
    Array array = read_samples(name, {}, warnings).values;
    CHECK(array.shape == known.shape);
    double sum = 0;
    std::size_t index = 0;
    for (const double sample : array.take<float>(warnings)) {
      if (std::isfinite(sample)) sum += sample * (index % 1009);
      ++index;
    }
    CHECK(sum == doctest::Approx(known.weighted_sum).epsilon(1e-10));
  }
}

}  // namespace crosslane::io::hdr_tests
