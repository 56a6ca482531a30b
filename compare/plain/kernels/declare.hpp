#pragma once

// How a setup gives its kernel, and the same loop as the reference and the peers.

#include <crosslane/compare/random.hpp>
#include <crosslane/compare/setup.hpp>
#include <crosslane/crosslane.hpp>
#include <crosslane/native.hpp>

#include "compare/plain/loops/all.hpp"

namespace crosslane::plain {

using namespace compare;

std::vector<Workload> stencil_workloads();
std::vector<Workload> matrix_workloads();
std::vector<Workload> irregular_workloads();
std::vector<Workload> particle_workloads();
std::vector<Workload> arithmetic_workloads();

/// The peers of every plain kernel.
std::vector<Peer> plain_peers();

/// `--size`. Refuses one at which an `int` could not index so many elements for each item.
Items items_of(const Setup& setup, std::int64_t elements_each = 1);

/// A launch in whole blocks of 256, or of 32 by 8, as that of a kernel from CUDA is.
Extent in_blocks(int count);
Extent in_blocks(int width, int height, int depth = 1);

/// Numbers for the array of that name, independent of all others.
Random random_for(const Setup& setup, std::string_view name);

/// On all cores.
template <class Visit>
void for_each_index(std::int64_t count, Visit visit) {
  for_each_piece(count, count / 256 + 1, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t i = begin; i < end; ++i) visit(i);
  });
}

/// An input of seeded whole numbers, from 0 up to `limit`.
template <class T>
Array<T> whole_numbers(Setup& setup, const std::string& name, Extent extent, int limit) {
  const Array<T> array = setup.blank<T>(name, extent);
  const Random random = random_for(setup, name);
  for_each_index(array.size(), [&](std::int64_t i) {
    array[i] = static_cast<T>(static_cast<int>(random.uniform<float>(i) * limit));
  });
  return array;
}

/// An array as a kernel's argument in two dimensions, or in three.
template <class T>
auto rows(Array<T> array) {
  return [=](const Buffers& on) { return on[array].as_2d(array.width(), array.height()); };
}

template <class T>
auto planes(Array<T> array) {
  return [=](const Buffers& on) { return on[array].as_3d(array.extent()); };
}

template <class Argument>
auto kernel_argument(const Buffers& on, const Argument& argument) {
  if constexpr (std::is_arithmetic_v<Argument>) {
    return argument;
  } else if constexpr (std::ranges::range<Argument>) {
    return on[argument];
  } else {
    return argument(on);
  }
}

/// Gives the step.
template <class Function, class... Arguments>
void as_kernel(Setup& setup, const Kernel<Function>& kernel, Extent extent,
               Arguments... arguments) {
  setup.step([=](const Buffers& on) {
    on.device().launch(kernel, extent, kernel_argument(on, arguments)...);
  });
}

/// A number as it is, and an array as what `address_of` makes of it.
template <class Argument, class AddressOf>
auto loop_argument(const Argument& argument, const AddressOf& address_of) {
  if constexpr (std::is_arithmetic_v<Argument>) {
    return argument;
  } else {
    return address_of(argument);
  }
}

/// What the reference runs on. Its additions are not atomic, so a loop that has any takes `one`.
enum class Cores : std::uint8_t { all, one };

template <auto Body, Cores On = Cores::all, class... Arguments>
void run_on_host(Items items, Arguments... arguments) {
  const auto body = [=](std::int64_t turn) { run_turn<Body>(turn, items, arguments...); };
  if constexpr (On == Cores::all) {
    for_each_index(outer_turns<Body>(items), body);
  } else {
    for (int turn = 0; turn < outer_turns<Body>(items); ++turn) body(turn);
  }
}

/// Makes a loop's `ArgumentsOf` for a device.
using BindArguments = std::function<std::shared_ptr<const void>(const Buffers&, const Native&)>;

void give_peers(Setup& setup, std::size_t loop, Items items, const BindArguments& bind);

/// Gives the reference and the peers.
template <auto Body, Cores On = Cores::all, class... Arguments>
void as_loop(Setup& setup, Items items, Arguments... arguments) {
  setup.reference([=] {
    const auto on_host = [](const auto& array) { return array.data(); };
    run_on_host<Body, On>(items, loop_argument(arguments, on_host)...);
  });
  give_peers(setup, place_in<Body>(loops::All()), items,
             [=](const Buffers& on, const Native& native) {
               const auto on_device = [&](const auto& array) { return native.pointer(on[array]); };
               return std::make_shared<ArgumentsOf<Body>>(loop_argument(arguments, on_device)...);
             });
}

}  // namespace crosslane::plain
