#pragma once

#include <optional>

#include "render/looks/value_classes.hpp"
#include "render/survey/statistics.hpp"

// What sort of data a volume holds: by the file's word first, and by its values second.
namespace pitchlight {

// Much of a specimen at nearly one value, as X-rays give it.
struct Material {
  double surroundings = 0, value = 1;
  Sorted all, denser;  // The specimen's values, and those of them that are well above the material's.
};

// `edge` parts the specimen from its surroundings. Empty where the specimen is uneven.
std::optional<Material> even_material(Sorted values, double edge);

// What has been seen in the values.
struct Traits {
  bool dark = false, both_signs = false, many_decades = false;
  bool fades = false;  // Like smoke or a tracer, it has no surface.
  std::optional<Material> material;
};

// From the file's metadata and format alone. Often unknown.
DataKind stated_kind(const VolumeInfo& volume);
DataKind likely_kind(const VolumeInfo& volume, const Traits& traits);

// Says so, or runs from air to bone as such data does.
bool in_hounsfield_units(const VolumeInfo& volume, const ValueSample& values);

// Why these values are no label ids. Empty where they can be.
std::string why_not_labels(const ValueSample& values);

// Says so, or is made of even regions with several ids, and nothing in between where they meet.
bool is_label_map(const VolumeInfo& volume, const ValueSample& values);

}  // namespace pitchlight
