#pragma once

// A kernel's function reads and writes variables of the host, which no trace shows. Running it
// again, and comparing the traces, shows where that gives a result other than the code suggests.

#include "core/compiler/trace/trace.hpp"

namespace crosslane::trace {

/// Runs the kernel's function, without the bodies at `left_out`.
TracedKernel record(const detail::KernelDefinition& kernel, std::string_view fixed,
                    const Environment& environment, std::optional<Site> left_out = {});

/// Throws `KernelError` if the function no longer records `earlier`.
void require_unchanged(const detail::KernelDefinition& kernel, std::string_view fixed,
                       const Environment& environment, const Transcript& earlier);

/// Throws `KernelError` if the body of a traced branch or loop assigns to a variable of the host
/// on which other statements of `recorded` depend.
void require_no_host_assignment(const detail::KernelDefinition& kernel, std::string_view fixed,
                                const Environment& environment, const TracedKernel& recorded);

}  // namespace crosslane::trace
