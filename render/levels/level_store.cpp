#include "render/levels/level_store.hpp"

#include <fmt/core.h>

namespace pitchlight {

std::string level_key(Selection selection, const std::string& name) {
  return fmt::format("channel {} step {} {}", selection.channel, selection.frame, name);
}

std::optional<std::vector<std::byte>> MemoryLevelStore::load(Selection selection, const std::string& name) {
  const std::scoped_lock lock(mutex_);
  const auto found = by_key_.find(level_key(selection, name));
  if (found == by_key_.end()) return std::nullopt;
  entries_.splice(entries_.begin(), entries_, found->second);
  return found->second->content;
}

bool MemoryLevelStore::save(Selection selection, const std::string& name,
                            std::span<const std::byte> content) {
  Entry entry{level_key(selection, name), {content.begin(), content.end()}};
  if (entry.bytes() > capacity_) return false;
  const std::scoped_lock lock(mutex_);
  if (by_key_.contains(entry.key)) return true;
  bytes_ += entry.bytes();
  entries_.push_front(std::move(entry));
  by_key_.emplace(entries_.front().key, entries_.begin());
  while (bytes_ > capacity_) {
    bytes_ -= entries_.back().bytes();
    by_key_.erase(entries_.back().key);
    entries_.pop_back();
  }
  return true;
}

}  // namespace pitchlight
