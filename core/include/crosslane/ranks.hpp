#pragma once

#include <cstdint>
#include <functional>
#include <iterator>
#include <span>
#include <string_view>
#include <vector>

namespace crosslane {

/// The rows from `first` up to, but without, `end`.
struct Rows {
  std::int64_t first = 0;
  std::int64_t end = 0;

  [[nodiscard]] std::int64_t size() const { return end - first; }
  [[nodiscard]] bool empty() const { return end <= first; }
  bool operator==(const Rows&) const = default;
};

namespace detail {
class Messenger;
struct SpreadState;
}  // namespace detail

/// The processes that share a job. All of them make the same calls that exchange data, in the same
/// order, and from one thread at a time.
class Ranks {
 public:
  /// This process alone.
  Ranks() = default;

  /// The processes that `mpirun` started, else this one alone. The first call starts MPI, unless
  /// the program has. Throws `UnavailableError` if there are several and MPI cannot be loaded.
  static Ranks world();
  /// The index that a launcher gave this process, else 0. It is known even where `world` throws.
  [[nodiscard]] static int launched_index();

  [[nodiscard]] int index() const;
  [[nodiscard]] int count() const;
  /// The same among the ranks of this machine.
  [[nodiscard]] int index_on_node() const;
  [[nodiscard]] int count_on_node() const;

  /// This rank's part of so many rows. Parts are about equal, and follow the order of the ranks.
  [[nodiscard]] Rows rows_of(std::int64_t rows) const;

  /// The elements of all ranks' vectors, arrays or spans, in the order of the ranks.
  template <class Host, class T = std::remove_cvref_t<decltype(*std::data(std::declval<Host&>()))>>
  [[nodiscard]] std::vector<T> gather(const Host& own) const {
    static_assert(std::is_trivially_copyable_v<T>, "Ranks exchange plain bytes.");
    std::vector<T> all;
    gather_raw(std::as_bytes(std::span(own)), sizeof(T), [&](std::size_t count) {
      all.resize(count);
      return std::as_writable_bytes(std::span(all));
    });
    return all;
  }

  /// Gives the first rank's `take` the same elements, a piece at a time, so that no rank holds all.
  template <class T>
  void collect(std::span<const T> own,
               const std::type_identity_t<std::function<void(std::span<const T>)>>& take) const {
    static_assert(std::is_trivially_copyable_v<T>, "Ranks exchange plain bytes.");
    collect_raw(std::as_bytes(own), sizeof(T), [&](std::span<const std::byte> piece) {
      take({reinterpret_cast<const T*>(piece.data()), piece.size() / sizeof(T)});
    });
  }

  /// Replaces each value by its sum over the ranks.
  void sum(std::span<double> values) const;

  /// Ends all ranks with `exit_code`. One rank may call it, or several: only one `message` appears,
  /// on standard error.
  [[noreturn]] void abort(std::string_view message, int exit_code) const;

 private:
  friend struct detail::SpreadState;

  void gather_raw(std::span<const std::byte> own, std::size_t element_bytes,
                  const std::function<std::span<std::byte>(std::size_t)>& make_room) const;
  void collect_raw(std::span<const std::byte> own, std::size_t element_bytes,
                   const std::function<void(std::span<const std::byte>)>& take) const;

  /// Null for a process alone. It lives as long as the process.
  detail::Messenger* messenger_ = nullptr;
};

}  // namespace crosslane
