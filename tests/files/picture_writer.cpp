#include "tests/files/picture_writer.hpp"

#include <zlib.h>

#include <cstdio>
#include <cstdlib>
#include <memory>

#include "tests/files/headers.hpp"

// It needs FILE to be declared first.
#include <jpeglib.h>

namespace pitchlight::testing {
namespace {

std::size_t row_bytes(const PictureShape& shape) {
  return divide_up(std::uint64_t{shape.width} * shape.bits * shape.samples, 8);
}

}  // namespace

std::string png_chunk(const std::string& type, const std::string& content) {
  const std::string body = type + content;
  const uLong checksum = crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size());
  return bytes(static_cast<std::uint32_t>(content.size()), std::endian::big) + body +
         bytes(static_cast<std::uint32_t>(checksum), std::endian::big);
}

std::string png_file(const PictureShape& shape, const std::string& rows, const std::string& more_chunks) {
  constexpr std::array<char, 4> colour_types{0, 4, 2, 6};
  const char colour_type = shape.palette.empty() ? colour_types.at(shape.samples - 1) : char{3};
  std::string filtered;
  for (std::size_t at = 0; at < rows.size(); at += row_bytes(shape))
    filtered += '\0' + rows.substr(at, row_bytes(shape));
  return "\x89PNG\r\n\x1a\n" +
         png_chunk("IHDR", bytes(shape.width, std::endian::big) + bytes(shape.height, std::endian::big) +
                               bytes(shape.bits) + colour_type + std::string(3, '\0')) +
         (shape.palette.empty() ? "" : png_chunk("PLTE", shape.palette)) + more_chunks +
         png_chunk("IDAT", deflated(filtered, Wrapper::zlib)) + png_chunk("IEND", "");
}

std::string bmp_file(const PictureShape& shape, const std::string& rows, std::uint32_t coding) {
  std::string palette, pixels = coding == 0 ? "" : rows;
  for (std::size_t at = 0; at < shape.palette.size(); at += 3)
    palette += {shape.palette[at + 2], shape.palette[at + 1], shape.palette[at], '\0'};
  for (std::size_t y = coding == 0 ? rows.size() / row_bytes(shape) : 0; y-- > 0;) {
    std::string row = rows.substr(y * row_bytes(shape), row_bytes(shape));
    for (std::size_t at = 0; shape.samples == 3 && at < row.size(); at += 3) std::swap(row[at], row[at + 2]);
    row.resize(round_up(row.size(), 4));
    pixels += row;
  }
  const auto real = [](std::size_t number) { return static_cast<double>(number); };
  Record head{std::string(54, '\0')};
  head.put_text(0, "BM").put<std::uint32_t>(
      2, {real(54 + palette.size() + pixels.size()), 0, real(54 + palette.size()), 40, real(shape.width),
          real(shape.height)});
  head.put<std::uint16_t>(26, {1, real(std::size_t{shape.bits} * shape.samples)})
      .put<std::uint32_t>(30, {real(coding), 0, 0, 0, real(palette.size() / 4)});
  return head.data + palette + pixels;
}

std::string jpeg_file(const PictureShape& shape, std::string rows) {
  jpeg_compress_struct state{};
  jpeg_error_mgr errors{};
  state.err = jpeg_std_error(&errors);
  jpeg_create_compress(&state);
  unsigned char* data = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&state, &data, &size);
  state.image_width = shape.width;
  state.image_height = shape.height;
  state.input_components = shape.samples;
  state.in_color_space = shape.samples == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(&state);
  jpeg_set_quality(&state, 100, TRUE);
  jpeg_start_compress(&state, TRUE);
  for (std::size_t y = 0; y < shape.height; ++y) {
    auto* row = reinterpret_cast<JSAMPROW>(&rows[y * row_bytes(shape)]);
    jpeg_write_scanlines(&state, &row, 1);
  }
  jpeg_finish_compress(&state);
  jpeg_destroy_compress(&state);
  const std::unique_ptr<unsigned char, decltype(&std::free)> owned(data, std::free);
  return {reinterpret_cast<const char*>(data), size};
}

std::string grey_palette(bool falling) {
  std::string palette;
  for (int i = 0; i < 256; ++i) palette.append(3, static_cast<char>(falling ? 255 - i : i));
  return palette;
}

}  // namespace pitchlight::testing
