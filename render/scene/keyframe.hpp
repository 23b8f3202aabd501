#pragma once

#include "render/scene/camera.hpp"
#include "render/scene/clip_plane.hpp"
#include "render/scene/layer.hpp"

namespace pitchlight {

// How a film goes from one keyframe to the next.
enum class Easing { smooth, linear, jump };
inline constexpr std::array<std::string_view, 3> easing_names{"smooth", "linear", "jump"};

// What a keyframe holds of one layer.
struct KeyedLook {
  std::optional<std::uint64_t> channel;  // Empty for the labels.
  bool visible = true;
  TransferFunction transfer;
  double iso_value = 0, label_opacity = 1, gamma = 1;
  std::size_t source = 0;  // Of the channel.

  bool operator==(const KeyedLook&) const = default;
};

struct Keyframe {
  double seconds = 0;
  Easing easing = Easing::smooth;  // On the way here.
  Camera camera;
  ClipPlane clip;
  Box crop = no_crop;
  std::uint64_t step = 0;
  RenderMode mode = RenderMode::dvr;  // Its transfer functions suit no other.
  std::vector<KeyedLook> looks;

  bool operator==(const Keyframe&) const = default;
};

struct Timeline {
  std::vector<Keyframe> keys;  // In order of time.
  double frames_per_second = 30;

  bool is_film() const { return keys.size() > 1; }
  double seconds() const { return keys.empty() ? 0 : keys.back().seconds; }
  bool operator==(const Timeline&) const = default;
};

}  // namespace pitchlight
