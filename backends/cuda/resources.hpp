#pragma once

#include <crosslane/device.hpp>

namespace crosslane::cuda {

/// What a kernel's source and the assembler's verbose log say of it, for an `architecture` such as
/// "sm_90".
std::optional<KernelResources> resources_in(std::string_view source, std::string_view log,
                                            std::string_view architecture, int group_size);

/// The most shared memory that a group can have on that architecture; 0 if it is not known.
int most_shared_bytes_of(std::string_view architecture);

/// For a GPU on which a group can have `most_bytes`. Every one has what a kernel may declare.
void describe_shared_memory(Traits& traits, int most_bytes);

}  // namespace crosslane::cuda
