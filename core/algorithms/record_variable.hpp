#pragma once

#include <crosslane/struct.hpp>

namespace crosslane::detail {

/// A variable for each field of a record. Copies refer to the same ones.
class RecordVariable {
 public:
  RecordVariable() = default;
  explicit RecordVariable(const Record& initial) {
    for (const builder::Value field : initial) fields_.push_back(builder::declare(field));
  }

  [[nodiscard]] Record read() const {
    Record record;
    for (const builder::Variable field : fields_) record.push_back(builder::read(field));
    return record;
  }

  void write(const Record& record) const {
    for (std::size_t k = 0; k < fields_.size(); ++k) builder::write(fields_[k], record[k]);
  }

 private:
  std::vector<builder::Variable> fields_;
};

}  // namespace crosslane::detail
