#include "app/gui/views/slice_view.hpp"

#include <fmt/core.h>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/engine/export/overlays.hpp"
#include "app/engine/measure/slice_image.hpp"
#include "app/gui/widgets/icons.hpp"
#include "app/gui/widgets/widgets.hpp"

namespace pitchlight::gui {
namespace {

constexpr std::array<ImU32, 3> slice_inks{colour::blue, colour::good, colour::bad};

bool lies_on_slice(const Ruler& ruler, const SliceFrame& frame, const Document& document) {
  const double slice = crosshair_index(document.scene.annotations.slices, document.info())[frame.axis];
  const auto on_slice = [&](glm::dvec3 end) {
    return std::abs(document.info().to_index(end)[frame.axis] - slice) <= 0.5;
  };
  return on_slice(ruler.from) && on_slice(ruler.to);
}

// Each line is where another slice crosses this one, and has that slice's colour.
void draw_crosshair(int which, const Camera& camera, const ViewArea& area, const VolumeInfo& volume,
                    glm::dvec3 index) {
  const std::array<SliceFrame, 3> frames = slice_frames(volume);
  const glm::dvec2 centre = project(camera, area.image, volume.to_world(index)).value();
  for (int other = 0; other < 3; ++other) {
    if (other == which) continue;
    glm::dvec3 next = index;
    next[3 - frames[which].axis - frames[other].axis] += 1;
    const glm::vec2 along =
        glm::normalize(project(camera, area.image, volume.to_world(next)).value() - centre);
    for (const float sign : {-1.0F, 1.0F}) {
      const ImVec2 ray = ImVec2(along.x, along.y) * sign, start = area.to_screen(glm::floor(centre));
      canvas().AddLine(start + ray * px(7), start + ray * 2e4F, colour::faded(slice_inks[other], 0.6F),
                       px(1));
    }
  }
}

void draw_captions(int which, const SliceFrame& frame, const Rect& rect, const VolumeInfo& volume,
                   glm::dvec3 index) {
  const std::array counts{volume.size.x, volume.size.y, volume.size.z};
  const std::string place =
      fmt::format("{} = {} (0 to {})", "xyz"[frame.axis], index[frame.axis], counts[frame.axis] - 1);
  const float name_width = text_size(frame.name, Font::small).x;
  canvas().AddRectFilled(rect.low + px(4, 4),
                         rect.low + px(24, 24) + ImVec2(name_width + text_size(place, Font::small).x, 0),
                         colour::faded(colour::well, 0.75F), px(4));
  draw_text(rect.low + px(10, 7), frame.name, slice_inks[which]);
  draw_text(rect.low + px(18, 7) + ImVec2(name_width, 0), place, colour::muted);
  const ImVec2 middle = rect.centre();
  draw_text({rect.low.x + px(6), middle.y - px(10)}, direction_letter(-frame.axes.right, volume),
            colour::muted, Font::small, {0, 0.5F});
  draw_text({rect.high.x - px(6), middle.y - px(10)}, direction_letter(frame.axes.right, volume),
            colour::muted, Font::small, {1, 0.5F});
  draw_text({middle.x - px(12), rect.high.y - px(5)}, direction_letter(-frame.axes.up, volume), colour::muted,
            Font::small, {0.5F, 1});
}

}  // namespace

void SliceView::follow_mouse(const SliceFrame& frame, const Camera& camera, const ViewArea& area,
                             Document& document, UiState& ui) {
  Annotations& annotations = document.scene.annotations;
  const VolumeInfo& volume = document.info();
  const ImGuiIO& io = ImGui::GetIO();
  if (ImGui::IsItemDeactivated()) ruler_.release(annotations.rulers);
  if (!ImGui::IsItemHovered() && !ImGui::IsItemActive()) return;
  const glm::dvec3 pointed = point_on_slice(camera, area.image, area.mouse());
  ui.pointed = pointed;
  const glm::dvec2 shift = area.mouse_delta() / static_cast<double>(area.image.height);
  if (ImGui::IsItemActive()) {
    if (ImGui::IsMouseDown(ImGuiMouseButton_Right)) {
      const ValueRange window = slice_window(document.lease, document.scene, document.edited());
      const double width = window.width() * std::exp(2 * shift.x),
                   level = window.centre() + window.width() * shift.y;
      if (shift != glm::dvec2(0.0))
        set_slice_window(document.scene, document.edited(), {level - width / 2, level + width / 2});
    } else if (ImGui::IsMouseDown(ImGuiMouseButton_Middle) || io.KeyShift) {
      zoom_.pan += glm::dvec2(-shift.x, shift.y) * view_height(camera);
    } else if (ui.tool != Tool::ruler) {
      annotations.slices.crosshair = volume.to_world(clamped_index(volume.to_index(pointed), volume));
    } else if (ImGui::IsItemActivated()) {
      ruler_.press(annotations.rulers, pointed, camera, area,
                   [&](const Ruler& ruler) { return lies_on_slice(ruler, frame, document); });
    } else {
      ruler_.drag(annotations.rulers, pointed, camera, area);
    }
  }
  if (io.MouseWheel == 0) return;
  ui.note_wheel();
  if (io.KeyCtrl) {
    const double factor = std::clamp(zoom_.factor * std::pow(1.2, io.MouseWheel), 1.0, 200.0);
    const glm::dvec2 offset(glm::dot(pointed - camera.target, frame.axes.right),
                            glm::dot(pointed - camera.target, frame.axes.up));
    zoom_ = {factor, factor == 1 ? glm::dvec2(0.0) : zoom_.pan + offset * (1 - zoom_.factor / factor)};
  } else {
    double slices = 0;
    wheel_remainder_ = std::modf(wheel_remainder_ + io.MouseWheel, &slices);  // A touchpad sends fractions.
    glm::dvec3 index = crosshair_index(annotations.slices, volume);
    index[frame.axis] += slices;
    annotations.slices.crosshair = volume.to_world(clamped_index(index, volume));
  }
}

void SliceView::update_picture(const Camera& camera, const ViewArea& area, const Document& document,
                               Renderer& renderer) {
  Subject subject{document.lease.revision(), area.image, document.shown()};
  // Turning the 3D view, or moving within the slice, changes nothing here.
  subject.scene.camera = camera;
  subject.scene.annotations.slices.crosshair.reset();
  if (!document.lease.plan().streams()) {
    reading_ = {};
    if (std::exchange(subject_, subject) != subject)
      picture_.upload(slice_image(renderer, document.lease, subject.scene, camera, area.image));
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
    picture_.upload(
        slice_image(renderer, document.lease, subject.scene, camera, area.image, {.at_once = true}));
    shows_stand_in_ = true;
  }
  if (!starts) return;
  subject_ = subject;
  reading_for_ = {};
  reading_.start(
      [&renderer, lease = document.lease, subject = std::move(subject)](const Progress& progress) mutable {
        // The result may wait long to be taken, and must not pin the fields meanwhile.
        const Lease own = std::move(lease);
        return slice_image(renderer, own, subject.scene, subject.scene.camera, subject.image,
                           {.stop = progress.stop});
      });
}

void SliceView::draw(int which, const ViewArea& area, Document& document, Renderer& renderer, UiState& ui) {
  const VolumeInfo& volume = document.info();
  const Annotations& annotations = document.scene.annotations;
  const SliceFrame frame = slice_frames(volume)[which];
  if (std::exchange(zoomed_grid_, volume.index_to_world) != volume.index_to_world) zoom_ = {};
  const auto current_camera = [&] {
    return slice_camera(frame, volume, crosshair_index(annotations.slices, volume), zoom_, area.image);
  };
  const std::string name(frame.name), enlarge = "enlarge " + name;
  const Rect corner{{area.rect.high.x - px(32), area.rect.low.y + px(2)},
                    {area.rect.high.x, area.rect.low.y + px(30)}};
  ImGui::SetCursorScreenPos(area.rect.low);
  landmark("slice " + name, area.rect);
  if (!ImGui::IsMouseHoveringRect(corner.low, corner.high) || ImGui::IsMouseDragging(ImGuiMouseButton_Left)) {
    ImGui::InvisibleButton(name.c_str(), area.rect.high - area.rect.low,
                           ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight |
                               ImGuiButtonFlags_MouseButtonMiddle);
    follow_mouse(frame, current_camera(), area, document, ui);
  }
  const Camera camera = current_camera();
  update_picture(camera, area, document, renderer);
  ui.awaits_slice = ui.awaits_slice || reading_.pending();

  Drawing drawing;
  const double unit = 0.9 * px(1) * area.density;
  for (const Ruler& ruler : annotations.rulers) {
    if (lies_on_slice(ruler, frame, document)) add_ruler(drawing, ruler, camera, volume, area.image, unit);
  }
  add_scale_bar(drawing, camera, volume, area.image, unit, {190, 197, 210, 255});

  canvas().PushClipRect(area.rect.low, area.rect.high, true);
  canvas().AddRectFilled(area.rect.low, area.rect.high, colour::well);
  if (!picture_.empty()) canvas().AddImage(picture_.id(), area.rect.low, area.rect.high);
  const glm::dvec3 index = crosshair_index(annotations.slices, volume);
  draw_crosshair(which, camera, area, volume, index);
  painter_.paint(drawing, area);
  draw_captions(which, frame, area.rect, volume, index);
  ImGui::SetCursorScreenPos(corner.low);
  const bool enlarged = ui.enlarged_slice == which;
  if (icon_button(enlarge.c_str(), enlarged ? Icon::cube : Icon::enlarge, "Change places with the 3D view"))
    ui.enlarged_slice = enlarged ? std::nullopt : std::optional(which);
  canvas().PopClipRect();
}

}  // namespace pitchlight::gui
