#include "app/workbench/picking.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>

#include <algorithm>
#include <cmath>

#include "app/workbench/geometry.hpp"
#include "app/workbench/layer_samples.hpp"
#include "render/errors.hpp"
#include "render/first_scene.hpp"
#include "render/layer_edits.hpp"

namespace pitchlight {
namespace {

// Each finder returns a position in samples along the ray.
using Samples = std::vector<float>;

std::optional<double> find_crossing(const Samples& values, double level) {
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!(values[i] >= level)) continue;
    const bool between = i > 0 && std::isfinite(values[i - 1]);
    return static_cast<double>(i) - (between ? (values[i] - level) / (values[i] - values[i - 1]) : 0);
  }
  return std::nullopt;
}

std::optional<double> find_extreme(const Samples& values, float sign) {
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isfinite(values[i]) && (!best || sign * values[i] > sign * values[*best])) best = i;
  }
  return best;
}

double mean_spacing(const VolumeInfo& volume) {
  return glm::dot(volume.spacing(), glm::dvec3(1.0 / 3));
}

// For each sample, the share of light that gets through it.
using Clearness = std::vector<double>;

std::optional<double> find_half_light(const Clearness& clearness, double least_seen = 0.02) {
  std::vector<double> gathered;
  gathered.reserve(clearness.size());
  double clear = 1;
  for (const double share : clearness) {
    clear *= share;
    gathered.push_back(1 - clear);
  }
  if (gathered.back() < least_seen) return std::nullopt;
  return std::ranges::lower_bound(gathered, gathered.back() / 2) - gathered.begin();
}

// A stretch of a ray through a scene.
struct Line {
  const Volume& volume;
  const Scene& scene;
  SamplePlane points;
  double step;  // World length.

  // With RGB, the values that the transfer function takes.
  Samples values(std::uint64_t channel, glm::dvec3 shift = glm::dvec3(0.0)) const {
    SamplePlane shifted = points;
    shifted.origin += shift;
    if (scene.colouring != Colouring::rgb) return channel_samples(volume, channel, shifted);
    if (volume.info().channels > 3) return channel_samples(volume, 3, shifted);
    Samples brightest = channel_samples(volume, 0, shifted);
    for (const std::uint64_t other : {1, 2})
      std::ranges::transform(brightest, channel_samples(volume, other, shifted), brightest.begin(), fmaxf);
    return brightest;
  }

  void dim_by_channel(const Channel& channel, Clearness& clearness) const {
    const TransferFunction& transfer = channel.transfer;
    std::vector<glm::dvec3> gradients(clearness.size(), glm::dvec3(0.0));
    const glm::dvec3 spacing = volume.info().spacing();
    for (int axis = 0; axis < 3 && !transfer.gradient_opacities.empty(); ++axis) {
      glm::dvec3 shift(0.0);
      shift[axis] = 1;
      const Samples ahead = values(channel.index, shift), behind = values(channel.index, -shift);
      const double scale = mean_spacing(volume.info()) / (2 * spacing[axis]);
      for (std::size_t i = 0; i < ahead.size(); ++i)
        gradients[i][axis] = std::isfinite(ahead[i] - behind[i]) ? (ahead[i] - behind[i]) * scale : 0;
    }
    const Samples here = values(channel.index);
    for (std::size_t i = 0; i < here.size(); ++i) {
      if (!std::isfinite(here[i])) continue;
      const double opacity =
          transfer.opacity_at(here[i]) * transfer.gradient_opacity_at(glm::length(gradients[i]));
      clearness[i] *= std::pow(1 - opacity, step / transfer.opacity_unit);
    }
  }

  Clearness clearness_of_labels() const {
    Clearness clearness(points.size.pixels(), 1);
    const Layer* layer = label_layer(volume, scene);
    if (layer == nullptr || !scene.labels.visible) return clearness;
    const double within = std::pow(1 - scene.labels.opacity, step / mean_spacing(layer->info()));
    std::ranges::transform(label_samples(volume, scene, points), clearness.begin(), [&](std::int32_t id) {
      return id > 0 && scene.labels.label(id).visible ? within : 1;
    });
    return clearness;
  }

  // Among the channels, the one that shows most strongly. A mean has no one place; its brightest voxel adds
  // the most to it.
  std::optional<double> find_projected() const {
    std::optional<double> best;
    double strongest = -1;
    for (const Channel& channel : channels_of(scene)) {
      const Samples along = channel.visible ? values(channel.index) : Samples();
      const std::optional<double> found = find_extreme(along, scene.mode == RenderMode::minip ? -1 : 1);
      const double strength =
          found ? channel.transfer.opacity_at(along[static_cast<std::size_t>(*found)]) : -1;
      if (strength > strongest) best = found;
      strongest = std::max(strongest, strength);
    }
    return best;
  }

  std::optional<double> find_shown() const {
    Clearness clearness = clearness_of_labels();
    if (scene.colouring == Colouring::labels) return find_half_light(clearness);
    if (scene.mode == RenderMode::iso || is_projection(scene.mode)) {
      if (const auto overlaid = find_half_light(clearness, 0.3)) return overlaid;
      if (scene.mode != RenderMode::iso) return find_projected();
      if (!scene.visible) return std::nullopt;
      return find_crossing(channel_samples(volume, scene.selection.channel, points), scene.iso_value);
    }
    for (const Channel& channel : channels_of(scene)) {
      if (channel.visible) dim_by_channel(channel, clearness);
    }
    return find_half_light(clearness);
  }
};

}  // namespace

std::optional<glm::dvec3> pick(const Volume& volume, const Scene& scene, const WorldRay& ray) {
  const VolumeInfo& info = volume.info();
  const std::optional<ValueRange> stretch = kept_stretch(ray, info, scene);
  if (!stretch) return std::nullopt;
  const glm::dvec3 entry = info.to_index(ray.origin + ray.direction * stretch->low);
  const glm::dvec3 exit = info.to_index(ray.origin + ray.direction * stretch->high);
  const int steps = static_cast<int>(std::clamp(3 * glm::distance(entry, exit), 1.0, 60000.0));
  const SamplePlane points{.origin = entry,
                           .across = (exit - entry) / static_cast<double>(steps),
                           .size = {steps + 1, 1},
                           .interpolate = scene.transfer.interpolate};
  const std::optional<double> found = Line{volume, scene, points, stretch->width() / steps}.find_shown();
  if (!found) return std::nullopt;
  return info.to_world(entry + points.across * *found);
}

std::optional<Index3> voxel_at(const VolumeInfo& volume, glm::dvec3 world) {
  const glm::dvec3 index = glm::floor(volume.to_index(world) + 0.5);
  const glm::dvec3 size(volume.size.x, volume.size.y, volume.size.z);
  if (!all(greaterThanEqual(index, glm::dvec3(0.0))) || !all(lessThan(index, size))) return std::nullopt;
  const auto whole = [](double part) { return static_cast<std::uint64_t>(part); };
  return Index3{whole(index.x), whole(index.y), whole(index.z)};
}

glm::dvec3 centre_of(const VolumeInfo& volume, Index3 voxel) {
  return volume.to_world(glm::dvec3(voxel.x, voxel.y, voxel.z));
}

std::optional<Probe> probe(const VolumeSource& source, Selection selection, glm::dvec3 world) {
  const std::optional<Index3> voxel = voxel_at(source.info(), world);
  if (!voxel) return std::nullopt;
  try {
    return Probe{*voxel, centre_of(source.info(), *voxel), read_voxel(source, selection, *voxel)};
  } catch (const InputError&) {
    return Probe{*voxel, centre_of(source.info(), *voxel), std::nullopt};
  }
}

}  // namespace pitchlight
