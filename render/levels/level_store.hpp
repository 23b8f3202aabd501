#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "render/volume/volume_info.hpp"

namespace pitchlight {

// Keeps the chunks of one source's built levels, and may lose any of them at any time. Any thread may call
// it, for as long as its source lives.
class LevelStore {
 public:
  virtual ~LevelStore() = default;

  // In bytes. 0 for a store that can keep nothing.
  virtual std::uint64_t capacity() = 0;
  // What was saved under this name for the same data, whole and unchanged.
  virtual std::optional<std::vector<std::byte>> load(Selection selection, const std::string& name) = 0;
  // False where it could not be kept.
  virtual bool save(Selection selection, const std::string& name, std::span<const std::byte> content) = 0;
};

// Drops the least recently used chunks.
class MemoryLevelStore final : public LevelStore {
 public:
  explicit MemoryLevelStore(std::uint64_t capacity) : capacity_(capacity) {}

  std::uint64_t capacity() override { return capacity_; }
  std::optional<std::vector<std::byte>> load(Selection selection, const std::string& name) override;
  bool save(Selection selection, const std::string& name, std::span<const std::byte> content) override;

 private:
  struct Entry {
    std::string key;
    std::vector<std::byte> content;

    std::uint64_t bytes() const { return 2 * key.size() + content.size(); }
  };

  std::uint64_t capacity_, bytes_ = 0;
  std::mutex mutex_;
  std::list<Entry> entries_;  // The most recently used first.
  std::map<std::string, std::list<Entry>::iterator> by_key_;
};

// A name that also tells the selection.
std::string level_key(Selection selection, const std::string& name);

}  // namespace pitchlight
