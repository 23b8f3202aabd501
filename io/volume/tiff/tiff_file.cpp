#include "io/volume/tiff/tiff_file.hpp"

#include <fmt/core.h>
#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <vector>

#include "io/base/limits.hpp"
#include "io/base/text.hpp"
#include "io/volume/data/byte_order.hpp"
#include "io/volume/tiff/reduced_copies.hpp"
#include "render/base/errors.hpp"
#include "render/base/quantities.hpp"
#include "render/base/region.hpp"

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
      text.starts_with(lost_description) || text.starts_with("Incorrect count for \"Strip") ||
      text.starts_with("Incorrect count for \"Tile")) {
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

// The values of a tag that libtiff does not know.
std::string_view private_field(TIFF* tiff, std::uint32_t tag) {
  const TIFFField* const known = TIFFFindField(tiff, tag, TIFF_ANY);
  std::uint32_t count = 0;
  const char* bytes = nullptr;
  if (known == nullptr || TIFFFieldSetGetCountSize(known) != sizeof count ||
      TIFFGetField(tiff, tag, &count, &bytes) == 0 || bytes == nullptr)
    return {};
  return {bytes, std::size_t{count} * TIFFFieldSetGetSize(known)};
}

// Empty unless the first page has the record of a Zeiss microscope.
std::string lsm_record_of(TIFF* tiff) {
  const std::string_view record = private_field(tiff, 34412);
  return std::string(record.starts_with("LI") ? record : "");
}

void read_makers_records(TIFF* tiff, TiffContents& contents) {
  constexpr std::uint32_t metamorph_plane_list = 33629, imagej_lengths = 50838, imagej_record = 50839;
  const void* entries = nullptr;
  TIFFGetField(tiff, metamorph_plane_list, &contents.metamorph_planes, &entries);
  contents.imagej_record = private_field(tiff, imagej_record);
  const std::string_view lengths = private_field(tiff, imagej_lengths);
  for (std::size_t at = 0; at < lengths.size(); at += sizeof(std::uint32_t))
    contents.imagej_lengths.push_back(number_at<std::uint32_t>(lengths, at, std::endian::native));
  // Of Zeiss's scanning microscopes, FEI's three kinds, TVIPS's cameras and Fibics' Atlas.
  for (const std::uint32_t tag : {34118, 34680, 34682, 34683, 37706, 51023})
    contents.from_electron_microscope =
        contents.from_electron_microscope || !private_field(tiff, tag).empty();
}

PageShape page_shape_of(TIFF* tiff) {
  const auto format = field<std::uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
  const NumberKind whole =
      format == SAMPLEFORMAT_INT ? NumberKind::signed_integer : NumberKind::unsigned_integer;
  PageShape shape{field<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH, 0),
                  field<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH, 0),
                  field<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL, 1),
                  {format == SAMPLEFORMAT_IEEEFP ? NumberKind::floating : whole,
                   divide_up(field<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE, 1), 8)}};
  shape.planar =
      shape.samples > 1 && field<std::uint16_t>(tiff, TIFFTAG_PLANARCONFIG, 1) == PLANARCONFIG_SEPARATE;
  const auto photometric = field<std::uint16_t>(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  shape.rgb = (photometric == PHOTOMETRIC_YCBCR || photometric == PHOTOMETRIC_RGB) &&
              (shape.samples == 3 || shape.samples == 4);
  return shape;
}

std::vector<std::uint64_t> sub_directories_of(TIFF* tiff) {
  std::uint16_t count = 0;
  const std::uint64_t* offsets = nullptr;
  if (TIFFGetField(tiff, TIFFTAG_SUBIFD, &count, &offsets) == 0 || offsets == nullptr) return {};
  return {offsets, offsets + count};
}

std::string name_of(const TiffPage& page) {
  return page.level == 0 ? fmt::format("page {}", page.number)
                         : fmt::format("reduced copy {} of page {}", page.level, page.number);
}

std::string tile_name(TIFF* tiff, std::uint64_t index, const TiffPage& page) {
  return fmt::format("{} {} of {}", TIFFIsTiled(tiff) != 0 ? "Tile" : "Strip", index + 1, name_of(page));
}

Tiles tiles_of(TIFF* tiff, const PageShape& shape) {
  const bool tiled = TIFFIsTiled(tiff) != 0;
  return {.width = tiled ? field<std::uint32_t>(tiff, TIFFTAG_TILEWIDTH, 1) : shape.width,
          .height = field<std::uint32_t>(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, UINT32_MAX),
          .pitch = tiled ? TIFFTileRowSize64(tiff) : TIFFScanlineSize64(tiff),
          .bits = field<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE, 1),
          .bits_reversed = field<std::uint16_t>(tiff, TIFFTAG_FILLORDER, 1) == FILLORDER_LSB2MSB};
}

std::uint64_t tile_bytes_of(TIFF* tiff) {
  return TIFFIsTiled(tiff) != 0 ? TIFFTileSize64(tiff) : TIFFStripSize64(tiff);
}

// Writers leave out the tiles that hold only zeros.
bool is_unwritten(TIFF* tiff, std::uint32_t index) {
  return TIFFGetStrileOffset(tiff, index) == 0 || TIFFGetStrileByteCount(tiff, index) == 0;
}

}  // namespace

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

const std::string& TiffContents::description_for(const TiffPage& page) const {
  static const std::string none;
  const auto& description = page.description ? page.description : pages.front().description;
  return description ? *description : none;
}

bool has_tiff_signature(std::string_view start) {
  using namespace std::string_view_literals;
  constexpr std::array signatures{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv};
  return std::ranges::count(signatures, start.substr(0, 4)) > 0;
}

TiffFile::TiffFile(std::filesystem::path path, Purpose purpose) : file_(std::move(path)) {
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                 TIFFOpenOptionsFree);
  if (!options) throw std::bad_alloc();
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_error, &complaint_);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_grave_warning, &complaint_);
  TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), max_library_allocation);
  tiff_ = input_.open(options.get(), purpose == Purpose::decoding);
  if (tiff_ == nullptr) fail("The TIFF file is cut short or corrupt");
  lsm_record_ = lsm_record_of(tiff_);
}

TiffFile::~TiffFile() {
  TIFFClose(tiff_);
}

void TiffFile::fail(std::string_view what) const {
  refuse(path(), complaint_.empty() ? fmt::format("{}.", what) : fmt::format("{} ({}).", what, complaint_));
}

TiffPage TiffFile::describe_page(std::uint64_t number) {
  const std::uint64_t bits = field<std::uint16_t>(tiff_, TIFFTAG_BITSPERSAMPLE, 1);
  const auto format = field<std::uint16_t>(tiff_, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
  const PageShape shape = page_shape_of(tiff_);
  const auto compression = field<std::uint16_t>(tiff_, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
  const bool chroma = field<std::uint16_t>(tiff_, TIFFTAG_PHOTOMETRIC, 0) == PHOTOMETRIC_YCBCR;
  const bool oddly_packed = bits % 8 != 0 && (bits > 16 || shape.type.kind != NumberKind::unsigned_integer);
  const auto role = field<std::uint32_t>(tiff_, TIFFTAG_SUBFILETYPE, 0);
  TiffPage page{
      .path = path(),
      .shape = shape,
      .order = TIFFIsBigEndian(tiff_) != 0 ? std::endian::big : std::endian::little,
      .number = number,
      .directory = TIFFCurrentDirOffset(tiff_),
      .copies = sub_directories_of(tiff_),
      .preview = (role & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0,
      .mask = (role & FILETYPE_MASK) != 0,
      .resolution = {field(tiff_, TIFFTAG_XRESOLUTION, 0.0F), field(tiff_, TIFFTAG_YRESOLUTION, 0.0F)},
      .orientation = field<std::uint16_t>(tiff_, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT)};
  if (std::max(shape.width, shape.height) > max_voxels_per_side || shape.bytes() == 0) {
    refuse(path(), fmt::format("The size is impossible: a page of {}x{} pixels.", shape.width, shape.height));
  }
  if (format > SAMPLEFORMAT_VOID || oddly_packed || !delivered_type(shape.type) ||
      (chroma && compression != COMPRESSION_JPEG) ||
      field<std::uint32_t>(tiff_, TIFFTAG_IMAGEDEPTH, 1) != 1) {
    page.fault =
        fmt::format("This kind of TIFF page cannot be read ({} bits, sample format {}).", bits, format);
  } else if (tile_bytes_of(tiff_) > shape.bytes() * 4 + small_tile_bytes) {
    page.fault = "The TIFF tiles are far larger than their page.";
  } else {
    try {
      locate_pixels(page);
    } catch (const InputError&) {
      if (!page.preview) throw;
      page.fault = "The preview is cut short or corrupt.";
    }
  }
  return page;
}

void TiffFile::locate_pixels(TiffPage& page) {
  const PageShape& shape = page.shape;
  Tiles tiles = tiles_of(tiff_, shape);
  if (tiles.width == 0 || tiles.height == 0 || tiles.pitch == 0) fail("The TIFF file is corrupt");
  page.tile_size = {std::min(tiles.width, shape.width), std::min(tiles.height, shape.height)};
  const bool uncompressed = field<std::uint16_t>(tiff_, TIFFTAG_COMPRESSION, 1) == COMPRESSION_NONE;
  const std::uint64_t across = divide_up(shape.width, tiles.width),
                      down = divide_up(shape.height, tiles.height);
  const std::uint32_t count = TIFFIsTiled(tiff_) != 0 ? TIFFNumberOfTiles(tiff_) : TIFFNumberOfStrips(tiff_);
  const std::uint64_t start = TIFFGetStrileOffset(tiff_, 0);
  bool plain = uncompressed && tiles.width == shape.width && tiles.bits % 8 == 0 && !tiles.bits_reversed;
  std::uint64_t before = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    if (is_unwritten(tiff_, i)) {
      // libtiff also makes up zeros for a list of tiles that is too short.
      if (!complaint_.empty()) fail("The TIFF file is corrupt: a part of a page has no data");
      ++page.unwritten_tiles;
      tiles.offsets.push_back(Tiles::unwritten);
      continue;
    }
    const std::uint64_t offset = TIFFGetStrileOffset(tiff_, i);
    // LSM gives the length that a compressed strip has once it is decoded.
    const std::uint64_t bytes = uncompressed || lsm_record_.empty() ? TIFFGetStrileByteCount(tiff_, i) : 1;
    if (offset > file_.size() || bytes > file_.size() - offset) {
      refuse(path(), fmt::format("{} is cut short: expected a file of at least {} bytes, found {}.",
                                 tile_name(tiff_, i, page), grouped(offset + bytes), grouped(file_.size())));
    }
    const std::uint64_t top = i / across % down * tiles.height;
    const std::uint64_t needed = std::min(tiles.height, shape.height - top) * tiles.pitch;
    if (uncompressed && bytes < needed) {
      refuse(path(),
             fmt::format("A page of {}x{} pixels cannot be held in its bytes: one part has {}, and needs {}.",
                         shape.width, shape.height, grouped(bytes), grouped(needed)));
    }
    plain = plain && offset == start + before;
    before += needed;
    tiles.offsets.push_back(offset);
  }
  if (plain && page.unwritten_tiles == 0) {
    page.plain_offset = start;
    tiles.offsets = std::vector<std::uint64_t>();
  }
  if (uncompressed) page.tiles = std::make_shared<const Tiles>(std::move(tiles));
}

TiffContents TiffFile::list_pages() {
  if (!lsm_record_.empty() && TIFFIsBigTIFF(tiff_) == 0 && file_.size() > UINT32_MAX)
    refuse(path(), "An LSM file of over 4 GiB cannot be read. Export it as OME-TIFF.");
  TiffContents contents{.lsm_record = lsm_record_};
  read_makers_records(tiff_, contents);
  std::vector<TiffPage>& pages = contents.pages;
  std::shared_ptr<const std::string> latest;
  while (true) {
    if (complaint_.starts_with(lost_description)) fail("The TIFF file is cut short or corrupt");
    pages.push_back(describe_page(pages.size() + 1));
    if (const std::string_view text = field<const char*>(tiff_, TIFFTAG_IMAGEDESCRIPTION, "");
        !text.empty()) {
      if (!latest || *latest != text) latest = std::make_shared<const std::string>(text);
      pages.back().description = latest;
    }
    require_whole_directory(tiff_, file_);
    if (TIFFLastDirectory(tiff_) != 0) break;
    complaint_.clear();
    if (TIFFReadDirectory(tiff_) == 0)
      fail(fmt::format("The TIFF file is cut short or corrupt after page {}", pages.size()));
  }
  // Where every page is marked as a reduced copy, the originals are in some other file.
  if (std::ranges::all_of(pages, &TiffPage::preview)) {
    for (TiffPage& page : pages) page.preview = false;
  }
  // LSM's thumbnails are pictures for display, with values of their own.
  if (lsm_record_.empty()) link_reduced_pages(pages);
  return contents;
}

TiffPage TiffFile::page_at(std::uint64_t directory) {
  complaint_.clear();
  if (TIFFSetSubDirectory(tiff_, directory) == 0) fail("A TIFF page is cut short or corrupt");
  return describe_page(0);
}

// Fills `out`, or returns false.
bool TiffFile::decode_tile(std::uint32_t index, std::span<std::byte> out) {
  if (is_unwritten(tiff_, index)) {
    std::ranges::fill(out, std::byte{});
    int unlisted = 0;
    TIFFGetStrileOffsetWithErr(tiff_, index, &unlisted);
    return unlisted == 0;
  }
  const auto size = static_cast<tmsize_t>(out.size());
  if (lsm_record_.empty())
    return (TIFFIsTiled(tiff_) != 0 ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff_, index, out.data(),
                                                                                  size) == size;
  // LSM does not give the compressed length, and LZW grows data by at most a half.
  std::string stored = file_.text(TIFFGetStrileOffset(tiff_, index), 2 * out.size() + 16);
  return TIFFReadFromUserBuffer(tiff_, index, stored.data(), std::ssize(stored), out.data(), size) != 0;
}

void TiffFile::turn_to(const TiffPage& page) {
  complaint_.clear();
  if (decoding_ == page.directory && decoding_ != 0) return;
  decoding_ = 0;
  // A reduced copy has not been looked at before, and the file may have changed since it was listed.
  if (TIFFSetSubDirectory(tiff_, page.directory) == 0 || page_shape_of(tiff_) != page.shape)
    fail(fmt::format("The directory of {} is cut short or corrupt", name_of(page)));
  if (field<std::uint16_t>(tiff_, TIFFTAG_COMPRESSION, 0) == COMPRESSION_JPEG) {
    TIFFSetField(tiff_, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
  }
  complaint_.clear();
  decoding_ = page.directory;
}

void TiffFile::decode(const TiffPage& page, const PagePart& part, std::span<std::byte> out) {
  turn_to(page);
  const PageShape& shape = page.shape;
  const Tiles tiles = tiles_of(tiff_, shape);
  const std::uint64_t pixel_bytes = (shape.planar ? 1 : shape.samples) * shape.type.bytes,
                      out_pitch = part.size.x * pixel_bytes, tile_bytes = tile_bytes_of(tiff_);
  if (tiles.width == 0 || tiles.height == 0 || tile_bytes > out.size() * 4 + small_tile_bytes ||
      tiles.pitch * 8 < tiles.width * pixel_bytes / shape.type.bytes * tiles.bits)
    fail(fmt::format("The tiles of {} have an impossible size", name_of(page)));
  const std::uint64_t across = divide_up(shape.width, tiles.width),
                      down = divide_up(shape.height, tiles.height),
                      right = std::min(part.corner.x + part.size.x, shape.width),
                      bottom = std::min(part.corner.y + part.size.y, shape.height);
  std::vector<std::byte> tile, unpacked(tiles.bits % 8 == 0 ? 0 : tiles.width * pixel_bytes);

  const auto take_tile = [&](std::uint64_t left, std::uint64_t top) {
    const std::uint64_t index = (part.picture * down + top / tiles.height) * across + left / tiles.width,
                        rows = std::min(tiles.height, shape.height - top),
                        bytes = TIFFIsTiled(tiff_) != 0 ? tile_bytes : rows * tiles.pitch,
                        x = std::max(left, part.corner.x), first_row = std::max(top, part.corner.y),
                        start = (first_row - part.corner.y) * out_pitch + (x - part.corner.x) * pixel_bytes;
    const bool in_place = unpacked.empty() && tiles.pitch == out_pitch && left == part.corner.x &&
                          top == first_row && start + bytes <= out.size();
    if (!in_place) tile.resize(bytes);
    if (rows * tiles.pitch > tile_bytes ||
        !decode_tile(static_cast<std::uint32_t>(index), in_place ? out.subspan(start, bytes) : tile) ||
        !complaint_.empty())
      fail(tile_name(tiff_, index, page) + " cannot be decoded");
    for (std::uint64_t y = first_row; !in_place && y < std::min(top + rows, bottom); ++y) {
      const std::byte* row = &tile[(y - top) * tiles.pitch];
      if (!unpacked.empty()) {
        unpack_bits(row, tiles.bits, unpacked);
        row = unpacked.data();
      }
      std::memcpy(&out[start + (y - first_row) * out_pitch], row + (x - left) * pixel_bytes,
                  (std::min(left + tiles.width, right) - x) * pixel_bytes);
    }
  };
  for (std::uint64_t top = part.corner.y - part.corner.y % tiles.height; top < bottom; top += tiles.height) {
    for (std::uint64_t left = part.corner.x - part.corner.x % tiles.width; left < right; left += tiles.width)
      take_tile(left, top);
  }
}

}  // namespace pitchlight::io
