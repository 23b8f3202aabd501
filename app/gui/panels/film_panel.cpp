#include "app/gui/panels/panels.hpp"
#include "app/gui/shell/timeline_bar.hpp"
#include "app/gui/widgets/icons.hpp"
#include "app/gui/widgets/number_fields.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "render/scene/animation.hpp"

namespace pitchlight::gui {
namespace {

void draw_keyframe(std::size_t index, Document& document, UiState& ui) {
  Timeline& timeline = document.scene.timeline;
  row_label("Time", "When the film comes to this keyframe.");
  ImGui::SetNextItemWidth(-px(38));
  if (double seconds = timeline.keys[index].seconds;
      number_field("keyframe time", seconds, 0.05, {0, longest_film_seconds}, "%.2f s")) {
    move_keyframe(timeline, index, seconds);
    ui.film_seconds = timeline.keys[index].seconds;
  }
  ImGui::SameLine();
  const bool removes = icon_button("Remove keyframe", Icon::close, "Remove this keyframe");
  if (index > 0) {
    row_label("Easing", "How the film comes here from the keyframe before.");
    segmented("easing", timeline.keys[index].easing,
              {{"Smooth", "It starts and ends gently."},
               {"Linear", "At a steady pace."},
               {"Jump", "All at once."}});
  }
  if (removes) timeline.keys.erase(timeline.keys.begin() + static_cast<std::ptrdiff_t>(index));
}

}  // namespace

void film_panel(Document& document, UiState& ui) {
  constexpr double usual_seconds = 3;
  Timeline& timeline = document.scene.timeline;
  const auto set_at = [&](double seconds) {
    ui.film_seconds = seconds;
    set_keyframe(timeline, keyframe_of(document.scene, seconds));
  };
  wrapped(
      "Set the camera, the cuts, the look and the time step, and add a keyframe. Then change them, and add "
      "the next.",
      colour::faint, Font::small);
  const float width = share_of_line(timeline.keys.empty() ? 1 : 2);
  if (button("Add a keyframe", "Adds the present view at the end of the film.", width))
    set_at(timeline.keys.empty() ? 0 : std::min(timeline.seconds() + usual_seconds, longest_film_seconds));
  if (timeline.keys.empty()) return;
  ImGui::SameLine();
  const auto index = static_cast<std::size_t>(
      std::ranges::find(timeline.keys, ui.film_seconds, &Keyframe::seconds) - timeline.keys.begin());
  const bool on_key = index < timeline.keys.size();
  if (button(on_key ? "Replace this one" : "Insert one here",
             "Puts the present view at the timeline's cursor.", width))
    set_at(ui.film_seconds);
  if (on_key) draw_keyframe(index, document, ui);
}

}  // namespace pitchlight::gui
