#pragma once

#include <crosslane/value.hpp>

namespace crosslane {

namespace detail {

template <class Body>
concept Block = std::invocable<Body&> && std::is_void_v<std::invoke_result_t<Body&>>;

template <class Body>
void fill_region(Handle region, Body& body) {
  if (runs_body(region)) body();
  end_region(region);
}

template <class Body>
concept LazyCondition = std::invocable<Body&> && TracedBool<std::invoke_result_t<Body&>>;

}  // namespace detail

/// What `if_` returns, to hang an `else_` on.
class Branch {
 public:
  explicit Branch(detail::Handle then_region) : then_region_(then_region) {}

  template <detail::Block Body>
  void else_(Body body, Location where = Location::current()) && {
    detail::fill_region(detail::begin_else(then_region_, where), body);
  }

 private:
  detail::Handle then_region_;
};

/// Runs `body` in the items where `condition` holds.
template <detail::Block Body>
Branch if_(detail::Operand<bool> condition, Body body) {
  const detail::Handle region = detail::begin_if(condition.handle, condition.where);
  detail::fill_region(region, body);
  return Branch(region);
}

/// Leaves the innermost traced loop.
void break_(Location where = Location::current());

/// Goes on with the next turn of the innermost traced loop.
void continue_(Location where = Location::current());

/// Ends the kernel for this item.
void return_(Location where = Location::current());

/// Repeats `body` until it calls `break_`.
template <detail::Block Body>
void loop(Body body, Location where = Location::current()) {
  detail::fill_region(detail::begin_loop(where), body);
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
    Value<T> operator*() const { return Value<T>(range_->counter_); }
    void operator++() { range_->close(); }
    bool operator==(End /*end*/) const { return !range_->open_; }

   private:
    Range* range_;
  };

  Range(detail::Handle begin, detail::Handle end, detail::Handle step, int unroll, Location where)
      : begin_(begin), end_(end), step_(step), unroll_(unroll), where_(where) {}
  Range(const Range&) = delete;
  Range& operator=(const Range&) = delete;

  ~Range() {
    if (open_) detail::abandon_region(region_);
  }

  /// The same loop, with a hint that the device's compiler should unroll it `factor` times.
  [[nodiscard]] Range unroll(int factor) const { return {begin_, end_, step_, factor, where_}; }

  Iterator begin() {
    region_ = detail::begin_for(begin_, end_, step_, unroll_, counter_, where_);
    open_ = true;
    if (!detail::runs_body(region_)) close();
    return Iterator(*this);
  }
  [[nodiscard]] End end() const { return {}; }

 private:
  void close() {
    open_ = false;
    detail::end_region(region_);
  }

  detail::Handle begin_, end_, step_, counter_, region_;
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
template <detail::TracedBool Left, detail::LazyCondition Right>
Value<bool> operator&&(const Left& left, Right right) {
  Var<bool> result(left, Location{});
  if_({result, Location{}}, [&] { result = right(); });
  return {result, Location{}};
}

/// Short-circuit or: `i >= n || [&] { return x[i] > 0; }`.
template <detail::TracedBool Left, detail::LazyCondition Right>
Value<bool> operator||(const Left& left, Right right) {
  Var<bool> result(left, Location{});
  if_({result, Location{}}, [] {}).else_([&] { result = right(); }, Location{});
  return {result, Location{}};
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
