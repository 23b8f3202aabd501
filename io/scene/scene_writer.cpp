#include <fmt/core.h>

#include <map>
#include <utility>

#include "io/base/text.hpp"
#include "io/base/url.hpp"
#include "io/base/whole_file.hpp"
#include "io/scene/scene_extras.hpp"
#include "io/scene/scene_file.hpp"
#include "io/scene/scene_json.hpp"
#include "render/base/errors.hpp"
#include "render/base/quantities.hpp"
#include "render/scene/layer_edits.hpp"
#include "render/scene/settings.hpp"

namespace pitchlight {
namespace {

using json::list;
using json::list_of;
using json::Value;

Value raw_json(const RawOptions& raw) {
  Value out = Value::object();
  if (raw.size) out["size"] = {raw.size->x, raw.size->y, raw.size->z};
  if (raw.type) out["type"] = name_of(*raw.type);
  if (raw.endian) out["endian"] = raw.endian == std::endian::big ? "big" : "little";
  if (raw.offset) out["offset"] = *raw.offset;
  if (raw.trailer) out["trailer"] = *raw.trailer;
  if (raw.channels) out["channels"] = *raw.channels;
  if (raw.row_pitch) out["row_pitch"] = *raw.row_pitch;
  if (raw.slice_pitch) out["slice_pitch"] = *raw.slice_pitch;
  return out;
}

Value fingerprint_json(const Fingerprint& fingerprint) {
  return {{"hash", fingerprint.hash},
          {"frame", fingerprint.frame},
          {"copy", fingerprint.copy},
          {"file_bytes", fingerprint.file_bytes},
          {"many_files", fingerprint.many_files},
          {"chosen_series", fingerprint.chosen_series}};
}

Value reference_json(VolumeReference reference, const std::filesystem::path& folder) {
  Value out;
  if (reference.parts) return {{"parts", parts_json(*reference.parts)}};
  if (reference.fingerprint) {
    out["fingerprint"] = fingerprint_json(*reference.fingerprint);
    reference.options.series.clear();  // Often a file's name.
  } else if (reference.path.empty()) {
    out["built_in"] = true;
  } else if (io::is_url(reference.path)) {
    out["path"] = json::bytes(io::bare_url(reference.path).string());
  } else {
    // The last part keeps its own name even if it is a link: a raw file's name may hold its layout.
    const std::filesystem::path real =
        weakly_canonical(absolute(reference.path).parent_path()) / reference.path.filename();
    out["path"] = json::bytes(real.lexically_proximate(weakly_canonical(folder)).string());
  }
  out.update(open_options_json(reference.options));
  return out;
}

Value setting_json(const Setting& setting, const SettingValue& value) {
  if (setting.place.kind == SettingKind::colour) return list(std::get<glm::dvec3>(value));
  const double number = std::get<double>(value);
  if (setting.place.kind == SettingKind::flag) return number != 0;
  if (setting.place.kind == SettingKind::choice) return setting.choices[static_cast<std::size_t>(number)];
  return setting.place.kind == SettingKind::whole ? Value(static_cast<std::uint64_t>(number)) : Value(number);
}

// Those of a layer if there is one, and else the scene's own.
void write_settings(Value& parent, const Scene& scene, const Layer* layer, std::string_view prefix = "") {
  for (const Setting& setting : settings()) {
    if (setting.place.in_layer != (layer != nullptr) || !setting.key.starts_with(prefix)) continue;
    Value* place = &parent;
    for (const std::string_view part : io::split(setting.key, ".")) place = &(*place)[std::string(part)];
    *place =
        setting_json(setting, setting.place.get(scene, layer != nullptr ? *layer : scene.layers.front()));
  }
}

Value curves_json(const TransferFunction& transfer) {
  const auto colour_row = [](const ColourPoint& point) {
    return Value{point.value, point.colour.r, point.colour.g, point.colour.b};
  };
  const auto opacity_row = [](const OpacityPoint& point) { return Value{point.value, point.opacity}; };
  return {{"colours", list_of(transfer.colours, colour_row)},
          {"opacities", list_of(transfer.opacities, opacity_row)},
          {"gradient_opacities", list_of(transfer.gradient_opacities, opacity_row)}};
}

Value with_transfer(Value entry, const Scene& scene, const TransferFunction& transfer) {
  entry["transfer"] = curves_json(transfer);
  const Layer holder{.transfer = transfer};
  write_settings(entry, scene, &holder, "transfer.");
  return entry;
}

Value label_json(const Label& label) {
  return {{"id", label.id}, {"name", label.name}, {"colour", list(label.colour)}, {"visible", label.visible}};
}

Value layer_json(const Scene& scene, const Layer& layer) {
  Value out{{"volume", layer.source},
            {"channel", layer.channel},
            {"show_as", name_of(layer.look)},
            {"transfer", curves_json(layer.transfer)}};
  write_settings(out, scene, &layer);
  if (layer.placement != Placement()) out["placement"] = placement_json(layer.placement);
  out["labels"]["listed"] = list_of(layer.labels.listed.all(), label_json);
  out["mode_transfers"] = list_of(layer.set_aside, [&](const auto& kept) {
    return with_transfer({{"mode", name_of(kept.first)}}, scene, kept.second);
  });
  return out;
}

Value keyframe_json(const Scene& scene, const Keyframe& key) {
  const auto look_json = [&](const KeyedLook& look) {
    Value entry{{"visible", look.visible},
                {"iso_value", look.iso_value},
                {"label_opacity", look.label_opacity},
                {"gamma", look.gamma},
                {"volume", look.source}};
    if (look.channel) entry["channel"] = *look.channel;
    return with_transfer(std::move(entry), scene, look.transfer);
  };
  return {{"seconds", key.seconds},
          {"easing", easing_names.at(static_cast<std::size_t>(key.easing))},
          {"camera", camera_json(key.camera)},
          {"clip", clip_json(key.clip)},
          {"crop", crop_json(key.crop)},
          {"step", key.step},
          {"mode", name_of(key.mode)},
          {"looks", list_of(key.looks, look_json)}};
}

Value scene_json(const SceneFile& file, const std::filesystem::path& folder) {
  const Scene& scene = file.scene;
  Value out{{"format", "pitchlight-scene"}, {"version", scene_format_version}};
  out["volumes"] =
      list_of(file.volumes, [&](const VolumeReference& volume) { return reference_json(volume, folder); });
  out["image"] = {file.image.width, file.image.height};
  out["step"] = scene.step;
  out["steps_per_second"] = file.steps_per_second;
  out["mode"] = name_of(scene.mode);
  out["camera"] = camera_json(scene.camera);
  out["crop"] = crop_json(scene.crop);
  out["clip"] = clip_json(scene.clip);
  write_settings(out, scene, nullptr);
  write_annotations(out, scene.annotations);
  out["mask"] = mask_json(scene.mask);
  out["timeline"]["keyframes"] =
      list_of(scene.timeline.keys, [&](const Keyframe& key) { return keyframe_json(scene, key); });
  out["layers"] = list_of(scene.layers, [&](const Layer& layer) { return layer_json(scene, layer); });
  return out;
}

std::string within_limit(std::string text) {
  if (text.size() > most_scene_bytes)
    throw InputError(fmt::format("The scene is longer than the limit of {}.", binary_size(most_scene_bytes)));
  return text;
}

}  // namespace

json::Value open_options_json(const OpenOptions& options) {
  Value out = Value::object();
  if (options.raw != RawOptions{}) out["raw"] = raw_json(options.raw);
  if (options.spacing) out["spacing"] = list(*options.spacing);
  if (options.spacing_in_millimetres) out["spacing_in_mm"] = true;
  if (!options.series.empty()) out["series"] = json::bytes(options.series);
  if (!options.axes.empty()) out["axes"] = options.axes;
  if (options.sequence) out["sequence"] = true;
  if (options.magnitude) out["magnitude"] = true;
  if (options.segments_by_place) out["segments_by_place"] = true;
  return out;
}

SceneFile without_unused_volumes(SceneFile file) {
  const std::vector<VolumeReference> all = std::exchange(file.volumes, {});
  std::map<std::size_t, std::size_t> places;
  for (const Layer& layer : file.scene.layers) {
    if (places.emplace(layer.source, places.size()).second) file.volumes.push_back(all.at(layer.source));
  }
  renumber_sources(file.scene, places);
  return file;
}

std::string scene_to_text(const SceneFile& file, const std::filesystem::path& folder) {
  return within_limit(json::to_text(scene_json(without_unused_volumes(file), folder), json::Layout::compact));
}

std::filesystem::path folder_of(const std::filesystem::path& path) {
  std::error_code unreachable;  // Reading or writing the file will say why.
  const std::filesystem::path real = weakly_canonical(absolute(path), unreachable);
  return (unreachable ? absolute(path) : real).parent_path();
}

void write_scene(const std::filesystem::path& path, const SceneFile& file) {
  const std::filesystem::path folder = folder_of(path);
  const std::string text = within_limit(json::to_text(scene_json(without_unused_volumes(file), folder)));
  try {
    scene_from_text(text, folder);
  } catch (const InputError& error) {
    io::refuse(path, fmt::format("not saved, because it could not be opened again: {}", error.what()));
  }
  write_whole_file(path, text);
}

}  // namespace pitchlight
