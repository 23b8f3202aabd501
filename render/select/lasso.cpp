#include "render/select/lasso.hpp"

#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>

#include <algorithm>
#include <cmath>

namespace pitchlight {

PlacedLasso::PlacedLasso(const Lasso& lasso, const VolumeInfo& volume) : outline_(lasso.outline) {
  const Camera& camera = lasso.camera;
  const CameraAxes axes = axes_of(camera);
  const double height = view_height(camera), distance = glm::distance(camera.eye, camera.target);
  for (int column = 0; column < 4; ++column) {
    const glm::dvec3 world = glm::dvec3(lasso.scan_matrix.value_or(volume.index_to_world)[column]) -
                             (column == 3 ? camera.eye : glm::dvec3(0.0));
    const double flat = column == 3 ? 1 : 0;
    to_picture_[column] = {glm::dot(world, axes.right) / height, glm::dot(world, axes.up) / height,
                           camera.orthographic ? flat : glm::dot(world, axes.forward) / distance};
  }
}

bool PlacedLasso::holds(glm::dvec3 seen) const {
  if (!(seen.z > 0)) return false;
  const glm::dvec2 point = glm::dvec2(seen) / seen.z;
  // By the winding number, so that a lasso that overlaps itself leaves no hole.
  int winding = 0;
  for (glm::dvec2 from = outline_.back(); const glm::dvec2 to : outline_) {
    if ((from.y > point.y) != (to.y > point.y) &&
        point.x < from.x + (point.y - from.y) / (to.y - from.y) * (to.x - from.x))
      winding += to.y > from.y ? 1 : -1;
    from = to;
  }
  return winding != 0;
}

void PlacedLasso::each_stretch(glm::dvec3 first, glm::dvec3 step, std::size_t count,
                               const std::function<void(std::size_t, std::size_t)>& visit) const {
  // The points lie on a line in the picture, so only where it crosses the outline can anything change.
  const glm::dvec3 start = to_picture_ * glm::dvec4(first, 1), pace = to_picture_ * glm::dvec4(step, 0);
  const glm::dvec3 line = glm::cross(start, pace);
  std::vector<std::size_t> cuts{0, count};
  const auto cut_at = [&](double place) {
    if (!(place > -1 && place < static_cast<double>(count))) return;
    // The nearest point is judged by itself, as it may lie on the outline.
    const auto nearest = static_cast<std::size_t>(std::lround(std::max(place, 0.0)));
    cuts.insert(cuts.end(), {nearest, std::min(nearest + 1, count)});
  };
  cut_at(-start.z / pace.z);
  for (glm::dvec3 from(outline_.back(), 1); const glm::dvec2 corner : outline_) {
    const glm::dvec3 to(corner, 1);
    if (glm::dot(line, from) * glm::dot(line, to) <= 0) {
      const glm::dvec3 edge = glm::cross(from, to);
      cut_at(-glm::dot(edge, start) / glm::dot(edge, pace));
    }
    from = to;
  }
  std::ranges::sort(cuts);
  for (std::size_t i = 1; i < cuts.size(); ++i) {
    if (cuts[i - 1] < cuts[i] && holds(start + pace * (static_cast<double>(cuts[i - 1] + cuts[i] - 1) / 2)))
      visit(cuts[i - 1], cuts[i]);
  }
}

bool PlacedLasso::may_meet(const Box& box) const {
  glm::dvec2 low(HUGE_VAL), high(-HUGE_VAL), own_low = low, own_high = high;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec3 index = glm::mix(box.low, box.high, glm::dvec3(corner % 2, corner / 2 % 2, corner >= 4));
    const glm::dvec3 seen = to_picture_ * glm::dvec4(index, 1);
    if (seen.z <= 0) return true;
    low = glm::min(low, glm::dvec2(seen) / seen.z);
    high = glm::max(high, glm::dvec2(seen) / seen.z);
  }
  for (const glm::dvec2 corner : outline_) {
    own_low = glm::min(own_low, corner);
    own_high = glm::max(own_high, corner);
  }
  return glm::all(glm::lessThan(glm::max(low, own_low), glm::min(high, own_high)));
}

}  // namespace pitchlight
