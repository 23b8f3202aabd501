#include <fmt/core.h>

#include "io/view/json.hpp"
#include "io/view/scene_file.hpp"
#include "io/view/scene_terms.hpp"
#include "io/view/whole_file.hpp"

namespace pitchlight {
namespace {

using namespace json;

json::Members raw_members(const RawOptions& raw) {
  Members members;
  const auto add_count = [&members](std::string_view key, std::optional<std::uint64_t> value) {
    if (value) members.emplace_back(key, std::to_string(*value));
  };
  if (raw.size)
    members.emplace_back("size", fmt::format("[{}, {}, {}]", raw.size->x, raw.size->y, raw.size->z));
  if (raw.type) members.emplace_back("type", text(name_of(*raw.type)));
  if (raw.endian) members.emplace_back("endian", text(raw.endian == std::endian::big ? "big" : "little"));
  add_count("offset", raw.offset);
  add_count("trailer", raw.trailer);
  add_count("channels", raw.channels);
  add_count("row_pitch", raw.row_pitch);
  add_count("slice_pitch", raw.slice_pitch);
  return members;
}

Members reference_members(const VolumeReference& reference, const std::filesystem::path& folder) {
  const auto& [path, options] = reference;
  Members members;
  if (path.empty()) {
    members.emplace_back("built_in", flag(true));
  } else {
    // The last part keeps its own name even if it is a link: a raw file's name may hold its layout.
    const std::filesystem::path real = weakly_canonical(absolute(path).parent_path()) / path.filename();
    members.emplace_back("path", text(real.lexically_proximate(weakly_canonical(folder)).string()));
  }
  if (options.raw != RawOptions{}) members.emplace_back("raw", object(raw_members(options.raw)));
  if (options.spacing) members.emplace_back("spacing", list(*options.spacing));
  if (!options.series.empty()) members.emplace_back("series", text(options.series));
  if (options.sequence) members.emplace_back("sequence", flag(true));
  return members;
}

std::string volume_text(const SceneFile& file, const std::filesystem::path& folder) {
  Members members = reference_members(file.volume, folder);
  members.emplace_back("channel", std::to_string(file.scene.selection.channel));
  members.emplace_back("frame", std::to_string(file.scene.selection.frame));
  return object(members);
}

std::string curve_text(const std::vector<OpacityPoint>& points) {
  std::vector<std::string> entries;
  entries.reserve(points.size());
  for (const auto& [value, opacity] : points) entries.push_back(list({value, opacity}));
  return rows(entries);
}

std::string transfer_text(const TransferFunction& transfer) {
  std::vector<std::string> colours;
  colours.reserve(transfer.colours.size());
  for (const auto& [value, colour] : transfer.colours)
    colours.push_back(list({value, colour.r, colour.g, colour.b}));
  const Lighting& lighting = transfer.lighting;
  return object({{"colours", rows(colours)},
                 {"opacities", curve_text(transfer.opacities)},
                 {"gradient_opacities", curve_text(transfer.gradient_opacities)},
                 {"opacity_unit", number(transfer.opacity_unit)},
                 {"interpolate", flag(transfer.interpolate)},
                 {"lighting", object({{"shade", flag(lighting.shade)},
                                      {"ambient", number(lighting.ambient)},
                                      {"diffuse", number(lighting.diffuse)},
                                      {"specular", number(lighting.specular)},
                                      {"specular_power", number(lighting.specular_power)}})}});
}

std::string channels_text(const std::vector<Channel>& channels) {
  std::vector<std::string> entries;
  entries.reserve(channels.size());
  for (const auto& [index, transfer, visible] : channels) {
    entries.push_back(object({{"channel", std::to_string(index)},
                              {"visible", flag(visible)},
                              {"transfer", transfer_text(transfer)}}));
  }
  return rows(entries);
}

std::string labels_text(const LabelLook& look) {
  std::vector<std::string> entries;
  entries.reserve(look.listed.size());
  for (const auto& [id, name, colour, visible] : look.listed) {
    entries.push_back(fmt::format(R"({{"id": {}, "name": {}, "colour": {}, "visible": {}}})", id, text(name),
                                  list(colour), flag(visible)));
  }
  return object({{"visible", flag(look.visible)},
                 {"opacity", number(look.opacity)},
                 {"unlisted_visible", flag(look.unlisted_visible)},
                 {"listed", rows(entries)}});
}

std::string light_text(const Light& light) {
  return object({{"shadows", flag(light.shadows)},
                 {"occlusion", flag(light.occlusion)},
                 {"azimuth", number(light.azimuth)},
                 {"elevation", number(light.elevation)},
                 {"key_strength", number(light.key_strength)},
                 {"key_colour", list(light.key_colour)},
                 {"key_width", number(light.key_width)},
                 {"sky_strength", number(light.sky_strength)},
                 {"sky_colour", list(light.sky_colour)},
                 {"ground_colour", list(light.ground_colour)}});
}

std::string cinematic_text(const Cinematic& cinematic) {
  return object({{"samples", std::to_string(cinematic.samples)},
                 {"seed", std::to_string(cinematic.seed)},
                 {"bounces", std::to_string(cinematic.bounces)},
                 {"gloss", number(cinematic.gloss)},
                 {"exposure", number(cinematic.exposure)},
                 {"tone_map", text(name_of(cinematic.tone_map))}});
}

std::string slices_text(const SliceSettings& slices) {
  Members members{
      {"shown", flag(slices.shown)}, {"coloured", flag(slices.coloured)}, {"smooth", flag(slices.smooth)}};
  if (slices.crosshair) members.emplace_back("crosshair", list(*slices.crosshair));
  if (slices.window) members.emplace_back("window", list({slices.window->low, slices.window->high}));
  return object(members);
}

}  // namespace

std::string scene_to_text(const SceneFile& file, const std::filesystem::path& folder) {
  const Scene& scene = file.scene;
  const Overlays& overlays = scene.annotations.overlays;
  std::vector<std::string> rulers;
  rulers.reserve(scene.annotations.rulers.size());
  for (const Ruler& ruler : scene.annotations.rulers)
    rulers.push_back(object({{"from", list(ruler.from)}, {"to", list(ruler.to)}}));
  Members members{{"format", text("pitchlight-scene")},
                  {"version", number(scene_format_version)},
                  {"volume", volume_text(file, folder)},
                  {"image", fmt::format("[{}, {}]", file.image.width, file.image.height)},
                  {"steps_per_second", number(file.steps_per_second)},
                  {"mode", text(name_of(scene.mode))},
                  {"iso_value", number(scene.iso_value)},
                  {"background", list(scene.background)},
                  {"camera", object({{"eye", list(scene.camera.eye)},
                                     {"target", list(scene.camera.target)},
                                     {"up", list(scene.camera.up)},
                                     {"fov_degrees", number(scene.camera.fov_degrees)},
                                     {"orthographic", flag(scene.camera.orthographic)}})},
                  {"transfer", transfer_text(scene.transfer)},
                  {"show_as", text(name_of(scene.colouring))},
                  {"visible", flag(scene.visible)},
                  {"other_channels", channels_text(scene.other_channels)},
                  {"light", light_text(scene.light)},
                  {"cinematic", cinematic_text(scene.cinematic)},
                  {"crop", object({{"low", list(scene.crop.low)}, {"high", list(scene.crop.high)}})},
                  {"clip", object({{"enabled", flag(scene.clip.enabled)},
                                   {"point", list(scene.clip.point)},
                                   {"normal", list(scene.clip.normal)}})},
                  {"overlays", object({{"bounding_box", flag(overlays.bounding_box)},
                                       {"orientation_cube", flag(overlays.orientation_cube)},
                                       {"scale_bar", flag(overlays.scale_bar)},
                                       {"colour_bar", flag(overlays.colour_bar)}})},
                  {"rulers", rows(rulers)},
                  {"slices", slices_text(scene.annotations.slices)}};
  if (file.labels) members.emplace_back("segmentation", object(reference_members(*file.labels, folder)));
  members.emplace_back("labels", labels_text(scene.labels));
  return object(members) + "\n";
}

std::filesystem::path folder_of(const std::filesystem::path& path) {
  std::error_code unreachable;  // Reading or writing the file will say why.
  const std::filesystem::path real = weakly_canonical(absolute(path), unreachable);
  return (unreachable ? absolute(path) : real).parent_path();
}

void write_scene(const std::filesystem::path& path, const SceneFile& file) {
  write_whole_file(path, scene_to_text(file, folder_of(path)));
}

}  // namespace pitchlight
