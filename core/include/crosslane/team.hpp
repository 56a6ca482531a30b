#pragma once

#include <crosslane/device.hpp>
#include <crosslane/ranks.hpp>

#include <memory>
#include <string>
#include <vector>

namespace crosslane {

namespace detail {
struct TeamState;
}

/// The devices of this process that share jobs, with each other and with those of other ranks.
/// Copies refer to the same team, which one thread at a time may use.
class Team {
 public:
  /// Opens names of `Device::open` that are joined by "+", such as "cuda+openmp". A name without a
  /// number takes the next device of its kind each time it is used on a machine, by this rank or
  /// another. Weights, as in "cuda=3+openmp=1", fix the shares of every `Spread`.
  static Team open(std::string_view names = {}, const DeviceOptions& options = {},
                   const Ranks& ranks = Ranks::world());

  /// `Ranks{}` keeps the team's jobs within this process.
  Team(std::vector<Device> devices, const Ranks& ranks);

  [[nodiscard]] const std::vector<Device>& devices() const;
  [[nodiscard]] const Ranks& ranks() const;

  /// The one of them that "auto" would prefer. A job starts there.
  [[nodiscard]] const Device& lead() const;

  /// Such as "cuda:0+openmp:0", as `open` takes it.
  [[nodiscard]] std::string id() const;

  /// Blocks until all these devices are done.
  void finish() const;

  /// All the time spent on compiling, where devices that compile side by side count once.
  [[nodiscard]] double compile_seconds() const;

 private:
  friend struct detail::SpreadState;
  detail::Held<detail::TeamState> state_;
};

}  // namespace crosslane
