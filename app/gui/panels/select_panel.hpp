#pragma once

#include "app/gui/shell/ui_state.hpp"
#include "app/session/session.hpp"

namespace pitchlight::gui {

// Scissors, thresholds, and the steps of the mask that they have made.
class SelectPanel {
 public:
  void draw(Session& session, UiState& ui);

 private:
  void draw_parts(Session& session);

  std::pair<const VolumeSource*, std::uint64_t> channel_;  // That the range was chosen for. Only compared.
  ValueRange range_;
  // An end that the user has not set stands for all beyond it, since the data's range may be only a sample's.
  bool open_below_ = false, open_above_ = false;
  double least_voxels_ = 1;
  bool only_largest_ = false, enclosed_ = false;
};

}  // namespace pitchlight::gui
