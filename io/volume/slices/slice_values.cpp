#include "io/volume/slices/slice_values.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <limits>

#include "io/base/limits.hpp"
#include "io/base/text.hpp"
#include "io/volume/slices/picture.hpp"

namespace pitchlight::io {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t sampled_pixels = 64 << 20, least_sampled_slices = 9;
constexpr std::uint64_t decoder_copies = 4;  // The file, a progressive JPEG's coefficients, and the pixels.

using Colour = std::array<std::uint32_t, 4>;  // Red, green, blue and alpha, from 0 to 65,535.
constexpr std::uint32_t opaque = 65535, byte_to_word = 257;

template <class Sample, class Visit>
void for_each_colour_of(const Picture& picture, Visit visit) {
  constexpr std::uint32_t scale = sizeof(Sample) == 1 ? byte_to_word : 1;
  const std::uint64_t samples = picture.samples;
  for (std::size_t at = 0; at < picture.pixels.size(); at += samples * sizeof(Sample)) {
    const auto sample = [&](std::size_t i) {
      Sample value = 0;
      std::memcpy(&value, &picture.pixels[at + i * sizeof value], sizeof value);
      return value * scale;
    };
    if (!picture.palette.empty()) {
      const auto& entry = picture.palette[std::to_integer<std::size_t>(picture.pixels[at])];
      visit(Colour{entry[0] * scale, entry[1] * scale, entry[2] * scale, entry[3] * scale});
    } else {
      const std::size_t next = samples < 3 ? 0 : 1;
      visit(
          Colour{sample(0), sample(next), sample(2 * next), samples % 2 == 0 ? sample(samples - 1) : opaque});
    }
  }
}

template <class Visit>
void for_each_colour(const Picture& picture, Visit visit) {
  picture.sample_bytes == 1 ? for_each_colour_of<std::uint8_t>(picture, visit)
                            : for_each_colour_of<std::uint16_t>(picture, visit);
}

template <class Channels>
bool is_grey(const Channels& colour) {
  return colour[0] == colour[1] && colour[1] == colour[2];
}

template <class Sample>
void convert(const Picture& picture, std::uint64_t channels, std::span<std::byte> out) {
  std::byte* to = out.data();
  const auto put = [&](std::uint32_t level) {
    const auto value = static_cast<Sample>(sizeof(Sample) == 1 ? level >> 8 : level);
    std::memcpy(to, &value, sizeof value);
    to += sizeof value;
  };
  for_each_colour(picture, [&](const Colour& colour) {
    if (channels == 1) return put((77 * colour[0] + 150 * colour[1] + 29 * colour[2]) / 256);
    for (std::size_t i = 0; i < channels; ++i) put(colour.at(i));
  });
}

// Whether each index is its own grey or, if `falling`, the opposite one.
bool is_ramp(const Palette& palette, bool falling) {
  for (std::size_t i = 0; i < palette.size(); ++i) {
    if (!is_grey(palette[i]) || palette[i][0] != (falling ? 255 - i : i)) return false;
  }
  return true;
}

struct Findings {
  std::atomic<bool> narrow = false, wide = false, one_palette = true, may_be_coloured = false;
  bool coloured = false, translucent = false;
};

void read_headers(const Paths& slices, const Picture& first, const Progress& progress, Findings& found) {
  std::atomic<double> done = 0;
  tbb::parallel_for(std::size_t{0}, slices.size(), [&](std::size_t i) {
    const Picture slice = read_picture_header(slices[i]);
    if (slice.width != first.width || slice.height != first.height) {
      refuse(folder_of(slices[i]), fmt::format("The slices differ: {} is {}x{}, but {} is {}x{}.",
                                               slices.front().filename().string(), first.width, first.height,
                                               slices[i].filename().string(), slice.width, slice.height));
    }
    (slice.sample_bytes == 1 ? found.narrow : found.wide) = true;
    if (slice.palette.empty() || slice.palette != first.palette) found.one_palette = false;
    if (slice.samples >= 3 || !std::ranges::all_of(slice.palette, is_grey<Palette::value_type>))
      found.may_be_coloured = true;
    progress.advance((done += 1) / static_cast<double>(slices.size()));
  });
}

Picture decoded(const fs::path& slice, const SliceValues& values) {
  return read_picture(slice, [&](const Picture& picture) {
    if (picture.width != values.width || picture.height != values.height ||
        picture.sample_bytes > values.sample_bytes)
      refuse(slice, "The file changed while it was being read.");
    return true;
  });
}

// Greys are often saved as colours, which only the pixels show. Returns whether every slice was looked at.
bool look_for_colour(const Paths& slices, const SliceValues& values, const Progress& progress,
                     Findings& found) {
  const std::uint64_t count = std::min<std::uint64_t>(
      slices.size(), std::max(least_sampled_slices, sampled_pixels / (values.width * values.height)));
  for (std::uint64_t i = 0; i < count; ++i) {
    progress.advance(static_cast<double>(i) / static_cast<double>(count));
    const Picture picture = decoded(slices[(2 * i + 1) * slices.size() / (2 * count)], values);
    for_each_colour(picture, [&](const Colour& colour) {
      found.coloured = found.coloured || !is_grey(colour);
      found.translucent = found.translucent || colour[3] != opaque;
    });
    if (found.coloured && (found.translucent || picture.samples != 4)) break;
  }
  return count == slices.size();
}

}  // namespace

void SliceValues::decode(const fs::path& slice, std::span<std::byte> out) const {
  const Picture picture = decoded(slice, *this);
  if (picture.samples == channels && picture.sample_bytes == sample_bytes &&
      (indices || is_ramp(picture.palette, false))) {
    std::memcpy(out.data(), picture.pixels.data(), out.size());
  } else {
    (sample_bytes == 1 ? convert<std::uint8_t> : convert<std::uint16_t>)(picture, channels, out);
  }
}

SliceValues survey_slices(const Paths& slices, bool from_scanner, const Progress& progress) {
  const Picture first = read_picture_header(slices.front());
  Findings found;
  read_headers(slices, first, progress.share(0, 2), found);
  SliceValues values{.width = first.width, .height = first.height, .sample_bytes = found.wide ? 2U : 1U};
  require_memory(
      values.width * values.height * values.sample_bytes * (found.may_be_coloured ? 4 : 1) * decoder_copies,
      slices.front());
  if (found.wide && found.narrow)
    values.notes.emplace_back(
        "Some slices have 16 bits and some have fewer. Those were scaled so that white is 65,535.");
  values.indices = values.inverted = from_scanner && found.one_palette && is_ramp(first.palette, true);
  if (!found.may_be_coloured) return values;
  const bool saw_all = look_for_colour(slices, values, progress.share(1, 2), found);
  if (found.one_palette && (found.coloured || !saw_all)) {
    values.indices = true;
    values.notes.emplace_back("The slices share a palette of colours. The values are its indices.");
  } else if (found.coloured) {
    values.channels = found.translucent ? 4 : 3;
  } else if (!saw_all) {
    values.notes.emplace_back(
        "The slices are saved in colour, but a sample of them is all grey, so they are read as grey.");
  }
  return values;
}

}  // namespace pitchlight::io
