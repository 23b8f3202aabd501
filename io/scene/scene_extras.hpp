#pragma once

#include <fmt/format.h>
#include "io/base/json.hpp"
#include "io/base/json_writer.hpp"
#include "render/scene/scene.hpp"

// The parts of a scene file that say what is measured, chosen and written beside the volume.
namespace pitchlight {

// The settings table has the rest of them.
void read_annotations(const json::Field& root, Annotations& annotations);
void write_annotations(json::Value& root, const Annotations& annotations);

Camera read_camera(const json::Field& field);
json::Value camera_json(const Camera& camera);
Box read_crop(const json::Field& parent);  // Its member "crop", if it has one.
json::Value crop_json(const Box& crop);
ClipPlane read_clip(const json::Field& parent);  // Likewise.
json::Value clip_json(const ClipPlane& clip);

MaskSteps read_mask(const json::Field& parent);  // Its member "mask".
json::Value mask_json(const MaskSteps& mask);
Placement read_placement(const json::Field& field);
json::Value placement_json(const Placement& placement);

PartsRecipe read_parts(const json::Field& field);
json::Value parts_json(const PartsRecipe& recipe);

template <class Enumeration>
Enumeration read_choice(const json::Field& field, std::span<const std::string_view> names) {
  const std::optional<Enumeration> choice = named<Enumeration>(names, field.text());
  if (!choice) field.refuse(fmt::format("must be one of {}", fmt::join(names, ", ")));
  return *choice;
}

std::optional<std::uint64_t> find_count(const json::Field& parent, std::string_view key);

}  // namespace pitchlight
