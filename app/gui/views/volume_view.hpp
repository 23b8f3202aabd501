#pragma once

#include "app/gui/display/display_pass.hpp"
#include "app/gui/display/presenter.hpp"
#include "app/gui/shell/ui_state.hpp"
#include "app/gui/views/cut_handles.hpp"
#include "app/gui/views/mark_tool.hpp"
#include "app/session/document.hpp"
#include "app/session/session.hpp"

namespace pitchlight::gui {

// The 3D picture, its overlays and handles, and the mouse on it.
class VolumeView {
 public:
  void draw(Side side, const ViewArea& area, Session& session, Presenter& presenter, UiState& ui);

 private:
  enum class Drag { none, orbit, pan, zoom, crop, clip, ruler, scissors, light };

  Drag begin_drag(const ViewArea& area, Document& document, const UiState& ui);
  void continue_drag(const ViewArea& area, Document& document, const UiState& ui);
  void end_drag(const ViewArea& area, Document& document, const UiState& ui);
  void follow_mouse(const ViewArea& area, Document& document, Renderer& renderer, UiState& ui);
  void follow_scissors(const ViewArea& area, Session& session, const UiState& ui);
  void explain_blank(const ViewArea& area, const Document& document, const Presenter& presenter,
                     const UiState& ui);

  Scene seen(const Document& document) const { return seen_on(side_, document.shown()); }

  Side side_ = Side::both;
  Drag drag_ = Drag::none;
  bool dragged_far_ = false;
  CropHandles crop_;
  ClipHandles clip_;
  MarkTool marks_;
  std::vector<glm::dvec2> loop_;  // Of the scissors, in the picture.
  DisplayPass display_;
  DrawingPainter painter_;
  std::optional<Film> picked_;
  std::uint64_t explained_frame_ = 0;
  std::string why_blank_;
};

}  // namespace pitchlight::gui
