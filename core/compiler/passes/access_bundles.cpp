#include "core/compiler/passes/access_bundles.hpp"

#include <algorithm>
#include <set>

namespace crosslane::passes {
namespace {

class BundleFinder {
 public:
  BundleFinder(const ir::Function& function, const BlockLength& block_length)
      : function_(function), block_length_(block_length) {}

  std::vector<Bundle> run(const ir::Region& region) && {
    for (const ir::Statement& statement : region) {
      if (statement.kind == ir::Kind::load || statement.kind == ir::Kind::store) {
        add(statement);
      } else if (!ir::has(statement.kind, ir::KindRow::local)) {
        // Past a jump, only the rest of an aligned block is sure to exist.
        const bool may_leave =
            ir::jumps_out(statement) || ir::contains(statement, ir::Kind::exit_kernel);
        close_if([&](const Open& open) {
          return memory_of(open.model()).access != ir::Access::read ||
                 (may_leave && aligned_block_length(function_, open.model()) < open.bundle.length);
        });
      }
    }
    close_if([](const Open&) { return true; });
    return std::move(closed_);
  }

 private:
  struct Open {
    Bundle bundle;
    /// Offsets that may not join: for loads, those stored to since; for stores, those it has.
    std::set<std::int64_t> barred;

    [[nodiscard]] const ir::Statement& model() const { return *bundle.accesses.front(); }
  };

  [[nodiscard]] const ir::Memory& memory_of(const ir::Statement& access) const {
    return function_.memories[access.target];
  }

  /// Whether the two accesses' offsets tell if they touch the same element.
  [[nodiscard]] bool share_base(const ir::Statement& a, const ir::Statement& b) const {
    return a.target == b.target && a.operands[0] == b.operands[0] &&
           function_.accessed_type(a) == function_.accessed_type(b);
  }

  template <class Predicate>
  void close_if(Predicate predicate) {
    std::erase_if(open_, [&](Open& open) {
      if (!predicate(open)) return false;
      if (open.bundle.accesses.size() > 1 && open.bundle.length > 1) closed_.push_back(open.bundle);
      return true;
    });
  }

  [[nodiscard]] bool conflicts(const Open& open, const ir::Statement& access) const {
    const ir::Statement& model = open.model();
    if (model.target != access.target) return false;
    if (!share_base(model, access))
      return model.kind == ir::Kind::store || access.kind == ir::Kind::store;
    const bool moves_across = model.kind == ir::Kind::store || access.kind == ir::Kind::load;
    return moves_across && open.barred.contains(access.offset);
  }

  void add(const ir::Statement& access) {
    close_if([&](const Open& open) { return conflicts(open, access); });
    const std::int64_t length = block_length_(access);
    const std::int64_t first = access.offset & -length;
    auto home = std::ranges::find_if(open_, [&](const Open& open) {
      return open.bundle.first == first && open.model().kind == access.kind &&
             share_base(open.model(), access);
    });
    if (home == open_.end()) home = open_.insert(home, {.bundle = {{}, first, length}});
    home->bundle.accesses.push_back(&access);
    if (access.kind != ir::Kind::store) return;

    // All the bundle's stores now happen here, after the loads that are open.
    home->barred.insert(access.offset);
    for (Open& open : open_) {
      if (open.model().kind == ir::Kind::load && share_base(open.model(), access)) {
        open.barred.insert(home->barred.begin(), home->barred.end());
      }
    }
  }

  const ir::Function& function_;
  const BlockLength& block_length_;
  std::vector<Open> open_;
  std::vector<Bundle> closed_;
};

}  // namespace

std::int64_t aligned_block_length(const ir::Function& function, const ir::Statement& access) {
  const ir::Memory& memory = function.memories[access.target];
  const int size = ir::size_of(function.accessed_type(access));
  if (!memory.aligned) return 1;
  const int zero_bits = std::min(function.facts(access.operands[0]).zero_bits, 4);
  const int length = std::min(ir::widest_access / size, 1 << zero_bits);
  return length * size >= 4 ? length : 1;
}

std::vector<Bundle> find_bundles(const ir::Function& function, const ir::Region& region,
                                 const BlockLength& block_length) {
  return BundleFinder(function, block_length).run(region);
}

}  // namespace crosslane::passes
