#include "app/gui/widgets/widgets.hpp"

namespace pitchlight::gui {

bool key_pressed(ImGuiKey key) {
#if IMGUI_VERSION_NUM < 18700
  return ImGui::IsKeyPressed(ImGui::GetKeyIndex(key), false);
#else
  return ImGui::IsKeyPressed(key, false);
#endif
}

bool begin_dialog(const char* title, float width, float height) {
  const ImVec2 room = ImGui::GetIO().DisplaySize - px(32, 32);
  if (!ImGui::IsPopupOpen(title)) ImGui::OpenPopup(title);
  ImGui::SetNextWindowPos(ImGui::GetIO().DisplaySize * 0.5F, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSizeConstraints({0, 0}, room);
  ImGui::SetNextWindowSize(px(width, height));
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(20, 18));
  ImGui::PushStyleColor(ImGuiCol_PopupBg, colour::panel);
  const bool shown = ImGui::BeginPopupModal(
      title, nullptr, ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
  ImGui::PopStyleColor();
  ImGui::PopStyleVar();
  if (!shown) return false;
  text(title, colour::text, Font::title);
  landmark(title);
  gap(2);
  return true;
}

void end_dialog(bool closes) {
  if (closes) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

bool escape_pressed() {
  return key_pressed(ImGuiKey_Escape);
}

Answer closing_buttons(const char* verb, bool possible, Keys keys, float width) {
  Answer answer = Answer::none_yet;
  ImGui::SetCursorPosX(ImGui::GetWindowWidth() - px(20 + 100 + 8 + width));
  if (button("Cancel", {}, px(100)) || (keys != Keys::none && escape_pressed())) answer = Answer::cancelled;
  ImGui::SameLine(0, px(8));
  ImGui::BeginDisabled(!possible);
  const bool entered = possible && keys == Keys::escape_and_enter && key_pressed(ImGuiKey_Enter);
  if (primary_button(verb, {}, px(width)) || entered) answer = Answer::accepted;
  ImGui::EndDisabled();
  return answer;
}

}  // namespace pitchlight::gui
