#include "app/engine/measure/slices.hpp"
#include "render/volume/boxes.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>

#include <algorithm>
#include <cmath>

namespace pitchlight {
namespace {

// For each world axis, the index axis that lies nearest to it.
std::array<int, 3> nearest_index_axes(const glm::dmat3& steps) {
  std::array<int, 3> order{0, 1, 2}, best = order;
  double best_score = -1;
  do {
    double score = 0;
    for (int world = 0; world < 3; ++world) score += std::abs(glm::normalize(steps[order[world]])[world]);
    if (score > best_score) best = order;
    best_score = std::max(score, best_score);
  } while (std::ranges::next_permutation(order).found);
  return best;
}

}  // namespace

std::array<SliceFrame, 3> slice_frames(const VolumeInfo& volume) {
  const glm::dmat3 steps(volume.index_to_world);
  const std::array<int, 3> index_axis = nearest_index_axes(steps);
  const auto along = [&](int world) {
    const glm::dvec3 step = glm::normalize(steps[index_axis[world]]);
    return step[world] < 0 ? -step : step;
  };
  const auto frame = [&](std::string_view name, int through, glm::dvec3 right, glm::dvec3 upward) {
    const glm::dvec3 forward = glm::normalize(glm::cross(upward, right));
    return SliceFrame{name, index_axis[through], {right, glm::cross(right, forward), forward}};
  };
  const bool patient = volume.patient_oriented;
  // With y downwards, a plain stack's first view looks as its images do in any picture viewer.
  return {frame(patient ? "Axial" : "XY", 2, along(0), -along(1)),
          frame(patient ? "Coronal" : "XZ", 1, along(0), along(2)),
          frame(patient ? "Sagittal" : "YZ", 0, along(1), along(2))};
}

glm::dvec3 clamped_index(glm::dvec3 index, const VolumeInfo& volume) {
  return glm::clamp(glm::floor(index + 0.5), glm::dvec3(0.0), to_vector(volume.size) - 1.0);
}

glm::dvec3 crosshair_index(const SliceSettings& settings, const VolumeInfo& volume) {
  return clamped_index(
      settings.crosshair ? volume.to_index(*settings.crosshair) : drawn_box(volume.size).centre(), volume);
}

Camera slice_camera(const SliceFrame& frame, const VolumeInfo& volume, glm::dvec3 index, SliceZoom zoom,
                    ImageSize image) {
  const glm::dmat3 steps(volume.index_to_world);
  const glm::dvec3 size = to_vector(volume.size);
  glm::dvec2 extent(0.0);
  for (int axis = 0; axis < 3; ++axis) {
    if (axis == frame.axis) continue;
    extent += size[axis] *
              glm::abs(glm::dvec2(dot(steps[axis], frame.axes.right), dot(steps[axis], frame.axes.up)));
  }
  glm::dvec3 middle = drawn_box(volume.size).centre();
  middle[frame.axis] = index[frame.axis];
  const glm::dvec3 target =
      volume.to_world(middle) + frame.axes.right * zoom.pan.x + frame.axes.up * zoom.pan.y;
  const double height = 1.04 * std::max(extent.y, extent.x * image.height / image.width) / zoom.factor;
  // At 90 degrees, the view is twice as tall as the eye is far.
  return {target - frame.axes.forward * (height / 2), target, frame.axes.up, 90, true};
}

glm::dvec3 point_on_slice(const Camera& camera, ImageSize image, glm::dvec2 position) {
  return ray_through(camera, image, position).origin + (camera.target - camera.eye);
}

}  // namespace pitchlight
