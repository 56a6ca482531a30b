#include "core/compiler/ir/text/names.hpp"

#include <fmt/core.h>

namespace crosslane::ir::text {

Names::Names(Reader& reader) : reader_(reader) {
  for (const Given& given : given_values())
    meanings_[given.name] = {Sort::leaf, given.payload, given.origin, given.type};
}

void Names::define(std::string_view name, const Meaning& meaning) {
  if (type_of_literal(name) || name.find(':') != name.npos)
    reader_.fail(fmt::format("{} cannot be a name", shown(name)));
  const auto [entry, is_new] = meanings_.try_emplace(name);
  if (!is_new && entry->second.is_in_scope)
    reader_.fail(fmt::format("{} is defined twice", shown(name)));
  entry->second = meaning;
  regions_.back().push_back(&entry->second);
}

const Names::Meaning& Names::find(std::string_view name) const {
  const auto entry = meanings_.find(name);
  if (entry == meanings_.end()) reader_.fail(fmt::format("{} is not defined", shown(name)));
  return entry->second;
}

const Names::Meaning& Names::take(Sort sort, std::string_view wanted) {
  const std::string_view name = reader_.word(wanted);
  const Meaning& meaning = find(name);
  if (meaning.sort != sort || meaning.origin != Origin::scalar_argument)
    reader_.fail(fmt::format("{} is not {}", shown(name), wanted));
  return meaning;
}

std::uint32_t Names::scalar() { return take(Sort::leaf, "a scalar argument").number; }

void Names::close_region() {
  for (Meaning* meaning : regions_.back()) meaning->is_in_scope = false;
  regions_.pop_back();
}

}  // namespace crosslane::ir::text
