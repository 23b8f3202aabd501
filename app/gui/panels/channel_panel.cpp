#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "app/engine/measure/readouts.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/icons.hpp"
#include "app/gui/widgets/layer_row.hpp"
#include "app/gui/widgets/number_fields.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "app/session/looks.hpp"
#include "render/scene/layer_edits.hpp"

namespace pitchlight::gui {
namespace {

void show_alone(Scene& scene, const Layer& one) {
  const bool alone = std::ranges::all_of(
      scan_layers(scene), [&](const Layer& other) { return other.visible == (&other == &one); });
  for (Layer& other : scan_layers(scene)) other.visible = alone || &other == &one;
}

void draw_rows(Document& document) {
  Scene& scene = document.scene;
  for (Layer& layer : scan_layers(scene)) {
    const bool edited = &layer == &document.edited();
    LayerRow row{fmt::format("channel {}", layer.channel),
                 channel_title(layer.channel, document.info()),
                 edited ? "in the editor" : "",
                 tint_of(layer.transfer),
                 layer.visible,
                 edited};
    const RowEvent event = layer_row(row, ImGui::GetContentRegionAvail().x - px(32));
    if (event == RowEvent::toggled) layer.visible = !layer.visible;
    if (event == RowEvent::alone) show_alone(scene, layer);
    if (event == RowEvent::recoloured) layer.transfer = tinted(layer.transfer, row.colour);
    if (event == RowEvent::clicked) document.edited_channel = layer.channel;
    ImGui::SameLine(0, px(2));
    if (icon_button((row.id + " remove").c_str(), Icon::close,
                    "Takes the channel off the list, and frees its memory."))
      return remove_channel(scene, layer.channel);
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y + px(1));
  }
  gap(0);
}

// With its number, since names can repeat.
std::string listed_channel(std::uint64_t channel, const VolumeInfo& volume) {
  const std::string name = channel_name(channel, volume);
  return name.empty() ? channel_title(channel, volume) : fmt::format("{}: {}", channel, name);
}

void draw_adder(Document& document, float width) {
  std::set<std::uint64_t> shown;
  for (const Layer& layer : scan_layers(document.scene)) shown.insert(layer.channel);
  if (button("Add channel…", "Up to four are drawn together, each with its own colour and transfer function.",
             width))
    ImGui::OpenPopup("channels");
  ImGui::SetNextWindowSizeConstraints(px(180, 0), px(180, 320));
  if (!ImGui::BeginPopup("channels")) return;
  const std::uint64_t offered = std::min<std::uint64_t>(document.info().channels, 1 << 16) - shown.size();
  rows_in_sight(offered, [&](std::uint64_t index) {
    for (const std::uint64_t channel : shown) index += channel <= index ? 1 : 0;
    if (list_item(listed_channel(index, document.info()), false)) add_channel(document, index);
  });
  ImGui::EndPopup();
}

void draw_stepper(Document& document, float width) {
  const auto last = static_cast<double>(document.info().channels - 1);
  const std::string format = fmt::format("Channel %.0f (0 to {})", last);
  ImGui::SetNextItemWidth(width);
  if (auto value = static_cast<double>(document.edited().channel);
      slider("Channel", value, {0, last}, format.c_str()))
    document.edited().channel = std::lround(value);
}

}  // namespace

void channel_panel(Document& document) {
  Scene& scene = document.scene;
  Layer& first = scene.layers.front();
  const std::size_t count = scan_layers(scene).size();
  if (!first.visible && count == 1) toggle("Show the volume", first.visible);
  if (document.info().channels < 2 || first.look == Look::rgb) return;
  if (const std::string name = channel_name(first.channel, document.info()); count == 1 && !name.empty())
    text(shortened(name, ImGui::GetContentRegionAvail().x, Font::small), colour::muted, Font::small);
  if (first.look == Look::labels) return draw_stepper(document, share_of_line(1));
  if (count == 1) {
    const float half = share_of_line(2);
    draw_stepper(document, half);
    ImGui::SameLine();
    return draw_adder(document, half);
  }
  draw_rows(document);
  if (count < std::min<std::uint64_t>(most_channels, document.info().channels))
    draw_adder(document, share_of_line(1));
}

}  // namespace pitchlight::gui
