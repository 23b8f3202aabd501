#include "render/volume/chunk_cache.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "render/base/errors.hpp"

namespace pitchlight {
namespace {

constexpr std::uint64_t usual_capacity = std::uint64_t{1} << 30;
constexpr std::uint64_t entry_bytes = 256;  // What it costs to list a chunk.
constexpr std::uint64_t max_spare_bytes = 64 << 20, max_spares = 64;
constexpr std::uint64_t large_chunk_bytes = 16 << 20;
constexpr std::chrono::seconds wide_for{10};

}  // namespace

std::size_t ChunkCache::Hash::operator()(const ChunkKey& key) const {
  std::uint64_t hash = key.source;
  for (const std::uint64_t part :
       {key.selection.frame, key.selection.channel, key.chunk.z, key.chunk.y, key.chunk.x})
    hash = hash * 0x9e3779b97f4a7c15 + part;
  return hash;
}

ChunkCache& ChunkCache::shared() {
  // Never destroyed, since a source in a static variable may outlast it.
  static auto* const cache = new ChunkCache;
  return *cache;
}

std::uint64_t ChunkCache::new_source() {
  static std::atomic<std::uint64_t> count;
  return ++count;
}

void ChunkCache::fit_to_memory(std::function<std::uint64_t()> free_bytes) {
  const std::uint64_t free = free_bytes();
  Entries evicted;
  const Lock lock(mutex_);
  counts_.capacity = std::min(usual_capacity, free / 4 + counts_.bytes / 4);
  free_bytes_ = std::move(free_bytes);
  wide_asked_ = wide_capacity_ = 0;
  evicted = make_room();
}

void ChunkCache::widen(std::uint64_t bytes) {
  Lock lock(mutex_);
  if (bytes <= counts_.capacity || !free_bytes_) return;
  const auto now = std::chrono::steady_clock::now();
  if (now > wide_until_) wide_asked_ = wide_capacity_ = 0;
  wide_until_ = now + wide_for;
  if (bytes <= wide_capacity_ || bytes == std::exchange(wide_asked_, bytes)) return;
  const auto free_bytes = free_bytes_;
  lock.unlock();
  const std::uint64_t free = free_bytes();
  lock.lock();
  if (bytes <= free / 2 + counts_.bytes / 2) wide_capacity_ = std::max(wide_capacity_, bytes);
}

std::uint64_t ChunkCache::capacity() const {
  const bool wide = wide_capacity_ > counts_.capacity && std::chrono::steady_clock::now() <= wide_until_;
  return wide ? wide_capacity_ : counts_.capacity;
}

// The caller destroys what this returns once it has let go of the lock. The newest chunk always stays.
ChunkCache::Entries ChunkCache::make_room() {
  Entries evicted;
  const std::uint64_t limit = capacity();
  while (counts_.bytes > limit && entries_.size() > 1) {
    counts_.bytes -= entries_.back().bytes;
    ++counts_.evicted;
    ready_.erase(entries_.back().key);
    evicted.splice(evicted.end(), entries_, std::prev(entries_.end()));
  }
  return evicted;
}

std::optional<DecodedChunk> ChunkCache::touch(const ChunkKey& key) {
  const auto found = ready_.find(key);
  if (found == ready_.end()) return std::nullopt;
  ++counts_.hits;
  entries_.splice(entries_.begin(), entries_, found->second);
  return found->second->chunk;
}

std::vector<std::optional<DecodedChunk>> ChunkCache::find(const std::vector<ChunkKey>& keys) {
  std::vector<std::optional<DecodedChunk>> chunks(keys.size());
  const Lock lock(mutex_);
  std::ranges::transform(keys, chunks.begin(), [this](const ChunkKey& key) { return touch(key); });
  return chunks;
}

// A thread for each core, each with a chunk of a gigabyte, would take more memory than the cache itself.
DecodedChunk ChunkCache::decode_in_turn(std::uint64_t bytes, const Decode& decode,
                                        const std::stop_token& stop) {
  thread_local bool has_turn = false;  // A chunk may be made from other chunks.
  if (bytes < large_chunk_bytes || has_turn) return decode();
  {
    Lock lock(mutex_);
    const auto fits = [&] { return large_bytes_ == 0 || large_bytes_ + bytes <= counts_.capacity / 2; };
    if (!large_finished_.wait(lock, stop, fits)) throw Cancelled();
    large_bytes_ += bytes;
  }
  has_turn = true;
  const auto end_turn = [bytes](ChunkCache* cache) {
    has_turn = false;
    const Lock lock(cache->mutex_);
    cache->large_bytes_ -= bytes;
    cache->large_finished_.notify_all();
  };
  const std::unique_ptr<ChunkCache, decltype(end_turn)> turn(this, end_turn);
  return decode();
}

// Returns with the lock let go of.
DecodedChunk ChunkCache::decode_here(Lock& lock, const ChunkKey& key, std::uint64_t bytes,
                                     const Decode& decode, const std::stop_token& stop) {
  const auto decoding = std::make_shared<Decoding>();
  decoding_.emplace(key, decoding);
  lock.unlock();
  const auto finish = [&] {
    lock.lock();
    decoding_.erase(key);
    decoding->done = true;
    decoding->finished.notify_all();
  };
  try {
    decoding->result = decode_in_turn(bytes, decode, stop);
  } catch (...) {
    if (!stop.stop_requested()) decoding->failure = std::current_exception();
    finish();
    throw;
  }
  finish();
  entries_.push_front({key, *decoding->result, entry_bytes + (decoding->result->voxels ? bytes : 0)});
  ready_.emplace(key, entries_.begin());
  counts_.bytes += entries_.front().bytes;
  ++counts_.decoded;
  const Entries evicted = make_room();
  lock.unlock();
  return *decoding->result;
}

std::optional<DecodedChunk> ChunkCache::try_get(const ChunkKey& key, std::uint64_t bytes,
                                                const Decode& decode, const std::stop_token& stop) {
  Lock lock(mutex_);
  if (auto chunk = touch(key)) return chunk;
  if (decoding_.contains(key)) return std::nullopt;
  return decode_here(lock, key, bytes, decode, stop);
}

DecodedChunk ChunkCache::get(const ChunkKey& key, std::uint64_t bytes, const Decode& decode,
                             const std::stop_token& stop) {
  Lock lock(mutex_);
  while (true) {
    if (auto chunk = touch(key)) return *chunk;
    const auto found = decoding_.find(key);
    if (found == decoding_.end()) return decode_here(lock, key, bytes, decode, stop);
    const std::shared_ptr<Decoding> other = found->second;
    if (!other->finished.wait(lock, stop, [&] { return other->done; })) throw Cancelled();
    if (other->result) return *other->result;
    if (other->failure) std::rethrow_exception(other->failure);
  }
}

std::shared_ptr<std::byte> ChunkCache::buffer(std::uint64_t bytes) {
  Spare spare;
  {
    const Lock lock(spares_mutex_);
    const auto found = std::ranges::find(spares_.rbegin(), spares_.rend(), bytes, &Spare::bytes);
    if (found != spares_.rend()) {
      spare = std::move(*found);
      spares_.erase(std::prev(found.base()));
      spare_bytes_ -= bytes;
    }
  }
  // NOLINTNEXTLINE(*-avoid-c-arrays)
  if (!spare.memory) spare.memory = std::make_unique_for_overwrite<std::byte[]>(bytes);
  return {spare.memory.release(),
          [this, bytes](std::byte* memory) { recycle({decltype(Spare::memory)(memory), bytes}); }};
}

void ChunkCache::recycle(Spare spare) {
  if (spare.bytes > max_spare_bytes) return;
  const Lock lock(spares_mutex_);
  spare_bytes_ += spare.bytes;
  spares_.push_back(std::move(spare));
  while (spare_bytes_ > max_spare_bytes || spares_.size() > max_spares) {
    spare_bytes_ -= spares_.front().bytes;
    spares_.erase(spares_.begin());
  }
}

void ChunkCache::forget(std::uint64_t source) {
  Entries dropped;
  const Lock lock(mutex_);
  for (auto next = entries_.begin(); next != entries_.end();) {
    const auto entry = next++;
    if (entry->key.source != source) continue;
    counts_.bytes -= entry->bytes;
    ready_.erase(entry->key);
    dropped.splice(dropped.end(), entries_, entry);
  }
}

ChunkCache::Counts ChunkCache::counts() const {
  const Lock lock(mutex_);
  Counts counts = counts_;
  counts.capacity = capacity();
  return counts;
}

}  // namespace pitchlight
