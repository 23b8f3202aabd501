#include "render/looks/first_scene.hpp"

#include "render/looks/first_transfer.hpp"
#include "render/looks/first_view.hpp"

namespace pitchlight {

Scene first_scene(const VolumeInfo& volume, const ValueSample& values, std::uint64_t channel) {
  const SampledChannel shown(volume, values, channel);
  const DataKind kind = shown.subject.kind;
  return {.camera = first_camera(volume, kind),
          .layers = {{.channel = channel,
                      .transfer = automatic_transfer(shown, RenderMode::dvr),
                      .iso_value = automatic_iso_value(shown),
                      .inverted = volume.inverted}},
          .background = {0.035, 0.04, 0.055},
          .annotations = {.slices = {.shown = kind == DataKind::electron_microscopy || is_thin_stack(volume),
                                     .window = volume.channels == 1 ? shown.stated.window : std::nullopt}}};
}

}  // namespace pitchlight
