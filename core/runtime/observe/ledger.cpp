#include "core/runtime/observe/ledger.hpp"

#include "core/support/hash.hpp"

#include <algorithm>

namespace crosslane::observation {

const Account& Ledger::account_of(const runtime::Work& work) {
  const std::scoped_lock lock(mutex_);
  if (work.kernel != nullptr) {
    Account& account = by_variant_[work.variant->serial];
    if (account.tally == nullptr) account = open_account(work);
    return account;
  }
  const Activity from_device = work.to != nullptr ? Activity::copy : Activity::download;
  const Activity activity = work.from != nullptr ? from_device : Activity::upload;
  Account& account = of_copies_[activity];
  if (account.tally == nullptr) {
    Label label = blank_;
    label.activity = activity;
    account.tally = &channel_.board().tallies[channel_.tally_for(std::move(label))];
  }
  return account;
}

Account Ledger::open_account(const runtime::Work& launch) {
  const ir::Function& function = launch.kernel->function;
  const CompiledKernel& compiled = launch.variant->report;
  Account account{.kernel = support::hash_of(function.name)};
  Label label = blank_;
  label.name = function.name;
  label.kernel = account.kernel;
  const std::size_t tally = channel_.tally_for(std::move(label));
  account.tally = &channel_.board().tallies[tally];
  account.tally->compile_nanoseconds += static_cast<std::int64_t>(compiled.seconds * 1e9);
  if (channel_.request().purpose == Purpose::time) return account;

  account.code_hash = support::hash_of(compiled.source, account.kernel);
  account.has_reals = std::ranges::any_of(function.values, ir::is_float, &ir::ValueInfo::type);
  account.stores = layouts_stored_by(function, launch.views.size());
  if (reported_code_.insert(account.code_hash).second)
    channel_.append(encoded(Head::Kind::code, Code{tally, compiled}));
  return account;
}

}  // namespace crosslane::observation
