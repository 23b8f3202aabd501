#pragma once

#include <shared_mutex>

#include "app/memory_plan.hpp"
#include "render/upload_monitor.hpp"

namespace pitchlight {

class Residency;

// One channel of one time step, or a segmentation, as it is resident. Volumes share it.
class Layer {
 public:
  // The back end, which keeps its memory for as long as this lives.
  struct Hold {
    std::shared_lock<std::shared_mutex> lock;
    Backend* backend = nullptr;
    bool evicted = false;
  };

  std::shared_ptr<const VolumeSource> source;  // At full resolution.
  Selection selection;
  Reduction reduction;
  ValueSample values;
  std::shared_ptr<UploadMonitor> monitor;
  bool recycled = false;  // It was uploaded into the memory of an earlier time step or channel.

  const VolumeInfo& info() const { return source->info(); }
  // Of what is resident. Null until it has loaded.
  const Statistics* statistics() const { return complete_ ? &statistics_ : nullptr; }
  // The plane is in the source's own index space. NaN outside the resident region.
  void sample_plane(const SamplePlane& plane, std::span<float> samples) const;

  Hold hold() const;
  // Its memory has gone to another layer, and it draws nothing.
  bool evicted() const { return evicted_; }

 private:
  friend class Residency;

  mutable std::shared_mutex mutex_;
  std::shared_ptr<Backend> backend_;
  Statistics statistics_;
  bool segmentation_ = false;  // So it never draws, and has no sample of values.
  std::atomic<bool> complete_ = false, evicted_ = false;
};

// The layers that a scene wants, all of one time step. Until `complete`, it shows the slices that have
// landed.
struct Volume {
  std::uint64_t request = 0;  // Differs between volumes that draw one scene differently.
  std::shared_ptr<const VolumeSource> source;
  Selection selection;
  ValueSample values;                      // Of the selected channel,
  std::shared_ptr<UploadMonitor> monitor;  // as is this.
  // Draws all the layers as if they were the source at full resolution. It is not for uploading.
  std::unique_ptr<Backend> backend;
  std::atomic<bool> complete = false;  // backend->statistics() is valid from then on.

  std::vector<std::shared_ptr<Layer>> channels;  // The selected one first.
  std::shared_ptr<Layer> labels;                 // Null without a segmentation.
  std::vector<std::int32_t> label_ids;  // Those resident, of the segmentation or else of the volume itself.
  // The uncropped volume, if there was room to keep it. It shows what lies outside the resident region.
  std::shared_ptr<const Volume> overview;

  Wants wants;
  MemoryPlan plan;
  std::shared_ptr<Residency> residency;  // Loads its other steps.

  const VolumeInfo& info() const { return source->info(); }
  const Layer* channel(std::uint64_t index) const;  // Null where it is not resident.
  std::vector<std::shared_ptr<Layer>> layers() const;
  bool evicted() const;
};

// For Volume::backend. It refers to `volume`.
std::unique_ptr<Backend> make_layered_backend(const Volume& volume);

}  // namespace pitchlight
