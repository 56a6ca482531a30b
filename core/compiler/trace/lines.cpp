// The lines that statements and errors are charged to.

#include "core/compiler/ir/kernel_error.hpp"
#include "core/compiler/trace/recorder.hpp"

namespace crosslane::builder {

CalledFrom::CalledFrom(Location where) : call_{where} {
  if (trace::Recorder::current() != nullptr) {
    trace::Recorder::at(where).enter_call();
  } else {
    innermost_ = &ir::innermost_host_call();
    call_.outer = std::exchange(*innermost_, &call_);
  }
}

CalledFrom::~CalledFrom() {
  if (innermost_ != nullptr) {
    *innermost_ = call_.outer;
  } else if (trace::Recorder* recorder = trace::Recorder::current()) {
    recorder->leave_call();
  }
}

void refuse(Location where, std::string_view reason) {
  if (trace::Recorder::current() != nullptr) trace::Recorder::at(where).refuse(reason);
  throw ir::KernelError(where, reason);
}

}  // namespace crosslane::builder
