#pragma once

#include <glm/vec2.hpp>

#include <optional>

#include "app/cli/command.hpp"
#include "render/scene.hpp"

namespace pitchlight::cli {

// What the flags say about light and the cinematic mode.
struct LightOptions {
  std::optional<bool> shadows, occlusion;
  std::optional<glm::dvec2> key_direction;
  std::optional<double> key_strength, key_width, sky_strength, gloss, exposure;
  std::optional<glm::dvec3> key_colour, sky_colour, ground_colour;
  std::optional<std::uint64_t> samples, seed, bounces;
  std::optional<ToneMap> tone_map;
};

void add_light_options(std::vector<Option>& options, LightOptions& target);
void apply_light_options(const LightOptions& options, Scene& scene);

}  // namespace pitchlight::cli
