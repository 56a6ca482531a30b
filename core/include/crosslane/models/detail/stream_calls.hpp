#pragma once

// What streams leave to the library. Not for use by programs.

#include <crosslane/device.hpp>
#include <crosslane/models/axis.hpp>

#include <functional>

namespace crosslane::detail {

class Workspace;

/// `shaped` as a view of so many dimensions, or a `UsageError`.
RawView with_dimensions(const RawView& shaped, int dimensions, Location where);

/// A stream without its element type.
struct RawStream {
  Held<Workspace> workspace;
  RawView view;
};

RawStream new_stream(const Device& device, Extent shape, std::size_t element_bytes, Location where);
RawStream stream_over(const Device& device, const RawView& view);
RawStream block_of_stream(const RawStream& stream, Offset origin, Extent size, Location where);
void write_stream(const RawStream& stream, std::span<const std::byte> host, Location where);

enum class StreamRole : std::uint8_t {
  number,
  /// The item's own element.
  element,
  /// All of a stream.
  whole,
};

struct StreamArgument {
  StreamRole role = StreamRole::number;
  const RawStream* stream = nullptr;
  Access access = Access::read;
  /// Of a whole stream.
  int dimensions = 0;
  std::vector<builder::Literal> scalars;
};

/// A buffer parameter, in bytes that can be compared.
struct BufferForm {
  std::uint16_t element_bytes = 0;
  std::uint8_t dimensions = 0;
  Access access = Access::read;
};

inline constexpr std::size_t most_stream_parameters = 16;

/// How a call's streams reach the kernel. Each form is compiled by itself.
struct StreamForm {
  struct Binding {
    /// Negative for a number.
    std::int8_t buffer = -1;
    /// The axis of the launch for each dimension of the buffer; negative where the index is 0.
    std::array<std::int8_t, 3> axes{};
  };

  std::array<Binding, most_stream_parameters> parameters{};
  /// Those in use come first; the rest have no dimensions.
  std::array<BufferForm, most_stream_parameters> buffers{};
};

void launch_on_streams(const builder::Kernel& kernel, std::span<const StreamArgument> arguments,
                       Location where);

/// The streams of a kernel that is being traced.
class TracedStreams {
 public:
  /// Declares the buffers. `fixed` holds the bytes of a `StreamForm`.
  explicit TracedStreams(std::string_view fixed);

  [[nodiscard]] bool is_number(std::size_t parameter) const {
    return form_.parameters[parameter].buffer < 0;
  }
  [[nodiscard]] builder::Memory buffer(std::size_t parameter) const {
    return buffers_[static_cast<std::uint8_t>(form_.parameters[parameter].buffer)];
  }
  /// A field of the item's own element.
  [[nodiscard]] builder::Place place(std::size_t parameter, std::size_t offset) const;

 private:
  StreamForm form_;
  std::vector<builder::Memory> buffers_;
};

/// One scalar of an element that is reduced.
struct ReducedField {
  std::size_t offset;
  builder::Literal identity;
};

/// Takes the scalars of two elements, and gives those of one.
using CombineScalars = std::function<std::vector<builder::Value>(std::span<const builder::Value>,
                                                                 std::span<const builder::Value>)>;

class StreamReducer;

std::shared_ptr<StreamReducer> new_stream_reducer(std::string name,
                                                  std::vector<ReducedField> fields,
                                                  CombineScalars combine);
/// Without an axis, of all elements. Without a `result`, into a new stream.
RawStream reduce_stream(StreamReducer& reducer, const RawStream& stream, std::optional<Axis> axis,
                        const RawStream* result, Location where);
void reduce_to_host(StreamReducer& reducer, const RawStream& stream, std::span<std::byte> result,
                    Location where);

}  // namespace crosslane::detail
