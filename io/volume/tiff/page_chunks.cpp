#include "io/volume/tiff/page_chunks.hpp"

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

#include "io/volume/data/byte_order.hpp"
#include "render/base/region.hpp"

namespace pitchlight::io {
namespace {

// A strip is often one row, which would cost more to keep than to decode.
constexpr std::uint64_t least_chunk_bytes = 128 << 10;

// Opening a file parses its first directory, with all of its description, so handles are used again. The
// limit holds for all volumes together, since each handle takes a descriptor.
class OpenFiles {
 public:
  OpenFiles() = default;
  OpenFiles(const OpenFiles&) = delete;
  OpenFiles& operator=(const OpenFiles&) = delete;
  ~OpenFiles() {
    const std::scoped_lock lock(shelf().mutex);
    shelf().idle.remove_if([this](const Handle& handle) { return handle.owner == this; });
  }

  // A handle that has failed is not used again.
  void decode(const TiffPage& page, const PagePart& part, std::span<std::byte> out) const {
    std::unique_ptr<TiffFile> file = take(page);
    if (!file) file = std::make_unique<TiffFile>(page.path, TiffFile::Purpose::decoding);
    file->decode(page, part, out);
    constexpr std::size_t most_idle = 64;
    const std::scoped_lock lock(shelf().mutex);
    if (out.size() <= most_kept_bytes) shelf().idle.push_front({this, page.directory, std::move(file)});
    if (shelf().idle.size() > most_idle) shelf().idle.pop_back();
  }

 private:
  static constexpr std::uint64_t most_kept_bytes = 8 << 20;  // A handle keeps the last strip that it read.

  struct Handle {
    const OpenFiles* owner = nullptr;
    std::uint64_t directory = 0;  // Where it stands.
    std::unique_ptr<TiffFile> file;
  };
  struct Shelf {
    std::mutex mutex;
    std::list<Handle> idle;  // The most recently used first.
  };

  static Shelf& shelf() {
    static auto* const shared =
        new Shelf;  // Never destroyed, as a source in a static variable may outlast it.
    return *shared;
  }

  // Null where none is idle.
  std::unique_ptr<TiffFile> take(const TiffPage& page) const {
    const std::scoped_lock lock(shelf().mutex);
    std::list<Handle>& idle = shelf().idle;
    auto best = idle.end();
    for (auto handle = idle.begin(); handle != idle.end(); ++handle) {
      if (handle->owner != this || handle->file->path().native() != page.path.native()) continue;
      best = handle;
      if (handle->directory == page.directory) break;
    }
    if (best == idle.end()) return nullptr;
    std::unique_ptr<TiffFile> file = std::move(best->file);
    idle.erase(best);
    return file;
  }
};

std::uint64_t pixel_values(const PageShape& page) {
  return page.planar ? 1 : page.samples;
}

struct PageAxes {
  std::size_t row = 0, column = 0;
};

// Empty where the array's axes do not run along the rows and the columns of a page.
std::optional<PageAxes> find_page_axes(const ArrayShape& shape, const PageShape& page) {
  std::optional<std::size_t> column;
  std::uint64_t stride = 1;
  for (std::size_t i = shape.size(); i-- > 0; stride *= shape[i]) {
    if (column && stride == page.width * pixel_values(page) && shape[i] == page.height)
      return PageAxes{i, *column};
    if (!column && stride == pixel_values(page) && shape[i] == page.width) column = i;
  }
  return std::nullopt;
}

// The largest of the pages' tiles, or as many of them as are worth keeping together.
glm::u64vec2 part_size(const std::vector<TiffPage>& pages) {
  const PageShape& shape = pages.front().shape;
  glm::u64vec2 size{1};
  for (const TiffPage& page : pages)
    size = {std::max(size.x, page.tile_size.x), std::max(size.y, page.tile_size.y)};
  if (size.x < shape.width) return size;
  const std::uint64_t strips = divide_up(shape.height, size.y),
                      strip_bytes = size.x * size.y * pixel_values(shape) * shape.type.bytes,
                      bands = divide_up(strips, divide_up(least_chunk_bytes, strip_bytes));
  return {size.x, std::min(shape.height, divide_up(strips, bands) * size.y)};
}

ChunkedArray chunks_of(std::vector<TiffPage> pages, const ArrayShape& shape, std::optional<PageAxes> axes,
                       std::endian order, std::shared_ptr<const OpenFiles> files) {
  const PageShape page = pages.front().shape;
  const std::uint64_t picture_values = page.width * page.height * pixel_values(page);
  const glm::u64vec2 size = axes ? part_size(pages) : glm::u64vec2(page.width, page.height);
  ArrayShape chunk(shape.size(), 1);
  for (std::size_t i = shape.size(); i-- > 0 && value_count(chunk) % picture_values != 0;)
    chunk[i] = shape[i];
  if (axes) {
    chunk[axes->row] = size.y;
    chunk[axes->column] = size.x;
  }
  require_chunk_memory(chunk, page.type.bytes, pages.front().path);
  const auto decode = [=, pages = std::make_shared<const std::vector<TiffPage>>(std::move(pages)),
                       files = std::move(files)](const ArrayShape& origin, std::span<std::byte> out,
                                                 const std::stop_token&) {
    const std::uint64_t pictures = page.samples / pixel_values(page),
                        part_bytes = size.x * size.y * pixel_values(page) * page.type.bytes;
    const glm::u64vec2 corner =
        axes ? glm::u64vec2(origin[axes->column], origin[axes->row]) : glm::u64vec2(0);
    std::uint64_t picture = value_index(shape, origin) / picture_values;
    for (std::uint64_t at = 0; at < out.size(); at += part_bytes, ++picture)
      files->decode(pages->at(picture / pictures), {picture % pictures, corner, size},
                    out.subspan(at, part_bytes));
    if (order != std::endian::native) swap_bytes(out, page.type.bytes);
  };
  return {shape, chunk, order, decode};
}

}  // namespace

std::vector<ChunkedArray> chunks_of_pages(const std::vector<TiffPage>& pages,
                                          const std::vector<std::vector<TiffPage>>& copies,
                                          const ArrayShape& shape, std::endian order) {
  const auto files = std::make_shared<const OpenFiles>();
  const std::optional<PageAxes> axes = find_page_axes(shape, pages.front().shape);
  std::vector<ChunkedArray> arrays{chunks_of(pages, shape, axes, order, files)};
  if (!axes) return arrays;
  for (const std::vector<TiffPage>& level : copies) {
    ArrayShape reduced = shape;
    reduced[axes->row] = level.front().shape.height;
    reduced[axes->column] = level.front().shape.width;
    arrays.push_back(chunks_of(level, reduced, axes, order, files));
  }
  return arrays;
}

}  // namespace pitchlight::io
