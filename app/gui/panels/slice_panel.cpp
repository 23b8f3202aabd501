#include "app/engine/measure/slice_image.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/number_fields.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "render/looks/data_kind.hpp"
#include "render/scene/transfer_edits.hpp"

namespace pitchlight::gui {
namespace {

void draw_ct_windows(Document& document) {
  const ValueRange now = slice_window(document.lease, document.scene, document.edited());
  auto chosen =
      static_cast<int>(std::ranges::find(ct_windows, now, &NamedWindow::range) - ct_windows.begin());
  std::vector<Choice> choices(ct_windows.size());
  std::ranges::transform(ct_windows, choices.begin(),
                         [](const NamedWindow& window) { return Choice{window.name}; });
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (segmented("ct window", chosen, choices))
    set_slice_window(document.scene, document.edited(), ct_windows.at(chosen).range());
}

void draw_shades(Document& document) {
  SliceSettings& slices = document.scene.annotations.slices;
  const double step = usual_range(document.edited_entry().sample).width() / 500;
  row_label("Level, window",
            "The middle and the width of the values from black to white. A right drag on a slice sets both.");
  if (ValueRange window = slice_window(document.lease, document.scene, document.edited());
      level_and_window(window, step))
    set_slice_window(document.scene, document.edited(), window);
  if (in_hounsfield_units(document.edited_info(), document.edited_entry().sample)) draw_ct_windows(document);
  const bool alone = scan_layers(document.scene).size() == 1 && document.edited().source == 0,
             plain = alone && document.edited().look == Look::values;
  if (slices.window && alone &&
      button("Automatic window", "Spans nearly all of the volume's values.", share_of_line(1)))
    slices.window.reset();
  if (plain) toggle("Use the 3D colours", slices.coloured, "Colours the slices by the transfer function.");
  toggle("Smooth", slices.smooth, "Blends between voxels instead of showing each as a block.");
}

void draw_planes(SliceSettings& slices, const VolumeInfo& volume) {
  row_label("Aligned to", "To turn the slices, drag a dot on the crosshair.");
  if (Alignment alignment = slices.alignment;
      segmented("alignment", alignment,
                {{"Grid", "Along the voxels, so that slices show stored values."},
                 {volume.patient_oriented ? "Patient" : "World",
                  "True axial, coronal and sagittal planes, however the scan was tilted."},
                 {"Oblique", "At any angle. Drag a dot on the crosshair to turn them."}})) {
    slices.alignment = alignment;
    slices.smooth = slices.smooth || alignment != Alignment::grid;
  }
  row_label("Slab", "The thickness of each slice. Drag sideways, or click to type.");
  number_field("slab", slices.slab, mean_spacing(volume) / 4, {0, 2 * diagonal_of(volume)},
               volume.in_millimetres ? "%.4g mm" : "%.4g");
  if (slices.slab == 0) return;
  row_label("Slab shows");
  segmented("slab mode", slices.slab_mode,
            {{"MIP", "The greatest value across the slab."}, {"MinIP", "The least value."}, {"Mean"}});
}

void draw_layout(SliceSettings& slices, const VolumeInfo& volume) {
  row_label("Layout", "How the views lie, in the window and in an export.");
  segmented("layout", slices.arrangement,
            {{"Main", "One large view, with the others beside it."}, {"Row"}, {"Column"}, {"2×2"}});
  const std::array<SliceFrame, 3> frames = slice_frames(volume);
  const float column = ImGui::GetCursorPosX() + share_of_line(2) + px(8);
  for (const Pane pane : SliceSettings().panes) {
    const std::string name(pane == Pane::volume ? "3D view" : frames.at(static_cast<std::size_t>(pane)).name);
    if (pane == Pane::axial || pane == Pane::sagittal) ImGui::SameLine(column);
    bool shown = std::ranges::count(slices.panes, pane) > 0;
    if (!toggle(name.c_str(), shown, "Shows this view.")) continue;
    if (shown) slices.panes.insert(pane == Pane::volume ? slices.panes.begin() : slices.panes.end(), pane);
    if (!shown && slices.panes.size() > 1) std::erase(slices.panes, pane);
  }
}

}  // namespace

void slice_panel(Document& document) {
  SliceSettings& slices = document.scene.annotations.slices;
  toggle("Show slices", slices.shown, "Three slices through the crosshair, beside the 3D view.");
  if (!slices.shown) return;
  draw_shades(document);
  draw_planes(slices, document.info());
  draw_layout(slices, document.info());
}

}  // namespace pitchlight::gui
