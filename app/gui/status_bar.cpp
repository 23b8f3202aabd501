#include <fmt/core.h>

#include "app/gui/bars.hpp"
#include "app/gui/widgets.hpp"
#include "app/workbench/picking.hpp"
#include "app/workbench/readouts.hpp"

namespace pitchlight::gui {
namespace {

std::string probe_text(const Document& document, glm::dvec3 world) {
  const VolumeInfo& volume = document.info();
  const std::optional<Probe> found = probe(*document.volume->source, document.volume->selection, world);
  if (!found) return "";
  std::string line = to_string(found->voxel) + "   " + position_text(found->world, volume);
  if (!found->stored) return line;
  const std::string stored = stored_text(*found->stored, volume.type);
  if (volume.slope == 1 && volume.intercept == 0)
    return fmt::format("{}   = {} {}", line, stored, volume.value_unit);
  return fmt::format("{}   = {} (stored {})", line, value_text(volume.to_physical(*found->stored), volume),
                     stored);
}

}  // namespace

void status_bar(const Machine& machine, const Presenter& presenter, const Document* document,
                const UiState& ui) {
  const PixelPath& path = presenter.path();
  const ImVec2 corner = ImGui::GetWindowPos(), size = ImGui::GetWindowSize();
  const float middle = corner.y + size.y / 2;
  ImGui::SetCursorScreenPos({corner.x + px(10), middle - font_size(Font::body) / 2 - px(0.5F)});
  badge(path.name(), path.kind() == PixelPath::Kind::interop ? colour::good : colour::warning, path.reason());
  landmark("path " + path.name());

  std::string readout;
  if (document != nullptr) {
    if (const auto world = ui.pointed ? ui.pointed : document->scene.annotations.slices.crosshair)
      readout = probe_text(*document, *world);
  }
  draw_text({corner.x + size.x - px(12), middle}, readout, colour::text, Font::small_mono, {1, 0.5F});

  std::string detail = machine.name();
  if (!presenter.recent_frames().empty()) {
    const DrawnFrame& frame = presenter.recent_frames().back();
    detail += fmt::format("  ·  {} × {} in {:.1f} ms", frame.size.width, frame.size.height,
                          frame.times.prepare_ms + frame.times.march_ms + frame.present_ms);
  }
  detail += "  ·  " + path.reason();
  const float left = ImGui::GetItemRectMax().x + px(10);
  const float room = corner.x + size.x - px(36) - text_size(readout, Font::small_mono).x - left;
  draw_text({left, middle}, shortened(detail, room, Font::small), colour::muted, Font::small, {0, 0.5F});
}

}  // namespace pitchlight::gui
