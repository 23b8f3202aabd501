#include "cuda/arrays/device_upload.hpp"

#include <fmt/core.h>

#include "cuda/arrays/gather_kernels.hpp"
#include "cuda/upload/ring.hpp"
#include "render/volume/device_voxels.hpp"

namespace pitchlight::cuda {
namespace {

// Empty unless cudaMemcpy3D can read the voxels as they lie.
std::optional<copy3d::View<const void>> as_pitched(const kernel::StridedVoxels& voxels,
                                                   const TexelFormat& format, Size3 size) {
  if (format.needs_conversion() || voxels.x != voxels.bytes || voxels.y <= 0 || voxels.z <= 0 ||
      voxels.z % voxels.y != 0)
    return std::nullopt;
  const auto pitch = static_cast<std::uint64_t>(voxels.y),
             rows = static_cast<std::uint64_t>(voxels.z / voxels.y);
  if (pitch < size.x * voxels.bytes || rows < size.y) return std::nullopt;
  return copy3d::device<const void>(voxels.first, copy3d::Bytes{bytes_of(format.texel)},
                                    to_extent({size.x, rows, size.z}), copy3d::Bytes{pitch});
}

// No bus or cache limits their size here, so the slabs that the lanes would have had between them are one.
std::vector<SlabRecord> joined_slabs(const UploadReport& plan) {
  std::vector<SlabRecord> slabs;
  const Size3 first = plan.slabs.front().region.size;
  const Size3 most = first.y < plan.size.y ? Size3{first.x, std::min(first.y * plan.lanes, plan.size.y), 1}
                                           : Size3{first.x, first.y, first.z * plan.lanes};
  for (std::uint64_t z = 0; z < plan.size.z; z += most.z) {
    for (std::uint64_t y = 0; y < plan.size.y; y += most.y)
      slabs.push_back(
          {.region = {{0, y, z},
                      {most.x, std::min(most.y, plan.size.y - y), std::min(most.z, plan.size.z - z)}}});
  }
  return slabs;
}

// Queues the kernels that leave a slab's texels in the ring, and returns them.
copy3d::View<void> staged(const kernel::StridedVoxels& voxels, Size3 size, Ring& ring, const Stream& stream) {
  const copy3d::View<void> stored = ring.voxels(0);
  launch_gather(voxels, size, stored.pointer(), stored.memory().pitch.value(), stream.get());
  ring.convert(0, size, stream);
  return ring.texels(0).region({}, to_extent(size));
}

}  // namespace

void check_same_gpu(const DeviceVoxels& voxels, const Context& context) {
  if (voxels.ordinal != context.ordinal())
    throw InputError(fmt::format("The array is on GPU {}, but the display is on GPU {}.", voxels.ordinal,
                                 context.ordinal()));
}

void upload_from_device(const Context& context, const Field& field, VolumeTexture& volume,
                        UploadMonitor& monitor, std::atomic<std::uint64_t>& landed_slices) {
  const DeviceVoxels& source = *field.source().on_device();
  check_same_gpu(source, context);
  context.bind();
  const Size3 size = volume.size();
  const auto pitched = source.is_the_array()
                           ? as_pitched(source.layout.from({}, field.selection()), field.format(), size)
                           : std::nullopt;
  const std::vector<SlabRecord> slabs =
      pitched
          ? std::vector<SlabRecord>{{.region = {{}, size}}}
          : joined_slabs(plan_upload(field.source(), field.selection(), field.format(), monitor.tuning()));
  monitor.begin(field.source(), field.selection(), field.format());
  std::optional<Ring> ring;
  if (!pitched) ring.emplace(field.format(), slabs.front().region.size, 1);
  monitor.edit([&](UploadReport& report) {
    report.executed = true;
    report.lanes = 1;
    report.slabs = slabs;
    volume.describe(report);
    if (ring) std::ranges::copy(ring->allocations(), std::back_inserter(report.allocations));
  });

  const Stream stream;
  for (std::size_t index = 0; index < slabs.size(); ++index) {
    monitor.await_turn();
    const auto [origin, extent] = slabs[index].region;
    const copy3d::View<void> to = volume.array().region(to_position(origin), to_extent(extent));
    const double start_ms = monitor.now_ms();
    const DeviceBox box = source.box(slabs[index].region, field.selection());
    const copy3d::Copy copy = pitched ? copy3d::Copy(pitched->region({}, to_extent(size)), to)
                                      : copy3d::Copy(staged(box.voxels, extent, *ring, stream), to);
    CopyRecord record = copy_record(copy, Stage::pitched, Stage::array, stream);
    const cudaError_t code = copy.submit(stream.get());
    if (code == cudaSuccess) stream.wait();
    record.result = {code, cudaGetErrorName(code)};
    record.state = code == cudaSuccess ? StepState::done : StepState::failed;
    record.time = {start_ms, monitor.now_ms()};
    monitor.edit([&](UploadReport& report) { report.slabs[index].array = record; });
    check(code, "cudaMemcpy3DAsync");
    if (origin.y + extent.y == size.y) landed_slices = origin.z + extent.z;
  }
  monitor.edit([&](UploadReport& report) {
    report.resident_ms = monitor.now_ms();
    report.state = StepState::done;
  });
}

}  // namespace pitchlight::cuda
