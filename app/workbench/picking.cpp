#include "app/workbench/picking.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>

#include <algorithm>
#include <cmath>

#include "app/workbench/geometry.hpp"
#include "render/errors.hpp"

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

std::optional<double> find_half_light(const Samples& opacities, double step_in_units) {
  std::vector<double> gathered;
  gathered.reserve(opacities.size());
  double clear = 1;
  for (const float opacity : opacities) {
    clear *= std::pow(1.0 - opacity, step_in_units);
    gathered.push_back(1 - clear);
  }
  if (gathered.back() < 0.02) return std::nullopt;
  return std::ranges::lower_bound(gathered, gathered.back() / 2) - gathered.begin();
}

Samples sample_line(Backend& backend, const SamplePlane& line, glm::dvec3 shift = glm::dvec3(0.0)) {
  SamplePlane shifted = line;
  shifted.origin += shift;
  Samples values(line.size.pixels());
  backend.sample_plane(shifted, values);
  return values;
}

Samples opacities_along(Backend& backend, const SamplePlane& line, const Samples& values,
                        const VolumeInfo& volume, const TransferFunction& transfer) {
  std::vector<glm::dvec3> gradients(values.size(), glm::dvec3(0.0));
  const glm::dvec3 spacing = volume.spacing();
  for (int axis = 0; axis < 3 && !transfer.gradient_opacities.empty(); ++axis) {
    glm::dvec3 shift(0.0);
    shift[axis] = 1;
    const Samples ahead = sample_line(backend, line, shift), behind = sample_line(backend, line, -shift);
    const double scale = (spacing.x + spacing.y + spacing.z) / 3 / (2 * spacing[axis]);
    for (std::size_t i = 0; i < values.size(); ++i)
      gradients[i][axis] = std::isfinite(ahead[i] - behind[i]) ? (ahead[i] - behind[i]) * scale : 0;
  }
  Samples opacities(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!std::isfinite(values[i])) continue;
    opacities[i] = static_cast<float>(transfer.opacity_at(values[i]) *
                                      transfer.gradient_opacity_at(glm::length(gradients[i])));
  }
  return opacities;
}

}  // namespace

std::optional<glm::dvec3> pick(Backend& backend, const VolumeInfo& volume, const Scene& scene,
                               const WorldRay& ray) {
  const std::optional<ValueRange> stretch = kept_stretch(ray, volume, scene);
  if (!stretch) return std::nullopt;
  const glm::dvec3 entry = volume.to_index(ray.origin + ray.direction * stretch->low);
  const glm::dvec3 exit = volume.to_index(ray.origin + ray.direction * stretch->high);
  const int steps = static_cast<int>(std::clamp(3 * glm::distance(entry, exit), 1.0, 60000.0));
  const SamplePlane line{.origin = entry,
                         .across = (exit - entry) / static_cast<double>(steps),
                         .size = {steps + 1, 1},
                         .interpolate = scene.transfer.interpolate};
  const Samples values = sample_line(backend, line);

  std::optional<double> found;
  if (scene.mode == RenderMode::iso) {
    found = find_crossing(values, scene.iso_value);
  } else if (scene.mode == RenderMode::dvr) {
    found = find_half_light(opacities_along(backend, line, values, volume, scene.transfer),
                            stretch->width() / steps / scene.transfer.opacity_unit);
  } else {
    // A mean has no one place; its brightest voxel adds the most to it.
    found = find_extreme(values, scene.mode == RenderMode::minip ? -1 : 1);
  }
  if (!found) return std::nullopt;
  return volume.to_world(entry + line.across * *found);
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
