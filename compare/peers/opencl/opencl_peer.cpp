#include "compare/peers/opencl/opencl_peer.hpp"

#include <fmt/format.h>

#include <utility>

#include "compare/results/stopwatch.hpp"

namespace crosslane::peers::opencl {
namespace {

constexpr const char* flush_source = R"(
kernel void clear(global ulong2* zeros) { zeros[get_global_id(0)] = 0; }

kernel void sweep(global ulong2* zeros) {
  const ulong2 seen = zeros[get_global_id(0)];
  if ((seen.x | seen.y) != 0) zeros[get_global_id(0)] = 0;
}
)";

std::vector<cl_device_id> all_devices() {
  constexpr cl_uint most = 64;
  std::array<cl_platform_id, most> platforms{};
  cl_uint platform_count = 0;
  check(clGetPlatformIDs(most, platforms.data(), &platform_count), "listing platforms");
  std::vector<cl_device_id> devices;
  for (cl_platform_id platform : std::span(platforms).first(std::min(platform_count, most))) {
    std::array<cl_device_id, most> found{};
    cl_uint count = 0;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, most, found.data(), &count) != 0) continue;
    devices.insert(devices.end(), found.begin(), found.begin() + std::min(count, most));
  }
  return devices;
}

/// The device of that name; among several alike, the one at the same place in the list.
cl_device_id same_device(const DeviceInfo& info) {
  cl_device_id match = nullptr;
  int place = 0;
  for (cl_device_id device : all_devices()) {
    std::array<char, 1024> name{};
    clGetDeviceInfo(device, CL_DEVICE_NAME, name.size() - 1, name.data(), nullptr);
    const bool alike = std::string_view(name.data()).find(info.name) != std::string_view::npos;
    if (alike && (!match || place == info.index)) match = device;
    ++place;
  }
  require(match != nullptr, "the peer cannot find the device");
  return match;
}

cl_long nanoseconds_at(cl_event event) {
  cl_long nanoseconds = 0;
  check(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof(nanoseconds), &nanoseconds,
                                nullptr),
        "reading the clock");
  return nanoseconds;
}

}  // namespace

void check(cl_int error, const char* what) {
  if (error == CL_SUCCESS) return;
  const bool full = error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_OUT_OF_HOST_MEMORY ||
                    error == CL_INVALID_BUFFER_SIZE;
  require(error != CL_INVALID_WORK_GROUP_SIZE, "the peer's groups are too large for this device");
  throw DeviceError(fmt::format("{}: {} (OpenCL error {})", what,
                                full ? "memory ran out" : "the driver refused", error));
}

OpenclPeer::OpenclPeer(const Assignment& assignment)
    : device_(same_device(assignment.device)),
      borrows_(assignment.device.shares_host_memory),
      fast_(assignment.math == Math::fast) {
  cl_int error = CL_SUCCESS;
  cl_context context = clCreateContext(nullptr, 1, &device_, nullptr, nullptr, &error);
  check(error, "creating a context");
  context_ = {context, clReleaseContext};
  cl_command_queue queue =
      clCreateCommandQueue(context, device_, CL_QUEUE_PROFILING_ENABLE, &error);
  check(error, "creating a queue");
  queue_ = {queue, clReleaseCommandQueue};

  constexpr std::size_t group = 256;
  const std::size_t items = assignment.flush_bytes / sizeof(cl_ulong2) / group * group;
  void* zeros = scratch(items * sizeof(cl_ulong2));
  compile(flush_source);
  launcher("clear", {{items, 1}, {group, 1}}, zeros)();
  flush_ = launcher("sweep", {{items, 1}, {group, 1}}, zeros);
  flush_();
  check(clFinish(queue), "clearing memory");
}

void OpenclPeer::compile(const std::string& source) {
  const tool::Stopwatch watch;
  const char* text = source.c_str();
  cl_int error = CL_SUCCESS;
  cl_program program = clCreateProgramWithSource(context_.get(), 1, &text, nullptr, &error);
  check(error, "creating a program");
  program_ = {program, clReleaseProgram};
  const char* options = fast_ ? "-w -cl-fast-relaxed-math" : "-w";
  if (clBuildProgram(program, 1, &device_, options, nullptr, nullptr) != CL_SUCCESS) {
    std::vector<char> log(1 << 16);
    clGetProgramBuildInfo(program, device_, CL_PROGRAM_BUILD_LOG, log.size() - 1, log.data(),
                          nullptr);
    throw DeviceError(fmt::format("the peer's kernels do not compile: {}", log.data()));
  }
  compile_seconds_ = watch.seconds();
}

double OpenclPeer::timed_step() {
  if (std::exchange(launched_, true)) return flush_and_step();
  // Some drivers finish compiling at the first launch.
  const double first = flush_and_step();
  const double second = flush_and_step();
  compile_seconds_ += std::max(0.0, first - second);
  return std::max(first, second);
}

double OpenclPeer::flush_and_step() {
  flush_();
  const auto start = mark();
  step();
  const auto stop = mark();
  check(clFinish(queue_.get()), "running the step");
  return static_cast<double>(nanoseconds_at(stop.get()) - nanoseconds_at(start.get())) / 1e9;
}

void* OpenclPeer::allocate(std::size_t bytes, void* host) {
  void* borrowed = borrows_ ? host : nullptr;
  cl_int error = CL_SUCCESS;
  cl_mem memory =
      clCreateBuffer(context_.get(), CL_MEM_READ_WRITE | (borrowed ? CL_MEM_USE_HOST_PTR : 0),
                     bytes, borrowed, &error);
  check(error, "allocating");
  return memory_.emplace_back(memory, clReleaseMemObject).get();
}

void OpenclPeer::copy_in(void* device, std::span<const std::byte> host) {
  check(clEnqueueWriteBuffer(queue_.get(), static_cast<cl_mem>(device), CL_TRUE, 0, host.size(),
                             host.data(), 0, nullptr, nullptr),
        "uploading");
  check(clFinish(queue_.get()), "uploading");
}

void OpenclPeer::copy_out(std::span<std::byte> host, void* device) {
  check(clEnqueueReadBuffer(queue_.get(), static_cast<cl_mem>(device), CL_TRUE, 0, host.size(),
                            host.data(), 0, nullptr, nullptr),
        "downloading");
}

std::shared_ptr<_cl_kernel> OpenclPeer::new_kernel(const char* name) const {
  cl_int error = CL_SUCCESS;
  cl_kernel kernel = clCreateKernel(program_.get(), name, &error);
  check(error, "creating a kernel");
  return {kernel, clReleaseKernel};
}

std::shared_ptr<_cl_event> OpenclPeer::mark() const {
  cl_event event = nullptr;
  check(clEnqueueMarkerWithWaitList(queue_.get(), 0, nullptr, &event), "recording an event");
  std::shared_ptr<_cl_event> owned(event, clReleaseEvent);
  // As our own queues do, so that both sides are timed alike.
  check(clFlush(queue_.get()), "starting the work");
  return owned;
}

void OpenclPeer::enqueue(cl_kernel kernel, Grid grid) const {
  for (std::size_t d = 0; d < grid.items.size(); ++d) {
    grid.items[d] = (grid.items[d] + grid.group[d] - 1) / grid.group[d] * grid.group[d];
  }
  check(clEnqueueNDRangeKernel(queue_.get(), kernel, 2, nullptr, grid.items.data(),
                               grid.group.data(), 0, nullptr, nullptr),
        "launching");
}

}  // namespace crosslane::peers::opencl
