#pragma once

#include "app/engine/measure/slices.hpp"
#include "app/gui/dialogs/background.hpp"
#include "app/gui/shell/ui_state.hpp"
#include "app/gui/views/ruler_tool.hpp"
#include "app/session/document.hpp"
#include "render/base/stopwatch.hpp"
#include "render/frame/renderer.hpp"

namespace pitchlight::gui {

// One of the three slices through the crosshair.
class SliceView {
 public:
  void draw(int which, const ViewArea& area, Document& document, Renderer& renderer, UiState& ui);

 private:
  // All that the picture depends on.
  struct Subject {
    std::vector<std::uint64_t> revision;
    ImageSize image;
    Scene scene;  // With the slice's camera.

    bool operator==(const Subject&) const = default;
  };

  void follow_mouse(const SliceFrame& frame, const Camera& camera, const ViewArea& area, Document& document,
                    UiState& ui);
  void update_picture(const Camera& camera, const ViewArea& area, const Document& document,
                      Renderer& renderer);

  SliceZoom zoom_;
  glm::dmat4 zoomed_grid_{0.0};  // The zoom lapses with the volume that it was made for.
  double wheel_remainder_ = 0;
  RulerTool ruler_;
  Subject subject_;
  Texture picture_{Texture::Kind::blocky};
  Background<Image> reading_;  // The picture of a streamed volume.
  Stopwatch reading_for_;
  bool shows_stand_in_ = false;
  DrawingPainter painter_;
};

}  // namespace pitchlight::gui
