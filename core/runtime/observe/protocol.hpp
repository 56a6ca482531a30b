#pragma once

// The whole contract between the tool and the library in a program that the tool observes. All the
// program's processes share one file with the tool: a `Board`, which they map, and then records, of
// which the first is the tool's `Request`.

#include <crosslane/device.hpp>

#include <atomic>
#include <cstring>

namespace crosslane::observation {

/// The environment variable with the file's path.
inline constexpr const char* variable = "CROSSLANE_OBSERVER";

/// Counts work of one name on one device. It needs no flush, so a process may end as it likes.
struct Tally {
  /// 0 while it is free.
  std::atomic<std::uint64_t> key;
  std::atomic<std::int64_t> count;
  /// How many of those `nanoseconds` covers.
  std::atomic<std::int64_t> timed;
  std::atomic<std::int64_t> nanoseconds;
  std::atomic<std::int64_t> compile_nanoseconds;
};

/// It starts as zeros.
struct Board {
  /// Any change in this header needs another last byte.
  static constexpr std::uint64_t present_format = 0x786c'6f62'7365'7201;

  std::uint64_t format;
  /// Where the next record goes.
  std::atomic<std::int64_t> end;
  /// What compiling and checking have taken, and the time limit does not count.
  std::atomic<std::int64_t> excused_nanoseconds;
  /// Such work that is under way.
  std::atomic<int> open_excuses;
  /// The last to open a device.
  std::atomic<int> process;
  /// The sum of the hashes of all that the devices were given, so that the order does not matter.
  std::atomic<std::uint64_t> inputs;
  /// Of those that have taken snapshots.
  std::atomic<int> first_thread;
  std::atomic<bool> has_several_threads;
  /// Some reads have no snapshot.
  std::atomic<bool> is_cut_short;
  std::array<Tally, 16384> tallies;
};

/// A process takes snapshots of so many reads of one size, and then of one in a thousand.
inline constexpr std::int64_t most_reads_of_a_size = 100'000;

enum class Purpose : std::uint8_t {
  time,
  /// Takes a snapshot of each read.
  check,
  /// Also of the outputs of the launches in the request's windows.
  follow,
  /// Every device that the program opens stands in for the request's target.
  emit,
};

/// Some launches of a kernel: `first`, every `stride`th after it, and `last`.
struct Window {
  std::uint64_t kernel = 0;
  std::int64_t first = 0;
  std::int64_t stride = 1;
  std::int64_t last = 0;

  [[nodiscard]] bool holds(std::int64_t launch) const {
    return launch >= first && launch <= last && (launch == last || (launch - first) % stride == 0);
  }
};

struct Request {
  Purpose purpose = Purpose::time;
  /// For a program that names none.
  std::string device;
  /// These go before the program's own options.
  std::optional<Math> math;
  int threads = 0;
  std::vector<Tunable> tunables;
  bool use_tuning_file = true;
  std::vector<Window> windows;
  std::string target;
  std::string architecture;
};

enum class Activity : std::uint8_t { kernel, upload, download, copy };

/// Says what a tally counts.
struct Label {
  std::size_t tally = 0;
  DeviceInfo device;
  /// Whether the program left the choice of the device to the request.
  bool by_default = false;
  Activity activity = Activity::kernel;
  /// Of a kernel: its name, and the hash that stands for it elsewhere.
  std::string name;
  std::uint64_t kernel = 0;
};

/// A variant of the kernel that a tally counts.
struct Code {
  std::size_t tally = 0;
  CompiledKernel compiled;
};

/// A buffer argument that a launch wrote. Launches and arguments count from 0.
struct Writer {
  std::uint64_t kernel = 0;
  std::int64_t launch = 0;
  std::int64_t argument = 0;

  friend auto operator<=>(const Writer&, const Writer&) = default;
};

/// 1 or -1, as if at random. In a sum with these signs, neither a bias nor a swap cancels out.
constexpr double sign_at(std::int64_t index) {
  std::uint64_t bits = static_cast<std::uint64_t>(index) * 0x9e37'79b9'7f4a'7c15U;
  bits = (bits ^ bits >> 32U) * 0xd6e8'feb8'6659'fd93U;
  return 1 - 2 * static_cast<int>(bits >> 63U);
}

/// The numbers at one place in each element.
struct Series {
  builder::Type type{};
  /// In bytes: where the first lies, and how far apart they are.
  std::int64_t offset = 0;
  std::int64_t pitch = 0;
  std::int64_t count = 0;
  /// A power of two: how many numbers, each times its `sign_at`, make one of the `sums`. One that
  /// is not finite stands for itself if this is 1, and else for 0.
  std::int64_t block = 1;
  std::vector<double> sums;
  /// The mean magnitude, without such huge numbers as mark an absent one.
  double typical = 0;
  /// Of what has no rounding, with its places: integers, infinities and NaNs.
  std::uint64_t exact_hash = 0;
};

struct Snapshot {
  enum class Of : std::uint8_t {
    read,
    /// The program's own memory, which it may look at once the queue is done.
    wrapped,
    output,
  };

  Of what = Of::read;
  /// The last one.
  Writer writer;
  /// Those whose numbers it holds or, for an output, those whose numbers its launch was given.
  std::vector<Writer> sources;
  std::int64_t bytes = 0;
  std::uint64_t hash = 0;
  /// Those of the board at the time.
  std::uint64_t inputs = 0;
  /// Whether floating-point numbers had a part in it.
  bool from_reals = false;
  std::vector<Series> series;
};

/// A record is its `Head`, and then the members that `members` lists.
struct Head {
  enum class Kind : std::uint64_t { unwritten, request, label, code, snapshot };

  Kind kind = Kind::unwritten;
  std::uint64_t bytes = 0;
};

void members(auto& each, Request& x) {
  each(x.purpose, x.device, x.math, x.threads, x.tunables, x.use_tuning_file, x.windows, x.target,
       x.architecture);
}
void members(auto& each, Tunable& x) { each(x.name, x.value); }
void members(auto& each, DeviceInfo& x) {
  each(x.id, x.backend, x.index, x.name, x.kind, x.driver, x.compiler, x.compiler_options,
       x.memory_bytes, x.max_buffer_bytes, x.cache_bytes, x.shares_host_memory, x.simulated,
       x.integrated, x.traits);
}
void members(auto& each, Label& x) {
  each(x.tally, x.device, x.by_default, x.activity, x.name, x.kernel);
}
void members(auto& each, Code& x) {
  CompiledKernel& k = x.compiled;
  each(x.tally, k.name, k.source, k.source_extension, k.binary_extension, k.binary, k.tunables,
       k.resources, k.rewrites);
}
void members(auto& each, Series& x) {
  each(x.type, x.offset, x.pitch, x.count, x.block, x.sums, x.typical, x.exact_hash);
}
void members(auto& each, Snapshot& x) {
  each(x.what, x.writer, x.sources, x.bytes, x.hash, x.inputs, x.from_reals, x.series);
}

/// Takes the members of a record from `bytes`, or appends them to it.
template <bool reads>
class Coder {
 public:
  explicit Coder(std::string& bytes) : bytes_(bytes) {}

  void operator()(auto&... values) { (code(values), ...); }

 private:
  template <class T>
  void code(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      code_bytes(&value, sizeof(T));
    } else if constexpr (requires { value.resize(0); }) {
      std::size_t size = value.size();
      code(size);
      if (reads) require(size);
      value.resize(size);
      if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
        code_bytes(value.data(), size * sizeof(value[0]));
      } else {
        for (auto& element : value) code(element);
      }
    } else {
      members(*this, value);
    }
  }

  void code_bytes(void* data, std::size_t size) {
    if (size == 0) return;
    if constexpr (reads) {
      require(size);
      std::memcpy(data, &bytes_[place_], size);
      place_ += size;
    } else {
      bytes_.append(static_cast<const char*>(data), size);
    }
  }

  void require(std::size_t size) const {
    if (size > bytes_.size() - place_) throw DeviceError("the record of a run is damaged");
  }

  std::string& bytes_;
  std::size_t place_ = 0;
};

/// With its head.
template <class Record>
std::string encoded(Head::Kind kind, Record record) {
  std::string bytes(sizeof(Head), '\0');
  Coder<false>{bytes}(record);
  const Head head{kind, bytes.size() - sizeof(Head)};
  std::memcpy(bytes.data(), &head, sizeof(head));
  return bytes;
}

/// From the bytes after the head.
template <class Record>
Record decoded(std::string bytes) {
  Record record;
  Coder<true>{bytes}(record);
  return record;
}

}  // namespace crosslane::observation
