#pragma once

#include <CL/cl.h>

#include <array>
#include <string>

#include "compare/peers/device_peer.hpp"

namespace crosslane::peers::opencl {

/// Throws a `DeviceError` that names `what` was being done.
void check(cl_int error, const char* what);

struct Grid {
  /// Rounded up to whole groups at the launch.
  std::array<std::size_t, 2> items;
  std::array<std::size_t, 2> group;
};

/// A context and a queue of its own on the device, with their memory and clock.
class OpenclPeer final : public DevicePeer {
 public:
  explicit OpenclPeer(const Assignment& assignment);

  double timed_step() override;
  [[nodiscard]] double compile_seconds() const override { return compile_seconds_; }

  /// Makes this the program that `launcher` takes kernels from.
  void compile(const std::string& source);

  /// A function that queues the kernel. Buffers are passed as the handles of `DevicePeer`.
  template <class... Arguments>
  std::function<void()> launcher(const char* name, Grid grid, const Arguments&... arguments) {
    const std::shared_ptr<_cl_kernel> kernel = new_kernel(name);
    cl_uint index = 0;
    (check(clSetKernelArg(kernel.get(), index++, sizeof(Arguments), &arguments),
           "setting an argument"),
     ...);
    return [=, this] { enqueue(kernel.get(), grid); };
  }

 private:
  void* allocate(std::size_t bytes, void* host) override;
  void copy_in(void* device, std::span<const std::byte> host) override;
  void copy_out(std::span<std::byte> host, void* device) override;

  [[nodiscard]] std::shared_ptr<_cl_kernel> new_kernel(const char* name) const;
  [[nodiscard]] std::shared_ptr<_cl_event> mark() const;
  [[nodiscard]] double flush_and_step();
  void enqueue(cl_kernel kernel, Grid grid) const;

  cl_device_id device_;
  bool borrows_;
  bool fast_;
  bool launched_ = false;
  double compile_seconds_ = 0;
  std::shared_ptr<_cl_context> context_;
  std::shared_ptr<_cl_command_queue> queue_;
  std::shared_ptr<_cl_program> program_;
  std::vector<std::shared_ptr<_cl_mem>> memory_;
  std::function<void()> flush_;
};

}  // namespace crosslane::peers::opencl
