#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <stop_token>
#include <vector>

#include "io/volume/array_axes.hpp"
#include "render/volume/volume_source.hpp"

// Arrays that are decoded a chunk at a time, whatever their axes are taken to mean.
namespace pitchlight::io {

struct StoredVolume;

using ArrayShape = std::vector<std::uint64_t>;  // One number for each axis, slowest first.

struct ChunkedArray {
  // Fills `out` with the whole chunk whose first value is at `origin`, the last axis fastest. What lies
  // beyond the array's edge is ignored. It is called from many threads.
  using Decode =
      std::function<void(const ArrayShape& origin, std::span<std::byte> out, const std::stop_token&)>;

  ArrayShape shape, chunk;
  std::endian order = std::endian::native;
  Decode decode;
};

std::uint64_t value_count(const ArrayShape& shape);  // Throws InputError where it overflows.
ArrayShape shape_of(const ArrayAxes& axes);

// Of the value at `place`, among those of an array that lie with no gaps.
std::uint64_t value_index(const ArrayShape& shape, const ArrayShape& place);

// Throws OutOfMemory, naming `path`, where even one chunk could not be decoded.
void require_chunk_memory(const ArrayShape& chunk, std::uint64_t value_bytes,
                          const std::filesystem::path& path);

// The voxels of volume.chunks.front(), whose values volume.strides count as if they lay with no gaps.
std::shared_ptr<const VolumeSource> chunked_source(const StoredVolume& volume);

// The other arrays of volume.chunks, but for any that is reduced along channels or time, or not in space.
std::vector<Level> chunked_levels(const StoredVolume& volume);

}  // namespace pitchlight::io
