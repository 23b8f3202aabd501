#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>
#include <shared_mutex>
#include <span>
#include <string_view>
#include <vector>

namespace pitchlight::io {

// `name` in $XDG_CACHE_HOME/pitchlight, or else in ~/.cache/pitchlight. Empty for a user with neither.
std::filesystem::path user_cache_folder(const std::filesystem::path& name);

// A bounded folder of bytes that can be had again, which only its owner can read. The least recently used
// entries make room for new ones. Any number of threads and processes may use one folder at once. Nothing
// here throws for a folder that is missing, full, unwritable or damaged: the entry is simply not there.
//
// An entry is a file named by the hash of its key, so keys are never written. It holds a mark with the
// format's version, a checksum of key and content, and the content.
class DiskCache {
 public:
  // It touches no file until it is used. An empty path keeps nothing.
  DiskCache(std::filesystem::path folder, std::uint64_t most_bytes);

  // `most_bytes`, or a quarter of the room on the disk if that is less. 0 where nothing can be written.
  std::uint64_t capacity();

  std::optional<std::vector<std::byte>> load(std::string_view key) const;
  // False where it could not be kept.
  bool save(std::string_view key, std::span<const std::byte> content);

 private:
  std::filesystem::path path_of(std::string_view key) const;
  // No trim starts while the lock is held, since it would miss the entry. Empty for one that is too large.
  std::shared_lock<std::shared_mutex> make_room(std::uint64_t bytes);
  void trim();

  std::filesystem::path folder_;
  std::uint64_t most_bytes_;
  std::once_flag first_trim_;
  std::shared_mutex trimming_;
  std::atomic<std::uint64_t> capacity_ = 0, saved_since_trim_ = 0;
};

}  // namespace pitchlight::io
