#pragma once

#include <glm/gtc/type_precision.hpp>
#include <glm/vec2.hpp>

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "io/volume/data/bytes.hpp"
#include "io/volume/data/stored_type.hpp"
#include "io/volume/tiff/tiff_input.hpp"

namespace pitchlight::io {

struct PageShape {
  std::uint64_t width = 0, height = 0, samples = 1;
  StoredType type;      // Packed samples, such as those of one bit, take the next whole type.
  bool planar = false;  // Each sample is a picture of its own.
  bool rgb = false;

  std::uint64_t bytes() const { return width * height * samples * type.bytes; }
  bool operator==(const PageShape&) const = default;
  auto key() const { return std::tuple(width, height, samples, type.kind, type.bytes, planar, rgb); }
  bool operator<(const PageShape& other) const { return key() < other.key(); }
};

// How a page is cut up. A strip is a tile as wide as the page.
struct Tiles {
  static constexpr std::uint64_t unwritten = 0;  // The offset of a tile that holds zeros.

  std::uint64_t width = 0, height = 0;
  std::uint64_t pitch = 0;  // Bytes from one row of a tile to the next.
  std::uint64_t bits = 0;   // In a sample.
  bool bits_reversed = false;
  std::vector<std::uint64_t> offsets;  // Row by row, then plane by plane. Empty for a page in one piece.
};

struct TiffPage {
  std::filesystem::path path;
  PageShape shape;
  std::endian order = std::endian::little;
  std::uint64_t number = 0;                   // In its file, from 1.
  std::uint64_t level = 0;                    // Above 0 for a reduced copy of that page.
  std::uint64_t directory = 0;                // Its offset in the file.
  std::optional<std::uint64_t> plain_offset;  // Of pixels that are uncompressed and in one piece.
  std::shared_ptr<const Tiles> tiles;         // Null for a compressed page.
  glm::u64vec2 tile_size{1};                  // Or that of a strip, within the page.
  std::vector<std::uint64_t> copies;          // The directories of its reduced copies.
  std::uint64_t unwritten_tiles = 0;
  std::string fault;  // Why its pixels cannot be read, which matters only if they are asked for.

  bool preview = false;  // Marked as a thumbnail, a reduced copy or a mask.
  bool mask = false;
  std::shared_ptr<const std::string> description;  // Null for none. Neighbours share one that they repeat.
  glm::dvec2 resolution{0.0};                      // Pixels in a unit that only the description can name.
  int orientation = 1;
};

struct TiffContents {
  std::vector<TiffPage> pages;  // At least one of them is no preview.
  std::uint32_t metamorph_planes = 0;
  std::string lsm_record;
  std::string imagej_record;                  // Display settings and labels, in the file's byte order.
  std::vector<std::uint32_t> imagej_lengths;  // Of the parts of that record.
  bool from_electron_microscope = false;

  // The page's own, or else that of the file's first page.
  const std::string& description_for(const TiffPage& page) const;
};

bool has_tiff_signature(std::string_view start);

// Spreads samples of `bits` bits, packed from the top of each byte, into whole 8-bit or 16-bit ones.
void unpack_bits(const std::byte* packed, std::uint64_t bits, std::span<std::byte> out);

// A rectangle of a page, or of one of its samples where they are planar. It may reach beyond the page.
struct PagePart {
  std::uint64_t picture = 0;
  glm::u64vec2 corner{0}, size{0};
};

// Whatever libtiff complains of is thrown as an InputError, and nothing is printed.
class TiffFile {
 public:
  enum class Purpose { listing, decoding };

  explicit TiffFile(std::filesystem::path path, Purpose purpose = Purpose::listing);
  ~TiffFile();
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  const std::filesystem::path& path() const { return file_.path(); }
  TiffContents list_pages();
  TiffPage page_at(std::uint64_t directory);

  // In the host's byte order. Only the tiles or strips that the part touches are read.
  void decode(const TiffPage& page, const PagePart& part, std::span<std::byte> out);

 private:
  [[noreturn]] void fail(std::string_view what) const;
  TiffPage describe_page(std::uint64_t number);
  void turn_to(const TiffPage& page);
  void locate_pixels(TiffPage& page);
  bool decode_tile(std::uint32_t index, std::span<std::byte> out);

  File file_;
  TiffInput input_{file_};
  std::string complaint_;
  ::tiff* tiff_ = nullptr;
  std::string lsm_record_;
  std::uint64_t decoding_ = 0;  // The directory that turn_to() has made ready.
};

}  // namespace pitchlight::io
