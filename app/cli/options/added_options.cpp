#include "app/cli/options/added_options.hpp"

#include "app/cli/options/layer_options.hpp"
#include "app/cli/options/open_options.hpp"
#include "io/base/whole_file.hpp"
#include "render/looks/added_volumes.hpp"
#include "render/scene/contrast.hpp"
#include "render/scene/layer_edits.hpp"

namespace pitchlight::cli {
namespace {

AddedVolume& last_of(AddedOptions& options) {
  if (options.volumes.empty()) throw UsageError("it goes after the --add FILE that it is for.");
  return options.volumes.back();
}

glm::dvec3 parse_turn(std::string_view text) {
  const glm::dvec3 degrees = parse_vector(text);
  if (glm::clamp(degrees, -360.0, 360.0) != degrees) throw UsageError("expected degrees from -360 to 360.");
  return degrees;
}

}  // namespace

void add_added_options(std::vector<Option>& options, AddedOptions& target, LengthOptions& lengths) {
  using Text = const std::string&;
  const auto offer = [&](std::string name, std::string value_name, std::string help,
                         std::function<void(AddedVolume&, Text)> set) {
    options.push_back(repeated({std::move(name), std::move(value_name), std::move(help),
                                [&target, set = std::move(set)](Text text) { set(last_of(target), text); }}));
  };
  options.push_back(
      repeated({"--add", "FILE",
                "A further volume, placed by its own matrix. It may be repeated, and each --add-... "
                "flag is for the --add before it",
                [&target](Text path) {
                  if (path.empty()) throw UsageError("expected a file.");
                  target.volumes.push_back({{whole_path(path)}});
                }}));
  offer("--add-channel", "N", "The channel to show, from 0",
        [](AddedVolume& added, Text text) { added.channel = parse_count(text); });
  offer("--add-magnitude", "", "As --magnitude",
        [](AddedVolume& added, Text) { added.volume.options.magnitude = true; });
  offer("--add-series", "ID", "As --series",
        [](AddedVolume& added, Text id) { added.volume.options.series = id; });
  offer("--add-spacing", "X,Y,Z", "As --spacing",
        [](AddedVolume& added, Text text) { take_spacing(added.volume.options, text); });
  offer("--add-turn", "X,Y,Z", "Degrees about the world's axes, round the volume's middle",
        [](AddedVolume& added, Text text) { added.placement.turn = parse_turn(text); });
  offer("--add-centred", "", "Put its middle on the scan's",
        [](AddedVolume& added, Text) { added.centred = true; });
  options.push_back(repeated(
      lengths.option("--add-shift", "X,Y,Z", "Then move it by so much", 3,
                     [&target](const Lengths& given) { last_of(target).placement.shift = given.point(); })));
  offer("--add-transfer", "NAME|FILE", "As --transfer",
        [](AddedVolume& added, Text name) { added.transfer = name; });
  offer("--add-window", "LOW:HIGH",
        "The values over which its opacity rises. In a map of both signs, also their negatives",
        [](AddedVolume& added, Text text) { added.window = parse_closed_range(text); });
  offer("--add-colour", "COLOUR", "Shades of one colour",
        [](AddedVolume& added, Text text) { added.colour = parse_colour(text); });
  offer("--add-gamma", "GAMMA", "As --gamma",
        [](AddedVolume& added, Text text) { added.gamma = parse_gamma(text); });
  offer("--add-iso-value", "VALUE", "As --iso-value",
        [](AddedVolume& added, Text text) { added.iso_value = parse_number(text); });
  options.insert(
      options.end(),
      {flag("--no-added", "Leave out the volumes that a scene has added", target.none),
       {"--side-by-side", "", "Two linked views: the scan on the left, and what is added on the right",
        [&target](Text) { target.side_by_side = true; }},
       {"--no-side-by-side", "", "One view, if the scene has two",
        [&target](Text) { target.side_by_side = false; }}});
}

void add_volumes(const AddedOptions& options, const SampledVolume& scan, const SourceAt& sources,
                 SceneOrigin origin, SceneFile& file) {
  Scene& scene = file.scene;
  if (options.none || (origin == SceneOrigin::kept_view && !options.volumes.empty())) {
    for (Layer& layer : added_layers(scene)) layer.transfer = {};  // So that none of them is opened.
    while (!added_layers(scene).empty()) remove_volume(scene, scan, added_layers(scene).front().source);
  }
  for (const AddedVolume& added : options.volumes) {
    file.volumes.push_back(added.volume);
    Layer& layer = add_volume(scene, scan, file.volumes.size() - 1, added.channel);
    layer.placement = added.placement;
    if (added.centred)
      layer.placement.shift += middle_of(scan.info) - middle_of(sources(layer.source).info());
  }
}

void apply_added_looks(const AddedOptions& options, Scene& scene,
                       const std::function<void(const std::string& name, Layer& layer)>& set_transfer) {
  for (auto added = options.volumes.begin();
       Layer & layer : added_layers(scene).last(options.volumes.size())) {
    if (!added->transfer.empty()) set_transfer(added->transfer, layer);
    if (added->window) layer.transfer = with_min_and_max(layer.transfer, *added->window);
    if (added->colour) layer.transfer = tinted(layer.transfer, *added->colour);
    layer.gamma = added->gamma.value_or(layer.gamma);
    layer.iso_value = added->iso_value.value_or(layer.iso_value);
    ++added;
  }
}

}  // namespace pitchlight::cli
