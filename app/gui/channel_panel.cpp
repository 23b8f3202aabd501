#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/gui/icons.hpp"
#include "app/gui/layer_row.hpp"
#include "app/gui/number_fields.hpp"
#include "app/gui/panels.hpp"
#include "app/gui/widgets.hpp"
#include "app/workbench/looks.hpp"
#include "render/layer_edits.hpp"

namespace pitchlight::gui {
namespace {

void show_alone(Scene& scene, std::uint64_t index) {
  const std::vector<Channel> channels = channels_of(scene);
  const bool alone = std::ranges::all_of(
      channels, [index](const Channel& other) { return other.visible == (other.index == index); });
  for (const Channel& other : channels) visibility_of(scene, other.index) = alone || other.index == index;
}

void draw_rows(Scene& scene) {
  for (const Channel& channel : channels_of(scene)) {
    const bool selected = channel.index == scene.selection.channel;
    LayerRow row{fmt::format("channel {}", channel.index),
                 fmt::format("Channel {}", channel.index),
                 selected ? "in the editor" : "",
                 tint_of(channel.transfer),
                 channel.visible,
                 selected};
    const RowEvent event = layer_row(row, ImGui::GetContentRegionAvail().x - px(32));
    if (event == RowEvent::toggled) visibility_of(scene, channel.index) = !channel.visible;
    if (event == RowEvent::alone) show_alone(scene, channel.index);
    if (event == RowEvent::recoloured)
      transfer_of(scene, channel.index) = tinted(channel.transfer, row.colour);
    if (event == RowEvent::clicked) select_channel(scene, channel.index);
    ImGui::SameLine(0, px(2));
    if (icon_button((row.id + " remove").c_str(), Icon::close,
                    "Takes the channel off the list, and frees its memory."))
      return remove_channel(scene, channel.index);
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y + px(1));
  }
  gap(0);
}

void draw_adder(Document& document, float width) {
  const std::vector<Channel> shown = channels_of(document.scene);
  if (button("Add channel…", "Up to four are drawn together, each with its own colour and transfer function.",
             width))
    ImGui::OpenPopup("channels");
  ImGui::SetNextWindowSizeConstraints(px(180, 0), px(180, 320));
  if (!ImGui::BeginPopup("channels")) return;
  ImGuiListClipper clipper;
  clipper.Begin(static_cast<int>(std::min<std::uint64_t>(document.info().channels, 1 << 16) - shown.size()));
  while (clipper.Step()) {
    for (int line = clipper.DisplayStart; line < clipper.DisplayEnd; ++line) {
      std::uint64_t index = line;
      for (const Channel& channel : shown) index += channel.index <= index ? 1 : 0;
      if (list_item(fmt::format("Channel {}", index), false)) add_channel(document, index);
    }
  }
  ImGui::EndPopup();
}

void draw_stepper(Document& document, float width) {
  const auto last = static_cast<double>(document.info().channels - 1);
  const std::string format = fmt::format("Channel %.0f of 0–{}", last);
  ImGui::SetNextItemWidth(width);
  if (auto value = static_cast<double>(document.scene.selection.channel);
      slider("Channel", value, {0, last}, format.c_str()))
    select_channel(document.scene, std::lround(value));
}

}  // namespace

void channel_panel(Document& document) {
  Scene& scene = document.scene;
  if (!scene.visible && scene.other_channels.empty()) toggle("Show the volume", scene.visible);
  if (document.info().channels < 2 || scene.colouring == Colouring::rgb) return;
  if (scene.colouring == Colouring::labels) return draw_stepper(document, share_of_line(1));
  if (scene.other_channels.empty()) {
    const float half = share_of_line(2);
    draw_stepper(document, half);
    ImGui::SameLine();
    return draw_adder(document, half);
  }
  draw_rows(scene);
  if (scene.other_channels.size() + 1 < std::min<std::uint64_t>(most_channels, document.info().channels))
    draw_adder(document, share_of_line(1));
}

}  // namespace pitchlight::gui
