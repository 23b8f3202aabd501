#include "app/engine/measure/marks.hpp"

#include <fmt/core.h>
#include <glm/vector_relational.hpp>

#include <algorithm>
#include <numbers>

#include <glm/trigonometric.hpp>
#include "app/engine/measure/readouts.hpp"

namespace pitchlight {
namespace {

Corners corners_of_box(const Mark& box) {
  const Box bounds = bounds_of(box);
  Corners corners;
  for (int i = 0; i < 8; ++i)
    corners.at(i) = glm::mix(bounds.low, bounds.high, glm::dvec3(i % 2, i / 2 % 2, i >= 4));
  return corners;
}

// From `centre + first`, towards `centre + across`.
void add_arc(std::vector<Line>& lines, glm::dvec3 centre, glm::dvec3 first, glm::dvec3 across,
             double radians) {
  const int pieces = 1 + static_cast<int>(10 * radians);
  const auto point = [&](int i) {
    return centre + first * std::cos(radians * i / pieces) + across * std::sin(radians * i / pieces);
  };
  for (int i = 0; i < pieces; ++i) lines.push_back({point(i), point(i + 1)});
}

std::vector<Line> circle(glm::dvec3 centre, double radius, const CameraAxes& axes) {
  std::vector<Line> lines;
  add_arc(lines, centre, axes.right * radius, axes.up * radius, 2 * std::numbers::pi);
  return lines;
}

std::vector<Line> lines_of_angle(const Mark& angle) {
  std::vector<Line> lines{{angle.from, angle.corner}, {angle.corner, angle.to}};
  const glm::dvec3 first = angle.from - angle.corner, second = angle.to - angle.corner;
  const glm::dvec3 across = glm::cross(glm::cross(first, second), first);
  const double radius = 0.3 * std::min(glm::length(first), glm::length(second));
  if (glm::length(across) > 0)
    add_arc(lines, angle.corner, glm::normalize(first) * radius, glm::normalize(across) * radius,
            glm::radians(degrees_of(angle)));
  return lines;
}

}  // namespace

Box bounds_of(const Mark& region) {
  if (region.kind != MarkKind::sphere)
    return {glm::min(region.from, region.to), glm::max(region.from, region.to)};
  const double radius = glm::distance(region.from, region.to);
  return {region.from - radius, region.from + radius};
}

bool holds(const Mark& region, glm::dvec3 point) {
  constexpr double with_rounding = 1 + 1e-9;
  const glm::dvec3 reach = region.to - region.from;
  if (region.kind == MarkKind::sphere)
    return glm::dot(point - region.from, point - region.from) <= glm::dot(reach, reach) * with_rounding;
  return glm::all(
      glm::lessThanEqual(glm::abs(2.0 * point - region.from - region.to), glm::abs(reach) * with_rounding));
}

double degrees_of(const Mark& angle) {
  const glm::dvec3 first = angle.from - angle.corner, second = angle.to - angle.corner;
  return glm::degrees(std::atan2(glm::length(glm::cross(first, second)), glm::dot(first, second)));
}

std::string title_of(std::span<const Mark> marks, std::size_t index) {
  constexpr std::array titles{"Ruler", "Angle", "Sphere", "Box"};
  const Mark& mark = marks[index];
  if (!mark.name.empty()) return mark.name;
  return fmt::format("{} {}", titles.at(static_cast<std::size_t>(mark.kind)),
                     std::ranges::count(marks.first(index + 1), mark.kind, &Mark::kind));
}

std::string size_text(const Mark& mark, const VolumeInfo& volume) {
  const double length = glm::distance(mark.from, mark.to);
  if (mark.kind == MarkKind::angle) return fmt::format("{:.1f}°", degrees_of(mark));
  if (mark.kind == MarkKind::sphere) return "Ø " + length_text(2 * length, volume);
  return mark.kind == MarkKind::box ? lengths_text(glm::abs(mark.to - mark.from), volume)
                                    : length_text(length, volume);
}

std::vector<Line> lines_of(const Mark& mark, const CameraAxes& view) {
  if (mark.kind == MarkKind::ruler) return {{mark.from, mark.to}};
  if (mark.kind == MarkKind::angle) return lines_of_angle(mark);
  if (mark.kind == MarkKind::sphere) return circle(mark.from, glm::distance(mark.from, mark.to), view);
  std::vector<Line> lines;
  for (const Edge& edge : edges_of(corners_of_box(mark), {})) lines.push_back({edge.from, edge.to});
  return lines;
}

std::vector<Line> lines_on(const Mark& mark, const Sheet& sheet) {
  if (!mark.is_region()) {
    const bool near = sheet.holds(mark.from) && sheet.holds(mark.to) &&
                      (mark.kind != MarkKind::angle || sheet.holds(mark.corner));
    return near ? lines_of(mark, sheet.axes) : std::vector<Line>();
  }
  if (mark.kind == MarkKind::sphere) {
    const double radius = glm::distance(mark.from, mark.to), height = sheet.height_of(mark.from);
    if (std::abs(height) >= radius) return {};
    return circle(mark.from - sheet.axes.forward * height, std::sqrt(radius * radius - height * height),
                  sheet.axes);
  }
  const std::vector<glm::dvec3> outline =
      cut_outline(corners_of_box(mark), {true, sheet.point, sheet.axes.forward});
  std::vector<Line> lines;
  lines.reserve(outline.size());
  for (std::size_t i = 0; i < outline.size(); ++i)
    lines.push_back({outline[i], outline[(i + 1) % outline.size()]});
  return lines;
}

}  // namespace pitchlight
