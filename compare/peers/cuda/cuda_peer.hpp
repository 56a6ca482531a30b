#pragma once

#include <cuda_runtime_api.h>

#include "compare/peers/cuda/check.hpp"
#include "compare/peers/device_peer.hpp"

namespace crosslane::peers::cuda {

/// A stream, its memory and its clock, for every peer that runs on CUDA.
class CudaPeer final : public DevicePeer {
 public:
  explicit CudaPeer(const Assignment& assignment);
  /// A library's handle, which the step holds, must go before the stream.
  ~CudaPeer() override { step = nullptr; }

  double timed_step() override;

  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }
  [[nodiscard]] int attribute(cudaDeviceAttr which) const;

  template <class T>
  const T* typed_input(std::span<const T> host) {
    return static_cast<const T*>(input(host));
  }

  template <class T>
  T* typed_output(std::span<T> host) {
    return static_cast<T*>(output(host));
  }

  template <class T>
  T* typed_scratch(std::size_t count) {
    return count == 0 ? nullptr : static_cast<T*>(scratch(count * sizeof(T)));
  }

 private:
  void* allocate(std::size_t bytes, void* host) override;
  void copy_in(void* device, std::span<const std::byte> host) override;
  void copy_out(std::span<std::byte> host, void* device) override;

  int index_;
  std::shared_ptr<CUstream_st> stream_;
  std::shared_ptr<CUevent_st> start_, stop_;
  std::vector<std::shared_ptr<void>> memory_;
  std::size_t flush_bytes_;
  void* zeros_ = nullptr;
};

}  // namespace crosslane::peers::cuda
