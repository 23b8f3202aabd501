#include "render/cache/memory_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "render/base/quantities.hpp"
#include "render/bricks/brick_layout.hpp"
#include "render/bricks/brick_pool.hpp"

namespace pitchlight {
namespace {

constexpr std::uint64_t mebibyte = 1 << 20, gibibyte = 1 << 30;
constexpr std::uint64_t fewest_slots = 16, last_level_slots = 8;

// The driver hands out GPU memory in whole pages.
std::uint64_t allocation_slack(const MemoryLimits& limits) {
  return limits.on_gpu ? 2 * mebibyte : 0;
}

// This never depends on the budget, or the budget would change what is exported.
bool is_drawn_by_levels(const std::shared_ptr<const VolumeSource>& source) {
  return source && source->info().stored_bytes() > (source->levels().empty() ? 64 : 1) * gibibyte;
}

// One source's share in a plan.
struct Part {
  std::size_t source = 0;
  Size3 size;
  VoxelType type = VoxelType::uint8;
  bool labels = false;
  std::uint64_t fields = 0, steps = 1;
};

std::vector<Part> parts_of(const VoxelRequest& request) {
  std::vector<Part> parts;
  for (const FieldName field : request.fields) {
    const VolumeInfo& info = request.info(field.source);
    const bool steps = request.drawing.steps && info.frames > 1;
    if (parts.empty() || parts.back().source != field.source)
      parts.push_back({field.source, info.size, request.held_type(field), field.labels, 0, steps ? 2U : 1U});
    ++parts.back().fields;
  }
  return parts;
}

// Each level has at most half of the bricks of the one before, but for the smallest.
std::uint64_t pages_of(Size3 size) {
  return 2 * bricks_over(size).voxels() + 4 * last_level_slots;
}

std::uint64_t renderer_bytes(const std::vector<Part>& parts, const MemoryPlan& plan,
                             const DrawingNeeds& drawing, const MemoryLimits& limits) {
  constexpr std::uint64_t light_bytes = 24 * mebibyte, table_bytes = mebibyte;
  // A film's pixels and depths, a slice's values, and the sums of paths.
  const std::uint64_t pixel_bytes = 12 + (drawing.light ? 32 : 0);
  std::uint64_t bytes = drawing.pixels * pixel_bytes + (drawing.light ? light_bytes : 0), scratch = 0;
  for (const Part& part : parts) {
    const std::optional<PoolShape> pool = plan.pool_of(part.source);
    // The window's own renderer never draws by a survey.
    const bool has_grid = !pool || (pool->surveys && !drawing.window);
    const std::uint64_t grid = has_grid ? grid_size(part.size).voxels() * sizeof(kernel::Cell) : 0;
    const std::uint64_t paging = pool ? pages_of(part.size) * sizeof(PageNumber) +
                                            pool->slots * kernel::cells_per_brick * sizeof(kernel::Cell)
                                      : 0;
    bytes += part.fields * (grid + paging + table_bytes + allocation_slack(limits));
    scratch = std::max(scratch, grid + (pool ? 0 : allocation_slack(limits)));
  }
  return bytes + scratch;
}

bool fits_a_texture(Size3 size, const MemoryLimits& limits) {
  const Region whole{{}, size};
  return std::ranges::any_of(limits.largest, [&](Size3 largest) { return whole.fits_in(largest); });
}

// Fills in the plan's bytes.
bool fits(const VoxelRequest& request, const MemoryLimits& limits, MemoryPlan& plan) {
  const std::vector<Part> parts = parts_of(request);
  std::uint64_t slabs = 0, fields = 0;
  for (const Part& part : parts) {
    if (!plan.streams()) slabs = std::max(slabs, slab_memory(part.size, part.type, plan.tuning));
    fields += part.fields * part.steps * field_bytes(part.size, part.type, plan.pool_of(part.source), limits);
  }
  plan.shared_bytes = slabs + renderer_bytes(parts, plan, request.drawing, limits);
  if (request.drawing.window) {
    // Two pairs of textures, a pixel buffer that grows in powers of two, and an export's own renderer.
    plan.shared_bytes += request.drawing.pixels * 32 +
                         renderer_bytes(parts, plan, {1 << 18, false, request.drawing.light}, limits);
    if (request.drawing.two_views)
      plan.shared_bytes += renderer_bytes(parts, plan, request.drawing, limits) + request.drawing.pixels * 32;
  }
  plan.bytes = plan.shared_bytes + fields;
  return plan.bytes <= limits.bytes && (plan.streams() || std::ranges::all_of(parts, [&](const Part& part) {
                                          return fits_a_texture(part.size, limits);
                                        }));
}

UploadTuning tuning_for(const MemoryLimits& limits) {
  // Slabs take a small share of a small budget.
  UploadTuning tuning;
  tuning.slab_bytes = std::clamp<std::uint64_t>(limits.bytes / 512, 64 << 10, tuning.slab_bytes);
  tuning.lanes =
      static_cast<int>(std::clamp<std::uint64_t>(limits.bytes / (32 * mebibyte), 2, usual_lanes()));
  return tuning;
}

// Pools of about so many slots, for those fields that have as many bricks.
MemoryPlan pooled(MemoryPlan plan, const VoxelRequest& request, const MemoryLimits& limits,
                  std::uint64_t slots, bool surveys) {
  plan.pools.resize(request.sources.size());
  for (const Part& part : parts_of(request)) {
    // No view needs more, and the rest of the device is left to other programs.
    const std::uint64_t most_bytes = (limits.on_gpu ? 16 : 4) * gibibyte;
    const std::uint64_t own = std::min(
        {slots, pages_of(part.size), most_bytes / (kernel::brick_voxels * bytes_of(texel_type(part.type)))});
    const auto lanes = static_cast<std::size_t>(plan.tuning.lanes);
    plan.pools[part.source] = {own - own % slots_in_a_layer(stack_for(own)), lanes,
                               std::clamp<std::size_t>(own / (32 * lanes), 1, kernel::longest_batch),
                               request.drawing.window || (part.labels && !surveys), surveys};
  }
  fits(request, limits, plan);
  return plan;
}

// Where no plan fits, this is the one that comes nearest.
MemoryPlan best_plan(const VoxelRequest& request, const MemoryLimits& limits) {
  MemoryPlan dense{.by_levels = std::ranges::any_of(request.sources, is_drawn_by_levels),
                   .tuning = tuning_for(limits)};
  const bool may_be_dense = !dense.by_levels && !request.streamed;
  if (may_be_dense && fits(request, limits, dense)) return dense;
  const std::uint64_t fewest = fewest_slots + (request.drawing.window ? last_level_slots : 0);
  const MemoryPlan least = pooled(dense, request, limits, fewest, false);
  if (least.bytes > limits.bytes)
    return may_be_dense && dense.bytes > limits.bytes && dense.bytes < least.bytes ? dense : least;
  const bool surveys = !dense.by_levels && pooled(dense, request, limits, fewest, true).bytes - least.bytes <=
                                               (limits.bytes - least.bytes) / 3 * 2;
  // A window keeps a little in hand, so that its bricks outlast a change of its size or its light.
  const std::uint64_t allowed =
      limits.bytes -
      (request.drawing.window ? std::min((limits.bytes - least.bytes) / 8, 384 * mebibyte) : 0);
  std::uint64_t slots = fewest;
  for (std::uint64_t more = most_slots; more > 0; more /= 2) {
    if (slots + more <= most_slots && pooled(dense, request, limits, slots + more, surveys).bytes <= allowed)
      slots += more;
  }
  return pooled(dense, request, limits, slots, surveys);
}

[[noreturn]] void refuse_limit(const VoxelRequest& request, const MemoryLimits& limits, std::uint64_t least) {
  const std::string& name = request.info(0).name;
  if (!limits.given) {
    throw OutOfMemory(fmt::format("{} needs at least {}, and only {} of {}memory is free.", name,
                                  binary_size(least), binary_size(limits.bytes),
                                  limits.on_gpu ? "GPU " : ""));
  }
  // A larger budget has more lanes.
  MemoryLimits enough = limits;
  while (least > enough.bytes) {
    enough.bytes = round_up(least, mebibyte);
    least = best_plan(request, enough).bytes;
  }
  throw OutOfMemory(fmt::format(
      "A memory budget of {} is too small to show this view of {}. Give --gpu-memory {}MiB or more.",
      binary_size(limits.bytes), name, enough.bytes / mebibyte));
}

}  // namespace

std::uint64_t array_bytes(Size3 size, std::uint64_t texel_bytes, const MemoryLimits& limits) {
  if (!limits.on_gpu) return size.voxels() * texel_bytes;
  // An array is made of tiles whose shape the driver keeps to itself.
  const auto padded = [](std::uint64_t count, std::uint64_t tile) {
    return round_up(count, std::min(std::bit_ceil(count), tile));
  };
  return round_up(size.x * texel_bytes, 64) * padded(std::max<std::uint64_t>(size.y, 8), 128) *
             padded(size.z, 32) +
         allocation_slack(limits);
}

std::uint64_t field_bytes(Size3 size, VoxelType stored, const std::optional<PoolShape>& pool,
                          const MemoryLimits& limits) {
  const std::uint64_t texel = bytes_of(texel_type(stored));
  const std::uint64_t ranges = !pool || pool->surveys ? grid_size(size).voxels() * 2 * texel : 0;
  if (pool) {
    return pool->slots * (kernel::brick_voxels + 2 * kernel::cells_per_brick) * texel +
           pool->lanes * pool->batch * kernel::brick_voxels * bytes_of(stored) + ranges +
           2 * allocation_slack(limits);
  }
  return array_bytes(size, texel, limits) + ranges + allocation_slack(limits);
}

MemoryPlan plan_memory(const VoxelRequest& request, const MemoryLimits& limits, const MemoryPlan* earlier) {
  MemoryPlan plan = best_plan(request, limits);
  if (plan.bytes > limits.bytes) refuse_limit(request, limits, plan.bytes);
  if (earlier == nullptr || !earlier->streams() || !plan.streams()) return plan;
  MemoryPlan kept = *earlier;
  return fits(request, limits, kept) ? kept : plan;
}

}  // namespace pitchlight
