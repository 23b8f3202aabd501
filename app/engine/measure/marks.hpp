#pragma once

#include <span>

#include "app/engine/measure/geometry.hpp"

// The geometry of rulers, angles, spheres and boxes.
namespace pitchlight {

Box bounds_of(const Mark& region);
bool holds(const Mark& region, glm::dvec3 point);  // Its surface too.
double degrees_of(const Mark& angle);

std::string title_of(std::span<const Mark> marks, std::size_t index);  // Its name, or else "Sphere 2".
std::string size_text(const Mark& mark, const VolumeInfo& volume);     // "12 mm", "35.2°" or "Ø 4 mm".

// A slice, as far as what lies near it is drawn on it.
struct Sheet {
  glm::dvec3 point;
  CameraAxes axes;
  double thickness;

  double height_of(glm::dvec3 world) const { return glm::dot(world - point, axes.forward); }
  bool holds(glm::dvec3 world) const { return std::abs(height_of(world)) <= 0.50001 * thickness; }
};

using Line = std::array<glm::dvec3, 2>;

// What is drawn of a mark in the 3D view, and on a slice. Empty where the slice misses it.
std::vector<Line> lines_of(const Mark& mark, const CameraAxes& view);
std::vector<Line> lines_on(const Mark& mark, const Sheet& sheet);

}  // namespace pitchlight
