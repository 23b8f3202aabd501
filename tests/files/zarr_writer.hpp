#pragma once

#include <bit>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "tests/support/scratch.hpp"

namespace pitchlight::testing {

using StoreFiles = std::map<std::string, std::string>;  // By key.

// An array of uint16 whose values count from 1 in C order. Its fill value is 7.
struct ZarrArray {
  using Shape = std::vector<std::uint64_t>;

  int version = 3;
  Shape shape{7, 9, 13}, chunk{3, 4, 5};
  Shape shard;  // Empty for a file to each chunk.
  Shape order;  // Of a chunk's axes. Version 2 can only reverse them.
  std::endian endian = std::endian::little;
  std::vector<std::string> codecs;  // Of blosc, zstd, gzip, zlib, bz2 and crc32c.
  bool index_at_start = false, index_checksum = true;
  std::string more;  // Further members of its metadata, each with a comma after it.

  std::string metadata() const;
  StoreFiles files(const std::string& prefix = "") const;
};

// The zarr.json of a group. `attributes` is a JSON object.
std::string zarr_group(const std::string& attributes);

// OME-Zarr 0.5 with two named channels, two levels, and the segmentation "labels/cells".
StoreFiles ome_zarr_sample();

std::filesystem::path write_store(const Scratch& scratch, const std::string& name, const StoreFiles& files);

}  // namespace pitchlight::testing
