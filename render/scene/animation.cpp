#include "render/scene/animation.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace pitchlight {
namespace {

double eased(Easing easing, double part) {
  if (easing == Easing::jump) return 0;
  return easing == Easing::smooth ? part * part * (3 - 2 * part) : part;
}

double by_ratio(double from, double to, double part) {
  return from * std::pow(to / from, part);
}

// The shortest turn that takes one direction to another, in part. Opposite ones turn about any axis.
glm::dquat turn_between(glm::dvec3 from, glm::dvec3 to, double part) {
  return glm::slerp(glm::dquat(1, 0, 0, 0), glm::dquat(glm::normalize(from), glm::normalize(to)), part);
}

// It goes round the target and not through it. With one up direction, it stays upright as a turntable does.
Camera between(const Camera& from, const Camera& to, double part) {
  const auto orientation = [](const Camera& camera) {
    const CameraAxes axes = axes_of(camera);
    return glm::quat_cast(glm::dmat3(axes.right, axes.up, -axes.forward));
  };
  Camera camera = from;
  glm::dvec3 back;
  const glm::dvec3 up = glm::normalize(from.up);
  if (glm::distance(up, glm::normalize(to.up)) < 1e-9) {
    const CameraAxes first = axes_of(from), last = axes_of(to);
    const double yaw =
        std::atan2(glm::dot(glm::cross(first.right, last.right), up), glm::dot(first.right, last.right));
    const auto rise = [&](const CameraAxes& axes) {
      return std::asin(std::clamp(-glm::dot(axes.forward, up), -1.0, 1.0));
    };
    const double pitch = std::lerp(rise(first), rise(last), part);
    back =
        glm::angleAxis(part * yaw, up) * glm::cross(first.right, up) * std::cos(pitch) + up * std::sin(pitch);
  } else {
    const glm::dmat3 axes = glm::mat3_cast(glm::slerp(orientation(from), orientation(to), part));
    camera.up = axes[1];
    back = axes[2];
  }
  camera.target = glm::mix(from.target, to.target, part);
  camera.eye = camera.target +
               back * by_ratio(glm::distance(from.eye, from.target), glm::distance(to.eye, to.target), part);
  camera.fov_degrees = std::lerp(from.fov_degrees, to.fov_degrees, part);
  return camera;
}

ClipPlane between(const ClipPlane& from, const ClipPlane& to, double part) {
  if (!from.enabled || !to.enabled) return from;
  return {true, glm::mix(from.point, to.point, part),
          turn_between(from.normal, to.normal, part) * from.normal};
}

// Points move where both curves have as many, so that a window slides. Otherwise one curve fades to the
// other.
template <class Point, class Level, class LevelAt>
std::vector<Point> between(const TransferFunction& from, const TransferFunction& to, double part,
                           std::vector<Point> TransferFunction::* curve, Level Point::* level,
                           LevelAt level_at) {
  std::vector<Point> points = from.*curve;
  if (points.size() == (to.*curve).size()) {
    for (auto other = (to.*curve).begin(); Point & point : points) {
      point = {std::lerp(point.value, other->value, part), glm::mix(point.*level, (*other).*level, part)};
      ++other;
    }
    return points;
  }
  std::ranges::copy(to.*curve, std::back_inserter(points));
  for (std::size_t i = 0, count = points.size(); i < count; ++i)
    points.push_back({std::nextafter(points[i].value, -HUGE_VAL)});  // It may be a step.
  for (Point& point : points)
    point.*level = glm::mix((from.*level_at)(point.value), (to.*level_at)(point.value), part);
  std::ranges::sort(points, {}, &Point::value);
  return points;
}

TransferFunction between(const TransferFunction& from, const TransferFunction& to, double part) {
  using Transfer = TransferFunction;
  if (from == to) return from;
  Transfer mixed = from;
  mixed.colours = between(from, to, part, &Transfer::colours, &ColourPoint::colour, &Transfer::colour_at);
  mixed.opacities =
      between(from, to, part, &Transfer::opacities, &OpacityPoint::opacity, &Transfer::opacity_at);
  mixed.gradient_opacities = between(from, to, part, &Transfer::gradient_opacities, &OpacityPoint::opacity,
                                     &Transfer::gradient_opacity_at);
  mixed.opacity_unit = by_ratio(from.opacity_unit, to.opacity_unit, part);
  for (const auto term :
       {&Lighting::ambient, &Lighting::diffuse, &Lighting::specular, &Lighting::specular_power})
    mixed.lighting.*term = std::lerp(from.lighting.*term, to.lighting.*term, part);
  return mixed;
}

KeyedLook between(const KeyedLook& from, const KeyedLook& to, double part) {
  KeyedLook look{from.channel,
                 from.visible || to.visible,
                 between(from.transfer, to.transfer, part),
                 std::lerp(from.iso_value, to.iso_value, part),
                 std::lerp(from.label_opacity, to.label_opacity, part),
                 by_ratio(from.gamma, to.gamma, part),
                 from.source};
  if (from.visible == to.visible) return look;
  // A layer that comes or goes fades. Opacity builds up along a ray, so little of it already shows much.
  const double strength = std::pow(from.visible ? 1 - part : part, 3);
  if (!look.channel) look.label_opacity *= strength;
  for (OpacityPoint& point : look.transfer.opacities) point.opacity *= look.channel ? strength : 1;
  return look;
}

// Which layer a look is for.
std::pair<std::size_t, std::optional<std::uint64_t>> subject_of(const KeyedLook& look) {
  return {look.source, look.channel};
}

Keyframe between(const Keyframe& from, const Keyframe& to, double part) {
  Keyframe key = from;
  if (part < 1e-9) return key;
  if (from.camera != to.camera) key.camera = between(from.camera, to.camera, part);
  key.clip = between(from.clip, to.clip, part);
  key.crop = {glm::mix(from.crop.low, to.crop.low, part), glm::mix(from.crop.high, to.crop.high, part)};
  key.step = static_cast<std::uint64_t>(
      std::llround(std::lerp(static_cast<double>(from.step), static_cast<double>(to.step), part)));
  for (KeyedLook& look : key.looks) {
    const auto next = std::ranges::find(to.looks, subject_of(look), subject_of);
    if (from.mode == to.mode && next != to.looks.end()) look = between(look, *next, part);
  }
  return key;
}

KeyedLook look_of(const Layer& layer) {
  const bool labels = layer.look == Look::labels;
  return {labels ? std::nullopt : std::optional(layer.channel),
          layer.visible,
          layer.transfer,
          layer.iso_value,
          layer.labels.opacity,
          layer.gamma,
          labels ? 0 : layer.source};
}

}  // namespace

Keyframe keyframe_of(const Scene& scene, double seconds) {
  Keyframe key{.seconds = seconds,
               .camera = scene.camera,
               .clip = scene.clip,
               .crop = scene.crop,
               .step = scene.step,
               .mode = scene.mode};
  std::ranges::transform(scene.layers, std::back_inserter(key.looks), look_of);
  return key;
}

void set_keyframe(Timeline& timeline, Keyframe key) {
  const auto place = std::ranges::lower_bound(timeline.keys, key.seconds, {}, &Keyframe::seconds);
  if (place != timeline.keys.end() && place->seconds == key.seconds) {
    key.easing = place->easing;
    *place = std::move(key);
  } else {
    timeline.keys.insert(place, std::move(key));
  }
}

Scene scene_at(Scene scene, double seconds) {
  const std::vector<Keyframe>& keys = scene.timeline.keys;
  if (keys.empty()) return scene;
  const auto next = std::ranges::upper_bound(keys, seconds, {}, &Keyframe::seconds);
  Keyframe key = next == keys.begin() ? *next : next[-1];
  if (next != keys.begin() && next != keys.end()) {
    const double part = (seconds - key.seconds) / (next->seconds - key.seconds);
    key = between(key, *next, std::min(eased(next->easing, part), 1 - 1e-9));
  }
  scene.camera = key.camera;
  scene.clip = key.clip;
  scene.crop = key.crop;
  scene.step = key.step;
  for (Layer& layer : scene.layers) {
    const auto look = std::ranges::find(key.looks, subject_of(look_of(layer)), subject_of);
    if (key.mode != scene.mode || look == key.looks.end()) continue;
    layer.visible = look->visible;
    layer.transfer = look->transfer;
    layer.iso_value = look->iso_value;
    layer.gamma = look->gamma;
    layer.labels.opacity = look->label_opacity;
  }
  return scene;
}

std::uint64_t frames_of(const Timeline& timeline, double frames_per_second) {
  return static_cast<std::uint64_t>(std::ceil(timeline.seconds() * frames_per_second - 1e-6)) + 1;
}

}  // namespace pitchlight
