#include "render/scene.hpp"

namespace pitchlight {

std::string_view name_of(RenderMode mode) {
  constexpr std::array<std::string_view, all_render_modes.size()> names{"dvr", "mip", "minip", "mean", "iso"};
  return names.at(static_cast<std::size_t>(mode));
}

std::optional<RenderMode> render_mode_named(std::string_view name) {
  for (const RenderMode mode : all_render_modes) {
    if (name_of(mode) == name) return mode;
  }
  return std::nullopt;
}

}  // namespace pitchlight
