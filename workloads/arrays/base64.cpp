// Base64 (RFC 4648).

#include <crosslane/crosslane.hpp>

#include "workloads/catalogue.hpp"
#include "workloads/io/input.hpp"
#include "workloads/io/output_file.hpp"
#include "workloads/io/text/text.hpp"

namespace crosslane::workloads {
namespace base64 {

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
void convert_serially(Array<Byte> from, Byte* to, bool decodes, Progress& progress) {
  const int fill = decodes ? 6 : 8;
  const int drain = decodes ? 8 : 6;
  std::uint32_t bits = 0;
  int held = 0;
  progress.each(from.size(), 1, [&](std::int64_t i) {
    bits = bits << fill | (decodes ? places[from[i]] : from[i]);
    for (held += fill; held >= drain; held -= drain) {
      const std::uint32_t piece = bits >> (held - drain);
      *to++ = decodes ? piece : alphabet[piece % 64];
    }
  });
}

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

std::string input_of(Setup& setup, bool decodes) {
  if (const std::string path = setup.file("FILE"); !path.empty()) {
    return decodes ? read_letters(path) : io::read_bytes(path);
  }
  setup.require_memory((decodes ? 2 + 3.0 / 4 : 2 + 4.0 / 3) * setup.extent().x);
  std::string input(setup.extent().x, 0);
  const Random random(setup.seed(), 0);
  for (std::size_t i = 0; i < input.size(); ++i) {
    input[i] = decodes ? alphabet[random.bits(i) % 64] : static_cast<char>(random.bits(i));
  }
  return input;
}

void set_up(Setup& setup) {
  const bool decodes = setup.has("decode");
  const std::string input = input_of(setup, decodes);
  const std::int64_t length = std::ssize(input);
  // The input is filled up with zero bits to whole blocks of three bytes or four letters.
  const std::int64_t blocks = decodes ? (length + 3) / 4 : (length + 2) / 3;
  const Array from = setup.blank<Byte>("from", blocks * (decodes ? 4 : 3));
  const Array to = setup.output<Byte>("to", blocks * (decodes ? 3 : 4));
  std::fill(std::ranges::copy(input, from.begin()).out, from.end(), decodes ? 'A' : 0);
  // So many of the output's letters or bytes hold bits of the input.
  const std::int64_t filled = decodes ? length * 3 / 4 : (length * 4 + 2) / 3;
  const std::int64_t bytes = decodes ? filled : to.size();
  setup.depends_on(std::array{length});
  setup.label({.size = std::to_string(length)});

  const Kernel encoding{"base64_encode", encode};
  const Kernel decoding{"base64_decode", decode};
  setup.step([=](const Buffers& on) {
    if (decodes) return on.device().launch(decoding, blocks, on[to], on[from]);
    on.device().launch(encoding, blocks, on[to], on[from], filled);
  });
  setup.reference([=](Progress& progress) {
    convert_serially(from, to.data(), decodes, progress);
    if (!decodes) std::fill(to.begin() + filled, to.end(), '=');
  });

  setup.field("bytes", bytes);
  setup.write([=](const std::string& path, Warnings&) {
    io::write_file(path,
                   {reinterpret_cast<const char*>(to.data()), static_cast<std::size_t>(bytes)});
  });
}

}  // namespace base64

Workload base64_workload() {
  return {.name = "base64",
          .setup = base64::set_up,
          .summary = "Encodes any file as Base64 text, or decodes it",
          .size = "16M",
          .files = {"FILE"},
          .options = {{"decode", "", "", "Turn Base64 text back into bytes"}},
          .size_meaning = "bytes of input",
          .check_output = io::check_writable,
          .by_default = false};
}

}  // namespace crosslane::workloads
