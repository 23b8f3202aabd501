#pragma once

#include "render/scene/scene.hpp"

namespace pitchlight {

inline constexpr double longest_film_seconds = 3600;

Keyframe keyframe_of(const Scene& scene, double seconds);
void set_keyframe(Timeline& timeline,
                  Keyframe key);  // It replaces one at the same time, and keeps its easing.

// The scene as its timeline has it at some time. What keyframes do not hold stays as it is.
Scene scene_at(Scene scene, double seconds);

// The first frame is at time 0, and the last is the last keyframe.
std::uint64_t frames_of(const Timeline& timeline, double frames_per_second);

}  // namespace pitchlight
