#pragma once

#include <crosslane/device_info.hpp>
#include <crosslane/tuner.hpp>

#include <limits>
#include <string>
#include <string_view>

#include "compare/results/ceilings.hpp"
#include "compare/results/row.hpp"

namespace crosslane::tool {

/// What a worker tells the process that started it.
struct Message {
  enum class Kind : std::uint8_t {
    /// `row` is being worked on, and counts as hung after `seconds` without another message.
    working,
    /// `row` is final.
    row,
    devices,
    ceilings,
    /// Of a search: `tuning` has one more trial, and its tunables too if it takes the lead.
    trial,
    /// `tuning` is final.
    tuned,
    /// `text` is for the user.
    warning,
    /// The whole command fails, with `text` and `exit_code`.
    refusal,
  };

  Kind kind = Kind::working;
  Row row;
  double seconds = std::numeric_limits<double>::infinity();
  DeviceList devices;
  Ceilings ceilings;
  std::string text;
  int exit_code = 0;
  /// With `working`, its tunables are the candidate that is about to run.
  TuneResult tuning;
};

/// Bytes that only the same executable can decode.
[[nodiscard]] std::string encode(Message message);

/// Takes one message from the front of `bytes`, if all of it has arrived.
[[nodiscard]] std::optional<Message> decode(std::string& bytes);

}  // namespace crosslane::tool
