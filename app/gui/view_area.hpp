#pragma once

#include <map>
#include <string>

#include "app/gui/landmarks.hpp"
#include "app/gui/texture.hpp"
#include "io/view/drawing.hpp"

namespace pitchlight::gui {

// A rectangle of the window that shows a picture pixel for pixel.
struct ViewArea {
  explicit ViewArea(Rect where);

  glm::dvec2 to_picture(ImVec2 screen) const;
  ImVec2 to_screen(glm::dvec2 picture) const;
  glm::dvec2 mouse() const { return to_picture(ImGui::GetMousePos()); }
  glm::dvec2 mouse_delta() const;
  bool near_mouse(glm::dvec2 picture, float design_pixels) const;

  Rect rect;
  float density;  // Picture pixels per window unit.
  ImageSize image;
};

// Puts a Drawing on the screen. Its labels are typeset as in an exported picture, and kept while in use.
class DrawingPainter {
 public:
  void paint(const Drawing& drawing, const ViewArea& area);  // Once a frame.

 private:
  std::map<std::string, Texture> labels_;
};

// A round handle, which is also a landmark.
void draw_handle(std::string_view name, ImVec2 centre, ImU32 ink, bool hot);

// Text on a dark plate, centred on `top_centre`'s x.
void draw_banner(ImVec2 top_centre, float most_width, std::string_view words, ImU32 ink);

}  // namespace pitchlight::gui
