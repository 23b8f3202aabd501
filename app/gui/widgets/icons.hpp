#pragma once

#include <imgui.h>

#include <string_view>

namespace pitchlight::gui {

enum class Icon {
  orbit,
  ruler,
  crop,
  clip,
  slices,
  fit,
  cube,
  undo,
  redo,
  chip,
  save,
  enlarge,
  close,
  up,
  folder,
  file,
  eye,
  closed_eye,
  scissors,
  chart
};

void draw_icon(Icon icon, ImVec2 centre, ImU32 ink);

enum class Caption { hidden, shown };

// A flat button, lit while `on`. Its name is its caption and its landmark.
bool icon_button(const char* name, Icon icon, std::string_view help, Caption caption = Caption::hidden,
                 bool on = false);
float icon_button_width(const char* name, Caption caption);

}  // namespace pitchlight::gui
