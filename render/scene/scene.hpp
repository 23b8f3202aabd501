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

inline constexpr std::size_t most_channels = 4;

// Everything that changes a picture. Rays cross the box of source 0, which is called the scan.
struct Scene {
  std::uint64_t step = 0;  // In time.
  Camera camera;
  RenderMode mode = RenderMode::dvr;
  std::vector<Layer> layers = std::vector<Layer>(1);
  Light light;
  Cinematic cinematic;
  Box crop = no_crop;  // In fractions of the drawn box, along the index axes.
  ClipPlane clip;
  glm::dvec3 background{0.0};
  Annotations annotations;
  MaskSteps mask;
  Timeline timeline;

  bool operator==(const Scene&) const = default;
};

// Throws InputError unless the layers are these: first either up to four channels of the scan, or all of it
// as colours or labels; then perhaps the labels of another source. Only one layer may be labels.
void check_layers(const Scene& scene);

// The layers that show the scan.
std::span<Layer> scan_layers(Scene& scene);
std::span<const Layer> scan_layers(const Scene& scene);
bool has_segmentation(const Scene& scene);  // Over the scan.

// Null where there is none.
Layer* label_layer(Scene& scene);
const Layer* label_layer(const Scene& scene);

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
