#include "render/scene/settings.hpp"

#include <type_traits>

namespace pitchlight {
namespace {

template <auto First, auto... Rest>
auto& member_of(auto& scene, auto& layer) {
  if constexpr (std::is_invocable_v<decltype(First), Layer&>) {
    return ((layer.*First).*....*Rest);
  } else {
    return ((scene.*First).*....*Rest);
  }
}

template <class Type>
constexpr SettingKind kind_of() {
  if (std::is_same_v<Type, bool>) return SettingKind::flag;
  if (std::is_enum_v<Type>) return SettingKind::choice;
  if (std::is_integral_v<Type>) return SettingKind::whole;
  return std::is_same_v<Type, double> ? SettingKind::number : SettingKind::colour;
}

// The member that a chain of them leads to, from a Scene or a Layer.
template <auto First, auto... Rest>
constexpr SettingPlace at() {
  using Type = std::remove_reference_t<decltype(member_of<First, Rest...>(std::declval<Scene&>(),
                                                                          std::declval<Layer&>()))>;
  using Held = std::conditional_t<kind_of<Type>() == SettingKind::colour, glm::dvec3, double>;
  using Plain = std::conditional_t<std::is_enum_v<Type>, int, Type>;
  return {kind_of<Type>(), std::is_invocable_v<decltype(First), Layer&>,
          [](const Scene& scene, const Layer& layer) -> SettingValue {
            return static_cast<Held>(static_cast<Plain>(member_of<First, Rest...>(scene, layer)));
          },
          [](Scene& scene, Layer& layer, const SettingValue& value) {
            member_of<First, Rest...>(scene, layer) =
                static_cast<Type>(static_cast<Plain>(std::get<Held>(value)));
          }};
}

template <auto Member>
constexpr SettingPlace lighting = at<&Layer::transfer, &TransferFunction::lighting, Member>();
template <auto Member>
constexpr SettingPlace light = at<&Scene::light, Member>();
template <auto Member>
constexpr SettingPlace cinematic = at<&Scene::cinematic, Member>();
template <auto Member>
constexpr SettingPlace overlays = at<&Scene::annotations, &Annotations::overlays, Member>();
template <auto Member>
constexpr SettingPlace slices = at<&Scene::annotations, &Annotations::slices, Member>();

constexpr ValueRange unit{0, 1}, strength{0, 100};
constexpr std::array<std::string_view, 2> tone_maps{"filmic", "none"};

using enum Section;

// clang-format off
constexpr auto table = std::to_array<Setting>({
  {"background", at<&Scene::background>(), unit, "The colour behind the volume: a name, #rrggbb, or R,G,B from 0 to 1", "--background", "COLOUR"},

  {"light.shadows", light<&Light::shadows>, unit, "In volume rendering, the key light casts shadows", "--shadows", {}, shadows, "Shadows"},
  {"light.occlusion", light<&Light::occlusion>, unit, "In volume rendering, ambient occlusion darkens hollows", "--occlusion", {},
   shadows, "Ambient occlusion"},
  {"light.azimuth", light<&Light::azimuth>, {-360, 360}, "Degrees to the right of the camera. The light turns with the view",
   {}, {}, key_direction, "Azimuth", {{-180, 180}}, "%.0f°"},
  {"light.elevation", light<&Light::elevation>, {-90, 90}, "Degrees above the camera", {}, {}, key_direction, "Elevation",
   {}, "%.0f°"},
  {"light.key_strength", light<&Light::key_strength>, strength, "At 1, a white surface that faces the key light is white",
   "--key-strength", "FACTOR", key_light, "Strength", {{0, 4}}},
  {"light.key_colour", light<&Light::key_colour>, unit, "The key light's colour", "--key-colour", "COLOUR", key_light},
  {"light.key_width", light<&Light::key_width>, {0, 90}, "A wider key light casts softer shadows", "--key-width", "DEGREES",
   key_light, "Width", {}, "%.0f°"},
  {"light.sky_strength", light<&Light::sky_strength>, strength, "The strength of the light from all around",
   "--sky-strength", "FACTOR", sky, "Sky", {{0, 4}}},
  {"light.sky_colour", light<&Light::sky_colour>, unit, "The colour of the light from above", "--sky-colour", "COLOUR", sky},
  {"light.ground_colour", light<&Light::ground_colour>, unit, "The colour of the light from below", "--ground-colour",
   "COLOUR", sky},

  {"cinematic.gloss", cinematic<&Cinematic::gloss>, unit, "Surfaces from 0, matt, to 1, polished", "--gloss", "FRACTION",
   exposure, "Gloss"},
  {"cinematic.exposure", cinematic<&Cinematic::exposure>, {-16, 16}, "Each stop doubles the light", "--exposure", "STOPS",
   exposure, "Exposure", {{-4, 4}}, "%+.1f stops"},
  {"cinematic.tone_map", cinematic<&Cinematic::tone_map>, unit, "Highlights roll off as on film, or are clipped",
   "--tone-map", "filmic|none", exposure, "Tone map", {}, "", false, tone_maps},
  {"cinematic.samples", cinematic<&Cinematic::samples>, {1, most_samples},
   "Paths of light for each pixel. Four times as many halve the noise", "--samples", "N", quality, "Samples", {}, "%.0f", true},
  {"cinematic.bounces", cinematic<&Cinematic::bounces>, {1, most_bounces},
   "How often light may scatter. More brightens hollows and pale clouds", "--bounces", "N", quality, "Bounces", {}, "%.0f", true},
  {"cinematic.seed", cinematic<&Cinematic::seed>, {0, UINT32_MAX}, "The same seed gives the same noise", "--seed", "N",
   quality, "Seed", {{0, 100}}, "%.0f"},

  {"overlays.bounding_box", overlays<&Overlays::bounding_box>, unit, "The edges of the cropped box"},
  {"overlays.orientation_cube", overlays<&Overlays::orientation_cube>, unit, "The side that is looked from"},
  {"overlays.scale_bar", overlays<&Overlays::scale_bar>, unit, "A bar of a round length"},
  {"overlays.colour_bar", overlays<&Overlays::colour_bar>, unit, "The legend of values and labels"},
  {"overlays.time_stamp", overlays<&Overlays::time_stamp>, unit, "The time of the step that is shown"},
  {"captions.seconds_per_step", at<&Scene::annotations, &Annotations::captions, &Captions::seconds_per_step>(), {0, 1e18},
   "For the time stamp, which otherwise counts steps", "--seconds-per-step", "SECONDS"},
  {"timeline.frames_per_second", at<&Scene::timeline, &Timeline::frames_per_second>(), {0.1, 240}, "Of a keyframed film"},
  {"slices.shown", slices<&SliceSettings::shown>, unit, "Three slices beside the 3D view"},
  {"slices.coloured", slices<&SliceSettings::coloured>, unit, "The transfer function's colours in place of grey"},
  {"slices.smooth", slices<&SliceSettings::smooth>, unit, "Slices blend between voxels", "--smooth-slices"},
  {"slices.alignment", slices<&SliceSettings::alignment>, unit, "Slices follow the voxel grid, or the patient's axes",
   "--slice-alignment", "grid|patient|oblique", none, {}, {}, "", false, alignment_names},
  {"slices.slab", slices<&SliceSettings::slab>, {0, 1e100}, "The thickness of a slice"},
  {"slices.slab_mode", slices<&SliceSettings::slab_mode>, unit, "What a slab shows of the values across it", "--slab-mode",
   "mip|minip|mean", none, {}, {}, "", false, slab_mode_names},
  {"slices.arrangement", slices<&SliceSettings::arrangement>, unit, "How the panes lie: the first one large, or all alike",
   "--layout", "main|row|column|grid", none, {}, {}, "", false, arrangement_names},
  {"slices.exported", slices<&SliceSettings::exported>, unit, "An export shows the panes, and not the 3D view alone"},

  {"visible", at<&Layer::visible>(), unit, "The layer is drawn"},
  {"side", at<&Layer::side>(), unit, "Which of two linked views shows the layer", {}, {}, none, {}, {}, "", false, side_names},
  {"gamma", at<&Layer::gamma>(), {0.1, 10}, "Below 1, faint values are brighter. Above 1, they are darker", "--gamma", "GAMMA",
   contrast, "Gamma", {{0.2, 5}}, "%.2f", true},
  {"slice_opacity", at<&Layer::slice_opacity>(), unit, "How much of what is under it an added volume covers on slices", {}, {},
   overlay, "On slices"},
  {"iso_value", at<&Layer::iso_value>(), {-1e300, 1e300}, "The isosurface's value, for the first channel listed",
   "--iso-value", "VALUE"},
  {"has_surface", at<&Layer::has_surface>(), unit, "The layer has an isosurface"},
  {"inverted", at<&Layer::inverted>(), unit, "The least value is the brightest, in slices and projections"},
  {"transfer.opacity_unit", at<&Layer::transfer, &TransferFunction::opacity_unit>(), {1e-100, 1e100},
   "The length that opacities are given for"},
  {"transfer.interpolate", at<&Layer::transfer, &TransferFunction::interpolate>(), unit,
   "Blends between voxels. Turn it off to see each voxel as a block", {}, {}, sampling, "Interpolate"},
  {"transfer.lighting.shade", lighting<&Lighting::shade>, unit, "Lights the volume as a surface, with the gradient as its normal",
   {}, {}, material, "Shade"},
  {"transfer.lighting.ambient", lighting<&Lighting::ambient>, strength, "Light that reaches every surface alike", {}, {},
   material, "Ambient", unit},
  {"transfer.lighting.diffuse", lighting<&Lighting::diffuse>, strength, "Light that depends on how squarely a surface faces it",
   {}, {}, material, "Diffuse", unit},
  {"transfer.lighting.specular", lighting<&Lighting::specular>, strength, "The strength of highlights", {}, {}, material,
   "Specular", unit},
  {"transfer.lighting.specular_power", lighting<&Lighting::specular_power>, {0, 1000}, "A higher power makes highlights smaller",
   {}, {}, material, "Specular power", {{1, 128}}, "%.0f", true},
  {"labels.opacity", at<&Layer::labels, &LabelLook::opacity>(), unit, "How much light one voxel of a label stops",
   "--label-opacity", "FRACTION", labels, "Opacity", {{0.002, 1}}, "%.3g", true},
  {"labels.unlisted_visible", at<&Layer::labels, &LabelLook::unlisted_visible>(), unit, "Labels that are not listed are drawn"},
});
// clang-format on

}  // namespace

std::span<const Setting> settings() {
  return table;
}

}  // namespace pitchlight
