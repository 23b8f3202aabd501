#include <fmt/ranges.h>

#include <map>

#include "io/base/text.hpp"
#include "io/base/url.hpp"
#include "io/base/whole_file.hpp"
#include "io/picture/png.hpp"
#include "io/scene/scene_extras.hpp"
#include "io/scene/scene_file.hpp"
#include "io/scene/scene_json.hpp"
#include "io/volume/zarr/open_store.hpp"
#include "render/base/errors.hpp"
#include "render/scene/animation.hpp"
#include "render/scene/layer_edits.hpp"
#include "render/scene/settings.hpp"

namespace pitchlight {
namespace {

using json::Field;

std::uint64_t whole_number(const Field& field, ValueRange limits) {
  field.number(limits.low, limits.high);
  return field.count();
}

RawOptions read_raw(const Field& field) {
  RawOptions raw{.offset = find_count(field, "offset"),
                 .trailer = find_count(field, "trailer"),
                 .channels = find_count(field, "channels"),
                 .row_pitch = find_count(field, "row_pitch"),
                 .slice_pitch = find_count(field, "slice_pitch")};
  if (const auto size = field.find("size")) {
    const std::vector<Field> sides = size->items(3);
    raw.size = Size3{sides[0].count(), sides[1].count(), sides[2].count()};
  }
  if (const auto type = field.find("type")) {
    raw.type = voxel_type_named(type->text());
    if (!raw.type) type->refuse("must name a voxel type, such as uint16");
  }
  if (const auto endian = field.find("endian")) {
    if (endian->text() != "little" && endian->text() != "big") endian->refuse("must be little or big");
    raw.endian = endian->text() == "big" ? std::endian::big : std::endian::little;
  }
  return raw;
}

Fingerprint read_fingerprint(const Field& field) {
  Fingerprint fingerprint{.hash = field["hash"].text(),
                          .frame = find_count(field, "frame").value_or(0),
                          .copy = find_count(field, "copy").value_or(0),
                          .file_bytes = find_count(field, "file_bytes").value_or(0)};
  if (!is_hash(fingerprint.hash)) field["hash"].refuse("must be 32 hexadecimal digits");
  fingerprint.many_files = field.flag_or("many_files", fingerprint.many_files);
  fingerprint.chosen_series = field.flag_or("chosen_series", fingerprint.chosen_series);
  return fingerprint;
}

VolumeReference read_volume(const Field& field, const std::filesystem::path& folder) {
  VolumeReference volume{.options = read_open_options(field)};
  if (const auto parts = field.find("parts")) return {.parts = read_parts(*parts)};
  if (field.flag_or("built_in", false)) return volume;
  if (const auto fingerprint = field.find("fingerprint"); fingerprint && !field.find("path")) {
    volume.fingerprint = read_fingerprint(*fingerprint);
  } else {
    if (field["path"].bytes().empty()) field["path"].refuse("is empty");
    const std::filesystem::path path = field["path"].bytes();
    volume.path = io::is_url(path) ? io::url_from_file(path) : (folder / path).lexically_normal();
  }
  return volume;
}

SettingValue read_setting(const Setting& setting, const Field& field) {
  const auto [least, most] = setting.limits;
  const SettingKind kind = setting.place.kind;
  if (kind == SettingKind::flag) return field.flag() ? 1.0 : 0.0;
  if (kind == SettingKind::whole) return static_cast<double>(whole_number(field, setting.limits));
  if (kind == SettingKind::choice) return read_choice<double>(field, setting.choices);
  if (kind == SettingKind::colour) return field.vector(least, most);
  return field.number(least, most);
}

// Those of a layer if there is one, and else the scene's own.
void read_settings(const Field& parent, Scene& scene, Layer* layer, std::string_view prefix = "") {
  for (const Setting& setting : settings()) {
    if (setting.place.in_layer != (layer != nullptr) || !setting.key.starts_with(prefix)) continue;
    std::optional<Field> field = parent;
    for (const std::string_view part : io::split(setting.key, ".")) field = field ? field->find(part) : field;
    if (field)
      setting.place.set(scene, layer != nullptr ? *layer : scene.layers.front(),
                        read_setting(setting, *field));
  }
}

template <class Point>
double read_next_value(const Field& field, const std::vector<Point>& before) {
  const double value = field.number(-1e300, 1e300);
  if (!before.empty() && value < before.back().value) field.refuse("must not be below the value before it");
  return value;
}

std::vector<OpacityPoint> read_curve(const std::vector<Field>& rows) {
  std::vector<OpacityPoint> points;
  for (const Field& row : rows) {
    const std::vector<Field> parts = row.items(2);
    points.push_back({read_next_value(parts[0], points), parts[1].number(0, 1)});
  }
  return points;
}

// The member "transfer" of `parent`.
TransferFunction read_transfer(const Field& parent, Scene& scene) {
  const Field field = parent["transfer"];
  Layer layer{.transfer = {.opacities = read_curve(field["opacities"].items()),
                           .gradient_opacities = read_curve(field.items_of("gradient_opacities"))}};
  for (const Field& row : field.items_of("colours")) {
    const std::vector<Field> parts = row.items(4);
    layer.transfer.colours.push_back({read_next_value(parts[0], layer.transfer.colours),
                                      {parts[1].number(0, 1), parts[2].number(0, 1), parts[3].number(0, 1)}});
  }
  read_settings(parent, scene, &layer, "transfer.");
  return layer.transfer;
}

LabelTable read_labels(const Field& field) {
  std::map<LabelId, Label> by_id;
  for (const Field& entry : field.items_of("listed")) {
    Label label = LabelLook().label(whole_number(entry["id"], {1, 0x1p64}));
    if (const auto name = entry.find("name")) label.name = io::printable(name->text());
    if (const auto colour = entry.find("colour")) label.colour = colour->vector(0, 1);
    label.visible = entry.flag_or("visible", label.visible);
    if (!by_id.emplace(label.id, label).second) entry["id"].refuse("is listed twice");
  }
  std::vector<Label> labels;
  labels.reserve(by_id.size());
  for (auto& [id, label] : by_id) labels.push_back(std::move(label));
  return LabelTable(labels);
}

// All of a layer but where its voxels come from.
Layer read_look(const Field& field, Scene& scene) {
  Layer layer;
  if (const auto look = field.find("show_as")) layer.look = read_choice<Look>(*look, look_names);
  if (layer.look != Look::labels || field.find("transfer")) layer.transfer = read_transfer(field, scene);
  if (const auto labels = field.find("labels")) layer.labels.listed = read_labels(*labels);
  for (const Field& entry : field.items_of("mode_transfers")) {
    if (!layer.set_aside
             .emplace(read_choice<RenderMode>(entry["mode"], mode_names), read_transfer(entry, scene))
             .second)
      entry["mode"].refuse("is listed twice");
  }
  read_settings(field, scene, &layer);
  return layer;
}

void read_layers(const Field& root, const std::filesystem::path& folder, SceneFile& file) {
  file.volumes.clear();
  for (const Field& volume : root["volumes"].items()) file.volumes.push_back(read_volume(volume, folder));
  std::vector<Layer> layers;
  for (const Field& field : root["layers"].items()) {
    Layer& layer = layers.emplace_back(read_look(field, file.scene));
    layer.source = find_count(field, "volume").value_or(0);
    layer.channel = find_count(field, "channel").value_or(0);
    if (const auto placement = field.find("placement")) layer.placement = read_placement(*placement);
    if (layer.source >= file.volumes.size())
      field.refuse("shows a volume that is not in the list of volumes");
  }
  for (const Layer& layer : layers) {
    if (file.volumes[layer.source].parts && layer.look != Look::labels)
      root["layers"].refuse("shows parts as something other than labels");
  }
  file.scene.layers = std::move(layers);
  file.scene.step = find_count(root, "step").value_or(0);
}

// There, one channel's look was part of the top level. It gave the others their lighting, and it alone had a
// surface.
void read_version_1_layers(const Field& root, const std::filesystem::path& folder, SceneFile& file) {
  Scene& scene = file.scene;
  file.volumes = {read_volume(root["volume"], folder)};
  scene.step = find_count(root["volume"], "frame").value_or(0);
  Layer first = read_look(root, scene);
  first.channel = find_count(root["volume"], "channel").value_or(0);
  scene.layers = {first};
  for (const Field& field : root.items_of("other_channels")) {
    Layer other{.channel = field["channel"].count(),
                .transfer = read_transfer(field, scene),
                .iso_value = first.iso_value,
                .has_surface = false};
    other.visible = field.flag_or("visible", other.visible);
    if (first.look == Look::values) scene.layers.push_back(std::move(other));
  }
  if (const auto segmentation = root.find("segmentation")) {
    file.volumes.push_back(read_volume(*segmentation, folder));
    scene.layers.push_back({.source = 1, .look = Look::labels, .labels = first.labels});
    scene.layers.front().labels = {};
  }
  const auto label_settings = root.find("labels");
  const bool labels_visible = !label_settings || label_settings->flag_or("visible", true);
  if (Layer* labels = label_layer(scene)) labels->visible = labels_visible;
  share_lighting(scene, first.transfer);
  // Its labels are listed by the ids that a layered Slicer segmentation had then.
  for (const Layer& layer : scene.layers) {
    VolumeReference& volume = file.volumes[layer.source];
    const std::string name = io::lower_case(volume.path.filename().string());
    const bool may_be_nrrd = volume.fingerprint || name.ends_with(".nrrd") || name.ends_with(".nhdr");
    volume.options.segments_by_place =
        may_be_nrrd && (layer.look == Look::labels || name.find(".seg.") != std::string::npos);
  }
}

KeyedLook read_keyed_look(const Field& field, Scene& scene) {
  KeyedLook look{find_count(field, "channel"), field.flag_or("visible", true), read_transfer(field, scene)};
  if (const auto value = field.find("iso_value")) look.iso_value = value->number(-1e300, 1e300);
  if (const auto opacity = field.find("label_opacity")) look.label_opacity = opacity->number(0, 1);
  if (const auto gamma = field.find("gamma")) look.gamma = gamma->number(0.1, 10);
  look.source = find_count(field, "volume").value_or(0);
  return look;
}

void read_keyframes(const Field& timeline, Scene& scene) {
  std::vector<Keyframe>& keys = scene.timeline.keys;
  for (const Field& field : timeline.items_of("keyframes")) {
    Keyframe key{.seconds = field["seconds"].number(0, longest_film_seconds),
                 .camera = read_camera(field["camera"]),
                 .clip = read_clip(field),
                 .crop = read_crop(field),
                 .step = find_count(field, "step").value_or(scene.step),
                 .mode = scene.mode};
    if (!keys.empty() && key.seconds <= keys.back().seconds)
      field["seconds"].refuse("must be later than the keyframe before");
    if (const auto easing = field.find("easing")) key.easing = read_choice<Easing>(*easing, easing_names);
    if (const auto mode = field.find("mode")) key.mode = read_choice<RenderMode>(*mode, mode_names);
    for (const Field& look : field.items_of("looks")) key.looks.push_back(read_keyed_look(look, scene));
    keys.push_back(std::move(key));
  }
}

void check_format(const Field& root) {
  if (!root.is_object() || !root.find("format") || root["format"].text() != "pitchlight-scene")
    throw InputError(R"(not a scene: it lacks "format": "pitchlight-scene".)");
  const std::uint64_t version = root["version"].count();
  if (version == 0) root["version"].refuse("must be 1 or more");
  if (version > scene_format_version) {
    throw InputError(
        fmt::format("saved by a newer Pitchlight, as scene version {}. This one reads up to version {}; "
                    "update it to open the scene.",
                    version, scene_format_version));
  }
}

}  // namespace

OpenOptions read_open_options(const Field& field) {
  OpenOptions options;
  if (const auto raw = field.find("raw")) options.raw = read_raw(*raw);
  if (const auto spacing = field.find("spacing")) options.spacing = spacing->vector(1e-30, 1e30);
  if (const auto series = field.find("series")) options.series = series->bytes();
  if (const auto axes = field.find("axes")) options.axes = axes->text();
  options.spacing_in_millimetres = field.flag_or("spacing_in_mm", false);
  options.sequence = field.flag_or("sequence", options.sequence);
  options.magnitude = field.flag_or("magnitude", false);
  options.segments_by_place = field.flag_or("segments_by_place", false);
  return options;
}

SceneFile scene_from_text(std::string_view text, const std::filesystem::path& folder) {
  const Field root = Field::parse(text);
  check_format(root);
  SceneFile file;
  Scene& scene = file.scene;
  if (const auto image = root.find("image")) {
    const auto side = [](const Field& field) {
      return static_cast<int>(whole_number(field, {1, largest_picture_side}));
    };
    file.image = {side(image->items(2)[0]), side(image->items(2)[1])};
  }
  if (const auto rate = root.find("steps_per_second")) file.steps_per_second = rate->number(0.1, 240);
  if (const auto mode = root.find("mode")) scene.mode = read_choice<RenderMode>(*mode, mode_names);
  (root["version"].count() == 1 ? read_version_1_layers : read_layers)(root, folder, file);
  if (file.volumes.front().parts) throw InputError("The first volume cannot be the parts of another.");
  check_layers(scene);
  scene.camera = read_camera(root["camera"]);
  scene.crop = read_crop(root);
  scene.clip = read_clip(root);
  scene.mask = read_mask(root);
  if (const auto timeline = root.find("timeline")) read_keyframes(*timeline, scene);
  read_annotations(root, scene.annotations);
  read_settings(root, scene, nullptr);
  root.refuse_unread();
  return without_unused_volumes(std::move(file));
}

bool holds_scene(const std::filesystem::path& path) {
  std::error_code missing;
  if (is_directory(path, missing) || io::is_store(path)) return false;
  const std::string extension = lower_case_extension(path);
  return extension == ".json" || (extension == ".png" && read_png_scene(path));
}

SceneFile read_scene(const std::filesystem::path& path) {
  const std::optional<std::string> carried = read_png_scene(path);
  const std::string text = carried ? *carried : read_whole_file(path, most_scene_bytes);
  try {
    return scene_from_text(text, folder_of(path));
  } catch (const InputError& error) {
    io::refuse(path, error.what());
  }
}

}  // namespace pitchlight
