#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/base/json_writer.hpp"
#include "io/base/whole_file.hpp"
#include "io/volume/write/zarr_level.hpp"
#include "render/levels/pooling.hpp"

// The bytes of the shards that we write: chunks in Blosc with a checksum each, and then their index.
namespace pitchlight::io {

// The array's "codecs", for chunks of this shape.
json::Value describe_codecs(const json::Value& chunk_shape, VoxelType type);

struct EncodedChunk {
  Index3 origin;
  std::string bytes;  // Empty for a chunk of zeros, which is left out.
};

// The chunks of a box that begins where one does. It uses all cores.
std::vector<EncodedChunk> encode_chunks(const ZarrLevel& level, const VoxelBox& box);

// It appears under its name once it is committed.
class ShardFile {
 public:
  ShardFile(const ZarrLevel& level, const Shard& shard);

  void append(const EncodedChunk& chunk);
  void commit();

 private:
  const ZarrLevel& level_;
  PendingFile file_;
  std::vector<std::uint64_t> index_;  // An offset and a length for each chunk.
  std::uint64_t size_ = 0;
};

// Reads a region of a level whose shards have been written.
VoxelBox read_back(const ZarrLevel& level, const Region& region, Selection selection);

}  // namespace pitchlight::io
