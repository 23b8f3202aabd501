#pragma once

#include <array>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <unordered_map>
#include <vector>

#include "render/volume/volume_info.hpp"

namespace pitchlight {

// One voxel as it is stored, at the start of the array.
using StoredVoxel = std::array<std::byte, 8>;

struct ChunkKey {
  std::uint64_t source = 0;
  Index3 chunk;
  Selection selection;

  bool operator==(const ChunkKey&) const = default;
};

struct DecodedChunk {
  std::shared_ptr<std::byte> voxels;  // From ChunkCache::buffer. Null where every voxel is `uniform`.
  StoredVoxel uniform{};
};

// Decoded chunks, of which the least recently used make room for new ones. Any thread may call it, and no
// lock is held while a chunk is decoded or copied.
class ChunkCache {
 public:
  struct Counts {
    std::uint64_t bytes = 0, capacity = 0, hits = 0, decoded = 0, evicted = 0;
  };
  using Decode = std::function<DecodedChunk()>;

  // The one that every ChunkedSource uses.
  static ChunkCache& shared();

  // For ChunkKey::source. Unlike an address, it is never used again.
  static std::uint64_t new_source();

  // Sets the capacity to a quarter of what `free_bytes` says now, and at most 1 GiB.
  void fit_to_memory(std::function<std::uint64_t()> free_bytes);

  // Makes room for `bytes` until it has not been asked to for a while, if that is at most half of the free
  // memory. It is for readers of whole slices, which would otherwise decode each chunk once a slice.
  void widen(std::uint64_t bytes);

  // For each key, the chunk if it is ready. Readers of whole slices meet hundreds, and would queue for each.
  std::vector<std::optional<DecodedChunk>> find(const std::vector<ChunkKey>& keys);

  // Calls `decode`, which makes a chunk of `bytes`, unless the chunk is ready. Empty while another thread is
  // decoding it. A failure is not kept.
  std::optional<DecodedChunk> try_get(const ChunkKey& key, std::uint64_t bytes, const Decode& decode,
                                      const std::stop_token& stop);

  // As try_get, but waits for the other thread and shares its failure. If that is cancelled, it takes over.
  DecodedChunk get(const ChunkKey& key, std::uint64_t bytes, const Decode& decode,
                   const std::stop_token& stop);

  // Memory that is not initialised, and is used again once it is let go of. It must not outlive the cache.
  std::shared_ptr<std::byte> buffer(std::uint64_t bytes);

  // Drops the chunks of a source that nobody is reading.
  void forget(std::uint64_t source);

  Counts counts() const;

 private:
  struct Decoding {
    std::condition_variable_any finished;
    bool done = false;
    std::optional<DecodedChunk> result;
    std::exception_ptr failure;
  };
  struct Entry {
    ChunkKey key;
    DecodedChunk chunk;
    std::uint64_t bytes = 0;
  };
  struct Hash {
    std::size_t operator()(const ChunkKey& key) const;
  };
  using Entries = std::list<Entry>;
  using Lock = std::unique_lock<std::mutex>;
  struct Spare {
    std::unique_ptr<std::byte[]> memory;  // NOLINT(*-avoid-c-arrays): a vector would clear it.
    std::uint64_t bytes = 0;
  };

  std::optional<DecodedChunk> touch(const ChunkKey& key);
  DecodedChunk decode_here(Lock& lock, const ChunkKey& key, std::uint64_t bytes, const Decode& decode,
                           const std::stop_token& stop);
  DecodedChunk decode_in_turn(std::uint64_t bytes, const Decode& decode, const std::stop_token& stop);
  Entries make_room();
  std::uint64_t capacity() const;
  void recycle(Spare spare);

  // These come first, since the entries give their buffers back as they are destroyed.
  std::mutex spares_mutex_;
  std::vector<Spare> spares_;
  std::uint64_t spare_bytes_ = 0;

  mutable std::mutex mutex_;
  Entries entries_;  // The most recently used first.
  std::unordered_map<ChunkKey, Entries::iterator, Hash> ready_;
  std::unordered_map<ChunkKey, std::shared_ptr<Decoding>, Hash> decoding_;
  Counts counts_{.capacity = std::uint64_t{1} << 30};

  std::function<std::uint64_t()> free_bytes_;
  std::uint64_t wide_asked_ = 0, wide_capacity_ = 0;
  std::chrono::steady_clock::time_point wide_until_;

  std::condition_variable_any large_finished_;
  std::uint64_t large_bytes_ = 0;  // Of the large chunks that are being decoded.
};

}  // namespace pitchlight
