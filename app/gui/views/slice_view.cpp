#include "app/gui/views/slice_view.hpp"

#include <fmt/core.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/engine/export/overlays.hpp"
#include "app/engine/export/slice_overlays.hpp"
#include "app/engine/measure/slice_image.hpp"
#include "app/gui/widgets/icons.hpp"
#include "app/gui/widgets/widgets.hpp"

namespace pitchlight::gui {
namespace {

struct TurnHandle {
  Pane turned;
  glm::dvec2 seen;
};

glm::dvec2 crosshair_in(const SliceShot& shot) {
  return project(shot.camera, shot.image, shot.sheet.point).value();
}

// One on each arm of the crosshair.
std::vector<TurnHandle> turn_handles(const SliceShot& shot, const Document& document) {
  const auto frames = slice_frames(document.info(), document.scene.annotations.slices);
  std::vector<TurnHandle> handles;
  for (const Pane other : {Pane::axial, Pane::coronal, Pane::sagittal}) {
    if (other == shot.pane) continue;
    const glm::dvec2 arm = crossing_direction(shot, frames.at(static_cast<std::size_t>(other))) *
                           (0.36 * std::min(shot.image.width, shot.image.height));
    handles.insert(handles.end(), {{other, crosshair_in(shot) + arm}, {other, crosshair_in(shot) - arm}});
  }
  return handles;
}

void draw_turn_handles(const SliceShot& shot, const ViewArea& area, const Document& document, bool shown) {
  for (const auto& [turned, seen] : turn_handles(shot, document)) {
    const ImVec2 centre = area.to_screen(seen);
    landmark(fmt::format("turn {} in {}", pane_names.at(static_cast<std::size_t>(turned)), shot.frame.name),
             {centre, centre});
    if (!shown) continue;
    const bool hot = area.near_mouse(seen, 8);
    canvas().AddCircleFilled(centre, px(hot ? 6.5F : 5), colour::well);
    canvas().AddCircleFilled(centre, px(hot ? 5 : 3.5F), std::bit_cast<ImU32>(ink_of(turned)));
    if (hot) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  }
}

// The first pane goes back to being the 3D view, and any other becomes the first.
void enlarge(SliceSettings& slices, Pane pane) {
  const auto other = std::ranges::find(slices.panes, slices.panes.front() == pane ? Pane::volume : pane);
  if (other != slices.panes.end()) {
    std::iter_swap(slices.panes.begin(), other);
  } else {
    slices.panes = SliceSettings().panes;
  }
  slices.arrangement = Arrangement::first_large;
}

}  // namespace

void SliceView::follow_drag(const SliceShot& shot, const ViewArea& area, Document& document,
                            const UiState& ui) {
  Annotations& annotations = document.scene.annotations;
  const glm::dvec3 pointed = point_on_slice(shot.camera, area.image, area.mouse());
  const glm::dvec2 shift = area.mouse_delta() / static_cast<double>(area.image.height);
  if (ImGui::IsItemActivated()) {
    turns_ = ui.tool != Tool::ruler &&
             std::ranges::any_of(turn_handles(shot, document),
                                 [&](const TurnHandle& handle) { return area.near_mouse(handle.seen, 8); });
  }
  if (ImGui::IsMouseDown(ImGuiMouseButton_Right)) {
    const ValueRange window = slice_window(document.lease, document.scene, document.edited());
    const double width = window.width() * std::exp(2 * shift.x),
                 level = window.centre() + window.width() * shift.y;
    if (shift != glm::dvec2(0.0))
      set_slice_window(document.scene, document.edited(), {level - width / 2, level + width / 2});
  } else if (ImGui::IsMouseDown(ImGuiMouseButton_Middle) || ImGui::GetIO().KeyShift) {
    annotations.slices.zooms.at(static_cast<std::size_t>(shot.pane)).pan +=
        glm::dvec2(-shift.x, shift.y) * view_height(shot.camera);
  } else if (turns_) {
    const glm::dvec2 now = area.mouse() - crosshair_in(shot), before = now - area.mouse_delta();
    const double radians = std::atan2(before.x * now.y - before.y * now.x, glm::dot(before, now));
    if (radians != 0 && !ImGui::IsItemActivated())
      turn_slices(annotations.slices, document.info(), shot.frame.axes.forward, radians);
  } else if (ui.tool != Tool::ruler) {
    move_crosshair(annotations.slices, document.info(), pointed);
  } else if (ImGui::IsItemActivated()) {
    marks_.press(annotations.marks, ui.mark_kind, pointed, {shot.camera, area, &shot.sheet});
  } else {
    marks_.drag(annotations.marks, pointed, {shot.camera, area, &shot.sheet});
  }
}

void SliceView::follow_wheel(const SliceShot& shot, glm::dvec3 pointed, Document& document) {
  SliceSettings& slices = document.scene.annotations.slices;
  const VolumeInfo& volume = document.info();
  const CameraAxes& axes = shot.frame.axes;
  const ImGuiIO& io = ImGui::GetIO();
  if (io.KeyCtrl) {
    SliceZoom& zoom = slices.zooms.at(static_cast<std::size_t>(shot.pane));
    const double factor = std::clamp(zoom.factor * std::pow(1.2, io.MouseWheel), 1.0, 200.0);
    const glm::dvec2 offset(glm::dot(pointed - shot.camera.target, axes.right),
                            glm::dot(pointed - shot.camera.target, axes.up));
    zoom = {factor, factor == 1 ? glm::dvec2(0.0) : zoom.pan + offset * (1 - zoom.factor / factor)};
    return;
  }
  double count = 0;
  wheel_remainder_ = std::modf(wheel_remainder_ + io.MouseWheel, &count);  // A touchpad sends fractions.
  const glm::dvec3 step = shot.frame.axis ? glm::dvec3(volume.index_to_world[*shot.frame.axis])
                                          : axes.forward * slice_pitch(shot.frame, volume);
  move_crosshair(slices, volume, shot.sheet.point + step * count);
}

void SliceView::follow_mouse(const SliceShot& shot, const ViewArea& area, Document& document, UiState& ui) {
  if (ImGui::IsItemDeactivated()) marks_.release(document.scene.annotations.marks);
  if (!ImGui::IsItemHovered() && !ImGui::IsItemActive()) return;
  const glm::dvec3 pointed = point_on_slice(shot.camera, area.image, area.mouse());
  ui.pointed = pointed;
  if (ImGui::IsItemActive()) follow_drag(shot, area, document, ui);
  if (ImGui::GetIO().MouseWheel == 0) return;
  ui.note_wheel();
  follow_wheel(shot, pointed, document);
}

void SliceView::update_picture(const SliceShot& shot, Side side, const Document& document,
                               Renderer& renderer) {
  Subject subject{document.lease.revision(), shot, seen_on(side, document.shown())};
  const SliceSettings& slices = document.scene.annotations.slices;
  subject.scene.camera = {};
  subject.scene.timeline = {};
  subject.scene.annotations = {.slices = {.window = slices.window,
                                          .coloured = slices.coloured,
                                          .smooth = slices.smooth,
                                          .slab_mode = slices.slab_mode}};
  if (!document.lease.plan().streams()) {
    reading_ = {};
    if (std::exchange(subject_, subject) != subject)
      picture_.upload(slice_image(renderer, document.lease, subject.scene, shot));
    return;
  }
  // A slice that comes soon follows the last one directly. A slow one has the coarsest level in its place.
  constexpr double soon_ms = 150;
  if (reading_.ready()) {
    picture_.upload(reading_.take());
    shows_stand_in_ = false;
  }
  const bool late = reading_.pending() && (shows_stand_in_ || reading_for_.ms() > soon_ms);
  const bool starts = subject != subject_ && (late || !reading_.pending());
  if (late && (starts || !shows_stand_in_)) {
    picture_.upload(slice_image(renderer, document.lease, subject.scene, shot, {.at_once = true}));
    shows_stand_in_ = true;
  }
  if (!starts) return;
  subject_ = subject;
  reading_for_ = {};
  reading_.start(
      [&renderer, lease = document.lease, subject = std::move(subject)](const Progress& progress) mutable {
        // The result may wait long to be taken, and must not pin the fields meanwhile.
        const Lease own = std::move(lease);
        return slice_image(renderer, own, subject.scene, subject.shot, {.stop = progress.stop});
      });
}

void SliceView::draw(Pane pane, Side side, const ViewArea& area, Document& document, Renderer& renderer,
                     UiState& ui) {
  const VolumeInfo& volume = document.info();
  Annotations& annotations = document.scene.annotations;
  SliceShot shot(pane, annotations.slices, volume, area.image);
  const std::string name = (side == Side::right ? "right " : "") + std::string(shot.frame.name);
  const Rect corner{{area.rect.high.x - px(32), area.rect.low.y + px(2)},
                    {area.rect.high.x, area.rect.low.y + px(30)}};
  ImGui::SetCursorScreenPos(area.rect.low);
  landmark("slice " + name, area.rect);
  bool pointed_at = false;
  if (!ImGui::IsMouseHoveringRect(corner.low, corner.high) || ImGui::IsMouseDragging(ImGuiMouseButton_Left)) {
    ImGui::InvisibleButton(name.c_str(), area.rect.high - area.rect.low,
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    follow_mouse(shot, area, document, ui);
    pointed_at = ImGui::IsItemHovered() || ImGui::IsItemActive();
    shot = SliceShot(pane, annotations.slices, volume, area.image);
  }
  update_picture(shot, side, document, renderer);
  ui.awaits_pane = ui.awaits_pane || reading_.pending();

  canvas().PushClipRect(area.rect.low, area.rect.high, true);
  canvas().AddRectFilled(area.rect.low, area.rect.high, colour::well);
  if (!picture_.empty()) canvas().AddImage(picture_.id(), area.rect.low, area.rect.high);
  painter_.paint(slice_overlays(document.scene, volume, shot, {true, true, true}, 0.9 * px(1) * area.density),
                 area);
  draw_turn_handles(shot, area, document, pointed_at && ui.tool != Tool::ruler);
  if (ui.tool == Tool::ruler) MarkTool::draw_handles(annotations.marks, {shot.camera, area, &shot.sheet});
  ImGui::SetCursorScreenPos(corner.low);
  const bool first = annotations.slices.panes.front() == pane;
  if (icon_button(("enlarge " + name).c_str(), first ? Icon::cube : Icon::enlarge,
                  first ? "Change places with the 3D view" : "Make this the large view"))
    enlarge(annotations.slices, pane);
  canvas().PopClipRect();
}

}  // namespace pitchlight::gui
