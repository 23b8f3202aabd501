#pragma once

#include <imgui.h>
#include <glm/vec3.hpp>

#include <optional>
#include "render/base/image.hpp"
#include "render/scene/annotations.hpp"

namespace pitchlight::gui {

enum class Tool { orbit, ruler, crop, clip, scissors };
enum class Tab { look, light, labels, cut, measure, figure };
enum class Dialog {
  none,
  open,
  save_scene,
  import_transfer,
  export_transfer,
  export_picture,
  open_labels,
  add_volume,
  import_label_table,
  export_mesh,
  save_mask,
  save_labels,
  measure_whole,
  measure_labels,
  measure_regions,
  line_profile,
  axes,
  notes,
  help
};

// What the panels share that is no part of the scene.
struct UiState {
  Tool tool = Tool::orbit;
  Tab tab = Tab::look;
  Dialog wanted = Dialog::none;          // Opens in the next frame.
  MarkKind mark_kind = MarkKind::ruler;  // What the Ruler tool draws.
  std::size_t profiled_mark = 0;
  bool scissors_keep = false;  // What lies in the loop.
  double film_seconds = 0;
  bool previews_film = false;
  // As the stage was last drawn.
  ImageSize all_panes, first_pane;
  bool shows_volume = true;
  bool sidebar_open = true;
  std::optional<bool> inspector_open;  // Until the user says, it is open where there is room.
  std::optional<glm::dvec3> pointed;   // The world position under the mouse.
  bool awaits_pane = false;            // A slice or the second 3D view is unfinished.
  double wheel_rests_at = 0;           // On ImGui's clock.

  // Turns of the wheel in quick succession are one gesture, as a drag is.
  void note_wheel() { wheel_rests_at = ImGui::GetTime() + 0.25; }
  bool wheeling() const { return ImGui::GetTime() < wheel_rests_at; }
  bool interacting() const { return wheeling() || previews_film || ImGui::IsAnyMouseDown(); }
};

}  // namespace pitchlight::gui
