#include "render/frame/renderer.hpp"

#include <algorithm>
#include <mutex>
#include <shared_mutex>
#include <utility>

#include "render/base/stopwatch.hpp"
#include "render/bricks/level_slices.hpp"
#include "render/cache/voxel_cache.hpp"
#include "render/frame/finisher.hpp"
#include "render/frame/view_planner.hpp"
#include "render/volume/boxes.hpp"

namespace pitchlight {
namespace {

Tile density_rows(const StackPlan& plan) {
  return {0, 0, {plan.params.key.matter.size.y, plan.params.key.matter.size.z}};
}

// Calls `draw` until every tile of the request has its bricks.
Detail finish_tiles(const Lease& lease, const FrameRequest& request, const Progress& progress,
                    const std::function<Detail(const FrameRequest&)>& draw) {
  // Rays meet bricks a layer at a time, and layers share chunks. A layer of so many stays in the chunk cache.
  constexpr std::size_t most_misses = 1200;
  // Drawing again finds more to load, but on the CPU it takes the loaders' time.
  const double waits_per_draw = lease.cache()->device()->is_gpu() ? 1 : 4;
  Finisher finisher(request.drawn(), INT32_MAX, most_misses);
  while (!finisher.done()) {
    const Stopwatch stopwatch;
    const std::uint64_t arrivals = lease.arrivals();
    const Detail detail = draw(finisher.next(request));
    if (detail.complete() && !detail.failure.empty()) throw InputError(detail.failure);
    const Finisher::Outcome outcome = finisher.record(detail);
    if (outcome == Finisher::Outcome::stuck)
      throw OutOfMemory("One pixel of this view needs more of " + lease.info().name +
                        " than the memory budget holds. Raise --gpu-memory, or crop the volume.");
    const double patience_ms = std::clamp(waits_per_draw * stopwatch.ms(), 2.0, 500.0);
    do {
      progress.advance(finisher.fraction());
      if (outcome == Finisher::Outcome::waits) lease.await_bricks(patience_ms, progress.stop);
    } while (outcome == Finisher::Outcome::waits && lease.arrivals() == arrivals && lease.is_reading());
  }
  return finisher.drawn();
}

}  // namespace

Detail Renderer::ask_for_bricks(const Lease& lease, Fetching fetching) {
  BrickTurns& turns = lease.cache()->brick_turns();
  if (fetching == Fetching::watching && turns.finishing > 0) fetching = Fetching::none;
  std::unique_lock alone(turns.drawing, std::defer_lock);
  if (fetching != Fetching::none) alone.lock();
  Detail detail;
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    if (slots_[i].paged)
      detail.include(
          lease.field(lease.fields()[i])->bricks()->loader().ask(slots_[i].pager.feedback(), fetching));
  }
  return detail;
}

Detail Renderer::expose(const Scene& scene, const Lease& lease, const FrameRequest& request,
                        const std::function<void(const StackPlan&)>& work, bool asks) {
  try {
    if (!lease.plan().streams()) {
      std::shared_lock<std::shared_mutex> extras;
      if (request.uses_extras && lease.pinned()) extras = lease.cache()->extras().hold();
      work(plan(scene, lease, request));
      return {};
    }
    {
      const std::shared_lock beside_others(lease.cache()->brick_turns().drawing);
      work(plan(scene, lease, request));
      for (Slot& slot : slots_) {
        if (slot.paged) slot.pager.read_feedback();
      }
    }
    return ask_for_bricks(lease, asks ? request.fetching : Fetching::none);
  } catch (const std::exception&) {
    // What was half built cannot be told from the rest.
    slots_.clear();
    palette_ = {};
    built_.reset();
    density_of_.reset();
    throw;
  }
}

// The density field of streamed fields needs bricks of its own, which come before the picture's.
Detail Renderer::light_up(const Scene& scene, const Lease& lease, const FrameRequest& request,
                          const Progress& progress) {
  if (!lease.plan().streams() || scene.mode != RenderMode::dvr || !uses_light(scene)) return {};
  FrameRequest rows = request;
  rows.tile.reset();
  const auto fill = [&](const FrameRequest& some) {
    return expose(scene, lease, request, [&](const StackPlan& plan) { fill_density(plan, *some.tile); });
  };
  expose(
      scene, lease, request,
      [&](const StackPlan& plan) {
        if (plan.density_stale) rows.tile = density_rows(plan);
      },
      false);
  if (!rows.tile) return {};
  const Detail detail =
      request.fetching == Fetching::finishing ? finish_tiles(lease, rows, progress, fill) : fill(rows);
  built_.reset();
  // Where its bricks do not fit, the window keeps the coarser shadows.
  if (!detail.complete() && !detail.crowded) return {.used = detail.used, .missing = detail.missing};
  density_of_ = planned_->matter;
  return {};
}

FrameTimes Renderer::render(const Scene& scene, const Lease& lease, const FrameRequest& request, Film& film) {
  const Stopwatch stopwatch;
  const Detail light = light_up(scene, lease, request, {});
  double march_ms = 0;
  detail_ = expose(
      scene, lease, request,
      [&](const StackPlan& planned) {
        if (planned.density_stale && planned.pages == nullptr) {
          fill_density(planned, density_rows(planned));
          density_of_ = planned_->matter;
        }
        march_ms =
            draw(planned, film.load(request, planned.painter == Painter::paths ? &planned.run : nullptr));
        if (planned.uses_light_fields()) built_ = planned_;
      },
      light.complete());
  detail_.include(light);
  return {std::max(stopwatch.ms() - march_ms, 0.0), march_ms};
}

void Renderer::finish(const Scene& scene, const Lease& lease, FrameRequest request, Film& film,
                      const Progress& progress) {
  if (!lease.plan().streams()) return static_cast<void>(render(scene, lease, request, film));
  const auto leave = [](std::atomic<int>* count) { --*count; };
  const std::unique_ptr<std::atomic<int>, decltype(leave)> turn(&lease.cache()->brick_turns().finishing,
                                                                leave);
  ++*turn;
  request.fetching = Fetching::finishing;
  request.area = request.drawn();
  light_up(scene, lease, request, {progress.stop, [&progress](double) { progress.advance(0); }});
  detail_ = finish_tiles(lease, request, progress, [&](const FrameRequest& tile) {
    render(scene, lease, tile, film);
    return detail_;
  });
  if (scene.mode != RenderMode::cinematic) return;
  // Only now can noise be filtered across the edges of the tiles.
  const SampleRun run = request.run.value_or(SampleRun{0, scene.cinematic.samples});
  const Detail finished = detail_;
  request.run = {run.first + run.count, 0, run.area};
  request.fetching = Fetching::none;
  render(scene, lease, request, film);
  detail_ = finished;
}

Image Renderer::render(const Scene& scene, const Lease& lease, const FrameRequest& request) {
  Film film(device_);
  render(scene, lease, request, film);
  return film.image();
}

std::vector<double> Renderer::sample(const Lease& lease, const LeasedField& leased,
                                     const SamplePlane& plane) {
  std::vector<double> values(plane.size.pixels(), NAN);
  const Field* field = lease.field(leased);
  if (field == nullptr || values.empty()) return values;
  if (field->bricks() != nullptr)
    return field->contents() != nullptr ? sample_levels(*field->bricks(), plane) : values;
  glm::dvec3 extent = to_vector(leased.info.size);
  // While loading, stop at the centre of the last slice that has landed.
  if (const auto landed = static_cast<double>(field->landed_slices()); landed < extent.z)
    extent.z = landed - 0.499;
  sample_plane({to_vec3(plane.origin + 0.5), to_vec3(plane.across), to_vec3(plane.down), to_vec3(extent),
                plane.size.width, plane.size.height},
               field->texture(plane.interpolate), samples_.reserve(*device_, values.size()));
  std::vector<float> found(values.size());
  samples_.read(found);
  std::ranges::transform(found, values.begin(),
                         [&](float value) { return field->format().value_to_physical(value); });
  return values;
}

}  // namespace pitchlight
