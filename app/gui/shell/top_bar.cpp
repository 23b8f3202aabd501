#include <algorithm>

#include "app/gui/shell/bars.hpp"
#include "app/gui/widgets/icons.hpp"
#include "app/gui/widgets/widgets.hpp"

namespace pitchlight::gui {
namespace {

struct ToolButton {
  const char* name;
  std::string_view action;
  Icon icon;
  std::string_view help;
  bool captioned = true;
  bool starts_group = false;
};

// clang-format off
constexpr std::array<ToolButton, 9> view_buttons{{
  {"Orbit", "Orbit", Icon::orbit, "Drag to turn the volume, and click it to probe a voxel."},
  {"Crop", "Crop", Icon::crop, "Drag the faces of the crop box."},
  {"Clip", "Clip", Icon::clip, "Slide and turn a plane that cuts the volume."},
  {"Scissors", "Scissors", Icon::scissors, "Draw a loop round what is to be removed."},
  {"Ruler", "Ruler", Icon::ruler, "Drag to measure a length, an angle or a region."},
  {"Slices", "Slices", Icon::slices, "Three slices through the crosshair.", true, true},
  {"Fit", "Fit", Icon::fit, "Fit the view to the volume.", false},
  {"Undo", "Undo", Icon::undo, "Undo.", false, true},
  {"Redo", "Redo", Icon::redo, "Redo.", false}}};
constexpr std::array<ToolButton, 2> end_buttons{{
  {"Export", "Export picture or film…", Icon::save, "Write a picture or a film."},
  {"Inspector", "Inspector", Icon::chip, "Every allocation and copy on the volume's way to the GPU."}}};
// clang-format on

void draw_recent(Session& session, std::function<void()>& chosen) {
  if (!ImGui::BeginMenu("Open recent", !session.recent().paths().empty())) return landmark("Open recent");
  ImGui::Dummy(px(380, 0));
  for (const std::filesystem::path& path : session.recent().paths()) {
    const std::string folder = shortened(path.parent_path().filename().string(), px(130), Font::small);
    if (list_item(path.filename().string(), false, folder))
      chosen = [&session, path] { session.open_recent(path); };
    tooltip(path.string());
  }
  ImGui::Separator();
  if (list_item("Clear the list", false)) chosen = [&session] { session.clear_recent(); };
  tooltip("Also forgets the view that each volume was left in.");
  ImGui::EndMenu();
}

void draw_menu(const char* menu, const Actions& actions, Session& session, std::function<void()>& chosen) {
  if (!ImGui::BeginMenu(menu)) return landmark(menu);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, px(16, 10));
  for (bool first = true; const Action& action : actions) {
    if (action.menu != menu) continue;
    if (action.starts_group && !first) ImGui::Separator();
    if (ImGui::MenuItem(action.label.c_str(), chord_text(action.chord).c_str(), action.checked,
                        action.run != nullptr))
      chosen = action.run;
    landmark(std::string(menu) + " " + action.label);
    if (action.label == "Open…") draw_recent(session, chosen);
    first = false;
  }
  if (escape_pressed()) ImGui::CloseCurrentPopup();
  ImGui::PopStyleVar();
  ImGui::EndMenu();
}

Caption caption_of(const ToolButton& button, bool roomy) {
  return roomy && button.captioned ? Caption::shown : Caption::hidden;
}

float width_of(std::span<const ToolButton> buttons, bool roomy) {
  float width = 0;
  for (const ToolButton& button : buttons)
    width += icon_button_width(button.name, caption_of(button, roomy)) + px(button.starts_group ? 19 : 2);
  return width;
}

void draw_buttons(std::span<const ToolButton> buttons, ImVec2 at, bool roomy, const Actions& actions,
                  std::function<void()>& chosen) {
  for (const ToolButton& button : buttons) {
    if (button.starts_group) {
      canvas().AddLine(at + px(7, 5), at + px(7, 23), colour::line);
      at.x += px(17);
    }
    const auto action = std::ranges::find(actions, button.action, &Action::label);
    const bool possible = action != actions.end() && action->run;
    ImGui::SetCursorScreenPos(at);
    ImGui::BeginDisabled(!possible);
    const std::string help =
        std::string(button.help) + (possible ? "  (" + chord_text(action->chord) + ")" : "");
    if (icon_button(button.name, button.icon, help, caption_of(button, roomy), possible && action->checked))
      chosen = action->run;
    ImGui::EndDisabled();
    at.x += icon_button_width(button.name, caption_of(button, roomy)) + px(2);
  }
}

}  // namespace

float top_bar(const Actions& actions, Session& session, float tools_x) {
  std::function<void()> chosen;
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, px(9, 12));
  const float height = ImGui::GetFrameHeight();
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
  const bool shown = ImGui::BeginMainMenuBar();
  ImGui::PopStyleVar(2);
  if (shown) {
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, px(10, 6));
    ImGui::SetCursorPosX(px(14));
    text("Pitchlight", colour::accent, Font::strong);
    ImGui::Dummy({});
    for (const char* menu : {"File", "Edit", "View", "Time", "Help"})
      draw_menu(menu, actions, session, chosen);
    ImGui::PopStyleVar();
    const float left = std::max(tools_x, ImGui::GetCursorPosX()) + px(6),
                right = ImGui::GetWindowWidth() - px(8);
    const bool roomy = width_of(view_buttons, true) + width_of(end_buttons, true) < right - left;
    ImGui::PushID("tools");
    draw_buttons(view_buttons, {left, px(6)}, roomy, actions, chosen);
    draw_buttons(end_buttons, {right - width_of(end_buttons, roomy), px(6)}, roomy, actions, chosen);
    ImGui::PopID();
    ImGui::EndMainMenuBar();
  }
  if (chosen) chosen();
  return height;
}

}  // namespace pitchlight::gui
