#include "app/gui/shell/bars.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "app/version.hpp"

namespace pitchlight::gui {
namespace {

void entry(std::string_view gesture, std::string_view effect, float gesture_width) {
  text(gesture, colour::accent);
  ImGui::SameLine(0, px(gesture_width) - ImGui::GetItemRectSize().x);
  text(effect);
}

void gestures(std::string_view title, std::initializer_list<std::array<std::string_view, 2>> rows) {
  heading(title);
  for (const auto& [gesture, effect] : rows) entry(gesture, effect, 150);
}

void draw_mouse() {
  gestures("3D view", {{"Drag", "Turn, or move a handle"},
                       {"Shift or middle drag", "Pan"},
                       {"Wheel, right drag", "Zoom"},
                       {"Ctrl+drag", "Move the key light"},
                       {"Click", "Probe a voxel, select its label"},
                       {"Drop a file", "Volume, scene, preset, label table"}});
  gestures("Slices", {{"Drag", "Move the crosshair, or measure"},
                      {"Drag a dot", "Turn the other two slices"},
                      {"Wheel", "Step through the slices"},
                      {"Ctrl+wheel", "Zoom"},
                      {"Shift or middle drag", "Pan"},
                      {"Right drag", "Window and level"}});
  gestures("Transfer function", {{"Drag, Shift+drag", "Move a point; with Shift, slowly"},
                                 {"Click", "Add a point"},
                                 {"Right click, Delete", "Remove a point"},
                                 {"Double click", "Change a colour"},
                                 {"Ctrl+wheel", "Zoom the values"}});
  gestures("Channels and labels", {{"Right click an eye", "Show that one alone"}});
}

void draw_keys(const Actions& actions, std::initializer_list<std::string_view> menus, float key_width) {
  for (const std::string_view menu : menus) {
    heading(menu);
    for (const Action& action : actions) {
      if (action.menu == menu && action.chord.key != 0)
        entry(chord_text(action.chord), action.label, key_width);
    }
  }
}

}  // namespace

bool help_sheet(const Actions& actions) {
  if (!begin_dialog("Mouse and keys", 900)) return true;
  const auto column = [](float x, const auto& fill) {
    if (x > 0) ImGui::SameLine(px(x));
    ImGui::BeginGroup();
    fill();
    ImGui::EndGroup();
  };
  column(0, draw_mouse);
  column(420, [&] { draw_keys(actions, {"File", "Edit", "Time"}, 96); });
  column(715, [&] { draw_keys(actions, {"View"}, 30); });
  gap();
  ImGui::AlignTextToFramePadding();
  text("Pitchlight " + std::string(version()), colour::faint);
  ImGui::SameLine(ImGui::GetWindowWidth() - px(120));
  const bool closed = primary_button("Close", {}, px(100)) || escape_pressed();
  end_dialog(closed);
  return !closed;
}

}  // namespace pitchlight::gui
