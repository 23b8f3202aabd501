#pragma once

#include <bit>
#include <vector>

#include "io/volume/data/chunked_array.hpp"
#include "io/volume/tiff/tiff_file.hpp"

namespace pitchlight::io {

// The array of `shape` that `pages` hold, read by the tile or by a few strips and given in `order`, and then
// that of each level in `copies`.
std::vector<ChunkedArray> chunks_of_pages(const std::vector<TiffPage>& pages,
                                          const std::vector<std::vector<TiffPage>>& copies,
                                          const ArrayShape& shape, std::endian order);

}  // namespace pitchlight::io
