#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/gui/number_fields.hpp"
#include "app/gui/panels.hpp"
#include "app/gui/widgets.hpp"
#include "app/workbench/geometry.hpp"
#include "app/workbench/readouts.hpp"
#include "render/quantities.hpp"
#include "render/transfer_edits.hpp"

namespace pitchlight::gui {
namespace {

void step_row(const char* label, std::string_view help, std::uint64_t& step, std::uint64_t count) {
  if (count < 2) return;
  row_label(label, help);
  const std::string format = fmt::format("%.0f of 0–{}", count - 1);
  if (auto value = static_cast<double>(step);
      slider(label, value, {0, static_cast<double>(count - 1)}, format.c_str()))
    step = std::lround(value);
}

void draw_modes(Document& document) {
  int mode = static_cast<int>(document.scene.mode);
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (segmented("mode", mode,
                {{"Volume",
                  "Direct volume rendering: each voxel gives off and absorbs light, as the transfer function "
                  "says."},
                 {"Max", "Maximum intensity projection: the highest value along each ray."},
                 {"Min",
                  "Minimum intensity projection: the lowest value along each ray. Crop to the inside of a "
                  "body first."},
                 {"Mean", "The average value along each ray, like a radiograph."},
                 {"Surface", "Isosurface: the boundary of everything above one value."}}))
    document.set_mode(all_render_modes.at(mode));
  if (document.scene.mode != RenderMode::iso) return;
  row_label("Iso value", "The surface encloses the voxels at or above this value. Ctrl+click to type.");
  slider("iso value", document.scene.iso_value, tame_range(document.volume->values, document.data_range()),
         "%.5g");
}

void draw_lighting(Lighting& lighting) {
  toggle("Shade", lighting.shade,
         "Lights the volume from the camera, using the gradient as a surface's normal.");
  ImGui::BeginDisabled(!lighting.shade);
  row_label("Ambient", "Light that reaches every surface alike.");
  slider("ambient", lighting.ambient, {0, 1});
  row_label("Diffuse", "Light that depends on how squarely a surface faces the camera.");
  slider("diffuse", lighting.diffuse, {0, 1});
  row_label("Specular", "The strength of highlights.");
  slider("specular", lighting.specular, {0, 1});
  row_label("Gloss", "The specular power: higher makes highlights smaller.");
  slider("gloss", lighting.specular_power, {1, 128}, "%.0f", Spacing::logarithmic);
  ImGui::EndDisabled();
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

void volume_panel(Document& document) {
  const VolumeInfo& volume = document.info();
  const float room = ImGui::GetContentRegionAvail().x;
  text(shortened(volume.name, room, Font::strong), colour::text, Font::strong);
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
  step_row("Channel", "Which of the file's channels is shown, from 0.", document.scene.selection.channel,
           volume.channels);
  step_row("Time step", "Which of the file's frames is shown, from 0.", document.scene.selection.frame,
           volume.frames);
}

void look_panel(Document& document, UiState& ui, PresetGallery& gallery, TransferEditor& editor,
                bool may_render) {
  Scene& scene = document.scene;
  draw_modes(document);
  if (section("Presets", "Starting points, each shown on this volume.")) gallery.draw(document, may_render);
  if (section("Transfer function", "Gives each value a colour and an opacity.")) {
    editor.draw(scene, document.info(), document.volume->values, document.statistics());
    const float half = share_of_line(2);
    if (button("Import…", "Reads a Slicer .vp or .vp.json, a ParaView .json or an MRIcroGL .clut.", half))
      ui.wanted = Dialog::import_transfer;
    ImGui::SameLine();
    if (button("Save as .vp.json…", "Writes the transfer function in 3D Slicer's format.", half))
      ui.wanted = Dialog::export_transfer;
  }
  if (scene.mode == RenderMode::dvr &&
      section("Gradient opacity", "Multiplies opacity by how quickly the value changes.", false))
    editor.draw_gradient(scene.transfer, document.volume->values);
  if ((scene.mode == RenderMode::dvr || scene.mode == RenderMode::iso) &&
      section("Lighting", "A light at the camera.", false))
    draw_lighting(scene.transfer.lighting);
  if (section("Sampling", "How values are taken along each ray.", false))
    draw_sampling(scene.transfer, document.info());
}

}  // namespace pitchlight::gui
