#pragma once

// What the kernel language needs besides the builder, because its values live in the host's
// variables and its bodies are the host's functions. Not for use by programs.

#include <crosslane/builder.hpp>

namespace crosslane::detail {

/// A second variable with the same value. Nothing is recorded if one of the two is dropped first.
builder::Variable move_variable(builder::Variable variable) noexcept;
void drop_variable(builder::Variable variable) noexcept;

/// The reverse of `builder::literal`.
template <Leaf T>
constexpr T number_in(builder::Literal number) {
  if constexpr (Real16<T>) {
    return T::from_bits(static_cast<std::uint16_t>(number.bits));
  } else if constexpr (Real<T>) {
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    return std::bit_cast<T>(static_cast<Bits>(number.bits));
  } else {
    return static_cast<T>(number.bits);
  }
}

/// The number that a value holds outside a kernel. One of a kernel is refused.
builder::Literal host_number(builder::Value value);
/// `builder::write`, but also outside a kernel, where the handle holds the number.
void assign(builder::Variable& variable, builder::Value value, Location where);

builder::Region current_region() noexcept;
/// False in a trace that looks for what a region's body does to the host's variables.
bool runs_body(builder::Region region);
/// For a loop that the host has jumped out of.
void abandon_region(builder::Region region) noexcept;

/// Follows each run of a loop's body. A trace runs it once, and the host as often as it takes.
/// When these say no, they have ended the loop.
bool has_next_turn(builder::Region body);
bool has_next_turn(builder::CountedLoop& loop, builder::Value limit, builder::Value step);
/// Ends a loop of the host that an exception leaves; others stay as they are.
void unwind_loop(builder::Region body) noexcept;

/// What a name on the host stands for.
enum class Binding : std::uint8_t { value, memory };

void require_rebindable(builder::Region region, Binding binding);

/// The region in which a name was made. As a member, it keeps a deeper region from assigning to
/// the name, which would happen for all items, and only once.
template <Binding binding>
class Home {
 public:
  Home() = default;
  Home(const Home& /*other*/) {}
  ~Home() = default;

  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): nothing is copied.
  Home& operator=(const Home& /*other*/) {
    require_rebindable(region_, binding);
    return *this;
  }

 private:
  builder::Region region_ = current_region();
};

}  // namespace crosslane::detail
