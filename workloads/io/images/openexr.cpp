#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>
#include <fmt/format.h>

#include <array>

#include "workloads/io/images/codecs.hpp"
#include "workloads/io/images/openexr_check.hpp"
#include "workloads/io/text/text.hpp"

namespace crosslane::io {
namespace {

using ChannelNames = std::vector<std::string>;

/// The channels of a layer that make an image, or none. `prefix` is "" or ends in a dot.
ChannelNames image_channels(const Imf::ChannelList& list, const std::string& prefix) {
  const auto has = [&](const char* name) { return list.findChannel(prefix + name) != nullptr; };
  ChannelNames names;
  if (has("R") + has("G") + has("B") > 1) {
    // The library reads a channel that is not there as zeros.
    names = {prefix + "R", prefix + "G", prefix + "B"};
  } else if (has("Y")) {
    names = {prefix + "Y"};
  }
  if (!names.empty() && has("A")) names.push_back(prefix + "A");
  return names;
}

ChannelNames choose_channels(const Input& input, const Imf::ChannelList& list, Warnings& warnings) {
  if (ChannelNames names = image_channels(list, ""); !names.empty()) return names;
  ChannelNames all;
  for (auto channel = list.begin(); channel != list.end(); ++channel)
    all.emplace_back(channel.name());
  if (all.size() == 1) return all;
  for (const std::string& name : all) {
    const std::string prefix = name.substr(0, name.rfind('.') + 1);
    ChannelNames names = image_channels(list, prefix);
    if (names.empty()) continue;
    if (names.size() < all.size()) {
      warnings.push_back(fmt::format("{}: only the layer {} is read", input.path,
                                     excerpt(prefix.substr(0, prefix.size() - 1))));
    }
    return names;
  }
  input.fail(fmt::format("of the {} channels, such as {}, none is RGB or Y", all.size(),
                         excerpt(all.empty() ? "" : all.front())));
}

/// Calls `read(image, top, bottom)` for bands of rows, which makes memory grow only as the file
/// bears it out.
template <class Read>
HdrImage read_in_bands(const Input& input, const Imath::Box2i& window, std::size_t channels,
                       Read read) {
  HdrImage image{static_cast<std::size_t>(window.size().x) + 1,
                 static_cast<std::size_t>(window.size().y) + 1, channels};
  require_room(input.path, image.width, image.height, channels * sizeof(float));
  image.samples.reserve(image.width * image.height * channels);
  const std::size_t band = std::clamp<std::size_t>((1 << 20) / image.width, 1, 256);
  for (std::size_t done = 0; done < image.height; done += band) {
    const std::size_t rows = std::min(band, image.height - done);
    image.samples.resize((done + rows) * image.width * channels);
    const int top = window.min.y + static_cast<int>(done);
    read(image, top, top + static_cast<int>(rows) - 1);
  }
  return image;
}

HdrImage read_channels(const Input& input, Imf::InputFile& file, const ChannelNames& names) {
  const Imath::Box2i window = file.header().dataWindow();
  return read_in_bands(input, window, names.size(), [&](HdrImage& image, int top, int bottom) {
    const std::size_t pixel_bytes = names.size() * sizeof(float);
    Imf::FrameBuffer frame;
    for (std::size_t k = 0; k < names.size(); ++k) {
      frame.insert(names[k], Imf::Slice::Make(Imf::FLOAT, &image.samples[k], window, pixel_bytes,
                                              pixel_bytes * image.width));
    }
    file.setFrameBuffer(frame);
    file.readPixels(top, bottom);
  });
}

/// Luminance with coarser chroma is always in half precision, so nothing is lost in an `Rgba`.
HdrImage read_luminance_and_chroma(const Input& input) {
  Imf::StdISStream stream;
  stream.str(input.bytes);
  Imf::RgbaInputFile file(stream);
  const Imath::Box2i window = file.dataWindow();
  const bool has_alpha = (file.channels() & Imf::WRITE_A) != 0;
  std::vector<Imf::Rgba> row(window.size().x + 1);
  file.setFrameBuffer(row.data() - window.min.x, 1, 0);
  return read_in_bands(input, window, has_alpha ? 4 : 3, [&](HdrImage& image, int top, int bottom) {
    float* sample = &image.samples[(top - window.min.y) * image.width * image.channels];
    for (int y = top; y <= bottom; ++y) {
      file.readPixels(y);
      for (const Imf::Rgba& pixel : row) {
        const std::array<float, 4> parts{pixel.r, pixel.g, pixel.b, pixel.a};
        sample = std::copy_n(parts.begin(), image.channels, sample);
      }
    }
  });
}

}  // namespace

HdrImage decode_openexr(const Input& input, Warnings& warnings) {
  check_openexr_header(input, warnings);
  try {
    Imf::StdISStream stream;
    stream.str(input.bytes);
    Imf::InputFile file(stream);
    const Imf::ChannelList& list = file.header().channels();
    const ChannelNames names = choose_channels(input, list, warnings);
    if (names[0] == "Y" && list.findChannel("RY") != nullptr && list.findChannel("BY") != nullptr) {
      return read_luminance_and_chroma(input);
    }
    return read_channels(input, file, names);
  } catch (const Iex::BaseExc& error) {
    fail_as_damaged(input, error.what());
  }
}

}  // namespace crosslane::io
