#include "app/gui/panels/transfer_editor.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "app/gui/widgets/number_fields.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "render/looks/colour_maps.hpp"
#include "render/scene/contrast.hpp"
#include "render/scene/transfer_edits.hpp"

namespace pitchlight::gui {
namespace {

constexpr std::string_view editor_help =
    "Opacity (the curve) and colour (the strip) for each value, over a logarithmic histogram of the "
    "volume.\n\n"
    "Drag a point to move it, with Shift for a tenth of the speed. Click to add one, right-click to remove "
    "one, and double-click a colour to change it. Ctrl+wheel zooms, and a middle drag pans.";

ValueRange range_to_show(const TransferFunction& transfer, ValueRange data) {
  const ValueRange window = window_of(transfer);
  return {std::min(data.low, window.low), std::max(data.high, window.high)};
}

Rect take_plot_space(float height) {
  const ImVec2 low = ImGui::GetCursorScreenPos();
  return {low + px(8, 8),
          low + ImVec2(std::max(ImGui::GetContentRegionAvail().x, px(40)), height) - px(8, 8)};
}

void end_plot_space(const PlotAxes& axes, float ticks_y) {
  draw_value_ticks(axes, ticks_y);
  ImGui::SetCursorScreenPos({axes.rect.low.x - px(8), ticks_y});
  ImGui::Dummy(px(0, 15));
}

void draw_window_and_level(TransferFunction& transfer, const VolumeInfo& volume, double step) {
  const ValueRange window = window_of(transfer);
  row_label(
      "Level, window",
      "The middle and the width of the values over which opacity changes. They slide and stretch the whole "
      "transfer function. Drag sideways, or click to type." +
          (volume.value_unit.empty() ? "" : " In " + volume.value_unit + "."));
  if (ValueRange edited = window; level_and_window(edited, step) && window.width() > 0)
    transfer = stretched(transfer, window, edited);
}

void draw_swatch(const ColourMap& map, Rect rect) {
  const float step = rect.width() / static_cast<float>(map.stops.size() - 1);
  for (std::size_t i = 0; i + 1 < map.stops.size(); ++i) {
    const ImU32 left = colour::rgb(map.stops[i]), right = colour::rgb(map.stops[i + 1]);
    const float x = rect.low.x + step * static_cast<float>(i);
    canvas().AddRectFilledMultiColor({x, rect.low.y}, {x + step, rect.high.y}, left, right, right, left);
  }
}

void draw_colour_maps(TransferFunction& transfer, ValueRange data) {
  row_label("Colour map",
            "Replaces the colours with a standard map, spread over the values that have opacity.");
  const ValueRange range = visible_range(transfer, data);
  const auto in_use = std::ranges::find_if(colour_maps(), [&](const ColourMap& map) {
    return std::ranges::equal(map.over(range), transfer.colours, {}, &ColourPoint::colour,
                              &ColourPoint::colour);
  });
  const std::string name(in_use == colour_maps().end() ? "custom" : in_use->name);
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  const ImVec2 tip = ImGui::GetCursorScreenPos() + ImVec2(ImGui::GetContentRegionAvail().x - px(14), px(15));
  const bool open = ImGui::BeginCombo("##maps", name.c_str(),
                                      ImGuiComboFlags_HeightLargest | ImGuiComboFlags_NoArrowButton);
  const std::array chevron{tip + px(-4, -4), tip, tip + px(4, -4)};
  canvas.AddPolyline(chevron.data(), chevron.size(), colour::muted, 0, px(1.5F));
  if (!open) return landmark("colour map");
  for (const ColourMap& map : colour_maps()) {
    if (list_item(map.name, map.name == name)) transfer.colours = map.over(range);
    draw_swatch(map, {ImGui::GetItemRectMin() + px(92, 6), ImGui::GetItemRectMax() - px(6, 6)});
  }
  if (list_item("Reverse", false) && !transfer.colours.empty()) {
    const double ends = transfer.colours.front().value + transfer.colours.back().value;
    std::ranges::reverse(transfer.colours);
    for (ColourPoint& point : transfer.colours) point.value = ends - point.value;
  }
  ImGui::EndCombo();
}

}  // namespace

void TransferEditor::follow_wheel(const PlotAxes& axes) {
  if (!ImGui::IsItemHovered()) return;
  const ImGuiIO& io = ImGui::GetIO();
  if (io.KeyCtrl && io.MouseWheel != 0) {
    const double pivot = axes.value_at(io.MousePos.x), factor = std::pow(0.8, io.MouseWheel);
    const ValueRange next{pivot + (shown_.low - pivot) * factor, pivot + (shown_.high - pivot) * factor};
    if (next.width() > 1e-9 * std::abs(pivot)) zoom_ = next;
  } else if (ImGui::IsMouseDown(ImGuiMouseButton_Middle)) {
    const double shift = -io.MouseDelta.x / axes.rect.width();
    zoom_ = {shown_.at(shift), shown_.at(1 + shift)};
  }
}

void TransferEditor::draw_plot(Layer& layer, RenderMode mode, const Statistics* statistics) {
  TransferFunction& transfer = layer.transfer;
  const float height = std::clamp(ImGui::GetIO().DisplaySize.y * 0.18F, px(120), px(230));
  // A projection shows opacity as brightness, which needs no extra room near zero.
  const PlotAxes axes{take_plot_space(std::round(height)), shown_,
                      is_projection(mode) || mode == RenderMode::iso ? 1.0 : 3.0};
  draw_plot_frame(axes);
  if (statistics != nullptr) draw_histogram(axes, *statistics);
  const TransferFunction shown = shown_transfer(layer);
  draw_curve(
      axes, [&](double value) { return shown.opacity_at(value); },
      [&](double value) { return shown.colour_at(value); });
  if (const float x = axes.x_of(layer.iso_value);
      mode == RenderMode::iso && x >= axes.rect.low.x && x <= axes.rect.high.x)
    canvas().AddLine({x, axes.rect.low.y}, {x, axes.rect.high.y}, colour::accent, px(2));
  if (opacities_.edit("opacity", axes, transfer.opacities)) colours_.selected.reset();
  follow_wheel(axes);

  if (layer.look == Look::rgb) {
    colours_.selected.reset();
    return end_plot_space(axes, axes.rect.high.y + px(11));
  }
  const float top = axes.rect.high.y + px(14);
  const PlotAxes strip{{{axes.rect.low.x, top}, {axes.rect.high.x, top + px(14)}}, shown_};
  if (colours_.edit(strip, transfer)) opacities_.selected.reset();
  end_plot_space(axes, strip.rect.high.y + px(4));
}

void TransferEditor::draw_selected(TransferFunction& transfer) {
  const double step = shown_.width() / 1000;
  row_label("Point", editor_help);
  const float half = share_of_line(2);
  ImGui::SetNextItemWidth(half);
  if (const auto index = opacities_.selected) {
    OpacityPoint& point = transfer.opacities[*index];
    number_field("point value", point.value, step, room_for(transfer.opacities, *index));
    ImGui::SameLine();
    ImGui::SetNextItemWidth(half);
    number_field("point opacity", point.opacity, std::max(point.opacity / 100, 1e-5), {0, 1}, "%.3g");
  } else if (const auto stop = colours_.selected) {
    number_field("point value", transfer.colours[*stop].value, step, room_for(transfer.colours, *stop));
    ImGui::SameLine();
    ImGui::SetNextItemWidth(half);
    colour_button("point colour", transfer.colours[*stop].colour);
  } else {
    text("Drag one, or click to add", colour::faint);
    tooltip(editor_help);
  }
}

void TransferEditor::draw(Layer& layer, RenderMode mode, const VolumeInfo& volume, const ValueSample& values,
                          const Statistics* statistics) {
  TransferFunction& transfer = layer.transfer;
  const ValueRange usual = usual_range(values);
  const ValueRange data =
      statistics != nullptr ? tame_range(values, {statistics->min, statistics->max}) : usual;
  if (std::exchange(zoomed_data_, usual) != usual) zoom_.reset();
  // The axis holds still under a drag.
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) shown_ = zoom_.value_or(range_to_show(transfer, data));
  draw_plot(layer, mode, statistics);
  draw_selected(transfer);
  draw_window_and_level(transfer, volume, usual.width() / 500);
  if (layer.look != Look::rgb) draw_colour_maps(transfer, usual);

  const float half = share_of_line(2);
  if (button("Fit to data", "Stretches the transfer function over the volume's values.", half))
    transfer = stretched(transfer, span_of(transfer), usual);
  ImGui::SameLine();
  if (zoom_) {
    if (button("Show all values", "Zooms the plot out again.", half)) zoom_.reset();
  } else if (button("Zoom to ramp", "Zooms the plot to where opacity changes. Ctrl+wheel zooms too.", half)) {
    const ValueRange window = window_of(transfer);
    if (window.width() > 0) zoom_ = {window.at(-0.15), window.at(1.15)};
  }
}

void TransferEditor::draw_gradient(TransferFunction& transfer, const ValueSample& values) {
  const double width = usual_range(values).width();
  std::vector<OpacityPoint>& points = transfer.gradient_opacities;
  bool used = !points.empty();
  if (toggle("Fade even regions", used, "Keeps boundaries, and makes regions of even value clear.")) {
    points.clear();
    if (used) points = {{0.01 * width, 0}, {0.15 * width, 1}};
  }
  if (!used) return;
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left))
    gradient_shown_ = {0, std::max(0.3 * width, points.back().value)};
  const PlotAxes axes{take_plot_space(px(90)), gradient_shown_, 1};
  draw_plot_frame(axes);
  draw_curve(
      axes, [&](double magnitude) { return transfer.gradient_opacity_at(magnitude); },
      [](double) { return glm::dvec3(0.4, 0.68, 0.97); });
  gradient_.edit("gradient", axes, points);
  end_plot_space(axes, axes.rect.high.y + px(11));
  text("Change in value from one voxel to the next", colour::faint, Font::small);
}

void TransferEditor::remove_selected(TransferFunction& transfer) {
  const auto remove = [](auto& points, std::optional<std::size_t>& selected) {
    if (selected && *selected < points.size() && points.size() > 1)
      points.erase(points.begin() + static_cast<std::ptrdiff_t>(*selected));
    selected.reset();
  };
  remove(transfer.opacities, opacities_.selected);
  remove(transfer.colours, colours_.selected);
}

}  // namespace pitchlight::gui
