#include "render/scene.hpp"

namespace pitchlight {

std::string_view name_of(RenderMode mode) {
  constexpr std::array<std::string_view, all_render_modes.size()> names{"dvr",  "mip", "minip",
                                                                        "mean", "iso", "cinematic"};
  return names.at(static_cast<std::size_t>(mode));
}

std::optional<RenderMode> render_mode_named(std::string_view name) {
  for (const RenderMode mode : all_render_modes) {
    if (name_of(mode) == name) return mode;
  }
  return std::nullopt;
}

std::vector<std::uint64_t> companion_channels(const Scene& scene, const VolumeInfo& volume) {
  std::vector<std::uint64_t> indices;
  if (scene.colouring == Colouring::transfer) {
    for (const Channel& channel : scene.other_channels) indices.push_back(channel.index);
  } else if (scene.colouring == Colouring::rgb) {
    for (std::uint64_t index = 0; index < volume.channels && index < most_channels; ++index)
      indices.push_back(index);
  }
  std::erase(indices, scene.selection.channel);
  return indices;
}

}  // namespace pitchlight
