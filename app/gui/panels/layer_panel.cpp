#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "app/engine/measure/readouts.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/icons.hpp"
#include "app/gui/widgets/layer_row.hpp"
#include "app/gui/widgets/number_fields.hpp"
#include "app/gui/widgets/setting_rows.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "app/session/looks.hpp"
#include "app/session/volumes.hpp"
#include "render/scene/contrast.hpp"
#include "render/scene/layer_edits.hpp"
#include "render/scene/transfer_edits.hpp"

namespace pitchlight::gui {
namespace {

void show_alone(Scene& scene, const Layer& one) {
  const bool alone = std::ranges::all_of(
      volume_layers(scene), [&](const Layer& other) { return other.visible == (&other == &one); });
  for (Layer& other : volume_layers(scene)) other.visible = alone || &other == &one;
}

// True if it is to be removed.
bool draw_row(Document& document, Layer& layer) {
  Scene& scene = document.scene;
  const bool edited = &layer == &document.edited();
  const VolumeInfo* volume = document.info_of(layer.source);
  const std::string_view side = side_names.at(static_cast<std::size_t>(layer.side));
  LayerRow row{layer.source == 0 ? fmt::format("channel {}", layer.channel)
                                 : fmt::format("added {}", &layer - added_layers(scene).data() + 1),
               volume != nullptr ? layer_title(layer, *volume) : "Opening…",
               std::string(is_side_by_side(scene) ? side
                           : edited               ? "in the editor"
                                                  : ""),
               tint_of(layer.transfer),
               layer.visible,
               edited};
  const RowEvent event = layer_row(row, ImGui::GetContentRegionAvail().x - px(32));
  if (event == RowEvent::toggled) layer.visible = !layer.visible;
  if (event == RowEvent::alone) show_alone(scene, layer);
  if (event == RowEvent::recoloured && layer.look == Look::values)
    layer.transfer = tinted(layer.transfer, row.colour);
  if (event == RowEvent::clicked)
    std::tie(document.edited_source, document.edited_channel) = std::tie(layer.source, layer.channel);
  bool removes = false;
  if (layer.source != 0 || scan_layers(scene).size() > 1) {
    ImGui::SameLine(0, px(2));
    removes = icon_button((row.id + " remove").c_str(), Icon::close,
                          "Takes it off the list, and frees its memory.");
  }
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y + px(1));
  return removes;
}

void draw_rows(Document& document) {
  constexpr float most_in_sight = 6.5F;
  const std::span layers = volume_layers(document.scene);
  ImGui::BeginChild(
      "layers",
      {0, px(layer_row_height + 1) * std::min(static_cast<float>(layers.size()), most_in_sight) + px(2)});
  const Layer* removed = nullptr;
  for (Layer& layer : layers) {
    if (draw_row(document, layer)) removed = &layer;
  }
  ImGui::Dummy({});
  ImGui::EndChild();
  if (removed != nullptr) remove_layer(document, *removed);
}

void draw_contrast(Document& document) {
  Layer& layer = document.edited();
  if (layer.look != Look::values) return;
  const double step = usual_range(document.edited_entry().sample).width() / 500;
  const ValueRange before = min_and_max(layer.transfer);
  ValueRange range = before;
  row_label(
      "Min, max",
      "The layer starts to show at the first value, and is at its strongest at the second. In a map of both "
      "signs, they hold for the negative values too.");
  const float half = share_of_line(2);
  ImGui::SetNextItemWidth(half);
  if (number_field("minimum", range.low, step) && range.low >= range.high)
    range.high = range.low + before.width();
  ImGui::SameLine();
  ImGui::SetNextItemWidth(half);
  if (number_field("maximum", range.high, step) && range.low >= range.high)
    range.low = range.high - before.width();
  if (range != before && range.width() > 0) layer.transfer = with_min_and_max(layer.transfer, range);
  setting_rows(Section::contrast, document.scene, layer);
  if (layer.source != 0 && document.scene.annotations.slices.shown)
    setting_rows(Section::overlay, document.scene, layer);
}

// With its number, since names can repeat.
std::string listed_channel(std::uint64_t channel, const VolumeInfo& volume) {
  const std::string name = channel_name(channel, volume);
  return name.empty() ? channel_title(channel, volume) : fmt::format("{}: {}", channel, name);
}

void draw_adder(Session& session, float width) {
  Document& document = *session.document();
  std::set<std::uint64_t> shown;
  for (const Layer& layer : scan_layers(document.scene)) shown.insert(layer.channel);
  if (button("Add channel…", "Up to 16 are drawn together, each with its own colour and transfer function.",
             width))
    ImGui::OpenPopup("channels");
  ImGui::SetNextWindowSizeConstraints(px(180, 0), px(180, 320));
  if (!ImGui::BeginPopup("channels")) return;
  if (list_item("Magnitude of all", false)) add_magnitude(session);
  tooltip("The length of the vector that the channels make, as a layer.");
  const std::uint64_t offered =
      shown.size() < most_channels ? std::min<std::uint64_t>(document.info().channels, 1 << 16) - shown.size()
                                   : 0;
  rows_in_sight(offered, [&](std::uint64_t index) {
    for (const std::uint64_t channel : shown) index += channel <= index ? 1 : 0;
    if (list_item(listed_channel(index, document.info()), false)) add_channel(document, index);
  });
  ImGui::EndPopup();
}

void draw_stepper(Document& document, float width) {
  const auto last = static_cast<double>(document.edited_info().channels - 1);
  const std::string format = fmt::format("Channel %.0f (0 to {})", last);
  Layer& layer = document.edited();
  auto value = static_cast<double>(layer.channel);
  ImGui::SetNextItemWidth(width);
  if (!slider("Channel", value, {0, last}, format.c_str())) return;
  const auto channel = static_cast<std::uint64_t>(std::lround(value));
  const auto has_it = [&](const Layer& other) {
    return other.source == layer.source && other.channel == channel;
  };
  if (std::ranges::any_of(document.scene.layers, has_it)) return;
  document.edited_channel = layer.channel = channel;
  if (layer.source != 0) layer.transfer = {};  // It is fitted anew once the channel is in.
}

// For the volume in the editor.
void draw_channels(Session& session) {
  Document& document = *session.document();
  const Layer& layer = document.edited();
  if (document.edited_info().channels < 2 || layer.look == Look::rgb) return;
  if (layer.look == Look::labels) return draw_stepper(document, share_of_line(1));
  if (layer.source == 0 && scan_layers(document.scene).size() > 1)
    return draw_adder(session, share_of_line(1));
  const float half = share_of_line(2);
  draw_stepper(document, half);
  ImGui::SameLine();
  if (layer.source == 0) return draw_adder(session, half);
  if (button("Add magnitude", "The length of the vector that its channels make, as a layer.", half))
    add_magnitude(session);
}

}  // namespace

void side_chooser(Layer& layer) {
  row_label("Shown on", "Which of the two views has this layer.");
  segmented("side", layer.side, {{"Both"}, {"Left"}, {"Right"}});
}

void layer_panel(Session& session, UiState& ui) {
  Document& document = *session.document();
  Scene& scene = document.scene;
  if (volume_layers(scene).size() == 1) {
    Layer& only = scene.layers.front();
    if (!only.visible) toggle("Show the volume", only.visible);
    const std::string name = channel_name(only.channel, document.info());
    if (document.info().channels > 1 && only.look != Look::rgb && !name.empty())
      text(shortened(name, ImGui::GetContentRegionAvail().x, Font::small), colour::muted, Font::small);
    draw_channels(session);
  } else {
    draw_rows(document);
    draw_channels(session);
    const float half = share_of_line(2);
    if (button("Add volume…", "Another file, placed by its own position and spacing.", half))
      ui.wanted = Dialog::add_volume;
    ImGui::SameLine();
    if (bool two = is_side_by_side(scene);
        toggle("Side by side", two, "Two views with one camera and one crosshair.  (D)"))
      show_side_by_side(session, two);
    draw_contrast(document);
  }
  if (is_side_by_side(scene)) side_chooser(document.edited());
}

}  // namespace pitchlight::gui
