#pragma once

#include <memory>
#include <optional>
#include <string>

#include "io/volume/zarr/array_metadata.hpp"
#include "io/volume/zarr/store.hpp"

namespace pitchlight::io::zarr {

// Finds an array's chunks, in their own files or in shards, and decodes them, for any number of threads.
// A chunk is given by its place in the grid of chunks. Failures are InputErrors that name the chunk.
class Array {
 public:
  Array(std::shared_ptr<const Store> store, std::string key, ArrayMetadata metadata);
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;
  ~Array();

  const std::string& key() const { return key_; }
  const ArrayMetadata& metadata() const { return metadata_; }
  std::uint64_t chunk_bytes() const { return chunk_bytes_; }

  // False where only reading the chunk would tell.
  bool is_known_absent(const Extents& chunk, const std::stop_token& stop) const;

  // Fills `out`, of chunk_bytes(), in the metadata's order of axes and of bytes.
  void read(const Extents& chunk, std::span<std::byte> out, const std::stop_token& stop) const;

  // Where the array's first, middle and last chunks would be.
  std::vector<std::filesystem::path> some_files() const;

 private:
  struct Location {
    std::string key;
    Piece piece;
  };

  Extents origin_of(const Extents& chunk) const;
  std::string key_of(const Extents& origin) const;
  std::optional<Location> locate(const Extents& chunk, const std::stop_token& stop) const;
  DecodedChunk read_index(const Location& shard, const Sharding& sharding, const std::stop_token& stop) const;

  std::shared_ptr<const Store> store_;
  std::string key_;
  ArrayMetadata metadata_;
  std::uint64_t chunk_bytes_;
  std::uint64_t id_;  // In the ChunkCache, which also holds the indexes of shards.
};

}  // namespace pitchlight::io::zarr
