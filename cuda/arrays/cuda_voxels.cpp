#include "cuda/arrays/cuda_voxels.hpp"

#include <cstring>

#include "cuda/arrays/gather_kernels.hpp"
#include "cuda/arrays/scratch.hpp"
#include "cuda/arrays/survey_kernels.hpp"
#include "cuda/upload/texel_kernels.hpp"
#include "render/cache/texels.hpp"

namespace pitchlight::cuda {

CudaVoxels::CudaVoxels(VolumeInfo info, const ArrayLayout& where)
    : DeviceVoxels(where, drawing_gpu), info_(std::move(info)) {}

void CudaVoxels::with_box(const Region& region, Selection selection,
                          const std::function<void(const DeviceRows&)>& use) const {
  use_drawing_gpu();
  const DeviceBox held = box(region, selection);
  use({held.voxels, info_.type, region.size});
  await_own_stream();
}

void CudaVoxels::read(const Region& region, Selection selection, std::span<std::byte> out) const {
  with_box(region, selection, [&](const DeviceRows& rows) {
    const Scratch<std::byte> packed(out.size());
    launch_gather(rows.voxels, rows.size, packed.data(), rows.size.x * bytes_of(rows.type),
                  cudaStreamPerThread);
    copy_to_host(out, packed.data());
  });
}

std::vector<kernel::PickedValues> CudaVoxels::values_at(const Region& block, Selection selection,
                                                        std::span<const kernel::SurveyPick> picks) const {
  use_drawing_gpu();
  const Scratch<kernel::SurveyPick> places(picks);
  const Scratch<kernel::PickedValues> found(picks.size());
  with_box(block, selection, [&](const DeviceRows& rows) {
    launch_picks(rows, places.data(), static_cast<int>(picks.size()), found.data(), cudaStreamPerThread);
  });
  return found.read();
}

std::vector<kernel::RareColumns> CudaVoxels::rare_columns(const Region& block, Selection selection,
                                                          std::uint64_t rows,
                                                          kernel::Ordinary ordinary) const {
  use_drawing_gpu();
  const Scratch<double> fills(std::span(ordinary.fills, ordinary.fill_count));
  ordinary.fills = fills.data();
  const Scratch<kernel::RareColumns> found(rows);
  with_box(block, selection, [&](const DeviceRows& all) {
    launch_rare_columns(all, ordinary, static_cast<int>(rows), found.data(), cudaStreamPerThread);
  });
  return found.read();
}

std::vector<std::byte> CudaVoxels::distinct_values(const Region& region, Selection selection,
                                                   std::uint64_t enough) const {
  use_drawing_gpu();
  // Most segmentations have few labels, so the table starts small.
  for (std::uint64_t room = 1 << 12;; room = std::min(room * 32, enough)) {
    const Scratch<std::uint64_t> slots(ValueSet::slots_for(room)), found(ValueSet::slots_for(room)), count(1);
    slots.fill_bytes(0);
    count.fill_bytes(0);
    with_box(region, selection, [&](const DeviceRows& rows) {
      launch_distinct_values(rows, {slots.data(), found.data(), count.data(), room}, cudaStreamPerThread);
    });
    std::vector<std::uint64_t> keys(count.read().front());
    if (keys.size() > room && room < enough) continue;
    copy_to_host(std::span(keys), found.data());
    const std::uint64_t bytes = bytes_of(info_.type);
    std::vector<std::byte> values(keys.size() * bytes);
    for (std::size_t i = 0; i < keys.size(); ++i) std::memcpy(&values[i * bytes], &keys[i], bytes);
    return values;
  }
}

bool CudaVoxels::measure_cells(const Region& region, Selection selection, const TexelFormat& format,
                               Size3 cells, std::span<std::byte> ranges) const {
  use_drawing_gpu();
  const Size3 size = region.size;
  const std::uint64_t pitch = size.x * bytes_of(format.stored), texel_pitch = size.x * bytes_of(format.texel);
  const Scratch<std::byte> stored(pitch * size.y * size.z), texels(texel_pitch * size.y * size.z),
      found(ranges.size());
  const Scratch<int> has_gaps(1);
  has_gaps.fill_bytes(0);
  with_box(region, selection, [&](const DeviceRows& rows) {
    launch_gather(rows.voxels, size, stored.data(), pitch, cudaStreamPerThread);
  });
  launch_convert({{stored.data(), pitch},
                  {texels.data(), texel_pitch},
                  static_cast<int>(size.x),
                  static_cast<int>(size.y * size.z),
                  format.stored,
                  format.swap,
                  format.follows_rule(),
                  format.rule},
                 cudaStreamPerThread);
  launch_measure_packed_cells(texels.data(), format.texel, size, cells, found.data(), has_gaps.data(),
                              cudaStreamPerThread);
  copy_to_host(ranges, found.data());
  return has_gaps.read().front() != 0;
}

}  // namespace pitchlight::cuda
