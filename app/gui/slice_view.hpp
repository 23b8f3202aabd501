#pragma once

#include "app/gui/ruler_tool.hpp"
#include "app/gui/ui_state.hpp"
#include "app/workbench/document.hpp"
#include "app/workbench/slices.hpp"

namespace pitchlight::gui {

// One of the three slices through the crosshair.
class SliceView {
 public:
  void draw(int which, const ViewArea& area, Document& document, UiState& ui);

 private:
  // All that the picture depends on.
  struct Subject {
    std::uint64_t volume = 0, landed_slices = 0;
    bool complete = false;
    ImageSize image;
    Scene scene;  // With the slice's camera.

    bool operator==(const Subject&) const = default;
  };

  void follow_mouse(const SliceFrame& frame, const Camera& camera, const ViewArea& area, Document& document,
                    UiState& ui);
  void update_picture(const Camera& camera, const ViewArea& area, const Document& document);

  SliceZoom zoom_;
  glm::dmat4 zoomed_grid_{0.0};  // The zoom lapses with the volume that it was made for.
  double wheel_remainder_ = 0;
  RulerTool ruler_;
  Subject subject_;
  Texture picture_{Texture::Filter::nearest};
  DrawingPainter painter_;
};

}  // namespace pitchlight::gui
