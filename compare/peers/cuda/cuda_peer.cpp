#include "compare/peers/cuda/cuda_peer.hpp"

#include "compare/peers/cuda/flush.hpp"

namespace crosslane::peers::cuda {
namespace {

std::shared_ptr<CUevent_st> new_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "creating an event");
  return {event, cudaEventDestroy};
}

}  // namespace

CudaPeer::CudaPeer(const Assignment& assignment)
    : index_(assignment.device.index), flush_bytes_(assignment.flush_bytes) {
  check(cudaSetDevice(index_), "choosing the device");
  cudaStream_t created = nullptr;
  check(cudaStreamCreateWithFlags(&created, cudaStreamNonBlocking), "creating a stream");
  stream_ = {created, cudaStreamDestroy};
  start_ = new_event();
  stop_ = new_event();
  zeros_ = scratch(flush_bytes_);
  check(cudaMemsetAsync(zeros_, 0, flush_bytes_, stream()), "clearing memory");
  check(cudaStreamSynchronize(stream()), "clearing memory");
}

double CudaPeer::timed_step() {
  if (restore) restore();
  launch_flush(stream(), zeros_, flush_bytes_);
  check(cudaEventRecord(start_.get(), stream()), "recording an event");
  step();
  check(cudaEventRecord(stop_.get(), stream()), "recording an event");
  check(cudaGetLastError(), "launching");
  check(cudaEventSynchronize(stop_.get()), "running the step");
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()), "reading the clock");
  return milliseconds / 1e3;
}

int CudaPeer::attribute(cudaDeviceAttr which) const {
  int value = 0;
  check(cudaDeviceGetAttribute(&value, which, index_), "describing the device");
  return value;
}

void* CudaPeer::allocate(std::size_t bytes, void* /*host*/) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes), "allocating");
  memory_.emplace_back(memory, cudaFree);
  return memory;
}

void CudaPeer::copy_in(void* device, std::span<const std::byte> host) {
  check(cudaMemcpyAsync(device, host.data(), host.size(), cudaMemcpyHostToDevice, stream()),
        "uploading");
  check(cudaStreamSynchronize(stream()), "uploading");
}

void CudaPeer::copy_out(std::span<std::byte> host, void* device) {
  check(cudaMemcpyAsync(host.data(), device, host.size(), cudaMemcpyDeviceToHost, stream()),
        "downloading");
  check(cudaStreamSynchronize(stream()), "downloading");
}

}  // namespace crosslane::peers::cuda
