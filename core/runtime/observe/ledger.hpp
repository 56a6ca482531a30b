#pragma once

#include "core/runtime/observe/channel.hpp"
#include "core/runtime/observe/layout.hpp"
#include "core/runtime/observer.hpp"

#include <set>

namespace crosslane::observation {

/// One variant of a kernel, or one direction of copies.
struct Account {
  Tally* tally = nullptr;
  std::uint64_t kernel = 0;
  std::uint64_t code_hash = 0;
  bool has_reals = false;
  /// For each buffer argument.
  std::vector<Layout> stores;
};

/// Tells the tool what one device's work is. Any thread may use it.
class Ledger {
 public:
  Ledger(Channel& channel, DeviceInfo device, bool by_default)
      : channel_(channel), blank_{.device = std::move(device), .by_default = by_default} {}

  /// It lives as long as the ledger.
  const Account& account_of(const runtime::Work& work);

 private:
  Account open_account(const runtime::Work& launch);

  Channel& channel_;
  Label blank_;
  std::mutex mutex_;
  std::map<std::size_t, Account> by_variant_;
  std::map<Activity, Account> of_copies_;
  std::set<std::uint64_t> reported_code_;
};

}  // namespace crosslane::observation
