#pragma once

#include <imgui.h>
#include <glm/vec3.hpp>

#include <optional>

namespace pitchlight::gui {

enum class Tool { orbit, ruler, crop, clip };
enum class Tab { look, light, labels, cut, measure, figure };
enum class Dialog {
  none,
  open,
  save_scene,
  import_transfer,
  export_transfer,
  export_picture,
  open_labels,
  import_label_table,
  axes,
  notes,
  help
};

// What the panels share that is no part of the scene.
struct UiState {
  Tool tool = Tool::orbit;
  Tab tab = Tab::look;
  Dialog wanted = Dialog::none;  // Opens in the next frame.
  std::optional<int> enlarged_slice;
  bool sidebar_open = true;
  std::optional<bool> inspector_open;  // Until the user says, it is open where there is room.
  std::optional<glm::dvec3> pointed;   // The world position under the mouse.
  bool awaits_slice = false;           // One is being read in the background.
  double wheel_rests_at = 0;           // On ImGui's clock.

  // Turns of the wheel in quick succession are one gesture, as a drag is.
  void note_wheel() { wheel_rests_at = ImGui::GetTime() + 0.25; }
  bool wheeling() const { return ImGui::GetTime() < wheel_rests_at; }
  bool interacting() const { return wheeling() || ImGui::IsAnyMouseDown(); }
};

}  // namespace pitchlight::gui
