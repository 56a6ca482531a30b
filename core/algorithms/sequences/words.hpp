#pragma once

// Elements of any type as words of 32 bits, for code that only moves them.

#include <crosslane/algorithms/detail/records.hpp>

namespace crosslane::detail {

using Word = Value<std::uint32_t>;
using Words = std::vector<Word>;

/// Each scalar takes one word, or two if it has 64 bits.
int word_count(const RecordType& type);

Words to_words(const Record& record);
Record from_words(const RecordType& type, const Words& words);

}  // namespace crosslane::detail
