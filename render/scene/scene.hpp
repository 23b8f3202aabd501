#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "render/scene/annotations.hpp"
#include "render/scene/camera.hpp"
#include "render/scene/clip_plane.hpp"
#include "render/scene/keyframe.hpp"
#include "render/scene/layer.hpp"
#include "render/scene/light.hpp"
#include "render/scene/selection.hpp"

namespace pitchlight {

inline constexpr std::size_t most_channels = 16, most_added_layers = 8;

// Everything that changes a picture. Source 0 is called the scan.
struct Scene {
  std::uint64_t step = 0;  // In time.
  Camera camera;
  RenderMode mode = RenderMode::dvr;
  std::vector<Layer> layers = std::vector<Layer>(1);
  Light light;
  Cinematic cinematic;
  Box crop = no_crop;  // In fractions of the scan's drawn box, along its index axes.
  ClipPlane clip;
  glm::dvec3 background{0.0};
  Annotations annotations;
  MaskSteps mask;
  Timeline timeline;

  bool operator==(const Scene&) const = default;
};

// Throws InputError unless the layers are these: first either channels of the scan, or all of it as colours
// or labels; then channels of added volumes, a volume at a time; then perhaps the labels of another source.
// Only one layer may be labels.
void check_layers(const Scene& scene);

// The layers that show the scan.
std::span<Layer> scan_layers(Scene& scene);
std::span<const Layer> scan_layers(const Scene& scene);
// Those of the other volumes, but for a segmentation.
std::span<Layer> added_layers(Scene& scene);
std::span<const Layer> added_layers(const Scene& scene);
// Both of these.
std::span<Layer> volume_layers(Scene& scene);
std::span<const Layer> volume_layers(const Scene& scene);
bool has_segmentation(const Scene& scene);  // Over the scan.

// Null where there is none.
Layer* label_layer(Scene& scene);
const Layer* label_layer(const Scene& scene);

bool is_side_by_side(const Scene& scene);
Scene seen_on(Side side, Scene scene);  // With the other side's layers hidden.

bool is_projection(RenderMode mode);
bool composites(RenderMode mode);
bool uses_light(const Scene& scene);  // Other than the headlight.

inline std::string_view name_of(RenderMode mode) {
  return mode_names.at(static_cast<std::size_t>(mode));
}

inline std::string_view name_of(Look look) {
  return look_names.at(static_cast<std::size_t>(look));
}

// `names` are those of an enumeration, in its order.
template <class Enumeration>
std::optional<Enumeration> named(std::span<const std::string_view> names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? std::nullopt : std::optional(static_cast<Enumeration>(found - names.begin()));
}

}  // namespace pitchlight
