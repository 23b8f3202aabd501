#include <bit>

#include "cuda/arrays/device_upload.hpp"
#include "cuda/cuda_device.hpp"
#include "cuda/draw/grid_kernels.hpp"
#include "cuda/draw/march_kernels.hpp"
#include "cuda/upload/ring.hpp"
#include "cuda/upload/uploader.hpp"
#include "cuda/upload/verification.hpp"

namespace pitchlight::cuda {
namespace {

class CudaField final : public DenseField {
 public:
  CudaField(std::shared_ptr<Context> context, const VolumeInfo& info)
      : context_(std::move(context)),
        volume_(*context_, info),
        ranges_(grid_size(info.size).voxels() * 2 * bytes_of(volume_.texel())) {}

  TextureView texture(bool interpolate) const override {
    return {nullptr, volume_.values(interpolate), to_int3(volume_.size()), volume_.texel(), interpolate};
  }
  const void* cell_ranges() const override { return ranges_.data(); }

  // The ring's slabs are overwritten many times in an upload, so the voxel's slab is sent through a lane
  // again.
  VoxelTrail follow_voxel(UploadReport report, Index3 voxel) const override {
    context_->bind();
    SlabRecord& slab = report.slabs[locate_voxel(report, source(), selection(), voxel).slab];
    Ring ring(format(), report.slabs.front().region.size, 1);
    Lane lane(*context_, ring, 0);
    const std::span<std::byte> pinned = lane.pinned(slab.region.size);
    source().read(slab.region, selection(), pinned);
    const copy3d::Copy copy = lane.bus_copy(slab.region.size);
    check(copy.submit(lane.stream().get()), "cudaMemcpy3DAsync");

    // A slab that has not been sent yet has only an assumed pitch.
    slab.bus = lane.record_of(copy);
    VoxelTrail trail = locate_voxel(report, source(), selection(), voxel);
    const VoxelType stored = format().stored;
    record_found(trail.pinned, pinned.subspan(trail.pinned.offset, bytes_of(stored)), stored,
                 source().byte_order());
    record_found(trail.pitched, lane.peek_pitched(trail.pitched.offset), stored, source().byte_order());
    if (voxel.z < landed_slices()) read_array(trail, lane.stream());
    return trail;
  }

 private:
  Survey fill(UploadMonitor& monitor, std::atomic<std::uint64_t>& landed_slices) override {
    if (source().on_device() != nullptr) {
      upload_from_device(*context_, *this, volume_, monitor, landed_slices);
    } else {
      upload_slabs(*context_, *this, volume_, monitor, landed_slices);
      if (monitor.tuning().verify) verify_upload(*this, volume_, monitor);
    }

    // Not on the stream that draws, so that frames do not wait for it.
    const Stream stream;
    const auto ordered = [](float value) { return flip_negative(std::bit_cast<int>(value)); };
    const auto plain = [](int key) { return std::bit_cast<float>(flip_negative(key)); };
    OrderedRange found{ordered(INFINITY), ordered(-INFINITY)};
    overall_.write({&found, 1}, stream);
    launch_measure_cells(volume_.texels(), to_int3(grid_size(volume_.size())), ranges_.data(),
                         overall_.data(), stream.get());
    overall_.read({&found, 1}, stream);
    Survey survey{{plain(found.low), plain(found.high)}};

    const kernel::Binning binning = choose_binning(format(), survey.range);
    counts_.clear(stream);
    launch_histogram(volume_.texels(), binning, counts_.data(), stream.get());
    survey.histogram.resize(binning.bins);
    counts_.read(survey.histogram, stream);
    return survey;
  }

  void read_array(VoxelTrail& trail, const Stream& stream) const {
    trail.texel = read_texels(volume_, {trail.voxel, {1, 1, 1}}, stream).front();
    trail.physical = *trail.texel * format().slope + format().intercept;
    // Through the marcher's own texture, at the voxel's centre.
    const kernel::PlaneParams point{
        .origin = kernel::centre_of(to_int3({trail.voxel.x, trail.voxel.y, trail.voxel.z})),
        .extent = {INFINITY, INFINITY, INFINITY},
        .width = 1,
        .height = 1};
    const DeviceBuffer<float> value(1);
    launch_sample_plane(point, volume_.values(true), value.data(), stream.get());
    trail.texture_value = value.read(stream).front();
  }

  std::shared_ptr<Context> context_;
  VolumeTexture volume_;
  DeviceBuffer<std::byte> ranges_;
  // Kept, because freeing device memory waits for the frame that is being drawn.
  DeviceBuffer<OrderedRange> overall_{1};
  DeviceBuffer<std::uint64_t> counts_{kernel::most_bins};
};

}  // namespace

std::unique_ptr<Field> make_field(std::shared_ptr<Context> context, const VolumeInfo& info) {
  return std::make_unique<CudaField>(std::move(context), info);
}

}  // namespace pitchlight::cuda
