#include "app/gui/shell/timeline_bar.hpp"

#include <fmt/core.h>

#include "app/engine/measure/readouts.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "render/scene/animation.hpp"

namespace pitchlight::gui {
namespace {

constexpr double finest_seconds = 0.05;

double snapped(double seconds) {
  return std::round(seconds / finest_seconds) * finest_seconds;
}

}  // namespace

void move_keyframe(Timeline& timeline, std::size_t index, double seconds) {
  const std::vector<Keyframe>& keys = timeline.keys;
  const double least = index > 0 ? keys[index - 1].seconds + finest_seconds : 0;
  const double most =
      index + 1 < keys.size() ? keys[index + 1].seconds - finest_seconds : longest_film_seconds;
  if (least <= most) timeline.keys[index].seconds = std::clamp(seconds, least, most);
}

void TimelineBar::follow_mouse(Document& document, UiState& ui, ValueRange track) {
  Timeline& timeline = document.scene.timeline;
  if (!ImGui::IsItemActive()) {
    held_.reset();
    span_ = std::max(1.0, 1.15 * timeline.seconds());
    return;
  }
  const double mouse = ImGui::GetMousePos().x,
               seconds = snapped(std::clamp(track.fraction_of(mouse), 0.0, 1.0) * span_);
  for (std::size_t i = 0; i < timeline.keys.size() && ImGui::IsItemActivated(); ++i) {
    if (std::abs(track.at(timeline.keys[i].seconds / span_) - mouse) <= px(7)) held_ = i;
  }
  const bool holds = held_ && *held_ < timeline.keys.size();
  if (holds && ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(3))) move_keyframe(timeline, *held_, seconds);
  ui.previews_film = false;
  ui.film_seconds = holds ? timeline.keys[*held_].seconds : std::min(seconds, longest_film_seconds);
  document.show_time(ui.film_seconds);
}

void TimelineBar::draw(Document& document, UiState& ui) {
  const ImVec2 low = ImGui::GetWindowPos(), size = ImGui::GetWindowSize();
  const float middle = low.y + size.y / 2;
  const double length = document.scene.timeline.seconds();
  ImGui::SetCursorScreenPos({low.x + px(10), middle - ImGui::GetFrameHeight() / 2});
  if (button(ui.previews_film ? "Stop" : "Preview", "Plays the film in the view.", px(76))) {
    ui.previews_film = !ui.previews_film;
    started_at_ = ImGui::GetTime() - (ui.film_seconds < length ? ui.film_seconds : 0);
  }
  if (ui.previews_film) {
    ui.film_seconds = std::min(ImGui::GetTime() - started_at_, length);
    ui.previews_film = ui.film_seconds < length;
    document.show_time(ui.film_seconds);
  }

  const ValueRange track{low.x + px(108), std::max(low.x + size.x - px(104), low.x + px(128))};
  const auto x_of = [&](double seconds) {
    return static_cast<float>(track.at(std::min(seconds / span_, 1.0)));
  };
  ImGui::SetCursorScreenPos({x_of(0) - px(10), low.y});
  hot_spot("timeline", {static_cast<float>(track.width()) + px(20), size.y},
           "Drag to go through the film. Drag a diamond to move its keyframe.");
  follow_mouse(document, ui, track);

  const float line = middle - px(5);
  canvas().AddLine({x_of(0), line}, {x_of(span_), line}, colour::control, px(3));
  canvas().AddLine({x_of(0), line}, {x_of(length), line}, colour::faint, px(3));
  for (const Tick& tick : ticks_in({0, span_}, std::max(2, static_cast<int>(track.width() / px(70)))))
    draw_text({x_of(tick.value), line + px(8)}, tick.text, colour::faint, Font::small, {0.5F, 0});
  for (int number = 0; const Keyframe& key : document.scene.timeline.keys) {
    const ImVec2 centre{x_of(key.seconds), line};
    canvas().AddNgonFilled(centre, px(7), key.seconds == ui.film_seconds ? colour::accent : colour::text, 4);
    landmark(fmt::format("keyframe {}", ++number), {centre, centre});
  }
  canvas().AddLine({x_of(ui.film_seconds), low.y + px(3)}, {x_of(ui.film_seconds), low.y + size.y - px(3)},
                   colour::accent, px(1.5F));
  draw_text({low.x + size.x - px(12), middle}, fmt::format("{:.2f} / {:.3g} s", ui.film_seconds, length),
            colour::muted, Font::small, {1, 0.5F});
}

}  // namespace pitchlight::gui
