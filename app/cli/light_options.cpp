#include "app/cli/light_options.hpp"

#include <cmath>

#include "app/cli/parsed_option.hpp"
#include "app/cli/values.hpp"
#include "io/text.hpp"
#include "io/view/scene_terms.hpp"
#include "render/errors.hpp"

namespace pitchlight::cli {
namespace {

auto number_in(double least, double most) {
  return [=](const std::string& text) { return parse_number_in(text, least, most); };
}

auto count_in(std::uint64_t least, std::uint64_t most) {
  return [=](const std::string& text) { return parse_count_in(text, least, most); };
}

Option setting(std::string name, std::string help, std::optional<bool>& target, bool value) {
  return parsed(std::move(name), "", std::move(help), target, [value](const std::string&) { return value; });
}

glm::dvec2 parse_direction(const std::string& text) {
  const glm::dvec2 angles = parse_pair(text);
  if (std::abs(angles.x) > 360 || std::abs(angles.y) > 90)
    throw UsageError("expected an azimuth from -360 to 360 and an elevation from -90 to 90.");
  return angles;
}

ToneMap parse_tone_map(const std::string& text) {
  const std::optional<ToneMap> named = tone_map_named(io::lower_case(text));
  if (!named) throw UsageError("expected filmic or none.");
  return *named;
}

template <class Target, class Given>
void take(Target& target, const std::optional<Given>& given) {
  if (given) target = static_cast<Target>(*given);
}

}  // namespace

void add_light_options(std::vector<Option>& options, LightOptions& target) {
  options.insert(
      options.end(),
      {setting("--shadows", "In dvr, the key light casts shadows", target.shadows, true),
       setting("--no-shadows", "Turn a scene's shadows off", target.shadows, false),
       setting("--occlusion", "In dvr, ambient occlusion darkens hollows", target.occlusion, true),
       setting("--no-occlusion", "Turn a scene's ambient occlusion off", target.occlusion, false),
       parsed("--key-direction", "AZIMUTH,ELEVATION",
              "The key light, in degrees right of the camera and above it", target.key_direction,
              parse_direction),
       parsed("--key-strength", "FACTOR",
              "Cinematic: at 1, a white surface that faces the key light is white", target.key_strength,
              number_in(0, most_light_strength)),
       parsed("--key-width", "DEGREES", "Cinematic: a wider key light casts softer shadows", target.key_width,
              number_in(0, widest_key_light)),
       parsed("--key-colour", "COLOUR", "Cinematic: a name, #rrggbb, or R,G,B from 0 to 1", target.key_colour,
              parse_colour),
       parsed("--sky-strength", "FACTOR", "Cinematic: the light from all around", target.sky_strength,
              number_in(0, most_light_strength)),
       parsed("--sky-colour", "COLOUR", "Cinematic: its colour from above", target.sky_colour, parse_colour),
       parsed("--ground-colour", "COLOUR", "Cinematic: its colour from below", target.ground_colour,
              parse_colour),
       parsed("--samples", "N", "Cinematic: paths of light for each pixel", target.samples,
              count_in(1, most_samples)),
       parsed("--seed", "N", "Cinematic: the same seed gives the same picture", target.seed,
              count_in(0, UINT32_MAX)),
       parsed("--bounces", "N", "Cinematic: how often light may scatter", target.bounces,
              count_in(1, most_bounces)),
       parsed("--gloss", "FRACTION", "Cinematic: surfaces from 0, matt, to 1, polished", target.gloss,
              number_in(0, 1)),
       parsed("--exposure", "STOPS", "Cinematic: each stop doubles the light", target.exposure,
              number_in(-most_exposure_stops, most_exposure_stops)),
       parsed("--tone-map", "filmic|none", "Cinematic: roll highlights off, or clip them", target.tone_map,
              parse_tone_map)});
}

void apply_light_options(const LightOptions& options, Scene& scene) {
  Light& light = scene.light;
  take(light.shadows, options.shadows);
  take(light.occlusion, options.occlusion);
  if (options.key_direction) {
    light.azimuth = options.key_direction->x;
    light.elevation = options.key_direction->y;
  }
  take(light.key_strength, options.key_strength);
  take(light.key_width, options.key_width);
  take(light.key_colour, options.key_colour);
  take(light.sky_strength, options.sky_strength);
  take(light.sky_colour, options.sky_colour);
  take(light.ground_colour, options.ground_colour);
  Cinematic& cinematic = scene.cinematic;
  take(cinematic.samples, options.samples);
  take(cinematic.seed, options.seed);
  take(cinematic.bounces, options.bounces);
  take(cinematic.gloss, options.gloss);
  take(cinematic.exposure, options.exposure);
  take(cinematic.tone_map, options.tone_map);
}

}  // namespace pitchlight::cli
