#pragma once

// The calls by which the kernel language records a kernel. Not for use by programs.

#include <crosslane/detail/types.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

namespace crosslane::detail {

/// Names a value, a variable, a memory or a region of one trace.
struct Handle {
  std::uint32_t id = 0;
  std::uint32_t trace = 0;
};

/// A host number, kept whole until the type it must take is known.
struct Literal {
  Type type;
  std::uint64_t bits;
};

template <Scalar T>
constexpr Literal literal(T number) {
  if constexpr (Real<T>) {
    return {Type::f64, std::bit_cast<std::uint64_t>(static_cast<double>(number))};
  } else if constexpr (std::is_signed_v<T>) {
    return {Type::i64, static_cast<std::uint64_t>(static_cast<std::int64_t>(number))};
  } else {
    return {Type::u64, static_cast<std::uint64_t>(number)};
  }
}

/// A field, `offset` bytes into element `index` of a memory whose elements have `stride` bytes.
struct Place {
  Handle memory;
  Handle index;
  std::size_t stride = 0;
  std::size_t offset = 0;
};

/// A buffer argument as the kernel sees it. Pitches count elements.
struct BufferHandles {
  Handle memory;
  std::array<Handle, 3> extents;
  std::array<Handle, 2> pitches;
};

/// While it lives, statements are charged to `where`, so that errors in library code name the
/// user's line. The outermost one wins.
class ChargeTo {
 public:
  explicit ChargeTo(Location where);
  ChargeTo(const ChargeTo&) = delete;
  ChargeTo& operator=(const ChargeTo&) = delete;
  ~ChargeTo();

 private:
  bool outermost_;
};

[[noreturn]] void refuse(std::string_view reason, Location where);

/// What a name on the host stands for.
enum class Binding : std::uint8_t { value, memory };

// Values and variables.
Handle constant(Type type, Literal number, Location where);
Handle apply(Op op, Type result, std::initializer_list<Handle> operands, Location where);
Handle current_region() noexcept;
void require_rebindable(Handle region, Binding binding);
Handle declare_variable(Handle initial, Location where);
/// A second variable with the same value. Nothing is recorded if one of the two is dropped first.
Handle move_variable(Handle variable) noexcept;
void drop_variable(Handle variable) noexcept;
Handle read_variable(Handle variable, Location where);
void write_variable(Handle variable, Handle value, Location where);

// Arguments and memory.
Handle scalar_argument(Type type);
BufferHandles buffer_argument(Access access, int dimensions, std::size_t element_bytes);
Handle shared_memory(std::int64_t count, std::size_t element_bytes, Location where);
Handle private_memory(std::int64_t count, std::size_t element_bytes, Location where);
Handle constant_memory(std::span<const std::byte> bytes, Location where);
Handle load(const Place& place, Type type, Location where);
void store(const Place& place, Handle value, Location where);
Handle atomic(AtomicOp op, const Place& place, Type type, std::initializer_list<Handle> operands,
              Order order, Scope scope, Location where);

// Control flow. Each `begin` returns the region that the matching `end_region` closes.
Handle begin_if(Handle condition, Location where);
Handle begin_else(Handle then_region, Location where);
Handle begin_loop(Location where);
Handle begin_for(Handle begin, Handle end, Handle step, int unroll, Handle& counter,
                 Location where);
/// False in a trace that looks for what a region's body does to the host's variables.
bool runs_body(Handle region);
void end_region(Handle region);
void abandon_region(Handle region) noexcept;

// Items and groups.
void declare_groups(std::array<int, 3> size, std::array<std::int64_t, 3> covers, Location where);
Handle local_id(Location where);
Handle group_id(int dimension, Location where);
Handle group_count(int dimension, Location where);
void barrier(Location where);
Handle shuffle(Handle value, Handle lane, Location where);
Handle ballot(Handle predicate, Location where);

void print(std::string_view format, std::initializer_list<Handle> values, Location where);
void check(Handle condition, std::string_view format, std::initializer_list<Handle> values,
           Location where);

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
  Handle region_ = current_region();
};

}  // namespace crosslane::detail
