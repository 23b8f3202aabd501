#include "render/looks/builtin_volume.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

namespace pitchlight {
namespace {

constexpr float turn = 2 * std::numbers::pi_v<float>;

// The shell is a tube around a logarithmic spiral in the x-z plane. Lengths are in voxels, and the angle is 0
// at the mouth and falls towards the centre.
constexpr Size3 shell_size{293, 101, 229};
constexpr float centre_x = 114, centre_y = 32, centre_z = 132;
constexpr float mouth_radius = 108, growth = 0.175f, tube_share = 0.54f;
constexpr float mouth_direction = -0.12f, last_chamber = -0.75f, chamber_angle = 0.37f;

// The shell has the highest values. Below them, each chamber's glow has its own.
constexpr float shell_value = 60000, first_glow = 5000, last_glow = 24000;

// From 0 outside to 1 inside, over about three voxels.
float coverage(float depth) {
  const float t = std::clamp(depth / 3.4f + 0.5f, 0.0f, 1.0f);
  return t * t * (3 - 2 * t);
}

float whorl_value(float radius, float y, float angle) {
  const float spiral = mouth_radius * std::exp(growth * angle), tube = tube_share * spiral;
  const float outward = radius - spiral, off_axis = std::sqrt(outward * outward + y * y);
  if (off_axis > tube + 6) return 0;

  const float wall = 0.9f + 0.022f * tube;
  const float ribs = 0.012f * tube * std::sin(angle * 34 + 5 * outward / tube);
  const float in_tube = tube + ribs - off_axis;
  // Each dividing wall is a dish that bulges away from the mouth.
  const float chambers =
      (angle - 0.34f * (off_axis / tube) * (off_axis / tube) - last_chamber) / chamber_angle;
  const float to_divider = std::abs(chambers - std::min(std::round(chambers), 0.0f)) * chamber_angle * radius;
  const float siphuncle = angle < last_chamber ? 0.055f * tube + 0.3f - off_axis : -10;
  const float solid =
      std::max({wall - std::abs(in_tube), std::min(0.7f * wall + 0.4f - to_divider, in_tube), siphuncle});

  const float kept =
      std::min(y + 0.3f * tube + 1, -angle * radius + 0.2f * outward);  // Behind the cut, and before the lip.
  const float hue = std::clamp(-std::floor(chambers) / 30, 0.0f, 1.0f);
  const float glow =
      chambers < 0 ? std::lerp(first_glow, last_glow, hue) * coverage(std::min(in_tube, kept - 1)) : 0;
  return std::lerp(glow, shell_value, coverage(std::min(solid, kept)));
}

std::uint16_t voxel_value(Index3 voxel) {
  const float x = static_cast<float>(voxel.x) - centre_x, y = static_cast<float>(voxel.y) - centre_y;
  const float z = static_cast<float>(voxel.z) - centre_z;
  const float radius = std::sqrt(x * x + z * z) + 1e-3f;
  if (std::abs(y) > 0.7f * radius + 6) return 0;
  const float direction = std::atan2(z, x) - mouth_direction;
  // The two whorls between whose centre lines the voxel lies.
  const float inner =
      direction + turn * std::floor((std::log(radius / mouth_radius) / growth - direction) / turn);
  float value = 0;
  for (const float angle : {inner, inner + turn}) {
    if (angle < 0.3f) value = std::max(value, whorl_value(radius, y, angle));
  }
  return static_cast<std::uint16_t>(value);
}

class Nautilus final : public VolumeSource {
 public:
  const VolumeInfo& info() const override { return info_; }

  void read_voxels(const Region& region, Selection /*selection*/, std::span<std::byte> out,
                   const std::stop_token& /*stop*/) const override {
    const auto [origin, size] = region;
    std::byte* target = out.data();
    for (std::uint64_t z = origin.z; z < origin.z + size.z; ++z) {
      for (std::uint64_t y = origin.y; y < origin.y + size.y; ++y) {
        for (std::uint64_t x = origin.x; x < origin.x + size.x; ++x, target += sizeof(std::uint16_t)) {
          const std::uint16_t value = voxel_value({x, y, z});
          std::memcpy(target, &value, sizeof value);
        }
      }
    }
  }

 private:
  VolumeInfo info_{.name = "Nautilus",
                   .format = "built-in",
                   .size = shell_size,
                   .type = VoxelType::uint16,
                   .index_to_world = scaling(glm::dvec3(0.6)),
                   .in_millimetres = true};
};

}  // namespace

std::shared_ptr<const VolumeSource> builtin_volume() {
  return std::make_shared<Nautilus>();
}

Scene builtin_scene() {
  return {.camera = framed({.eye = {0.32, -1, 0.2}}, builtin_volume()->info(), 1.1),
          .layers = {{.transfer = {.colours = {{first_glow, {0.0, 0.75, 1.0}},
                                               {10000, {0.25, 0.35, 1.0}},
                                               {15000, {0.85, 0.2, 1.0}},
                                               {20000, {1.0, 0.25, 0.4}},
                                               {last_glow, {1.0, 0.6, 0.1}},
                                               {32000, {1.0, 0.88, 0.72}},
                                               {shell_value, {1.0, 0.98, 0.94}}},
                                   .opacities = {{2000, 0},
                                                 {first_glow, 0.022},
                                                 {15000, 0.05},
                                                 {last_glow, 0.1},
                                                 {28000, 0.12},
                                                 {42000, 0.85}},
                                   .opacity_unit = 0.6,
                                   .lighting = {.ambient = 0.48,
                                                .diffuse = 0.56,
                                                .specular = 0.18,
                                                .specular_power = 40}},
                      .iso_value = 34000}},
          .background = {0.035, 0.04, 0.055}};
}

}  // namespace pitchlight
