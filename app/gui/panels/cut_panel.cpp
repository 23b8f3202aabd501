#include <fmt/core.h>
#include <glm/geometric.hpp>

#include <algorithm>

#include "app/engine/measure/geometry.hpp"
#include "app/engine/measure/readouts.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/number_fields.hpp"
#include "app/gui/widgets/widgets.hpp"

namespace pitchlight::gui {
namespace {

// Through the middle, with the cut facing the camera but aslant, so that its handles can be told apart.
void turn_clip_on(Document& document) {
  Scene& scene = document.scene;
  if (scene.clip == ClipPlane()) {
    const CameraAxes axes = axes_of(scene.camera);
    const AxisView& side = *std::ranges::max_element(axis_views, {}, [&](const AxisView& view) {
      return glm::dot(view.side, axes.right - 0.7 * axes.forward);
    });
    scene.clip = {.point = box_point(document.info(), scene.crop.centre()), .normal = side.side};
  }
  scene.clip.enabled = true;
}

void draw_crop(Document& document, UiState& ui, ImageSize view) {
  Box& crop = document.scene.crop;
  const VolumeInfo& volume = document.info();
  const Box box = drawn_box(volume.size);
  for (int axis = 0; axis < 3; ++axis) {
    const ValueRange indices{box.low[axis], box.high[axis]};
    const std::string name(1, "XYZ"[axis]);
    row_label(fmt::format("{}  {:.0f}–{:.0f}", name, std::max(0.0, indices.at(crop.low[axis])),
                          indices.at(crop.high[axis])),
              "The voxel indices that are kept along this axis.");
    if (span_slider(("crop " + name).c_str(), crop.low[axis], crop.high[axis])) ui.tool = Tool::crop;
  }
  row("Size", lengths_text((crop.high - crop.low) * (box.high - box.low) * volume.spacing(), volume),
      "The lengths of the crop box's sides.", 104);
  const float half = share_of_line(2);
  if (button("Fit view to crop", "Centres the view on what is kept.", half))
    document.scene.camera = framed_on_crop(document.scene, volume, view.aspect());
  ImGui::SameLine();
  if (button("Reset crop", "Shows the whole volume again.", half)) crop = Scene().crop;
}

void draw_clip(Document& document, UiState& ui) {
  Scene& scene = document.scene;
  ClipPlane& clip = scene.clip;
  if (bool on = clip.enabled; toggle("Clip", on, "Cuts away everything on one side of a plane.")) {
    clip.enabled = false;
    if (on) choose_tool(Tool::clip, document, ui);
  }
  ImGui::BeginDisabled(!clip.enabled);
  const glm::dvec3 middle = box_point(document.info(), scene.crop.centre()),
                   normal = glm::normalize(clip.normal);
  const double reach = diagonal_of(document.info()) / 2, before = glm::dot(clip.point - middle, normal);
  row_label("Position", "The plane's distance from the middle of the crop box.");
  if (double offset = before;
      slider("clip position", offset, {-reach, reach}, document.info().in_millimetres ? "%.4g mm" : "%.4g"))
    clip.point += normal * (offset - before);
  row_label("Facing", "Turns the plane to face along an axis of world space, or to face the camera.");
  int across = -1;
  for (int axis = 0; axis < 3; ++axis) across = std::abs(normal[axis]) == 1 ? axis : across;
  if (segmented("across", across, {{"X"}, {"Y"}, {"Z"}, {"View"}})) {
    const glm::dvec3 towards_eye = -axes_of(scene.camera).forward;
    clip.normal = across == 3 ? towards_eye : glm::dvec3(0.0);
    if (across < 3) clip.normal[across] = towards_eye[across] < 0 ? -1 : 1;
  }
  const float half = share_of_line(2);
  if (button("Flip", "Keeps the other side.", half)) clip.normal = -clip.normal;
  ImGui::SameLine();
  if (button("Move to crosshair", "Moves the plane to the crosshair, or to the middle if there is none.",
             half))
    clip.point = scene.annotations.slices.crosshair.value_or(middle);
  ImGui::EndDisabled();
}

}  // namespace

void choose_tool(Tool tool, Document& document, UiState& ui) {
  ui.tool = tool;
  if (tool == Tool::ruler) ui.tab = Tab::measure;
  if (tool == Tool::crop || tool == Tool::clip || tool == Tool::scissors) ui.tab = Tab::cut;
  if (tool == Tool::clip) turn_clip_on(document);
}

void cut_panel(Document& document, UiState& ui, ImageSize view) {
  heading("Crop box", "Keeps a box of the volume.");
  wrapped("With the Crop tool, drag the handle on any face of the box.", colour::faint, Font::small);
  draw_crop(document, ui, view);
  gap();
  if (!section("Clip plane", "Cuts at any angle.")) return;
  wrapped("With the Clip tool, drag the amber handle to slide the plane and the blue one to turn it.",
          colour::faint, Font::small);
  draw_clip(document, ui);
}

}  // namespace pitchlight::gui
