#include "core/algorithms/sequences/words.hpp"

namespace crosslane::detail {

int word_count(const RecordType& type) {
  int count = 0;
  for (const auto& field : type.fields) count += builder::size_of(field.type) == 8 ? 2 : 1;
  return count;
}

Words to_words(const Record& record) {
  Words words;
  for (const builder::Value scalar : record) {
    const Type type = builder::type_of(scalar);
    if (builder::size_of(type) == 8) {
      const Value<std::uint64_t> bits(builder::bit_cast(scalar, Type::u64));
      words.push_back(cast<std::uint32_t>(bits));
      words.push_back(cast<std::uint32_t>(bits >> 32));
    } else if (type == Type::f32) {
      words.emplace_back(builder::bit_cast(scalar, Type::u32));
    } else if (type == Type::f16 || type == Type::bf16) {
      words.emplace_back(builder::convert(builder::bit_cast(scalar, Type::u16), Type::u32));
    } else {
      words.emplace_back(builder::convert(scalar, Type::u32));
    }
  }
  return words;
}

Record from_words(const RecordType& type, const Words& words) {
  Record record;
  auto next = words.begin();
  for (const auto& field : type.fields) {
    if (builder::size_of(field.type) == 8) {
      const Value<std::uint64_t> low = *next++;
      const Value<std::uint64_t> bits = low | cast<std::uint64_t>(*next++) << 32;
      record.push_back(builder::bit_cast(bits.handle(), field.type));
    } else if (field.type == Type::f32) {
      record.push_back(builder::bit_cast(next++->handle(), field.type));
    } else if (field.type == Type::f16 || field.type == Type::bf16) {
      record.push_back(builder::bit_cast(cast<std::uint16_t>(*next++).handle(), field.type));
    } else {
      record.push_back(builder::convert(next++->handle(), field.type));
    }
  }
  return record;
}

}  // namespace crosslane::detail
