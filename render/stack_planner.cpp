#include "render/stack_planner.hpp"

#include <glm/geometric.hpp>
#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>

#include "render/light_planner.hpp"
#include "render/rgb_levels.hpp"

namespace pitchlight {
namespace {

bool composites(RenderMode mode) {
  return mode == RenderMode::dvr || mode == RenderMode::cinematic;
}

Resident* complete_channel(const Residents& residents, std::uint64_t index) {
  if (residents.selected->selection().channel == index) return residents.selected;
  const auto found = std::ranges::find_if(residents.others, [&](const Resident* other) {
    return other->selection().channel == index && other->contents() &&
           other->source().info().size == residents.selected->source().info().size;
  });
  return found != residents.others.end() ? *found : nullptr;
}

// The scene of one layer alone.
Scene part_of(const Scene& scene, TransferFunction transfer) {
  transfer.lighting = scene.transfer.lighting;
  transfer.interpolate = scene.transfer.interpolate;
  return {.camera = scene.camera,
          .mode = scene.mode,
          .transfer = std::move(transfer),
          .iso_value = scene.iso_value,
          .crop = scene.crop,
          .clip = scene.clip,
          .background = scene.background};
}

void add_channel(StackPlan& plan, Resident& channel, const Scene& part, const FrameRequest& request) {
  if (plan.channels.size() == most_channels || std::ranges::count(plan.channels, &channel) > 0) return;
  plan.params.channels[plan.params.count++] = channel.prepare(part, request);
  plan.channels.push_back(&channel);
}

void add_channels(StackPlan& plan, const Residents& residents, const Scene& scene,
                  const FrameRequest& request) {
  if (scene.visible) add_channel(plan, *residents.selected, scene, request);
  if (scene.colouring != Colouring::transfer || scene.mode == RenderMode::iso) return;
  for (const Channel& channel : scene.other_channels) {
    Resident* resident = channel.visible ? complete_channel(residents, channel.index) : nullptr;
    if (resident != nullptr && resident != residents.selected)
      add_channel(plan, *resident, part_of(scene, channel.transfer), request);
  }
}

// False where a primary is not resident.
bool add_colours(StackPlan& plan, const Residents& residents, const Scene& scene,
                 const FrameRequest& request) {
  std::vector<Resident*> found(
      std::min<std::uint64_t>(residents.selected->source().info().channels, most_channels));
  for (std::size_t index = 0; index < found.size(); ++index)
    found[index] = complete_channel(residents, index);
  if (found.size() < 3 || std::ranges::count(found, nullptr) > 0) return false;
  const RgbLevels levels = rgb_levels(
      residents.selected->source().info(),
      std::max({found[0]->statistics().max, found[1]->statistics().max, found[2]->statistics().max}));
  if (composites(scene.mode)) {
    for (Resident* channel : found) add_channel(plan, *channel, scene, request);
    plan.params.mixing = found.size() == 3 ? kernel::Mixing::rgb : kernel::Mixing::rgba;
    const TexelFormat format(residents.selected->source());
    plan.params.level_scale =
        static_cast<float>(format.slope * format.full_scale / (levels.full - levels.black));
    plan.params.level_bias =
        static_cast<float>((format.intercept - levels.black) / (levels.full - levels.black));
    return true;
  }
  for (int primary = 0; primary < 3; ++primary) {
    glm::dvec3 colour(0.0);
    colour[primary] = 1;
    TransferFunction ramp{.colours = {{0, colour}}, .opacities = {{levels.black, 0}, {levels.full, 1}}};
    add_channel(plan, *found[primary], part_of(scene, std::move(ramp)), request);
  }
  return true;
}

// Returns the segmentation's own frame.
kernel::FrameParams add_labels(StackPlan& plan, Resident& labels, const VolumeInfo& volume,
                               const Scene& scene, const FrameRequest& request) {
  Scene foreground = part_of(scene, {.opacities = {{0.5, 0}, {1, 1}}});
  foreground.mode = RenderMode::dvr;
  const kernel::FrameParams frame = labels.prepare(foreground, request);
  if (!scene.labels.visible || !(scene.labels.opacity > 0)) return frame;

  const VolumeInfo& info = labels.source().info();
  const TexelFormat format(labels.source());
  const glm::dmat4 to_texture = glm::translate(glm::dmat4(1.0), glm::dvec3(0.5));
  const glm::dmat4 from_volume =
      to_texture * glm::inverse(info.index_to_world) * volume.index_to_world * glm::inverse(to_texture);
  const glm::dvec3 reach = glm::abs(from_volume[0]) + glm::abs(from_volume[1]) + glm::abs(from_volume[2]);
  const double voxel_length = mean_spacing(info) / mean_spacing(volume);
  for (const Label& label : scene.labels.listed)
    plan.listed.push_back({label.id, to_vec3(label.colour), label.visible});
  plan.labels = &labels;
  plan.params.labels = {.shown = true,
                        .from_volume = to_affine(from_volume),
                        .size = to_vec3(glm::dvec3(info.size.x, info.size.y, info.size.z)),
                        .id_scale = static_cast<float>(format.slope * format.full_scale),
                        .id_bias = static_cast<float>(format.intercept),
                        .extinction = static_cast<float>(
                            -std::log(1 - std::min(scene.labels.opacity, most_opacity)) / voxel_length),
                        .voxel_length = static_cast<float>(voxel_length),
                        .voxels_per_voxel = static_cast<float>(std::max({reach.x, reach.y, reach.z})),
                        .listed_count = static_cast<int>(plan.listed.size()),
                        .unlisted_visible = scene.labels.unlisted_visible,
                        .grid = frame.grid};
  return frame;
}

}  // namespace

StackPlan plan_stack(const Residents& residents, const Scene& scene, const FrameRequest& request) {
  Resident& selected = *residents.selected;
  const VolumeInfo& volume = selected.source().info();
  StackPlan plan;
  kernel::StackParams& params = plan.params;
  if (!selected.contents()) {
    add_channel(plan, selected, scene, request);
    params.frame = params.channels[0];
    return plan;
  }

  if (scene.colouring == Colouring::labels) {
    params.frame = add_labels(plan, selected, volume, scene, request);
  } else {
    const bool own_colours =
        scene.colouring == Colouring::rgb && scene.visible && scene.mode != RenderMode::iso;
    if (!own_colours || !add_colours(plan, residents, scene, request))
      add_channels(plan, residents, scene, request);
    params.frame = params.count > 0 ? params.channels[0] : selected.prepare(scene, request);
    if (residents.labels != nullptr && residents.labels->contents())
      add_labels(plan, *residents.labels, volume, scene, request);
  }
  params.shaded = scene.transfer.lighting.shade;

  if (scene.mode == RenderMode::cinematic) {
    plan.painter = Painter::paths;
    plan_studio(scene, volume, params);
    return plan;
  }
  if (params.count != 1 || plan.labels != nullptr) plan.painter = Painter::layers;
  if (scene.mode == RenderMode::dvr && (scene.light.shadows || scene.light.occlusion))
    plan_key_light(scene, volume, params);
  return plan;
}

}  // namespace pitchlight
