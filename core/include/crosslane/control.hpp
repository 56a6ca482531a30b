#pragma once

#include <crosslane/value.hpp>

#include <functional>

namespace crosslane {

namespace detail {

template <class Body>
concept Block = std::invocable<Body&> && std::is_void_v<std::invoke_result_t<Body&>>;

template <class Body>
void fill_region(builder::Region region, Body& body) {
  if (runs_body(region)) body();
  builder::end(region);
}

struct LoopScope {
  explicit LoopScope(builder::Region region) : body(region) {}
  LoopScope(const LoopScope&) = delete;
  LoopScope& operator=(const LoopScope&) = delete;
  ~LoopScope() { unwind_loop(body); }

  builder::Region body;
};

template <class Body>
concept LazyCondition = std::invocable<Body&> && TracedBool<std::invoke_result_t<Body&>>;

/// The right side of a short circuit, with the user's line.
struct LazyOperand {
  template <LazyCondition Condition>
  LazyOperand(Condition&& condition, Location location = Location::current())
      : evaluate([&condition] { return Value<bool>(condition(), Location{}); }), where(location) {}

  std::function<Value<bool>()> evaluate;
  Location where;
};

}  // namespace detail

/// What `if_` returns, to hang an `else_` on.
class Branch {
 public:
  explicit Branch(builder::Region then_region) : then_region_(then_region) {}

  template <detail::Block Body>
  void else_(Body body, Location where = Location::current()) && {
    detail::fill_region(builder::begin_else(then_region_, where), body);
  }

 private:
  builder::Region then_region_;
};

/// Runs `body` in the items where `condition` holds.
template <detail::Block Body>
Branch if_(detail::Operand<bool> condition, Body body) {
  const builder::Region region = builder::begin_if(condition.handle, condition.where);
  detail::fill_region(region, body);
  return Branch(region);
}

/// Leaves the innermost traced loop.
inline void break_(Location where = Location::current()) {
  builder::jump(builder::Jump::break_loop, where);
}

/// Goes on with the next turn of the innermost traced loop.
inline void continue_(Location where = Location::current()) {
  builder::jump(builder::Jump::continue_loop, where);
}

/// Ends the kernel for this item.
inline void return_(Location where = Location::current()) {
  builder::jump(builder::Jump::exit_kernel, where);
}

/// Repeats `body` until it calls `break_`.
template <detail::Block Body>
void loop(Body body, Location where = Location::current()) {
  const detail::LoopScope scope(builder::begin_loop(where));
  do {
    if (detail::runs_body(scope.body)) body();
  } while (detail::has_next_turn(scope.body));
}

/// Repeats `body` while `condition()` holds.
template <detail::LazyCondition Condition, detail::Block Body>
void while_(Condition condition, Body body, Location where = Location::current()) {
  loop(
      [&] {
        if_({!condition(), where}, [&] { break_(where); });
        body();
      },
      where);
}

/// A counted loop on the device, for use in a range-for. The host runs the body once a trace.
template <Integer T>
class Range {
 public:
  struct End {};

  class Iterator {
   public:
    explicit Iterator(Range& range) : range_(&range) {}
    Value<T> operator*() const { return Value<T>(range_->loop_.counter); }
    void operator++() { range_->end_turn(); }
    bool operator==(End /*end*/) const { return !range_->open_; }

   private:
    Range* range_;
  };

  Range(builder::Value begin, builder::Value end, builder::Value step, int unroll, Location where)
      : begin_(begin), end_(end), step_(step), unroll_(unroll), where_(where) {}
  Range(const Range&) = delete;
  Range& operator=(const Range&) = delete;

  ~Range() {
    if (open_) detail::abandon_region(loop_.body);
  }

  /// The same loop, with a hint that the device's compiler should unroll it `factor` times.
  [[nodiscard]] Range unroll(int factor) const { return {begin_, end_, step_, factor, where_}; }

  Iterator begin() {
    loop_ = builder::begin_for(begin_, end_, step_, unroll_, where_);
    open_ = true;
    if (!detail::runs_body(loop_.body)) end_turn();
    return Iterator(*this);
  }
  [[nodiscard]] End end() const { return {}; }

 private:
  void end_turn() {
    open_ = false;  // Also if the next line throws.
    open_ = detail::has_next_turn(loop_, end_, step_);
  }

  builder::Value begin_, end_, step_;
  builder::CountedLoop loop_;
  int unroll_;
  Location where_;
  bool open_ = false;
};

/// Counts from `begin` up to, but not including, `end`. A negative host number as `step` counts
/// down; a traced step must be positive. `end + step` must fit the counter's type.
template <class Begin, class End, class Step = int, Integer T = detail::Common<Begin, End>>
  requires Integer<detail::TypeOf<Step>>
Range<T> range(const Begin& begin, const End& end, const Step& step = 1,
               Location where = Location::current()) {
  const detail::Operand<T> first(begin, where);
  const detail::Operand<T> last(end, where);
  return {first.handle, last.handle, detail::Operand<T>(step, where).handle, 0, where};
}

/// Counts from 0 up to, but not including, `end`.
template <class End, Integer T = detail::TypeOf<End>>
Range<T> range(const End& end, Location where = Location::current()) {
  return range(T{0}, end, 1, where);
}

/// Short-circuit and: `i < n && [&] { return x[i] > 0; }`.
template <detail::TracedBool Left>
Value<bool> operator&&(const Left& left, const detail::LazyOperand& right) {
  const builder::CalledFrom call(right.where);
  Var<bool> result = left;
  if_(result, [&] { result = right.evaluate(); });
  return result;
}

/// Short-circuit or: `i >= n || [&] { return x[i] > 0; }`.
template <detail::TracedBool Left>
Value<bool> operator||(const Left& left, const detail::LazyOperand& right) {
  const builder::CalledFrom call(right.where);
  Var<bool> result = left;
  if_(result, [] {}).else_([&] { result = right.evaluate(); });
  return result;
}

template <class Left, detail::TracedBool Right>
Value<bool> operator&&(const Left& /*left*/, const Right& right) {
  static_assert(detail::never<Left>,
                "C++ would evaluate both sides of this &&. Write a & b if that is harmless, "
                "or a && [&] { return b; } to short-circuit.");
  return right;
}

template <class Left, detail::TracedBool Right>
Value<bool> operator||(const Left& /*left*/, const Right& right) {
  static_assert(detail::never<Left>,
                "C++ would evaluate both sides of this ||. Write a | b if that is harmless, "
                "or a || [&] { return b; } to short-circuit.");
  return right;
}

}  // namespace crosslane
