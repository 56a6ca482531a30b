#pragma once

#include <span>
#include <string>

#include "workloads/framework/spreading.hpp"
#include "workloads/linear/systems/history.hpp"
#include "workloads/linear/systems/linear_system.hpp"
#include "workloads/linear/systems/referee.hpp"

namespace crosslane::workloads::linear_systems {

struct Settings {
  double tolerance = 0;
  std::int64_t most_steps = 0;
  /// Whether solving fills the history.
  bool records = false;
  /// Where `Run::result` saves it, or nothing.
  std::string history_file;
};

/// What an iteration works on. Its step goes from `x` to `next`, and it is solved from zero into
/// `next`.
template <class T>
struct Task {
  LinearSystem<T> system;
  Settings settings;
  HostArray<T> x, next;
  History history;
};

/// Something of one row: `derive(residual, x, diagonal)`.
template <class T>
using Derive = Value<T> (*)(const Value<T>&, const Value<T>&, const Value<T>&);

/// How many passes are queued between two looks at the state.
inline constexpr std::int64_t usual_batch = 16;

/// The result of an iteration that has stopped at `last`. It saves the history too.
template <class T>
[[nodiscard]] Result conclude(const Task<T>& task, const State<T>& last);

/// On a team, the iteration whose next iterate is what `derive` makes of each row.
template <class T>
[[nodiscard]] SpreadRun spread_iteration(const Team& team, Task<T>& task, const std::string& name,
                                         Derive<T> derive);

/// The driver of an iterative method, which supplies `sweep`.
template <class T>
class Iteration : public Run {
 public:
  void restore() override;
  void step() override;
  void solve(Progress& progress) override;
  Result result(io::Warnings& warnings) override;

 protected:
  /// The kernels' names begin with `name`.
  Iteration(const Device& target, Task<T>& task, const std::string& name, Derive<T> derive);

  /// Calls `find_residuals` and makes the next iterate. Once `state()` says that the iteration has
  /// stopped, it must leave `next` alone.
  virtual void sweep(const View<T>& x, const View<T>& next) = 0;

  [[nodiscard]] virtual std::int64_t batch() const { return usual_batch; }

  /// Keeps b - A x for the stop test, and gives `derived` what `derive` makes of it.
  void find_residuals(const View<T>& x, const View<T>& derived) const { residuals_of_(x, derived); }

  [[nodiscard]] const Buffer<State<T>>& state() const { return referee_.state(); }
  /// Empty for a sparse system.
  [[nodiscard]] const View<T, 2>& dense_matrix() const { return dense_matrix_; }
  [[nodiscard]] const Buffer<T>& diagonal() const { return diagonal_; }

 private:
  void pass(const View<T>& x, const View<T>& next, T tolerance, std::int64_t most_steps);
  template <class Signature, class... Matrix>
  void bind(const Kernel<Signature>& kernel, const Matrix&... a);

  Task<T>& task_;
  std::int64_t order_;
  View<T, 2> dense_matrix_;
  Buffer<T> x_, next_, diagonal_, residuals_;
  Referee<T> referee_;
  std::function<void(const View<T>&, const View<T>&)> residuals_of_;
  State<T> last_state_;
};

extern template class Iteration<float>;
extern template class Iteration<double>;

}  // namespace crosslane::workloads::linear_systems
