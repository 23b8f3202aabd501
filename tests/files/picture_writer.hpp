#pragma once

#include <cstdint>
#include <string>

// Pictures, built from their standards. Rows come top first, and take whole bytes.
namespace pitchlight::testing {

struct PictureShape {
  std::uint32_t width = 13, height = 9;
  std::uint8_t bits = 8, samples = 1;
  std::string palette;  // Red, green and blue of each entry.
};

std::string png_chunk(const std::string& type, const std::string& content);
std::string png_file(const PictureShape& shape, const std::string& rows, const std::string& more_chunks = "");

// With `coding` 1 or 2, `rows` are runs, as they are stored.
std::string bmp_file(const PictureShape& shape, const std::string& rows, std::uint32_t coding = 0);

std::string jpeg_file(const PictureShape& shape, std::string rows);  // At the best quality.

std::string grey_palette(bool falling = false);

}  // namespace pitchlight::testing
