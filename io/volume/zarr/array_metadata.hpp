#pragma once

#include <string>
#include <vector>

#include "io/base/json.hpp"
#include "io/volume/data/stored_type.hpp"
#include "io/volume/zarr/codecs.hpp"
#include "render/volume/chunk_cache.hpp"

namespace pitchlight::io::zarr {

// A number for each of an array's axes, in the order in which its metadata lists them.
using Extents = std::vector<std::uint64_t>;
using AxisOrder = std::vector<std::size_t>;  // The array's axes as they are stored, the slowest first.

// How a shard is divided. Its index has an offset and a length, of 8 bytes each, for each of its parts.
struct Sharding {
  Extents parts;  // How many there are.
  Extents part_shape;
  AxisOrder order;
  bool index_at_end = true;
  std::endian index_order = std::endian::little;
  Codecs index_codecs;  // Only checksums, so that its length is known.
};

struct ArrayMetadata {
  Extents shape;
  std::vector<std::string> axis_names;  // One an axis, or none.
  StoredType type;
  std::endian byte_order = std::endian::little;
  StoredVoxel fill{};  // What an absent chunk holds, in byte_order.

  Extents file_shape;  // What one file holds: a chunk, or a shard of them.
  std::string key_prefix;
  char key_separator = '/';
  std::vector<Sharding> shards;  // The outermost first.

  AxisOrder order;
  Codecs codecs;

  const Extents& chunk_shape() const { return shards.empty() ? file_shape : shards.back().part_shape; }
};

// Of a .zarray (version 2) or of an array's zarr.json (version 3). Throws InputError for what cannot be read,
// and for sizes beyond the limits.
ArrayMetadata parse_array(const json::Field& root, int version);

std::uint64_t product_of(const Extents& extents);

// The steps, in items, along each axis of a box that lies with no gaps in this order.
Extents strides_of(const Extents& box, const AxisOrder& order);

}  // namespace pitchlight::io::zarr
