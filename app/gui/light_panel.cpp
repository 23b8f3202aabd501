#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/gui/light_dial.hpp"
#include "app/gui/number_fields.hpp"
#include "app/gui/panels.hpp"
#include "app/gui/widgets.hpp"
#include "io/view/scene_terms.hpp"
#include "render/first_scene.hpp"

namespace pitchlight::gui {
namespace {

template <class Whole>
void whole_slider(const char* id, Whole& number, ValueRange range) {
  if (double value = number; slider(id, value, range, "%.0f", Spacing::logarithmic))
    number = static_cast<Whole>(std::lround(value));
}

void strength_and_colour(const char* id, double& strength, const char* colour_id, glm::dvec3& tint) {
  ImGui::SetNextItemWidth(-px(36));
  slider(id, strength, {0, 4});
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-FLT_MIN);
  colour_button(colour_id, tint);
}

void draw_setups(Light& light) {
  // clang-format off
  const std::array<Light, 4> setups{{
    {},
    {.azimuth = 35, .elevation = 50, .key_strength = 1.5, .key_colour = {1, 0.93, 0.8}, .key_width = 3,
     .sky_strength = 0.45, .sky_colour = {0.65, 0.8, 1}},
    {.azimuth = -20, .elevation = 60, .key_strength = 0.45, .key_colour = {1, 1, 1}, .key_width = 70,
     .sky_strength = 1, .sky_colour = {1, 1, 1}, .ground_colour = {0.6, 0.6, 0.6}},
    {.azimuth = -80, .elevation = 25, .key_strength = 2, .key_width = 10, .sky_strength = 0.12}}};
  // clang-format on
  Light plain = light;
  plain.shadows = plain.occlusion = false;
  auto chosen = static_cast<int>(std::ranges::find(setups, plain) - setups.begin());
  ImGui::SetNextItemWidth(-FLT_MIN);
  if (!segmented("setups", chosen,
                 {{"Studio", "A soft light from the upper left, under a dim sky."},
                  {"Sun", "A small warm light with sharp shadows, under a blue sky."},
                  {"Overcast", "Light from all around, which brings out hollows."},
                  {"Raking", "A strong light from the side, which brings out texture."}}))
    return;
  plain = setups.at(chosen);
  plain.shadows = light.shadows;
  plain.occlusion = light.occlusion;
  light = plain;
}

void draw_key_light(Scene& scene) {
  constexpr float label_width = 72;
  Light& light = scene.light;
  const bool cinematic = scene.mode == RenderMode::cinematic;
  light_dial(scene, px(cinematic ? 124 : 104));
  ImGui::SameLine(0, px(12));
  ImGui::BeginGroup();
  ImGui::BeginDisabled(!cinematic && !light.shadows && !light.occlusion);
  if (!cinematic) gap(16);
  row_label("Azimuth", "Degrees to the right of the camera. The light turns with the view.", label_width);
  slider("azimuth", light.azimuth, {-180, 180}, "%.0f°");
  row_label("Elevation", "Degrees above the camera.", label_width);
  slider("elevation", light.elevation, {-90, 90}, "%.0f°");
  ImGui::EndDisabled();
  if (cinematic) {
    row_label("Strength", "At 1, a white surface that faces the light is white.", label_width);
    strength_and_colour("key strength", light.key_strength, "key colour", light.key_colour);
    row_label("Width", "A wider light casts softer shadows.", label_width);
    slider("key width", light.key_width, {0, widest_key_light}, "%.0f°");
  }
  ImGui::EndGroup();
}

void draw_material(Lighting& lighting) {
  toggle("Shade", lighting.shade, "Lights the volume as a surface, with the gradient as its normal.");
  ImGui::BeginDisabled(!lighting.shade);
  row_label("Ambient", "Light that reaches every surface alike.");
  slider("ambient", lighting.ambient, {0, 1});
  row_label("Diffuse", "Light that depends on how squarely a surface faces it.");
  slider("diffuse", lighting.diffuse, {0, 1});
  row_label("Specular", "The strength of highlights.");
  slider("specular", lighting.specular, {0, 1});
  row_label("Gloss", "The specular power: higher makes highlights smaller.");
  slider("gloss", lighting.specular_power, {1, 128}, "%.0f", Spacing::logarithmic);
  ImGui::EndDisabled();
}

void draw_sky_and_surfaces(Scene& scene) {
  Light& light = scene.light;
  row_label("Sky", "Light from all around: its strength, and its colours from above and from below.");
  ImGui::SetNextItemWidth(-px(72));
  slider("sky strength", light.sky_strength, {0, 4});
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-px(36));
  colour_button("sky colour", light.sky_colour);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(-FLT_MIN);
  colour_button("ground colour", light.ground_colour);
  const float column = ImGui::GetCursorPosX() + px(104);
  toggle("Gloss", scene.transfer.lighting.shade,
         "Treats steep changes of value as surfaces, from matt to polished. Without it, all is a cloud.");
  ImGui::SameLine(column);
  ImGui::BeginDisabled(!scene.transfer.lighting.shade);
  ImGui::SetNextItemWidth(-FLT_MIN);
  slider("polish", scene.cinematic.gloss, {0, 1});
  ImGui::EndDisabled();
}

void draw_exposure(Cinematic& cinematic) {
  row_label("Exposure", "Each stop doubles the light.");
  slider("exposure", cinematic.exposure, {-4, 4}, "%+.1f stops");
  row_label("Tone map", "What becomes of light that is brighter than white.");
  if (int chosen = cinematic.tone_map == ToneMap::filmic ? 0 : 1;
      segmented("tone map", chosen,
                {{"Filmic", "Highlights roll off, as on film."}, {"None", "Highlights are clipped."}}))
    cinematic.tone_map = chosen == 0 ? ToneMap::filmic : ToneMap::none;
}

void draw_quality(Cinematic& cinematic, int samples_taken) {
  row_label("Samples", "Paths of light for each pixel. Four times as many halve the noise.");
  whole_slider("samples", cinematic.samples, {1, most_samples});
  row_label(fmt::format("{} taken", samples_taken), "The picture refines while the view is at rest.");
  landmark(fmt::format("samples taken {}", samples_taken));
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() + px(5));
  progress_bar(static_cast<double>(samples_taken) / cinematic.samples);
  row_label("Bounces", "How often light may scatter. More brightens hollows and pale clouds.");
  whole_slider("bounces", cinematic.bounces, {1, most_bounces});
  row_label("Seed", "The same seed gives the same noise. Drag sideways, or click to type.");
  if (double seed = cinematic.seed; number_field("seed", seed, 1, {0, UINT32_MAX}, "%.0f"))
    cinematic.seed = static_cast<std::uint32_t>(seed);
}

}  // namespace

void light_panel(Document& document, int samples_taken) {
  Scene& scene = document.scene;
  mode_chooser(document);
  if (is_projection(scene.mode)) {
    gap();
    wrapped("A projection is not lit. Choose Volume for shadows, or Cinematic for the light of a photograph.",
            colour::muted);
    return;
  }
  if (scene.mode == RenderMode::cinematic) {
    if (section("Lights", "A key light and a sky, which turn with the camera.")) {
      draw_setups(scene.light);
      draw_key_light(scene);
      draw_sky_and_surfaces(scene);
      draw_exposure(scene.cinematic);
    }
    if (section("Quality", "Trades time for less noise.")) draw_quality(scene.cinematic, samples_taken);
    return;
  }
  if (scene.mode == RenderMode::dvr &&
      section("Key light", "With shadows or occlusion, it takes the place of the light at the camera.")) {
    const float column = ImGui::GetCursorPosX() + px(116);
    toggle("Shadows", scene.light.shadows, "The volume shades itself from the key light.");
    ImGui::SameLine(column);
    toggle("Ambient occlusion", scene.light.occlusion, "Darkens hollows, which see less of the sky.");
    draw_key_light(scene);
  }
  if (section("Material", "How surfaces take the light. It is part of the transfer function."))
    draw_material(scene.transfer.lighting);
}

}  // namespace pitchlight::gui
