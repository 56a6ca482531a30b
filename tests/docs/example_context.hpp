#pragma once

// What the examples of the reference take for granted.

#include <crosslane/algorithms/cell_lists.hpp>
#include <crosslane/algorithms/gemv.hpp>
#include <crosslane/algorithms/random.hpp>
#include <crosslane/algorithms/reduce.hpp>
#include <crosslane/algorithms/sort.hpp>
#include <crosslane/crosslane.hpp>
#include <crosslane/models/arrays.hpp>
#include <crosslane/models/pipelines.hpp>
#include <crosslane/models/streams.hpp>
#include <crosslane/native.hpp>
#include <crosslane/shared_tunables.hpp>

#include <cstdint>
#include <vector>

namespace xl = crosslane;
namespace pl = crosslane::pipelines;

// On the host.
extern const xl::Device device;
extern const xl::Queue queue;
extern const xl::Buffer<float> x, y;
extern const xl::Buffer<std::uint32_t> cells;
extern const std::vector<float> samples;
extern const xl::Kernel<void(xl::InOut<float>, xl::In<float>, xl::Value<float>)> saxpy;
extern void* const stream;
extern float* const device_pointer;
extern const std::int64_t n;

// In a kernel.
extern const xl::InOutSpan<float> row, total;
