// What a GPU works out for measurements, meshes and slices.

#include "cuda/arrays/cuda_voxels.hpp"
#include "cuda/arrays/measuring_kernels.hpp"
#include "cuda/arrays/scratch.hpp"

namespace pitchlight::cuda {

void CudaVoxels::mark_within(const Region& region, Selection selection, ValueRange range,
                             std::span<std::uint64_t> words) const {
  with_box(region, selection, [&](const DeviceRows& box) {
    const Scratch<std::uint64_t> found(words.size());
    launch_mark_within(box, range, found.data(), cudaStreamPerThread);
    copy_to_host(words, found.data());
  });
}

std::vector<kernel::Tally> CudaVoxels::tallies(const Region& region, Selection selection,
                                               std::span<const kernel::GroupRun> runs,
                                               const DeviceGroups& groups) const {
  if (runs.empty()) return std::vector<kernel::Tally>(groups.count);
  use_drawing_gpu();
  const DeviceBox numbers = groups.numbers ? groups.numbers->box(groups.box, groups.selection) : DeviceBox();
  const Scratch<kernel::GroupRun> listed(runs);
  const Scratch<kernel::Tally> found(groups.count);
  found.fill_bytes(0);
  with_box(region, selection, [&](const DeviceRows& box) {
    launch_tallies(box,
                   {listed.data(), runs.size(), reinterpret_cast<const std::uint32_t*>(numbers.voxels.first),
                    groups.grid},
                   found.data(), cudaStreamPerThread);
  });
  return found.read();
}

std::vector<float> CudaVoxels::crossings(const Region& region, Selection selection,
                                         std::span<const kernel::LatticeEdge> edges, double level) const {
  if (edges.empty()) return {};
  use_drawing_gpu();
  const Scratch<kernel::LatticeEdge> listed(edges);
  const Scratch<float> found(edges.size());
  with_box(region, selection, [&](const DeviceRows& box) {
    launch_crossings(box, listed.data(), edges.size(), level, found.data(), cudaStreamPerThread);
  });
  return found.read();
}

std::vector<double> CudaVoxels::values_near(const Region& region, Selection selection,
                                            std::span<const kernel::BoxPoint> points,
                                            bool interpolate) const {
  if (points.empty()) return {};
  use_drawing_gpu();
  const Scratch<kernel::BoxPoint> listed(points);
  const Scratch<double> found(points.size());
  with_box(region, selection, [&](const DeviceRows& box) {
    launch_values_near(box, listed.data(), points.size(), interpolate, found.data(), cudaStreamPerThread);
  });
  return found.read();
}

}  // namespace pitchlight::cuda
