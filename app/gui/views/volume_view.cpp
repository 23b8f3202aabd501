#include "app/gui/views/volume_view.hpp"

#include <fmt/core.h>
#include <glm/geometric.hpp>

#include <cmath>
#include <utility>

#include "app/engine/export/overlays.hpp"
#include "app/engine/export/slice_overlays.hpp"
#include "app/engine/export/visibility.hpp"
#include "app/engine/measure/picking.hpp"
#include "app/engine/measure/slices.hpp"
#include "app/gui/widgets/light_dial.hpp"
#include "app/gui/widgets/number_fields.hpp"
#include "app/gui/widgets/widgets.hpp"
#include "app/session/looks.hpp"

namespace pitchlight::gui {
namespace {

const AxisView* cube_face_under_mouse(const Scene& scene, const ViewArea& area) {
  return scene.annotations.overlays.orientation_cube ? cube_face_at(scene.camera, area.image, area.mouse())
                                                     : nullptr;
}

// Keeps what is under the mouse in its place. The target is held near the volume, as it is the pivot too.
void zoom_at_mouse(Camera& camera, const ViewArea& area, const VolumeInfo& volume, double factor) {
  const double height = view_height(camera) / factor, size = diagonal_of(volume);
  if ((factor > 1 && height < size / 5000) || (factor < 1 && height > size * 30)) return;
  const glm::dvec2 offset = area.mouse() - glm::dvec2(area.image.width, area.image.height) / 2.0;
  const Camera moved = panned(camera, offset * ((1 / factor - 1) / area.image.height));
  const bool stays_near = glm::distance(moved.target, box_point(volume, glm::dvec3(0.5))) < size / 2;
  camera = zoomed(stays_near ? moved : camera, factor);
}

void add_crosshair(const SliceSettings& slices, const WorldPen& pen) {
  const glm::dvec3 index = crosshair_index(slices, pen.volume);
  if (slices.alignment != Alignment::grid) {
    const std::array<SliceFrame, 3> frames = slice_frames(pen.volume, slices);
    for (const Pane pane : {Pane::axial, Pane::coronal, Pane::sagittal}) {
      const ClipPlane plane{true, pen.volume.to_world(index),
                            frames.at(static_cast<std::size_t>(pane)).axes.forward};
      const std::vector<glm::dvec3> outline = cut_outline(corners_of(pen.volume), plane);
      for (std::size_t i = 0; i < outline.size(); ++i)
        pen.line(outline[i], outline[(i + 1) % outline.size()],
                 colour::faded(std::bit_cast<ImU32>(ink_of(pane)), 0.5F), 1);
    }
    return;
  }
  const Box box = drawn_box(pen.volume.size);
  for (int axis = 0; axis < 3; ++axis) {
    glm::dvec3 from = index, to = index;
    from[axis] = box.low[axis];
    to[axis] = box.high[axis];
    pen.line(pen.volume.to_world(from), pen.volume.to_world(to), colour::faded(colour::text, 0.45F), 1);
  }
}

void draw_probe_ring(const Scene& scene, const VolumeInfo& volume, const ViewArea& area) {
  const auto centre =
      project(scene.camera, area.image, volume.to_world(crosshair_index(scene.annotations.slices, volume)));
  if (!centre) return;
  canvas().AddCircle(area.to_screen(*centre), px(5), colour::faded(colour::well, 0.8F), 0, px(3.5F));
  canvas().AddCircle(area.to_screen(*centre), px(5), colour::text, 0, px(1.5F));
}

void mark_cube_faces(const Scene& scene, const VolumeInfo& volume, const ViewArea& area, bool hovered) {
  if (!scene.annotations.overlays.orientation_cube) return;
  for (const CubeFace& face : orientation_cube(scene.camera, area.image)) {
    const ImVec2 middle = area.to_screen((face.patch.corners[0] + face.patch.corners[2]) / 2.0);
    landmark("cube " + std::string(face.view->name(volume)), {middle, middle});
    if (!hovered || face.view != cube_face_under_mouse(scene, area)) continue;
    for (const glm::dvec2 corner : face.patch.corners) canvas().PathLineTo(area.to_screen(corner));
    canvas().PathFillConvex(colour::faded(colour::accent, 0.35F));
    tooltip("Look from this side: " + std::string(face.view->name(volume)));
  }
}

// It goes when the picture is finished.
void draw_sample_progress(Rect view, int taken, int wanted) {
  if (taken >= wanted) return;
  const float done = view.width() * static_cast<float>(taken) / static_cast<float>(wanted);
  canvas().AddRectFilled({view.low.x, view.high.y - px(2)}, {view.low.x + done, view.high.y}, colour::accent);
  draw_text({view.centre().x, view.high.y - px(10)}, fmt::format("{} of {} samples", taken, wanted),
            colour::faint, Font::small, {0.5F, 1});
}

}  // namespace

VolumeView::Drag VolumeView::begin_drag(const ViewArea& area, Document& document, const UiState& ui) {
  Scene& scene = document.scene;
  if (ImGui::IsMouseDown(ImGuiMouseButton_Right)) return Drag::zoom;
  if (ImGui::IsMouseDown(ImGuiMouseButton_Middle) || ImGui::GetIO().KeyShift) return Drag::pan;
  if (ImGui::GetIO().KeyCtrl && (scene.mode == RenderMode::dvr || scene.mode == RenderMode::cinematic))
    return Drag::light;
  if (cube_face_under_mouse(scene, area) != nullptr) return Drag::orbit;
  if (ui.tool == Tool::crop && crop_.grab(scene, document.info(), area)) return Drag::crop;
  if (ui.tool == Tool::clip && clip_.grab(scene, document.info(), area)) return Drag::clip;
  if (ui.tool == Tool::scissors) return Drag::scissors;
  if (ui.tool == Tool::ruler &&
      marks_.press(scene.annotations.marks, ui.mark_kind, ui.pointed, {scene.camera, area}))
    return Drag::ruler;
  return Drag::orbit;
}

void VolumeView::continue_drag(const ViewArea& area, Document& document, const UiState& ui) {
  Scene& scene = document.scene;
  const glm::dvec2 shift = area.mouse_delta() / static_cast<double>(area.image.height);
  dragged_far_ = dragged_far_ || ImGui::IsMouseDragging(ImGuiMouseButton_Left, px(3));
  if (shift == glm::dvec2(0.0)) return;
  constexpr double radians_a_height = 4;
  if (drag_ == Drag::orbit && dragged_far_)
    scene.camera = orbited(scene.camera, -radians_a_height * shift.x, radians_a_height * shift.y);
  if (drag_ == Drag::pan) scene.camera = panned(scene.camera, shift);
  if (drag_ == Drag::zoom) scene.camera = zoomed(scene.camera, std::exp(-3 * shift.y));
  if (drag_ == Drag::light) move_key_light(scene, ImGui::GetIO().MouseDelta * (2.5F / area.rect.height()));
  if (drag_ == Drag::crop) crop_.drag(scene, document.info(), area);
  if (drag_ == Drag::clip) clip_.drag(scene, area);
  if (drag_ == Drag::ruler) marks_.drag(scene.annotations.marks, ui.pointed, {scene.camera, area});
}

void VolumeView::end_drag(const ViewArea& area, Document& document, const UiState& ui) {
  Scene& scene = document.scene;
  marks_.release(scene.annotations.marks);
  if (std::exchange(drag_, Drag::none) != Drag::orbit || dragged_far_) return;
  if (const AxisView* view = cube_face_under_mouse(scene, area)) {
    scene.camera = seen_from(scene.camera, *view);
  } else if (ui.tool == Tool::orbit) {
    // A click on the background puts the probe away, unless the slices hang on it.
    SliceSettings& slices = scene.annotations.slices;
    if (ui.pointed || !slices.shown) slices.crosshair = ui.pointed;
  }
}

void VolumeView::follow_mouse(const ViewArea& area, Document& document, Renderer& renderer, UiState& ui) {
  Scene& scene = document.scene;
  const bool hovered = ImGui::IsItemHovered();
  if ((hovered && drag_ == Drag::none) || drag_ == Drag::ruler || (drag_ == Drag::orbit && !dragged_far_)) {
    if (!picked_) picked_.emplace(renderer.device());
    ui.pointed =
        pick(renderer, document.lease, seen(document), area.image, glm::floor(area.mouse()), *picked_);
  }
  if (ImGui::IsItemActivated()) {
    drag_ = begin_drag(area, document, ui);
    dragged_far_ = false;
  } else if (drag_ != Drag::none) {
    continue_drag(area, document, ui);
    if (!ImGui::IsItemActive()) end_drag(area, document, ui);
  }
  if (drag_ != Drag::none) return;
  crop_.release();
  clip_.release();
  if (!hovered) return;
  if ((ui.tool == Tool::crop && crop_.grab(scene, document.info(), area)) ||
      (ui.tool == Tool::clip && clip_.grab(scene, document.info(), area)))
    ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  if (const float turn = ImGui::GetIO().MouseWheel; turn != 0) {
    zoom_at_mouse(scene.camera, area, document.info(), std::pow(1.15, turn));
    ui.note_wheel();
  }
}

void VolumeView::follow_scissors(const ViewArea& area, Session& session, const UiState& ui) {
  constexpr std::size_t most_points = 4096;
  if (drag_ == Drag::scissors) {
    if (loop_.empty() || (!area.near_mouse(loop_.back(), 4) && loop_.size() < most_points))
      loop_.push_back(area.mouse());
    for (const auto& [ink, width] : {std::pair(colour::well, 3.5F), std::pair(colour::accent, 1.5F)}) {
      for (const glm::dvec2 point : loop_) canvas().PathLineTo(area.to_screen(point));
      canvas().PathStroke(ink, ImDrawFlags_Closed, px(width));
    }
    return;
  }
  if (loop_.empty()) return;
  Lasso lasso{session.document()->scene.camera, std::exchange(loop_, {})};
  for (glm::dvec2& point : lasso.outline)
    point = glm::dvec2(point.x - area.image.width / 2.0, area.image.height / 2.0 - point.y) /
            static_cast<double>(area.image.height);
  cut_with_lasso(session, std::move(lasso), ui.scissors_keep);
}

void VolumeView::explain_blank(const ViewArea& area, const Document& document, const Presenter& presenter,
                               const UiState& ui) {
  if (explained_frame_ == presenter.frames_drawn()) return;
  why_blank_.clear();
  if (!presenter.settled() || ui.interacting() || !document.ready() || document.playback.playing) return;
  explained_frame_ = presenter.frames_drawn();
  why_blank_ = why_invisible(presenter.renderer(), document.lease, seen(document), area.image);
}

void VolumeView::draw(Side side, const ViewArea& area, Session& session, Presenter& presenter, UiState& ui) {
  Document& document = *session.document();
  side_ = side;
  const char* name = side == Side::right ? "right view" : "view";
  ImGui::SetCursorScreenPos(area.rect.low);
  ImGui::InvisibleButton(name, area.rect.high - area.rect.low,
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                             ImGuiButtonFlags_MouseButtonMiddle);
  landmark(name);
  follow_mouse(area, document, presenter.renderer(), ui);
  const Scene scene = seen(document);
  const VolumeInfo& volume = document.info();
  const SliceSettings& slices = scene.annotations.slices;
  Drawing overlays = overlays_of(scene, volume, area.image, legend_of(document.lease));
  const WorldPen pen{overlays, scene.camera, volume, area};
  if (slices.shown) add_crosshair(slices, pen);
  if (ui.tool == Tool::crop) crop_.draw(scene, pen);
  if (ui.tool == Tool::clip) clip_.draw(scene, pen);
  const Depths depths = std::ranges::any_of(overlays, has_depth) ? Depths::hiding : Depths::none;
  if (!ui.interacting() && !document.playback.playing && !session.load_status())
    presenter.use_spare_memory(document.lease);
  presenter.update(document.lease, scene, area.image, depths, ui.interacting());
  explain_blank(area, document, presenter, ui);

  canvas().PushClipRect(area.rect.low, area.rect.high, true);
  display_.queue(presenter.film(), area, overlays);
  painter_.paint(overlays, area);
  mark_cube_faces(scene, volume, area, ImGui::IsItemHovered() && drag_ == Drag::none);
  if (slices.shown || slices.crosshair) draw_probe_ring(scene, volume, area);
  if (ui.tool == Tool::ruler) MarkTool::draw_handles(scene.annotations.marks, {scene.camera, area});
  follow_scissors(area, session, ui);
  if (drag_ == Drag::light) {
    const ImVec2 corner{area.rect.centre().x - px(48), area.rect.high.y - px(140)};
    draw_light_dial({corner, corner + px(96, 96)}, scene.light, true);
  }
  if (scene.mode == RenderMode::cinematic)
    draw_sample_progress(area.rect, presenter.samples_taken(), scene.cinematic.samples);
  if (!why_blank_.empty()) {
    draw_banner(area.rect.centre() - px(0, 30), std::min(px(440), area.rect.width() - px(20)),
                "Nothing is visible. " + why_blank_, colour::warning);
    landmark("nothing visible", area.rect);
  }
  canvas().PopClipRect();
}

}  // namespace pitchlight::gui
