// Uses a device from the destructor of an object that is older than the driver's own.

#include <crosslane/crosslane.hpp>

#include <iostream>
#include <optional>

namespace {

namespace xl = crosslane;

class LateUser {
 public:
  LateUser() noexcept = default;
  LateUser(const LateUser&) = delete;
  LateUser& operator=(const LateUser&) = delete;

  ~LateUser() {
    if (!work_) return;
    attempt("read", [] {});
    attempt("known kernel", [&] { launch_known(); });
    attempt("new kernel", [&] {
      const xl::Kernel twice("twice", [](xl::InOut<float> x) { x[0] *= 2; });
      work_->device.launch(twice, 1, work_->number);
    });
    attempt("new device", [] { static_cast<void>(xl::Device::open("vulkan")); });
  }

  void start() { work_.emplace(); }
  void launch_known() { work_->device.launch(work_->increment, 1, work_->number); }

 private:
  struct Work {
    xl::Device device = xl::Device::open("vulkan");
    xl::Buffer<float> number = device.buffer(std::vector<float>{1});
    xl::Kernel<void(xl::InOut<float>)> increment{"increment",
                                                 [](xl::InOut<float> x) { x[0] += 1; }};
  };

  template <class Action>
  void attempt(const char* name, const Action& action) noexcept {
    std::cout << name << ": ";
    try {
      action();
      std::cout << work_->number.read()[0] << '\n';
    } catch (const std::exception& error) {
      std::cout << error.what() << '\n';
    }
  }

  std::optional<Work> work_;
};

LateUser user;

}  // namespace

int main() try {
  user.start();
  user.launch_known();
} catch (const std::exception& error) {
  std::cout << "skipped: " << error.what() << '\n';
}
