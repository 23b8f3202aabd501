// stb_image decodes pixels that are colours. It gives neither a palette's indices nor run-length data, and
// reads zeros past the end of a file, so those are seen to here.
#include <fmt/core.h>
#include <stb/stb_image.h>

#include <algorithm>
#include <bit>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <span>
#include <string>

#include "io/base/limits.hpp"
#include "io/base/text.hpp"
#include "io/volume/data/byte_order.hpp"
#include "io/volume/data/packed_values.hpp"
#include "io/volume/slices/picture.hpp"
#include "render/base/region.hpp"

namespace pitchlight::io {
namespace {

// Offsets in bytes.
namespace field {
constexpr std::size_t pixels_start = 10, header_bytes = 14, width = 18, height = 22, bits = 28, coding = 30,
                      colours = 46;
}  // namespace field

constexpr std::uint32_t plain = 0, runs_of_bytes = 1, runs_of_nibbles = 2, bit_fields = 3;
constexpr std::uint64_t least_header_bytes = 40, most_header_bytes = 124;

struct Layout {
  std::uint64_t headers_end = 0, pixels_start = 0, bits = 0, pitch = 0;
  std::uint32_t coding = plain;
  bool top_first = false;

  bool has_runs() const { return coding == runs_of_bytes || coding == runs_of_nibbles; }
};

Palette read_palette(const File& file, const Layout& layout, std::uint64_t stated_colours) {
  const std::uint64_t most = std::uint64_t{1} << layout.bits;
  const std::uint64_t count = std::min(
      {stated_colours == 0 ? most : stated_colours, most, (layout.pixels_start - layout.headers_end) / 4});
  if (count == 0) refuse(file.path(), "The BMP file has no palette.");
  const std::string stored = file.text(layout.headers_end, count * 4);
  const auto level = [&](std::size_t at) { return number_at<std::uint8_t>(stored, at); };
  Palette palette(256, {0, 0, 0, 255});
  for (std::size_t i = 0; i < count; ++i)
    palette[i] = {level(4 * i + 2), level(4 * i + 1), level(4 * i), 255};
  return palette;
}

std::span<std::byte> stored_row(Picture& picture, const Layout& layout, std::uint64_t row) {
  return std::span(picture.pixels)
      .subspan((layout.top_first ? row : picture.height - 1 - row) * picture.width, picture.width);
}

void read_indices(const File& file, const Layout& layout, Picture& picture) {
  const auto stored = std::make_shared<Buffer>(layout.pitch * picture.height, file.path());
  file.read(layout.pixels_start, stored->span());
  const std::uint64_t padded_row = layout.pitch * 8 / layout.bits;
  const UnpackedBytes unpacked(stored, 0, {.bits = layout.bits, .run = padded_row, .high_first = true},
                               padded_row * picture.height);
  const Bytes& indices = layout.bits == 8 ? static_cast<const Bytes&>(*stored) : unpacked;
  for (std::uint64_t row = 0; row < picture.height; ++row)
    indices.read(row * padded_row, stored_row(picture, layout, row));
}

// Pairs of a count and a value. After a count of 0 comes the end of a row, the end of the picture, a move, or
// the number of values that are spelled out. What runs past the edge is padding.
void read_runs(const File& file, const Layout& layout, Picture& picture) {
  const std::string data = file.text(layout.pixels_start, 4 * picture.pixels.size() + 4096);
  std::uint64_t at = 0, x = 0, y = 0;
  const auto next = [&] {
    if (at >= data.size()) refuse(file.path(), "The BMP file is cut short or corrupt.");
    return static_cast<std::uint8_t>(data[at++]);
  };
  const auto put = [&](std::uint8_t byte, int place) {
    if (layout.bits == 4) byte = place % 2 == 0 ? byte >> 4 : byte & 15;
    if (x < picture.width && y < picture.height) stored_row(picture, layout, y)[x] = std::byte{byte};
    ++x;
  };
  for (;;) {
    const std::uint8_t count = next(), value = next();
    for (int i = 0; i < count; ++i) put(value, i);
    if (count > 0) continue;
    if (value == 1) return;
    if (value == 0) {
      x = 0;
      ++y;
    } else if (value == 2) {
      x += next();
      y += next();
    } else {
      std::uint8_t byte = 0;
      for (int i = 0; i < value; ++i) put(byte = layout.bits == 8 || i % 2 == 0 ? next() : byte, i);
      at += at % 2;
    }
  }
}

// A run has up to 255 pixels in two bytes. Pixels may also be skipped, as they are in a blank slice.
void check_run_bytes(const File& file, const Layout& layout, const Picture& picture) {
  const std::uint64_t bytes = file.size() - layout.pixels_start, pixels = picture.width * picture.height;
  if (divide_up(pixels - std::min(pixels, max_skipped_pixels), 128) <= bytes) return;
  refuse(file.path(),
         fmt::format("The BMP file is cut short, or its header is wrong: {} bytes cannot hold {}x{} pixels.",
                     bytes, picture.width, picture.height));
}

void read_colours(const File& file, const Layout& layout, Picture& picture) {
  // With no gap before the pixels, which releases of stb_image refuse or skip twice.
  std::string whole =
      file.text(0, layout.headers_end) + file.text(layout.pixels_start, layout.pitch * picture.height);
  whole.replace(field::pixels_start, 4, {static_cast<char>(layout.headers_end), 0, 0, 0});
  int width = 0, height = 0;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(whole.data()),
                            static_cast<int>(std::min<std::size_t>(whole.size(), INT_MAX)), &width, &height,
                            nullptr, 3),
      stbi_image_free);
  if (!pixels || std::uint64_t{3} * width * height != picture.pixels.size())
    refuse(file.path(), "The BMP file is corrupt, or of a kind that cannot be read.");
  std::memcpy(picture.pixels.data(), pixels.get(), picture.pixels.size());
}

}  // namespace

Picture read_bmp(const File& file, const WantPixels& want_pixels) {
  require_bytes(file, 0, field::header_bytes + least_header_bytes);
  const std::string head = file.text(0, field::header_bytes + least_header_bytes);
  const std::uint64_t header_bytes = number_at<std::uint32_t>(head, field::header_bytes);
  const std::int64_t height = number_at<std::int32_t>(head, field::height);
  Layout layout{.headers_end = field::header_bytes + header_bytes,
                .pixels_start = number_at<std::uint32_t>(head, field::pixels_start),
                .bits = number_at<std::uint16_t>(head, field::bits),
                .coding = number_at<std::uint32_t>(head, field::coding),
                .top_first = height < 0};
  if (layout.coding == bit_fields && header_bytes == least_header_bytes) layout.headers_end += 12;
  const bool indexed = layout.bits <= 8;
  const bool sound_bits = layout.has_runs()
                              ? layout.bits == (layout.coding == runs_of_bytes ? 8 : 4)
                              : layout.bits == 24 || (std::has_single_bit(layout.bits) && layout.bits <= 32);
  if (header_bytes < least_header_bytes || header_bytes > most_header_bytes || !sound_bits ||
      layout.coding > (indexed ? runs_of_nibbles : bit_fields) || layout.pixels_start < layout.headers_end)
    refuse(file.path(), "The BMP file is corrupt, or of a kind that cannot be read.");

  Picture picture{.width = number_at<std::uint32_t>(head, field::width),
                  .height = static_cast<std::uint64_t>(std::abs(height)),
                  .samples = indexed ? 1U : 3U};
  if (indexed) picture.palette = read_palette(file, layout, number_at<std::uint32_t>(head, field::colours));
  const bool wanted = want_pixels(picture);
  layout.pitch = round_up(picture.width * layout.bits, 32) / 8;
  require_bytes(file, layout.pixels_start, layout.has_runs() ? 2 : layout.pitch * picture.height);
  if (layout.has_runs()) check_run_bytes(file, layout, picture);
  if (!wanted) return picture;
  picture.pixels.resize(picture.row_bytes() * picture.height);
  (layout.has_runs() ? read_runs : (indexed ? read_indices : read_colours))(file, layout, picture);
  return picture;
}

}  // namespace pitchlight::io
