#include <fmt/core.h>
#include <glm/geometric.hpp>

#include "app/engine/measure/picking.hpp"
#include "app/engine/measure/probing.hpp"
#include "app/engine/measure/readouts.hpp"
#include "app/engine/measure/slices.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/icons.hpp"
#include "app/gui/widgets/number_fields.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "io/base/text.hpp"

namespace pitchlight::gui {
namespace {

void draw_reading(const ChannelReading& reading) {
  const VolumeInfo& volume = *reading.volume;
  if (!reading.stored) return wrapped("The file can no longer be read there.", colour::warning);
  const std::string stored = stored_text(*reading.stored, volume.type);
  const bool alone = reading.title == "Value";
  if (alone) row("Stored", stored, "Exactly what the file holds for this voxel.", 104);
  row(shortened(reading.title, px(98)), value_text(volume.to_physical(*reading.stored), volume),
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
  for (const ChannelReading& reading : found->channels) draw_reading(reading);
  if (label_layer(document.scene) == nullptr) return;
  const std::string label = found->label ? labels_text(*found) : "Background";
  row("Label", label, "The name and id of the segmentation's nearest voxel.", 104);
  landmark("probed label " + label);
}

// True if it is to be removed.
bool draw_mark(std::size_t index, Document& document, UiState& ui) {
  Mark& mark = document.scene.annotations.marks[index];
  const float end = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
  ImGui::SetNextItemWidth(px(104));
  const std::string title = title_of(document.scene.annotations.marks, index);
  if (text_field("mark name", mark.name, title.c_str())) mark.name = io::printable(mark.name);
  tooltip("Type a name. It runs from " + position_text(mark.from, document.info()) + "\nto " +
          position_text(mark.to, document.info()));
  ImGui::SameLine();
  const bool ruler = mark.kind == MarkKind::ruler;
  text(shortened(size_text(mark, document.info()), end - ImGui::GetCursorPosX() - px(ruler ? 62 : 32),
                 Font::strong),
       colour::teal, Font::strong);
  if (ruler) {
    ImGui::SameLine();
    ImGui::SetCursorPosX(end - px(60));
    if (icon_button("Line profile", Icon::chart, "Plot the values along this ruler")) {
      ui.profiled_mark = index;
      ui.wanted = Dialog::line_profile;
    }
  }
  ImGui::SameLine();
  ImGui::SetCursorPosX(end - px(30));
  return icon_button("Remove ruler", Icon::close, "Remove it");
}

void draw_marks(Document& document, UiState& ui) {
  constexpr std::array advice{
      "Drag from one point to another, on a slice or on what the 3D view shows. Drag an end to move it.",
      "Drag from the angle's corner along one arm. Then drag the end of the other arm.",
      "Drag from the centre outwards. Drag its dots to move it and to change its size.",
      "Drag from one corner to the opposite one. Drag its dots in another slice to set its depth."};
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (int kind = ui.tool == Tool::ruler ? static_cast<int>(ui.mark_kind) : -1;
      segmented("mark kind", kind,
                {{"Length", "A straight distance, with the values along it."},
                 {"Angle"},
                 {"Sphere", "A region to take statistics in."},
                 {"Box", "A region along the world's axes."}})) {
    ui.mark_kind = static_cast<MarkKind>(kind);
    choose_tool(Tool::ruler, document, ui);
  }
  if (ui.tool == Tool::ruler)
    wrapped(advice.at(static_cast<std::size_t>(ui.mark_kind)), colour::faint, Font::small);
  std::vector<Mark>& marks = document.scene.annotations.marks;
  std::optional<std::ptrdiff_t> removed;
  for (int i = 0; i < std::ssize(marks); ++i) {
    ImGui::PushID(i);
    if (draw_mark(i, document, ui)) removed = i;
    ImGui::PopID();
  }
  if (removed) marks.erase(marks.begin() + *removed);
  if (!document.info().in_millimetres && !marks.empty())
    wrapped("The file names no unit, so lengths are in the units of its spacing.", colour::faint,
            Font::small);
}

void draw_statistics(const Scene& scene, UiState& ui) {
  const bool labels = label_layer(scene) != nullptr,
             regions = std::ranges::any_of(scene.annotations.marks, &Mark::is_region);
  const float width = share_of_line(1 + static_cast<int>(labels) + static_cast<int>(regions));
  const auto offer = [&](const char* label, const char* help, Dialog dialog) {
    if (button(label, help, width)) ui.wanted = dialog;
    if (dialog != Dialog::measure_whole) ImGui::SameLine();
  };
  if (labels) offer("Each label", "A row for each label or part.", Dialog::measure_labels);
  if (regions) offer("Each region", "A row for each sphere and box.", Dialog::measure_regions);
  offer("All voxels", "One row for all that the crop and the mask leave.", Dialog::measure_whole);
}

}  // namespace

void measure_panel(Document& document, UiState& ui) {
  heading("Probe", "The voxel at the crosshair. The inspector follows it from the file to the GPU.");
  wrapped("Click the volume or a slice to move the crosshair.", colour::faint, Font::small);
  draw_probe(document);
  gap();
  if (section("Rulers and regions", "Lengths, angles, spheres and boxes, in world space."))
    draw_marks(document, ui);
  gap();
  if (section("Statistics", "Size, place and values, from the file at full resolution."))
    draw_statistics(document.scene, ui);
  gap();
  if (section("Slice views", "Three cuts through the crosshair.")) slice_panel(document);
}

}  // namespace pitchlight::gui
