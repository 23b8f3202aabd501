#include <algorithm>

#include "app/engine/measure/geometry.hpp"
#include "app/gui/panels/panels.hpp"
#include "app/gui/widgets/number_fields.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "io/base/text.hpp"
#include "render/looks/first_scene.hpp"
#include "render/scene/transfer_edits.hpp"

namespace pitchlight::gui {
namespace {

void draw_camera(Document& document, ImageSize view) {
  Camera& camera = document.scene.camera;
  const float third = share_of_line(3);
  for (const std::size_t i : {0, 2, 4, 1, 3, 5}) {
    if (i > 1) ImGui::SameLine();
    if (button(std::string(axis_views[i].name(document.info())).c_str(), "Look from this side.", third))
      look_from(i, document, view);
  }
  ImGui::SetNextItemWidth(-FLT_MIN);
  segmented("projection", camera.orthographic,
            {{"Perspective", "Nearer things look larger."},
             {"Orthographic", "Parallel rays, so that the scale bar is right at every depth."}});
  ImGui::BeginDisabled(camera.orthographic);
  row_label("Field of view", "The angle that the picture's height spans. Wider makes perspective stronger.");
  if (double degrees = camera.fov_degrees; slider("field of view", degrees, {5, 100}, "%.0f°"))
    camera = with_field_of_view(camera, degrees);
  ImGui::EndDisabled();
}

void draw_overlays(Overlays& overlays) {
  const float column = ImGui::GetCursorPosX() + share_of_line(2) + px(8);
  toggle("Orientation", overlays.orientation_cube,
         "A cube that turns with the volume. Click a face to look from that side.");
  ImGui::SameLine(column);
  toggle("Bounding box", overlays.bounding_box, "The outline of the volume, or of its crop.");
  toggle("Scale bar", overlays.scale_bar,
         "A round length. In perspective it is right only at the centre of rotation.");
  ImGui::SameLine(column);
  toggle("Colour bar", overlays.colour_bar, "The colours of each channel's values, and of the labels.");
}

void words_row(const char* label, std::string_view help, std::string& words) {
  row_label(label, help);
  if (text_field(label, words)) words = io::printable(words);
}

void draw_captions(Document& document) {
  Annotations& annotations = document.scene.annotations;
  Captions& captions = annotations.captions;
  if (annotations.overlays.colour_bar && document.scene.layers.front().look == Look::values) {
    words_row("Bar title", "Over the colour bar.", captions.bar_title);
    words_row("Bar unit", "In place of the file's.", captions.bar_unit);
    if (bool fixed = captions.bar_range.has_value();
        toggle("Fix the bar's range", fixed, "It then holds while the look or the time step changes."))
      captions.bar_range = fixed ? std::optional(usual_range(document.lease.first().sample)) : std::nullopt;
    if (captions.bar_range) {
      ValueRange range = *captions.bar_range;
      row_label("From, to");
      const float half = share_of_line(2);
      ImGui::SetNextItemWidth(half);
      number_field("bar from", range.low, range.width() / 300);
      ImGui::SameLine();
      ImGui::SetNextItemWidth(half);
      number_field("bar to", range.high, range.width() / 300);
      if (range.width() > 0) captions.bar_range = range;
    }
  }
  if (document.info().frames > 1)
    toggle("Time stamp", annotations.overlays.time_stamp, "The time of the step that is shown.");
  if (annotations.overlays.time_stamp) {
    row_label("Step lasts", "The time between steps. At 0, the stamp counts steps.");
    number_field("seconds per step", captions.seconds_per_step, 0.01, {0, 1e18}, "%.5g s");
  }
  words_row("Caption", "A line at the foot of the picture.", captions.caption);
}

void draw_background(glm::dvec3& background) {
  const std::array<glm::dvec3, 3> usual{first_scene({.size = {1, 1, 1}}, {}).background, glm::dvec3(0.0),
                                        glm::dvec3(1.0)};
  auto chosen = static_cast<int>(std::ranges::find(usual, background) - usual.begin());
  row_label("Background", "The colour behind the volume. An export can leave it transparent.");
  ImGui::SetNextItemWidth(-px(36));
  if (segmented("background", chosen, {{"Dark"}, {"Black"}, {"White"}})) background = usual.at(chosen);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-FLT_MIN);
  colour_button("background colour", background);
}

}  // namespace

void look_from(std::size_t axis_view, Document& document, ImageSize view) {
  Scene& scene = document.scene;
  scene.camera = seen_from(scene.camera, axis_views.at(axis_view));
  scene.camera = framed_on_crop(scene, document.info(), view.aspect());
}

void figure_panel(Document& document, UiState& ui, ImageSize view) {
  heading("Camera", "Where the volume is seen from.");
  draw_camera(document, view);
  gap();
  if (section("Overlays", "Drawn over the volume, in the window and in exports.")) {
    draw_overlays(document.scene.annotations.overlays);
    draw_captions(document);
    draw_background(document.scene.background);
  }
  gap();
  if (section("Film", "Keyframes, between which a film moves.")) film_panel(document, ui);
  gap();
  if (!section("Save", "Export a picture or a film, or save the scene.")) return;
  if (primary_button("Export a picture or film…", "PNG up to 16,384 pixels a side, or a film.",
                     share_of_line(1)))
    ui.wanted = Dialog::export_picture;
  if (button("Export a mesh…", "An isosurface or a label, as STL, PLY, OBJ or glTF.", share_of_line(1)))
    ui.wanted = Dialog::export_mesh;
  if (button("Save the scene…", "Everything that shapes the picture, as JSON.", share_of_line(1)))
    ui.wanted = Dialog::save_scene;
  wrapped("An exported PNG carries its scene. Drop it on the window to come back to this view.",
          colour::faint, Font::small);
}

}  // namespace pitchlight::gui
