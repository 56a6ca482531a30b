#include <random>
#include <string>
#include <vector>

#include "tests/workloads/io/scratch.hpp"
#include "workloads/io/arrays/array.hpp"
#include "workloads/io/arrays/table.hpp"
#include "workloads/io/images/codecs.hpp"

namespace crosslane::io {
namespace {

std::string damaged(std::string bytes, std::minstd_rand& random) {
  constexpr std::string_view telling = "\n\r\t ,;.\"#-019e(\xFF";
  for (auto edits = 1 + random() % 3; edits > 0 && !bytes.empty(); --edits) {
    const std::size_t at = random() % bytes.size();
    const char c = telling[random() % telling.size()];
    switch (random() % 4) {
      case 0: bytes.insert(at, 1, c); break;
      case 1: bytes.erase(at, 1 + random() % 8); break;
      case 2: bytes[at] = static_cast<char>(random()); break;
      default: bytes[at] = c;
    }
  }
  return bytes;
}

/// `is_consistent` reads a file and checks what it got against the shape that it got.
template <class Read>
void check_damage(Scratch& scratch, const std::string& whole, const Read& is_consistent) {
  REQUIRE(is_consistent(scratch.file(whole)));
  std::minstd_rand random(7);
  for (int trial = 0; trial < 150; ++trial) {
    const std::string bytes = damaged(whole, random);
    CAPTURE(bytes);
    const std::string path = scratch.file(bytes);
    try {
      CHECK(is_consistent(path));
    } catch (const UsageError& error) {
      CHECK(std::string_view(error.what()).starts_with(path));
    }
  }
}

TEST_CASE_FIXTURE(Scratch, "damaged numbers are read whole or refused by name") {
  write_array<float>(path("a.npy"), std::vector<float>{1, 2, 3, 4}, {2, 2});
  for (const std::string& whole : std::vector<std::string>{
           "title\nname,x,y\n\"a\",1.5,2\nb,3,4\n", "1,5;2\n3;4\n", "# x y\n1 2\n3\t4\n", "1\n2\n",
           "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n1 1 4\n3 2 7\n",
           "%%MatrixMarket matrix array real skew-symmetric\n3 3\n1\n2\n3\n", contents("a.npy")}) {
    check_damage(*this, whole, [&](const std::string& name) {
      const Table table = read_table(name, {}, warnings);
      Array array = read_array(name, {}, warnings);
      return array.take<double>(warnings).size() == array.size() &&
             array.size() <= table.rows * table.columns.size();
    });
  }
}

TEST_CASE_FIXTURE(Scratch, "damaged images are read whole or refused by name") {
  const Image small{3, 2, 1, 255, std::vector<std::uint8_t>{1, 2, 3, 40, 50, 60}};
  for (const std::string& whole :
       std::vector<std::string>{encode_png("", small), encode_jpeg("", small), encode_pnm(small),
                                encode_pam(small), "P1 3 2 010 110", "P4 9 1\nab"}) {
    check_damage(*this, whole, [&](const std::string& name) {
      const Image image = read_image(name, warnings);
      return bytes_of(image).size() == image.sample_count() * (image.is_16_bit() ? 2 : 1);
    });
  }
}

}  // namespace
}  // namespace crosslane::io
