#include "core/models/fusion/kernels.hpp"
#include "core/runtime/views.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace crosslane::models {
namespace {

using detail::Access;
using detail::RawView;
using detail::StreamArgument;
using detail::StreamRole;

/// Checks the streams of one call, and binds them to the kernel's buffers.
class StreamCall {
 public:
  StreamCall(const std::string& name, std::span<const StreamArgument> arguments, Location where)
      : name_(name), arguments_(arguments), where_(where) {
    find_device();
    find_shape();
    // The written ones come first, so that each input knows whether it will be overwritten.
    for (const bool written : {true, false}) {
      for (std::size_t k = 0; k < arguments.size(); ++k) {
        if (arguments[k].stream && (arguments[k].access != Access::read) == written) bind(k);
      }
    }
    for (const StreamArgument& argument : arguments) {
      std::ranges::copy(argument.scalars, std::back_inserter(bound_.scalars));
    }
  }

  void launch(const builder::Kernel& kernel) {
    bound_.fixed.assign(reinterpret_cast<const char*>(&form_), sizeof(form_));
    builder::launch(workspace_->device().queue(), kernel, {extent_of(shape_), where_}, bound_);
  }

 private:
  [[noreturn]] void fail(const std::string& reason) const {
    builder::refuse(where_, fmt::format("stream kernel \"{}\": {}", name_, reason));
  }

  void find_device() {
    for (std::size_t k = 0; k < arguments_.size(); ++k) {
      const detail::RawStream* stream = arguments_[k].stream;
      if (!stream) continue;
      if (!stream->workspace) fail(fmt::format("argument {} is a stream of no device", k + 1));
      if (!workspace_) workspace_ = stream->workspace;
      if (workspace_ == stream->workspace) continue;
      fail(fmt::format("argument {} belongs to another device, opened as {}", k + 1,
                       stream->workspace->device().info().id));
    }
  }

  /// That of the outputs; without any, the one that all inputs repeat into.
  void find_shape() {
    std::optional<std::size_t> leader;
    for (const bool written : {true, false}) {
      for (std::size_t k = 0; k < arguments_.size(); ++k) {
        const StreamArgument& argument = arguments_[k];
        if (argument.role != StreamRole::element || (argument.access != Access::read) != written)
          continue;
        const Shape& own = argument.stream->view.extents;
        if (!leader) std::tie(leader, shape_) = std::pair(k, own);
        if (arguments_[*leader].access == Access::read) {
          for (std::size_t d = 0; d < 3; ++d) shape_[d] = shape_[d] == 1 ? own[d] : shape_[d];
        }
        if (written ? own == shape_ : repeats_into(own, shape_)) continue;
        fail(fmt::format("argument {} has the shape {}, and the kernel runs over {}; {}", k + 1,
                         describe(own), describe(shape_),
                         written ? "outputs must have one shape"
                                 : "each axis of an input must be as long, or have a length of 1"));
      }
    }
    if (!leader)
      fail("it runs for each element of a stream, so a Value, StreamOut or Var needs one");
  }

  [[nodiscard]] Squeezed squeezed_argument(std::size_t k, const RawView& view) const {
    const StreamArgument& argument = arguments_[k];
    if (argument.role == StreamRole::element) return squeeze(view, view.extents[0] == shape_[0]);
    try {
      return {with_dimensions(view, argument.dimensions, {}), argument.dimensions};
    } catch (const UsageError& error) {
      fail(fmt::format("argument {}: {}", k + 1, error.what()));
    }
  }

  [[nodiscard]] bool is_same_element(std::size_t a, std::size_t b) const {
    const RawView& first = arguments_[a].stream->view;
    const RawView& second = arguments_[b].stream->view;
    return arguments_[a].role == StreamRole::element && arguments_[b].role == StreamRole::element &&
           std::tie(first.storage, first.offset, first.extents, first.pitches) ==
               std::tie(second.storage, second.offset, second.extents, second.pitches);
  }

  void bind(std::size_t k) {
    const StreamArgument& argument = arguments_[k];
    Squeezed squeezed = squeezed_argument(k, argument.stream->view);
    for (std::size_t buffer = 0; buffer < writers_.size(); ++buffer) {
      if (!overlap(squeezed.view, bound_.buffers[buffer])) continue;
      const std::size_t writer = writers_[buffer];
      if (argument.access != Access::read) {
        fail(fmt::format("arguments {} and {} overlap, and it writes both", writer + 1, k + 1));
      }
      if (is_same_element(k, writer)) {
        form_.buffers[buffer].access = Access::read_write;
        form_.parameters[k] = form_.parameters[writer];
        return;
      }
      // A kernel reads its inputs as they were before the call.
      const RawView& original = argument.stream->view;
      const RawView copy = workspace_->allocate(original.extents, original.element_bytes);
      workspace_->copy(copy, original);
      squeezed = squeezed_argument(k, copy);
      break;
    }
    form_.parameters[k] = {static_cast<std::int8_t>(bound_.buffers.size()), squeezed.axes};
    form_.buffers[bound_.buffers.size()] = squeezed.form(argument.access);
    bound_.buffers.push_back(std::move(squeezed.view));
    if (argument.access != Access::read) writers_.push_back(k);
  }

  const std::string& name_;
  std::span<const StreamArgument> arguments_;
  Location where_;
  std::shared_ptr<detail::Workspace> workspace_;
  Shape shape_{};
  detail::StreamForm form_;
  builder::Arguments bound_;
  /// The argument behind each of the first buffers.
  std::vector<std::size_t> writers_;
};

/// The lengths other than 1, in their order.
Shape without_ones(Shape shape) {
  std::fill(std::remove(shape.begin(), shape.end(), 1), shape.end(), 1);
  return shape;
}

}  // namespace
}  // namespace crosslane::models

namespace crosslane::detail {

RawStream new_stream(const Device& device, Extent shape, std::size_t element_bytes,
                     Location where) {
  constexpr std::int64_t short_row = 16;
  constexpr std::size_t wide_access = 16;
  models::Shape padded = models::checked_shape(shape, where);
  // Rows that start at multiples of 16 bytes allow wide accesses.
  if (shape.x > short_row && shape.y * shape.z > 1) {
    while (padded[0] * element_bytes % wide_access != 0) ++padded[0];
  }
  std::shared_ptr<Workspace> workspace = Workspace::of(device);
  RawView view = workspace->allocate(padded, element_bytes);
  view.extents[0] = shape.x;
  return {std::move(workspace), std::move(view)};
}

RawStream stream_over(const Device& device, const RawView& view) {
  require_usable(view, *state_of(device), false, "the stream's view");
  return {Workspace::of(device), with_dimensions(view, 3, {})};
}

RawStream block_of_stream(const RawStream& stream, Offset origin, Extent size, Location where) {
  return {stream.workspace, models::block_of(stream.view, origin, size, where)};
}

void write_stream(const RawStream& stream, std::span<const std::byte> host, Location where) {
  const auto count = static_cast<std::int64_t>(host.size() / stream.view.element_bytes);
  if (count != stream.view.size()) {
    builder::refuse(where,
                    fmt::format("a stream of the shape {} has {} elements, and the host {}",
                                models::describe(stream.view.extents), stream.view.size(), count));
  }
  stream.view.write(host);
}

void launch_on_streams(const builder::Kernel& kernel, std::span<const StreamArgument> arguments,
                       Location where) {
  models::StreamCall(kernel.name(), arguments, where).launch(kernel);
}

TracedStreams::TracedStreams(std::string_view fixed) {
  static_assert(std::has_unique_object_representations_v<StreamForm>);
  std::memcpy(&form_, fixed.data(), sizeof(form_));
  for (const BufferForm& buffer : form_.buffers) {
    if (buffer.dimensions > 0) buffers_.push_back(models::declare_buffer(buffer));
  }
}

builder::Place TracedStreams::place(std::size_t parameter, std::size_t offset) const {
  const StreamForm::Binding& binding = form_.parameters[parameter];
  const BufferForm& form = form_.buffers[static_cast<std::uint8_t>(binding.buffer)];
  std::vector<builder::Value> coordinates;
  coordinates.reserve(form.dimensions);
  for (const std::int8_t axis : std::span(binding.axes).first(form.dimensions)) {
    coordinates.push_back((axis < 0 ? Index(0) : item(axis)).handle());
  }
  return models::place_in(buffer(parameter), coordinates, offset);
}

class StreamReducer {
 public:
  StreamReducer(std::string name, std::vector<ReducedField> fields, CombineScalars combine)
      : fields_(std::move(fields)), fold_{std::move(name), std::move(combine), &shelf_} {}

  [[noreturn]] void fail(Location where, const std::string& reason) const {
    builder::refuse(where, fmt::format("stream reduction \"{}\": {}", fold_.name, reason));
  }

  [[nodiscard]] const std::shared_ptr<Workspace>& workspace_of(const RawStream& stream,
                                                               Location where) const {
    if (!stream.workspace) fail(where, "the stream has no device");
    return stream.workspace;
  }

  /// `result` is packed.
  void reduce(const RawStream& stream, std::optional<Axis> axis, const RawView& result,
              Location where) {
    using models::Step;
    const bool as_one_row = !axis && models::is_packed(stream.view);
    const RawView view = as_one_row ? models::as_row(stream.view) : stream.view;
    models::Job job;
    models::Shape positions{1, 1, 1};
    std::array<models::StepId, 3> position{};
    std::optional<int> dimension;
    for (int from = 0, to = 0; from < 3; ++from) {
      const bool is_reduced = axis == static_cast<Axis>(from);
      if (view.extents[from] == 1 && !is_reduced && !(as_one_row && from == 0)) continue;
      if (is_reduced) dimension = to;
      positions[to] = view.extents[from];
      position[from] = job.plan.add({.kind = Step::Kind::position, .number = 1U * to++});
    }
    const models::Squeezed squeezed = models::squeeze(view, as_one_row);
    const models::StepId buffer = job.add_buffer(squeezed, Access::read);
    for (const auto& [offset, identity] : fields_) {
      const Step load = job.load_from(buffer, squeezed, position, identity.type, offset);
      job.plan.outcomes.push_back(
          {.value = job.plan.add(load), .place = load, .identity = identity.bits});
    }
    models::Fold fold = fold_;
    fold.where = where;
    run_fold(stream.workspace, fold, std::move(job), positions, dimension, {&result, 1});
  }

 private:
  std::vector<ReducedField> fields_;
  models::KernelShelf shelf_;
  models::Fold fold_;
};

std::shared_ptr<StreamReducer> new_stream_reducer(std::string name,
                                                  std::vector<ReducedField> fields,
                                                  CombineScalars combine) {
  return std::make_shared<StreamReducer>(std::move(name), std::move(fields), std::move(combine));
}

RawStream reduce_stream(StreamReducer& reducer, const RawStream& stream, std::optional<Axis> axis,
                        const RawStream* result, Location where) {
  const std::shared_ptr<Workspace>& workspace = reducer.workspace_of(stream, where);
  const std::size_t element_bytes = stream.view.element_bytes;
  models::Shape shape = axis ? stream.view.extents : models::Shape{1, 1, 1};
  if (axis) shape[static_cast<std::size_t>(*axis)] = 1;
  RawStream target =
      result ? *result : RawStream{workspace, workspace->allocate(shape, element_bytes)};
  if (models::without_ones(target.view.extents) != models::without_ones(shape)) {
    reducer.fail(where, fmt::format("a stream of {} reduces to {}, and the result has the shape {}",
                                    models::describe(stream.view.extents), models::describe(shape),
                                    models::describe(target.view.extents)));
  }
  if (target.workspace != workspace) reducer.fail(where, "the result belongs to another device");
  const bool may_overlap =
      target.view.storage == stream.view.storage || overlap(target.view, stream.view);
  if (models::is_packed(target.view) && !may_overlap) {
    reducer.reduce(stream, axis, target.view, where);
  } else {
    const RawView packed = workspace->allocate(target.view.extents, element_bytes);
    reducer.reduce(stream, axis, packed, where);
    workspace->copy(target.view, packed);
  }
  return target;
}

void reduce_to_host(StreamReducer& reducer, const RawStream& stream, std::span<std::byte> result,
                    Location where) {
  const RawView one = reducer.workspace_of(stream, where)->allocate({1, 1, 1}, result.size());
  reducer.reduce(stream, {}, one, where);
  one.read(result);
}

}  // namespace crosslane::detail
