#pragma once

#include <condition_variable>
#include <mutex>
#include <shared_mutex>

#include "render/cache/extras.hpp"
#include "render/cache/lease.hpp"

namespace pitchlight {

struct LoadOptions {
  Pace pace = Pace::full;  // Of the first field.
  bool again = false;      // Upload the first field even if it is resident.
  bool playing = false;    // One step of many: it keeps the earlier sample of values, and is not verified.

  Progress progress;
  // Both are called on the loading thread. The first says that the load waits for leases to be released;
  // without it, such a load soon fails. The second gives the lease before its fields are uploaded.
  std::function<void()> on_crowded;
  std::function<void(const Lease&)> on_drawable;
};

struct MemoryAccount {
  std::uint64_t bytes = 0;  // Of the fields, by the plan's reckoning.
  std::size_t fields = 0;
  MemoryLimits limits;
  std::uint64_t extra_bytes = 0;
};

// Keeps the renderers that share a cache's bricks out of each other's way.
struct BrickTurns {
  std::shared_mutex drawing;  // Frames share it. Asking for bricks takes it alone, since that evicts others.
  std::atomic<int> finishing = 0;  // Pictures that are being finished. Meanwhile, no other frame asks.
};

// Loads fields and keeps them within a budget. Any thread may call. It must be owned by a std::shared_ptr.
class VoxelCache : public std::enable_shared_from_this<VoxelCache> {
 public:
  // `budget` is in bytes, for fields and their pictures. Without one it is what the device has free.
  explicit VoxelCache(std::shared_ptr<const Device> device, std::optional<std::uint64_t> budget = {})
      : device_(std::move(device)), budget_(budget) {}

  // Uploads the fields that are not resident, into the memory of unpinned ones where it can, having checked
  // all that it can beforehand. Uploads take turns. `earlier` is what was on show, and need not be pinned.
  Lease load(const VoxelRequest& request, const Lease* earlier = nullptr, const LoadOptions& options = {});

  // Returns at once: empty unless all that is asked for is resident already.
  std::optional<Lease> find(const VoxelRequest& request, const Lease* earlier = nullptr);

  // Whether another step of `lease` fits beside all that is pinned.
  bool has_room_for_step(const Lease& lease);

  // Frees unpinned fields, save those that the next step of `shown` will be uploaded into.
  void trim(const Lease* shown);

  // Makes the extras that would speed up this scene, as far as each takes at most half of the memory to
  // spare.
  void use_spare_memory(const Lease& lease, const Scene& scene);
  const Extras& extras() const { return extras_; }

  MemoryAccount account();
  const std::shared_ptr<const Device>& device() const { return device_; }
  BrickTurns& brick_turns() { return brick_turns_; }

 private:
  friend class Lease::Pins;
  using Entries = std::vector<std::shared_ptr<CacheEntry>>;

  // These need `mutex_` held, and no lease may be dropped meanwhile.
  MemoryPlan plan_for(const VoxelRequest& request, const Lease* earlier);
  void gather(Lease& lease, bool again, Entries& missing);
  std::uint64_t bytes_of(const Entries& entries, bool pinned_alone = false) const;
  void give_up_extras(const Lease& lease, const Entries& missing);
  void drop_stale_extras();
  std::vector<std::unique_ptr<Field>> make_room(const Lease& lease, const Entries& missing);

  void await_turn(std::unique_lock<std::mutex>& lock, const Lease& lease, const Entries& missing,
                  const LoadOptions& options);
  void assign_field(CacheEntry& entry, std::shared_ptr<const VolumeSource> source) const;
  void upload(Lease& lease, const Entries& missing, const LoadOptions& options);

  std::shared_ptr<const Device> device_;
  std::optional<std::uint64_t> budget_;
  BrickTurns brick_turns_;
  Extras extras_;

  std::mutex mutex_;  // Guards all below.
  std::condition_variable_any changed_;
  MemoryLimits limits_;
  Entries entries_;  // The oldest first.
  bool uploading_ = false;
};

}  // namespace pitchlight
