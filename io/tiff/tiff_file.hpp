#pragma once

#include <glm/vec2.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/data/stored_type.hpp"

struct tiff;

// TIFF is read with libtiff. ITK's class above it knows neither ImageJ's nor OME's channels and time points.
namespace pitchlight::io {

struct PageShape {
  std::uint64_t width = 0, height = 0, samples = 1;
  StoredType type;      // Packed samples, such as those of one bit, take the next whole type.
  bool planar = false;  // Each sample is a picture of its own.
  bool rgb = false;

  std::uint64_t bytes() const { return width * height * samples * type.bytes; }
  bool operator==(const PageShape&) const = default;
};

struct TiffPage {
  std::filesystem::path path;
  PageShape shape;
  std::endian order = std::endian::little;
  std::uint64_t directory = 0;                // Its offset in the file.
  std::optional<std::uint64_t> plain_offset;  // Of pixels that are uncompressed and in one piece.
};

struct TiffContents {
  std::vector<TiffPage> pages;  // Without thumbnails. Never empty.
  // Of the first page:
  std::string description;
  glm::dvec2 resolution{0.0};  // Pixels in a unit that only the description can name.
  int orientation = 1;
  std::uint32_t metamorph_planes = 0;
};

bool has_tiff_signature(std::string_view start);

// Whatever libtiff complains of is thrown as an InputError, and nothing is printed.
class TiffFile {
 public:
  explicit TiffFile(std::filesystem::path path);
  ~TiffFile();
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  const std::filesystem::path& path() const { return path_; }
  TiffContents list_pages();
  void decode(const TiffPage& page, std::span<std::byte> out);  // In the host's byte order.

 private:
  [[noreturn]] void fail(std::string_view what) const;
  TiffPage describe_page(std::uint64_t file_size);

  std::filesystem::path path_;
  std::string complaint_;
  ::tiff* tiff_ = nullptr;
};

}  // namespace pitchlight::io
