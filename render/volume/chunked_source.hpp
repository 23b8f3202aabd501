#pragma once

#include <optional>

#include "render/volume/chunk_cache.hpp"
#include "render/volume/volume_source.hpp"

namespace pitchlight {

// A source that is decoded a chunk at a time. A subclass gives info(), chunk_size() and read_chunk(), and
// regions are put together from the chunks in ChunkCache::shared().
class ChunkedSource : public VolumeSource {
 public:
  // How many channels and time steps are decoded together.
  struct ChunkDepth {
    std::uint64_t channels = 1, frames = 1;
  };

  ChunkedSource();
  ChunkedSource(const ChunkedSource&) = delete;
  ChunkedSource& operator=(const ChunkedSource&) = delete;
  ~ChunkedSource() override;

  Size3 chunk_size() const override = 0;
  virtual ChunkDepth chunk_depth() const { return {}; }

 private:
  // Fills `out` with a whole box of chunk_size(), in byte_order(), x fastest and then y, z, channel and
  // frame. What lies beyond the volume's edge is ignored. `chunk` counts chunks, and `first` is the chunk's
  // first channel and frame. It is called from many threads, and may read other sources.
  virtual void read_chunk(Index3 chunk, Selection first, std::span<std::byte> out,
                          const std::stop_token& stop) const = 0;

  // The value of all of a chunk's voxels, where that is known without decoding it, as for one that is absent.
  // Other uniform chunks are noticed once they are decoded, and take no memory either.
  virtual std::optional<StoredVoxel> uniform_voxel(Index3 /*chunk*/, Selection /*first*/,
                                                   const std::stop_token& /*stop*/) const {
    return std::nullopt;
  }

  void read_voxels(const Region& region, Selection selection, std::span<std::byte> out,
                   const std::stop_token& stop) const final;
  DecodedChunk decode(const ChunkKey& key, std::uint64_t bytes, const std::stop_token& stop) const;

  std::uint64_t id_;
};

// Fills `out` with copies of a voxel of `voxel_bytes`.
void fill_voxels(std::span<std::byte> out, const StoredVoxel& voxel, std::uint64_t voxel_bytes);

}  // namespace pitchlight
