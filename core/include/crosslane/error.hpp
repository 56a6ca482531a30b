#pragma once

#include <stdexcept>

namespace crosslane {

/// The base of every exception that Crosslane throws.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The caller's mistake: a malformed kernel, a bad argument, a failed `check`, bad input.
class UsageError : public Error {
 public:
  using Error::Error;
};

/// The backend check found a fault in a kernel as it ran, such as a race.
class FindingError : public UsageError {
 public:
  using UsageError::UsageError;
};

/// The device, its driver or its compiler failed.
class DeviceError : public Error {
 public:
  using Error::Error;
};

/// The backend or device is not there, or lacks a feature that the kernel needs.
class UnavailableError : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

/// The device cannot hold what was asked for.
class OutOfMemoryError : public DeviceError {
 public:
  using DeviceError::DeviceError;
};

/// A fault in Crosslane itself.
class InternalError : public Error {
 public:
  using Error::Error;
};

}  // namespace crosslane
