#pragma once

#include "app/engine/measure/slices.hpp"
#include "app/gui/dialogs/background.hpp"
#include "app/gui/shell/ui_state.hpp"
#include "app/gui/views/mark_tool.hpp"
#include "app/session/document.hpp"
#include "render/base/stopwatch.hpp"
#include "render/frame/renderer.hpp"

namespace pitchlight::gui {

// One of the three slices through the crosshair.
class SliceView {
 public:
  void draw(Pane pane, Side side, const ViewArea& area, Document& document, Renderer& renderer, UiState& ui);

 private:
  // All that the picture depends on.
  struct Subject {
    std::vector<std::uint64_t> revision;
    SliceShot shot;
    Scene scene;  // Without what the shot stands for, and what is only drawn over it.

    bool operator==(const Subject&) const = default;
  };

  void follow_drag(const SliceShot& shot, const ViewArea& area, Document& document, const UiState& ui);
  void follow_wheel(const SliceShot& shot, glm::dvec3 pointed, Document& document);
  void follow_mouse(const SliceShot& shot, const ViewArea& area, Document& document, UiState& ui);
  void update_picture(const SliceShot& shot, Side side, const Document& document, Renderer& renderer);

  double wheel_remainder_ = 0;
  bool turns_ = false;  // The drag has hold of a line of the crosshair.
  MarkTool marks_;
  std::optional<Subject> subject_;
  Texture picture_{Texture::Kind::blocky};
  Background<Image> reading_;  // The picture of a streamed volume.
  Stopwatch reading_for_;
  bool shows_stand_in_ = false;
  DrawingPainter painter_;
};

}  // namespace pitchlight::gui
