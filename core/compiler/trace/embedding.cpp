#include "core/compiler/trace/recorder.hpp"

#include <crosslane/detail/embedding.hpp>

namespace crosslane::detail {

using trace::Recorder;

// NOLINTNEXTLINE(bugprone-exception-escape): only a lack of memory could throw.
builder::Variable move_variable(builder::Variable variable) noexcept {
  Recorder* recorder = Recorder::current();
  return recorder != nullptr ? recorder->share_variable(variable) : variable;
}

void drop_variable(builder::Variable variable) noexcept {
  if (Recorder* recorder = Recorder::current()) recorder->drop_variable(variable);
}

builder::Region current_region() noexcept {
  const Recorder* recorder = Recorder::current();
  return recorder != nullptr ? recorder->region() : builder::Region{};
}

bool runs_body(builder::Region region) { return Recorder::at({}).runs_body(region); }

void abandon_region(builder::Region region) noexcept {
  if (Recorder* recorder = Recorder::current()) recorder->abandon(region);
}

void require_rebindable(builder::Region region, Binding binding) {
  const Recorder& recorder = Recorder::at({});
  const builder::Region present = recorder.region();
  // Regions are numbered as they open, so a greater number is not one around this one.
  if (region.trace == present.trace && region.id < present.id) {
    recorder.refuse(
        binding == Binding::value
            ? "a Value from outside is assigned to inside a traced branch or loop; declare it as "
              "an xl::Var"
            : "a view or array from outside is assigned to, or swapped, inside a traced branch or "
              "loop; keep an offset in an xl::Var instead");
  }
}

}  // namespace crosslane::detail
