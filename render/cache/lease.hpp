#pragma once

#include "render/cache/field.hpp"
#include "render/cache/memory_plan.hpp"
#include "render/select/mask.hpp"

namespace pitchlight {

class VoxelCache;

// One channel of one time step, as the cache holds it or once held it.
struct CacheEntry {
  std::shared_ptr<const VolumeSource> source;
  Selection selection;
  std::optional<PoolShape> pool;    // Where it is streamed.
  Pooling pooling = Pooling::mean;  // Of its built levels.
  bool labels = false;
  VoxelType held_type = VoxelType::uint8;
  MaskSteps mask_steps;
  std::map<std::size_t, Placement> mask_placements;  // Those that decide which of its voxels the mask has.

  VolumeInfo info;  // Of the source, at this step.
  ValueSample sample;
  Mask mask;
  std::shared_ptr<LabelNumbers> numbers;  // Of labels.
  std::shared_ptr<UploadMonitor> monitor;
  std::uint64_t serial = 0;  // Its field's.
  bool recycled = false;     // It was uploaded into the memory of an earlier time step or channel.

  // Null until it has loaded. Where it is streamed, they are those of the sample.
  const Contents* contents() const { return complete_ ? &contents_ : nullptr; }
  ValueRange range() const;  // Of its physical values, as far as they are known.

 private:
  friend class Lease;
  friend class VoxelCache;

  std::unique_ptr<Field> field_;  // Safe to use only while it is pinned.
  int pins_ = 0;                  // Under the cache's mutex.
  std::atomic<bool> complete_ = false;
  Contents contents_;
};

struct LeasedField {
  FieldName name;
  VolumeInfo info;  // As it lies in the scene, and with the scene's number of time steps.
  std::shared_ptr<CacheEntry> entry;
  std::shared_ptr<const std::vector<LabelId>> ids;  // Of labels: those that have been met, in rising order.
  std::shared_ptr<const Contents> surveyed;         // Of a streamed field, after Lease::survey().
  std::size_t numbers = 0;                          // How many different voxel values those ids came from.

  const Contents* contents() const { return surveyed ? surveyed.get() : entry->contents(); }
};

// Pins the fields of one request in the cache, so that drawing them takes no lock. Copies share the pins, and
// each belongs to one thread. Until it is complete, it shows the slices that have landed.
class Lease {
 public:
  class Pins;

  const VoxelRequest& request() const { return request_; }
  const MemoryPlan& plan() const { return plan_; }
  const std::shared_ptr<VoxelCache>& cache() const { return cache_; }

  const std::vector<LeasedField>& fields() const { return fields_; }  // As the request lists them.
  const LeasedField* find(FieldName name) const;                      // Null where it has none.
  const LeasedField* labels() const;
  std::span<const LabelId> label_ids() const;
  const VolumeInfo& info() const { return fields_.front().info; }  // The scan's.
  const CacheEntry& first() const { return *fields_.front().entry; }
  bool complete() const;

  // One of its own. Null once it has been released.
  const Field* field(const LeasedField& leased) const {
    return pinned() ? leased.entry->field_.get() : nullptr;
  }
  bool pinned() const { return pins_ != nullptr; }
  // Lets the cache have the memory, once the copies have too. What it says about the fields still holds.
  void release();

  // Takes in the labels that streaming has met. Unless it must take `all`, it waits until they are many more.
  void refresh_ids(bool all);
  // Lets streamed fields be finished exactly as dense ones are drawn, where the plan has room for that.
  void survey(const Progress& progress);

  // Of streamed fields. Empty once it has been released, and until it is complete.
  std::vector<BrickField*> brick_fields() const;
  std::uint64_t arrivals() const;  // Rises with each brick that lands or fails.
  bool is_reading() const;         // Bricks are on their way.
  // Returns once none is, or after about `ms`.
  void await_bricks(double ms, const std::stop_token& stop = {}) const;

  // Differs whenever the same scene would be drawn differently, leaving aside arrivals.
  std::vector<std::uint64_t> revision() const;

 private:
  friend class VoxelCache;

  VoxelRequest request_;
  MemoryPlan plan_;
  std::shared_ptr<VoxelCache> cache_;
  std::vector<LeasedField> fields_;
  std::shared_ptr<Pins> pins_;
};

// What the readers of the other volumes assumed or changed, for the user.
std::vector<std::string> notes_beyond_scan(const Lease& lease);

}  // namespace pitchlight
