#pragma once

#include <chrono>
#include <map>

#include "render/bricks/brick_report.hpp"
#include "render/bricks/detail.hpp"

namespace pitchlight {

struct PageRecord {
  TexelRange range;  // Once it has been measured, which outlasts its stay.
  std::uint16_t slot = 0;
  BrickState state = BrickState::absent;
  bool measured = false, listed = false;
};

// What one frame's rays used and lacked.
struct Feedback {
  std::span<const std::uint8_t> used;  // By slot.
  std::span<const kernel::Miss> misses;
};

// Which brick is in which slot, and which are wanted next. Its owner locks it.
class BrickTable {
 public:
  using Clock = std::chrono::steady_clock;

  // `layout` must outlive it.
  BrickTable(const BrickLayout& layout, std::size_t slots);

  Detail judge(const Feedback& feedback) const;
  // Replaces the queue by what the frame lacks, and frees slots for it. No other frame may be under way.
  Detail ask(const Feedback& feedback, Fetching fetching);
  void ask_for_last_level();  // Which then stays for good.

  // For loaders. Each brick that is taken must be landed, failed or given back.
  std::size_t queued() const { return queue_.size(); }
  bool busy() const { return !queue_.empty() || !loading_.empty(); }
  StagedBrick take();
  bool is_unwanted(PageNumber page) const;  // No frame has asked for it for a while.
  void land(const StagedBrick& brick);
  void fail(const StagedBrick& brick, std::string why);
  void give_back(const StagedBrick& brick);

  const PageRecord& page(PageNumber number) const { return pages_[number]; }
  // The pages that have changed since `cursor`, which it moves on. Without one, all that anything is known
  // of.
  std::span<const PageNumber> changes(std::optional<std::uint64_t>& cursor) const;
  std::uint64_t arrivals() const { return counts_.loads + counts_.failed; }
  void describe(BrickReport& report) const;

 private:
  struct Slot {
    std::optional<PageNumber> page;  // Of a resident brick.
    std::uint64_t last_frame = 0;
    bool pinned = false;
  };

  struct Failure {
    std::string why;
    Clock::time_point when;
  };

  std::vector<kernel::Miss> wanted_by(const Feedback& feedback, Fetching fetching);
  void add_forerunners(std::vector<kernel::Miss>& wanted) const;
  std::vector<std::uint32_t> spare_slots() const;
  void evict(std::vector<std::uint32_t> spare, std::size_t count);
  void note_change(PageNumber page);

  const BrickLayout& layout_;
  std::vector<PageRecord> pages_;
  std::vector<Slot> slots_;
  std::vector<std::uint32_t> free_;
  std::vector<PageNumber> queue_;  // The most urgent is last. There is a free slot for each.
  std::map<PageNumber, Clock::time_point> loading_;  // With when each was last asked for.
  std::map<PageNumber, Failure> failures_;
  std::vector<PageNumber> known_, log_;
  std::uint64_t log_start_ = 0, frame_ = 0;
  bool pins_last_level_ = false;
  BrickCounts counts_;
  std::string last_failure_;
};

}  // namespace pitchlight
