// The library's messages between ranks, over MPI.
//
// No call blocks inside MPI. A thread of this module keeps messages moving while the program
// computes, and reads the notices with which ranks say that they have failed or ended.

#include "core/spread/messenger.hpp"

#include <crosslane/error.hpp>

#include <fmt/core.h>
#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <numeric>
#include <thread>

namespace crosslane::mpi {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Lock = std::unique_lock<std::mutex>;

/// MPI counts in an `int`.
constexpr std::size_t longest_message = std::size_t{1} << 30U;
constexpr int any_rank = -1;
/// The tag of a notice is this, or the exit code of a failure.
constexpr int has_ended = 256;
constexpr int exit_lost_rank = 3;

class MpiMessenger final : public detail::Messenger {
 public:
  MpiMessenger() {
    int was_started = 0;
    int threading = MPI_THREAD_SINGLE;
    MPI_Initialized(&was_started);
    if (was_started == 0) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &threading);
    for (MPI_Comm* own : {&data_, &notices_}) {
      MPI_Comm_dup(MPI_COMM_WORLD, own);
      MPI_Comm_set_errhandler(*own, MPI_ERRORS_ARE_FATAL);
    }
    MPI_Comm node = MPI_COMM_NULL;
    MPI_Comm_split_type(data_, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(data_, &place_.index);
    MPI_Comm_size(data_, &place_.count);
    MPI_Comm_rank(node, &place_.index_on_node);
    MPI_Comm_size(node, &place_.count_on_node);
    MPI_Comm_free(&node);
    ended_at_.resize(place_.count);
    // A program that started MPI may call it, and end it, at any time.
    if (was_started != 0) return;
    on_exit([](int status, void* self) { static_cast<MpiMessenger*>(self)->leave(status); }, this);
    if (threading >= MPI_THREAD_SERIALIZED) watcher_ = std::thread([this] { watch(); });
  }

  [[nodiscard]] Place place() const override { return place_; }

  void start(std::span<const Message> incoming, std::span<const Message> outgoing) override {
    if (incoming.empty() && outgoing.empty()) return;
    const Lock lock = lock_for_messages();
    for (const Message& message : incoming) post(message, MPI_Irecv);
    for (const Message& message : outgoing) post(message, MPI_Isend);
    pause_ = shortest_pause;
    if (!all_done()) wake_.notify_one();
  }

  void wait() override {
    Lock lock(mutex_);
    wait(lock);
  }

  void gather(std::span<const std::byte> own, std::span<std::byte> all, std::span<const int> counts,
              std::size_t element_bytes) override {
    std::vector<int> starts(counts.size());
    std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
    Lock lock = lock_for_messages();
    MPI_Datatype element = MPI_DATATYPE_NULL;
    MPI_Type_contiguous(static_cast<int>(element_bytes), MPI_BYTE, &element);
    MPI_Type_commit(&element);
    MPI_Iallgatherv(own.data(), counts[place_.index], element, all.data(), counts.data(),
                    starts.data(), element, data_, new_request(any_rank));
    wait(lock);
    MPI_Type_free(&element);
  }

  void sum(std::span<double> values) override {
    Lock lock = lock_for_messages();
    for (std::size_t at = 0; at < values.size(); at += longest_message) {
      const auto count = static_cast<int>(std::min(longest_message, values.size() - at));
      MPI_Iallreduce(MPI_IN_PLACE, &values[at], count, MPI_DOUBLE, MPI_SUM, data_,
                     new_request(any_rank));
    }
    wait(lock);
  }

  [[noreturn]] void abort(std::string_view message, int exit_code) override {
    const Lock lock(mutex_);
    fail(message, exit_code);
  }

 private:
  static constexpr Clock::duration shortest_pause = 100us;
  static constexpr Clock::duration longest_pause = 2ms;
  static constexpr Clock::duration idle_pause = 50ms;

  Lock lock_for_messages() {
    Lock lock(mutex_);
    if (!is_leaving_) return lock;
    throw UnavailableError(
        "the program is ending, and MPI has shut down; do this before main returns");
  }

  MPI_Request* new_request(int rank) {
    partners_.push_back(rank);
    return &requests_.emplace_back();
  }

  template <class Call>
  void post(const Message& message, Call call) {
    owners_.push_back(message.owner);
    for (std::size_t at = 0; at < message.bytes.size(); at += longest_message) {
      const auto count = static_cast<int>(std::min(longest_message, message.bytes.size() - at));
      call(&message.bytes[at], count, MPI_BYTE, message.rank, 0, data_, new_request(message.rank));
    }
  }

  bool all_done() {
    bool all = true;
    for (MPI_Request& request : requests_) {
      int done = 0;
      MPI_Test(&request, &done, MPI_STATUS_IGNORE);
      all = all && done != 0;
    }
    return all;
  }

  /// Gives the core away meanwhile, since it may be that of the rank which is awaited.
  void wait(Lock& lock) {
    const Clock::time_point start = Clock::now();
    while (!all_done()) {
      const bool is_long = Clock::now() - start > longest_pause;
      if (is_long) read_notices();
      if (is_long) require_partners(start);
      lock.unlock();
      is_long ? std::this_thread::sleep_for(shortest_pause) : std::this_thread::yield();
      lock.lock();
    }
    requests_.clear();
    partners_.clear();
    owners_.clear();
  }

  /// What a rank sent before it ended has had time to arrive, so nothing more will.
  void require_partners(Clock::time_point waiting_since) {
    for (int rank = 0; rank < place_.count; ++rank) {
      if (!ended_at_[rank] || Clock::now() - std::max(*ended_at_[rank], waiting_since) < 5s) {
        continue;
      }
      for (std::size_t i = 0; i < requests_.size(); ++i) {
        if (requests_[i] == MPI_REQUEST_NULL) continue;
        if (partners_[i] != rank && partners_[i] != any_rank) continue;
        fail(fmt::format("rank {} has ended, but rank {} still waits for it", rank, place_.index),
             exit_lost_rank);
      }
    }
  }

  void read_notices() {
    for (;;) {
      int found = 0;
      MPI_Status status;
      MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, notices_, &found, &status);
      if (found == 0) return;
      int length = 0;
      MPI_Get_count(&status, MPI_CHAR, &length);
      std::string text(length, '\0');
      MPI_Recv(text.data(), length, MPI_CHAR, status.MPI_SOURCE, status.MPI_TAG, notices_,
               MPI_STATUS_IGNORE);
      if (status.MPI_TAG != has_ended) fail(text, status.MPI_TAG);
      ended_at_[status.MPI_SOURCE] = Clock::now();
    }
  }

  /// The first rank speaks for all. Another does only if that one does not end it.
  [[noreturn]] void fail(std::string_view message, int exit_code) {
    if (place_.index != 0 && watcher_.joinable()) {
      MPI_Isend(message.data(), static_cast<int>(message.size()), MPI_CHAR, 0, exit_code & 255,
                notices_, new_request(0));
      for (const auto end = Clock::now() + 20s; Clock::now() < end;) {
        all_done();
        std::this_thread::sleep_for(idle_pause);
      }
    }
    fmt::print(stderr, "{}\n", message);
    end_all(exit_code);
  }

  /// Open MPI's own launcher needs no more than an exit, and garbles its notice of `MPI_Abort`.
  [[noreturn]] static void end_all(int exit_code) {
    std::fflush(nullptr);
    if (std::getenv("OMPI_COMM_WORLD_SIZE") == nullptr) MPI_Abort(MPI_COMM_WORLD, exit_code);
    std::_Exit(exit_code);
  }

  void watch() {
    Lock lock(mutex_);
    while (!is_leaving_) {
      read_notices();
      const Clock::duration pause = all_done() ? idle_pause : pause_;
      pause_ = std::min(2 * pause_, longest_pause);
      wake_.wait_for(lock, pause);
    }
  }

  /// Waits for the other ranks to end too. One that failed waits only for a moment.
  void leave(int status) {
    Lock lock(mutex_);
    is_leaving_ = true;
    wake_.notify_one();
    ended_at_[place_.index] = Clock::now();
    for (int rank = 0; rank < place_.count; ++rank) {
      if (rank == place_.index) continue;
      MPI_Isend(nullptr, 0, MPI_CHAR, rank, has_ended, notices_, new_request(rank));
    }
    while (!all_done() || std::ranges::count(ended_at_, std::optional<Clock::time_point>()) > 0) {
      if (status != 0 && Clock::now() - *ended_at_[place_.index] > 2s) end_all(status);
      read_notices();
      std::this_thread::sleep_for(longest_pause);
    }
    // The destructor of a global may still wait for them.
    requests_.clear();
    lock.unlock();
    if (watcher_.joinable()) watcher_.join();
    MPI_Finalize();
  }

  MPI_Comm data_ = MPI_COMM_NULL, notices_ = MPI_COMM_NULL;
  Place place_;
  /// Held for every call of MPI.
  std::mutex mutex_;
  std::condition_variable wake_;
  std::vector<MPI_Request> requests_;
  std::vector<int> partners_;
  std::vector<std::shared_ptr<const void>> owners_;
  std::vector<std::optional<Clock::time_point>> ended_at_;
  Clock::duration pause_ = shortest_pause;
  bool is_leaving_ = false;
  std::thread watcher_;
};

}  // namespace
}  // namespace crosslane::mpi

extern "C" [[gnu::visibility("default")]] const char* crosslane_module_version() {
  return CROSSLANE_VERSION;
}

extern "C" [[gnu::visibility("default")]] crosslane::detail::Messenger* crosslane_new_messenger() {
  return new crosslane::mpi::MpiMessenger;
}
