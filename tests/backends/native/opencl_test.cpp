#include <CL/cl.h>

#include "tests/backends/native/common.hpp"

namespace crosslane::testing {
namespace {

/// A program's own context, of all devices of a platform, and its queue on the hardware of `ours`.
class ClSetup {
 public:
  explicit ClSetup(const Native& ours, cl_command_queue_properties properties = 0) {
    cl_device_id device = nullptr;
    clGetCommandQueueInfo(static_cast<cl_command_queue>(ours.queue(ours.device().queue())),
                          CL_QUEUE_DEVICE, sizeof(cl_device_id), static_cast<void*>(&device),
                          nullptr);
    std::array<cl_context_properties, 3> platform{CL_CONTEXT_PLATFORM};
    clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof(platform[1]), &platform[1], nullptr);
    context_ = {
        clCreateContextFromType(platform.data(), CL_DEVICE_TYPE_ALL, nullptr, nullptr, nullptr),
        clReleaseContext};
    queue_ = {clCreateCommandQueue(context_.get(), device, properties, nullptr),
              clReleaseCommandQueue};
    REQUIRE(queue() != nullptr);
  }

  [[nodiscard]] cl_command_queue queue() const { return queue_.get(); }

  cl_mem memory(Floats values, cl_mem_flags flags = CL_MEM_READ_WRITE) {
    return keep(clCreateBuffer(context_.get(), flags | CL_MEM_COPY_HOST_PTR,
                               values.size() * sizeof(float), values.data(), nullptr));
  }

  cl_mem part(cl_mem whole, cl_buffer_region bytes) {
    return keep(clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &bytes, nullptr));
  }

  [[nodiscard]] Floats read(void* memory, std::size_t first, std::size_t count) const {
    Floats values(count);
    REQUIRE(clEnqueueReadBuffer(queue(), static_cast<cl_mem>(memory), CL_TRUE,
                                first * sizeof(float), count * sizeof(float), values.data(), 0,
                                nullptr, nullptr) == CL_SUCCESS);
    return values;
  }

 private:
  cl_mem keep(cl_mem memory) {
    REQUIRE(memory != nullptr);
    return memories_.emplace_back(memory, clReleaseMemObject).get();
  }

  std::shared_ptr<_cl_context> context_;
  std::shared_ptr<_cl_command_queue> queue_;
  std::vector<std::shared_ptr<_cl_mem>> memories_;
};

TEST_CASE("kernels work on a program's cl_mem, in order on its queue, and leave both to it") {
  for_each_native("opencl", [](const Native& ours) {
    ClSetup theirs(ours);
    cl_mem from = theirs.memory({1, 2, 3, 4, 5, 6, 7, 8}, CL_MEM_READ_ONLY);
    cl_mem to = theirs.memory(Floats(8, -1));
    {
      const Native cl = Native::open("opencl", theirs.queue());
      const Device& device = cl.device();
      CHECK(device.info().id == ours.device().info().id);
      CHECK(cl.queue(device.queue()) == theirs.queue());
      const auto middle = device.buffer<float>(7);
      device.launch(twice, 7, middle, cl.wrap<float>(from, 7));
      const NativeView tail = cl.view(middle.slice(5, 2));
      CHECK(theirs.read(tail.handle, tail.offset, 2) == Floats{12, 14});
      cl.wrap_queue(theirs.queue()).launch(twice, 7, cl.wrap<float>(to, 7), middle);
      device.finish();
    }
    CHECK(theirs.read(to, 0, 8) == Floats{4, 8, 12, 16, 20, 24, 28, -1});
  });
}

TEST_CASE("overlap is seen through a second wrap, a sub-buffer and a cl_mem that we gave out") {
  for_each_native("opencl", [](const Native& ours) {
    ClSetup theirs(ours);
    const Native cl = Native::open("opencl", theirs.queue());
    const Device& device = cl.device();
    cl_mem memory = theirs.memory(Floats(2048, 3));
    const auto whole = cl.wrap<float>(memory, 2048);
    const auto upper = cl.wrap<float>(theirs.part(memory, {4096, 4096}), 1024);
    const auto own = device.buffer<float>(4);
    check_overlap(device, whole, cl.wrap<float>(memory, 1));
    check_overlap(device, whole.slice(0, 1025), upper);
    check_overlap(device, own, cl.wrap<float>(cl.view(own).handle, 4));
    device.queue().copy(own, upper.slice(0, 4));
    CHECK(own.read() == Floats(4, 3));
    CHECK_NOTHROW(device.launch(twice, 0, whole.slice(0, 1024), upper));
  });
}

TEST_CASE("a wide load stays within a cl_mem that ends in the middle of a block") {
  for_each_native("opencl", [](const Native& ours) {
    ClSetup theirs(ours);
    const Native cl = Native::open("opencl", theirs.queue());
    const Device& device = cl.device();
    const auto odd = cl.wrap<float>(theirs.memory({1, 2, 3, 4, 5, 6, 7}), 7);
    const auto to = device.buffer<float>(7);
    device.launch(twice, 4, to, odd.slice(0, 4));
    device.launch(twice, 7, to, device.buffer(Floats(7)));
    CHECK(device.compiled_kernels().size() == 1);
    device.launch(twice, 7, to, odd);
    CHECK(device.compiled_kernels().size() == 2);
    CHECK(to.read() == Floats{2, 4, 6, 8, 10, 12, 14});
  });
}

TEST_CASE("OpenCL handles that a device cannot use are refused with the reason") {
  for_each_native("opencl", [](const Native& ours) {
    ClSetup theirs(ours);
    const Native cl = Native::open("opencl", theirs.queue());
    cl_mem memory = theirs.memory(Floats(4));
    const auto constant = cl.wrap<float>(theirs.memory(Floats(4), CL_MEM_READ_ONLY), 4);
    check_refused([&] { return ours.wrap<float>(memory, 4); }, "another context");
    check_refused([&] { return ours.wrap_queue(theirs.queue()); }, "another context");
    check_refused([&] { return cl.wrap<float>(memory, 5); },
                  "20 bytes were asked for, and it has 16");
    check_refused([&] { return cl.wrap<float>(cl_mem{}, 1); }, "null");
    check_refused([&] { return cl.wrap<float>(theirs.memory({1}, CL_MEM_WRITE_ONLY), 1); },
                  "write-only");
    check_refused([&] { return cl.wrap_queue(nullptr); }, "no OpenCL queue");
    check_refused([&] { return Native::open("opencl", nullptr); }, "no OpenCL queue");
    check_refused([&] { return cl.pointer(constant); }, "Native::view");
    check_refused([&] { constant.write(Floats(4)); }, "const");
    CHECK(cl.wrap<float>(cl_mem{}, 0).empty());

    const ClSetup unordered(ours, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    check_refused([&] { return Native::open("opencl", unordered.queue()); }, "out of order");
  });
}

}  // namespace
}  // namespace crosslane::testing
