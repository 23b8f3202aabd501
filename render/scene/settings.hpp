#pragma once

#include <variant>

#include "render/scene/scene.hpp"

// The one table of a scene's plain settings. Scene files, flags and the window's controls are made from it.
namespace pitchlight {

// Flags are 0 or 1, and a choice is its place in the list.
using SettingValue = std::variant<double, glm::dvec3>;

enum class SettingKind { flag, number, whole, choice, colour };

// The part of the window that has a setting's control.
enum class Section {
  none,
  sampling,
  material,
  shadows,
  key_direction,
  key_light,
  sky,
  exposure,
  quality,
  contrast,
  overlay,
  labels
};

// Where a setting lives: in the scene, or in each of its layers.
struct SettingPlace {
  SettingKind kind;
  bool in_layer;
  SettingValue (*get)(const Scene& scene, const Layer& layer);
  void (*set)(Scene& scene, Layer& layer, const SettingValue& value);
};

struct Setting {
  std::string_view key;  // Its path in a scene file or in a layer of one, with dots between the parts.
  SettingPlace place;
  ValueRange limits;
  std::string_view help;
  std::string_view flag = {}, value_name = {};  // A flag that takes no value has a --no- form too.
  Section section = Section::none;
  std::string_view label = {};           // A colour with none shares the row of the setting before it.
  std::optional<ValueRange> usual = {};  // What its slider spans, if that is less than the limits.
  const char* format = "%.2f";
  bool logarithmic = false;
  std::span<const std::string_view> choices = {};
};

std::span<const Setting> settings();

}  // namespace pitchlight
