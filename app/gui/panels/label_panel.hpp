#pragma once

#include "app/gui/shell/ui_state.hpp"
#include "app/session/session.hpp"

namespace pitchlight::gui {

// The Labels tab: the segmentation's file, and the list of its labels.
class LabelPanel {
 public:
  void draw(Session& session, UiState& ui);  // Needs a document.

 private:
  // All that the matches depend on.
  struct Search {
    std::string words;
    std::shared_ptr<const std::vector<LabelId>> ids;
    LabelTable listed;
  };

  void find_matches(const Lease& lease, const LabelLook& look);
  void follow_probe(const Document& document);
  void draw_search(LabelLook& look);
  void draw_list(LabelLook& look, float height);
  void draw_selected(LabelLook& look);
  void show_alone(LabelLook& look, LabelId id) const;

  std::string words_;
  Search searched_;
  std::vector<LabelId> matches_;
  std::optional<LabelId> selected_;
  std::optional<glm::dvec3> probed_;
  bool scroll_to_selected_ = false, focus_name_ = false;
};

}  // namespace pitchlight::gui
