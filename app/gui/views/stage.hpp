#pragma once

#include "app/gui/shell/timeline_bar.hpp"
#include "app/gui/views/slice_view.hpp"
#include "app/gui/views/volume_view.hpp"
#include "app/session/session.hpp"

namespace pitchlight::gui {

// The middle of the window: the 3D view and the slices, a time series' controls, and load progress and
// notices.
class Stage {
 public:
  void draw(Rect rect, Session& session, Presenter& presenter, UiState& ui);

  // The time until a notice is to go or a time step is due, if either is waiting.
  std::optional<double> seconds_to_wake() const;

 private:
  // The camera as it was chosen for a view of some shape, and as it was last given to one of another.
  struct Fit {
    const VolumeSource* scan;  // Only compared.
    glm::vec2 window;
    Camera chosen;
    double aspect;
    Camera given;
    double last_aspect;
  };

  void keep_in_view(Document& document, double aspect);
  void draw_views(Rect rect, Session& session, Presenter& presenter, UiState& ui);
  Presenter& presenter_for(Side side, Presenter& first);
  void draw_notice(Rect rect, Session& session);

  // The second are for the right side of two.
  std::array<VolumeView, 2> volumes_;
  std::array<std::array<SliceView, 3>, 2> slices_;
  std::optional<Presenter> second_presenter_;
  TimelineBar timeline_;
  std::optional<Fit> fit_;
  std::string timed_notice_;
  double notice_goes_at_ = 0;
  std::optional<double> seconds_to_step_;
};

// Begins an undecorated window that fills `rect`. Always call ImGui::End().
void begin_region(const char* id, Rect rect, ImU32 fill, ImVec2 padding = {});

// A small window over the views, whose `anchor` lies at `position`. Close it with ImGui::End().
void begin_card(const char* id, ImVec2 position, ImVec2 anchor, float width, ImU32 edge);

}  // namespace pitchlight::gui
