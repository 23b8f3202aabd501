#pragma once

#include "app/gui/shell/ui_state.hpp"
#include "app/session/document.hpp"

namespace pitchlight::gui {

// The keyframes of a film along its time, with the preview. It fills the current window.
class TimelineBar {
 public:
  void draw(Document& document, UiState& ui);

 private:
  void follow_mouse(Document& document, UiState& ui, ValueRange track);

  std::optional<std::size_t> held_;  // The keyframe that is being dragged.
  double span_ = 1;                  // The seconds that the track shows. They hold during a drag.
  double started_at_ = 0;            // When the preview was at time 0, on ImGui's clock.
};

// Keeps the keyframe between its neighbours.
void move_keyframe(Timeline& timeline, std::size_t index, double seconds);

}  // namespace pitchlight::gui
