#include "app/gui/views/stage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/gui/shell/transport_bar.hpp"
#include "app/gui/widgets/icons.hpp"
#include "app/gui/widgets/widgets.hpp"

namespace pitchlight::gui {
namespace {

void draw_loading(Rect rect, Session& session, const LoadStatus& status) {
  begin_card("loading", {rect.centre().x, rect.high.y - px(20)}, {0.5F, 1},
             std::min(px(400), rect.width() - px(20)), colour::line);
  const float room = ImGui::GetContentRegionAvail().x - px(84);
  ImGui::BeginGroup();
  text(shortened((status.uploading ? "Loading " : "Opening ") + session.loading_name(), room));
  progress_bar(status.fraction, room);
  ImGui::EndGroup();
  ImGui::SameLine(0, px(12));
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() + px(5));
  if (button("Cancel", "Keeps the volume that was open before.", px(72))) session.cancel_load();
  landmark("cancel load");
  ImGui::End();
}

std::string levels_text(const Detail& detail) {
  if (detail.used == 0) return "";
  if (detail.finest_level == detail.coarsest_level) return fmt::format(" · level {}", detail.finest_level);
  return fmt::format(" · levels {} to {}", detail.finest_level, detail.coarsest_level);
}

void draw_detail(Rect view, const Presenter& presenter) {
  const Detail& detail = presenter.detail();
  std::string state = "Full detail";
  std::string help =
      "This volume is streamed in bricks. Level 0 is the finest, and a coarser one is drawn where its voxels "
      "are no larger than a pixel.";
  ImU32 ink = colour::good;
  if (!detail.failure.empty()) {
    state = "Striped parts are missing";
    help = detail.failure;
    ink = colour::bad;
  } else if (presenter.settled() && !detail.complete()) {
    state = "Too little memory for full detail";
    help =
        "Some rays cross more bricks than the memory budget holds. Crop the volume, or raise --gpu-memory.";
    ink = colour::warning;
  } else if (!detail.complete() || presenter.sharpened() < 1) {
    state = fmt::format("Loading detail {:.0f}%", std::floor(100 * presenter.sharpened()));
    ink = colour::warning;
  }
  const std::string words = state + levels_text(detail);
  const ImVec2 low = view.low + px(12, 12);
  const ImVec2 size{text_size(words, Font::small).x + px(14), font_size(Font::body) + px(2)};
  canvas().AddRectFilled(low - px(0, 1), low + size, colour::well, size.y);
  ImGui::SetCursorScreenPos(low);
  badge(words, ink, help);
  landmark(state);
}

void draw_welcome(Rect rect, UiState& ui) {
  draw_text(rect.centre() - px(0, 50), "Drop a volume here", colour::text, Font::title, {0.5F, 0.5F});
  draw_text(rect.centre() - px(0, 22), "DICOM, NIfTI, NRRD, TIFF, MRC, raw and more", colour::muted,
            Font::body, {0.5F, 0.5F});
  ImGui::SetCursorScreenPos(rect.centre() + px(-60, 4));
  if (primary_button("Open…", {}, px(120))) ui.wanted = Dialog::open;
}

}  // namespace

void begin_card(const char* id, ImVec2 position, ImVec2 anchor, float width, ImU32 edge) {
  ImGui::SetNextWindowPos(position, ImGuiCond_Always, anchor);
  ImGui::SetNextWindowSize({width, 0});
  ImGui::PushStyleColor(ImGuiCol_WindowBg, colour::raised);
  ImGui::PushStyleColor(ImGuiCol_Border, edge);
  ImGui::Begin(id, nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing);
  ImGui::PopStyleColor(2);
}

void begin_region(const char* id, Rect rect, ImU32 fill, ImVec2 padding) {
  ImGui::SetNextWindowPos(rect.low);
  ImGui::SetNextWindowSize(rect.high - rect.low);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
  ImGui::PushStyleColor(ImGuiCol_WindowBg, fill);
  const ImGuiWindowFlags fixed = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                 ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus |
                                 ImGuiWindowFlags_NoFocusOnAppearing;
  ImGui::Begin(
      id, nullptr,
      padding.x > 0 ? fixed : fixed | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
  ImGui::PopStyleColor();
  ImGui::PopStyleVar(4);
}

// A view that a panel narrows draws back until it shows what it did, and comes in again when the panel goes.
void Stage::keep_in_view(Document& document, double aspect) {
  Camera& camera = document.scene.camera;
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const Fit now{document.source().get(), {window.x, window.y}, camera, aspect, camera, aspect};
  if (!fit_ || fit_->scan != now.scan || fit_->window != now.window || fit_->given != camera) fit_ = now;
  if (std::exchange(fit_->last_aspect, aspect) == aspect) return;
  const bool was_saved = document.is_as_saved();  // Opening a panel is no change that needs saving.
  camera = fit_->given =
      narrowed(fit_->chosen, corners_of(document.info(), document.scene.crop), fit_->aspect, aspect);
  if (was_saved) document.saved.scene.camera = camera;
}

Presenter& Stage::presenter_for(Side side, Presenter& first) {
  if (side != Side::right) return first;
  if (!second_presenter_)
    second_presenter_.emplace(*first.renderer().device(), first.path().kind() == PixelPath::Kind::host_copy);
  return *second_presenter_;
}

void Stage::draw_views(Rect rect, Session& session, Presenter& presenter, UiState& ui) {
  Document& document = *session.document();
  const SliceSettings& slices = document.scene.annotations.slices;
  const SliceSettings layout = slices.shown ? slices : SliceSettings{.panes = {Pane::volume}};
  const std::vector<View> views =
      views_of(document.scene, layout, {static_cast<int>(rect.width()), static_cast<int>(rect.height())},
               std::max(1, static_cast<int>(px(2))));
  const auto area_of = [&](const Tile& tile) {
    const glm::vec2 low(tile.x, tile.y),
        high = low + glm::max(glm::vec2(tile.size.width, tile.size.height), 1.0F);
    return ViewArea({rect.low + ImVec2(low.x, low.y), rect.low + ImVec2(high.x, high.y)});
  };
  ui.all_panes = ViewArea(rect).image;
  ui.first_pane = session.view_size = area_of(views.front().tile).image;
  if (is_side_by_side(document.scene)) ui.first_pane.width *= 2;
  if (!is_side_by_side(document.scene)) second_presenter_.reset();
  ui.shows_volume = false;
  if (session.gpu_lost()) return;
  try {
    for (const auto& [pane, side, tile] : views) {
      const ViewArea area = area_of(tile);
      const std::size_t place = side == Side::right ? 1 : 0;
      if (pane != Pane::volume) {
        slices_.at(place)
            .at(static_cast<std::size_t>(pane))
            .draw(pane, side, area, document, presenter.renderer(), ui);
        continue;
      }
      ui.shows_volume = true;
      session.view_size = area.image;
      keep_in_view(document, area.image.aspect());
      Presenter& own = presenter_for(side, presenter);
      const Scene before = place == 1 ? document.scene : Scene();
      volumes_.at(place).draw(side, area, session, own, ui);
      if (document.lease.plan().streams() && document.ready()) draw_detail(area.rect, own);
      // The left view has been drawn already, and has yet to follow what the mouse did in the right one.
      if (place == 1) ui.awaits_pane = ui.awaits_pane || !own.settled() || before != document.scene;
    }
  } catch (const Error& error) {
    session.notice = {error.what(), true};
  }
}

void Stage::draw_notice(Rect rect, Session& session) {
  constexpr double seconds_shown = 4;
  const std::string timed = session.notice && !session.notice->failure ? session.notice->text : "";
  if (std::exchange(timed_notice_, timed) != timed) notice_goes_at_ = ImGui::GetTime() + seconds_shown;
  if (!timed.empty() && ImGui::GetTime() >= notice_goes_at_) session.notice.reset();
  if (!session.notice) return;
  const Notice notice = *session.notice;
  const float width = std::min({text_size(notice.text).x + px(72), px(640), rect.width() - px(24)});
  begin_card("notice", {rect.centre().x, rect.low.y + px(14)}, {0.5F, 0}, width,
             notice.failure ? colour::bad : colour::line);
  ImGui::PushTextWrapPos(width - px(48));
  text(notice.text);
  landmark((notice.failure ? "failure " : "notice ") + notice.text);
  ImGui::PopTextWrapPos();
  const ImVec2 corner = ImGui::GetWindowPos() + ImVec2(width - px(22), px(20));
  draw_icon(Icon::close, corner, ImGui::IsWindowHovered() ? colour::text : colour::muted);
  landmark("dismiss", {corner, corner});
  if (ImGui::IsWindowHovered() && ImGui::IsMouseReleased(ImGuiMouseButton_Left)) session.notice.reset();
  ImGui::End();
}

std::optional<double> Stage::seconds_to_wake() const {
  if (timed_notice_.empty()) return seconds_to_step_;
  return std::min(notice_goes_at_ - ImGui::GetTime(), seconds_to_step_.value_or(INFINITY));
}

void Stage::draw(Rect rect, Session& session, Presenter& presenter, UiState& ui) {
  const float bar = std::round(px(transport_bar_height));
  if (session.document() != nullptr && session.document()->info().frames > 1 && rect.height() > 2 * bar) {
    rect.high.y -= bar;
    begin_region("transport", {{rect.low.x, rect.high.y}, rect.high + ImVec2(0, bar)}, colour::panel);
    transport_bar(session);
    ImGui::End();
  }
  if (session.document() != nullptr && !session.document()->scene.timeline.keys.empty() &&
      rect.height() > 2 * bar) {
    rect.high.y -= bar;
    begin_region("timeline", {{rect.low.x, rect.high.y}, rect.high + ImVec2(0, bar)}, colour::panel);
    timeline_.draw(*session.document(), ui);
    ImGui::End();
  } else {
    ui.previews_film = false;
  }
  begin_region("stage", rect, session.document() != nullptr ? colour::line : colour::well);
  ui.pointed.reset();
  ui.awaits_pane = false;
  if (session.document() != nullptr) {
    draw_views(rect, session, presenter, ui);
  } else {
    session.view_size = ViewArea(rect).image;
    if (!session.load_status()) draw_welcome(rect, ui);
  }
  ImGui::End();
  if (const std::optional<LoadStatus> status = session.load_status();
      status &&
      (session.streaming() == nullptr || session.streaming()->state() != Streaming::State::stepping))
    draw_loading(rect, session, *status);
  seconds_to_step_ = session.seconds_to_wake();
  draw_notice(rect, session);
}

}  // namespace pitchlight::gui
