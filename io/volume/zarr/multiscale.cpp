#include "io/volume/zarr/multiscale.hpp"

#include <algorithm>
#include <set>

namespace pitchlight::io::zarr {
namespace {

using json::Field;

constexpr std::size_t most_levels = 64, most_systems = 256;

// The coordinate system at one end of a transformation. Empty for one of another image.
std::string system_at(const Field& transform, std::string_view end) {
  const auto field = transform.find(end);
  if (!field) return "";
  if (field->is_text()) return field->text();
  const auto path = field->find("path"), name = field->find("name");
  return name && (!path || path->text().empty() || path->text() == ".") ? name->text() : "";
}

// From 0.6 on, the levels lead to one coordinate system, from which others may be reached in turn.
void follow_systems(const Field& field, Multiscale& multiscale) {
  const std::vector<Field> systems = field["coordinateSystems"].items(),
                           transforms = field.items_of("coordinateTransformations");
  if (systems.empty() || std::max(systems.size(), transforms.size()) > most_systems)
    field["coordinateSystems"].refuse("must list from 1 to 256 systems, with no more transformations");
  const auto named = [&](const std::string& name) {
    return std::ranges::find_if(systems, [&](const Field& system) { return system["name"].text() == name; });
  };
  const std::vector<Field>& first = multiscale.datasets.front().transforms;
  auto system = named(first.empty() ? "" : system_at(first.back(), "output"));
  if (system == systems.end()) system = systems.begin();
  multiscale.axes = parse_axes((*system)["axes"]);
  for (std::set<std::string> passed;;) {
    const std::string name = (*system)["name"].text();
    passed.insert(name);
    const auto onward = std::ranges::find_if(transforms, [&](const Field& transform) {
      const std::string output = system_at(transform, "output");
      return system_at(transform, "input") == name && !passed.contains(output) &&
             named(output) != systems.end();
    });
    if (onward == transforms.end()) break;
    multiscale.to_world.push_back(*onward);
    system = named(system_at(*onward, "output"));
  }
  multiscale.world_axes = parse_axes((*system)["axes"]);
}

}  // namespace

Multiscale parse_multiscale(const Field& field) {
  Multiscale multiscale;
  for (const Field& dataset : field["datasets"].items())
    multiscale.datasets.push_back({dataset["path"].text(), dataset.items_of("coordinateTransformations")});
  if (multiscale.datasets.empty() || multiscale.datasets.size() > most_levels)
    field["datasets"].refuse("must list from 1 to 64 levels");
  if (field.find("coordinateSystems")) {
    follow_systems(field, multiscale);
  } else {
    const auto axes = field.find("axes");
    if (axes) multiscale.axes = multiscale.world_axes = parse_axes(*axes);
    multiscale.to_world = field.items_of("coordinateTransformations");
    multiscale.tczyx = !axes;
  }
  return multiscale;
}

Multiscale lone_array(const Node& node) {
  Multiscale multiscale{.datasets = {{}}};
  const auto list = [](const std::optional<Field>& object, std::string_view key) {
    const auto member = object ? object->find(key) : std::nullopt;
    return member && member->is_list() ? member : std::nullopt;
  };
  // Attributes are anybody's, so those that do not fit are somebody else's.
  for (const auto& names : {list(node.array, "dimension_names"), list(node.attributes, "_ARRAY_DIMENSIONS"),
                            list(node.attributes, "axis_names"), list(node.attributes, "axes")}) {
    if (names && names->items().size() == (*node.array)["shape"].items().size())
      multiscale.axes = multiscale.world_axes = parse_axes(*names);
  }
  if (const auto transforms = list(node.attributes, "coordinateTransformations"))
    multiscale.datasets.front().transforms = transforms->items();
  return multiscale;
}

}  // namespace pitchlight::io::zarr
