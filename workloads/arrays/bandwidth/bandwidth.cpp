// The workloads copy, scale, add, triad and dot.

#include <crosslane/algorithms/reduce.hpp>

#include "workloads/arrays/bandwidth/kernels.hpp"
#include "workloads/arrays/data.hpp"
#include "workloads/arrays/sums.hpp"
#include "workloads/catalogue.hpp"

namespace crosslane::workloads {
namespace bandwidth {

using enum Operation;

bool takes_b(Operation op) { return op == add || op == triad || op == dot; }
bool takes_constant(Operation op) { return op == scale || op == add_constant || op == triad; }

/// Launches the kernel with an item for each element of `out`.
template <class T, class Signature, class... Arguments>
std::function<void()> launcher(const Device& device, const Kernel<Signature>& kernel,
                               const Buffer<T>& out, const Arguments&... arguments) {
  return [=] { device.launch(kernel, out.size(), out, arguments...); };
}

template <class T>
std::function<void()> prepare(const Buffers& on, const Data<T>& data) {
  const Device& device = on.device();
  const Buffer<T> a = on[data.a], b = on[data.b], out = on[data.out];
  const T c = data.constant;
  switch (data.operation) {
    case copy: return launcher(device, Kernel{"copy", copy_item<T>}, out, a);
    case scale: return launcher(device, Kernel{"scale", scale_item<T>}, out, a, c);
    case add: return launcher(device, Kernel{"add", add_item<T>}, out, a, b);
    case add_constant:
      return launcher(device, Kernel{"add_constant", add_constant_item<T>}, out, a, c);
    case triad: return launcher(device, Kernel{"triad", triad_item<T>}, out, a, b, c);
    default:
      return
          [=, sum = std::make_shared<Dot<T>>(device)] { sum->enqueue(device.queue(), out, a, b); };
  }
}

template <class T>
void compute_serially(const Data<T>& data, Progress& progress) {
  const T* const a = data.a.data();
  const T* const b = data.b.data();
  const T c = data.constant;
  T* const out = data.out.data();
  const auto each = [&](auto body) { progress.each(data.out.size(), 1, body); };
  switch (data.operation) {
    case copy: return each([=](std::int64_t i) { out[i] = a[i]; });
    case scale: return each([=](std::int64_t i) { out[i] = c * a[i]; });
    case add: return each([=](std::int64_t i) { out[i] = a[i] + b[i]; });
    case add_constant: return each([=](std::int64_t i) { out[i] = a[i] + c; });
    case triad: return each([=](std::int64_t i) { out[i] = a[i] + c * b[i]; });
    case dot:
      *out = pairwise_sum<32>(data.a.size(), [=](std::size_t i) { return a[i] * b[i]; }, progress);
  }
}

template <class T>
Verdict check(const Data<T>& data) {
  if (data.operation == dot) {
    return check_sum(data.out[0], data.a.size(),
                     [&](std::size_t i) { return Wider<T>{data.a[i]} * data.b[i]; });
  }
  // A copy is exact. The others round twice at most, and a third unit covers the second order.
  const double bound = data.operation == copy ? 0 : 3 * unit_roundoff<T>;
  const Wider<T> c = data.constant;
  return worst_error(data.out.size(), 1 << 18, bound, [&](std::size_t i) {
    Total<T> right;
    right.add(data.operation == scale ? c * data.a[i] : data.a[i]);
    if (data.operation == add) right.add(data.b[i]);
    if (data.operation == add_constant) right.add(c);
    if (data.operation == triad) right.add(c * data.b[i]);
    return right.error_of(data.out[i]);
  });
}

/// Declares what has the shape of the file A, if there is one.
template <class T>
Array<T> shaped_output(Setup& setup, const io::Array& file, const Elements& elements,
                       std::int64_t count, bool is_one_number = false) {
  const Array out = setup.output<T>("out", is_one_number ? 1 : count);
  setup.label({io::describe_shape(file.shape), elements.name()});
  setup.field("elements", count);
  if (is_one_number || !setup.has_files()) return out;
  setup.write([=, shape = file.shape](const std::string& path, Warnings&) {
    elements.write(path, out, shape);
  });
  return out;
}

void copy_integers(Setup& setup, io::Array& file, const Elements& elements) {
  const Array a = elements.take<Word>(setup, "A", file, 0);
  const Array out = shaped_output<Word>(setup, file, elements, a.size());
  setup.step([=](const Buffers& on) {
    return launcher(on.device(), Kernel{"copy", copy_item<Word>}, on[out], on[a]);
  });
  setup.reference([=] { std::ranges::copy(a, out.begin()); });
}

template <class T>
void set_up_reals(Setup& setup, Operation op, io::Array& file_a, io::Array& file_b) {
  const T constant = takes_constant(op) ? static_cast<T>(setup.number("constant")) : 0;
  if (!is_finite(constant))
    throw UsageError("--constant is too large for f32; use --precision f64");
  const double element_bytes = (takes_b(op) && op != dot ? 3 : 2) * sizeof(T);
  const Elements reals;
  const Array a = reals.take<T>(setup, "A", file_a, element_bytes);
  const Array b = takes_b(op) ? reals.take<T>(setup, "B", file_b, 0) : Array<T>();
  const Data<T> data{op, a, b, constant,
                     shaped_output<T>(setup, file_a, reals, a.size(), op == dot)};
  const double operations = op == triad || op == dot ? 2 : (op == copy ? 0 : 1);
  setup.cost({.bytes = element_bytes * a.size(), .operations = operations * a.size()});

  setup.plain_data(data);
  setup.step([=](const Buffers& on) { return prepare(on, data); });
  setup.reference([=](Progress& progress) { compute_serially(data, progress); });
  setup.check([=] { return check(data); });
  if (op != dot) return;
  setup.report([=](Result& result, Warnings& warnings) {
    warn_of_overflow(warnings, data.out[0], a, b);
    result.fields.emplace_back("value", double{data.out[0]});
  });
}

void require_same_shape(const io::Array& a, const io::Array& b) {
  const bool may_turn = (a.may_turn() && b.is_vector()) || (b.may_turn() && a.is_vector());
  if (a.shape == b.shape || (may_turn && a.size() == b.size())) return;
  throw UsageError(fmt::format("the shapes differ: {} is {} and {} is {}{}", a.source,
                               io::describe_shape(a.shape), b.source, io::describe_shape(b.shape),
                               a.shape_hint.empty() ? b.shape_hint : a.shape_hint));
}

void set_up(Setup& setup, Operation op) {
  if (op == add && setup.has("constant")) op = add_constant;
  if (op == add_constant && !setup.file("B").empty()) {
    throw UsageError("give a second file or --constant, not both");
  }
  io::Array a = read_array(setup, "A").value_or(io::Array{});
  io::Array b = read_array(setup, "B").value_or(io::Array{});
  if (takes_b(op) && setup.has_files()) {
    if (b.shape.empty()) throw UsageError(a.source + " needs a second file or --constant");
    require_same_shape(a, b);
  }
  const Elements elements = Elements::of(setup, a);
  if (op == copy && elements.bits > 0) return copy_integers(setup, a, elements);
  const bool wants_double = setup.wants_double(a.is_f32() && b.is_f32());
  (wants_double ? set_up_reals<double> : set_up_reals<float>)(setup, op, a, b);
}

Workload workload(Operation op, const char* name, const char* summary,
                  std::vector<std::string> files, std::vector<Option> options = {}) {
  return {.name = name,
          .setup = [op](Setup& setup) { set_up(setup, op); },
          .summary = summary,
          .size = "16M",
          .files = std::move(files),
          .options = std::move(options),
          .check_output = io::check_array_output};
}

Option factor() { return {"constant", "C", "3", "The factor C"}; }

}  // namespace bandwidth

Workload copy_workload() {
  return bandwidth::workload(bandwidth::copy, "copy", "A copy of an array", {"A"});
}

Workload scale_workload() {
  return bandwidth::workload(bandwidth::scale, "scale", "An array times a constant: C * A", {"A"},
                             {bandwidth::factor()});
}

Workload add_workload() {
  return bandwidth::workload(bandwidth::add, "add",
                             "The sum of two arrays, or of one and a constant", {"A", "[B]"},
                             {{"constant", "C", "", "Adds C to each element of A, in place of B"}});
}

Workload triad_workload() {
  return bandwidth::workload(bandwidth::triad, "triad", "The classic test of bandwidth: A + C * B",
                             {"A", "B"}, {bandwidth::factor()});
}

Workload dot_workload() {
  return bandwidth::workload(bandwidth::dot, "dot", "The dot product of two arrays", {"A", "B"});
}

}  // namespace crosslane::workloads
