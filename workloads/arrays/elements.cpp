#include "workloads/framework/elements.hpp"

#include <type_traits>

namespace crosslane::workloads {
namespace {

template <class Signed>
void write_words_as(const Elements<Word>& elements, const std::string& path,
                    std::span<const Word> words, const std::vector<std::size_t>& shape) {
  const auto write = [&]<class T>(T) {
    HostArray<T> integers(words.size());
    std::ranges::transform(words, integers.begin(),
                           [&](Word word) { return static_cast<T>(elements.value_of(word)); });
    io::write_array<T>(path, integers, shape);
  };
  if (elements.is_signed) return write(Signed{});
  write(std::make_unsigned_t<Signed>{});
}

}  // namespace

std::optional<Elements<Word>> Elements<Word>::of(const Request& request, const io::Array& file) {
  if (request.precision || !file.holds_integers()) return std::nullopt;
  return std::visit(
      []<class T>(const std::vector<T>&) { return Elements{8 * sizeof(T), std::is_signed_v<T>}; },
      file.values);
}

HostArray<Word> Elements<Word>::take(io::Array& file, io::Warnings& /*warnings*/) const {
  return std::visit(
      [&]<class T>(const std::vector<T>& integers) {
        HostArray<Word> words(integers.size());
        if constexpr (std::is_integral_v<T>) {
          std::ranges::transform(integers, words.begin(), [&](T value) { return word_of(value); });
        }
        return words;
      },
      std::exchange(file.values, {}));
}

void Elements<Word>::write(const std::string& path, std::span<const Word> words,
                           const std::vector<std::size_t>& shape) const {
  switch (bits) {
    case 8: return write_words_as<std::int8_t>(*this, path, words, shape);
    case 16: return write_words_as<std::int16_t>(*this, path, words, shape);
    case 32: return write_words_as<std::int32_t>(*this, path, words, shape);
    default: return write_words_as<std::int64_t>(*this, path, words, shape);
  }
}

std::string Elements<Word>::name() const { return (is_signed ? "i" : "u") + std::to_string(bits); }

Result::Field Elements<Word>::field(Word word) const {
  if (is_signed) return static_cast<std::int64_t>(value_of(word));
  return static_cast<std::uint64_t>(value_of(word));
}

}  // namespace crosslane::workloads
