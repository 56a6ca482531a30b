#pragma once

// Both ends of a kernel of which only some parameters have types of the language: the others are
// arrays of a program's elements, or the program's own parameters.

#include "core/algorithms/record_array.hpp"

#include <crosslane/queue.hpp>

namespace crosslane::detail {

/// Declares the parameters one after the other, in the kernel's function.
class ParameterList {
 public:
  explicit ParameterList(std::string_view fixed) : fixed_(fixed) {}

  template <class P>
  P next() {
    return Parameter<P>::trace(fixed_);
  }

  // NOLINTNEXTLINE(readability-convert-member-functions-to-static): it takes its turn.
  RecordArray next_array(Access access, const RecordType& type) {
    return {builder::buffer_parameter(access, 1, type.bytes), type};
  }

  /// What an `Unbound` function takes.
  [[nodiscard]] std::string_view rest() const { return fixed_; }

 private:
  std::string_view fixed_;
};

/// Gathers the arguments in the same order. It refers to the views, so it lasts for one expression.
class ArgumentList {
 public:
  template <class P>
  ArgumentList& add(const HostType<P>& argument) {
    HostArgument<P>::add(raw_, argument);
    return *this;
  }

  ArgumentList& add(const RawView& view) {
    raw_.views.push_back(&view);
    return *this;
  }

  ArgumentList& add(const RawArguments& rest) {
    raw_.views.insert(raw_.views.end(), rest.views.begin(), rest.views.end());
    raw_.scalars.insert(raw_.scalars.end(), rest.scalars.begin(), rest.scalars.end());
    raw_.fixed += rest.fixed;
    if (rest.misfit) raw_.misfit = rest.misfit;
    return *this;
  }

  [[nodiscard]] const RawArguments& raw() const { return raw_; }

  void launch(const Queue& queue, const builder::Kernel& kernel, const LaunchSize& size) const {
    queue.launch_raw(kernel.definition(), size, raw_);
  }

 private:
  RawArguments raw_;
};

}  // namespace crosslane::detail
