#include "io/tiff/tiff_file.hpp"

#include <fmt/core.h>
#include <tiffio.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "io/data/byte_order.hpp"
#include "io/data/stored_volume.hpp"
#include "io/text.hpp"
#include "render/quantities.hpp"

namespace pitchlight::io {
namespace {

constexpr tmsize_t max_library_allocation = tmsize_t{1} << 31;
constexpr std::uint64_t small_tile_bytes = std::uint64_t{64} << 20;
constexpr std::string_view lost_description = "IO error during reading of \"ImageDescription\"";

std::string formatted(const char* format, va_list arguments) {
  std::array<char, 200> text{};
  std::vsnprintf(text.data(), text.size(), format, arguments);
  return text.data();
}

int keep_error(TIFF*, void* complaint, const char*, const char* format, va_list arguments) {
  auto& kept = *static_cast<std::string*>(complaint);
  if (kept.empty()) kept = formatted(format, arguments);
  return 1;
}

// Most warnings are about private tags. These mean that pixels, pages or their meaning were lost.
int keep_grave_warning(TIFF*, void* complaint, const char*, const char* format, va_list arguments) {
  const std::string text = formatted(format, arguments), lower = lower_case(text);
  if (lower.find("premature") != std::string::npos || lower.find("loop") != std::string::npos ||
      text.starts_with(lost_description)) {
    *static_cast<std::string*>(complaint) = text;
  }
  return 1;
}

template <class Value>
Value field(TIFF* file, std::uint32_t tag, Value otherwise) {
  TIFFGetField(file, tag, &otherwise);
  return otherwise;
}

// libtiff takes a directory that is cut within its link to the next for the last one.
void require_whole_directory(TIFF* tiff, const File& file) {
  const bool big = TIFFIsBigTIFF(tiff) != 0;
  const std::endian order = TIFFIsBigEndian(tiff) != 0 ? std::endian::big : std::endian::little;
  const std::uint64_t start = TIFFCurrentDirOffset(tiff);
  const std::string count = file.text(start, 8);
  require_bytes(file, start,
                big ? 8 + 20 * number_at<std::uint64_t>(count, 0, order) + 8
                    : 2 + 12 * std::uint64_t{number_at<std::uint16_t>(count, 0, order)} + 4);
}

// Spreads samples of `bits` bits, packed from the top of each byte, into whole 8-bit or 16-bit ones.
void unpack_bits(const std::byte* packed, std::uint64_t bits, std::span<std::byte> out) {
  const std::uint64_t width = bits > 8 ? 2 : 1;
  for (std::uint64_t i = 0; i < out.size() / width; ++i) {
    unsigned value = 0;
    for (std::uint64_t bit = i * bits; bit < (i + 1) * bits; ++bit) {
      value = value << 1 | (std::to_integer<unsigned>(packed[bit / 8]) >> (7 - bit % 8) & 1);
    }
    const auto wide = static_cast<std::uint16_t>(value);
    if (width == 2) std::memcpy(&out[2 * i], &wide, sizeof wide);
    if (width == 1) out[i] = static_cast<std::byte>(value);
  }
}

}  // namespace

bool has_tiff_signature(std::string_view start) {
  using namespace std::string_view_literals;
  constexpr std::array signatures{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv};
  return std::ranges::count(signatures, start.substr(0, 4)) > 0;
}

TiffFile::TiffFile(std::filesystem::path path) : path_(std::move(path)) {
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                 TIFFOpenOptionsFree);
  if (!options) throw std::bad_alloc();
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_error, &complaint_);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_grave_warning, &complaint_);
  TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), max_library_allocation);
  tiff_ = TIFFOpenExt(path_.c_str(), "rmc", options.get());  // Not mapped, and with strips left whole.
  if (tiff_ == nullptr) fail("The TIFF file is cut short or corrupt");
}

TiffFile::~TiffFile() {
  TIFFClose(tiff_);
}

void TiffFile::fail(std::string_view what) const {
  refuse(path_, complaint_.empty() ? fmt::format("{}.", what) : fmt::format("{} ({}).", what, complaint_));
}

TiffPage TiffFile::describe_page(std::uint64_t file_size) {
  const std::uint64_t bits = field<std::uint16_t>(tiff_, TIFFTAG_BITSPERSAMPLE, 1);
  const auto format = field<std::uint16_t>(tiff_, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
  const NumberKind whole =
      format == SAMPLEFORMAT_INT ? NumberKind::signed_integer : NumberKind::unsigned_integer;
  PageShape shape{field<std::uint32_t>(tiff_, TIFFTAG_IMAGEWIDTH, 0),
                  field<std::uint32_t>(tiff_, TIFFTAG_IMAGELENGTH, 0),
                  field<std::uint16_t>(tiff_, TIFFTAG_SAMPLESPERPIXEL, 1),
                  {format == SAMPLEFORMAT_IEEEFP ? NumberKind::floating : whole, divide_up(bits, 8)}};
  shape.planar =
      shape.samples > 1 && field<std::uint16_t>(tiff_, TIFFTAG_PLANARCONFIG, 1) == PLANARCONFIG_SEPARATE;
  const auto compression = field<std::uint16_t>(tiff_, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
  const auto photometric = field<std::uint16_t>(tiff_, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  const bool chroma = photometric == PHOTOMETRIC_YCBCR;
  shape.rgb = (chroma || photometric == PHOTOMETRIC_RGB) && (shape.samples == 3 || shape.samples == 4);
  const bool oddly_packed = bits % 8 != 0 && (bits > 16 || shape.type.kind != NumberKind::unsigned_integer);
  if (format > SAMPLEFORMAT_VOID || oddly_packed || !delivered_type(shape.type) ||
      (chroma && compression != COMPRESSION_JPEG) ||
      field<std::uint32_t>(tiff_, TIFFTAG_IMAGEDEPTH, 1) != 1) {
    refuse(path_,
           fmt::format("This kind of TIFF page cannot be read ({} bits, sample format {}).", bits, format));
  }
  if (std::max(shape.width, shape.height) > max_voxels_per_side) {
    refuse(path_, fmt::format("The size is impossible: a page of {}x{} pixels.", shape.width, shape.height));
  }

  const bool tiled = TIFFIsTiled(tiff_) != 0, uncompressed = compression == COMPRESSION_NONE;
  const std::uint64_t start = TIFFGetStrileOffset(tiff_, 0);
  bool plain = uncompressed && !tiled && bits % 8 == 0 &&
               field<std::uint16_t>(tiff_, TIFFTAG_FILLORDER, 1) == FILLORDER_MSB2LSB;
  std::uint64_t stored = 0;
  for (std::uint32_t i = 0, count = tiled ? TIFFNumberOfTiles(tiff_) : TIFFNumberOfStrips(tiff_); i < count;
       ++i) {
    const std::uint64_t offset = TIFFGetStrileOffset(tiff_, i), bytes = TIFFGetStrileByteCount(tiff_, i);
    if (offset == 0 || bytes == 0) fail("The TIFF file is corrupt: a part of a page has no data");
    if (offset > file_size || bytes > file_size - offset) {
      refuse(path_, fmt::format("The file is cut short: expected at least {} bytes, found {}.",
                                grouped(offset + bytes), grouped(file_size)));
    }
    plain = plain && offset == start + stored;
    stored += bytes;
  }
  if (uncompressed && stored < shape.bytes() / shape.type.bytes * bits / 8) {
    refuse(path_, fmt::format("A page of {}x{} pixels cannot be held in its {} bytes.", shape.width,
                              shape.height, grouped(stored)));
  }
  plain = plain && (stored == shape.bytes() || !shape.planar);
  return {path_, shape, TIFFIsBigEndian(tiff_) != 0 ? std::endian::big : std::endian::little,
          TIFFCurrentDirOffset(tiff_), plain ? std::optional(start) : std::nullopt};
}

TiffContents TiffFile::list_pages() {
  if (complaint_.starts_with(lost_description)) fail("The TIFF file is cut short or corrupt");
  TiffContents contents{
      .description = field<const char*>(tiff_, TIFFTAG_IMAGEDESCRIPTION, ""),
      .resolution = {field(tiff_, TIFFTAG_XRESOLUTION, 0.0F), field(tiff_, TIFFTAG_YRESOLUTION, 0.0F)},
      .orientation = field<std::uint16_t>(tiff_, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT)};
  constexpr std::uint32_t metamorph_plane_list = 33629;
  const void* entries = nullptr;
  TIFFGetField(tiff_, metamorph_plane_list, &contents.metamorph_planes, &entries);
  const File file(path_);
  while (true) {
    complaint_.clear();
    const bool thumbnail = (field<std::uint32_t>(tiff_, TIFFTAG_SUBFILETYPE, 0) & FILETYPE_REDUCEDIMAGE) != 0;
    if (!thumbnail || contents.pages.empty()) contents.pages.push_back(describe_page(file.size()));
    require_whole_directory(tiff_, file);
    if (TIFFLastDirectory(tiff_) != 0) return contents;
    if (TIFFReadDirectory(tiff_) == 0)
      fail(fmt::format("The TIFF file is cut short or corrupt after page {}", contents.pages.size()));
  }
}

void TiffFile::decode(const TiffPage& page, std::span<std::byte> out) {
  if (TIFFSetSubDirectory(tiff_, page.directory) == 0) fail("A TIFF page cannot be found again");
  if (field<std::uint16_t>(tiff_, TIFFTAG_COMPRESSION, 0) == COMPRESSION_JPEG) {
    TIFFSetField(tiff_, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  }
  complaint_.clear();
  // A strip is a tile as wide as the page.
  const PageShape& shape = page.shape;
  const bool tiled = TIFFIsTiled(tiff_) != 0;
  const std::uint64_t width = tiled ? field<std::uint32_t>(tiff_, TIFFTAG_TILEWIDTH, 1) : shape.width;
  const std::uint64_t height =
      field<std::uint32_t>(tiff_, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, UINT32_MAX);
  const std::uint64_t pitch = tiled ? TIFFTileRowSize64(tiff_) : TIFFScanlineSize64(tiff_);
  const std::uint64_t bits = field<std::uint16_t>(tiff_, TIFFTAG_BITSPERSAMPLE, 1);
  const std::uint64_t pictures = shape.planar ? shape.samples : 1,
                      pixel_bytes = shape.samples / pictures * shape.type.bytes;
  const std::uint64_t tile_bytes = tiled ? TIFFTileSize64(tiff_) : TIFFStripSize64(tiff_);
  if (tile_bytes > shape.bytes() * 4 + small_tile_bytes)
    fail("The TIFF tiles are far larger than their page");
  Buffer tile(tile_bytes, path_);

  std::uint32_t index = 0;
  for (std::uint64_t picture = 0; picture < pictures; ++picture) {
    for (std::uint64_t top = 0; top < shape.height; top += height) {
      for (std::uint64_t left = 0; left < shape.width; left += width, ++index) {
        const std::uint64_t rows = std::min(height, shape.height - top);
        const tmsize_t got = (tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(
            tiff_, index, tile.span().data(), static_cast<tmsize_t>(tile.size()));
        if (got <= 0 || static_cast<std::uint64_t>(got) < rows * pitch || !complaint_.empty())
          fail("A TIFF page cannot be decoded");
        for (std::uint64_t row = 0; row < rows; ++row) {
          const auto target =
              out.subspan(((picture * shape.height + top + row) * shape.width + left) * pixel_bytes,
                          std::min(width, shape.width - left) * pixel_bytes);
          if (bits % 8 == 0) tile.read(row * pitch, target);
          if (bits % 8 != 0) unpack_bits(&tile.span()[row * pitch], bits, target);
        }
      }
    }
  }
}

}  // namespace pitchlight::io
