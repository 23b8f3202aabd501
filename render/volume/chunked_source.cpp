#include "render/volume/chunked_source.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "render/base/errors.hpp"

namespace pitchlight {
namespace {

// A brick's read meets up to eight chunks, and its caller has threads of its own.
constexpr std::size_t max_serial_chunks = 8;

void prefetch_ends(const std::byte* row, std::uint64_t bytes) {
  __builtin_prefetch(row);
  __builtin_prefetch(row + bytes - 1);
}

// Copies what chunks have of a region to where it belongs in `out`.
struct Assembly {
  Region region;
  Size3 chunk_size;
  std::uint64_t voxel_bytes = 0;
  std::uint64_t skipped_bytes = 0;  // Of a chunk's earlier channels and frames.
  std::span<std::byte> out;

  void take(Index3 index, const DecodedChunk& chunk) const {
    const Index3 origin = region.origin,
                 corner{index.x * chunk_size.x, index.y * chunk_size.y, index.z * chunk_size.z};
    const Index3 low{std::max(corner.x, origin.x), std::max(corner.y, origin.y),
                     std::max(corner.z, origin.z)};
    const Index3 end{std::min(corner.x + chunk_size.x, origin.x + region.size.x),
                     std::min(corner.y + chunk_size.y, origin.y + region.size.y),
                     std::min(corner.z + chunk_size.z, origin.z + region.size.z)};
    const auto offset = [&](Index3 start, Size3 size, std::uint64_t z) {
      return (((z - start.z) * size.y + low.y - start.y) * size.x + low.x - start.x) * voxel_bytes;
    };
    const std::uint64_t row_bytes = (end.x - low.x) * voxel_bytes, to_pitch = region.size.x * voxel_bytes,
                        from_pitch = chunk.voxels ? chunk_size.x * voxel_bytes : 0;
    std::vector<std::byte> uniform_row(chunk.voxels ? 0 : row_bytes);
    fill_voxels(uniform_row, chunk.uniform, voxel_bytes);
    for (std::uint64_t z = low.z; z < end.z; ++z) {
      std::byte* to = out.data() + offset(origin, region.size, z);
      const std::byte* from = chunk.voxels
                                  ? chunk.voxels.get() + skipped_bytes + offset(corner, chunk_size, z)
                                  : uniform_row.data();
      // The next slice lies in another page of memory, which the processor does not foresee.
      const std::uint64_t ahead = z + 1 < end.z ? 1 : 0;
      for (std::uint64_t y = 0; y < end.y - low.y; ++y) {
        prefetch_ends(from + (y + ahead * chunk_size.y) * from_pitch, row_bytes);
        prefetch_ends(to + (y + ahead * region.size.y) * to_pitch, row_bytes);
        std::memcpy(to + y * to_pitch, from + y * from_pitch, row_bytes);
      }
    }
  }

  template <typename Visit>
  void each_chunk(const Visit& visit) const {
    const auto [origin, size] = region;
    for (std::uint64_t z = origin.z / chunk_size.z; z * chunk_size.z < origin.z + size.z; ++z) {
      for (std::uint64_t y = origin.y / chunk_size.y; y * chunk_size.y < origin.y + size.y; ++y) {
        for (std::uint64_t x = origin.x / chunk_size.x; x * chunk_size.x < origin.x + size.x; ++x)
          visit(Index3{x, y, z});
      }
    }
  }
};

}  // namespace

void fill_voxels(std::span<std::byte> out, const StoredVoxel& voxel, std::uint64_t voxel_bytes) {
  if (out.empty()) return;
  std::memcpy(out.data(), voxel.data(), voxel_bytes);
  for (std::size_t done = voxel_bytes; done < out.size(); done *= 2)
    std::memcpy(out.data() + done, out.data(), std::min(done, out.size() - done));
}

ChunkedSource::ChunkedSource() : id_(ChunkCache::new_source()) {}

ChunkedSource::~ChunkedSource() {
  ChunkCache::shared().forget(id_);
}

DecodedChunk ChunkedSource::decode(const ChunkKey& key, std::uint64_t bytes,
                                   const std::stop_token& stop) const {
  if (stop.stop_requested()) throw Cancelled();
  if (const auto voxel = uniform_voxel(key.chunk, key.selection, stop)) return {.uniform = *voxel};
  DecodedChunk chunk{.voxels = ChunkCache::shared().buffer(bytes)};
  std::byte* const voxels = chunk.voxels.get();
  // A thread that waits for its own tasks must not take up another's, which might wait for this chunk.
  tbb::this_task_arena::isolate([&] { read_chunk(key.chunk, key.selection, {voxels, bytes}, stop); });
  const std::uint64_t voxel_bytes = bytes_of(info().type);
  if (std::memcmp(voxels, voxels + voxel_bytes, bytes - voxel_bytes) == 0) {
    std::memcpy(chunk.uniform.data(), voxels, voxel_bytes);
    chunk.voxels.reset();
  }
  return chunk;
}

void ChunkedSource::read_voxels(const Region& region, Selection selection, std::span<std::byte> out,
                                const std::stop_token& stop) const {
  ChunkCache& cache = ChunkCache::shared();
  const Size3 size = info().size, box = chunk_size();
  const ChunkDepth depth = chunk_depth();
  const std::uint64_t voxel_bytes = bytes_of(info().type),
                      box_bytes = checked_product(box.voxels(), voxel_bytes),
                      bytes = checked_product(box_bytes, checked_product(depth.channels, depth.frames));
  const Selection within{selection.channel % depth.channels, selection.frame % depth.frames},
      first{selection.channel - within.channel, selection.frame - within.frame};
  const Assembly assembly{region, box, voxel_bytes,
                          (within.frame * depth.channels + within.channel) * box_bytes, out};
  if (region.size.x == size.x && region.size.y > 1 && region.size.z < box.z) {
    // The margin is for threads that have gone on to the next layer.
    const std::uint64_t layer = checked_product(divide_up(size.x, box.x) * divide_up(size.y, box.y), bytes);
    cache.widen(layer + layer / 4);
  }

  std::vector<ChunkKey> keys, missing;
  assembly.each_chunk([&](Index3 index) { keys.push_back({id_, index, first}); });
  for (auto key = keys.begin(); const std::optional<DecodedChunk>& chunk : cache.find(keys)) {
    chunk ? assembly.take(key->chunk, *chunk) : missing.push_back(*key);
    ++key;
  }

  // Chunks that other threads are decoding come last, so that readers of the same ones share the work.
  std::vector<char> taken(missing.size());
  const auto try_to_take = [&](std::size_t i) {
    const auto chunk =
        cache.try_get(missing[i], bytes, [&] { return decode(missing[i], bytes, stop); }, stop);
    if (chunk) assembly.take(missing[i].chunk, *chunk);
    taken[i] = static_cast<char>(chunk.has_value());
  };
  if (missing.size() > max_serial_chunks) {
    tbb::this_task_arena::isolate([&] {
      // Apart from the caller's tasks, whose cancellation would leave chunks out without a word.
      tbb::task_group_context own(tbb::task_group_context::isolated);
      tbb::parallel_for(std::size_t{0}, missing.size(), try_to_take, own);
    });
  } else {
    for (std::size_t i = 0; i < missing.size(); ++i) try_to_take(i);
  }
  for (std::size_t i = 0; i < missing.size(); ++i) {
    if (taken[i] != 0) continue;
    assembly.take(missing[i].chunk,
                  cache.get(missing[i], bytes, [&] { return decode(missing[i], bytes, stop); }, stop));
  }
}

}  // namespace pitchlight
