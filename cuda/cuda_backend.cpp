#include "cuda/cuda_backend.hpp"

#include "cuda/march_kernels.hpp"
#include "cuda/renderer.hpp"
#include "cuda/ring.hpp"
#include "cuda/uploader.hpp"
#include "cuda/verification.hpp"

namespace pitchlight::cuda {
namespace {

class CudaBackend final : public Backend {
 public:
  CudaBackend(std::shared_ptr<Device> device, std::shared_ptr<const VolumeSource> source, Selection selection)
      : device_(std::move(device)),
        source_(std::move(source)),
        selection_(selection),
        volume_(*device_, *source_),
        renderer_(*device_, volume_, *source_) {}

  void upload(UploadMonitor& monitor) override {
    {
      const std::scoped_lock lock(mutex_);
      plan_ = plan_upload(*source_, selection_, monitor.tuning());
    }
    try {
      upload_slabs(*device_, *source_, selection_, volume_, monitor, landed_slices_);
      if (monitor.tuning().verify) verify_upload(*source_, selection_, volume_, monitor);
      const std::scoped_lock lock(mutex_);
      statistics_ = renderer_.survey();
    } catch (const std::exception& error) {
      monitor.fail(error);
      throw;
    }
  }

  void empty_for(Selection selection) override {
    check_selection(source_->info(), selection);
    const std::scoped_lock lock(mutex_);
    selection_ = selection;
    landed_slices_ = 0;
    renderer_.forget_contents();
  }

  const Statistics& statistics() const override { return statistics_; }

  FrameTimes render(const Scene& scene, const FrameRequest& request, PixelTarget target) override {
    const std::scoped_lock lock(mutex_);
    device_->bind();
    return renderer_.render(scene, request, landed_slices_, target);
  }

  void sample_plane(const SamplePlane& plane, std::span<float> values) override {
    const std::scoped_lock lock(mutex_);
    device_->bind();
    renderer_.sample_plane(plane, landed_slices_, values);
  }

  // The ring's slabs are overwritten many times in an upload, so the voxel's slab is sent through a lane
  // again.
  VoxelTrail follow_voxel(Index3 voxel) override {
    const std::scoped_lock lock(mutex_);
    device_->bind();
    VoxelTrail trail = locate_voxel(plan_, *source_, selection_, voxel);
    const TexelFormat& format = volume_.format();
    SlabRecord& slab = plan_.slabs[trail.slab];
    Ring ring(format, plan_.slabs.front().region.size, 1);
    Lane lane(*device_, ring, 0);
    const std::span<std::byte> pinned = lane.pinned(slab.region.size);
    source_->read(slab.region, selection_, pinned);
    const copy3d::Copy copy = lane.bus_copy(slab.region.size);
    check(copy.submit(lane.stream().get()), "cudaMemcpy3DAsync");

    // The plan only assumed a pitch.
    slab.bus = lane.record_of(copy);
    trail = locate_voxel(plan_, *source_, selection_, voxel);
    record_found(trail.pinned, pinned.subspan(trail.pinned.offset, bytes_of(format.stored)), format.stored,
                 source_->byte_order());
    record_found(trail.pitched, lane.peek_pitched(trail.pitched.offset), format.stored,
                 source_->byte_order());
    if (voxel.z < landed_slices_) read_array(trail, lane.stream());
    return trail;
  }

 private:
  void read_array(VoxelTrail& trail, const Stream& stream) const {
    trail.texel = read_texels(volume_, {trail.voxel, {1, 1, 1}}, stream).front();
    trail.physical = *trail.texel * volume_.format().slope + volume_.format().intercept;
    // Through the marcher's own texture, at the voxel's centre.
    const auto centre = [](std::uint64_t index) { return static_cast<float>(index) + 0.5f; };
    const kernel::PlaneParams point{
        .origin = {centre(trail.voxel.x), centre(trail.voxel.y), centre(trail.voxel.z)},
        .extent = {INFINITY, INFINITY, INFINITY},
        .width = 1,
        .height = 1,
        .scale = 1};
    const DeviceBuffer<float> value(1);
    launch_sample_plane(point, volume_.values(true), value.data(), stream.get());
    trail.texture_value = value.read(stream).front();
  }

  std::shared_ptr<Device> device_;
  std::shared_ptr<const VolumeSource> source_;
  Selection selection_;
  VolumeTexture volume_;
  std::atomic<std::uint64_t> landed_slices_ = 0;
  Statistics statistics_;

  std::mutex mutex_;  // Guards all below.
  UploadReport plan_;
  Renderer renderer_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(std::shared_ptr<Device> device,
                                      std::shared_ptr<const VolumeSource> source, Selection selection) {
  check_selection(source->info(), selection);
  return std::make_unique<CudaBackend>(std::move(device), std::move(source), selection);
}

}  // namespace pitchlight::cuda
