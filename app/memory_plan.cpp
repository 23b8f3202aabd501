#include "app/memory_plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

#include "render/frame_planner.hpp"
#include "render/label_census.hpp"
#include "render/quantities.hpp"

namespace pitchlight {
namespace {

// No axis is reduced to fewer voxels than this.
constexpr std::uint64_t fewest_useful_voxels = 32;
constexpr std::uint64_t mebibyte = 1 << 20;
constexpr std::array axes{&Size3::x, &Size3::y, &Size3::z};

std::uint64_t texel_bytes(VoxelType stored) {
  return std::min<std::uint64_t>(bytes_of(stored), sizeof(float));
}

// One volume's share in a plan.
struct Part {
  const VolumeInfo* info = nullptr;
  Reduction* reduction = nullptr;
  std::uint64_t copies = 1;
  DrawingNeeds drawing;
};

std::vector<Part> parts_of(const Wants& wants, MemoryPlan& plan) {
  const VolumeInfo& scan = wants.source->info();
  const auto steps = [&](const VolumeInfo& info) -> std::uint64_t {
    return wants.drawing.steps && scan.frames > 1 && info.frames > 1 ? 2 : 1;
  };
  std::vector<Part> parts{{&scan, &plan.scan, (wants.companions.size() + 1) * steps(scan), wants.drawing}};
  if (wants.labels && plan.labels)
    parts.push_back({&wants.labels->info(), &*plan.labels, steps(wants.labels->info()), {}});
  return parts;
}

bool fits_a_texture(Size3 size, const MemoryLimits& limits) {
  const Region whole{{}, size};
  return std::ranges::any_of(limits.largest, [&](Size3 largest) { return whole.fits_in(largest); });
}

// Fills in the plan's bytes.
bool fits(const Wants& wants, const MemoryLimits& limits, MemoryPlan& plan) {
  // The window has two textures, and a pixel buffer that grows in powers of two. Light has its sums.
  const std::uint64_t pixel_bytes = (wants.drawing.window ? 16 : 0) + (wants.drawing.light ? 16 : 0);
  const std::vector<Part> parts = parts_of(wants, plan);
  std::uint64_t slabs = 0, layers = 0;
  for (const Part& part : parts) {
    const Size3 size = part.reduction->size();
    // In host memory, each lane's reading and reducing counts too.
    const std::uint64_t reading = !limits.on_device && part.reduction->coarse() ? 2 * mebibyte : 0;
    slabs = std::max(slabs, slab_memory(size, part.info->type, plan.tuning, reading));
    layers += part.copies * layer_bytes(size, part.info->type, part.drawing, limits);
  }
  plan.shared_bytes = slabs + wants.drawing.pixels * pixel_bytes;
  plan.bytes = plan.shared_bytes + layers;
  return plan.bytes <= limits.bytes && std::ranges::all_of(parts, [&](const Part& part) {
           return fits_a_texture(part.reduction->size(), limits);
         });
}

// Raises one factor: that of an axis that is too long for a texture, or else the one that leaves the finest
// spacing. False where none can be raised.
bool coarsen(const std::vector<Part>& parts, const MemoryLimits& limits) {
  std::uint64_t* chosen = nullptr;
  double finest = INFINITY;
  for (const Part& part : parts) {
    for (int i = 2; i >= 0; --i) {
      const auto axis = axes.at(i);
      std::uint64_t& factor = part.reduction->factor.*axis;
      if (divide_up(part.reduction->region.size.*axis, factor + 1) < fewest_useful_voxels) continue;
      const bool too_long = !fits_a_texture(part.reduction->size(), limits) &&
                            part.reduction->size().*axis > limits.largest.front().*axis;
      const double spacing = too_long ? 0 : part.info->spacing()[i] * static_cast<double>(factor + 1);
      if (spacing >= finest) continue;
      finest = spacing;
      chosen = &factor;
    }
  }
  if (chosen != nullptr) ++*chosen;
  return chosen != nullptr;
}

void crop_regions(const Wants& wants, MemoryPlan& plan) {
  const VolumeInfo& scan = wants.source->info();
  const Box box = cropped_box(wants.crop, scan.size);
  plan.scan.region = region_around(box, scan.size);
  if (plan.labels)
    plan.labels->region =
        region_around(bounds_in(wants.labels->info(), scan, box), wants.labels->info().size);
}

bool serves_for(const Reduction& earlier, const Reduction& wanted) {
  return contains(earlier.region, wanted.region) && earlier.factor == wanted.factor &&
         earlier.picks == wanted.picks;
}

UploadTuning tuning_for(const MemoryLimits& limits) {
  // Slabs take a small share of a small budget.
  UploadTuning tuning;
  tuning.slab_bytes = std::clamp<std::uint64_t>(limits.bytes / 512, 64 << 10, tuning.slab_bytes);
  tuning.lanes =
      static_cast<int>(std::clamp<std::uint64_t>(limits.bytes / (32 * mebibyte), 2, usual_lanes()));
  return tuning;
}

// Where no plan fits, this is the one that comes nearest.
MemoryPlan finest_plan(const Wants& wants, const MemoryLimits& limits) {
  MemoryPlan plan{.scan = {{{}, wants.source->info().size}}, .tuning = tuning_for(limits)};
  if (wants.labels) plan.labels = Reduction{.region = {.size = wants.labels->info().size}};
  if (fits(wants, limits, plan)) return plan;
  crop_regions(wants, plan);
  // The cost of reading makes a reduced volume dearer than a small one that is not reduced at all.
  MemoryPlan least = plan;
  while (!fits(wants, limits, plan)) {
    if (plan.bytes < least.bytes) least = plan;
    if (!coarsen(parts_of(wants, plan), limits)) return least;
  }
  plan.scan.picks = wants.holds_ids && plan.scan.coarse();
  if (plan.labels) plan.labels->picks = plan.labels->coarse();
  return plan;
}

[[noreturn]] void refuse_limit(const Wants& wants, const MemoryLimits& limits, std::uint64_t least) {
  const std::string& name = wants.source->info().name;
  if (!limits.given) {
    throw OutOfMemory(fmt::format("{} needs {} even at its coarsest, and only {} of {}memory is free.", name,
                                  binary_size(least), binary_size(limits.bytes),
                                  limits.on_device ? "GPU " : ""));
  }
  // A larger budget has more lanes.
  MemoryLimits enough = limits;
  while (least > enough.bytes) {
    enough.bytes = round_up(least, mebibyte);
    least = finest_plan(wants, enough).bytes;
  }
  throw OutOfMemory(fmt::format(
      "A memory budget of {} is too small to show this view of {}, however it is reduced. Give --gpu-memory "
      "{}MiB or more.",
      binary_size(limits.bytes), name, enough.bytes / mebibyte));
}

}  // namespace

bool uses_light(const Scene& scene) {
  return scene.mode == RenderMode::cinematic || scene.light.shadows || scene.light.occlusion;
}

Wants Wants::at_frame(std::uint64_t frame) const {
  Wants wants = *this;
  wants.selection.frame = frame;
  return wants;
}

Selection Wants::label_selection() const {
  return {0, labels && labels->info().frames > 1 ? selection.frame : 0};
}

Wants wants_of(const Scene& scene, std::shared_ptr<const VolumeSource> source,
               std::shared_ptr<const VolumeSource> labels, DrawingNeeds drawing) {
  std::vector<std::uint64_t> companions = companion_channels(scene, source->info());
  std::ranges::sort(companions);
  companions.erase(std::ranges::unique(companions).begin(), companions.end());
  return {std::move(source),
          std::move(labels),
          scene.selection,
          std::move(companions),
          scene.colouring == Colouring::labels,
          scene.crop,
          drawing};
}

std::uint64_t layer_bytes(Size3 size, VoxelType stored, const DrawingNeeds& drawing,
                          const MemoryLimits& limits) {
  constexpr std::uint64_t light_bytes = 24 * mebibyte, table_bytes = mebibyte;
  constexpr std::uint64_t pixel_bytes = 8;  // A picture and a slice, on their way to the host.
  const std::uint64_t texel = texel_bytes(stored);
  std::uint64_t texels = size.voxels() * texel;
  std::uint64_t grid = grid_size(size).voxels() * (2 * texel + 2 * sizeof(kernel::Cell));
  if (limits.on_device) {
    // An array is made of tiles whose shape the driver keeps to itself, and each allocation of whole pages.
    constexpr std::uint64_t page = 2 * mebibyte, allocations = 4;
    const auto padded = [](std::uint64_t count, std::uint64_t tile) {
      return round_up(count, std::min(std::bit_ceil(count), tile));
    };
    texels =
        round_up(size.x * texel, 64) * padded(std::max<std::uint64_t>(size.y, 8), 128) * padded(size.z, 32);
    grid += allocations * page;
  }
  return texels + grid + table_bytes + drawing.pixels * pixel_bytes + (drawing.light ? light_bytes : 0);
}

MemoryPlan plan_memory(const Wants& wants, const MemoryLimits& limits, const MemoryPlan* earlier) {
  const MemoryPlan plan = finest_plan(wants, limits);
  if (plan.bytes > limits.bytes) refuse_limit(wants, limits, plan.bytes);
  if (earlier == nullptr || !serves_for(earlier->scan, plan.scan)) return plan;
  MemoryPlan kept = plan;
  kept.scan = earlier->scan;
  if (plan.labels && earlier->labels && serves_for(*earlier->labels, *plan.labels))
    kept.labels = earlier->labels;
  return fits(wants, limits, kept) ? kept : plan;
}

std::string reduction_text(const MemoryPlan& plan, Size3 whole) {
  const auto times = [](Size3 factor) {
    return factor.x == factor.y && factor.y == factor.z
               ? fmt::format("{}×", factor.x)
               : fmt::format("{}×{}×{}", factor.x, factor.y, factor.z);
  };
  const bool part = plan.scan.region.size != whole;
  std::string text;
  if (plan.scan.coarse()) {
    text = (part ? "Cropped region reduced " : "Reduced ") + times(plan.scan.factor);
  } else if (part) {
    text = "Cropped region at full resolution";
  }
  if (plan.labels && plan.labels->coarse())
    text += (text.empty() ? "Labels reduced " : ", labels reduced ") + times(plan.labels->factor);
  return text;
}

std::string reduction_reason(const MemoryPlan& plan, const VolumeInfo& volume, const MemoryLimits& limits) {
  const std::string obstacle =
      fits_a_texture(volume.size, limits)
          ? fmt::format("{} of {}memory", binary_size(limits.bytes), limits.on_device ? "GPU " : "")
          : fmt::format("a texture of at most {}", to_string(limits.largest.front()));
  const Region& region = plan.scan.region;
  const std::string part = region.size == volume.size
                               ? fmt::format("The {} voxels", to_string(volume.size))
                               : fmt::format("Of {} voxels, the {} from {}", to_string(volume.size),
                                             to_string(region.size), to_string(region.origin));
  return fmt::format("{} are {}, to fit in {}.", part,
                     plan.scan.coarse() ? "drawn as " + to_string(plan.scan.size()) : "loaded", obstacle);
}

}  // namespace pitchlight
