#include "render/bricks/brick_field.hpp"

#include <glm/common.hpp>

#include "render/scene/transfer_edits.hpp"
#include "render/volume/boxes.hpp"
#include "render/volume/device_voxels.hpp"
#include "render/volume/memory_source.hpp"

namespace pitchlight {
namespace {

// Any float may be NaN, and an integer may have any value of its type.
Contents bounds_of(const TexelFormat& format, const ValueSample& sample) {
  if (format.texel == VoxelType::float32) return {.has_gaps = is_floating(format.stored)};
  const TexelRange range{0, static_cast<float>(format.full_scale)};
  Contents bounds{.range = range, .statistics = to_statistics(format, range, {})};
  bounds.bulk = bulk_range(sample, {bounds.statistics.min, bounds.statistics.max});
  return bounds;
}

std::shared_ptr<const VolumeSource> copy_of(const VolumeSource& level, Selection selection,
                                            const std::stop_token& stop) {
  VolumeInfo info = level.info();
  info.channels = info.frames = 1;
  if (const DeviceVoxels* device = level.on_device())
    return source_on_device(std::move(info), device->copy(selection));
  std::vector<std::byte> voxels(info.stored_bytes());
  try {
    level.read({{}, info.size}, selection, voxels, stop);
  } catch (const InputError&) {
    return nullptr;  // Its bricks have met the same fault, and report it.
  }
  return std::make_shared<MemorySource>(std::move(info), std::move(voxels), level.byte_order());
}

}  // namespace

BrickField::BrickField(std::shared_ptr<const Device> device, VoxelType stored, const PoolShape& shape)
    : device_(std::move(device)),
      shape_(shape),
      pool_(device_->make_brick_pool(texel_type(stored), shape.slots)),
      lanes_(shape.lanes) {}

void BrickField::lay_out(BrickLayout layout) {
  loader_.reset();
  peeker_.clear();
  surveyed_.reset();
  last_level_.reset();
  layout_ = std::move(layout);
}

Field::Survey BrickField::fill(UploadMonitor& monitor, std::atomic<std::uint64_t>& landed_slices) {
  bounds_ = bounds_of(format(), sample());
  loader_ = std::make_unique<BrickLoader>(
      BrickLoader::Job{layout_, selection(), format(), *pool_, shape_.slots, shape_.batch}, lanes_);
  if (shape_.keeps_last_level) {
    loader_->load_last_level(monitor.stop());
    last_level_ = copy_of(*layout_.levels().back().source, selection(), monitor.stop());
  }
  landed_slices = source().info().size.z;

  const auto texel_of = [this](double physical) {
    return static_cast<float>((physical - format().intercept) / format().slope);
  };
  Survey found;
  for (const double value : sample().sorted)
    found.range = {std::min(found.range.low, texel_of(value)), std::max(found.range.high, texel_of(value))};
  const kernel::Binning binning = choose_binning(format(), found.range);
  found.histogram.resize(binning.bins);
  for (const double value : sample().sorted) ++found.histogram[binning.bin_of(texel_of(value))];
  return found;
}

std::shared_ptr<const Contents> BrickField::survey(const Progress& progress) {
  const std::scoped_lock lock(surveying_);
  if (surveyed_) return surveyed_;
  const CellSurvey found = survey_cells(source(), selection(), format(), progress);
  ranges_.assign(*device_, found.ranges);
  ranges_.settle();
  Contents all{found.range, found.has_gaps, to_statistics(format(), found.range, {})};
  all.bulk = bulk_range(sample(), {all.statistics.min, all.statistics.max});
  return surveyed_ = std::make_shared<Contents>(std::move(all));
}

BrickTrail BrickField::follow(Index3 voxel) const {
  BrickTrail trail = loader_->read_table([&](const BrickTable& table) {
    const auto at = [&](std::size_t level) {
      const PageNumber page = layout_.page_at(level, to_vector(voxel));
      return BrickTrail{.brick = layout_.name_of(page),
                        .page = page,
                        .state = table.page(page).state,
                        .slot = table.page(page).slot};
    };
    for (std::size_t level = 0; level < layout_.levels().size(); ++level) {
      if (const BrickTrail found = at(level); found.state == BrickState::resident) return found;
    }
    return at(0);
  });
  const BrickLevel& level = layout_.levels()[trail.brick.level];
  const glm::i64vec3 nearest(glm::floor(level.index_of(to_vector(voxel)) + 0.5));
  const glm::i64vec3 local = glm::clamp(nearest - layout_.corner_of(trail.page), std::int64_t{0},
                                        std::int64_t{kernel::brick_side - 1});
  trail.voxel = clamped_region(nearest, nearest, level.source->info().size).origin;
  trail.chunk_size = level.source->chunk_size();
  trail.local = as_index(local);
  if (trail.state != BrickState::resident) return trail;
  const kernel::Int3 corner = stack_for(shape_.slots).corner_of(trail.slot);
  trail.in_pool = as_index(local + glm::i64vec3(corner.x, corner.y, corner.z));
  trail.texel = pool_->texel_at(trail.slot, to_int3({trail.local.x, trail.local.y, trail.local.z}));
  trail.physical = trail.texel * format().slope + format().intercept;
  return trail;
}

}  // namespace pitchlight
