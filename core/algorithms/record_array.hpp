#pragma once

#include <crosslane/algorithms/detail/records.hpp>
#include <crosslane/control.hpp>

namespace crosslane::detail {

/// A kernel's view of elements whose type is known only at run time.
class RecordArray {
 public:
  RecordArray(builder::Memory memory, RecordType type) : memory_(memory), type_(std::move(type)) {}

  static RecordArray shared(std::int64_t count, const RecordType& type) {
    return {builder::shared_array(count, type.bytes), type};
  }

  [[nodiscard]] const RecordType& type() const { return type_; }
  [[nodiscard]] Index size() const { return Index(builder::extent_of(memory_, 0)); }

  [[nodiscard]] Record load(const Index& index) const {
    Record record;
    for (const auto& [type, offset] : type_.fields) {
      record.push_back(builder::load({memory_, index.handle(), offset}, type));
    }
    return record;
  }

  void store(const Index& index, const Record& record) const {
    for (std::size_t k = 0; k < record.size(); ++k) {
      builder::store({memory_, index.handle(), type_.fields[k].offset}, record[k]);
    }
  }

 private:
  builder::Memory memory_;
  RecordType type_;
};

}  // namespace crosslane::detail
