#include "app/gui/views/mark_tool.hpp"

#include "app/gui/widgets/widgets.hpp"

namespace pitchlight::gui {
namespace {

struct Handle {
  std::size_t mark;
  glm::dvec3 Mark::* point;
  glm::dvec2 seen;
};

std::vector<Handle> handles_of(const std::vector<Mark>& marks, const MarkTool::View& view) {
  std::vector<Handle> handles;
  for (std::size_t i = 0; i < marks.size(); ++i) {
    if (view.sheet != nullptr && lines_on(marks[i], *view.sheet).empty()) continue;
    for (const auto point : {&Mark::from, &Mark::to, &Mark::corner}) {
      if (point == &Mark::corner && marks[i].kind != MarkKind::angle) continue;
      if (const auto seen = project(view.camera, view.area.image, marks[i].*point))
        handles.push_back({i, point, *seen});
    }
  }
  return handles;
}

// One drag makes all of it, and its points can be moved afterwards.
void shape_new_mark(Mark& mark, glm::dvec3 start, glm::dvec3 end, const CameraAxes& view) {
  mark.to = end;
  if (mark.kind == MarkKind::angle) {
    mark.corner = start;
    mark.from = start + 0.5 * (end - start) + 0.75 * glm::cross(end - start, view.forward);
  } else if (mark.kind == MarkKind::box) {
    // Along the view it is as deep as it is wide.
    const glm::dvec3 depth = glm::abs(view.forward), sides = glm::abs(end - start);
    const int axis = depth.x > std::max(depth.y, depth.z) ? 0 : depth.y > depth.z ? 1 : 2;
    const double half = std::max(sides[axis], (sides.x + sides.y + sides.z - sides[axis]) / 2) / 2;
    mark.from = start;
    mark.from[axis] = (start[axis] + end[axis]) / 2 - half;
    mark.to[axis] = mark.from[axis] + 2 * half;
  }
}

}  // namespace

bool MarkTool::press(std::vector<Mark>& marks, MarkKind kind, std::optional<glm::dvec3> pointed,
                     const View& view) {
  start_.reset();
  for (const Handle& handle : handles_of(marks, view)) {
    if (!view.area.near_mouse(handle.seen, 8)) continue;
    held_ = handle.mark;
    point_ = handle.point;
    return true;
  }
  if (!pointed) return false;
  held_ = marks.size();
  point_ = &Mark::to;
  start_ = pointed;
  marks.push_back({*pointed, *pointed, kind, kind == MarkKind::angle ? *pointed : glm::dvec3(0.0)});
  return true;
}

void MarkTool::drag(std::vector<Mark>& marks, std::optional<glm::dvec3> pointed, const View& view) const {
  if (!held_ || *held_ >= marks.size() || !ImGui::IsMouseDragging(ImGuiMouseButton_Left, 2)) return;
  Mark& mark = marks[*held_];
  // A point keeps its depth over the background, and so does one that sets a region's size.
  const WorldRay ray = ray_through(view.camera, view.area.image, view.area.mouse());
  const CameraAxes axes = axes_of(view.camera);
  const bool moves_sphere = mark.kind == MarkKind::sphere && point_ == &Mark::from;
  if (mark.is_region() && (!moves_sphere || view.sheet != nullptr)) pointed.reset();
  const glm::dvec3 level = start_ && mark.is_region() ? *start_ : mark.*point_;
  const glm::dvec3 place =
      pointed.value_or(ray.origin + ray.direction * (glm::dot(level - ray.origin, axes.forward) /
                                                     glm::dot(ray.direction, axes.forward)));
  if (start_) return shape_new_mark(mark, *start_, place, axes);
  if (moves_sphere) mark.to += place - mark.from;
  mark.*point_ = place;
}

void MarkTool::release(std::vector<Mark>& marks) {
  if (held_ && *held_ < marks.size() && marks[*held_].from == marks[*held_].to)
    marks.erase(marks.begin() + static_cast<std::ptrdiff_t>(*held_));
  held_.reset();
}

void MarkTool::draw_handles(const std::vector<Mark>& marks, const View& view) {
  for (const Handle& handle : handles_of(marks, view)) {
    if (marks[handle.mark].kind == MarkKind::ruler) continue;  // Its ends show already.
    canvas().AddCircleFilled(view.area.to_screen(handle.seen), px(4.5F), colour::well);
    canvas().AddCircleFilled(view.area.to_screen(handle.seen), px(3), colour::teal);
  }
}

}  // namespace pitchlight::gui
