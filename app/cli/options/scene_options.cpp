#include "app/cli/options/scene_options.hpp"

#include <fmt/core.h>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>

#include <algorithm>
#include <functional>

#include "app/cli/options/values.hpp"
#include "app/engine/measure/geometry.hpp"
#include "io/base/text.hpp"
#include "render/looks/added_volumes.hpp"
#include "render/looks/colour_maps.hpp"
#include "render/looks/first_layers.hpp"
#include "render/looks/first_view.hpp"
#include "render/looks/presets.hpp"
#include "render/scene/layer_edits.hpp"
#include "render/scene/transfer_edits.hpp"

namespace pitchlight::cli {
namespace {

template <class Range, class Name = std::identity>
std::string listed(const Range& range, Name name = {}) {
  std::string list;
  for (const auto& item : range) list += (list.empty() ? "" : ", ") + std::string(std::invoke(name, item));
  return list;
}

RenderMode parse_mode(const std::string& text) {
  // In the order of mode_names.
  constexpr std::array<std::string_view, mode_names.size()> also{
      "volume composite", "max maximum", "min minimum", "average avg", "surface isosurface", ""};
  const std::string word = io::lower_case(io::trimmed(text));
  std::optional<RenderMode> mode = named<RenderMode>(mode_names, word);
  for (std::size_t i = 0; i < also.size(); ++i) {
    if (!word.empty() && io::is_one_of(word, also[i])) mode = static_cast<RenderMode>(i);
  }
  if (!mode) throw UsageError("expected one of " + listed(mode_names) + ".");
  return *mode;
}

glm::dvec2 parse_direction(const std::string& text) {
  const glm::dvec2 angles = parse_pair(text);
  if (std::abs(angles.x) > 360 || std::abs(angles.y) > 90)
    throw UsageError("expected an azimuth from -360 to 360 and an elevation from -90 to 90.");
  return angles;
}

glm::dvec3 parse_fractions(const std::string& text) {
  const glm::dvec3 parts = parse_vector(text);
  if (glm::clamp(parts, 0.0, 1.0) != parts) throw UsageError("expected three numbers from 0 to 1.");
  return parts;
}

TransferFit parse_fit(const std::string& text) {
  if (text == "auto") return TransferFit::automatic;
  if (text != "keep" && text != "fit") throw UsageError("expected auto, keep or fit.");
  return text == "keep" ? TransferFit::keep : TransferFit::fit;
}

const AxisView& view_named(const std::string& text) {
  const std::string name = io::lower_case(text);
  for (const AxisView& view : axis_views) {
    const std::string plain =
        (view.plain.starts_with('+') ? "+" : "-") + io::lower_case(view.plain.substr(view.plain.size() - 1));
    if (name == plain || name == io::lower_case(view.anatomical)) return view;
  }
  throw UsageError("expected anterior, posterior, left, right, superior, inferior, or +x, -x and so on.");
}

Overlays parse_overlays(const std::string& text) {
  Overlays overlays;
  for (const std::string_view word : io::split(text, ", ")) {
    if (word == "all") {
      overlays = {true, true, true, true, overlays.time_stamp};
    } else if (word == "box") {
      overlays.bounding_box = true;
    } else if (word == "cube") {
      overlays.orientation_cube = true;
    } else if (word == "scale") {
      overlays.scale_bar = true;
    } else if (word == "colour" || word == "color") {
      overlays.colour_bar = true;
    } else if (word == "time") {
      overlays.time_stamp = true;
    } else if (word != "none") {
      throw UsageError("expected all, none, or some of box,cube,scale,colour,time.");
    }
  }
  return overlays;
}

const ImportedTransfer& choose(const std::vector<ImportedTransfer>& found, const std::string& file,
                               const std::string& name) {
  if (found.size() == 1 && name.empty()) return found.front();
  for (const ImportedTransfer& imported : found) {
    if (io::lower_case(imported.name) == io::lower_case(name)) return imported;
  }
  io::refuse(file, "choose one of its transfer functions with --transfer-name: " +
                       listed(found, &ImportedTransfer::name) + ".");
}

void apply_transfer(const std::string& given, const SceneOptions& options, const VolumeInfo& volume,
                    const ValueSample& values, TransferFunction& transfer) {
  const std::string name = io::lower_case(given);
  if (const Preset* preset = preset_named(name)) {
    transfer = fit_preset(*preset, volume, values);
  } else if (const ColourMap* map = colour_map_named(name)) {
    transfer.colours = map->over(visible_range(transfer, usual_range(values)));
  } else if (name.find_first_of("./") != std::string::npos || std::filesystem::exists(given)) {
    transfer = adapt_transfer(choose(read_transfers(given), given, options.transfer_name), volume, values,
                              options.transfer_fit);
  } else {
    throw InputError(fmt::format("\"{}\" is not a file, a preset ({}) or a colour map ({}).",
                                 io::printable(given), listed(presets(), &Preset::name),
                                 listed(colour_maps(), &ColourMap::name)));
  }
}

void apply_transfers(const SceneOptions& options, const SampledVolume& volume, Scene& scene) {
  const auto apply = [&](const std::string& name, Layer& layer) {
    apply_transfer(name, options, volume.of(layer).info, axis_values(layer, volume), layer.transfer);
  };
  if (!options.transfer.empty()) apply(options.transfer, scene.layers.front());
  apply_channel_looks(options.layers, scene, apply);
  apply_added_looks(options.added, scene, apply);
  if (!options.transfer.empty() || !options.layers.channel_transfers.empty())
    share_lighting(scene, scene.layers.front().transfer);
}

void apply_choice_of_channels(const SceneOptions& options, const SampledVolume& volume, bool fresh,
                              Scene& scene) {
  const LayerOptions& layers = options.layers;
  const Look look = scene.layers.front().look;
  const std::uint64_t first = options.selection_over({scene.layers.front().channel}).channel;
  if (!layers.channels.empty()) {
    if (layers.show_as.value_or(Look::values) != Look::values)
      throw UsageError("--show-channels goes with --show-as values.");
    if (std::ranges::count(layers.channels, first) == 0)
      throw UsageError("--channel must be one of --show-channels.");
    show_channels(scene, volume, layers.channels);
    put_channel_first(scene, first);
    for (Layer& layer : scan_layers(scene)) layer.visible = true;
  } else if (options.channel && (fresh || look == Look::rgb)) {
    show_channels(scene, volume, {first});
  } else if (options.channel) {
    put_channel_first(scene, first);
    while (scan_layers(scene).size() > 1) remove_channel(scene, scene.layers[1].channel);
    scene.layers.front().visible = true;
  } else if (layers.show_as == Look::values && look == Look::rgb) {
    split_colours(scene, volume);
  }
  if (layers.show_as) show_as(scene, volume, *layers.show_as);
}

void apply_cuts(const SceneOptions& options, const VolumeInfo& volume, Scene& scene) {
  scene.crop = {options.crop_low.value_or(scene.crop.low), options.crop_high.value_or(scene.crop.high)};
  if (any(greaterThan(scene.crop.low, scene.crop.high)))
    throw UsageError("--crop-from must not pass --crop-to.");
  if (!options.clip_point && !options.clip_normal) return;
  if (!scene.clip.enabled) scene.clip.point = box_point(volume, scene.crop.centre());
  scene.clip = {true, options.clip_point.value_or(scene.clip.point),
                options.clip_normal.value_or(scene.clip.normal)};
  if (scene.clip.normal == glm::dvec3(0.0)) throw UsageError("--clip-normal must not be zero.");
}

bool gives_camera(const SceneOptions& options) {
  return options.eye || options.target || options.up || !options.view.empty();
}

// `refit` says that the flags may have changed what is visible.
void apply_camera(const SceneOptions& options, const SampledVolume& volume, ImageSize image, bool fresh,
                  bool refit, Scene& scene) {
  Camera& camera = scene.camera;
  const bool given = gives_camera(options);
  const Camera before = camera;
  if (!options.view.empty()) camera = seen_from(camera, view_named(options.view));
  camera.fov_degrees = options.fov_degrees.value_or(camera.fov_degrees);
  camera.orthographic = camera.orthographic || options.orthographic;
  check_camera(camera);
  if (fresh && (scene.crop != no_crop || (given && camera != before))) {
    camera = framed_on_crop(scene, volume.info, image.aspect());
  } else if (fresh && !given && (refit || camera != before)) {
    camera = framed_on_visible(scene, volume, image.aspect());
  }
  if (options.target && !options.eye) camera.eye += *options.target - camera.target;
  camera.eye = options.eye.value_or(camera.eye);
  camera.target = options.target.value_or(camera.target);
  // An eye straight above the target needs an up of its own.
  const bool along_up = glm::length(glm::cross(camera.target - camera.eye, camera.up)) == 0;
  camera.up = options.up.value_or(along_up ? glm::dvec3(camera.up.y, camera.up.z, camera.up.x) : camera.up);
  check_camera(camera);
}

void apply_options(const SceneOptions& options, const SourceAt& sources, SceneOrigin origin,
                   SceneFile& file) {
  const bool fresh = origin == SceneOrigin::automatic;
  Scene& scene = file.scene;
  scene.step = options.frame.value_or(scene.step);
  const SampledVolume volume = sampled(scene, sources);
  const Scene before = scene;
  add_volumes(options.added, volume, sources, origin, file);
  apply_choice_of_channels(options, volume, fresh, scene);
  options.lengths.check(volume.info);
  apply_cuts(options, volume.info, scene);
  apply_mask_options(options.select, volume.info, scene);
  if (const auto threshold = options.select.threshold_in(scene, volume.info)) {
    if (options.layers.labels) throw UsageError("--threshold makes labels, so it does not go with --labels.");
    if (options.labels_parts) show_parts(file, volume, *threshold);
  }
  apply_label_options(options.layers, volume, sources, origin, file);
  if (options.added.side_by_side) set_side_by_side(scene, volume, *options.added.side_by_side);
  fit_added_layers(scene, volume);
  set_mode(scene, volume, options.mode.value_or(scene.mode), origin == SceneOrigin::scene_file);
  apply_transfers(options, volume, scene);
  scene.light.azimuth = options.key_direction ? options.key_direction->x : scene.light.azimuth;
  scene.light.elevation = options.key_direction ? options.key_direction->y : scene.light.elevation;
  scene.annotations.overlays = options.overlays.value_or(scene.annotations.overlays);
  apply_figure_options(options.figure, volume.info, scene);
  apply_setting_options(options.settings, scene);
  const ImageSize view{is_side_by_side(scene) ? std::max(file.image.width / 2, 1) : file.image.width,
                       file.image.height};
  // The built-in scene has a camera that was composed for it.
  const bool chosen = fresh && !file.volumes.front().path.empty();
  // A camera that is given in part is completed from the box alone, so that it does not depend on the values.
  if (chosen && gives_camera(options)) scene.camera = default_camera(volume.info, view.aspect());
  const bool changed = scene.layers != before.layers || scene.mode != before.mode;
  apply_camera(options, volume, view, fresh, chosen && changed, scene);
}

// These flags would do nothing to labels.
bool asks_for_values(const SceneOptions& options) {
  const LayerOptions& layers = options.layers;
  const auto is_iso_value = [](const auto& given) { return given.first->flag == "--iso-value"; };
  return !options.transfer.empty() || (options.mode && !composites(*options.mode)) || layers.show_as ||
         layers.labels || options.select.threshold || options.select.keep_largest || options.figure.slab ||
         options.figure.slice_window || !layers.channels.empty() || !layers.channel_transfers.empty() ||
         !layers.channel_colours.empty() || !layers.channel_windows.empty() ||
         !layers.channel_gammas.empty() || std::ranges::any_of(options.settings, is_iso_value);
}

}  // namespace

void add_scene_options(std::vector<Option>& options, SceneOptions& target) {
  const auto checked_view = [](const std::string& text) { return view_named(text), text; };
  options.insert(
      options.end(),
      {parsed("--channel", "N", "The one channel to show, from 0", target.channel, parse_count),
       parsed("--frame", "N", "The time step to show, from 0", target.frame, parse_count),
       parsed("--mode", "MODE", "One of " + listed(mode_names), target.mode, parse_mode),
       parsed("--transfer", "NAME|FILE",
              "For the first channel listed: a Slicer, ParaView or MRIcroGL file, a preset (" +
                  listed(presets(), &Preset::name) + ") or a colour map (" +
                  listed(colour_maps(), &ColourMap::name) + ")",
              target.transfer),
       parsed("--transfer-name", "NAME", "Which one, where the file holds several", target.transfer_name),
       parsed("--transfer-range", "auto|keep|fit", "Keep the file's values, or fit them to the data",
              target.transfer_fit, parse_fit),
       parsed("--key-direction", "AZIMUTH,ELEVATION",
              "The key light, in degrees right of the camera and above it", target.key_direction,
              parse_direction),
       parsed("--overlays", "LIST", "all, none, or some of box,cube,scale,colour,time", target.overlays,
              parse_overlays),
       parsed("--view", "SIDE", "Look from anterior, posterior, left, right, superior, inferior, or +x to -z",
              target.view, checked_view),
       target.lengths.point("--eye", "The camera's position, in world space", target.eye),
       target.lengths.point("--target", "The point that the camera looks at", target.target),
       parsed("--up", "X,Y,Z", "The direction that is up in the picture", target.up, parse_vector),
       parsed("--fov", "DEGREES", "The vertical field of view", target.fov_degrees, parse_number),
       flag("--ortho", "An orthographic view, as tall as the perspective one is at the target",
            target.orthographic),
       parsed("--crop-from", "X,Y,Z", "The crop's low corner, in fractions of the volume", target.crop_low,
              parse_fractions),
       parsed("--crop-to", "X,Y,Z", "The crop's high corner", target.crop_high, parse_fractions),
       parsed("--clip-normal", "X,Y,Z", "Clip away the side that this points to", target.clip_normal,
              parse_vector),
       target.lengths.point("--clip-point", "A point of the clip plane; the middle if left out",
                            target.clip_point)});
  add_setting_options(options, target.settings);
  add_layer_options(options, target.layers);
  add_added_options(options, target.added, target.lengths);
  add_select_options(options, target.select);
  add_figure_options(options, target.figure, target.lengths);
}

Opening opening_with(const SceneOptions& options) {
  return {.selection = options.selection_over({}),
          .finds_labels = !asks_for_values(options),
          .adjust = std::bind_front(apply_options, std::cref(options))};
}

}  // namespace pitchlight::cli
