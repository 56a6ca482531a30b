#pragma once

#include <vector>

#include "compare/peers/data.hpp"

namespace crosslane::peers {

/// A peer with memory of its own on the device, which it keeps track of by opaque handles.
class DevicePeer : public Peer {
 public:
  [[nodiscard]] bool transfers() const override { return true; }

  void upload() override {
    for (const Mirror& mirror : inputs_) copy_in(mirror.device, mirror.host);
  }

  void poison() override { copy_in(output_.device, output_.host); }

  void download() override {
    copy_out(output_.host, output_.device);
    if (epilogue) epilogue();
  }

  /// Memory that `upload` fills from `host`; null if that is empty.
  template <class T>
  void* input(std::span<const T> host) {
    if (host.empty()) return nullptr;
    const auto bytes = std::as_writable_bytes(std::span(const_cast<T*>(host.data()), host.size()));
    return inputs_.emplace_back(Mirror{bytes, allocate(bytes.size(), bytes.data())}).device;
  }

  /// The memory that `download` copies to `host`.
  template <class T>
  void* output(std::span<T> host) {
    output_ = {std::as_writable_bytes(host), allocate(host.size_bytes(), host.data())};
    return output_.device;
  }

  void* scratch(std::size_t bytes) { return allocate(bytes, nullptr); }

  /// Queues the step's work.
  std::function<void()> step;
  /// Completes the output on the host, for the check.
  std::function<void()> epilogue;

 private:
  struct Mirror {
    std::span<std::byte> host;
    void* device = nullptr;
  };

  /// A device that shares the host's memory may use `host` itself, unless that is null.
  virtual void* allocate(std::size_t bytes, void* host) = 0;
  virtual void copy_in(void* device, std::span<const std::byte> host) = 0;
  virtual void copy_out(std::span<std::byte> host, void* device) = 0;

  std::vector<Mirror> inputs_;
  Mirror output_;
};

}  // namespace crosslane::peers
