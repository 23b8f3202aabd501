#include "cuda/volume_tables.hpp"

#include <bit>

#include "cuda/grid_kernels.hpp"
#include "cuda/march_kernels.hpp"

namespace pitchlight::cuda {

VolumeTables::VolumeTables(const Device& device, const VolumeTexture& volume, const VolumeSource& source)
    : device_(device),
      volume_(volume),
      source_(source),
      planner_(source),
      table_(1),
      ranges_(grid_size(volume.size()).voxels() * 2 * bytes_of(volume.format().texel)),
      cells_(grid_size(volume.size()).voxels()),
      scratch_(cells_.size()) {}

std::shared_ptr<const Contents> VolumeTables::survey() {
  const Stream& stream = device_.stream();
  const auto ordered = [](float value) { return flip_negative(std::bit_cast<int>(value)); };
  const auto plain = [](int key) { return std::bit_cast<float>(flip_negative(key)); };
  OrderedRange found{ordered(INFINITY), ordered(-INFINITY)};
  DeviceBuffer<OrderedRange> overall(1);
  overall.write({&found, 1}, stream);
  launch_measure_cells(volume_.texels(), to_int3(grid_size(volume_.size())), ranges_.data(), overall.data(),
                       stream.get());
  overall.read({&found, 1}, stream);
  const TexelRange range{plain(found.low), plain(found.high)};

  const kernel::Binning binning = choose_binning(volume_.format(), range);
  DeviceBuffer<std::uint64_t> counts(binning.bins);
  counts.clear(stream);
  launch_histogram(volume_.texels(), binning, counts.data(), stream.get());
  return contents_of(source_, range, counts.read(stream));
}

kernel::FrameParams VolumeTables::prepare(const Scene& scene, const FrameRequest& request,
                                          std::uint64_t landed_slices,
                                          const std::shared_ptr<const Contents>& contents) {
  FramePlan plan = planner_.plan(scene, request, landed_slices, contents);
  kernel::FrameParams& frame = plan.params;
  try {
    if (plan.table_changed) table_.write({frame.transfer.table, 1}, device_.stream());
    frame.transfer.table = table_.data();
    if (!contents) return frame;
    frame.grid.cells = cells_.data();
    frame.grid.ranges.pairs = ranges_.data();
    if (plan.table_changed || plan.rules_changed) {
      launch_classify_cells(frame.grid, plan.rules, frame.transfer, cells_.data(), scratch_.data(),
                            device_.stream().get());
    }
    return frame;
  } catch (const std::exception&) {
    planner_.forget();
    throw;
  }
}

void VolumeTables::sample_plane(const SamplePlane& plane, std::uint64_t landed_slices,
                                std::span<float> values) {
  if (values.size() != plane.size.pixels())
    throw std::logic_error("sample_plane: the buffer does not match the plane");
  if (values.empty()) return;
  samples_.reserve(values.size());
  launch_sample_plane(planner_.plan(plane, landed_slices), volume_.values(plane.interpolate), samples_.data(),
                      device_.stream().get());
  samples_.read(values, device_.stream());
}

}  // namespace pitchlight::cuda
