#include "render/cache/upload_plan.hpp"

#include <algorithm>
#include <thread>

#include "render/base/errors.hpp"

namespace pitchlight {
namespace {

constexpr std::uint64_t usual_row_alignment = 512, page_bytes = 4096;
constexpr int most_lanes = 16;

std::uint64_t usual_pitch(std::uint64_t row_bytes) {
  return round_up(row_bytes, usual_row_alignment);
}

Size3 slab_size(const VolumeInfo& info, std::uint64_t most_bytes) {
  // Even a small volume goes in several slabs, so that reading and copying overlap.
  constexpr std::uint64_t wanted_slabs = 24, least_bytes = 64 << 10;
  const std::uint64_t bytes = std::min(most_bytes, std::max(info.stored_bytes() / wanted_slabs, least_bytes));
  const std::uint64_t row_bytes = info.size.x * bytes_of(info.type);
  // Very short rows are mostly padding on the device.
  const std::uint64_t rows =
      std::max<std::uint64_t>(std::min(bytes / row_bytes, 2 * most_bytes / usual_pitch(row_bytes)), 1);
  if (rows < info.size.y) return {info.size.x, divide_up(info.size.y, divide_up(info.size.y, rows)), 1};
  return {info.size.x, info.size.y, std::min((rows + info.size.y / 2) / info.size.y, info.size.z)};
}

TrailStop stop_at(Index3 index, FileLayout layout) {
  return {index, layout,
          layout.offset + index.z * layout.slice_pitch + index.y * layout.row_pitch +
              index.x * layout.voxel_stride};
}

}  // namespace

int usual_lanes() {
  return std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 2, most_lanes);
}

std::uint64_t slab_memory(Size3 size, VoxelType stored, const UploadTuning& tuning) {
  const Size3 slab = slab_size({.size = size, .type = stored}, tuning.slab_bytes);
  std::uint64_t pitches = usual_pitch(slab.x * bytes_of(stored));
  if (bytes_of(stored) > sizeof(float)) pitches += usual_pitch(slab.x * sizeof(float));
  // One more lane serves to follow a voxel.
  const int lanes = (tuning.lanes > 0 ? tuning.lanes : usual_lanes()) + 1;
  return lanes * pitches * slab.y * slab.z;
}

PinnedLayout::PinnedLayout(Size3 slab, VoxelType stored)
    : rows_(slab.y * slab.z),
      slab_bytes_(slab.voxels() * bytes_of(stored)),
      clear_rows_(divide_up(rows_, 3)),
      shift_(round_up(clear_rows_ * slab.x * bytes_of(stored), page_bytes)) {}

PinnedLayout::Place PinnedLayout::place(Size3 region, bool at_far_end) const {
  const std::uint64_t rows = region.y * region.z,
                      cut = std::min(rows, at_far_end ? rows_ - clear_rows_ : clear_rows_);
  return at_far_end ? Place{shift_, {cut, rows}, {0, cut}} : Place{0, {0, cut}, {cut, rows}};
}

std::string_view name_of(StepState state) {
  constexpr std::array<std::string_view, 6> names{"planned", "queued",   "in flight",
                                                  "done",    "verified", "failed"};
  return names.at(static_cast<std::size_t>(state));
}

std::string_view name_of(WidthUnit unit) {
  return unit == WidthUnit::bytes ? "bytes" : "elements";
}

UploadReport plan_upload(const VolumeSource& source, Selection selection, const TexelFormat& format,
                         const UploadTuning& tuning) {
  const VolumeInfo& info = source.info();
  UploadReport report{.size = info.size, .format = format, .file = source.file_layout(selection)};
  const Size3 slab = slab_size(info, tuning.slab_bytes);
  const std::uint64_t row_bytes = slab.x * bytes_of(info.type),
                      texel_row_bytes = slab.x * bytes_of(report.format.texel);
  const CopySide pinned{Stage::pinned, {0, row_bytes, row_bytes, slab.y}};
  const CopySide pitched{Stage::pitched, {0, usual_pitch(row_bytes), row_bytes, slab.y}};
  const CopySide narrowed{Stage::narrowed, {0, usual_pitch(texel_row_bytes), texel_row_bytes, slab.y}};
  const bool narrows = texel_row_bytes < row_bytes;

  for (std::uint64_t z = 0; z < info.size.z; z += slab.z) {
    for (std::uint64_t y = 0; y < info.size.y; y += slab.y) {
      const Region region{{0, y, z},
                          {slab.x, std::min(slab.y, info.size.y - y), std::min(slab.z, info.size.z - z)}};
      const std::uint64_t rows = region.size.y * region.size.z;
      const CopyRecord bus{.source = pinned,
                           .destination = pitched,
                           .extent = {row_bytes, region.size.y, region.size.z},
                           .kind = "cudaMemcpyHostToDevice",
                           .bytes = rows * row_bytes};
      const CopyRecord array{.source = narrows ? narrowed : pitched,
                             .destination = {Stage::array, {}, region.origin},
                             .extent = region.size,
                             .unit = WidthUnit::elements,
                             .kind = "cudaMemcpyDeviceToDevice",
                             .bytes = rows * texel_row_bytes};
      report.slabs.push_back({.region = region, .bus = bus, .array = array});
    }
  }
  report.lanes = static_cast<int>(
      std::min<std::size_t>(tuning.lanes > 0 ? tuning.lanes : usual_lanes(), report.slabs.size()));

  const auto device_slab = [&](const CopySide& side) {
    const Size3 extent{side.pointer.xsize, slab.y, slab.z * report.lanes};
    return AllocationRecord{.stage = side.stage,
                            .call = "cudaMalloc3D",
                            .extent = extent,
                            .pointer = side.pointer,
                            .bytes = side.pointer.pitch * extent.y * extent.z};
  };
  const std::uint64_t pinned_bytes = PinnedLayout(slab, info.type).bytes();
  const std::uint64_t array_bytes = texel_row_bytes * info.size.y * info.size.z;
  report.allocations = {
      {Stage::array, "cudaMalloc3DArray", -1, info.size, WidthUnit::elements, {}, array_bytes},
      {Stage::pinned, "cudaHostRegister", 0, {pinned_bytes, 1, 1}, WidthUnit::bytes, {}, pinned_bytes},
      device_slab(pitched)};
  if (narrows) report.allocations.push_back(device_slab(narrowed));
  return report;
}

void record_found(TrailStop& stop, std::span<const std::byte> bytes, VoxelType type, std::endian order) {
  stop.bytes.assign(bytes.begin(), bytes.end());
  decode_voxels(bytes, type, order, {&stop.value, 1});
}

VoxelTrail locate_voxel(const UploadReport& report, const VolumeSource& source, Selection selection,
                        Index3 voxel) {
  if (!Region{voxel, {1, 1, 1}}.fits_in(report.size) || report.slabs.empty()) {
    throw InputError("Voxel " + to_string(voxel) + " is outside the " + to_string(report.size) + " volume.");
  }
  const Size3 full = report.slabs.front().region.size;
  const std::size_t index = voxel.z / full.z * divide_up(report.size.y, full.y) + voxel.y / full.y;
  const SlabRecord& slab = report.slabs[index];
  const Index3 within{voxel.x, voxel.y - slab.region.origin.y, voxel.z - slab.region.origin.z};
  const std::uint64_t voxel_bytes = bytes_of(report.format.stored), row_bytes = report.size.x * voxel_bytes;
  const auto layout_of = [&](const PitchedPointer& pointer) {
    return FileLayout{0, voxel_bytes, pointer.pitch, pointer.pitch * pointer.ysize};
  };

  VoxelTrail trail{
      voxel, index,
      stop_at(voxel, report.file.value_or(FileLayout{0, voxel_bytes, row_bytes, row_bytes * report.size.y})),
      stop_at(within, layout_of(slab.bus.source.pointer)),
      stop_at(within, layout_of(slab.bus.destination.pointer))};
  std::vector<std::byte> stored(voxel_bytes);
  source.read({voxel, {1, 1, 1}}, selection, stored);
  record_found(trail.file, stored, report.format.stored, source.byte_order());
  return trail;
}

}  // namespace pitchlight
