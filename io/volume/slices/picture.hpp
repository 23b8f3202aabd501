#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

#include "io/volume/data/bytes.hpp"

// Ordinary pictures, as slices are saved in them.
namespace pitchlight::io {

using Palette = std::vector<std::array<std::uint8_t, 4>>;  // Red, green, blue and alpha.

struct Picture {
  std::uint64_t width = 0, height = 0;
  std::uint64_t samples = 1;       // Grey or an index; grey and alpha; RGB; or RGBA.
  std::uint64_t sample_bytes = 1;  // 1, or 2 in the host's byte order. Greys of fewer bits are scaled to 255.
  Palette palette;                 // Empty, or 256 colours.
  bool holds_scene = false;        // Pitchlight drew it.
  std::vector<std::byte> pixels;   // Top row first, with no padding.

  std::uint64_t row_bytes() const { return width * samples * sample_bytes; }
};

// Is shown a picture with no pixels yet, and says whether to decode them. It may throw.
using WantPixels = std::function<bool(const Picture&)>;

bool is_named_as_picture(const std::filesystem::path& path);

// Goes by the file's signature. Throws InputError for one that is damaged, too large or no picture.
Picture read_picture(const std::filesystem::path& path, const WantPixels& want_pixels);

Picture read_picture_header(const std::filesystem::path& path);

Picture read_bmp(const File& file, const WantPixels& want_pixels);
Picture read_jpeg(const File& file, const WantPixels& want_pixels);
Picture read_png(const File& file, const WantPixels& want_pixels);

}  // namespace pitchlight::io
