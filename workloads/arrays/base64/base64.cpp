// Base64 (RFC 4648). docs/adding-a-workload.md walks through this file.

#include <crosslane/crosslane.hpp>

#include <algorithm>

#include "workloads/framework/hash.hpp"
#include "workloads/framework/host_array.hpp"
#include "workloads/framework/host_memory.hpp"
#include "workloads/framework/random.hpp"
#include "workloads/framework/workload.hpp"
#include "workloads/io/input.hpp"
#include "workloads/io/output_file.hpp"
#include "workloads/io/text/text.hpp"

namespace crosslane::workloads::base64 {
namespace {

using Byte = std::uint8_t;
using Word = Value<std::uint32_t>;

Value<Byte> letter_of(const Word& digit) {
  const Word letter = select(digit < 26, digit + 'A', digit + 'a' - 26);
  const Word other =
      select(digit < 62, digit + '0' - 52, select(digit == 62, Word('+'), Word('/')));
  return cast<Byte>(select(digit < 52, letter, other));
}

Word digit_of(const Word& letter) {
  const Word alphabetic = select(letter < 'a', letter - 'A', letter - 'a' + 26);
  const Word other = select(letter < '0', select(letter == '+', Word(62), Word(63)), letter + 4);
  return select(letter < 'A', other, alphabetic);
}

void encode(Out<Byte> letters, In<Byte> bytes, Index wanted) {
  const Index i = item();
  Word bits = 0;
  for (int k = 0; k < 3; ++k) bits = bits << 8 | cast<std::uint32_t>(bytes[3 * i + k]);
  for (int k = 0; k < 4; ++k) {
    letters[4 * i + k] = select(4 * i + k < wanted, letter_of(bits >> (18 - 6 * k) & 63), '=');
  }
}

void decode(Out<Byte> bytes, In<Byte> letters) {
  const Index i = item();
  Word bits = 0;
  for (int k = 0; k < 4; ++k) bits = bits << 6 | digit_of(letters[4 * i + k]);
  for (int k = 0; k < 3; ++k) bytes[3 * i + k] = cast<Byte>(bits >> (16 - 8 * k));
}

/// The input is filled up with zero bits to whole blocks of three bytes or four letters.
struct Data {
  Data(std::string_view input, bool decoding)
      : decodes(decoding),
        length(std::ssize(input)),
        blocks(decodes ? (length + 3) / 4 : (length + 2) / 3),
        from(blocks * (decodes ? 4 : 3)),
        to(blocks * (decodes ? 3 : 4)) {
    std::fill(std::ranges::copy(input, from.begin()).out, from.end(), decodes ? 'A' : 0);
  }

  /// The letters or bytes of the output that hold bits of the input.
  [[nodiscard]] std::int64_t filled() const {
    return decodes ? length * 3 / 4 : (length * 4 + 2) / 3;
  }
  [[nodiscard]] std::int64_t output_length() const { return decodes ? filled() : 4 * blocks; }

  bool decodes;
  std::int64_t length, blocks;
  HostArray<Byte> from, to;
};

class Conversion final : public Run {
 public:
  Conversion(const Device& target, Data& data)
      : Run(target), data_(data), from_(input(data.from)), to_(output(data.to)) {}

  void step() override {
    if (data_.decodes) {
      device().launch(decode_, data_.blocks, to_, from_);
    } else {
      device().launch(encode_, data_.blocks, to_, from_, data_.filled());
    }
  }

  Result result(io::Warnings& /*warnings*/) override {
    return {{{"bytes", data_.output_length()}}};
  }

 private:
  Kernel<decltype(encode)> encode_{"base64_encode", encode};
  Kernel<decltype(decode)> decode_{"base64_decode", decode};
  const Data& data_;
  Buffer<Byte> from_, to_;
};

constexpr std::string_view alphabet =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// Each letter's place in the alphabet, and 64 for other characters.
constexpr auto places = [] {
  std::array<Byte, 256> table{};
  table.fill(64);
  for (Byte place = 0; place < 64; ++place) table[alphabet[place]] = place;
  return table;
}();

/// The reference: a stream of bits that is filled and drained in pieces of different widths.
void convert_serially(const Data& data, Byte* to, Progress& progress) {
  const int fill = data.decodes ? 6 : 8;
  const int drain = data.decodes ? 8 : 6;
  std::uint32_t bits = 0;
  int held = 0;
  Byte* next = to;
  for (std::size_t i = 0; i < data.from.size(); ++i) {
    bits = bits << fill | (data.decodes ? places[data.from[i]] : data.from[i]);
    for (held += fill; held >= drain; held -= drain) {
      const std::uint32_t piece = bits >> (held - drain);
      *next++ = data.decodes ? piece : alphabet[piece % 64];
    }
    if (i % (1 << 18) == 0) progress.report(i, data.from.size());
  }
  if (!data.decodes) std::fill(to + data.filled(), next, '=');
}

class Base64 final : public Problem {
 public:
  Base64(std::string_view input, bool decodes) : data_(input, decodes) {}

  [[nodiscard]] Facts facts() const override {
    return {std::to_string(data_.length), "u8", Cost::by_bandwidth(7.0 * data_.blocks, 0)};
  }
  [[nodiscard]] std::uint64_t input_hash() const override {
    return Hasher().add_array(data_.from).add(data_.length).add(data_.decodes).value();
  }
  std::unique_ptr<Run> start(const Device& device) override {
    return std::make_unique<Conversion>(device, data_);
  }
  std::span<std::byte> step_output() override { return data_.to.bytes(); }
  void serial_step(Progress& progress) override {
    convert_serially(data_, data_.to.data(), progress);
  }
  Verdict check(Rounding /*rounding*/) override {
    HostArray<Byte> right(data_.to.size());
    Progress unwatched;
    convert_serially(data_, right.data(), unwatched);
    return {.error = std::ranges::equal(right, data_.to) ? 0.0 : 1.0, .bound = 0};
  }
  void write(const std::string& path, io::Warnings& /*warnings*/) const override {
    io::write_file(path, {reinterpret_cast<const char*>(data_.to.data()),
                          static_cast<std::size_t>(data_.output_length())});
  }

 private:
  Data data_;
};

/// The letters of a file, without blanks, line ends and padding.
std::string read_letters(const std::string& path) {
  const io::Input file{.path = path, .bytes = io::decode_text(io::read_bytes(path), path)};
  std::string letters;
  std::size_t line = 1;
  std::size_t padding = 0;
  for (std::size_t i = 0; i < file.bytes.size(); ++i) {
    const char c = file.bytes[i];
    if (c == '\n' || (c == '\r' && file.bytes[i + 1] != '\n')) ++line;
    if (io::is_space(c)) continue;
    if (c == '=') {
      const std::size_t last = letters.size() % 4;
      if (last < 2 || last + ++padding > 4) file.fail(line, "an '=' where no padding belongs");
    } else if (places[static_cast<Byte>(c)] == 64) {
      file.fail(line, io::excerpt(file.bytes.substr(i, 12)) +
                          " starts with a character other than A-Z, a-z, 0-9, + and /");
    } else if (padding > 0) {
      file.fail(line, "the text goes on after its padding");
    } else {
      letters += c;
    }
  }
  if (letters.size() % 4 == 1) file.fail("the text is cut short: its last block has one letter");
  return letters;
}

std::unique_ptr<Problem> load(const Request& request, io::Warnings& /*warnings*/) {
  const bool decodes = request.options.has("decode");
  if (!request.files.empty()) {
    const std::string& path = request.files[0];
    return std::make_unique<Base64>(decodes ? read_letters(path) : io::read_bytes(path), decodes);
  }
  const std::int64_t size = parse_count(request.size);
  require_host_memory((decodes ? 2 + 3.0 / 4 : 2 + 4.0 / 3) * size);
  HostArray<char> input(size);
  const Random random(request.seed, 0);
  for (std::size_t i = 0; i < input.size(); ++i) {
    input[i] = decodes ? alphabet[random.bits(i) % 64] : static_cast<char>(random.bits(i));
  }
  return std::make_unique<Base64>(std::string_view(input.data(), input.size()), decodes);
}

}  // namespace

Workload base64_workload() {
  return {.name = "base64",
          .summary = "Encodes any file as Base64 text, or decodes it",
          .files = "FILE",
          .most_files = 1,
          .size_meaning = "bytes of input",
          .default_size = "16M",
          .options = {{"decode", "", "", "Turn Base64 text back into bytes"}},
          .check_output = io::check_writable,
          .load = load,
          .in_short_set = false};
}

}  // namespace crosslane::workloads::base64
