#include "render/looks/first_view.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <glm/trigonometric.hpp>

#include <algorithm>
#include <bitset>
#include <cmath>

#include "render/survey/survey.hpp"

namespace pitchlight {
namespace {

struct Visible {
  std::vector<glm::dvec3> places;  // In index space.
  glm::dvec3 gap{0.0};             // The subject may reach this much further.
};

// From 0 for a value that is not seen to 1 for one that plainly is.
double weight_of(const Scene& scene, const Layer& layer, const ValueSample& sample, double value) {
  if (std::isnan(value)) return 0;
  if (layer.look == Look::labels) return value > 0 ? 1 : 0;
  const TransferFunction& transfer = layer.transfer;
  if (scene.mode == RenderMode::iso) {
    const bool dark = transfer.opacity_at(sample.quantile(0)) > transfer.opacity_at(sample.quantile(1));
    return (value < layer.iso_value) == dark ? 1 : 0;
  }
  const double opacity = transfer.opacity_at(value);
  return std::clamp(scene.mode == RenderMode::mip ? 5 * (opacity - 0.2) : 50 * opacity, 0.0, 1.0);
}

// Stray voxels of noise are left out: along each axis, a sliver of the weight at either end.
void add_visible(const Scene& scene, const Layer& layer, const ValueSample& sample, Size3 size,
                 Visible& visible) {
  constexpr double stray_share = 0.002, enough_weight = 20;
  constexpr int bins = 256;
  const Survey& survey = *sample.survey;
  const glm::dvec3 per_voxel = static_cast<double>(bins) / glm::dvec3(size.x, size.y, size.z);
  const auto bin_of = [&](glm::dvec3 index) {
    return glm::clamp(glm::ivec3(index * per_voxel), 0, bins - 1);
  };
  const auto weight = [&](double value) { return weight_of(scene, layer, sample, value); };
  std::array<std::array<double, bins>, 3> along{};
  std::vector<glm::dvec3> places;
  double total = 0;
  for (const SurveyPoint& point : survey.points) {
    const double seen = std::max(weight(point.low), weight(point.high));
    if (seen == 0) continue;
    const double sure = 0.2 * seen + 0.8 * std::min(weight(point.value), weight(point.next));
    for (int axis = 0; axis < 3; ++axis) along[axis][bin_of(point.index)[axis]] += sure;
    places.emplace_back(point.index);
    total += sure;
  }
  glm::ivec3 low(0), high(bins - 1);
  for (int axis = 0; axis < 3 && total > 0; ++axis) {
    for (double cut = 0; (cut += along[axis][low[axis]]) < stray_share * total;) ++low[axis];
    for (double cut = 0; (cut += along[axis][high[axis]]) < stray_share * total;) --high[axis];
  }
  std::erase_if(places,
                [&](glm::dvec3 index) { return glm::clamp(bin_of(index), low, high) != bin_of(index); });
  const std::size_t regular = places.size();
  for (const SurveyPoint& point : survey.rare) {
    if (weight(point.value) > 0) places.emplace_back(point.index);
  }
  if (places.empty()) return;
  // A few chance hits do not show how far the subject reaches, but a search does.
  const glm::dvec3 gap = places.size() > regular  ? glm::max(survey.rare_gap, 2.0)
                         : total >= enough_weight ? survey.gap
                                                  : glm::dvec3(size.x, size.y, size.z);
  visible.gap = glm::max(visible.gap, gap);
  visible.places.insert(visible.places.end(), places.begin(), places.end());
}

// Empty where that cannot be told.
Visible visible_in(const Scene& scene, const SampledVolume& volume) {
  Visible visible;
  if (has_segmentation(scene) || scene.mode == RenderMode::mean || scene.mode == RenderMode::minip) return {};
  for (const Layer& layer : scan_layers(scene)) {
    std::vector<std::uint64_t> channels{layer.channel};
    if (layer.look == Look::rgb)
      channels =
          volume.info.channels > 3 ? std::vector<std::uint64_t>{3} : std::vector<std::uint64_t>{0, 1, 2};
    for (const std::uint64_t channel : channels) {
      const ValueSample sample = volume.values(channel);
      if (!sample.survey) return {};
      add_visible(scene, layer, sample, volume.info.size, visible);
    }
  }
  return visible;
}

}  // namespace

bool is_thin_stack(const VolumeInfo& volume) {
  const Size3 size = volume.size;
  const glm::dvec3 extent = volume.spacing() * glm::dvec3(size.x, size.y, size.z);
  const std::uint64_t side = std::min(size.x, size.y);
  return (size.z <= 10 && side >= 4 * size.z) ||
         (side >= 8 * size.z && 8 * extent.z < std::min(extent.x, extent.y));
}

Camera first_camera(const VolumeInfo& volume, DataKind kind) {
  const bool images = kind == DataKind::light_microscopy || kind == DataKind::electron_microscopy ||
                      (is_thin_stack(volume) && kind != DataKind::simulation);
  const bool axial = std::abs(glm::normalize(glm::dmat3(volume.index_to_world)[2]).z) > 0.7;
  // As the first of the slice views has it: x to the right and y downwards, so that z leads away.
  return images && axial ? framed({.eye = {0, 0, -1}, .up = {0, -1, 0}}, volume) : default_camera(volume);
}

Camera clear_of_walls(const Scene& scene, const SampledVolume& volume) {
  constexpr std::size_t side = 8;
  constexpr double depth = 0.15;
  const Camera& camera = scene.camera;
  const Size3 size = volume.info.size;
  const glm::dvec3 heading = volume.info.to_index(camera.target) - volume.info.to_index(camera.eye);
  const glm::dvec3 forward = axes_of(camera).forward;
  if (volume.info.patient_oriented || std::abs(forward.y) < 0.7) return camera;
  std::bitset<side * side> front, back, middle;
  for (const glm::dvec3 index : visible_in(scene, volume).places) {
    const glm::dvec3 place = glm::clamp(index / glm::dvec3(size.x, size.y, size.z), 0.0, 0.999);
    const std::size_t cell =
        static_cast<std::size_t>(place.x * side) * side + static_cast<std::size_t>(place.z * side);
    const double along = heading.y > 0 ? place.y : 1 - place.y;
    if (along < depth) front.set(cell);
    if (along > 1 - depth) back.set(cell);
    if (std::abs(along - 0.5) < depth) middle.set(cell);
  }
  const bool walled = front.count() > side * side * 3 / 4 && back.count() < front.count() / 2 && middle.any();
  return walled ? orbited(camera, glm::radians(180.0), 0) : camera;
}

Camera framed_on_visible(const Scene& scene, const SampledVolume& volume, double aspect) {
  constexpr double margin = 1.06;
  const Camera whole = framed(scene.camera, volume.info, aspect);
  const auto [places, gap] = visible_in(scene, volume);
  if (places.empty()) return whole;
  const Box box = drawn_box(volume.info.size);
  Box bounds{places.front(), places.front()};
  for (const glm::dvec3 place : places) bounds = {glm::min(bounds.low, place), glm::max(bounds.high, place)};
  const glm::dvec3 centre =
      Box{glm::max(bounds.low - gap, box.low), glm::min(bounds.high + gap, box.high)}.centre();
  Camera camera = whole;
  camera.target = volume.info.to_world(centre);
  const CameraAxes axes = axes_of(whole);
  const glm::dmat3 to_view = glm::transpose(glm::dmat3(axes.right / aspect, axes.up, axes.forward)) *
                             glm::dmat3(volume.info.index_to_world);
  const double tangent = std::tan(glm::radians(camera.fov_degrees) / 2);
  double distance = 0;
  for (const glm::dvec3 place : places) {
    const glm::dvec3 outwards = glm::clamp(place + glm::sign(place - centre) * gap * 0.75, box.low, box.high);
    const glm::dvec3 seen = to_view * (outwards - centre);
    const double reach = margin * std::max(std::abs(seen.x), std::abs(seen.y)) / tangent;
    // The eye stays in front of everything, since rays start there even without perspective.
    distance = std::max({distance, reach - (camera.orthographic ? 0 : seen.z), -1.2 * seen.z});
  }
  // A lone voxel is not blown up to fill the picture.
  const double furthest = glm::distance(whole.eye, whole.target);
  distance = std::max(distance, 6 * mean_spacing(volume.info) / tangent);
  if (distance >= furthest) return whole;
  camera.eye = camera.target - axes.forward * distance;
  return camera;
}

}  // namespace pitchlight
