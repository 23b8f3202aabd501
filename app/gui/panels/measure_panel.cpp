#include <fmt/core.h>
#include <glm/geometric.hpp>

#include "app/engine/measure/picking.hpp"
#include "app/engine/measure/probing.hpp"
#include "app/engine/measure/readouts.hpp"
#include "app/engine/measure/slice_image.hpp"
#include "app/engine/measure/slices.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/icons.hpp"
#include "app/gui/widgets/number_fields.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "render/scene/transfer_edits.hpp"

namespace pitchlight::gui {
namespace {

void draw_reading(const ChannelReading& reading, const VolumeInfo& volume) {
  if (!reading.stored) return wrapped("The file can no longer be read there.", colour::warning);
  const std::string stored = stored_text(*reading.stored, volume.type);
  const bool alone = reading.title == "Value";
  if (alone) row("Stored", stored, "Exactly what the file holds for this voxel.", 104);
  row(reading.title, value_text(volume.to_physical(*reading.stored), volume),
      "The stored value after the file's slope and intercept.", 104);
  landmark((alone ? "stored " : reading.title + " holds ") + stored);
}

void draw_probe(Document& document) {
  const VolumeInfo& volume = document.info();
  SliceSettings& slices = document.scene.annotations.slices;
  glm::dvec3 index = crosshair_index(slices, volume);
  row_label("Index", "The voxel's x, y and z in the file, from 0. Drag sideways, or click to type.");
  const float third = share_of_line(3);
  for (int axis = 0; axis < 3; ++axis) {
    if (axis > 0) ImGui::SameLine();
    ImGui::SetNextItemWidth(third);
    if (number_field(fmt::format("probe {}", "xyz"[axis]).c_str(), index[axis], 1, {0, 1e18}, "%.0f"))
      slices.crosshair = volume.to_world(clamped_index(index, volume));
  }
  // A segmentation may be finer than the scan, so it is read at the crosshair itself.
  const bool inside = slices.crosshair && voxel_at(volume, *slices.crosshair);
  const auto found = readings_at(document.lease, document.scene,
                                 inside ? *slices.crosshair : volume.to_world(clamped_index(index, volume)));
  if (!found) return;
  row("Position", position_text(found->world, volume),
      volume.patient_oriented
          ? "The voxel's centre: left or right, anterior or posterior, superior or inferior."
          : "The voxel's centre in world space.",
      104);
  if (is_probing(document.lease)) return wrapped("Reading…", colour::muted);
  for (const ChannelReading& reading : found->channels) draw_reading(reading, volume);
  if (label_layer(document.scene) == nullptr) return;
  const std::string label = found->label ? label_text(*found->label) : "Background";
  row("Label", label, "The name and id of the segmentation's nearest voxel.", 104);
  landmark("probed label " + label);
}

void draw_rulers(Document& document, UiState& ui) {
  std::vector<Ruler>& rulers = document.scene.annotations.rulers;
  std::optional<std::ptrdiff_t> removed;
  for (int i = 0; i < static_cast<int>(rulers.size()); ++i) {
    ImGui::PushID(i);
    row_label(fmt::format("Ruler {}", i + 1), "From " + position_text(rulers[i].from, document.info()) +
                                                  "\nto " + position_text(rulers[i].to, document.info()));
    text(length_text(glm::distance(rulers[i].from, rulers[i].to), document.info()), colour::teal,
         Font::strong);
    ImGui::SameLine();
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - px(30));
    if (icon_button("Remove ruler", Icon::close, "Remove this ruler")) removed = i;
    ImGui::PopID();
  }
  if (removed) rulers.erase(rulers.begin() + *removed);
  if (ui.tool == Tool::ruler) {
    wrapped(
        "Drag from one point to another, on a slice or on what the 3D view shows. Drag an end to move it.",
        colour::faint, Font::small);
  } else if (button("Measure a length", "Takes up the Ruler tool.", share_of_line(1))) {
    choose_tool(Tool::ruler, document, ui);
  }
  if (!document.info().in_millimetres)
    wrapped("The file names no unit, so lengths are in the units of its spacing.", colour::faint,
            Font::small);
}

void draw_slice_settings(Document& document) {
  SliceSettings& slices = document.scene.annotations.slices;
  toggle("Show slices", slices.shown, "Three slices through the crosshair, beside the 3D view.");
  ImGui::BeginDisabled(!slices.shown);
  const double step = usual_range(document.edited_entry().sample).width() / 500;
  row_label("Level, window",
            "The middle and the width of the values from black to white. A right drag on a slice sets both.");
  if (ValueRange window = slice_window(document.lease, document.scene, document.edited());
      level_and_window(window, step))
    set_slice_window(document.scene, document.edited(), window);
  const bool alone = scan_layers(document.scene).size() == 1,
             plain = alone && document.edited().look == Look::values;
  if (slices.window && alone &&
      button("Automatic window", "Spans nearly all of the volume's values.", share_of_line(1)))
    slices.window.reset();
  if (plain) toggle("Use the 3D colours", slices.coloured, "Colours the slices by the transfer function.");
  toggle("Smooth", slices.smooth, "Blends between voxels instead of showing each as a block.");
  ImGui::EndDisabled();
}

}  // namespace

void measure_panel(Document& document, UiState& ui) {
  heading("Probe", "The voxel at the crosshair. The inspector follows it from the file to the GPU.");
  wrapped("Click the volume or a slice to move the crosshair.", colour::faint, Font::small);
  draw_probe(document);
  gap();
  if (section("Rulers", "Straight distances in world space.")) draw_rulers(document, ui);
  gap();
  if (section("Slice views", "Cuts along the voxel grid, linked by the crosshair."))
    draw_slice_settings(document);
}

}  // namespace pitchlight::gui
