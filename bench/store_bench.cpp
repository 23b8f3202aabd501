#include "bench/store_bench.hpp"

#include <glm/geometric.hpp>

#include <algorithm>

#include "app/engine/open/opening.hpp"
#include "render/base/stopwatch.hpp"
#include "render/cache/voxel_cache.hpp"
#include "render/frame/renderer.hpp"
#include "render/volume/chunk_cache.hpp"

namespace pitchlight::bench {
namespace {

constexpr double gigabyte = 1e9;

std::shared_ptr<VoxelCache> cache_for(const Setup& setup) {
  return std::make_shared<VoxelCache>(setup.device.shared_from_this(), setup.budget);
}

// In the same direction, with a pixel as large as a voxel where the middle ray enters the volume.
Camera close_by(Camera camera, const VolumeInfo& volume, ImageSize image) {
  const Box box = drawn_box(volume.size);
  const glm::dvec3 outwards = glm::normalize(camera.eye - camera.target);
  const glm::dvec3 step = volume.to_index(volume.to_world(box.centre()) + outwards) - box.centre();
  const glm::dvec3 reaches = (box.high - box.centre()) / glm::abs(step);
  camera.target = volume.to_world(box.centre()) + outwards * std::min({reaches.x, reaches.y, reaches.z});
  camera.eye = camera.target + outwards;
  camera.eye = camera.target + outwards * (mean_spacing(volume) * image.height / view_height(camera));
  return camera;
}

Row view_row(const Setup& setup, std::string name, bool near, bool finished) {
  const Stopwatch since_opening;
  OpenedScene opened;
  open_scene({.file = {.volumes = {{setup.store}}, .image = setup.image}}, StateFolder(), {}, opened);
  Scene& scene = opened.file.scene;
  const Lease lease = cache_for(setup)->load(
      request_for(scene, opened.sources, {.pixels = setup.image.pixels(), .window = true}));
  if (near) scene.camera = close_by(scene.camera, lease.info(), setup.image);
  const std::unique_ptr<Renderer> renderer = setup.device.make_renderer();
  Film film(renderer->device());
  const double opening_ms = since_opening.ms();
  const std::uint64_t chunks_before = ChunkCache::shared().counts().decoded;
  if (finished) {
    renderer->finish(scene, lease, {setup.image}, film);
  } else {
    renderer->render(scene, lease, {setup.image}, film);
  }
  const double all_ms = since_opening.ms();
  const auto bricks = static_cast<double>(lease.arrivals());
  return {{"view", std::move(name)},
          {"opening_s", opening_ms / 1000},
          {"drawing_s", (all_ms - opening_ms) / 1000},
          {"from_start_s", (setup.device_ms + all_ms) / 1000},
          {"finest_level",
           static_cast<double>(std::min(renderer->detail().finest_level, renderer->detail().coarsest_level))},
          {"chunks_decoded", static_cast<double>(ChunkCache::shared().counts().decoded - chunks_before)},
          {"bricks", bricks},
          {"brick_gb",
           bricks * kernel::brick_voxels * static_cast<double>(bytes_of(lease.info().type)) / gigabyte}};
}

// Asks for every brick of the finest level, as rays that met them a layer at a time would.
void load_every_brick(const BrickField& field) {
  const std::vector<std::uint8_t> unused(field.shape().slots);
  const Size3 bricks = field.layout().levels().front().bricks;
  std::vector<kernel::Miss> wanted;
  for (PageNumber next = 0; next < bricks.voxels() || !wanted.empty();) {
    while (next < bricks.voxels() &&
           wanted.size() < std::min<std::uint64_t>(bricks.x * bricks.y + 256, unused.size() / 2)) {
      wanted.push_back({next, static_cast<std::uint32_t>(next / (bricks.x * bricks.y))});
      ++next;
    }
    field.loader().ask({unused, wanted}, Fetching::finishing);
    field.loader().wait(std::chrono::milliseconds(5));
    field.loader().read_table([&](const BrickTable& table) {
      std::erase_if(wanted, [&](kernel::Miss miss) {
        return table.page(miss.page).measured || table.page(miss.page).state == BrickState::failed;
      });
    });
  }
  if (const BrickReport report = field.loader().report(); report.counts.failed > 0)
    throw InputError(report.failure);
}

}  // namespace

Table bench_store_views(const Setup& setup) {
  return {"store",
          {view_row(setup, "first picture", false, false), view_row(setup, "from afar", false, true),
           view_row(setup, "a voxel a pixel", true, true)},
          {{"starting_the_device_s", setup.device_ms / 1000}}};
}

Table bench_store_reading(const Setup& setup) {
  Table table{"reading"};
  for (const bool streamed : {true, false}) {
    const Stopwatch stopwatch;
    const VoxelRequest request{.sources = {open_source({setup.store}, {})}, .streamed = streamed};
    MemoryLimits limits = setup.device.memory_limits(0);
    limits.bytes = std::min(limits.bytes, setup.budget.value_or(limits.bytes));
    if (plan_memory(request, limits).streams() != streamed) continue;
    const Lease lease = cache_for(setup)->load(request);
    if (streamed) load_every_brick(*lease.brick_fields().front());
    const double seconds = stopwatch.ms() / 1000;
    table.rows.push_back(
        {{"into", streamed ? "bricks" : "one array"},
         {"seconds", seconds},
         {"gb_per_s", static_cast<double>(lease.info().stored_bytes()) / gigabyte / seconds}});
  }
  return table;
}

}  // namespace pitchlight::bench
