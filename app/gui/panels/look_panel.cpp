#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/engine/measure/geometry.hpp"
#include "app/engine/measure/readouts.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/number_fields.hpp"
#include "app/gui/widgets/setting_rows.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "app/session/looks.hpp"
#include "render/base/quantities.hpp"
#include "render/scene/layer_edits.hpp"
#include "render/scene/transfer_edits.hpp"

namespace pitchlight::gui {
namespace {

// The choices that this volume allows, at the end of the present line. Returns the width that is left.
float draw_look(Session& session) {
  const Document& document = *session.document();
  const ImVec2 start = ImGui::GetCursorPos();
  const float room = ImGui::GetContentRegionAvail().x;
  const Look look = document.scene.layers.front().look;
  const bool rgb = document.info().channels >= 3;
  const ValueSample& values = document.lease.first().sample;
  const auto whole = [&](double fraction) {
    return values.quantile(fraction) == std::round(values.quantile(fraction));
  };
  const bool ids = !has_segmentation(document.scene) && values.quantile(0) >= -1 && whole(0.5) &&
                   whole(0.9) && whole(0.999);
  if (!rgb && !ids && look == Look::values) return room;
  const Choice as_values{"Values", "Each channel is drawn through a transfer function."};
  const Choice as_rgb{"RGB", "The first three channels are red, green and blue, and a fourth is alpha."};
  const Choice as_labels{"Segmentation", "The values are label ids, and each has a colour of its own."};
  const float width = px(rgb ? 204 : 164);
  ImGui::SetCursorPos(start + ImVec2(room - width, -px(6)));
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, px(0, 3.5F));
  ImGui::SetNextItemWidth(width);
  int chosen = rgb ? static_cast<int>(look) : (look == Look::labels ? 1 : 0);
  if (rgb ? segmented("show as", chosen, {as_values, as_rgb, as_labels})
          : segmented("show as", chosen, {as_values, as_labels}))
    set_look(session, rgb || chosen == 0 ? static_cast<Look>(chosen) : Look::labels);
  ImGui::PopStyleVar();
  ImGui::SetCursorPos(start);
  return room - width - px(8);
}

void draw_transfer(Document& document, UiState& ui, TransferEditor& editor) {
  const CacheEntry& entry = document.edited_entry();
  if (document.edited().look == Look::rgb) {
    text(document.info().channels > 3 ? "Opacity, by the voxel's alpha"
                                      : "Opacity, by the brightest of red, green and blue",
         colour::faint, Font::small);
  }
  editor.draw(document.edited(), document.scene.mode, document.edited_info(), entry.sample,
              entry.contents() != nullptr ? &entry.contents()->statistics : nullptr);
  if (volume_layers(document.scene).size() == 1)
    setting_rows(Section::contrast, document.scene, document.edited());
  const float half = share_of_line(2);
  if (button("Import…", "Reads a Slicer .vp or .vp.json, a ParaView .json or an MRIcroGL .clut.", half))
    ui.wanted = Dialog::import_transfer;
  ImGui::SameLine();
  if (button("Save as .vp.json…", "Writes the transfer function in 3D Slicer's format.", half))
    ui.wanted = Dialog::export_transfer;
}

void draw_sampling(Scene& scene, Layer& layer, const VolumeInfo& volume) {
  const double diagonal = diagonal_of(volume);
  row_label("Opacity unit", "Opacity is per unit of length. A shorter unit makes the whole volume denser.");
  slider("opacity unit", layer.transfer.opacity_unit, {diagonal / 2e4, diagonal / 5},
         volume.in_millimetres ? "%.3g mm" : "%.3g", Spacing::logarithmic);
  if (setting_rows(Section::sampling, scene, layer)) share_lighting(scene, layer.transfer);
}

void draw_layer_look(Document& document, UiState& ui, PresetGallery& gallery, TransferEditor& editor,
                     Renderer* renderer) {
  Scene& scene = document.scene;
  Layer& layer = document.edited();
  if (scene.mode == RenderMode::iso && layer.look != Look::labels) {
    if (volume_layers(scene).size() > 1)
      toggle("Surface of this channel", layer.has_surface,
             "Each channel can have an isosurface, at a value of its own.");
    row_label("Iso value", "The surface encloses the voxels at or above this value. Ctrl+click to type.");
    slider("iso value", layer.iso_value, tame_range(document.edited_entry().sample, document.data_range()),
           "%.5g");
  }
  // A projection of colours takes each as it is.
  if (layer.look == Look::labels || (layer.look == Look::rgb && is_projection(scene.mode))) return;
  if (layer.look == Look::values && section("Presets", "Starting points, each shown on this volume."))
    gallery.draw(document, renderer);
  if (section("Transfer function", "Gives each value a colour and an opacity."))
    draw_transfer(document, ui, editor);
  if (composites(scene.mode) &&
      section("Gradient opacity", "Multiplies opacity by how quickly the value changes.", false))
    editor.draw_gradient(layer.transfer, document.edited_entry().sample);
  if (section("Sampling", "How values are taken along each ray.", false))
    draw_sampling(scene, layer, document.edited_info());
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
           {"MIP", "Maximum intensity projection: the highest value along each ray."},
           {"MinIP",
            "Minimum intensity projection: the lowest value along each ray. Crop to the inside of a body "
            "first."},
           {"Mean", "The average value along each ray, like a radiograph."},
           {"Surface", "Isosurface: the boundary of everything above one value."}}))
    document.set_mode(order.at(chosen));
}

void volume_panel(Session& session) {
  const float name_room = draw_look(session);
  const Document& document = *session.document();
  const VolumeInfo& volume = document.info();
  const float room = ImGui::GetContentRegionAvail().x;
  text(shortened(volume.name, name_room, Font::strong), colour::text, Font::strong);
  landmark("volume " + volume.name);
  tooltip(document.reference().path.string());
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() - px(3));
  const std::string grid =
      fmt::format("{} × {} × {} {}", volume.size.x, volume.size.y, volume.size.z, name_of(volume.type));
  const std::string spacing = in_voxels(volume) ? "no spacing given" : lengths_text(volume.spacing(), volume);
  text(shortened(grid + "  ·  " + spacing, room, Font::small), colour::muted, Font::small);
  const ValueRange data = document.lease.first().range();
  tooltip(fmt::format(
      "Format: {}\nVoxels: {}, {}\nSpacing: {}\nExtent: {}\nValues: {:.7g} to {}", volume.format, grid,
      binary_size(volume.stored_bytes()), spacing,
      lengths_text(volume.spacing() * glm::dvec3(volume.size.x, volume.size.y, volume.size.z), volume),
      data.low, value_text(data.high, volume)));
}

void look_panel(Session& session, UiState& ui, PresetGallery& gallery, TransferEditor& editor,
                Renderer* renderer) {
  Document& document = *session.document();
  mode_chooser(document);
  layer_panel(session, ui);
  // An added volume may have to be moved before all else.
  const std::size_t source = document.edited().source;
  if (source != 0) placement_section(session, source);
  draw_layer_look(document, ui, gallery, editor, renderer);
  if (source == 0) placement_section(session, source);
}

}  // namespace pitchlight::gui
