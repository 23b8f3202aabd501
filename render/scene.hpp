#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "render/annotations.hpp"
#include "render/camera.hpp"
#include "render/layers.hpp"
#include "render/light.hpp"
#include "render/transfer_function.hpp"
#include "render/volume_info.hpp"

namespace pitchlight {

enum class RenderMode { dvr, mip, minip, mean, iso, cinematic };

inline constexpr std::array all_render_modes{RenderMode::dvr,  RenderMode::mip, RenderMode::minip,
                                             RenderMode::mean, RenderMode::iso, RenderMode::cinematic};

std::string_view name_of(RenderMode mode);
std::optional<RenderMode> render_mode_named(std::string_view name);

// In world space. Cuts away the side that the normal points to.
struct ClipPlane {
  bool enabled = false;
  glm::dvec3 point{0.0};
  glm::dvec3 normal{0, -1, 0};

  bool operator==(const ClipPlane&) const = default;
};

// Everything that changes the picture of a volume.
struct Scene {
  Selection selection;
  Camera camera;
  RenderMode mode = RenderMode::dvr;
  TransferFunction transfer;  // Of the selected channel.
  bool visible = true;        // The selected channel, or all of an RGB volume.
  Colouring colouring = Colouring::transfer;
  std::vector<Channel> other_channels;  // Fewer than most_channels. For Colouring::transfer.
  LabelLook labels;                     // Of the volume itself, or of a segmentation over it.
  Light light;
  Cinematic cinematic;
  double iso_value = 0;  // Physical. The surface takes the transfer function's colour there.
  Box crop{glm::dvec3(0.0), glm::dvec3(1.0)};  // In fractions of the drawn box, along the index axes.
  ClipPlane clip;
  glm::dvec3 background{0.0};
  Annotations annotations;

  bool operator==(const Scene&) const = default;
};

// The channels beside the selected one that a scene needs resident, hidden ones too.
std::vector<std::uint64_t> companion_channels(const Scene& scene, const VolumeInfo& volume);

}  // namespace pitchlight
