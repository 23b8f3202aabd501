#pragma once

#include "app/engine/measure/marks.hpp"
#include "app/gui/views/view_area.hpp"

namespace pitchlight::gui {

// Draws a new ruler, angle, sphere or box, or moves a point of an old one, in the 3D view or on a slice.
class MarkTool {
 public:
  struct View {
    const Camera& camera;
    const ViewArea& area;
    const Sheet* sheet = nullptr;  // Of a slice.
  };

  // `pointed` is what lies under the mouse. False where there is neither that nor a point to take hold of.
  bool press(std::vector<Mark>& marks, MarkKind kind, std::optional<glm::dvec3> pointed, const View& view);
  void drag(std::vector<Mark>& marks, std::optional<glm::dvec3> pointed, const View& view) const;
  void release(std::vector<Mark>& marks);

  static void draw_handles(const std::vector<Mark>& marks, const View& view);

 private:
  std::optional<std::size_t> held_;
  glm::dvec3 Mark::* point_ = &Mark::to;
  std::optional<glm::dvec3> start_;  // Of a new mark.
};

}  // namespace pitchlight::gui
