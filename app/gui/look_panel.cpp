#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/gui/number_fields.hpp"
#include "app/gui/panels.hpp"
#include "app/gui/widgets.hpp"
#include "app/workbench/geometry.hpp"
#include "app/workbench/looks.hpp"
#include "app/workbench/readouts.hpp"
#include "render/first_scene.hpp"
#include "render/quantities.hpp"
#include "render/transfer_edits.hpp"

namespace pitchlight::gui {
namespace {

// The choices that this volume allows, at the end of the present line. Returns the width that is left.
float draw_colouring(Session& session) {
  const Document& document = *session.document();
  const ImVec2 start = ImGui::GetCursorPos();
  const float room = ImGui::GetContentRegionAvail().x;
  const Colouring colouring = document.scene.colouring;
  const bool rgb = document.info().channels >= 3;
  const ValueSample& values = document.volume->values;
  const auto whole = [&](double fraction) {
    return values.quantile(fraction) == std::round(values.quantile(fraction));
  };
  const bool ids = !document.labels && values.quantile(0) >= -1 && whole(0.5) && whole(0.9) && whole(0.999);
  if (!rgb && !ids && colouring == Colouring::transfer) return room;
  const Choice as_values{"Values", "Each channel is drawn through a transfer function."};
  const Choice as_rgb{"RGB", "The first three channels are red, green and blue, and a fourth is alpha."};
  const Choice as_labels{"Label ids", "The volume is a segmentation, and each id has a colour of its own."};
  const float width = px(rgb ? 172 : 136);
  ImGui::SetCursorPos(start + ImVec2(room - width, -px(6)));
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, px(0, 3.5F));
  ImGui::SetNextItemWidth(width);
  int chosen = rgb ? static_cast<int>(colouring) : (colouring == Colouring::labels ? 1 : 0);
  if (rgb ? segmented("show as", chosen, {as_values, as_rgb, as_labels})
          : segmented("show as", chosen, {as_values, as_labels}))
    set_colouring(session, rgb || chosen == 0 ? static_cast<Colouring>(chosen) : Colouring::labels);
  ImGui::PopStyleVar();
  ImGui::SetCursorPos(start);
  return room - width - px(8);
}

// The editor's histogram is that of the values on its axis, which with alpha are not the selected channel's.
const Layer& edited_layer(const Document& document) {
  const Scene& scene = document.scene;
  const bool alpha = scene.colouring == Colouring::rgb && document.info().channels > 3;
  const Layer* layer = document.volume->channel(alpha ? 3 : scene.selection.channel);
  return layer != nullptr ? *layer : *document.volume->channels.front();
}

void draw_transfer(Document& document, UiState& ui, TransferEditor& editor) {
  const Layer& layer = edited_layer(document);
  if (document.scene.colouring == Colouring::rgb) {
    text(document.info().channels > 3 ? "Opacity, by the voxel's alpha"
                                      : "Opacity, by the brightest of red, green and blue",
         colour::faint, Font::small);
  }
  editor.draw(document.scene, document.info(), layer.values, layer.statistics());
  const float half = share_of_line(2);
  if (button("Import…", "Reads a Slicer .vp or .vp.json, a ParaView .json or an MRIcroGL .clut.", half))
    ui.wanted = Dialog::import_transfer;
  ImGui::SameLine();
  if (button("Save as .vp.json…", "Writes the transfer function in 3D Slicer's format.", half))
    ui.wanted = Dialog::export_transfer;
}

void draw_sampling(TransferFunction& transfer, const VolumeInfo& volume) {
  const double diagonal = diagonal_of(volume);
  row_label("Opacity per", "The depth over which an opacity holds. Less makes the whole volume denser.");
  slider("opacity unit", transfer.opacity_unit, {diagonal / 2e4, diagonal / 5},
         volume.in_millimetres ? "%.3g mm" : "%.3g", Spacing::logarithmic);
  toggle("Interpolate", transfer.interpolate,
         "Blends between voxels. Turn it off to see each voxel as a block.");
}

}  // namespace

void mode_chooser(Document& document) {
  using enum RenderMode;
  constexpr std::array order{dvr, cinematic, mip, minip, mean, iso};
  auto chosen = static_cast<int>(std::ranges::find(order, document.scene.mode) - order.begin());
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (segmented(
          "mode", chosen,
          {{"Volume",
            "Direct volume rendering: each voxel gives off and absorbs light, as the transfer function "
            "says."},
           {"Cinematic",
            "Follows light as it bounces through the volume. The picture refines while the view is at rest."},
           {"Max", "Maximum intensity projection: the highest value along each ray."},
           {"Min",
            "Minimum intensity projection: the lowest value along each ray. Crop to the inside of a body "
            "first."},
           {"Mean", "The average value along each ray, like a radiograph."},
           {"Surface", "Isosurface: the boundary of everything above one value."}}))
    document.set_mode(order.at(chosen));
}

void volume_panel(Session& session) {
  const float name_room = draw_colouring(session);
  const Document& document = *session.document();
  const VolumeInfo& volume = document.info();
  const float room = ImGui::GetContentRegionAvail().x;
  text(shortened(volume.name, name_room, Font::strong), colour::text, Font::strong);
  landmark("volume " + volume.name);
  tooltip(document.reference.path.string());
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() - px(3));
  const std::string grid =
      fmt::format("{} × {} × {} {}", volume.size.x, volume.size.y, volume.size.z, name_of(volume.type));
  const std::string spacing = in_voxels(volume) ? "no spacing given" : lengths_text(volume.spacing(), volume);
  text(shortened(grid + "  ·  " + spacing, room, Font::small), colour::muted, Font::small);
  const ValueRange data = document.data_range();
  tooltip(fmt::format(
      "Format: {}\nVoxels: {}, {}\nSpacing: {}\nExtent: {}\nValues: {:.7g} to {}", volume.format, grid,
      binary_size(volume.stored_bytes()), spacing,
      lengths_text(volume.spacing() * glm::dvec3(volume.size.x, volume.size.y, volume.size.z), volume),
      data.low, value_text(data.high, volume)));
}

void look_panel(Document& document, UiState& ui, PresetGallery& gallery, TransferEditor& editor,
                bool may_render) {
  Scene& scene = document.scene;
  mode_chooser(document);
  if (scene.mode == RenderMode::iso) {
    row_label("Iso value", "The surface encloses the voxels at or above this value. Ctrl+click to type.");
    slider("iso value", scene.iso_value, tame_range(document.volume->values, document.data_range()), "%.5g");
  }
  channel_panel(document);
  // A projection of colours takes each as it is.
  if (scene.colouring == Colouring::labels ||
      (scene.colouring == Colouring::rgb && is_projection(scene.mode)))
    return;
  if (scene.colouring == Colouring::transfer &&
      section("Presets", "Starting points, each shown on this volume."))
    gallery.draw(document, may_render);
  if (section("Transfer function", "Gives each value a colour and an opacity."))
    draw_transfer(document, ui, editor);
  if ((scene.mode == RenderMode::dvr || scene.mode == RenderMode::cinematic) &&
      section("Gradient opacity", "Multiplies opacity by how quickly the value changes.", false))
    editor.draw_gradient(scene.transfer, edited_layer(document).values);
  if (section("Sampling", "How values are taken along each ray.", false))
    draw_sampling(scene.transfer, document.info());
}

}  // namespace pitchlight::gui
