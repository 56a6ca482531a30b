#pragma once

#include "core/compiler/ir/text/reader.hpp"

#include <map>

namespace crosslane::ir::text {

/// What the names of a text stand for. The verifier checks where they are used; here a region's end
/// only frees its names for another definition.
class Names {
 public:
  enum class Sort : std::uint8_t { value, leaf, variable, memory };

  struct Meaning {
    Sort sort = Sort::value;
    /// An Id, a leaf's payload, or the number of a variable or memory.
    std::uint32_t number = 0;
    /// Of a leaf.
    Origin origin = Origin::scalar_argument;
    Type type = Type::i64;
    bool is_in_scope = true;
  };

  explicit Names(Reader& reader);

  void define(std::string_view name, const Meaning& meaning);
  [[nodiscard]] const Meaning& find(std::string_view name) const;

  /// These take a name from the reader.
  std::uint32_t variable() { return take(Sort::variable, "a variable").number; }
  std::uint32_t memory() { return take(Sort::memory, "a memory").number; }
  std::uint32_t scalar();

  void open_region() { regions_.emplace_back(); }
  void close_region();

 private:
  const Meaning& take(Sort sort, std::string_view wanted);

  Reader& reader_;
  std::map<std::string_view, Meaning> meanings_;
  std::vector<std::vector<Meaning*>> regions_{1};
};

}  // namespace crosslane::ir::text
