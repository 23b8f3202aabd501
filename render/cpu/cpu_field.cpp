#include <fmt/core.h>
#include <tbb/combinable.h>
#include <tbb/parallel_for.h>
#include <unistd.h>

#include <algorithm>

#include "render/base/quantities.hpp"
#include "render/cache/field.hpp"
#include "render/cpu/cpu_device.hpp"
#include "render/cpu/host_cells.hpp"
#include "render/cpu/host_texture.hpp"
#include "render/kernel/grid_building.hpp"

namespace pitchlight::cpu {
namespace {

std::unique_ptr<std::byte[]> allocate_texels(const VolumeInfo& info, VoxelType texel) {
  if (info.size.voxels() == 0 || std::max({info.size.x, info.size.y, info.size.z}) > longest_side) {
    throw InputError(fmt::format("{} is {} voxels, but each side must be from 1 to {}.", info.name,
                                 to_string(info.size), grouped(longest_side)));
  }
  const std::uint64_t bytes = info.size.voxels() * bytes_of(texel);
  // The system may promise more than it has, and then kill the program as the volume fills it.
  const std::uint64_t installed = checked_product(sysconf(_SC_PHYS_PAGES), sysconf(_SC_PAGESIZE));
  std::unique_ptr<std::byte[]> texels(
      bytes < installed / 10 * 8 ? new (std::nothrow) std::byte[bytes + texel_padding_bytes] : nullptr);
  if (!texels) {
    throw OutOfMemory(
        fmt::format("{} ({} voxels) needs {} of memory, which this machine cannot spare from its {}.",
                    info.name, to_string(info.size), binary_size(bytes), binary_size(installed)));
  }
  std::fill_n(texels.get() + bytes, texel_padding_bytes, std::byte{0});
  return texels;
}

class CpuField final : public DenseField {
 public:
  explicit CpuField(const VolumeInfo& info)
      : size_(info.size),
        texel_(texel_type(info.type)),
        texels_(allocate_texels(info, texel_)),
        ranges_(grid_size(size_).voxels() * 2 * bytes_of(texel_)) {}

  TextureView texture(bool interpolate) const override {
    return {texels_.get(), 0, to_int3(size_), texel_, interpolate};
  }
  const void* cell_ranges() const override { return ranges_.data(); }

  VoxelTrail follow_voxel(UploadReport report, Index3 voxel) const override {
    VoxelTrail trail = locate_voxel(report, source(), selection(), voxel);
    if (voxel.z < landed_slices()) {
      double texel = 0;
      decode_voxels({texel_at(voxel), bytes_of(texel_)}, texel_, std::endian::native, {&texel, 1});
      trail.texel = texel;
      trail.texture_value = texel / format().full_scale;
      trail.physical = texel * format().slope + format().intercept;
    }
    return trail;
  }

 private:
  Survey fill(UploadMonitor& monitor, std::atomic<std::uint64_t>& landed_slices) override {
    const UploadReport plan = monitor.begin(source(), selection(), format());
    monitor.run_lanes([&](int lane) {
      std::vector<std::byte> stored;
      while (const auto slab = monitor.next_slab()) {
        monitor.await_turn();
        const double start_ms = monitor.now_ms();
        load_slab(plan.slabs[*slab].region, stored);
        monitor.edit([&](UploadReport& report) {
          SlabRecord& record = report.slabs[*slab];
          record.lane = lane;
          record.reading = StepState::done;
          record.read_time = {start_ms, monitor.now_ms()};
        });
        monitor.land(*slab, landed_slices);
      }
    });
    Survey found = visit_texel(texel_, [&]<class Texel>(Texel) {
      const TexelRange range = measure_cells<Texel>();
      return Survey{range, count_histogram<Texel>(choose_binning(format(), range))};
    });
    monitor.edit([](UploadReport& report) { report.state = StepState::done; });
    return found;
  }

  std::byte* texel_at(Index3 voxel) const {
    return texels_.get() + ((voxel.z * size_.y + voxel.y) * size_.x + voxel.x) * bytes_of(texel_);
  }

  // Every slab is contiguous in the volume.
  void load_slab(const Region& region, std::vector<std::byte>& stored) {
    const std::span target(texel_at(region.origin), region.size.voxels() * bytes_of(texel_));
    if (!format().needs_conversion()) return source().read(region, selection(), target);
    stored.resize(region.size.voxels() * bytes_of(format().stored));
    source().read(region, selection(), stored);
    convert_to_texels(format(), stored, target);
  }

  template <class Texel>
  TexelRange measure_cells() {
    const HostTexture<Texel> texels({texels_.get(), to_int3(size_)}, false);
    const std::span pairs(reinterpret_cast<kernel::RangesView::Pair<Texel>*>(ranges_.data()),
                          grid_size(size_).voxels());
    for_each_cell(to_int3(grid_size(size_)),
                  [&, size = to_int3(size_)](kernel::Int3 cell, std::size_t offset) {
                    pairs[offset] = kernel::measure_cell<Texel>(
                        cell, size, [&](int x, int y, int z) { return texels.texel(x, y, z); });
                  });
    TexelRange range;
    for (const auto& pair : pairs)
      range = {std::min<float>(range.low, pair.low), std::max<float>(range.high, pair.high)};
    return range;
  }

  template <class Texel>
  std::vector<std::uint64_t> count_histogram(kernel::Binning binning) const {
    using Counts = std::vector<std::uint64_t>;
    tbb::combinable<Counts> partial([&] { return Counts(binning.bins); });
    tbb::parallel_for(std::uint64_t{0}, size_.z, [&](std::uint64_t z) {
      Counts& counts = partial.local();
      for (const float value :
           std::span(reinterpret_cast<const Texel*>(texel_at({0, 0, z})), size_.x * size_.y)) {
        if (!std::isnan(value)) ++counts[binning.bin_of(value)];
      }
    });
    Counts total(binning.bins);
    partial.combine_each(
        [&](const Counts& counts) { std::ranges::transform(total, counts, total.begin(), std::plus()); });
    return total;
  }

  Size3 size_;
  VoxelType texel_;
  std::unique_ptr<std::byte[]> texels_;
  std::vector<std::byte> ranges_;
};

}  // namespace

std::unique_ptr<Field> make_field(const VolumeInfo& info) {
  return std::make_unique<CpuField>(info);
}

}  // namespace pitchlight::cpu
