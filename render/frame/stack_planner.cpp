// The half of Renderer that turns a scene's layers into a StackPlan.

#include <glm/common.hpp>

#include <algorithm>
#include <bit>
#include <utility>

#include "render/cache/voxel_cache.hpp"
#include "render/frame/light_planner.hpp"
#include "render/frame/renderer.hpp"
#include "render/frame/rgb_levels.hpp"
#include "render/frame/view_planner.hpp"
#include "render/scene/contrast.hpp"
#include "render/volume/boxes.hpp"

namespace pitchlight {

static_assert(most_channels + most_added_layers <= kernel::most_fields);

struct Renderer::Draft {
  const Scene& scene;
  const Lease& lease;
  StackPlan plan;
  Matter matter;
  const FrameRequest& request;
  // Of the lease's fields. Taken once, since an upload may end at any time.
  std::vector<const Contents*> contents;
  Box reach;             // Of all that is drawn, in the scan's index space.
  float densest = 0;     // Of all fields together, per world length.
  FieldSerials serials;  // Of the plan's fields.

  ExtraView extra_of(const FieldSerials& fields) const {
    return request.uses_extras && !lease.plan().streams() ? lease.cache()->extras().view_of(fields)
                                                          : ExtraView();
  }

  // Streamed fields are read at their finest level throughout, as dense ones are.
  bool finest() const { return request.fetching == Fetching::finishing && !lease.plan().by_levels; }
  bool has_grid(const LeasedField& leased) const {
    return !lease.plan().streams() || (finest() && leased.surveyed);
  }

  std::size_t place_of(const LeasedField& leased) const { return &leased - lease.fields().data(); }

  const LeasedField* complete(FieldName name) const {
    const LeasedField* leased = lease.find(name);
    return leased != nullptr && contents[place_of(*leased)] != nullptr ? leased : nullptr;
  }

  // Null for a layer that is left out of the frame.
  const LeasedField* drawn(const Layer& layer) const {
    const bool lacks_surface =
        scene.mode == RenderMode::iso && !layer.has_surface && layer.look != Look::labels;
    return layer.visible && !lacks_surface ? complete(field_of(layer)) : nullptr;
  }

  void widen_reach() {
    for (const Layer& layer : added_layers(scene)) {
      const LeasedField* leased = drawn(layer);
      if (leased == nullptr || has_grid_of(leased->info, lease.info())) continue;
      const Box own = bounds_in(lease.info(), leased->info, drawn_box(leased->info.size));
      reach = {glm::min(reach.low, own.low), glm::max(reach.high, own.high)};
    }
  }
};

kernel::LayerParams Renderer::prepare(Draft& draft, const LeasedField& leased, const LayerPlan& plan) {
  Slot& slot = slots_[draft.place_of(leased)];
  kernel::LayerParams params = plan.params;
  // A picture needs only a value that looks like the peak, but a pick needs the peak itself.
  if (draft.request.depths == Depths::seen) params.ceiling = INFINITY;
  if (plan.table_changed) {
    slot.classified.reset();
    slot.table.assign(*device_, {params.transfer.table, 1});
    slot.knots.assign(*device_, std::span(params.transfer.exact.knots, params.transfer.exact.count));
  }
  params.transfer.table = slot.table.data();
  params.transfer.exact.knots = slot.knots.data();
  if (draft.contents[draft.place_of(leased)] == nullptr) {
    // Nothing is skipped while a field loads: one cell, which is not empty, stands for all.
    slot.classified.reset();
    slot.loading.fill({0, static_cast<std::uint8_t>(params.stride)});
    slot.cells.assign(*device_, slot.loading);
    params.grid = {slot.cells.data(), {}, {1, 1, 1}};
    params.peaks = {};
    return params;
  }

  draft.matter.fields.push_back(leased.entry->serial);
  draft.matter.places.push_back(leased.info.index_to_world);
  if (!draft.has_grid(leased)) return params;
  // Vector loads read one cell further.
  const std::uint64_t cells = grid_size(leased.info.size).voxels() + 1;
  params.grid.cells = slot.cells.resize(*device_, cells);
  if (const std::pair wanted(leased.entry->serial, plan.rules); slot.classified != wanted) {
    classify(params.grid, plan.rules, params.transfer, slot.cells.data(), scratch_.reserve(*device_, cells));
    slot.classified = wanted;
  }
  return params;
}

kernel::PageView Renderer::prepare_pages(Draft& draft, const LeasedField& leased, const LayerPlan& plan,
                                         const kernel::TransferView& transfer, bool skips_bricks) {
  const BrickField* field = draft.lease.field(leased)->bricks();
  if (field == nullptr) return {};
  Slot& slot = slots_[draft.place_of(leased)];
  // A mask with no geometry of its own has taken the scan's.
  const double world_length =
      mean_spacing(draft.lease.info()) * mean_spacing(field->source().info()) / mean_spacing(leased.info);
  PagingWork work;
  const kernel::PageView pages =
      slot.pager.prepare(*device_, *field, plan, {!draft.has_grid(leased), skips_bricks, world_length}, work);
  update_pages(pages, work, plan.rules, transfer);
  slot.paged = true;
  return pages;
}

void Renderer::add_field(Draft& draft, const Layer& layer, const TransferFunction& transfer,
                         const LeasedField& leased) {
  const Field& field = *draft.lease.field(leased);
  const std::size_t place = draft.place_of(leased);
  const LayerPlan plan =
      slots_[place].planner.plan(draft.scene.mode, layer, transfer, leased, field, draft.contents[place]);
  kernel::StackParams& params = draft.plan.params;
  draft.plan.textures.fields[params.count] = field.texture(transfer.interpolate);
  kernel::LayerParams& own = draft.plan.fields.layers[params.count] = prepare(draft, leased, plan);
  own.lies_over = layer.source != 0;
  const VolumeInfo& scan = draft.lease.info();
  if (!has_grid_of(leased.info, scan) || draft.reach != drawn_box(scan.size)) {
    const kernel::GridPlace& grid = draft.plan.fields.places[params.count] =
        plan_place(leased.info, scan, drawn_box(leased.info.size));
    params.several_grids = true;
    // Lengths along rays are in the scan's voxels.
    own.units_per_length /= grid.voxel_length;
    own.transfer.gradient_scale *= grid.voxel_length;
  }
  // One colour may be faint where another makes the voxel opaque.
  pages_.fields[params.count] = prepare_pages(draft, leased, plan, own.transfer,
                                              layer.look != Look::rgb || !composites(draft.scene.mode));
  draft.densest += plan.densest * own.units_per_length;
  draft.serials.push_back(field.serial());
  if (transfer.interpolate)
    draft.plan.textures.fields[params.count].gradients = draft.extra_of({field.serial()});
  ++params.count;
  if (uses_light(draft.scene)) {
    draft.matter.opacities.push_back({.opacities = transfer.opacities,
                                      .gradient_opacities = transfer.gradient_opacities,
                                      .opacity_unit = transfer.opacity_unit,
                                      .interpolate = transfer.interpolate});
  }
}

void Renderer::add_colours(Draft& draft, const Layer& layer) {
  std::vector<const LeasedField*> parts;
  for (const FieldName name : fields_of(layer, draft.lease.info())) parts.push_back(draft.complete(name));
  if (std::ranges::count(parts, nullptr) > 0) return;
  const ValueRange levels = rgb_levels(draft.lease);
  for (int primary = 0; primary < 3; ++primary) {
    const TexelFormat& format = draft.lease.field(*parts[primary])->format();
    draft.plan.params.levels[primary] = {
        static_cast<float>(format.slope * format.full_scale / levels.width()),
        static_cast<float>(levels.fraction_of(format.intercept))};
    if (composites(draft.scene.mode)) continue;
    add_field(draft, layer,
              {.colours = {{0, glm::dmat3(1.0)[primary]}},
               .opacities = {{levels.low, 0}, {levels.high, 1}},
               .interpolate = layer.transfer.interpolate},
              *parts[primary]);
  }
  if (composites(draft.scene.mode)) {
    for (const LeasedField* part : parts) add_field(draft, layer, shown_transfer(layer), *part);
  }
  draft.plan.params.colour_fields = draft.plan.params.count;
}

void Renderer::update_palette(const LabelLook& look, const CacheEntry& entry) {
  const bool same_look = palette_.field == entry.serial && palette_.look == look;
  if (same_look && palette_.ids == entry.numbers->count()) return;
  // Streaming meets further labels, which add to the palette and change none that is in it.
  const std::vector<kernel::Tint> before =
      same_look ? std::vector<kernel::Tint>() : std::exchange(palette_.tints, {{}});
  if (!same_look) palette_.ids = 0;
  for (const LabelId id : entry.numbers->ids_from(palette_.ids)) {
    const std::size_t number = ids_are_numbers(entry.info) ? id : palette_.ids + 1;
    palette_.tints.resize(std::max(palette_.tints.size(), number + 1));
    if (const Label label = look.shown_at(entry.info, id); label.visible)
      palette_.tints[number] = {to_vec3(label.colour), 1};
    ++palette_.ids;
  }
  if (!same_look &&
      !std::ranges::equal(before, palette_.tints, {}, &kernel::Tint::amount, &kernel::Tint::amount))
    ++palette_.shown_revision;
  palette_.field = entry.serial;
  palette_.look = look;
  palette_.on_device.reserve(*device_, std::bit_ceil(palette_.tints.size()));
  palette_.on_device.assign(*device_, palette_.tints);
}

void Renderer::add_labels(Draft& draft, const Layer& layer, const LeasedField& leased) {
  if (!(layer.labels.opacity > 0)) return;
  const Field& field = *draft.lease.field(leased);
  const LayerPlan cells = plan_label_cells(field);
  // Before the palette, so that it has the labels of every brick in the table.
  pages_.labels = prepare_pages(draft, leased, cells, {}, true);
  update_palette(layer.labels, *leased.entry);
  const VolumeInfo &own = leased.info, &scan = draft.lease.info();
  const double depth =
      -std::log(1 - std::min(layer.labels.opacity, most_opacity)) / mean_spacing(leased.info);
  const kernel::GridPlace place = plan_place(own, scan, voxel_extent(own.size));
  const kernel::View& view = draft.plan.params.view;
  draft.plan.textures.labels = field.texture(false);
  draft.plan.params.labels = {
      .shown = true,
      .on_scans_grid = has_grid_of(own, scan) && place.holds(view.box_low) && place.holds(view.box_high),
      .place = place,
      .number_scale = static_cast<float>(field.format().slope * field.format().full_scale),
      .number_bias = static_cast<float>(field.format().intercept),
      .palette = palette_.on_device.data(),
      .last_number = static_cast<int>(palette_.tints.size() - 1),
      .extinction = static_cast<float>(depth * mean_spacing(scan)),
      .material = to_material(layer.transfer.lighting),
      .grid = prepare(draft, leased, cells).grid};
  draft.matter.fields.push_back(palette_.shown_revision);
  draft.matter.opacities.push_back({.opacities = {{1, layer.labels.opacity}}});
}

void Renderer::add_layers(Draft& draft) {
  for (const Layer& layer : draft.scene.layers) {
    const LeasedField* leased = draft.drawn(layer);
    if (leased == nullptr) continue;
    if (layer.look == Look::labels) {
      add_labels(draft, layer, *leased);
    } else if (layer.look == Look::rgb && draft.scene.mode != RenderMode::iso) {
      add_colours(draft, layer);
    } else {
      add_field(draft, layer, shown_transfer(layer), *leased);
    }
  }
}

void Renderer::plan_light(Draft& draft) {
  StackPlan& plan = draft.plan;
  const kernel::KeyLight& key = plan.params.key;
  plan_key_light(draft.scene, draft.lease.info(), plan.params);
  plan.density_detailing = {{}, draft.finest() ? 0 : key.matter.texel_length, 1, plan.detailing.stand_ins};
  planned_ = {std::move(draft.matter)};
  if (key.shadows) planned_->beam_direction = {key.direction.x, key.direction.y, key.direction.z};
  plan.density_stale = planned_->matter != density_of_;
  const bool matter_stale = plan.density_stale || !built_ || planned_->matter != built_->matter;
  plan.sky_stale = matter_stale && key.occlusion;
  plan.beam_stale = key.shadows && (matter_stale || planned_->beam_direction != built_->beam_direction);
}

StackPlan Renderer::plan(const Scene& scene, const Lease& lease, const FrameRequest& request) {
  check_layers(scene);
  Draft draft{.scene = scene, .lease = lease, .request = request};
  draft.matter = {.crop = scene.crop,
                  .clip = scene.clip,
                  .occlusion = scene.light.occlusion,
                  .skip_empty = request.skip_empty,
                  .finest = draft.finest()};
  StackPlan& plan = draft.plan;
  kernel::StackParams& params = plan.params;
  const bool streams = lease.plan().streams(), drawable = lease.pinned() && (!streams || lease.complete());
  slots_.resize(drawable ? lease.fields().size() : 0);
  for (Slot& slot : slots_) slot.paged = false;
  if (std::ranges::none_of(slots_, [&](const Slot& slot) { return slot.cells.size() == scratch_.size(); }))
    scratch_ = {};
  if (!drawable) {
    params.view = empty_view(scene, request);
    return plan;
  }
  for (const LeasedField& each : lease.fields()) {
    const Field& field = *lease.field(each);
    draft.contents.push_back(!streams               ? field.contents()
                             : draft.has_grid(each) ? each.surveyed.get()
                                                    : &field.bricks()->bounds());
  }
  const LeasedField& first = lease.fields().front();
  draft.reach = drawn_box(first.info.size);
  if (draft.contents.front() != nullptr) draft.widen_reach();
  params.view = plan_view(scene, request, first.info, draft.reach, lease.field(first)->landed_slices());
  if (draft.contents.front() == nullptr) {
    add_field(draft, scene.layers.front(), shown_transfer(scene.layers.front()), first);
    plan.painter = Painter::marcher;
    return plan;
  }
  pages_ = {};
  add_layers(draft);
  plan.may_round_differently = request.uses_extras;
  if (params.count > 1) plan.packed = draft.extra_of(draft.serials);
  if (streams) {
    device_pages_.assign(*device_, {&pages_, 1});
    plan.pages = device_pages_.data();
    plan.first_pages = pages_.fields[0];
    plan.detailing = plan_detailing(scene, request, first.info, params.view, draft.finest());
  }
  if (scene.mode == RenderMode::cinematic) {
    plan.painter = Painter::paths;
    plan.run = request.run.value_or(SampleRun{0, std::clamp(scene.cinematic.samples, 1, most_samples)});
    plan_studio(scene, first.info, params);
    constexpr float densest_haze = 1.0f / (4 * kernel::cell_voxels);
    if (draft.densest < densest_haze && !params.labels.shown) params.studio.thin_majorant = draft.densest;
    return plan;
  }
  if (params.count == 1 && !params.labels.shown && !params.several_grids) plan.painter = Painter::marcher;
  if (scene.mode == RenderMode::dvr && uses_light(scene)) plan_light(draft);
  return plan;
}

}  // namespace pitchlight
