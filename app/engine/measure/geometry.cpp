#include "app/engine/measure/geometry.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace pitchlight {
namespace {

// Narrows `stretch` to where start + t * rate lies in `allowed`.
void narrow(ValueRange& stretch, double start, double rate, ValueRange allowed) {
  if (rate == 0) {
    if (start < allowed.low || start > allowed.high) stretch = {1, 0};
    return;
  }
  const double first = (allowed.low - start) / rate, second = (allowed.high - start) / rate;
  stretch = {std::max(stretch.low, std::min(first, second)), std::min(stretch.high, std::max(first, second))};
}

template <class Visitor>
void for_each_edge(Visitor visit) {
  for (int corner = 0; corner < 8; ++corner) {
    for (int axis = 0; axis < 3; ++axis) {
      if ((corner >> axis & 1) == 0) visit(corner, corner | 1 << axis, axis);
    }
  }
}

}  // namespace

glm::dvec3 box_point(const VolumeInfo& volume, glm::dvec3 fractions) {
  const Box box = drawn_box(volume.size);
  return volume.to_world(glm::mix(box.low, box.high, fractions));
}

Corners corners_of(const VolumeInfo& volume, const Box& fractions) {
  Corners corners;
  for (int i = 0; i < 8; ++i)
    corners[i] =
        box_point(volume, glm::mix(fractions.low, fractions.high, glm::dvec3(i & 1, i >> 1 & 1, i >> 2)));
  return corners;
}

double diagonal_of(const VolumeInfo& volume) {
  return glm::distance(box_point(volume, glm::dvec3(0.0)), box_point(volume, glm::dvec3(1.0)));
}

glm::dvec3 face_centre(const Corners& box, Face face) {
  const int bit = 1 << face.axis;
  return (box[face.high ? bit : 0] + box[face.high ? 7 : 7 - bit]) / 2.0;
}

bool faces_camera(const Corners& box, Face face, const Camera& camera) {
  const auto along = [&box](int axis) { return box[1 << axis % 3] - box[0]; };
  const glm::dvec3 normal = glm::cross(along(face.axis + 1), along(face.axis + 2));
  const glm::dvec3 to_eye = camera.eye - (camera.orthographic ? camera.target : face_centre(box, face));
  return glm::dot(normal, to_eye) * glm::dot(normal, along(face.axis)) * (face.high ? 1 : -1) > 0;
}

std::vector<Edge> edges_of(const Corners& box, const Camera& camera) {
  std::vector<Edge> edges;
  for_each_edge([&](int from, int to, int axis) {
    const auto shows = [&](int other) {
      return faces_camera(box, {other, (from >> other & 1) != 0}, camera);
    };
    edges.push_back({box[from], box[to], !shows((axis + 1) % 3) && !shows((axis + 2) % 3)});
  });
  return edges;
}

std::optional<std::array<glm::dvec3, 2>> project_line(const Camera& camera, ImageSize image, glm::dvec3 from,
                                                      glm::dvec3 to) {
  ValueRange ahead{0, 1};
  if (!camera.orthographic) {
    const glm::dvec3 forward = axes_of(camera).forward;
    narrow(ahead, glm::dot(from - camera.eye, forward), glm::dot(to - from, forward),
           {1e-4 * glm::distance(camera.eye, camera.target), HUGE_VAL});
  }
  if (ahead.width() < 0) return std::nullopt;
  const auto seen_at = [&](double fraction) -> std::optional<glm::dvec3> {
    const glm::dvec3 point = glm::mix(from, to, fraction);
    const std::optional<glm::dvec2> pixel = project(camera, image, point);
    return pixel ? std::optional(glm::dvec3(*pixel, depth_of(camera, point))) : std::nullopt;
  };
  const auto start = seen_at(ahead.low), end = seen_at(ahead.high);
  if (!start || !end) return std::nullopt;
  ValueRange near{0, 1};
  narrow(near, start->x, end->x - start->x, {-0.1 * image.width, 1.1 * image.width});
  narrow(near, start->y, end->y - start->y, {-0.1 * image.height, 1.1 * image.height});
  if (!(near.width() >= 0)) return std::nullopt;
  return std::array{glm::mix(*start, *end, near.low), glm::mix(*start, *end, near.high)};
}

double drag_along(const Camera& camera, ImageSize image, glm::dvec3 point, glm::dvec3 direction,
                  glm::dvec2 pixels) {
  const double nudge = view_height(camera) / image.height / glm::length(direction);  // A pixel, side on.
  const auto here = project(camera, image, point), there = project(camera, image, point + direction * nudge);
  if (!here || !there) return 0;
  const glm::dvec2 seen = *there - *here;
  // Seen end on, a direction has no length to follow; dragging down then pulls it towards the viewer.
  if (glm::length(seen) < 0.15)
    return nudge * pixels.y * (glm::dot(direction, camera.eye - point) > 0 ? 1 : -1);
  return nudge * glm::dot(pixels, seen) / glm::dot(seen, seen);
}

Box with_face_moved(Box crop, Face face, double shift) {
  constexpr double thinnest = 0.002;
  double &low = crop.low[face.axis], &high = crop.high[face.axis];
  if (face.high) {
    high = std::min(std::max(high + shift, low + thinnest), 1.0);
  } else {
    low = std::max(std::min(low + shift, high - thinnest), 0.0);
  }
  return crop;
}

std::vector<glm::dvec3> cut_outline(const Corners& box, const ClipPlane& plane) {
  std::vector<glm::dvec3> outline;
  glm::dvec3 sum(0.0);
  for_each_edge([&](int from, int to, int /*axis*/) {
    const double a = glm::dot(box[from] - plane.point, plane.normal),
                 b = glm::dot(box[to] - plane.point, plane.normal);
    if ((a > 0) == (b > 0)) return;
    sum += outline.emplace_back(glm::mix(box[from], box[to], a / (a - b)));
  });
  if (outline.empty()) return outline;
  const glm::dvec3 middle = sum / static_cast<double>(outline.size());
  const glm::dvec3 first = outline.front() - middle, second = glm::cross(glm::normalize(plane.normal), first);
  std::ranges::sort(outline, {}, [&](glm::dvec3 point) {
    return std::atan2(glm::dot(point - middle, second), glm::dot(point - middle, first));
  });
  return outline;
}

glm::dvec3 trackball_direction(const WorldRay& ray, glm::dvec3 centre, double radius, bool far_half) {
  const glm::dvec3 aside = ray.origin + ray.direction * glm::dot(centre - ray.origin, ray.direction) - centre;
  const double depth = std::sqrt(std::max(0.0, radius * radius - glm::dot(aside, aside)));
  return glm::normalize(aside + ray.direction * (far_half ? depth : -depth));
}

Camera seen_from(const Camera& camera, const AxisView& view) {
  Camera moved = camera;
  moved.eye = camera.target + view.side * glm::distance(camera.eye, camera.target);
  moved.up = view.up;
  return moved;
}

std::string_view direction_letter(glm::dvec3 direction, const VolumeInfo& volume) {
  const AxisView& nearest = *std::ranges::max_element(
      axis_views, {}, [direction](const AxisView& view) { return glm::dot(view.side, direction); });
  return volume.patient_oriented ? nearest.anatomical.substr(0, 1) : nearest.plain;
}

Camera framed_on_crop(const Scene& scene, const VolumeInfo& volume, double aspect) {
  // A volume of two voxels a side, whose centres are the crop's corners.
  const Corners box = corners_of(volume, scene.crop);
  if (box[0] == box[7]) return framed(scene.camera, volume, aspect);
  VolumeInfo cropped{.size = {2, 2, 2}};
  for (int axis = 0; axis < 3; ++axis) cropped.index_to_world[axis] = {box[1 << axis] - box[0], 0};
  cropped.index_to_world[3] = {box[0], 1};
  return framed(scene.camera, cropped, aspect);
}

Camera narrowed(const Camera& camera, const Corners& box, double aspect_before, double aspect) {
  double width = 0;  // In picture heights.
  for (const glm::dvec3 corner : box) {
    const std::optional<glm::dvec2> seen = project(camera, {1, 1}, corner);
    width = std::max(width, seen ? 2 * std::abs(seen->x - 0.5) : HUGE_VAL);
  }
  const double factor = aspect / std::min(width, aspect_before);
  return factor < 1 ? zoomed(camera, factor) : camera;
}

Camera with_field_of_view(const Camera& camera, double degrees) {
  Camera changed = camera;
  changed.fov_degrees = degrees;
  return zoomed(changed, view_height(changed) / view_height(camera));
}

}  // namespace pitchlight
