#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "render/scene/scene.hpp"

// The geometry behind the view's handles and overlays. Everything is in world space unless it says otherwise.
namespace pitchlight {

// A box that may be sheared. Corner i is on the high side of axis a where bit a of i is set.
using Corners = std::array<glm::dvec3, 8>;

// `fractions` run from 0 to 1 across the drawn box, as a crop's do.
glm::dvec3 box_point(const VolumeInfo& volume, glm::dvec3 fractions);
Corners corners_of(const VolumeInfo& volume, const Box& fractions = no_crop);
double diagonal_of(const VolumeInfo& volume);

struct Face {
  int axis = 0;
  bool high = false;

  bool operator==(const Face&) const = default;
};

inline constexpr std::array<Face, 6> all_faces{
    {{0, false}, {0, true}, {1, false}, {1, true}, {2, false}, {2, true}}};

glm::dvec3 face_centre(const Corners& box, Face face);
bool faces_camera(const Corners& box, Face face, const Camera& camera);

struct Edge {
  glm::dvec3 from, to;
  bool hidden;  // Both of its faces look away from the camera.
};

std::vector<Edge> edges_of(const Corners& box, const Camera& camera);

// The part of a line that lies in front of the eye and near the picture, in pixels and with depth_of().
std::optional<std::array<glm::dvec3, 2>> project_line(const Camera& camera, ImageSize image, glm::dvec3 from,
                                                      glm::dvec3 to);

// The multiple of `direction` by which `point` must move to follow a mouse that moved by `pixels`.
double drag_along(const Camera& camera, ImageSize image, glm::dvec3 point, glm::dvec3 direction,
                  glm::dvec2 pixels);

// Moves one face by a fraction of the drawn box. It stops at the box, and just short of the opposite face.
Box with_face_moved(Box crop, Face face, double shift);

// The outline of a plane's cut through a box, in order. Empty where the plane misses it.
std::vector<glm::dvec3> cut_outline(const Corners& box, const ClipPlane& plane);

// The direction from `centre` to where the ray meets a ball around it: on the near or the far half.
glm::dvec3 trackball_direction(const WorldRay& ray, glm::dvec3 centre, double radius, bool far_half);

// Looking at the volume from one side of a world axis.
struct AxisView {
  glm::dvec3 side, up;
  std::string_view anatomical, plain;

  std::string_view name(const VolumeInfo& volume) const {
    return volume.patient_oriented ? anatomical : plain;
  }
};

inline constexpr std::array<AxisView, 6> axis_views{{{{0, -1, 0}, {0, 0, 1}, "Anterior", "−Y"},
                                                     {{0, 1, 0}, {0, 0, 1}, "Posterior", "+Y"},
                                                     {{1, 0, 0}, {0, 0, 1}, "Left", "+X"},
                                                     {{-1, 0, 0}, {0, 0, 1}, "Right", "−X"},
                                                     {{0, 0, 1}, {0, 1, 0}, "Superior", "+Z"},
                                                     {{0, 0, -1}, {0, -1, 0}, "Inferior", "−Z"}}};

// Keeps the target and the distance.
Camera seen_from(const Camera& camera, const AxisView& view);

// "A" or "−Y": the axis view nearest to a direction.
std::string_view direction_letter(glm::dvec3 direction, const VolumeInfo& volume);

// Like framed(), for what the crop leaves.
Camera framed_on_crop(const Scene& scene, const VolumeInfo& volume, double aspect);

// Drawn back, if need be, so that a picture of another shape shows as much of the box's width as before.
Camera narrowed(const Camera& camera, const Corners& box, double aspect_before, double aspect);

// Keeps the volume's apparent size.
Camera with_field_of_view(const Camera& camera, double degrees);

}  // namespace pitchlight
