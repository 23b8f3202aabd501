#pragma once

#include "app/gui/ui_state.hpp"
#include "app/workbench/session.hpp"

namespace pitchlight::gui {

// The Labels tab: the segmentation's file, and the list of its labels.
class LabelPanel {
 public:
  void draw(Session& session, UiState& ui);  // Needs a document.

 private:
  // All that the matches depend on.
  struct Search {
    std::string words;
    std::vector<std::int32_t> ids;
    std::vector<Label> listed;
  };

  void find_matches(const Document& document);
  void follow_probe(const Document& document);
  void draw_search(LabelLook& look);
  void draw_list(LabelLook& look, float height);
  void draw_selected(LabelLook& look);
  void show_alone(LabelLook& look, std::int32_t id) const;

  std::string words_;
  Search searched_;
  std::vector<std::int32_t> matches_;
  std::optional<std::int32_t> selected_;
  std::optional<glm::dvec3> probed_;
  bool scroll_to_selected_ = false, focus_name_ = false;
};

}  // namespace pitchlight::gui
