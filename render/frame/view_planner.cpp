#include "render/frame/view_planner.hpp"
#include "render/volume/crop.hpp"

#include <glm/geometric.hpp>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/matrix.hpp>

#include <algorithm>

namespace pitchlight {
namespace {

kernel::Mat3 to_mat3(const glm::dmat3& matrix) {
  return {to_vec3(matrix[0]), to_vec3(matrix[1]), to_vec3(matrix[2])};
}

void set_rays(const VolumeInfo& info, const Camera& camera, ImageSize image, kernel::View& view) {
  const glm::dmat3 to_world(info.index_to_world), to_index = glm::inverse(to_world);
  const CameraAxes axes = axes_of(camera);
  // Directions are scaled to about one voxel, which keeps ångströms and parsecs within the range of a float.
  const double scale =
      camera.orthographic ? 1 : mean_spacing(info) / glm::distance(camera.eye, camera.target);
  const double pixel = view_height(camera) / image.height * scale;
  const glm::dvec3 right = to_index * axes.right * pixel, down = to_index * axes.up * -pixel;
  const glm::dvec3 corner = right * (0.5 - image.width / 2.0) + down * (0.5 - image.height / 2.0);
  const glm::dvec3 forward = to_index * axes.forward * mean_spacing(info);
  if (camera.orthographic) {
    view.origin = {to_vec3(info.to_index(camera.target) + 0.5 + corner), to_vec3(right), to_vec3(down)};
    view.direction = {to_vec3(forward), {}, {}};
    view.nearest = -INFINITY;
  } else {
    view.origin = {to_vec3(info.to_index(camera.eye) + 0.5), {}, {}};
    view.direction = {to_vec3(forward + corner), to_vec3(right), to_vec3(down)};
    view.nearest = 0;
  }
  view.to_world = to_mat3(to_world / mean_spacing(info));
  view.normal_to_world = to_mat3(glm::transpose(to_index) * mean_spacing(info));
  const glm::dvec3 ahead = glm::transpose(to_world) * axes.forward / glm::distance(camera.eye, camera.target);
  view.ahead = to_vec3(ahead);
  view.ahead_offset = static_cast<float>(-glm::dot(ahead, info.to_index(camera.target) + 0.5));
}

// A rod that is thinner than a pixel could lie between all of the rays, so it is drawn a few pixels wide.
VolumeInfo widened(VolumeInfo info, const Camera& camera, ImageSize image) {
  constexpr double least_pixels = 4, rod_ratio = 8;
  const Box box = drawn_box(info.size);
  const glm::dvec3 middle = info.to_world(box.centre());
  const double depth =
      camera.orthographic ? 1 : glm::distance(camera.eye, middle) / glm::distance(camera.eye, camera.target);
  const double least = least_pixels * view_height(camera) / image.height * depth;
  const glm::dvec3 extent = (box.high - box.low) * info.spacing();
  std::array sides{extent.x, extent.y, extent.z};
  std::ranges::sort(sides);
  if (sides[1] >= least || sides[2] < rod_ratio * least) return info;
  for (int axis = 0; axis < 3; ++axis) info.index_to_world[axis] *= std::max(1.0, least / extent[axis]);
  info.index_to_world[3] += glm::dvec4(middle - info.to_world(box.centre()), 0);
  return info;
}

void set_bounds(const VolumeInfo& info, const Scene& scene, const Box& box, std::uint64_t landed_slices,
                kernel::View& view) {
  const Box crop = cut_box(scene.crop, info.size);
  const auto corner = [&](glm::dvec3 index) { return glm::clamp(index, box.low, box.high) + 0.5; };
  glm::dvec3 high = corner(crop.high);
  // A gradient reaches one slice further than its sample.
  if (landed_slices < info.size.z) high.z = std::min(high.z, static_cast<double>(landed_slices) - 1.5);
  view.box_low = to_vec3(corner(crop.low));
  view.box_high = to_vec3(high);
  view.whole_low = to_vec3(box.low + 0.5);
  view.whole_high = to_vec3(box.high + 0.5);
  if (scene.clip.enabled && glm::length(scene.clip.normal) > 0) {
    const glm::dvec3 normal =
        glm::normalize(glm::transpose(glm::dmat3(info.index_to_world)) * scene.clip.normal);
    view.clip_normal = to_vec3(normal);
    view.clip_offset = static_cast<float>(glm::dot(normal, info.to_index(scene.clip.point) + 0.5));
  }
}

}  // namespace

kernel::View empty_view(const Scene& scene, const FrameRequest& request) {
  const Tile tile = request.drawn();
  // A projection has no front, so it hides nothing.
  const float hiding_opacity = is_projection(scene.mode) ? INFINITY : 0.5f;
  return {.left = tile.x,
          .top = tile.y,
          .width = tile.size.width,
          .height = tile.size.height,
          .least_opacity = request.depths == Depths::hiding ? hiding_opacity : 0.02f,
          .skip_empty = request.skip_empty,
          .background = to_vec3(scene.background),
          .transparent = request.transparent};
}

kernel::View plan_view(const Scene& scene, const FrameRequest& request, const VolumeInfo& scan,
                       const Box& reach, std::uint64_t landed_slices) {
  check_camera(scene.camera);
  const VolumeInfo grid = widened(scan, scene.camera, request.image);
  kernel::View view = empty_view(scene, request);
  set_rays(grid, scene.camera, request.image, view);
  set_bounds(grid, scene, reach, landed_slices, view);
  return view;
}

kernel::GridPlace plan_place(const VolumeInfo& own, const VolumeInfo& scan, const Box& box) {
  const glm::dmat4 to_texture = glm::translate(glm::dmat4(1.0), glm::dvec3(0.5));
  const glm::dmat4 from_volume = to_texture * between_grids(scan, own) * glm::inverse(to_texture);
  const glm::dvec3 reach = glm::abs(from_volume[0]) + glm::abs(from_volume[1]) + glm::abs(from_volume[2]);
  return {.own = true,
          .from_volume = to_affine(from_volume),
          .to_volume = to_affine(glm::inverse(from_volume)),
          .low = to_vec3(box.low + 0.5),
          .high = to_vec3(box.high + 0.5),
          .voxel_length = static_cast<float>(mean_spacing(own) / mean_spacing(scan)),
          .voxels_per_voxel = static_cast<float>(std::max({reach.x, reach.y, reach.z}))};
}

kernel::Detailing plan_detailing(const Scene& scene, const FrameRequest& request, const VolumeInfo& scan,
                                 const kernel::View& view, bool finest) {
  const int height = std::max(request.image.height, request.detail_height);
  const auto pixel = static_cast<float>(finest ? 0 : view_height(scene.camera) / height / mean_spacing(scan));
  kernel::Detailing detailing{{}, pixel, request.furthest_rank, request.fetching != Fetching::finishing};
  if (!scene.camera.orthographic) {
    detailing.slope = view.ahead * pixel;
    detailing.base = (1 + view.ahead_offset) * pixel;
  }
  return detailing;
}

kernel::Vec3 to_vec3(glm::dvec3 vector) {
  return {static_cast<float>(vector.x), static_cast<float>(vector.y), static_cast<float>(vector.z)};
}

kernel::Affine to_affine(const glm::dmat4& matrix) {
  return {to_mat3(matrix), to_vec3(matrix[3])};
}

}  // namespace pitchlight
