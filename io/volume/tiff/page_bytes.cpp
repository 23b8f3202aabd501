#include "io/volume/tiff/page_bytes.hpp"

#include <tiffio.h>

#include <algorithm>
#include <cstring>

#include "io/volume/data/byte_order.hpp"
#include "io/volume/tiff/page_chunks.hpp"
#include "io/volume/tiff/reduced_copies.hpp"
#include "render/base/region.hpp"

namespace pitchlight::io {
namespace {

constexpr std::uint64_t scratch_bytes = std::uint64_t{256} << 10;

// One read of a range of bytes from an uncompressed page.
class PageRead {
 public:
  PageRead(const TiffPage& page, std::endian order, std::uint64_t begin, std::span<std::byte> out)
      : page_(page),
        tiles_(*page.tiles),
        file_(page.path),
        swaps_(page.order != order),
        pixel_bytes_((page.shape.planar ? 1 : page.shape.samples) * page.shape.type.bytes),
        row_bytes_(page.shape.width * pixel_bytes_),
        begin_(begin),
        end_(begin + out.size()),
        out_(out) {}

  void run() {
    const PageShape& shape = page_.shape;
    const std::uint64_t across = divide_up(shape.width, tiles_.width),
                        down = divide_up(shape.height, tiles_.height);
    const std::uint64_t batch = std::max<std::uint64_t>(scratch_bytes / tiles_.pitch, 1);
    // Rows are counted through all the planes of the page.
    for (std::uint64_t row = begin_ / row_bytes_, stop = divide_up(end_, row_bytes_); row < stop;) {
      const std::uint64_t plane = row / shape.height, y = row % shape.height, within = y % tiles_.height;
      const std::uint64_t rows = std::min({stop - row, tiles_.height - within, shape.height - y, batch});
      for (std::uint64_t column = 0; column < across; ++column) {
        const std::uint64_t tile = (plane * down + y / tiles_.height) * across + column;
        const std::uint64_t offset = page_.plain_offset ? *page_.plain_offset + (row - within) * tiles_.pitch
                                                        : tiles_.offsets.at(tile);
        read_rows(offset, within, rows, row * row_bytes_, column * tiles_.width);
      }
      row += rows;
    }
  }

 private:
  // From the row `skipped` of the tile at `offset`. In the page, that row begins at `row_start` and pixel
  // `left`.
  void read_rows(std::uint64_t offset, std::uint64_t skipped, std::uint64_t rows, std::uint64_t row_start,
                 std::uint64_t left) {
    const std::uint64_t bytes = std::min(tiles_.width, page_.shape.width - left) * pixel_bytes_;
    const std::uint64_t start = row_start + left * pixel_bytes_;
    if (start >= end_ || start + (rows - 1) * row_bytes_ + bytes <= begin_) return;
    stored_.resize(rows * tiles_.pitch);
    if (offset == Tiles::unwritten) {
      std::ranges::fill(stored_, std::byte{});
    } else {
      file_.read(offset + skipped * tiles_.pitch, stored_);
    }
    if (tiles_.bits_reversed)
      TIFFReverseBits(reinterpret_cast<std::uint8_t*>(stored_.data()), std::ssize(stored_));
    for (std::uint64_t row = 0; row < rows; ++row) {
      const std::uint64_t at = start + row * row_bytes_;
      const std::uint64_t from = std::max(at, begin_), to = std::min(at + bytes, end_);
      if (from < to) std::memcpy(&out_[from - begin_], &values_of(row, bytes)[from - at], to - from);
    }
  }

  std::span<const std::byte> values_of(std::uint64_t row, std::uint64_t bytes) {
    std::span<std::byte> values = std::span(stored_).subspan(row * tiles_.pitch);
    bool swaps = swaps_;
    if (tiles_.bits % 8 != 0) {
      unpacked_.resize(bytes);
      unpack_bits(values.data(), tiles_.bits, unpacked_);
      values = unpacked_;
      swaps = swaps_ != (page_.order != std::endian::native);  // Unpacking gives the host's order.
    }
    if (swaps) swap_bytes(values.first(bytes), page_.shape.type.bytes);
    return values;
  }

  const TiffPage& page_;
  const Tiles& tiles_;
  File file_;
  bool swaps_;
  std::uint64_t pixel_bytes_, row_bytes_, begin_, end_;
  std::span<std::byte> out_;
  std::vector<std::byte> stored_, unpacked_;
};

// Uncompressed pages end to end, in the byte order of the first. A file is open only during a read, as a
// folder can have more slices than a process has descriptors.
class StreamedPages final : public Bytes {
 public:
  explicit StreamedPages(std::vector<TiffPage> pages)
      : pages_(std::move(pages)), page_bytes_(pages_.front().shape.bytes()) {}

  std::uint64_t size() const override { return pages_.size() * page_bytes_; }

  void read(std::uint64_t offset, std::span<std::byte> out) const override {
    const std::endian order = pages_.front().order;
    while (!out.empty()) {
      const TiffPage& page = pages_.at(offset / page_bytes_);
      const std::uint64_t within = offset % page_bytes_;
      const std::span<std::byte> part = out.first(std::min<std::uint64_t>(out.size(), page_bytes_ - within));
      if (page.plain_offset && page.order == order) {
        File(page.path).read(*page.plain_offset + within, part);
      } else {
        PageRead(page, order, within, part).run();
      }
      offset += part.size();
      out = out.subspan(part.size());
    }
  }

 private:
  std::vector<TiffPage> pages_;
  std::uint64_t page_bytes_;
};

bool lie_end_to_end(const std::vector<TiffPage>& pages) {
  const TiffPage& first = pages.front();
  for (std::size_t i = 0; i < pages.size(); ++i) {
    if (!first.plain_offset || pages[i].path != first.path ||
        pages[i].plain_offset != *first.plain_offset + i * first.shape.bytes())
      return false;
  }
  return true;
}

// A box of a page in small tiles is best read by the tile, and not by the row.
bool streams(const TiffPage& page) {
  constexpr std::uint64_t most_tile_pixels = 1 << 22;
  return page.tiles != nullptr &&
         (page.tile_size.x == page.shape.width || page.tile_size.x * page.tile_size.y > most_tile_pixels);
}

}  // namespace

void attach_pages(const std::vector<TiffPage>& pages, StoredVolume& volume) {
  const bool uncompressed =
      std::ranges::all_of(pages, [](const TiffPage& page) { return page.tiles != nullptr; });
  volume.order = uncompressed ? pages.front().order : std::endian::native;
  const ArrayShape shape = shape_of(volume.array);
  const std::vector<std::vector<TiffPage>> copies = reduced_copies(pages, volume.info.notes);
  if (!copies.empty() || !std::ranges::all_of(pages, streams)) {
    volume.chunks = chunks_of_pages(pages, copies, shape, volume.order);
  } else if (lie_end_to_end(pages)) {
    volume.bytes = std::make_shared<File>(pages.front().path);
    volume.offset = pages.front().plain_offset.value_or(0);
  } else {
    volume.bytes = std::make_shared<StreamedPages>(pages);
  }
}

}  // namespace pitchlight::io
